// An arc for each link, and a key to the kinds of line that are used.

import { $, html, svg } from "./dom.js";
import { choose, state } from "./work.js";

const KINDS = { identical: "identical", rhyme: "rhyme", "same-end-word": "same end word", other: "related", forbidden: "must differ" };

const kindOf = (link) => (link.must.length ? (Object.keys(KINDS).find((name) => link.must.includes(name)) ?? "other") : "forbidden");

export function showArcs(view) {
  const box = $("#arcs").getBoundingClientRect();
  const heights = [...document.querySelectorAll(".handle")].map((handle) => {
    const { top, height } = handle.getBoundingClientRect();
    return top + height / 2 - box.top;
  });
  const links = view.links.filter((link) => typeof link.to === "number");
  const longest = Math.max(4, ...links.map((link) => link.at - link.to));
  const edge = box.width - 2;
  const arcs = links.map((link) => {
    const [top, bottom] = [heights[link.to], heights[link.at]];
    const depth = (edge - 5) * Math.sqrt((link.at - link.to) / longest);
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
  $("#arcs").replaceChildren(...arcs);

  const used = Object.keys(KINDS).filter((kind) => links.some((link) => kindOf(link) === kind));
  const sample = (kind) => svg("svg", { viewBox: "0 0 26 8", "aria-hidden": "true" }, svg("path", { d: "M2 4H24", class: `arc ${kind}` }));
  const notes = view.kind === "tune" ? ["P1: bars that go back to bar 1"] : ["´ on the beat", "˘ off it"];
  $("#legend").replaceChildren(
    ...used.map((kind) => html("span", {}, sample(kind), KINDS[kind])),
    ...(view.parts.length ? notes : []).map((note) => html("span", {}, note)),
  );
}
