// The board on which a game is entered, with the throws and the legal moves to choose from.

import { createBoard } from "../../report/templates/board.js";
import { createDiagramSaver } from "../../report/templates/diagram.js";
import { el, refill } from "../../report/templates/dom.js";
import { createLegend } from "../../report/templates/legend.js";
import { createPlayers } from "../../report/templates/players.js";
import { plural, t } from "../../report/templates/words.js";
import { button } from "./parts.js";
import { createPicker, isSpoken } from "./picking.js";

const MOST_CHOICES = 24;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Returns the next square in a direction. Sideways it keeps to the row if it can. Up and down it
// goes to the next row, zigzagging on a chequered board.
function neighbour(squares, [, x, y], [dx, dy]) {
  const rank = ([, toX, toY]) =>
    dx
      ? [Math.abs(toY - y), Math.abs(toX - x)]
      : [Math.abs(toY - y), Math.abs(toX - x + (y % 2 ? -0.1 : 0.1))];
  const ahead = squares.filter(([, toX, toY]) => (toX - x) * dx + (toY - y) * dy > 0);
  return ahead.sort(
    (one, other) => rank(one)[0] - rank(other)[0] || rank(one)[1] - rank(other)[1],
  )[0];
}

// Lets the arrow keys move the focus, so that the keyboard reaches every square of a board.
function addArrowKeys(node, squares) {
  node.addEventListener("keydown", (event) => {
    const from = squares.find(([key]) => key === event.target.dataset.key);
    if (!from || !(event.key in DIRECTIONS) || event.altKey) return;
    event.preventDefault();
    const [key] = neighbour(squares, from, DIRECTIONS[event.key]) ?? from;
    node.querySelector(`[data-key="${key}"]`).focus();
  });
}

// Returns the board and its lists of choices. `onSquare` is called with a square's key and the
// owner of any piece that was hit. `onChoice` is called with a legal move's index in a view, and
// with that view.
export function createEntryBoard({ onSquare, onChoice, checkTries }) {
  const node = el("div", { class: "diagram" });
  const [dice, choices] = [
    el("div", { class: "dice screen" }),
    el("div", { class: "choices screen", tabindex: -1 }),
  ];
  let [view, diagram, drawn, parts, picker] = [null, null, null, null, null];
  let [typed, showsAll] = ["", false];

  function chip(move) {
    const [shown, place] = [view, view.legal_moves.indexOf(move)];
    return button(move, () => {
      choices.focus({ preventScroll: true });
      onChoice(place, shown);
    });
  }

  function throwChip(thrown) {
    return button(
      thrown,
      () => {
        picker.chooseThrow(thrown);
        draw();
        dice.querySelector(`[data-throw="${thrown}"]`).focus();
      },
      { "aria-pressed": `${thrown === picker.thrown()}`, "data-throw": thrown },
    );
  }

  function showAll() {
    showsAll = true;
    drawChoices();
    choices.querySelectorAll(".legal-moves button")[MOST_CHOICES].focus();
  }

  // Draws the throws and the legal moves as buttons. The moves that no click can make come first.
  function drawChoices() {
    const all = view.picture?.moves.length
      ? picker
          .choices()
          .toSorted((one, other) => isSpoken(other) - isSpoken(one))
          .map(({ move }) => move)
      : view.legal_moves;
    const moves = diagram ? [] : all.filter((move) => move.toLowerCase().includes(typed));
    const more = showsAll ? 0 : moves.length - MOST_CHOICES;
    const [count, total] = [moves.length, view.legal_moves.length];
    const title =
      count < total ? t("Legal here ({count} of {total})", { count, total }) : t("Legal here");
    const listed = moves.slice(0, more > 0 ? MOST_CHOICES : undefined);
    const chips = (name, label, ...buttons) =>
      el(
        "div",
        { class: `chips ${name}`, role: "group", "aria-label": label },
        el("span", { class: "faint" }, label),
        buttons,
      );
    refill(
      dice,
      picker?.throws.length > 0 && chips("throws", t("Throw"), picker.throws.map(throwChip)),
    );
    refill(
      choices,
      moves.length > 0 &&
        chips(
          "legal-moves",
          title,
          listed.map(chip),
          more > 0 &&
            button(plural("and {count} other", "and {count} others", more), showAll, {
              class: "link",
            }),
        ),
    );
  }

  function draw() {
    if (view.picture) {
      const [position, arrows] = diagram ? [diagram, []] : [view.picture.position, view.arrows];
      const marks = diagram ? {} : { highlights: picker.highlights(), held: picker.held() };
      parts.board.show(position, { arrows, ...marks });
      parts.players.show(position);
      parts.legend.show(position, arrows);
      parts.saver.show(position, arrows);
      // Tab must reach the board even if no square is marked.
      if (!node.querySelector('[tabindex="0"]'))
        node.querySelector("[data-key]").setAttribute("tabindex", 0);
    }
    drawChoices();
  }

  // Shows a new view. The board is built again only if it has changed, so that a square keeps the
  // keyboard's focus.
  function show(next, game, settingUp) {
    const keepsNames =
      diagram &&
      settingUp &&
      drawn?.game === game.id &&
      settingUp.pieces.every(([key]) => drawn.board.squares.some(([other]) => other === key));
    [view, diagram, showsAll] = [next, settingUp, false];
    let { board } = view.picture ?? {};
    // A diagram that is empty, or not yet valid, does not say how its squares are named.
    const { squares, edges } = drawn?.board ?? {};
    if (board && keepsNames) board = { ...board, squares, edges };
    picker = board && createPicker(view.picture, game, checkTries);
    if (!board) {
      const why = view.is_followed
        ? t("There is no board: the moves so far fit more than one position.")
        : t("There is no board for this sheet.");
      refill(node, el("p", { class: "no-board" }, why));
    } else if (JSON.stringify(board) !== JSON.stringify(drawn?.board)) {
      parts = {
        players: createPlayers(board),
        board: createBoard(board, { onSquare }),
        legend: createLegend(board),
        saver: createDiagramSaver(board),
      };
      addArrowKeys(parts.board.node, board.squares);
      refill(
        node,
        Object.values(parts).map((part) => part.node),
      );
    }
    drawn = board && { board, game: game.id };
    draw();
  }

  async function click(key, owner) {
    const outcome = await picker.click(key, owner);
    draw();
    return outcome;
  }

  function filter(text) {
    typed = text.trim().toLowerCase();
    if (view) drawChoices();
  }

  return { node, dice, choices, show, click, filter, halfMove: () => picker?.halfMove() };
}
