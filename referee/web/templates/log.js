// The log: its games, or its rulings.

import { el } from "../../report/templates/dom.js";
import { knownText, STATUSES } from "../../report/templates/list.js";
import { ruleName, statusName, statusWord, t } from "../../report/templates/words.js";
import { field, form, heading, input, link, localTime, select, submit, table } from "./parts.js";
import { goToScreen } from "./router.js";
import { claimWord, rulingName, rulingState } from "./ruling.js";
import { callServer } from "./server.js";

const faint = (text) => el("span", { class: "faint" }, text);

function gameResult({ result_text: result, recorded_text: recorded, in_force: ruling }) {
  if (ruling)
    return [
      result ?? t("No result"),
      " ",
      link(rulingName(ruling), "ruling", { id: ruling }, { class: "faint" }),
    ];
  return result ?? (recorded && faint(t("Recorded: {result}", { result: recorded })));
}

const conflictIn = ({ conflicts_with: ids }) =>
  ids.length > 0 && [
    " ",
    el("span", { class: "illegal" }, t("conflicts with {ids}", { ids: ids.join(", ") })),
  ];

const columnsWith = (screen, result, middle) => [
  [
    "names",
    t("Players"),
    (row) =>
      link(el("bdi", {}, row.names || t("Game {index}", { index: row.index })), screen, {
        id: row.id,
      }),
  ],
  ["event", t("Event"), (row) => knownText(row.event)],
  ["date", t("Date"), (row) => knownText(row.date)],
  ["round", t("Round"), (row) => knownText(row.round)],
  ["result", t("Result"), result],
  ...middle,
  ["file", t("File"), (row) => knownText(row.file)],
  ["time", t("Ruled"), (row) => localTime(row.ruled)],
];
const GAME_COLUMNS = columnsWith("game", gameResult, [
  [
    "status",
    t("Status"),
    (row) => [statusWord(row.status), row.rule && faint(` ${ruleName(row.rule)}`)],
  ],
]);
const RULING_COLUMNS = columnsWith("ruling", (row) => row.result_text, [
  ["number", t("Ruling"), (row) => [`${row.id} `, rulingState(row.state), conflictIn(row)]],
  ["claim", t("Claim"), (row) => row.claim && claimWord(row, row.decision)],
  ["arbiter", t("Arbiter"), (row) => row.arbiter],
]);

function filters({ of, player, event, status, rule, file }) {
  const statuses = [["", t("any status")], ...STATUSES.map((name) => [name, statusName(name)])];
  return form(
    { class: "fields screen", role: "search" },
    (values) => goToScreen("log", { of, ...values }),
    field(t("Player"), input("player", player, { "data-focus": player ? "" : null })),
    field(t("Event"), input("event", event)),
    of !== "rulings" && [
      field(t("File"), input("file", file)),
      field(t("Rule id"), input("rule", rule)),
      field(t("Status"), select("status", statuses, status)),
    ],
    submit(t("Search")),
  );
}

export async function logScreen(fields) {
  const { of, player, event } = fields;
  const { rows, newer, older, is_logging: isLogging } = await callServer("log", fields);
  const isRulings = of === "rulings";
  const tab = (label, shown) =>
    link(
      label,
      "log",
      { of: shown, player, event },
      { "aria-current": of === shown ? "true" : null },
    );
  const page = (label, offset) =>
    offset !== null && link(label, "log", { ...fields, offset }, { class: "button" });
  const isFiltered = Object.keys(fields).some((name) => name !== "of");
  const node = [
    heading(
      t("The log"),
      !isLogging && t("Logging is off: what is judged now does not appear here."),
    ),
    el(
      "nav",
      { class: "switch screen", "aria-label": t("The log") },
      tab(t("Games"), undefined),
      tab(t("Rulings"), "rulings"),
    ),
    filters(fields),
    rows.length > 0
      ? table(isRulings ? RULING_COLUMNS : GAME_COLUMNS, rows)
      : el(
          "p",
          { class: "aside" },
          isFiltered ? t("Nothing in the log matches.") : t("Nothing has been logged here yet."),
        ),
    el(
      "div",
      { class: "bar" },
      page(t("Newer"), newer),
      page(t("Older"), older),
      event &&
        rows.length > 0 &&
        link(t("Tournament table"), "tournament", { event }, { class: "button" }),
    ),
  ];
  return { title: t("The log"), node };
}
