// Starting a piece, and the list of those that are kept.

import { $, html, notify, spaced } from "./dom.js";
import { ask, json } from "./server.js";

const SCHEME = "*";
const fields = $("#start").elements;
let home = { forms: [], works: [] };

function showFields() {
  const kind = fields.kind.value;
  const shown = [kind, fields.form.value === SCHEME && "scheme"];
  for (const label of document.querySelectorAll("[data-for]")) label.hidden = !label.dataset.for.split(" ").some((name) => shown.includes(name));
  $("#topic-name").textContent = kind === "tune" ? "Called" : "About";
  fields.title.placeholder = kind === "tune" ? "The Wet Ladder" : "the harvest moon";
  fields.scheme.placeholder = kind === "tune" ? "AABA'" : "ABAB CDCD";
  fields.scheme.required = fields.form.value === SCHEME;
  $("#blank").disabled = !fields.form.value;
  const about = { "": "A form drawn from those that Rondel has learned.", [SCHEME]: kind === "tune" ? "Like letters are the same phrase." : "Like letters rhyme, and a space ends a stanza." };
  $("#form-about").textContent = about[fields.form.value] ?? home.forms.find((form) => form.name === fields.form.value).about;
}

function listForms() {
  const kind = fields.kind.value;
  const named = home.forms.filter((form) => (form.domain === "melody") === (kind === "tune"));
  const options = [["", "surprise me"], ...named.map((form) => [form.name, spaced(form.name)]), [SCHEME, "my own scheme"]];
  fields.form.replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
  fields.form.value = { poem: "sonnet", tune: "jig", song: "ballad" }[kind];
  showFields();
}

export async function showHome() {
  home = await json("home");
  const remove = (work) => confirm(`Delete “${work.title}” for good?`) && ask(`works/${work.name}`, { method: "DELETE" }).then(showHome, (error) => notify(error.message));
  const item = (work) =>
    html(
      "li",
      {},
      html("a", { href: `#${work.name}` }, work.title),
      html("span", { class: "aside" }, work.kind),
      html("button", { class: "quiet", "aria-label": `Delete ${work.title}`, onclick: () => remove(work) }, "×"),
    );
  $("#shelf ul").replaceChildren(...home.works.map(item));
  $("#shelf").hidden = !home.works.length;
  if (!fields.form.length) listForms();
  document.title = "Rondel";
  $("#home").hidden = false;
}

function offer(titles, take) {
  const item = (title, number) => html("button", { class: "quiet", onclick: () => take(number) }, title);
  $("#book form").replaceChildren(...titles.map(item));
  $("#book").showModal();
}

// `begin` is given the name of a new piece, and whether to write it at once.
export function onStart(begin) {
  async function start(path, body, writing) {
    if ($("#home").ariaBusy === "true") return;
    $("#home").ariaBusy = true;
    try {
      const { name, titles } = await json(path, { body });
      if (name) await begin(name, writing);
      else offer(titles, (number) => start(`${path}&number=${number}`, body, false));
    } catch (error) {
      notify(error.message);
    } finally {
      $("#home").ariaBusy = false;
    }
  }

  function upload(content, name = "") {
    if (content.size > home.limit) return notify(`${name || "the text"} is larger than the studio's limit of ${home.limit >> 20} MB`);
    if (!content.size) return notify(`${name} is empty`);
    start(`uploads?${new URLSearchParams({ name })}`, content, false);
  }

  $("#start").addEventListener("change", ({ target }) => (target.name === "kind" ? listForms() : showFields()));
  $("#start").addEventListener("submit", (event) => {
    event.preventDefault();
    const value = (name) => (fields[name].closest("[hidden]") ? "" : fields[name].value);
    const form = value("scheme") || value("form");
    const body = { kind: fields.kind.value, title: value("title"), brief: value("brief"), form, voice: value("voice") || null, key: value("key"), time: value("time") };
    start("works", body, event.submitter.value === "write");
  });
  $("#bring").addEventListener("submit", (event) => {
    event.preventDefault();
    upload(new Blob([event.target.elements.text.value]));
  });
  $("#choose").addEventListener("click", () => $("#file").click());
  $("#file").addEventListener("change", ({ target }) => {
    if (target.files[0]) upload(target.files[0], target.files[0].name);
    target.value = "";
  });

  const carriesFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const [file, ...others] = event.dataTransfer.files;
    if (others.length) notify("drop one file at a time");
    else upload(file, file.name);
  });
}
