// Lists many games in a table with filters.

import { el, refill } from "./dom.js";
import { onPaper } from "./paper.js";
import { plural, ruleName, statusName, statusWord, t } from "./words.js";

const PAGE = 200;
export const STATUSES = ["legal", "illegal", "unreadable", "undecided"];
const NOT_LEGAL = "not-legal";
// These columns are long, and the same for many games. In print they become headings above those
// games.
const HEADS_PRINTED_ROWS = ["event", "variant", "file"];

// Returns a tag's text, or "" if it says nothing, as "????.??.??" does.
export const knownText = (text) => (/[^?.\s-]/.test(text ?? "") ? text : "");

// Returns a game's result with its winner. At the desk, `in_force` is the number of the ruling that
// the result follows.
function resultCell({ result_text: result, recorded_text: recorded, in_force: ruling }) {
  const faint = (text) => el("span", { class: "faint" }, text);
  if (ruling) return [result ?? t("No result"), " ", faint(t("Ruling {id}", { id: ruling }))];
  return result ?? (recorded && faint(t("Recorded: {result}", { result: recorded })));
}

// On a phone a row is a card, and each cell's class says where it goes.
const COLUMNS = [
  ["status", t("Status"), (row) => statusWord(row.status)],
  ["names", t("Players"), (row) => el("bdi", {}, row.names)],
  ["event", t("Event"), (row) => knownText(row.tags.Event)],
  ["date", t("Date"), (row) => knownText(row.tags.Date)],
  ["round", t("Round"), (row) => knownText(row.tags.Round)],
  ["result", t("Result"), resultCell],
  ["variant", t("Rules"), (row) => row.game],
  ["rule", t("Findings"), (row) => row.rules.map(ruleName).join("; ")],
  ["plies", t("Plies"), (row) => `${row.plies}`],
  ["file", t("File"), (row) => row.file],
  ["index", t("No."), (row) => `${row.index}`],
];

const isOneFile = (rows) => new Set(rows.map((row) => row.file)).size === 1;

// Returns the columns that some game fills. The file's is left out if all games come from one.
const columnsFor = (rows) =>
  COLUMNS.filter(([name, , cell]) => (name === "file" ? !isOneFile(rows) : rows.some(cell)));

const cellsOf = (columns, row) =>
  columns.map(([name, heading, cell]) =>
    el("td", { class: name, "data-title": heading }, cell(row) || null),
  );

const tableOf = (columns, rowNodes) =>
  el(
    "table",
    { class: "games" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        columns.map(([name, heading]) => el("th", { class: name }, heading)),
      ),
    ),
    el("tbody", {}, rowNodes),
  );

const foldText = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function rowOf({ verdict, names, results }, position) {
  const rules = [...new Set(verdict.findings.map((finding) => finding.rule))];
  const words = foldText([verdict.file, ...Object.values(verdict.tags)].join("\n"));
  return { ...verdict, position, names, ...results, rules, words };
}

function filterRows(rows, { search = "", status = "", rule = "", game = "" }) {
  const words = foldText(search).split(/[\s,]+/);
  const hasStatus = (row) =>
    status === NOT_LEGAL ? row.status !== "legal" : !status || row.status === status;
  return rows.filter(
    (row) =>
      hasStatus(row) &&
      (!game || row.game === game) &&
      (!rule || row.rules.includes(rule)) &&
      words.every((word) => row.words.includes(word)),
  );
}

const gameCount = (rows) => plural("{count} game", "{count} games", rows.length);

function totals(rows) {
  const counts = STATUSES.map((status) => [
    status,
    rows.filter((row) => row.status === status).length,
  ]);
  return el(
    "p",
    { class: "totals" },
    counts
      .filter(([, count]) => count > 0)
      .map(([status, count]) => el("span", {}, statusWord(status), ` ${count}`)),
    isOneFile(rows) && el("bdi", { class: "faint" }, knownText(rows[0].file)),
  );
}

