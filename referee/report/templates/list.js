// Many games, as a table with filters.

import { el, refill } from "./dom.js";
import { plural, statusName, statusWord, t } from "./words.js";

const PAGE = 200;
const STATUSES = ["legal", "illegal", "unreadable", "undecided"];
const NOT_LEGAL = "not-legal";

// On a phone a row is a card, and each cell's class says where it goes.
const COLUMNS = [
  ["status", t("Status"), (row) => statusWord(row.status)],
  ["names", t("Players"), (row) => el("bdi", {}, row.names)],
  ["event", t("Event"), (row) => row.event],
  ["variant", t("Rules"), (row) => row.game],
  ["rule", t("Findings"), (row) => row.rule],
  ["plies", t("Plies"), (row) => `${row.plies}`],
  ["file", t("File"), (row) => row.file],
  ["index", t("No."), (row) => `${row.index}`],
];

export function gamesTable(rows, open) {
  const rowNode = (row) => el("tr", {
    tabindex: 0,
    "aria-current": row.isLastOpened ? "true" : null,
    onclick: () => open(row),
    onkeydown: (event) => event.key === "Enter" && open(row),
  }, COLUMNS.map(([name, , cell]) => el("td", { class: name }, cell(row) || null)));
  return el("table", { class: "games" },
    el("thead", {}, el("tr", {}, COLUMNS.map(([name, heading]) => el("th", { class: name }, heading)))),
    el("tbody", {}, rows.map(rowNode)));
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function rowOf({ verdict, names }, position) {
  const rules = [...new Set(verdict.findings.map((finding) => finding.rule))];
  const words = folded([verdict.file, ...Object.values(verdict.tags)].join("\n"));
  return { ...verdict, position, names, event: verdict.tags.Event, rules, rule: rules.join(", "), words };
}

function matching(rows, { search = "", status = "", rule = "", game = "" }) {
  const words = folded(search).split(/[\s,]+/);
  const hasStatus = (row) => (status === NOT_LEGAL ? row.status !== "legal" : !status || row.status === status);
  return rows.filter((row) => hasStatus(row) && (!game || row.game === game) && (!rule || row.rules.includes(rule))
    && words.every((word) => row.words.includes(word)));
}

function totals(rows) {
  const counts = STATUSES.map((status) => [status, rows.filter((row) => row.status === status).length]);
  return el("p", { class: "totals" }, counts.filter(([, count]) => count > 0)
    .map(([status, count]) => el("span", {}, statusWord(status), ` ${count}`)));
}

// `state` has the filters, the first row and the game last opened, all as strings.
export function gameList(views, { state: given = {}, onState, onOpen }) {
  const rows = views.map(rowOf);
  let state = { ...given };
  const change = (changes) => {
    state = Object.fromEntries(Object.entries({ ...state, ...changes }).filter(([, value]) => value !== ""));
    onState?.(state);
  };
  const showWith = (changes) => {
    change({ from: "", ...changes });
    show();
  };
  const filter = (tag, name, attributes, ...children) => {
    const node = el(tag, { name, ...attributes, oninput: () => showWith({ [name]: node.value }) }, children);
    node.value = state[name] ?? "";
    return node;
  };
  const choice = (name, any, options) => filter("select", name, { "aria-label": any },
    [["", any], ...options].map(([value, label]) => el("option", { value }, label)));
  const distinct = (values) => [...new Set(values)].filter(Boolean).sort().map((value) => [value, value]);
  const first = () => Math.max(0, Number(state.from) || 0);
  const turnPage = (by) => el("button", { type: "button", onclick: () => showWith({ from: `${first() + by}` }) }, by < 0 ? t("Previous") : t("Next"));
  const [earlier, later] = [turnPage(-PAGE), turnPage(PAGE)];
  const count = el("span", { class: "faint count", role: "status" });
  const table = el("div");

  function open(row) {
    change({ opened: `${row.position}` });
    onOpen(row.position);
  }

  function show() {
    const found = matching(rows, state);
    const from = first() < found.length ? first() : 0;
    const page = found.slice(from, from + PAGE);
    earlier.disabled = from === 0;
    later.disabled = from + PAGE >= found.length;
    for (const button of [earlier, later]) button.hidden = rows.length <= PAGE;
    count.textContent = found.length > 0
      ? t("{first}–{last} of {count}", { first: from + 1, last: from + page.length, count: found.length })
      : t("No game matches.");
    refill(table, gamesTable(page.map((row) => ({ ...row, isLastOpened: `${row.position}` === state.opened })), open));
  }

  show();
  requestAnimationFrame(() => table.querySelector("[aria-current]")?.focus());
  const searchLabel = t("Player, event or file");
  return el("div", { class: "game-list" },
    el("h1", {}, plural("{count} game", "{count} games", rows.length)),
    totals(rows),
    el("div", { class: "bar" },
      filter("input", "search", { type: "search", placeholder: searchLabel, "aria-label": searchLabel }),
      choice("status", t("any status"), [[NOT_LEGAL, t("not legal")], ...STATUSES.map((status) => [status, statusName(status)])]),
      choice("rule", t("any finding"), distinct(rows.flatMap((row) => row.rules))),
      choice("game", t("any game"), distinct(rows.map((row) => row.game))),
      earlier, later, count),
    table);
}
