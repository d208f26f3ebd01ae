// The address names the open piece, so each tab has its own and a reload finds it again.

import "./desk.js";
import { $, notify } from "./dom.js";
import { onStart, showHome } from "./home.js";
import { stop } from "./player.js";
import { close, open, state, write } from "./work.js";

async function route() {
  const name = location.hash.slice(1);
  stop();
  notify("");
  if (!(await close())) return history.replaceState(null, "", `#${state.work.name}`);
  if (name) await open(encodeURIComponent(name));
  $("#tools").hidden = $("#desk").hidden = !state.work;
  $("#home").hidden = true;
  if (!state.work) await showHome().catch((error) => notify(error.message));
}

onStart(async (name, writing) => {
  history.pushState(null, "", `#${name}`);
  await route();
  scrollTo(0, 0);
  if (writing && state.work) write("unlocked");
});
addEventListener("hashchange", route);
$("#notice button").addEventListener("click", () => notify(""));

const { dataset } = document.documentElement;
dataset.theme = localStorage.theme ?? "";
$("#theme").addEventListener("click", () => {
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = dataset.theme = dark ? "light" : "dark";
});
route();
