// Sets up a starting position by clicks. A diagram is {pieces, turn, others}, with pieces as the
// board draws them, and `others` from `otherParts`.

import { el, refill, svg } from "../../report/templates/dom.js";
import { disc } from "../../report/templates/pieces.js";
import { t } from "../../report/templates/words.js";
import { button, field, select } from "./parts.js";

const UNKNOWN = { id: "?", fill: "#e4e6e9", ink: "#1d232a", letter: "" };

const isMoveNumber = (part) => /^f\d+$/i.test(part);

// Returns the parts of a position that a diagram does not show, such as the move number.
export function otherParts(position, isPdn) {
  const parts = position
    .replace(/\.\s*$/, "")
    .split(isPdn ? ":" : ";")
    .slice(1);
  const shown = isPdn ? /^([wb]|$)/i : /^(turn |$)/i;
  return parts.map((part) => part.trim()).filter((part) => !shown.test(part));
}

// Returns the diagram as a FEN, or as the Position tag of a move list.
function positionOf({ pieces, turn, others = [] }, players, isPdn) {
  const squaresOf = (owner) =>
    pieces
      .filter((piece) => piece[1] === owner)
      .map(([key, , figure]) => (figure === "king" ? `K${key}` : key));
  if (isPdn) return ["WB"[turn], `W${squaresOf(0)}`, `B${squaresOf(1)}`, ...others].join(":");
  const owners = [...new Set(pieces.map(([, owner]) => owner))].sort();
  const lists = owners.map((owner) =>
    [(players[owner] ?? UNKNOWN).id, ...squaresOf(owner)].join(" "),
  );
  return [lists.join(", "), `turn ${players[turn].id}`, ...others].join("; ");
}

// Returns the tools for setting up. `onChange` is called with the parts that a control changes.
export function createDiagramTools({ onChange, onUsual, onDone }) {
  const node = el("div", { class: "panel diagram-tools", hidden: "" });
  let [diagram, players, kinds, isPdn] = [null, [], [], true];
  let chosen = 0;

  // Returns the diagram and the position with these parts changed. An empty board keeps only the
  // move number, since the other parts describe its pieces.
  function withChanges(parts) {
    const after = { ...diagram, ...parts };
    if (after.pieces.length === 0) after.others = after.others?.filter(isMoveNumber);
    return { diagram: after, position: positionOf(after, players, isPdn) };
  }

  // Returns the diagram and the position with the chosen piece put on a square, or taken off it.
  function toggleSquare(key) {
    const piece = [key, ...kinds[chosen].piece];
    const isThere = diagram.pieces.some(
      ([square, owner, figure = ""]) => square === key && owner === piece[1] && figure === piece[2],
    );
    return withChanges({
      pieces: [...diagram.pieces.filter(([square]) => square !== key), ...(isThere ? [] : [piece])],
    });
  }

  function kindButton({ piece: [owner, figure, text], name }, at) {
    const sample = svg(
      "svg",
      { class: "swatch", viewBox: "-40 -40 80 80", "aria-hidden": "true" },
      disc(players[owner] ?? UNKNOWN, 36, text, figure),
    );
    return button(
      [sample, name],
      () => {
        chosen = at;
        node.querySelectorAll("[aria-pressed]").forEach((other, place) => {
          other.ariaPressed = `${place === at}`;
        });
      },
      { "aria-pressed": `${at === chosen}` },
    );
  }

  function build() {
    chosen = 0;
    const turns = players.map((player, at) => [
      `${at}`,
      player.side ? `${player.name} (${player.side})` : player.name,
    ]);
    refill(
      node,
      el("p", {}, t("Choose a piece, and click its squares. A second click takes it off.")),
      el("div", { class: "group kinds" }, kinds.map(kindButton)),
      field(
        t("To move"),
        select("turn", turns, null, {
          oninput: ({ target }) => onChange({ turn: Number(target.value) }),
        }),
      ),
      el(
        "div",
        { class: "bar" },
        button(t("Done"), onDone, { class: "primary" }),
        button(t("Clear the board"), () => onChange({ pieces: [] })),
        button(t("Usual start"), onUsual),
      ),
    );
  }

  function show(sheet, view, game) {
    diagram = view.picture && view.kinds.length > 0 ? sheet.diagram : null;
    node.hidden = !diagram;
    if (!diagram) return;
    const isNew =
      JSON.stringify([players, kinds]) !== JSON.stringify([view.picture.board.players, view.kinds]);
    [players, kinds, isPdn] = [view.picture.board.players, view.kinds, game.is_pdn];
    if (isNew) build();
    node.querySelector("select").value = diagram.turn;
  }

  return { node, show, withChanges, toggleSquare, isOpen: () => diagram !== null };
}
