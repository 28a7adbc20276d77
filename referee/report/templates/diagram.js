// Saves a position as an SVG file that stands alone. It has no style sheet, and uses only what
// word processors and drawing programs understand too.

import { createBoard } from "./board.js";
import { download, el, svg } from "./dom.js";
import { disc } from "./pieces.js";
import { t } from "./words.js";

const MARGIN = 16;
const ROW = 44;
const FONT = 28;
const PIXELS_A_UNIT = 0.5;
const PAINT = [
  "fill",
  "fill-opacity",
  "fill-rule",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
];
const LETTERING = ["font-size", "font-weight", "text-anchor"];
// XML cannot hold these, and a player's name might.
const NOT_XML = /[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu;

// Copies what the page's style sheet says of a shape into its attributes.
function fixStyle(shape) {
  const style = getComputedStyle(shape);
  for (const name of shape.tagName === "text" ? [...PAINT, ...LETTERING] : PAINT) {
    shape.setAttribute(name, style.getPropertyValue(name).replace(/px|calc\(|(?<=px)\)/g, ""));
  }
  if (style.dominantBaseline === "central")
    shape.setAttribute("dy", 0.35 * parseFloat(style.fontSize));
  // An outline that is painted first becomes a shape of its own, behind.
  if (style.paintOrder.startsWith("stroke") && style.stroke !== "none") {
    shape.before(shape.cloneNode(true));
    shape.setAttribute("stroke", "none");
  }
}

function wrapText(text, width) {
  const letters = Math.floor(width / (0.6 * FONT));
  return text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, "gu")) ?? [];
}

// Returns the lines under the board: the players, whose turn it is, and what the signs mean.
function keyRows(board, position, caption, width) {
  const players = board.players.flatMap((player, at) => {
    const words = [player.name, player.side, position.turn === at && t("to move")]
      .filter(Boolean)
      .join(", ");
    return wrapText(words, width - ROW).map((text, line) => [
      line === 0 &&
        svg("g", { transform: `translate(${ROW / 2 - 4} ${-0.35 * FONT})` }, disc(player, 16)),
      svg("text", { x: ROW }, text),
    ]);
  });
  const notes = [caption, ...(position.notes ?? []), board.legend ?? ""];
  return [
    ...players,
    ...notes.flatMap((note) => wrapText(note, width)).map((text) => svg("text", {}, text)),
  ];
}

// Returns the text of the SVG file.
function diagramText(board, position, arrows, caption) {
  const { node, show } = createBoard(board);
  show(position, { arrows });
  const [left, top, width, height] = node.getAttribute("viewBox").split(" ").map(Number);
  const rows = keyRows(board, position, caption, width + left);
  node.append(
    ...rows.map((row, at) =>
      svg("g", { class: "diagram-key", transform: `translate(0 ${height + (at + 1) * ROW})` }, row),
    ),
  );
  for (const unseen of node.querySelectorAll(".highlight")) unseen.remove();
  // Only what is in the page has a style.
  const holder = document.body.appendChild(el("div", { hidden: "" }, node));
  node.querySelectorAll(":not(g)").forEach(fixStyle);
  holder.remove();
  const frame = {
    x: left - MARGIN,
    y: top - MARGIN,
    width: width + 2 * MARGIN,
    height: height + (rows.length + 0.3) * ROW + 2 * MARGIN,
  };
  const picture = svg(
    "svg",
    {
      viewBox: Object.values(frame).join(" "),
      width: Math.round(frame.width * PIXELS_A_UNIT),
      height: Math.round(frame.height * PIXELS_A_UNIT),
      "font-family": "Helvetica, Arial, sans-serif",
    },
    svg("title", {}, caption || t("The board")),
    svg("rect", { ...frame, fill: "#fff" }),
    [...node.children],
  );
  const xml = new XMLSerializer().serializeToString(picture).replace(NOT_XML, " ");
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xml}\n`;
}

// Returns the buttons that save the position last shown. `moment` goes into the file's name.
export function createDiagramSaver(board) {
  let save = null;
  const saving = (label, hasArrows, attributes) =>
    el(
      "button",
      { type: "button", class: "link", onclick: () => save(hasArrows), ...attributes },
      label,
    );
  const bare = saving(t("without arrows"), false, {
    "aria-label": t("Save the diagram without arrows"),
  });

  function show(position, arrows = [], { caption = "", moment = "" } = {}) {
    const words = moment.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const name = `${["diagram", ...words].join("-")}.svg`;
    bare.hidden = arrows.length === 0;
    // The caption names the move, which a diagram without arrows must not give away.
    save = (hasArrows) =>
      download({
        name,
        text: diagramText(board, position, hasArrows ? arrows : [], hasArrows ? caption : ""),
      });
  }
  return {
    node: el("p", { class: "saver screen" }, saving(t("Save the diagram (SVG)"), true), bare),
    show,
  };
}
