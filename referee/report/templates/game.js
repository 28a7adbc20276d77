// Builds one game's page: its status, its board, its findings and its ruling.

import { el } from "./dom.js";
import { factList, findingCard } from "./findings.js";
import { commentNodes, createMoveList } from "./movelist.js";
import { figureOf, onPaper, signatures } from "./paper.js";
import { createViewer } from "./viewer.js";
import { statusWord, t } from "./words.js";

const CLOSING_ROWS = 3;

function findingsOf(view) {
  const later = view.ruling?.irregularities.slice(1) ?? [];
  return [
    ...view.verdict.findings.map((finding, at) => [finding, view.details[at]]),
    ...(view.later ?? []).map((details, at) => [later[at], details]),
  ];
}

function originText({ verdict: { file, index, line, version }, sheet }) {
  const where =
    file === "-"
      ? t("Game {index}, line {line}.", { index, line })
      : t("{file}, game {index}, line {line}.", { file, index, line });
  return sheet ? where : `${where} ${t("Ruled by referee {version}.", { version })}`;
}

// Returns the ruling's rows and the signatures. The last rows stay with the signatures, so that a
// long ruling never leaves those alone on a page.
function closingSection(view) {
  const rows = view.sheet ?? [];
  const last = Math.max(0, rows.length - CLOSING_ROWS);
  const title = rows.length > 0 && el("h2", {}, t("Ruling"));
  return el(
    "section",
    { class: "ruling" },
    last > 0 && [title, factList(rows.slice(0, last))],
    el(
      "div",
      { class: "closing" },
      last === 0 && title,
      factList(rows.slice(last)),
      el("p", { class: "faint origin" }, originText(view)),
      view.sheet && signatures(),
    ),
  );
}

// Returns the game's facts, without those that the ruling states too.
function gameFacts(view) {
  const ruled = new Set((view.sheet ?? []).map(([label]) => label));
  return factList((view.facts ?? []).filter(([label]) => !ruled.has(label)));
}

function findingCards(view, viewer) {
  const steps = new Map(viewer?.steps.map((step) => [step.frame.offset, step]));
  steps.delete(undefined);
  return findingsOf(view).map(([finding, details]) => {
    const step = steps.get(details.offset);
    const card = findingCard(
      finding,
      { place: step?.frame.place, ...details },
      step && (() => viewer.scrollToStep(step)),
    );
    if (step && step.frame.foul && details.is_foul)
      card.append(onPaper(() => [figureOf(view.board, step)]));
    return card;
  });
}

// Returns the moves for printing, with the position that was ruled on, whichever is on screen.
function printedGame(view, viewer) {
  const { steps, comments } = viewer.main;
  const shown =
    steps.find((step) => step.claim) ?? (!steps.some((step) => step.frame.foul) && steps.at(-1));
  const hasMoves = steps[0].frame.move !== undefined;
  return [
    shown && figureOf(view.board, shown),
    hasMoves
      ? [el("h2", {}, t("The moves")), createMoveList(view.board, viewer.main).node]
      : commentNodes(comments).map((node) => el("p", {}, node)),
  ]
    .filter(Boolean)
    .flat();
}

export function gameSection(view, { ply, onPly } = {}) {
  const { verdict } = view;
  const viewer =
    view.board && createViewer(view.board, view.line, { ply, onPly, claim: view.claim });
  const findings = findingCards(view, viewer);
  return el(
    "article",
    {},
    el(
      "header",
      {},
      el(
        "h1",
        {},
        el("span", { class: "status" }, statusWord(verdict.status)),
        " ",
        el("bdi", {}, view.names || t("Game {index}", { index: verdict.index })),
      ),
      view.headline && el("p", { class: "headline" }, view.headline),
      view.gist && onPaper(() => [el("p", {}, el("b", {}, view.gist))]),
    ),
    el(
      "div",
      { class: viewer ? "game with-board" : "game" },
      viewer ? viewer.node : view.no_board && el("p", { class: "no-board" }, view.no_board),
      el(
        "div",
        { class: "account" },
        gameFacts(view),
        findings.length > 0 && [el("h2", {}, t("Findings")), findings],
        viewer && onPaper(() => printedGame(view, viewer)),
        closingSection(view),
      ),
    ),
  );
}
