// The open piece, and all that changes it. Requests go one at a time, each from the state that the last one left.

import { $, notify } from "./dom.js";
import { json, rows } from "./server.js";

const PAUSE = 200; // ms of no typing, after which a text is sent
const RETRY = 2000;
const MOVING = ["undo", "redo", "add", "remove", "paste", "sing"]; // edits after which an index may name another part

export const state = {
  work: null,
  chosen: null,
  linking: false,
  refused: false, // an edit was, so its control must be put back
  moving: false,
  job: null, // while writing: { replacing, progress, writing, lines, controller }
  candidates: null, // { at, found }
  unsaved: new Map(), // edits that are typed and not yet on the server, by part
};

const listeners = [];
let queue = Promise.resolve();
let timer;

export const held = () => Boolean(state.job) || state.moving;

export const onChange = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  if (state.work && state.chosen >= state.work.view.parts.length) state.chosen = null;
  if (state.work) listeners.forEach((listener) => listener(state.work.view));
}

const inTurn = (task) => (queue = queue.then(task).catch((error) => notify(error.message)));
const width = () => Math.round($("#score").clientWidth) || 800;
const seen = () => ({ stamp: state.work.stamp, draft: state.work.draft, width: width() });

function accept(work) {
  if (work.name !== state.work.name) {
    history.replaceState(null, "", `#${work.name}`);
    notify("this piece was changed in another tab, so this tab goes on with a copy of its own.");
  }
  update({ work });
}

export async function open(name) {
  await inTurn(async () => {
    const work = await json(`works/${name}`);
    $("#home").hidden = true;
    $("#desk").hidden = false;
    update({ work });
  });
  return refit();
}

// False if the piece must stay open, as what was typed could not be saved.
export async function close() {
  cancel();
  await flush();
  if (!state.unsaved.size) update({ work: null, chosen: null, linking: false, candidates: null });
  return !state.work;
}

// For a score of another width. What another tab has done since is not taken in.
export const refit = () =>
  inTurn(async () => {
    const work = state.work?.view.music && (await json(`works/${state.work.name}?width=${width()}`));
    if (work && work.stamp === state.work.stamp) update({ work });
  });

const send = (edit) => json(`works/${state.work.name}/edit`, { body: { ...seen(), edit } });

export function type(key, edit) {
  state.unsaved.set(key, edit);
  $("#undo").disabled = false;
  flushIn(PAUSE);
}

function flushIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(flush, delay);
}

async function save() {
  for (const [key, edit] of [...state.unsaved]) {
    const work = await send(edit).catch((error) => {
      if (error.unreached) flushIn(RETRY);
      else state.unsaved.delete(key);
      throw new Error(`not saved: ${error.message}`);
    });
    if (state.unsaved.get(key) === edit) state.unsaved.delete(key);
    if ($("#notice span").textContent.startsWith("Not saved")) notify("");
    accept(work);
  }
}

export const flush = () => inTurn(save);

export function edit(change, then = {}) {
  if (held()) return queue;
  const moving = MOVING.includes(change.do ?? change);
  notify("");
  if (moving) update({ moving });
  return inTurn(async () => {
    try {
      await save();
      const work = await send(change);
      Object.assign(state, work.view.parts.length === state.work.view.parts.length ? {} : { candidates: null }, then);
      accept(work);
    } catch (error) {
      state.refused = true;
      throw error;
    } finally {
      update(moving ? { moving: false } : {});
    }
  });
}

function run(route, request, writing = []) {
  if (held()) return queue;
  const job = { replacing: route === "write", writing, lines: [], controller: new AbortController() };
  notify("");
  update({ job, linking: false });
  return inTurn(async () => {
    try {
      await save();
      const options = { body: { ...seen(), ...request }, signal: job.controller.signal };
      for await (const { work, found, ...news } of rows(`works/${state.work.name}/${route}`, options)) {
        if (work) accept(work);
        if (found) state.candidates = { at: request.at, found };
        Object.assign(job, news, news.stanzas && { lines: news.stanzas.flat() });
        if (!work && Object.keys(news).length) update();
      }
    } catch (error) {
      if (!job.controller.signal.aborted) throw error;
    } finally {
      update({ job: null });
    }
  });
}

export function write(scope) {
  state.candidates = null;
  return run("write", { scope }).then(refit);
}

export const findCandidates = (at) => run("candidates", { at }, [at]);

export const cancel = () => state.job?.controller.abort();

// Choosing a part ends a link that is being made.
export function choose(at, link = state.linking) {
  const from = state.chosen;
  if (link && from !== null && from !== at) return relate(from, at);
  if (from !== at || state.linking) update({ chosen: at, linking: false });
}

export function relate(from, to) {
  const relation = state.work.view.kind === "tune" ? "identical" : "rhyme";
  const linked = state.work.view.links.some((link) => link.at === Math.max(from, to) && link.to === Math.min(from, to));
  update({ chosen: from, linking: false });
  if (!linked) edit({ do: "link", at: from, to, relation });
}
