// Draws any game's board with a position on it, and reports clicks on its squares.
// A square is [key, x, y, label, mark, owner].

import { drawArrows, drawTaken } from "./arrows.js";
import { refill, svg } from "./dom.js";
import { drawPieces, SQUARE } from "./pieces.js";
import { t } from "./words.js";

const EDGE = 45;

const box = (x, y) => ({ x: x * SQUARE, y: y * SQUARE, width: SQUARE, height: SQUARE });

function drawSquare(board, [key, x, y, , , owner]) {
  const shade = board.is_chequered && (x + y) % 2 ? "square pale" : "square";
  const home = board.players[owner];
  const inner = {
    x: x * SQUARE + 4,
    y: y * SQUARE + 4,
    width: SQUARE - 8,
    height: SQUARE - 8,
    rx: 6,
  };
  return svg(
    "g",
    { "data-key": key },
    svg("rect", { class: shade, ...box(x, y) }),
    home && svg("rect", { class: "home-edge", ...inner }),
    home &&
      svg("rect", {
        class: "home",
        "data-home": owner,
        ...inner,
        fill: home.fill,
        stroke: home.fill,
      }),
    svg("rect", { class: "highlight", ...inner }),
  );
}

// Returns the squares' numbers and marks. In some games each player counts from their own start,
// and `counting` says whose numbers to show.
function drawLabels(board, counting) {
  const labels = board.labels?.[counting] ?? board.squares.map((square) => square[3]);
  const signOf = (mark, owner) => mark || (board.edges && board.players[owner]?.letter) || "";
  return board.squares.map(([key, x, y, , mark, owner], at) => [
    !board.edges &&
      svg(
        "text",
        { class: "label", "data-label": key, x: x * SQUARE + 5, y: y * SQUARE + 5, dy: "0.8em" },
        labels[at],
      ),
    signOf(mark, owner) !== "" &&
      svg(
        "text",
        { class: "label mark", x: (x + 1) * SQUARE - 5, y: (y + 1) * SQUARE - 7 },
        signOf(mark, owner),
      ),
  ]);
}

function drawEdges({ files, ranks }) {
  return [
    files.map((file, x) =>
      svg(
        "text",
        { class: "label edge", x: (x + 0.5) * SQUARE, y: ranks.length * SQUARE + EDGE / 2 },
        file,
      ),
    ),
    ranks.map((rank, y) =>
      svg("text", { class: "label edge", x: -EDGE / 2, y: (y + 0.5) * SQUARE }, rank),
    ),
  ];
}

// Returns a board's `node`, and a `show` that puts a position on it. `onSquare` is called with the
// key of a clicked square, and the owner of the piece that was hit.
export function createBoard(board, { onSquare } = {}) {
  const centres = new Map(
    board.squares.map(([key, x, y]) => [key, [(x + 0.5) * SQUARE, (y + 0.5) * SQUARE]]),
  );
  const [across, down] = [1, 2].map(
    (axis) => Math.max(...board.squares.map((square) => square[axis])) + 1,
  );
  const squares = board.squares.map((square) => drawSquare(board, square));
  const [pieceLayer, arrowLayer, labelLayer] = [0, 1, 2].map(() => svg("g", { class: "layer" }));
  const edge = board.edges ? EDGE : 0;
  const [width, height] = [across * SQUARE + edge + 4, down * SQUARE + edge + 4];
  const node = svg(
    "svg",
    {
      class: across > 12 ? "board wide" : "board",
      viewBox: `${-edge - 2} -2 ${width} ${height}`,
      role: onSquare ? "group" : "img",
      "aria-label": t("The board"),
    },
    svg("rect", { class: "ground", width: across * SQUARE, height: down * SQUARE }),
    squares,
    board.edges && drawEdges(board.edges),
    arrowLayer,
    pieceLayer,
    labelLayer,
  );
  // The style sheet sizes the board by its squares, so that their numbers stay readable.
  node.style.setProperty("--across", width / SQUARE);
  node.style.setProperty("--down", height / SQUARE);

  const piecesOn = (key) => [...pieceLayer.querySelectorAll(`[data-square="${key}"]`)];

  // Returns the owner of the piece under the pointer on this square, if there is one.
  function ownerAt(key, { clientX, clientY }) {
    const hit = piecesOn(key).findLast((piece) => {
      const { x, y, width: diameter } = piece.querySelector(".piece").getBoundingClientRect();
      return Math.hypot(x + diameter / 2 - clientX, y + diameter / 2 - clientY) <= diameter / 2;
    });
    return hit && Number(hit.dataset.owner);
  }

  if (onSquare) {
    squares.forEach((square, at) => {
      const [key, , , label] = board.squares[at];
      square.setAttribute("role", "button");
      square.setAttribute("aria-label", label);
      square.addEventListener("click", (event) => onSquare(key, ownerAt(key, event)));
      square.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        onSquare(key);
      });
    });
  }

  // Draws a position with its arrows and highlighted squares. `held` has the square and the owner
  // of a piece that has been picked up.
  function show(position, { arrows = [], highlights = {}, held } = {}) {
    for (const square of squares) {
      const highlight = highlights[square.dataset.key];
      square.setAttribute("class", highlight ?? "");
      if (onSquare) square.setAttribute("tabindex", highlight ? 0 : -1);
    }
    refill(pieceLayer, drawPieces(board, centres, position.pieces), drawTaken(centres, arrows));
    for (const piece of held ? piecesOn(held[0]) : []) {
      piece.classList.add(Number(piece.dataset.owner) === held[1] ? "held" : "left");
    }
    refill(arrowLayer, drawArrows(centres, position.pieces, arrows));
    refill(labelLayer, drawLabels(board, position.counting));
  }
  return { node, show };
}
