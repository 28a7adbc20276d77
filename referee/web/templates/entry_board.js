// The board on which a game is entered, with the throws and the legal moves to choose from.

import { createBoard } from "../../report/templates/board.js";
import { el, refill } from "../../report/templates/dom.js";
import { createLegend } from "../../report/templates/legend.js";
import { createPlayers } from "../../report/templates/players.js";
import { plural, t } from "../../report/templates/words.js";
import { button } from "./parts.js";
import { createPicker } from "./picking.js";

const MOST_CHOICES = 24;

// `onPick` hears each click's outcome, and each legal move that is pressed, as {move}.
export function createEntryBoard(game, onPick) {
  const node = el("div", { class: "diagram" });
  const choices = el("div", { class: "choices" });
  let [sheet, drawn, parts, picker, refusal] = [null, "", null, null, []];
  let typed = "";

  function clicked(key) {
    if (!sheet.is_followed) return;
    const picked = picker.click(key);
    if (picked.move) picker.clear();
    refusal = [];
    draw();
    onPick(picked);
  }

  function drawChoices() {
    const all = picker?.choices().map(({ move }) => move) ?? sheet.legal_moves;
    const moves = all.filter((move) => move.toLowerCase().includes(typed));
    const dice = (picker?.throws ?? []).map((thrown) => button(thrown, () => {
      picker.chooseThrow(thrown);
      draw();
      choices.querySelector(`[data-throw="${thrown}"]`).focus();
    }, { "aria-pressed": `${thrown === picker.thrown()}`, "data-throw": thrown }));
    const more = moves.length - MOST_CHOICES;
    refill(choices,
      dice.length > 0 && el("div", { class: "chips", role: "group", "aria-label": t("Throw") }, el("span", { class: "faint" }, t("Throw")), dice),
      moves.length > 0 && el("div", { class: "chips", role: "group", "aria-label": t("Legal here") }, el("span", { class: "faint" }, t("Legal here")),
        moves.slice(0, MOST_CHOICES).map((move) => button(move, () => onPick({ move }))),
        more > 0 && el("span", { class: "faint" }, plural("and {count} other", "and {count} others", more))));
  }

  function draw() {
    if (sheet.picture) {
      const { position } = sheet.picture;
      const arrows = refusal.length > 0 ? refusal : sheet.arrows;
      parts.board.show(position, { arrows, highlights: picker.highlights() });
      parts.players.show(position);
      parts.legend.show(position, arrows);
    }
    drawChoices();
  }

  // The board is built again only if it has changed, so that a square keeps the keyboard's focus.
  function show(next) {
    [sheet, refusal] = [next, next.refused?.arrows ?? []];
    const { board } = sheet.picture ?? {};
    picker = board && createPicker(sheet.picture, { isPdn: game.is_pdn, hasCaptures: game.has_captures });
    if (!board) {
      refill(node, el("p", { class: "no-board" }, t("There is no board: the moves so far fit more than one position.")));
    } else if (JSON.stringify(board) !== drawn) {
      parts = { players: createPlayers(board), board: createBoard(board, { onSquare: clicked }), legend: createLegend(board) };
      refill(node, Object.values(parts).map((part) => part.node));
    }
    drawn = JSON.stringify(board);
    draw();
  }

  function filter(text) {
    typed = text.trim().toLowerCase();
    if (sheet) drawChoices();
  }

  return { node, choices, show, filter };
}
