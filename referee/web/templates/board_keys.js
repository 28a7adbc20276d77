// Arrow keys on a board, so that the keyboard reaches every square and not only those of legal
// moves.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Sideways it keeps to the row if it can. Up and down it goes to the next row, zigzagging on a
// chequered board.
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

export function addArrowKeys(node, squares) {
  node.addEventListener("keydown", (event) => {
    const from = squares.find(([key]) => key === event.target.dataset.key);
    if (!from || !(event.key in DIRECTIONS) || event.altKey) return;
    event.preventDefault();
    const [key] = neighbour(squares, from, DIRECTIONS[event.key]) ?? from;
    node.querySelector(`[data-key="${key}"]`).focus();
  });
}
