// Steps through a game and its variations. Nothing above the buttons changes its height,
// so they stay where the pointer is.

import { createBoard } from "./board.js";
import { createDiagramSaver } from "./diagram.js";
import { el, refill } from "./dom.js";
import { createLegend } from "./legend.js";
import { commentNodes, createMoveList } from "./movelist.js";
import { createPlayers } from "./players.js";
import {
  allSteps,
  arrowsAt,
  captionAt,
  lineOf,
  momentOf,
  nextVariation,
  positionAt,
} from "./steps.js";
import { t } from "./words.js";

const keyHandlers = new WeakMap();
let lastUsed = null;

document.addEventListener("keydown", (event) => {
  if (
    event.target.matches("input, textarea, select") ||
    event.altKey ||
    event.ctrlKey ||
    event.metaKey
  )
    return;
  const viewer = [lastUsed, ...document.querySelectorAll(".viewer")].find(
    (node) => node?.offsetParent,
  );
  if (keyHandlers.get(viewer)?.(event.key)) event.preventDefault();
});

const CONTROLS = [
  { key: "Home", label: t("Start"), from: (step, main) => main[0] },
  { key: "ArrowLeft", label: t("Back"), from: (step) => step.source },
  { key: "ArrowRight", label: t("Forward"), from: (step) => step.steps[step.index + 1] },
  { key: "End", label: t("End"), from: (step) => step.steps.at(-1) },
];
// These keys scroll the page as usual where they lead nowhere.
const TURNINGS = [
  {
    key: "ArrowDown",
    label: ({ frame }) => `↓ ${t("Variation: {move}", { move: frame.move })}`,
    from: nextVariation,
  },
  { key: "ArrowUp", label: () => `↑ ${t("Leave the variation")}`, from: (step) => step.parent },
];

// Returns a board with its move list and controls. It opens after `ply` plies, or else at the
// `claim`, the first foul or the end. `onPly` is called with the number of main-line plies on the
// board, or null in a variation.
export function createViewer(board, line, { ply, onPly, claim } = {}) {
  const main = lineOf(line);
  const steps = allSteps(main);
  const picture = createBoard(board);
  const players = createPlayers(board);
  const legend = createLegend(board);
  const saver = createDiagramSaver(board);
  const turnings = el("p", { class: "turnings" });
  const list = createMoveList(board, main, show);
  const caption = el("div", { class: "caption", "aria-live": "polite" });
  const buttons = CONTROLS.map(({ key, label }) =>
    el("button", { type: "button", "aria-keyshortcuts": key, onclick: () => press(key) }, label),
  );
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
    saver.show(position, arrows, { caption: captionAt(step), moment: momentOf(step) });
    const { leading = [], comments: following = [] } = step.frame;
    const comments = [...(main.comments ?? []), ...leading, ...following];
    refill(
      caption,
      el("p", {}, captionAt(step)),
      step.frame.reason && el("p", { class: "reason" }, step.frame.reason),
      commentNodes(comments).map((comment) => el("p", {}, comment)),
    );
    showTurnings(step);
    CONTROLS.forEach(({ from }, at) =>
      buttons[at].classList.toggle("spent", (from(step, main.steps) ?? step) === step),
    );
    onPly?.(step.parent ? null : step.index, momentOf(step));
  }

  // Shows a step, and scrolls to the board and to as much of its caption as fits.
  function scrollToStep(step) {
    show(step);
    for (const part of [caption, picture.node]) part.scrollIntoView({ block: "nearest" });
  }

  function showTurnings(step) {
    const hadFocus = turnings.contains(document.activeElement);
    refill(
      turnings,
      TURNINGS.filter(({ from }) => from(step)).map(({ key, label, from }) =>
        el(
          "button",
          { type: "button", class: "link", "aria-keyshortcuts": key, onclick: () => press(key) },
          label(from(step)),
        ),
      ),
    );
    if (hadFocus) buttons[2].focus({ preventScroll: true });
  }

  // Goes to the step that a key leads to, and returns whether the key was used.
  function press(key) {
    const control = CONTROLS.find((other) => other.key === key);
    const step = control
      ? (control.from(current, main.steps) ?? current)
      : TURNINGS.find((other) => other.key === key)?.from(current);
    if (step) show(step);
    return Boolean(step);
  }

  picture.node.addEventListener("click", (event) => {
    const { left, width } = picture.node.getBoundingClientRect();
    press(event.clientX < left + width / 2 ? "ArrowLeft" : "ArrowRight");
  });
  const onUse = () => {
    lastUsed = node;
  };
  const node = el(
    "div",
    { class: "viewer screen", onpointerdown: onUse, onfocusin: onUse },
    el(
      "div",
      { class: "diagram" },
      players.node,
      picture.node,
      el("div", { class: "controls" }, buttons),
      caption,
      turnings,
      legend.node,
      saver.node,
    ),
    steps.length > 1 || steps[0].frame.move !== undefined ? list.node : null,
  );
  keyHandlers.set(node, press);

  const firstFoul =
    main.steps.find((step) => step.frame.foul) ?? steps.find((step) => step.frame.foul);
  if (claim) atPly(claim.ply).claim = claim;
  const opening = ply ?? claim?.ply;
  show(opening === undefined ? (firstFoul ?? main.steps.at(-1)) : atPly(opening));
  // The list can scroll only once it is in the page.
  requestAnimationFrame(() => list.show(current));
  return { node, main, steps, scrollToStep, showPly: (plies) => show(atPly(plies)) };
}
