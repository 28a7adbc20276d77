// Shows the players with their colours, whose turn it is, and their clocks.

import { el, svg } from "./dom.js";
import { disc } from "./pieces.js";
import { t } from "./words.js";

export const swatch = (player) =>
  svg(
    "svg",
    { class: "swatch", viewBox: "-40 -40 80 80", "aria-hidden": "true" },
    disc(player, 36),
  );

export function createPlayers(board) {
  const rows = board.players.map((player) => {
    const clock = el("span", { class: "clock" });
    const node = el(
      "li",
      {},
      swatch(player),
      el("bdi", { class: "name" }, player.name),
      player.side && el("span", { class: "faint" }, player.side),
      clock,
      el("span", { class: "to-move" }, t("to move")),
    );
    return { node, clock };
  });

  function show(position) {
    rows.forEach(({ node, clock }, player) => {
      node.classList.toggle("has-turn", position.turn === player);
      clock.textContent = position.clocks?.[player] ?? "";
    });
  }
  const classes = board.has_clocks ? "players timed" : "players";
  return {
    node: el(
      "ul",
      { class: classes },
      rows.map((row) => row.node),
    ),
    show,
  };
}
