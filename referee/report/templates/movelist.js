// Lists the moves as on a score sheet, in numbered rows, with comments and variations between.

import { el } from "./dom.js";
import { swatch } from "./players.js";
import { ruleName, t } from "./words.js";

export const commentNodes = (texts = []) =>
  texts.map((text) => el("bdi", { class: "comment" }, text));

const moveText = (entry) => [
  entry.move + (entry.marks ?? ""),
  entry.foul && el("span", { class: "sign", title: ruleName(entry.foul) }, "✗"),
  entry.is_conflicting &&
    el(
      "span",
      { class: "sign", title: t("This is one of the moves that contradict each other.") },
      "≠",
    ),
];

// Returns each written move of a line, with its step if it was replayed.
const boxesOf = (line) => [
  ...line.steps
    .filter((step) => step.frame.move !== undefined)
    .flatMap((step) => [
      ...(step.frame.skipped ?? []).map((entry) => ({ entry })),
      { entry: step.frame, step },
    ]),
  ...(line.unplayed ?? []).map((entry) => ({ entry })),
];

// Returns whether a move is the reply in the row of the move `before` it.
export const sharesRow = (before, { number, column }) =>
  before?.number === number && !before.column && Boolean(column);

// Returns the list of a game's moves. Without `onStep` the list is plain text, for the printed
// page.
export function createMoveList(board, main, onStep) {
  const buttons = new Map();

  function moveNode(entry, step, ...before) {
    const classes = [
      "move",
      entry.foul && "foul",
      entry.is_conflicting && "conflicting",
      !step && "unplayed",
    ];
    const attributes = { class: classes.filter(Boolean).join(" ") };
    const words = [
      before,
      moveText(entry),
      entry.clock && el("small", { class: "clock" }, entry.clock),
    ];
    const title = !step && t("Not replayed.");
    if (!step || !onStep) return el("span", { ...attributes, title }, words);
    buttons.set(
      step,
      el(
        "button",
        { ...attributes, type: "button", tabindex: -1, onclick: () => onStep(step) },
        words,
      ),
    );
    return buttons.get(step);
  }

  function asides(entry, step) {
    const unplayed = (entry.variations ?? []).map((line) => ({ ...line, steps: [] }));
    const variations = (step?.variations ?? unplayed).flatMap((line) => [
      el("span", { class: "variation" }, runningText(line)),
      ...commentNodes(line.after),
    ]);
    return [...commentNodes(entry.comments), ...variations];
  }

  // Returns a line of play as running text, as a book prints it.
  function runningText(line) {
    const spaced = (nodes) => nodes.map((node) => [node, " "]);
    let before = null;
    const moves = boxesOf(line).map(({ entry, step }) => {
      const number = !sharesRow(before, entry) && `${entry.number}${entry.column ? "…" : "."} `;
      const between = asides(entry, step);
      before = between.length > 0 ? null : entry;
      return spaced([...commentNodes(entry.leading), moveNode(entry, step, number), ...between]);
    });
    return [spaced(commentNodes(line.comments)), moves];
  }

  function rows(line) {
    const nodes = [];
    let before = null;
    function addAsides(between) {
      if (between.length === 0) return;
      nodes.push(el("div", { class: "asides" }, between));
      before = null;
    }
    addAsides(commentNodes(line.comments));
    for (const { entry, step } of boxesOf(line)) {
      addAsides(commentNodes(entry.leading));
      if (!sharesRow(before, entry)) {
        nodes.push(
          el(
            "div",
            { class: "row" },
            el("span", { class: "number" }, `${entry.number}.`),
            entry.column ? el("span", { class: "move unplayed" }, "…") : null,
          ),
        );
      }
      const mover = onStep && !board.columns && board.players[entry.mover];
      nodes.at(-1).append(moveNode(entry, step, mover ? swatch(mover) : null));
      before = entry;
      addAsides(asides(entry, step));
    }
    return nodes;
  }

  // The turns of a move list have spaces in them, so each needs a line of its own.
  if (!onStep)
    return {
      node: board.columns
        ? el("p", { class: "record" }, runningText(main))
        : el("div", { class: "record turns" }, rows(main)),
    };
  const heading =
    board.columns &&
    el(
      "div",
      { class: "row heading" },
      el("span"),
      board.columns.map((side) => el("span", {}, side)),
    );
  const node = el(
    "div",
    {
      class: board.columns ? "moves paired" : "moves",
      role: "group",
      "aria-label": t("The moves"),
    },
    heading,
    rows(main),
  );
  let current = null;

  function show(step) {
    current?.removeAttribute("aria-current");
    current = buttons.get(step);
    current?.setAttribute("aria-current", "step");
    const near = current ?? buttons.get(step.source);
    if (near) node.scrollTop = near.offsetTop - node.clientHeight / 2;
  }
  return { node, show };
}
