// What the head of a score sheet says: the game, the players, the event, and any special start.

import { el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { field, fieldsUnder, gameChoices, input, optionFields, select, valuesOf } from "./parts.js";
import { offer } from "./server.js";

export const offered = (game) => offer.games.find(({ id }) => id === game);

// The address's fields as the server takes them.
export function headOf(fields) {
  const written = [...(fields.tags ?? "").matchAll(/\[(\w+)\s+"([^"]*)"\]/g)];
  if (written.reduce((rest, [tag]) => rest.replace(tag, ""), fields.tags ?? "").trim() !== "") {
    throw new Error(t('Write each further tag as [Name "value"].'));
  }
  return {
    game: fields.game,
    options: fieldsUnder("option", fields),
    position: fields.position?.trim() || null,
    tags: { ...Object.fromEntries(written.map(([, name, value]) => [name, value])), ...fieldsUnder("tag", fields) },
  };
}

export function setupForm(fields, { onGame, onChange }) {
  const { is_pdn: isPdn } = offered(fields.game);
  const tag = (label, name, attributes) => field(label, input(`tag.${name}`, fields[`tag.${name}`], attributes));
  const players = isPdn ? [tag(t("White"), "White"), tag(t("Black"), "Black")]
    : tag(t("Players, in playing order"), "Players", { placeholder: "red, blue" });
  const node = el("form", { class: "setup screen", onsubmit: (event) => event.preventDefault(),
    onchange: (event) => (event.target.name === "game" ? onGame(event.target.value) : onChange(valuesOf(node))) },
  el("div", { class: "fields" }, field(t("Game"), select("game", gameChoices(), fields.game)), players),
  el("details", {}, el("summary", {}, t("Event, result, start and options")),
    el("div", { class: "fields" },
      tag(t("Event"), "Event"), tag(t("Date"), "Date", { placeholder: t("YYYY.MM.DD") }),
      tag(t("Round"), "Round"), tag(t("Result on the sheet"), "Result"),
      field(t("Starting position"), input("position", fields.position, { placeholder: isPdn ? "W:W31,32:B19,K20" : null })),
      field(t("Further tags"), input("tags", fields.tags, { placeholder: '[Site "…"]' })),
      optionFields(fields.game, fields))));
  return node;
}
