// The form for the head of a score sheet. Each keystroke counts at once, so leaving a field changes
// nothing.

import { el, refill } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { button, field, gameChoices, input, optionFields, select } from "./parts.js";
import { gameOf, playersOf, fillSeats } from "./sheet_head.js";

// Returns the form. `onField` is called with a field's name and value, and `onPlayers` with the
// names of a move list's players. `buttons` go beside the fields.
export function createHeadForm({ onField, onPlayers }, buttons) {
  const [main, more] = [el("div", { class: "fields" }), el("div", { class: "fields" })];
  const games = field(t("Game"), select("game", gameChoices(), null));
  const players = el("span", { class: "fields" });
  const details = el("details", {}, el("summary", {}, t("Event, start and options")), more);
  const node = el(
    "form",
    { class: "setup screen", onsubmit: (event) => event.preventDefault(), oninput: onInput },
    refill(main, games, players, el("span", { class: "group apart" }, buttons)),
    details,
  );
  const seats = () => [...node.querySelectorAll("[name=player]")];
  const names = () => fillSeats(seats().map((seat) => seat.value.trim().replace(/\s+/g, " ")));
  const shapeOf = (head) => `${head.game} ${playersOf(head).length}`;
  let built = "";

  function onInput({ target }) {
    if (target.name !== "player") return onField(target.name, target.value);
    const keys = names().map((name) => name.toLowerCase());
    const isSound =
      new Set(keys).size === keys.length && keys.every((name) => /^\p{L}[^,;{}]*$/u.test(name));
    seats().forEach((seat, at) => {
      seat.placeholder = names()[at];
      seat.setCustomValidity("");
    });
    if (isSound) return onPlayers(names());
    target.setCustomValidity(
      t("Each player needs a name of their own, which starts with a letter and has no comma."),
    );
    return target.reportValidity();
  }

  function seatFields(game, count) {
    const [fewest, most] = game.seats;
    return [
      Array.from({ length: count }, (_, seat) =>
        field(t("Player {number}", { number: seat + 1 }), input("player")),
      ),
      el(
        "span",
        { class: "group seats" },
        count < most &&
          button("+", () => onPlayers(fillSeats([...names(), ""])), {
            "aria-label": t("Add a player"),
            title: t("Add a player"),
          }),
        count > fewest &&
          button("−", () => onPlayers(names().slice(0, -1)), {
            "aria-label": t("Remove the last player"),
            title: t("Remove the last player"),
          }),
      ),
    ];
  }

  function build(game, count) {
    const tag = (label, name, attributes) => field(label, input(`tag.${name}`, "", attributes));
    refill(
      players,
      game.is_pdn ? [tag(t("White"), "White"), tag(t("Black"), "Black")] : seatFields(game, count),
    );
    refill(
      more,
      tag(t("Event"), "Event"),
      tag(t("Date"), "Date", { placeholder: t("YYYY.MM.DD") }),
      tag(t("Round"), "Round"),
      field(
        t("Starting position"),
        input("position", "", { placeholder: game.is_pdn ? "W:W31,32:B19,K20" : null }),
      ),
      field(t("Further tags"), input("tags", "", { placeholder: '[Site "…"]' })),
      optionFields(game.id),
    );
  }

  function show(head) {
    const playing = playersOf(head);
    const wasAtSeats = players.contains(document.activeElement);
    if (shapeOf(head) !== built) build(gameOf(head), playing.length);
    built = shapeOf(head);
    if (wasAtSeats && !players.contains(document.activeElement)) seats().at(-1)?.focus();
    seats().forEach((seat, at) => {
      seat.value = playing[at];
      seat.setCustomValidity("");
    });
    for (const control of node.querySelectorAll("[name]:not([name=player])")) {
      const value = head[control.name] ?? "";
      if (control.value !== value) control.value = value;
    }
  }

  // Rebuilds the form after an edit in it, if the game or the number of players has changed.
  const reshape = (head) => shapeOf(head) !== built && show(head);

  return {
    node,
    show,
    reshape,
    unfold: () => {
      details.open = true;
    },
  };
}
