// Draws one finding, with its place, its rule and its proof.

import { el } from "./dom.js";
import { plural, ruleName, statusWord, t } from "./words.js";

const MOST_MOVES = 10;

// Returns a list of the [label, value] pairs that have a value, or false if none has.
export function factList(pairs) {
  const known = pairs.filter(([, value]) => value);
  return (
    known.length > 0 &&
    el(
      "dl",
      {},
      known.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
    )
  );
}

function listSomeMoves(legal) {
  const moves = legal.slice(0, MOST_MOVES).join(", ");
  const more = legal.length - MOST_MOVES;
  return more > 0
    ? plural("{moves} and {count} other", "{moves} and {count} others", more, { moves })
    : moves;
}

// Returns a finding's card. `onShow` puts the finding's position on the board.
export function findingCard(finding, details = {}, onShow = null) {
  const isNote = finding.severity === "note";
  // A finding on the whole game or on a tag has no offset, and needs a line only if it cannot be
  // read.
  const needsLine = finding.line && (details.offset !== -1 || finding.severity === "error");
  const where = details.place ?? (needsLine && t("line {line}", { line: finding.line }));
  const place = [where, finding.move].filter(Boolean).join(" · ");
  const [before, word, after] = details.excerpt ?? [];
  return el(
    "section",
    { class: `finding ${finding.severity}` },
    el(
      "p",
      { class: "finding-title" },
      statusWord(finding.severity),
      el("b", {}, ruleName(finding.rule)),
      el("span", { class: "faint" }, place),
      onShow &&
        el(
          "button",
          { type: "button", class: "link screen", onclick: onShow },
          t("Show on the board"),
        ),
    ),
    el("p", {}, details.message ?? finding.message),
    !isNote && details.excerpt && el("pre", {}, before, el("mark", {}, word), after),
    factList([
      [t("Rule"), !isNote && details.statement],
      [t("Source"), details.source ?? finding.source],
      [t("Legal here"), listSomeMoves(finding.legal)],
      [t("Legal under"), details.legal_under],
      ["Z3", details.proof],
    ]),
    // The log is searched by the id, and options name it.
    el(
      "div",
      { class: "screen" },
      factList([[t("Rule id"), el("code", { class: "faint" }, finding.rule)]]),
    ),
  );
}