// Returns the list of games, with its filters and pages. `state` has the filters, the first row and
// the game last opened, all as strings.
export function gameList(views, { state: given = {}, onState, onOpen }) {
  const rows = views.map(rowOf);
  const columns = columnsFor(rows);
  let state = { ...given };
  const change = (changes) => {
    state = Object.fromEntries(
      Object.entries({ ...state, ...changes }).filter(([, value]) => value !== ""),
    );
    onState?.(state);
  };
  const showWith = (changes) => {
    change({ from: "", ...changes });
    show();
  };
  const filter = (tag, name, attributes, ...children) => {
    const node = el(
      tag,
      { name, ...attributes, oninput: () => showWith({ [name]: node.value }) },
      children,
    );
    node.value = state[name] ?? "";
    return node;
  };
  const choice = (name, any, options) =>
    filter(
      "select",
      name,
      { "aria-label": any },
      [["", any], ...options].map(([value, label]) => el("option", { value }, label)),
    );
  const distinct = (values, nameOf = String) =>
    [...new Set(values)]
      .filter(Boolean)
      .map((value) => [value, nameOf(value)])
      .sort(([, one], [, other]) => one.localeCompare(other));
  const searchLabel = t("Player, event or file");
  const filters = [
    filter("input", "search", {
      type: "search",
      placeholder: searchLabel,
      "aria-label": searchLabel,
    }),
    choice("status", t("any status"), [
      [NOT_LEGAL, t("not legal")],
      ...STATUSES.map((status) => [status, statusName(status)]),
    ]),
    choice(
      "rule",
      t("any finding"),
      distinct(
        rows.flatMap((row) => row.rules),
        ruleName,
      ),
    ),
    choice("game", t("any game"), distinct(rows.map((row) => row.game))),
  ];
  const first = () => Math.max(0, Number(state.from) || 0);
  const turnPage = (by) =>
    el(
      "button",
      { type: "button", onclick: () => showWith({ from: `${first() + by}` }) },
      by < 0 ? t("Previous") : t("Next"),
    );
  const [earlier, later] = [turnPage(-PAGE), turnPage(PAGE)];
  const count = el("span", { class: "faint count", role: "status" });
  const table = el("div");

  function open(row) {
    change({ opened: `${row.position}` });
    onOpen(row.position);
  }

  // Opens a row on Enter, or moves the focus. The arrow keys go on into the next or previous page.
  function onRowKey(event, row, found) {
    const at = found.indexOf(row);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: found.length - 1 }[event.key];
    if (event.key === "Enter") open(row);
    if (!found[to] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const nodeOf = () => table.querySelector(`[data-position="${found[to].position}"]`);
    if (!nodeOf()) showWith({ from: `${to - (to % PAGE)}` });
    nodeOf().focus();
  }

  // Makes this row the only one at which Tab stops, so that Tab can leave the list.
  function setTabStop(node) {
    table.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
    node?.setAttribute("tabindex", 0);
  }

  const rowNode = (row, found) =>
    el(
      "tr",
      {
        tabindex: -1,
        "data-position": row.position,
        "aria-current": `${row.position}` === state.opened ? "true" : null,
        onclick: () => open(row),
        onfocus: (event) => setTabStop(event.target),
        onkeydown: (event) => onRowKey(event, row, found),
      },
      cellsOf(columns, row),
    );

  // Returns the list for printing: every matching game, under the names of the filters.
  function printedList(found) {
    const chosen = filters
      .filter((node) => node.value.trim() !== "")
      .map((node) => node.selectedOptions?.[0].text ?? `“${node.value.trim()}”`);
    const listed = t("Listed here: {count} ({filters}).", {
      count: gameCount(found),
      filters: chosen.join(", "),
    });
    const others = columns.filter(([name]) => !HEADS_PRINTED_ROWS.includes(name));
    const heads = columns.filter((column) => !others.includes(column));
    const titles = found.map((row) =>
      heads
        .map(([, , cell]) => cell(row))
        .filter(Boolean)
        .join(" · "),
    );
    const nodes = found.map((row, at) => [
      titles[at] !== (titles[at - 1] ?? "") &&
        el("tr", { class: "source" }, el("th", { colspan: others.length }, titles[at] || "?")),
      el("tr", {}, cellsOf(others, row)),
    ]);
    return [chosen.length > 0 && el("p", {}, listed), tableOf(others, nodes)].filter(Boolean);
  }

  function show() {
    const found = filterRows(rows, state);
    const from = first() < found.length ? first() : 0;
    const page = found.slice(from, from + PAGE);
    earlier.disabled = from === 0;
    later.disabled = from + PAGE >= found.length;
    for (const button of [earlier, later]) button.hidden = rows.length <= PAGE;
    count.textContent =
      found.length > 0
        ? t("{first}–{last} of {count}", {
            first: from + 1,
            last: from + page.length,
            count: found.length,
          })
        : t("No game matches.");
    refill(
      table,
      el(
        "div",
        { class: "screen" },
        tableOf(
          columns,
          page.map((row) => rowNode(row, found)),
        ),
      ),
      onPaper(() => printedList(found)),
    );
    setTabStop(table.querySelector("[aria-current]") ?? table.querySelector("tbody tr"));
  }

  show();
  requestAnimationFrame(() => table.querySelector("[aria-current]")?.focus());
  return el(
    "div",
    { class: "game-list" },
    el("h1", {}, gameCount(rows)),
    totals(rows),
    el("div", { class: "bar" }, filters, earlier, later, count),
    table,
  );
}
