// Steps through a game and its variations. Nothing above the buttons changes its height,
// so they stay where the pointer is.

import { createBoard } from "./board.js";
import { el, refill } from "./dom.js";
import { createLegend } from "./legend.js";
import { createMoveList } from "./movelist.js";
import { createPlayers } from "./players.js";
import { allSteps, arrowsAt, captionAt, lineOf, momentOf, positionAt } from "./steps.js";
import { t } from "./words.js";

const keyHandlers = new WeakMap();
let lastUsed = null;

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  const viewer = [lastUsed, ...document.querySelectorAll(".viewer")].find((node) => node?.offsetParent);
  if (keyHandlers.get(viewer)?.(event.key)) event.preventDefault();
});

const CONTROLS = [
  { key: "Home", label: t("Start"), from: (step, main) => main[0] },
  { key: "ArrowLeft", label: t("Back"), from: (step) => step.source },
  { key: "ArrowRight", label: t("Forward"), from: (step) => step.steps[step.index + 1] },
  { key: "End", label: t("End"), from: (step) => step.steps.at(-1) },
];

// `onPly` hears how many plies of the main line are played on the board: null in a variation.
export function createViewer(board, line, { ply, onPly } = {}) {
  const main = lineOf(line);
  const steps = allSteps(main);
  const picture = createBoard(board);
  const players = createPlayers(board);
  const legend = createLegend(board);
  const list = createMoveList(board, main, show);
  const caption = el("div", { class: "caption", "aria-live": "polite" });
  const buttons = CONTROLS.map(({ key, label }) => el("button", { type: "button", "aria-keyshortcuts": key, onclick: () => press(key) }, label));
  const atPly = (plies) => main.steps[Math.max(0, Math.min(plies, main.steps.length - 1))];
  let current = null;

  function show(step) {
    current = step;
    const position = positionAt(step);
    const arrows = arrowsAt(step);
    picture.show(position, { arrows });
    players.show(position);
    legend.show(position, arrows);
    list.show(step);
    refill(caption, el("p", {}, captionAt(step)), (step.frame.comments ?? []).map((text) => el("p", {}, el("bdi", { class: "comment" }, text))));
    CONTROLS.forEach(({ from }, at) => buttons[at].classList.toggle("spent", (from(step, main.steps) ?? step) === step));
    onPly?.(step.parent ? null : step.index, momentOf(step));
  }

  function press(key) {
    const control = CONTROLS.find((other) => other.key === key);
    if (control) show(control.from(current, main.steps) ?? current);
    return control !== undefined;
  }

  picture.node.addEventListener("click", (event) => {
    const { left, width } = picture.node.getBoundingClientRect();
    press(event.clientX < left + width / 2 ? "ArrowLeft" : "ArrowRight");
  });
  const node = el("div", { class: "viewer screen", onpointerdown: () => { lastUsed = node; } },
    el("div", { class: "diagram" }, players.node, picture.node, el("div", { class: "controls" }, buttons), caption, legend.node),
    steps.length > 1 || steps[0].frame.move !== undefined ? list.node : null);
  keyHandlers.set(node, press);

  const firstFoul = main.steps.find((step) => step.frame.foul) ?? steps.find((step) => step.frame.foul);
  show(ply === undefined || ply === null ? firstFoul ?? main.steps.at(-1) : atPly(ply));
  // The list can scroll only once it is in the page.
  requestAnimationFrame(() => list.show(current));
  return { node, main, steps, show, atPly, showPly: (plies) => show(atPly(plies)) };
}
