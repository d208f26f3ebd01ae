// The page around an open piece: its title, history, exports and actions.

import { showArcs } from "./arcs.js";
import { $, html, notify } from "./dom.js";
import { showInspector } from "./inspector.js";
import { togglePlaying } from "./player.js";
import { showRows } from "./rows.js";
import { showScore } from "./score.js";
import { ask } from "./server.js";
import { cancel, edit, flush, held, onChange, refit, state, type, update, write } from "./work.js";

const TYPED = ["title", "brief"];
const FORMATS = {
  txt: "Text",
  abc: "ABC",
  musicxml: "MusicXML",
  mxl: "MusicXML, compressed",
  mid: "MIDI",
  pdf: "Page to print (PDF)",
  svg: "Picture (SVG)",
  wav: "Sound (WAV)",
  json: "JSON",
  "form.toml": "Form file (TOML)",
  "form.json": "Form as JSON",
  "form.svg": "Form as a picture",
};

async function download(format) {
  $("#formats").hidePopover();
  await flush();
  const { draft } = state.work;
  const href = URL.createObjectURL(await (await ask(`exports/${format}`, { body: draft })).blob());
  const name = draft.title.replace(/[^\p{L}\p{N}]+/gu, " ").trim().slice(0, 60) || draft.kind;
  html("a", { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showFormats(view) {
  if ($("#formats").dataset.listed === String(view.formats)) return;
  $("#formats").dataset.listed = view.formats;
  const offer = (format) =>
    html("button", { class: "quiet", onclick: () => download(format).catch((error) => notify(error.message)) }, FORMATS[format]);
  const [piece, form] = [false, true].map((wanted) => view.formats.filter((name) => name.startsWith("form") === wanted).map(offer));
  $("#formats").replaceChildren(html("h3", {}, "The piece"), ...piece, html("h3", {}, "Its form"), ...form);
}

function showActions(view) {
  const { job, work } = state;
  const whole = view.parts.length > 0 && !view.parts.some((part) => part.gap);
  const empty = view.parts.every((part) => !part.text);
  const gaps = view.parts.filter((part) => part.gap).length;
  const focused = $("#actions").contains(document.activeElement);
  const swapped = $("#busy").hidden === Boolean(job);
  $("#idle").hidden = Boolean(job);
  $("#busy").hidden = !job;
  $("#doing").textContent = job ? (job.progress === undefined ? "Getting ready…" : job.replacing ? "Writing…" : "Finding others…") : "";
  if (job?.progress === undefined) $("#busy progress").removeAttribute("value");
  else $("#busy progress").value = job.progress;
  $("#mend").hidden = !view.mend && !empty;
  $("#mend").textContent = empty ? "Write it" : `${view.mend === gaps ? "Write" : "Mend"} ${view.mend} ${view.part}${view.mend > 1 ? "s" : ""}`;
  $("#rewrite").hidden = empty;
  $("#rewrite").disabled = view.parts.every((part) => part.locked);
  $("#rewrite").textContent = view.parts.some((part) => part.locked) ? "Rewrite the rest" : "Rewrite it all";
  $("#retune").hidden = view.kind !== "song" || !whole;
  $("#retune").textContent = view.music ? "New tune" : "Write its tune";
  $("#retune").className = view.music?.score ? "" : "primary";
  $("#sing").hidden = view.kind === "song" || !whole;
  $("#sing").textContent = view.kind === "tune" ? "Give it words" : "Set it to music";
  $("#play").hidden = $("#tempo").hidden = !view.music?.score;
  $("#tempo input").value = view.music?.tempo ?? "";
  $("#chords").hidden = view.kind !== "tune" || empty;
  $("#chords input").checked = view.chords;
  $("#undo").disabled = !work.undo || Boolean(job);
  $("#redo").disabled = !work.redo || Boolean(job);
  $("#export").disabled = !view.formats.length;
  if (swapped && focused) $("#actions > :not([hidden]) > button:not([hidden], :disabled)")?.focus();
}

onChange((view) => {
  document.title = `${view.title || "Untitled"} · Rondel`;
  $("#sheet").className = `${view.kind}${state.linking ? " linking" : ""}`;
  for (const name of TYPED) {
    if (!state.unsaved.has(name) && $(`#${name}`).value !== view[name]) $(`#${name}`).value = view[name];
    $(`#${name}`).readOnly = held();
  }
  $("#facts").hidden = view.kind === "tune";
  $("#about").textContent = [view.about, view.music?.about].filter(Boolean).join(" · ");
  $("#remarks").textContent = view.remarks.map((remark) => `✕ ${remark}`).join(" ");
  $("#arriving").textContent = view.parts.length ? "" : (state.job?.stanzas ?? []).map((lines) => lines.join("\n")).join("\n\n");
  [showRows, showScore, showArcs, showInspector, showFormats, showActions].forEach((show) => show(view));
});

for (const name of TYPED) $(`#${name}`).addEventListener("input", ({ target }) => type(name, { do: name, text: target.value }));
$("#chords input").addEventListener("change", ({ target }) => edit({ do: "chords", shown: target.checked }));
$("#tempo input").addEventListener("change", ({ target }) => target.reportValidity() && edit({ do: "tempo", quarters: Math.round(target.value) }));

async function sing() {
  await edit({ do: "sing" }, { chosen: null, candidates: null });
  if (state.work.view.kind === "song") write(state.work.draft.score ? "faults" : "tune");
}

const clicks = {
  undo: () => edit("undo"),
  redo: () => edit("redo"),
  mend: () => write("faults"),
  rewrite: () => write("unlocked"),
  retune: () => write("tune"),
  sing,
  play: () => togglePlaying(state.work.view.music, state.chosen),
  cancel,
};
for (const [id, click] of Object.entries(clicks)) $(`#${id}`).addEventListener("click", click);

addEventListener("keydown", (event) => {
  if (!state.work) return;
  const key = event.key.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
    event.preventDefault();
    edit(key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (key === "escape" && !$("#formats").matches(":popover-open")) {
    if (state.job) cancel();
    else update(state.linking ? { linking: false } : { chosen: null });
  }
});
addEventListener("beforeunload", (event) => state.unsaved.size && (flush(), event.preventDefault()));

let resizing;
addEventListener("resize", () => {
  update();
  clearTimeout(resizing);
  resizing = setTimeout(refit, 250);
});
new ResizeObserver(() => $("#desk").style.setProperty("--actions", `${$("#actions").offsetHeight}px`)).observe($("#actions"));
