// Shows two score sheets of one game: where they differ, their moves lined up, and a board for
// each.

import { download, el } from "../../report/templates/dom.js";
import { createViewer } from "../../report/templates/viewer.js";
import { plural, statusWord, t } from "../../report/templates/words.js";
import { openText } from "./opening.js";
import { button, heading, link, table } from "./parts.js";
import { callServer } from "./server.js";

const SIDES = ["a", "b"];
export const SHEET_TITLES = { a: t("Sheet A"), b: t("Sheet B") };

function differenceTable(differences, onRow) {
  const written = (side) => (each) => el(each.taken === side ? "b" : "span", {}, each[side]);
  return table(
    [
      [
        "place",
        t("Place"),
        (each) =>
          each.row === null
            ? each.place
            : button(each.place, () => onRow(each.row), { class: "link" }),
      ],
      ...SIDES.map((side) => [side, SHEET_TITLES[side], written(side)]),
      ["gives", t("Gives a legal game"), (each) => each.gives],
    ],
    differences,
  );
}

// Lines up both sheets' moves with a row for each ply, so that a missing move shifts nothing.
function lineUpMoves(rows, onRow) {
  const nodes = rows.map((row, at) =>
    el(
      "div",
      { class: row.differs ? "row differs" : "row" },
      el("span", { class: "number" }, row.number),
      SIDES.map((side) =>
        el(
          "button",
          { type: "button", class: "move", tabindex: -1, onclick: () => onRow(at) },
          row[side] ?? "—",
        ),
      ),
    ),
  );
  const node = el(
    "div",
    { class: "moves paired lined-up screen", role: "group", "aria-label": t("The moves") },
    el(
      "div",
      { class: "row heading" },
      el("span"),
      SIDES.map((side) => el("span", {}, SHEET_TITLES[side])),
    ),
    nodes,
  );

  // Marks the move that follows this many of one sheet's own plies.
  function mark(side, plies) {
    const at = rows.findLastIndex((row) => row.plies[side] === plies && row[side] !== null);
    nodes.forEach((row, place) => {
      row.children[1 + SIDES.indexOf(side)].ariaCurrent = place === at ? "step" : null;
    });
    if (at >= 0) node.scrollTop = nodes[at].offsetTop - node.clientHeight / 2;
  }
  return { node, mark };
}

export async function comparisonView(ids) {
  const found = await callServer("compare", ids);
  const { differences, merged, rows } = found;
  const viewers = {};
  const showRow = (at) => SIDES.forEach((side) => viewers[side]?.showPly(rows[at].plies[side]));
  const moves = lineUpMoves(rows, showRow);
  const [a, b] = SIDES.map((side) => {
    const view = found[side];
    viewers[side] =
      view.board &&
      createViewer(view.board, view.line, { onPly: (plies) => moves.mark(side, plies) });
    return el(
      "section",
      { class: "screen" },
      el(
        "h2",
        {},
        link(SHEET_TITLES[side], "game", { id: ids[side] }),
        " ",
        statusWord(view.verdict.status),
        " ",
        view.verdict.file !== "-" && el("span", { class: "faint" }, view.verdict.file),
      ),
      viewers[side]?.node ?? view.no_board,
    );
  });
  const first = differences.find(({ row }) => row !== null);
  // The list can scroll only once it is in the page.
  if (first) requestAnimationFrame(() => showRow(first.row));
  const isSure = found.warnings.length === 0;
  const ruleOnMerged = () =>
    openText({ text: merged.text, made_from: [ids.a, ids.b], is_same_game: isSure });
  const count = differences.length;
  const differ = plural(
    "The sheets differ in {count} place",
    "The sheets differ in {count} places",
    count,
  );
  return [
    heading(count > 0 ? differ : t("The sheets agree"), found.a.names),
    el(
      "div",
      { class: "notices" },
      found.warnings.map((warning) => el("p", {}, warning)),
    ),
    count > 0 && differenceTable(differences, showRow),
    found.conclusions.map((sentence) => el("p", {}, sentence)),
    el(
      "div",
      { class: "bar screen" },
      merged && button(t("Rule on the merged game"), ruleOnMerged, { class: isSure && "primary" }),
      merged && button(t("Download the merged game"), () => download(merged)),
      link(t("Edit"), "compare", { ...ids, edit: 1 }, { class: "button" }),
      button(t("Print"), () => print()),
    ),
    el("div", { class: "compared" }, a, moves.node, b),
  ];
}
