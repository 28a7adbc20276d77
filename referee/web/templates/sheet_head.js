// Reads and writes the head of a score sheet: the game, the players, the event, the start and the
// result. A head is flat, as in an address: game, position, tags, and each tag.NAME and option.KEY.

import { t } from "../../report/templates/words.js";
import { fieldsUnder } from "./parts.js";
import { offer } from "./server.js";

const TAG = /\[([^\s"[\]]+)\s+"((?:[^"\\]|\\.)*)"\]/g;
const COLOURS = ["red", "blue", "green", "yellow", "orange", "purple", "pink", "brown"];
const EVENT_TAGS = ["Event", "Date", "Round"];

export const gameOf = (head) => offer.games.find(({ id }) => id === head.game);

export const blankHead = () => ({ game: offer.games[0].id });

const ownTags = (game) => [
  ...EVENT_TAGS,
  ...(game.is_pdn ? ["White", "Black"] : ["Players"]),
  "Result",
];

const keepFields = (fields, isKept) =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => isKept(name)));

// Returns the head for the next game of the same event. The further tags of a move list describe
// its board, so they stay.
export const nextHead = (head) =>
  keepFields(
    head,
    (name) =>
      /^(game|option\..*|tag\.(Event|Date|Round|Players))$/.test(name) ||
      (name === "tags" && !gameOf(head).is_pdn),
  );

// Returns the names, with an unused one for each seat that has none.
export function fillSeats(names) {
  const free = [...COLOURS, ...names.map((name, seat) => `player${seat + 1}`)].filter(
    (name) => !names.includes(name),
  );
  return names.map((name) => name || free.shift());
}

export function playersOf(head) {
  const written = (head["tag.Players"] ?? "").trim();
  const separator = /[,;]| (?:et|and|&) /;
  const names = written
    .split(separator.test(written) ? separator : /\s+/)
    .map((name) => name.trim())
    .filter(Boolean);
  return fillSeats([...names, "", ""].slice(0, names.length || 2));
}

// Returns the head as the server takes it, without the fields that this game does not show.
export function headRequest(head) {
  const game = gameOf(head);
  if ((head.tags ?? "").replace(TAG, "").trim() !== "")
    throw new Error(t('Write each further tag as [Name "value"].'));
  const further = [...(head.tags ?? "").matchAll(TAG)].map(([, name, value]) => [
    name,
    value.replace(/\\(.)/g, "$1"),
  ]);
  const players = game.is_pdn ? {} : { Players: playersTag(playersOf(head)) };
  return {
    game: game.id,
    options: keepFields(fieldsUnder("option", head), (name) =>
      game.options.some(({ key }) => key === name),
    ),
    position: head.position ?? "",
    tags: {
      ...keepFields(fieldsUnder("tag", head), (name) => ownTags(game).includes(name)),
      ...players,
      ...Object.fromEntries(further),
    },
  };
}

// Returns the head for a sheet that the server has sent. It is the inverse of `headRequest`.
export function headFrom({ game, options, position, tags }) {
  const isOwn = (name) => ownTags(gameOf({ game })).includes(name);
  const under = (prefix, fields) =>
    Object.entries(fields).map(([name, value]) => [`${prefix}.${name}`, value]);
  const further = Object.entries(keepFields(tags, (name) => !isOwn(name))).map(
    ([name, value]) => `[${name} "${value.replace(/["\\]/g, "\\$&")}"]`,
  );
  return {
    game,
    position,
    tags: further.join(" "),
    ...Object.fromEntries([...under("option", options), ...under("tag", keepFields(tags, isOwn))]),
  };
}

const playersTag = (names) => names.join(", ") + (names.length === 1 ? "," : "");
