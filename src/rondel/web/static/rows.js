// A row for each line or bar: its handle, its text with stress marks, and its lock.

import { $, html, spaced, svg } from "./dom.js";
import { choose, edit, held, relate, state, type } from "./work.js";

let dragged = null;
addEventListener("pointerup", () => setTimeout(() => (dragged = null)));

function focusRow(at, selector) {
  $("#rows").children[at]?.querySelector(selector).focus();
}

function newRow(at) {
  const marks = html("div", { class: "marks", "aria-hidden": "true" });
  const text = html("textarea", {
    rows: 1,
    maxlength: 1000,
    spellcheck: "false",
    onfocus: () => state.linking || choose(at),
    onclick: (event) => event.shiftKey || choose(at),
    onmousedown(event) {
      if (!event.shiftKey || state.chosen === at) return;
      event.preventDefault();
      choose(at, true);
    },
    onpaste(event) {
      const pasted = event.clipboardData.getData("text/plain");
      if (!pasted.trim().includes("\n")) return;
      event.preventDefault();
      const whole = text.value.slice(0, text.selectionStart) + pasted + text.value.slice(text.selectionEnd);
      edit({ do: "paste", at, lines: whole.split("\n").map((line) => line.trim()).filter(Boolean) });
    },
    oninput() {
      if (text.value.includes("\n")) text.value = text.value.replace(/\s*\n\s*/g, " ");
      marks.textContent = text.value;
      type(at, { do: "text", at, text: text.value });
    },
    onkeydown(event) {
      const single = text.clientHeight < 60;
      const step = { Enter: 1, ArrowDown: single && 1, ArrowUp: single && -1 }[event.key];
      if (!step || event.isComposing) return;
      event.preventDefault();
      focusRow(at + step, "textarea");
    },
  });
  const handle = html(
    "button",
    {
      class: "handle",
      onclick: (event) => choose(at, state.linking || event.shiftKey),
      onpointerdown: () => (dragged = at),
      onpointerup: () => dragged !== null && dragged !== at && relate(dragged, at),
      onkeydown(event) {
        const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (!step) return;
        event.preventDefault();
        focusRow(at + step, ".handle");
      },
    },
    html("small", {}, at + 1),
    html("b"),
  );
  const lock = html(
    "button",
    { class: "lock quiet", onclick: () => edit({ do: "lock", at, locked: lock.ariaPressed !== "true" }) },
    svg(
      "svg",
      { viewBox: "0 0 18 18", "aria-hidden": "true" },
      svg("rect", { x: 2, y: 8, width: 11, height: 8, rx: 1.5 }),
      svg("path", { d: "M4.5 8V5.5a3 3 0 0 1 6 0V8" }),
    ),
  );
  return html("li", { class: "row" }, handle, html("div", { class: "line" }, marks, text), html("span", { class: "state" }), lock);
}

function marked(text, marks) {
  const beats = new Map(marks.map(([column, beat]) => [Math.floor(column - 0.01), beat]));
  return [...text].map((letter, at) =>
    beats.has(at) ? html("span", { class: beats.get(at) === "1" && "beat" }, letter) : letter,
  );
}

export const atFault = (part) => part.remarks.some((remark) => remark.own && remark.state === "fault");

export function showRows(view) {
  const list = $("#rows");
  while (list.children.length > view.parts.length) list.lastChild.remove();
  while (list.children.length < view.parts.length) list.append(newRow(list.children.length));
  view.parts.forEach((part, at) => {
    const row = list.children[at];
    const [handle, { firstChild: marks, lastChild: text }, sign, lock] = row.children;
    const writing = Boolean(state.job?.writing.includes(at));
    const arriving = writing && state.job.replacing;
    const name = `${view.part} ${at + 1}`;
    row.dataset.tint = part.tint ?? "";
    if (part.opens) row.dataset.label = part.opens;
    else delete row.dataset.label;
    row.classList.toggle("opens", part.opens !== null);
    row.classList.toggle("chosen", at === state.chosen);
    row.classList.toggle("writing", writing);
    handle.lastChild.textContent = view.kind === "tune" && part.letter ? `P${part.letter}` : part.letter;
    handle.ariaLabel = [`Choose ${name}`, handle.lastChild.textContent, atFault(part) && "breaks the form"].filter(Boolean).join(", ");
    sign.textContent = atFault(part) && !arriving ? "✕" : "";
    lock.ariaPressed = part.locked;
    lock.title = lock.ariaLabel = `Lock ${name}`;
    text.ariaLabel = `Text of ${name}`;
    text.ariaInvalid = atFault(part);
    text.readOnly = held();
    lock.disabled = Boolean(state.job);
    // Tab passes through one row, and on to its panel. The arrows move between rows.
    for (const control of [handle, text, lock]) control.tabIndex = at === (state.chosen ?? 0) ? 0 : -1;
    text.placeholder = spaced(String(part.traits.meter ?? "…"));
    if (state.unsaved.has(at) && view.kind !== "tune") return;
    const shown = arriving ? (state.job.lines[at] ?? "") : part.text;
    if (text.value !== shown) text.value = shown;
    marks.replaceChildren(...marked(shown, arriving ? [] : part.marks));
    marks.normalize();
  });
}
