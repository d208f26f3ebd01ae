// Play the music on a plucked string, with its chords, and mark the bar that is sounding.

import { $ } from "./dom.js";

const AHEAD = 1.5; // seconds for which notes are scheduled; a hidden tab's timers run once a second
let context = null;
let timer;

function pluck(pitch, start, length, loudness) {
  const tone = new OscillatorNode(context, { type: "triangle", frequency: 440 * 2 ** ((pitch - 69) / 12) });
  const volume = new GainNode(context, { gain: 0 });
  volume.gain.setTargetAtTime(loudness, start, 0.004);
  volume.gain.setTargetAtTime(0, start + 0.03, 0.8);
  volume.gain.setTargetAtTime(0, start + Math.max(length - 0.02, 0.04), 0.04);
  tone.connect(volume).connect(context.destination);
  tone.start(start);
  tone.stop(start + length + 0.4);
}

function mark(measure, part) {
  const sounding = document.querySelectorAll("#score .measure")[measure];
  if (sounding && !sounding.matches(".playing")) sounding.scrollIntoView({ block: "nearest" });
  for (const [selector, at] of [["#score .measure", measure], ["#rows .row", part]]) {
    document.querySelectorAll(selector).forEach((element, number) => element.classList.toggle("playing", number === at));
  }
}

export function stop() {
  clearInterval(timer);
  context?.close();
  context = null;
  mark();
  $("#play").textContent = "Play";
}

// From the first bar of a part, if one is given.
export function togglePlaying(music, part) {
  if (context) return stop();
  context = new AudioContext();
  const from = music.measures[Math.max(music.parts.indexOf(part ?? -1), 0)];
  const shift = context.currentTime + 0.1 - from;
  const voiced = music.chords.flatMap(([tones, start, length]) => tones.map((tone) => [48 + tone, start, length, 0.05]));
  const due = [...music.notes.map((note) => [...note, 0.3]), ...voiced].filter(([, start]) => start >= from).sort((a, b) => a[1] - b[1]);
  const end = Math.max(...due.map(([, start, length]) => start + length));
  $("#play").textContent = "Stop";
  timer = setInterval(() => {
    const now = context.currentTime - shift;
    while (due[0]?.[1] < now + AHEAD) {
      const [pitch, start, length, loudness] = due.shift();
      pluck(pitch, start + shift, length, loudness);
    }
    const measure = music.measures.findLastIndex((start) => start <= Math.max(now, from));
    if (now > end + 0.3) stop();
    else mark(measure, music.parts[measure]);
  }, 40);
}
