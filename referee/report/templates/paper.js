// Builds the parts that only the printed page has. They are built when the page is printed, since a
// game can have hundreds of fouls, and a list thousands of games.

import { createBoard } from "./board.js";
import { el } from "./dom.js";
import { createLegend } from "./legend.js";
import { createPlayers } from "./players.js";
import { arrowsAt, captionAt, positionAt } from "./steps.js";
import { t } from "./words.js";

const builders = new WeakMap();

function buildAll() {
  for (const node of document.querySelectorAll(".paper:empty"))
    node.append(...builders.get(node)());
}
window.addEventListener("beforeprint", buildAll);
matchMedia("print").addEventListener("change", buildAll);

// Returns an element that is filled with the nodes from `build` when the page is printed.
export function onPaper(build) {
  const node = el("div", { class: "paper" });
  builders.set(node, build);
  return node;
}

export function figureOf(board, step) {
  const [position, arrows] = [positionAt(step), arrowsAt(step)];
  const [picture, players, legend] = [
    createBoard(board),
    createPlayers(board),
    createLegend(board),
  ];
  picture.show(position, { arrows });
  players.show(position);
  legend.show(position, arrows);
  return el(
    "figure",
    {},
    picture.node,
    el("figcaption", {}, players.node, el("p", {}, captionAt(step)), legend.node),
  );
}

export const signatures = () =>
  el(
    "div",
    { class: "signatures" },
    [t("Arbiter"), t("Date"), t("Signature")].map((label) => el("div", {}, label)),
  );
