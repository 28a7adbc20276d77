// The legend under a board says what its arrows and signs mean, and what the position holds beside
// its pieces.

import { arrowThrough, withLegalParts } from "./arrows.js";
import { el, refill, svg } from "./dom.js";
import { t } from "./words.js";

function sample(classes, words) {
  const picture = svg(
    "svg",
    { class: "sample", viewBox: "0 -22 130 44", "aria-hidden": "true" },
    arrowThrough(
      [
        [8, 0],
        [126, 0],
      ],
      classes,
    ),
  );
  return el("span", {}, picture, words);
}

function arrowKey(arrows) {
  const has = (test) => arrows.some(test);
  const leads = arrows.find(({ route }) => route.leads_to);
  return [
    has(({ route, role }) => role === "foul" && !route.is_written) &&
      sample("foul", t("the move played")),
    has(({ route }) => route.is_written) &&
      sample("foul written", t("as written: the piece cannot go this way")),
    has(({ role }) => role === "legal-part") && sample("legal-part", t("its legal part")),
    has(({ role }) => role === "announced") && sample("announced", t("the move announced")),
    has(({ role }) => role === "allowed") && sample("allowed", t("what the rules allowed")),
    leads && sample(`${leads.role} carried`, t("carried on by the square")),
    has(({ route, role }) => role !== "allowed" && route.taken) && el("span", {}, "✕ ", t("taken")),
  ];
}

export function createLegend(board) {
  const node = el("div", { class: "legend" });
  function show(position, arrows = []) {
    refill(
      node,
      el("p", { class: "key" }, arrowKey(withLegalParts(arrows))),
      (position.notes ?? []).map((note) => el("p", { class: "position-note" }, note)),
      board.legend && el("p", { class: "faint" }, board.legend),
    );
  }
  return { node, show };
}
