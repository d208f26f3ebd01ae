// An arc for each link, and a key to the kinds of line that are used.

import { $, html, svg } from "./dom.js";
import { choose, state } from "./work.js";

const KINDS = { identical: "identical", rhyme: "rhyme", "same-end-word": "same end word", other: "related", forbidden: "must differ" };

const kindOf = (link) => (link.must.length ? (Object.keys(KINDS).find((name) => link.must.includes(name)) ?? "other") : "forbidden");

// A whole passage that comes again is drawn as one band.
function runsOf(links) {
  const runs = [];
  for (const link of links.filter((link) => kindOf(link) === "identical")) {
    const run = runs.find((run) => run.at(-1).at === link.at - 1 && run.at(-1).to === link.to - 1 && link.to < run[0].at);
    if (run) run.push(link);
    else runs.push([link]);
  }
  return runs.filter((run) => run.length > 2);
}

export function showArcs(view) {
  const box = $("#arcs").getBoundingClientRect();
  const heights = [...document.querySelectorAll(".handle")].map((handle) => {
    const { top, height } = handle.getBoundingClientRect();
    return top + height / 2 - box.top;
  });
  const links = view.links.filter((link) => typeof link.to === "number");
  const longest = Math.max(4, ...links.map((link) => link.at - link.to));
  const edge = box.width - 2;
  const depthOf = (span) => (edge - 5) * Math.sqrt(Math.min(span / longest, 1));
  const runs = runsOf(links);
  const bands = runs.map((run) => {
    const [first, last] = [run[0], run.at(-1)];
    const [a, b, c, d] = [first.to, last.to, first.at, last.at].map((at) => heights[at]);
    const outer = `M${edge} ${a}A${depthOf(last.at - first.to)} ${(d - a) / 2} 0 0 0 ${edge} ${d}`;
    const inner = `V${c}A${depthOf(first.at - last.to) / 2} ${(c - b) / 2} 0 0 1 ${edge} ${b}Z`;
    return svg("path", { d: outer + inner, class: "band", "data-tint": view.parts[first.at].tint ?? "" });
  });
  const banded = new Set(runs.flat().filter((link) => !link.broken && ![link.at, link.to].includes(state.chosen)));
  const arcs = links.filter((link) => !banded.has(link)).map((link) => {
    const [top, bottom] = [heights[link.to], heights[link.at]];
    const depth = depthOf(link.at - link.to);
    const d = `M${edge} ${top}A${depth} ${(bottom - top) / 2} 0 0 0 ${edge} ${bottom}`;
    return svg(
      "g",
      {
        class: [link.at, link.to].includes(state.chosen) && "near",
        "data-tint": view.parts[link.at].tint ?? "",
        onclick: () => choose(link.at, false),
      },
      svg("title", {}, `${link.to + 1} and ${link.at + 1}: ${[...link.must, ...link.mustNot.map((name) => `not ${name}`)].join(", ")}`),
      svg("path", { d, class: "reach" }),
      svg("path", { d, class: `arc ${kindOf(link)}` }),
      link.broken && svg("text", { x: edge - depth, y: (top + bottom) / 2 }, "✕"),
    );
  });
  $("#arcs").replaceChildren(...bands, ...arcs);

  const used = Object.keys(KINDS).filter((kind) => links.some((link) => kindOf(link) === kind));
  const sample = (kind) => svg("svg", { viewBox: "0 0 26 8", "aria-hidden": "true" }, svg("path", { d: "M2 4H24", class: `arc ${kind}` }));
  const notes = view.kind === "tune" ? ["P1: bars that go back to bar 1"] : ["´ on the beat", "˘ off it"];
  $("#legend").replaceChildren(
    ...used.map((kind) => html("span", {}, sample(kind), KINDS[kind])),
    ...(bands.length ? [html("span", {}, "band: a repeated passage")] : []),
    ...(view.parts.length ? notes : []).map((note) => html("span", {}, note)),
  );
}
