"use strict";
// A board that steps through a game. Text from a transcript only ever becomes text nodes.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}
const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const NAMED_COLOURS = { white: "#fbfbf7", black: "#2a2a2e", red: "#d2413a", blue: "#2f6fd0", green: "#2f9a55", yellow: "#f2cf3c" };
const SPARE_COLOURS = ["#e07b20", "#7b52c4", "#1a9aa3", "#c9458f", "#6d7f2a", "#7a5230"];

function colourOf(board, owner) {
  if (owner < 0) return "#1e2f5c";
  const name = board.owners[owner].toLowerCase();
  return Object.hasOwn(NAMED_COLOURS, name) ? NAMED_COLOURS[name] : SPARE_COLOURS[owner % SPARE_COLOURS.length];
}

function piecesAt(board, step) {
  const pieces = new Map();
  for (const frame of board.frames.slice(0, step + 1)) {
    for (const piece of frame.remove) pieces.delete(JSON.stringify(piece));
    for (const piece of frame.add) pieces.set(JSON.stringify(piece), piece);
  }
  return [...pieces.values()];
}

function drawSquares(board) {
  return board.squares.flatMap(([, x, y, , , owner]) => [
    svg("rect", { class: "square", x, y, width: 1, height: 1 }),
    owner >= 0 && svg("rect", { x, y, width: 1, height: 1, fill: colourOf(board, owner), opacity: 0.35 }),
  ]);
}

function drawLabels(board, across) {
  const size = Math.max(0.2, across / 48);
  return board.squares.flatMap(([, x, y, label, mark]) => [
    svg("text", { class: "label", "font-size": size, x: x + 0.04, y: y + size }, label),
    mark !== "" && svg("text", { class: "label", "font-size": size * 1.3, x: x + 0.96, y: y + 0.94, "text-anchor": "end" }, mark),
  ]);
}

function drawPieces(board, centres, pieces) {
  return pieces.filter(([key]) => centres.has(key)).map((piece) => {
    const [key, owner, isKing, text] = piece;
    const sharing = pieces.filter((other) => other[0] === key);
    const angle = (2 * Math.PI * sharing.indexOf(piece)) / sharing.length;
    const spread = sharing.length > 1 ? 0.2 : 0;
    const x = centres.get(key)[0] + spread * Math.cos(angle);
    const y = centres.get(key)[1] + spread * Math.sin(angle) + 0.03;
    const r = sharing.length > 1 ? 0.2 : 0.34;
    const colour = colourOf(board, owner);
    const ink = [NAMED_COLOURS.white, NAMED_COLOURS.yellow].includes(colour) ? "#222" : "#fff";
    const isSide = board.owners.join() === "white,black";
    const symbol = text || (isKing ? "K" : isSide ? "" : [...board.owners[owner]][0].toUpperCase());
    return svg("g", { "data-square": key },
      svg("circle", { class: "piece", cx: x, cy: y, r, fill: colour }),
      svg("text", { class: "symbol", x, y, fill: ink, "font-size": r * Math.min(1.1, 2.6 / (symbol.length || 1)) }, symbol));
  });
}

function drawArrow(centres, path, kind) {
  const points = path.filter((key) => centres.has(key)).map((key) => centres.get(key));
  if (points.length < 2) return null;
  const [x, y] = points.at(-1);
  const [fromX, fromY] = points.at(-2);
  if (x === fromX && y === fromY) return svg("circle", { class: `arrow ${kind}`, cx: x, cy: y, r: 0.44 });
  const angle = Math.atan2(y - fromY, x - fromX);
  const back = (length, turn) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
  return svg("g", {},
    svg("polyline", { class: `arrow ${kind}`, points: [...points.slice(0, -1), back(0.28, 0)].join(" ") }),
    svg("polygon", { class: `head ${kind}`, points: [[x, y], back(0.38, 0.5), back(0.38, -0.5)].join(" ") }));
}

function boardViewer(board, firstStep) {
  const last = board.frames.length - 1;
  const centres = new Map(board.squares.map(([key, x, y]) => [key, [x + 0.5, y + 0.5]]));
  const size = (axis) => Math.max(...board.squares.map((square) => square[axis])) + 1;
  const moving = svg("g");
  const caption = el("p", { class: "caption", "aria-live": "polite" });
  let step = 0;

  const picture = svg("svg", {
    class: "board", viewBox: `0 0 ${size(1)} ${size(2)}`, role: "img", "aria-label": "The board",
    onclick: (event) => {
      const box = picture.getBoundingClientRect();
      show(step + (event.clientX < box.left + box.width / 2 ? -1 : 1));
    },
  }, drawSquares(board), moving, drawLabels(board, size(1)));
  const moves = board.frames.filter((frame) => frame.move !== undefined).map((frame, index) =>
    el("button", { class: frame.foul ? "foul" : "", onclick: () => show(index) }, el("small", {}, `${index + 1}`), frame.move));
  const list = el("div", { class: "moves" }, moves);
  const targets = { Home: () => 0, ArrowLeft: () => step - 1, ArrowRight: () => step + 1, End: () => last };
  const controls = [["Home", "Start"], ["ArrowLeft", "Back"], ["ArrowRight", "Forward"], ["End", "End"]]
    .map(([key, label]) => el("button", { onclick: () => show(targets[key]()) }, label));

  function show(wanted) {
    step = Math.max(0, Math.min(last, wanted));
    const frame = board.frames[step];
    const arrows = [
      ...(frame.required ?? []).map((path) => drawArrow(centres, path, "required")),
      ...(frame.paths ?? []).map((path) => drawArrow(centres, path, frame.foul ? "foul" : "next")),
    ];
    moving.replaceChildren(...drawPieces(board, centres, piecesAt(board, step)), ...arrows.filter(Boolean));
    const key = frame.required?.length ? " Red is the move played; dashed green, what the rules allowed." : "";
    caption.textContent = frame.move === undefined ? `After ply ${step}: the last position.`
      : `Before ply ${step + 1}: ${frame.move}${frame.foul ? `, which breaks ${frame.foul}.${key}` : "."}`;
    moves.forEach((button, index) => index === step ? button.setAttribute("aria-current", "step") : button.removeAttribute("aria-current"));
    list.scrollTop = (moves[step] ?? moves.at(-1) ?? list).offsetTop - list.clientHeight / 2;
  }

  const owners = board.owners.join() === "white,black" ? [] : board.owners.map((name, owner) => {
    const dot = el("span", {}, "● ");
    dot.style.color = colourOf(board, owner);
    return el("span", {}, dot, `${name}  `);
  });
  const node = el("div", { class: "viewer" }, picture, caption, el("p", { class: "faint" }, owners), el("p", { class: "faint" }, board.legend),
    el("div", { class: "bar" }, controls, el("span", { class: "faint" }, "or the arrow keys")), list);
  node.onKey = (key) => Object.hasOwn(targets, key) && (show(targets[key]()), true);
  const foul = board.frames.findIndex((frame) => frame.foul);
  const opening = firstStep ?? (foul >= 0 ? foul : last);
  show(opening);
  requestAnimationFrame(() => show(step));
  // Whatever was stepped to on the screen, the paper shows the position that was ruled on.
  node.onPrint = () => show(opening);
  return node;
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  const viewer = document.querySelector(".viewer");
  if (viewer?.offsetParent && viewer.onKey(event.key)) event.preventDefault();
});
window.addEventListener("beforeprint", () => document.querySelector(".viewer")?.onPrint());
