// Draws pieces. A piece is [square, owner, figure, text, badge], and may end after its owner.

import { svg } from "./dom.js";

export const SQUARE = 100;
const RADIUS = 34;
const FIGURES = {
  king: "M-17 11V-11L-8 0 0-15 8 0 17-11V11Z",
  wolf: "M-18-22-7-11H7L18-22 20 0 0 24-20 0ZM-13-3-4 3-11 4ZM13-3 4 3 11 4Z",
};
const NOBODY = { fill: "#e4e6e9", ink: "#1d232a", letter: "" };

function drawLettering(text, radius, ink) {
  const size = radius * Math.min(1.1, 2.5 / [...text].length);
  return svg("text", { class: "symbol", fill: ink, "font-size": size }, text);
}

function badgeOf(text) {
  const width = 14 + 17 * [...text].length;
  return svg(
    "g",
    { class: "badge", transform: `translate(${46 - width / 2} 29)` },
    svg("rect", { x: -width / 2, y: -16, width, height: 32, rx: 9 }),
    svg("text", { class: "symbol" }, text),
  );
}

export function disc({ fill, ink, letter }, radius, text = "", figure = "") {
  const symbol = text || letter;
  return [
    svg("circle", { class: "piece", r: radius, fill }),
    figure !== "" &&
      svg("path", { class: figure, d: FIGURES[figure], fill: ink, "fill-rule": "evenodd" }),
    symbol !== "" && drawLettering(symbol, radius, ink),
  ];
}

// Draws all the pieces. Those that share a square stand in a ring within it.
export function drawPieces(board, centres, pieces) {
  const bySquare = new Map();
  for (const piece of pieces) bySquare.set(piece[0], [...(bySquare.get(piece[0]) ?? []), piece]);
  return [...bySquare]
    .filter(([key]) => centres.has(key))
    .flatMap(([key, sharing]) =>
      sharing
        .sort((one, other) => one[1] - other[1])
        .map(([, owner, figure, text, badge], place) => {
          const isAlone = sharing.length === 1;
          const spread = isAlone ? 0 : 23;
          const angle = Math.PI * (0.75 + (2 * place) / sharing.length);
          const [x, y] = centres.get(key);
          const [across, down] = [spread * Math.cos(angle), spread * Math.sin(angle)];
          const transform = `translate(${x + 3 + across} ${y + 5 + down})`;
          const radius = isAlone ? RADIUS : sharing.length > 4 ? 16 : 22;
          const player = board.players[owner] ?? NOBODY;
          // A piece always says whose it is, for those who see no colours.
          const aside = badge || (text && player.letter);
          return svg(
            "g",
            { "data-square": key, "data-owner": owner, transform },
            disc(player, radius, text, figure),
            aside ? badgeOf(aside) : null,
          );
        }),
    );
}
