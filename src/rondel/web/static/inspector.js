// The chosen line or bar: what holds and what fails, and the controls for its part of the form.

import { $, html, sentence, spaced } from "./dom.js";
import { edit, findCandidates, held, state, type, update } from "./work.js";

const SIGNS = { holds: "✓", licence: "≈", fault: "✕" };
const FEET = ["iambic", "trochaic", "anapestic", "dactylic"];
const LENGTHS = ["dimeter", "trimeter", "tetrameter", "pentameter", "hexameter", "heptameter"];
const METERS = [
  ...FEET.flatMap((foot) => LENGTHS.map((length) => `${foot}-${length}`)),
  ...Array.from({ length: 14 }, (_, at) => `${at + 3}-syllables`),
];

const button = (label, onclick, more = {}) => html("button", { onclick, "data-key": label, ...more }, label);
const section = (heading, ...children) => html("section", {}, html("h3", {}, heading), ...children);

// `none` names the empty choice, if there is one.
function select(label, choices, value, onchange, none) {
  const names = [...new Set([...(none ? [""] : []), ...choices, value])];
  return html(
    "select",
    { "aria-label": label, "data-key": label, onchange: (event) => onchange(event.target.value) },
    names.map((name) => html("option", { value: name, selected: name === value }, spaced(name) || none)),
  );
}

function traits(view, at, part) {
  const set = (name, value) => edit({ do: "trait", at, name, value });
  const trait = (name, label, choices, none) => select(label, choices, String(part.traits[name] ?? ""), (value) => set(name, value), none);
  if (view.kind === "tune") return section("Cadence", trait("cadence", "Cadence", ["open", "closed"], "none"));
  return section(
    "Meter",
    html(
      "div",
      { class: "buttons" },
      trait("meter", "Meter", METERS, "any meter"),
      trait("ending", "Ending", ["masculine", "feminine"], "usual ending"),
      button("Use in every line", () => edit({ do: "spread", at })),
    ),
  );
}

function relations(view, at) {
  const own = view.links.filter((link) => link.at === at || link.to === at);
  const items = own.flatMap((link) => {
    const other = link.at === at ? link.to : link.at;
    const name = typeof other === "number" ? `${view.part} ${other + 1}` : other;
    return [...link.must, ...link.mustNot].map((relation) => {
      const wanted = link.must.includes(relation);
      const change = (more) => edit({ do: "link", at, to: other, relation, wanted, dropping: [relation], ...more });
      return html(
        "li",
        { class: "relation" },
        html("span", {}, `With ${name}`),
        select(`Require or forbid, with ${name}`, ["require", "forbid"], wanted ? "require" : "forbid", (value) => change({ wanted: value === "require" })),
        select(`Relation with ${name}`, view.relations, relation, (value) => change({ relation: value })),
        button("×", () => change({ relation: null }), { class: "quiet", "aria-label": `Remove ${spaced(relation)} with ${name}` }),
      );
    });
  });
  const link = button(state.linking ? `Now choose the other ${view.part}` : `Link to another ${view.part}`, startLink, {
    "aria-pressed": String(state.linking),
    "data-key": "link",
  });
  return section("Links", html("ul", {}, items), link);
}

function startLink() {
  update({ linking: !state.linking });
  if (state.linking) $(".row.chosen .handle").focus();
}

function candidates(view, at) {
  const found = state.candidates?.at === at ? state.candidates.found : null;
  const offer = (text) =>
    html("li", {}, button(text, () => edit({ do: "text", at, text, typed: false }), { "aria-pressed": String(text === view.parts[at].text) }));
  return section(
    "Other candidates",
    button("Suggest others", () => findCandidates(at).then(() => ($(".candidates button") ?? $("#controls button"))?.focus())),
    found && html("ul", { class: "candidates" }, found.map(offer)),
    found?.length === 0 && html("p", { class: "aside" }, "Nothing else was found that keeps its links."),
  );
}

function shape(view, at, part) {
  return section(
    "Shape",
    html(
      "div",
      { class: "buttons" },
      button(`Add a ${view.part} after`, () => edit({ do: "add", at }, { chosen: at + 1 })),
      button(`Remove this ${view.part}`, (event) => event.detail > 1 || edit({ do: "remove", at })),
      at > 0 &&
        button(part.opens === null ? `Begin a ${view.group} here` : `Join the ${view.group} before`, () => edit({ do: "divide", at }), {
          "data-key": "divide",
        }),
    ),
  );
}

function verdicts(view, part) {
  const items = (part?.remarks ?? []).map((remark) => {
    const other = typeof remark.with === "number" ? `${view.part} ${remark.with + 1}` : remark.with;
    const text = remark.own ? `${remark.message}${other === null ? "" : ` (${other})`}` : `${other}: ${remark.message}`;
    return html("li", { class: remark.state }, html("b", { role: "img", "aria-label": remark.state }, SIGNS[remark.state]), html("span", {}, sentence(text)));
  });
  // A screen reader speaks whatever is put here, changed or not.
  if (items.map((item) => item.textContent).join("") !== $("#verdicts").textContent) $("#verdicts").replaceChildren(...items);
}

function advice(view) {
  return [
    `Choose a ${view.part} to see what the form asks of it, and to change that.`,
    `Drag from one number to another to link two ${view.part}s.`,
    "Lock what you like, and rewrite the rest.",
  ].map((text) => html("p", { class: "aside" }, text));
}

let shown;

export function showInspector(view) {
  const at = state.chosen;
  const part = view.parts[at];
  $("#inspector").classList.toggle("open", Boolean(part) && !state.linking);
  $("#chosen").textContent = part ? `${view.part} ${at + 1}` : "The form";
  $("#bar").hidden = !part || view.kind !== "tune";
  $("#bar input").readOnly = held();
  $("#dismiss").hidden = !part;
  const text = state.unsaved.get(at)?.text ?? part?.text ?? "";
  if ($("#bar input").value !== text) $("#bar input").value = text;
  verdicts(view, part);

  const controls = $("#controls");
  controls.inert = Boolean(state.job);
  const content = JSON.stringify([at, view.kind, part?.traits, part?.opens, view.links.map((link) => ({ ...link, broken: 0 })), state.linking, state.candidates, state.candidates && part?.text]);
  if (content === shown && !state.refused) return; // so that a control is not taken from under the pointer
  [shown, state.refused] = [content, false];
  const focused = controls.contains(document.activeElement) && document.activeElement.dataset.key;
  controls.replaceChildren(...(part ? [relations(view, at), traits(view, at, part), candidates(view, at), shape(view, at, part)] : advice(view)));
  if (focused) ([...controls.querySelectorAll("[data-key]")].find((control) => control.dataset.key === focused) ?? controls.querySelector("button"))?.focus();
}

$("#dismiss").addEventListener("click", () => update({ chosen: null, linking: false }));
$("#bar input").addEventListener("input", ({ target }) => type(state.chosen, { do: "text", at: state.chosen, text: target.value }));
