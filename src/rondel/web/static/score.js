// The engraved score, with each bar washed in its prototype's colour.

import { $, svg } from "./dom.js";
import { stop } from "./player.js";
import { atFault } from "./rows.js";
import { choose, state } from "./work.js";

const MARGIN = 200; // above and below the staff, in the score's units
let drawn;

function draw(view) {
  const score = $("#score");
  score.textContent = view.music?.problem ?? "";
  score.ariaLabel = view.music?.problem ?? `The score, in ${view.music?.about}`;
  if (!drawn) return;
  score.append(new DOMParser().parseFromString(drawn, "image/svg+xml").documentElement);
  score.querySelectorAll(".measure").forEach((measure, number) => {
    const lines = [...measure.querySelectorAll(".staff > path")].map((line) => line.getBBox());
    const [{ x, y, width }, bottom] = [lines[0], lines.at(-1).y];
    measure.prepend(
      svg("rect", { class: "wash", x, y: y - MARGIN, width, height: bottom - y + 2 * MARGIN, rx: 60 }),
      svg("text", { class: "number", x: x + 40, y: bottom + MARGIN + 420 }),
    );
    measure.addEventListener("click", (event) => choose(state.work.view.music.parts[number], state.linking || event.shiftKey));
  });
}

export function showScore(view) {
  if (view.music?.score !== drawn || !drawn) {
    stop();
    drawn = view.music?.score;
    draw(view);
  }
  $("#score").ariaHidden = !view.music;
  $("#score").querySelectorAll(".measure").forEach((measure, number) => {
    const at = view.music.parts[number];
    const part = view.parts[at];
    measure.dataset.tint = part?.tint ?? "";
    if (!part) return;
    measure.classList.toggle("chosen", at === state.chosen);
    if (view.kind !== "tune" || view.music.parts[number + 1] === at) return;
    const labels = [at + 1, part.letter && `P${part.letter}`, part.locked && "locked", atFault(part) && "✕"];
    measure.querySelector(".number").textContent = labels.filter(Boolean).join(" · ");
  });
}
