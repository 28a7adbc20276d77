// The moves as on the score sheet: a numbered row for each, and comments and variations between.

import { el } from "./dom.js";
import { swatch } from "./players.js";
import { ruleName, t } from "./words.js";

export const commentNodes = (texts = []) => texts.map((text) => el("bdi", { class: "comment" }, text));

const moveText = (entry) => [
  entry.move + (entry.marks ?? ""),
  entry.foul && el("span", { class: "sign", title: ruleName(entry.foul) }, "✗"),
  entry.is_conflicting && el("span", { class: "sign", title: t("This is one of the moves that contradict each other.") }, "≠"),
];

// Each written move of a line, with its step. Those after the line stopped have none.
const entriesOf = (line) => [
  ...line.steps.filter((step) => step.frame.move !== undefined).map((step) => ({ entry: step.frame, step })),
  ...(line.unplayed ?? []).map((entry) => ({ entry })),
];

// Without `onStep` the list is plain text, for the printed page.
export function createMoveList(board, main, onStep) {
  const buttons = new Map();

  function moveNode(entry, step, ...before) {
    const classes = ["move", entry.foul && "foul", entry.is_conflicting && "conflicting", !step && "unplayed"];
    const attributes = { class: classes.filter(Boolean).join(" ") };
    const words = [before, moveText(entry), entry.clock && el("small", { class: "clock" }, entry.clock)];
    if (!step || !onStep) return el("span", { ...attributes, title: !step && t("Not replayed: the game stopped before it.") }, words);
    buttons.set(step, el("button", { ...attributes, type: "button", tabindex: -1, onclick: () => onStep(step) }, words));
    return buttons.get(step);
  }

  function asides(entry, step) {
    const variations = step?.variations ?? (entry.variations ?? []).map((line) => ({ ...line, steps: [] }));
    return [...commentNodes(entry.comments), ...variations.map((line) => el("span", { class: "variation" }, running(line)))];
  }

  // A line as running text, as in a book.
  function running(line) {
    let isInterrupted = true;
    const moves = entriesOf(line).map(({ entry, step }) => {
      const number = entry.column ? isInterrupted && `${entry.number}… ` : `${entry.number}. `;
      const between = asides(entry, step);
      isInterrupted = between.length > 0;
      return [moveNode(entry, step, number), " ", between.map((node) => [node, " "])];
    });
    return [commentNodes(line.comments).map((node) => [node, " "]), moves];
  }

  function rows(line) {
    const nodes = line.comments ? [el("div", { class: "asides" }, commentNodes(line.comments))] : [];
    let row = null;
    for (const { entry, step } of entriesOf(line)) {
      if (!row || !entry.column) {
        row = el("div", { class: "row" }, el("span", { class: "number" }, `${entry.number}.`),
          entry.column ? el("span", { class: "move unplayed" }, "…") : null);
        nodes.push(row);
      }
      const mover = onStep && !board.columns && board.players[entry.mover];
      row.append(moveNode(entry, step, mover ? swatch(mover) : null));
      const between = asides(entry, step);
      if (between.length > 0) nodes.push(el("div", { class: "asides" }, between));
      if (between.length > 0 || entry.column) row = null;
    }
    return nodes;
  }

  // The turns of a move list have spaces in them, so each needs a line of its own.
  if (!onStep) return { node: board.columns ? el("p", { class: "record" }, running(main)) : el("div", { class: "record turns" }, rows(main)) };
  const heading = board.columns && el("div", { class: "row heading" }, el("span"), board.columns.map((side) => el("span", {}, side)));
  const node = el("div", { class: board.columns ? "moves paired" : "moves", role: "group", "aria-label": t("The moves") },
    heading, rows(main));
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
