// A tournament's report: its standings, its findings, and the regulations to apply.

import { download, el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { fileButton } from "./opening.js";
import { button, field, form, heading, input, link, select, submit, valuesOf } from "./parts.js";
import { replacedFiles } from "./replacing.js";
import { runWithProgress, goToScreen, screenOnShow } from "./router.js";
import { callServer } from "./server.js";
import { addToTable, runsOnTable, tableFiles } from "./table_files.js";

// A deck or a roster is too long for the address, which has only its name. The browser keeps its
// text. `kind` is "ballot" or "roster".
const storageKey = (kind, name) => `referee-${kind} ${name}`;

function keptText(kind, name) {
  const text = localStorage.getItem(storageKey(kind, name));
  if (text !== null) return text;
  throw new Error(t("This browser does not have {name}. Choose it again.", { name }));
}

// Returns a roster's text. The server decodes it, as a spreadsheet may save any encoding.
async function rosterText(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return callServer("roster", { data });
}

function askForGames(event) {
  const onFiles = (files) => addToTable(files, {});
  const node = form(
    { class: "narrow" },
    (values) => goToScreen("tournament", values),
    heading(
      t("A tournament's table"),
      t("Drop its files here, or name an event that is in the log. Logged rulings count."),
    ),
    event && el("p", { class: "remark" }, t("Nothing in the log matches.")),
    el(
      "div",
      { class: "fields" },
      field(t("Event"), input("event", event, { required: "", "data-focus": "" })),
      submit(t("Show the table")),
    ),
    el("div", { class: "bar" }, fileButton(t("Choose files…"), onFiles, { multiple: "" })),
  );
  return { title: t("Tournament"), node, onFiles };
}

// Returns the field for an order of tie-breaks, and a list that explains each and adds it.
function orderFields(name, chosen, steps, { label, addLabel, placeholder }) {
  const order = input(name, chosen, { placeholder });
  const explained = steps.map(([step, meaning]) => [step, `${step}: ${meaning}`]);
  const add = select(null, [["", "…"], ...explained], "");
  add.addEventListener("change", () => {
    const names = new Set([...order.value.split(/[\s,]+/), add.value]);
    order.value = [...names].filter(Boolean).join(", ");
    add.value = "";
  });
  const [wide, list] = [field(label, order), field(addLabel, add)];
  wide.classList.add("wide");
  list.classList.add("steps");
  return [wide, list];
}

const tick = (name, fields, label) =>
  el(
    "label",
    { class: "tick" },
    el("input", { type: "checkbox", name, value: "true", checked: fields[name] ? "" : null }),
    label,
  );

// Keeps the text of the file for one field, and then applies the form.
function keepFile(name, file, apply) {
  const read = () => (name === "roster" ? rosterText(file) : file.text());
  return runWithProgress(
    async () => localStorage.setItem(storageKey(name, file.name), await read()),
    () => apply({ [name]: file.name }),
  );
}

// Returns the buttons that choose and remove the file of one field.
function keptFileButtons(name, label, { fields, apply }) {
  const take = ([file]) => keepFile(name, file, apply);
  const remove = () => apply({ [name]: null });
  return [
    fileButton(label, take, { "data-field": name }),
    fields[name] && button(t("Remove {name}", { name: fields[name] }), remove),
  ];
}

const foldedSection = (title, isOpen, ...children) =>
  el("details", { open: isOpen ? "" : null }, el("summary", {}, title), children);

function teamFields(table, steps, hasTeams) {
  const { fields } = table;
  const isUsed = hasTeams || fields.roster || fields.match_points || fields.team_order;
  return foldedSection(
    t("Teams"),
    isUsed,
    el(
      "div",
      { class: "fields" },
      orderFields("team_order", fields.team_order, steps, {
        label: t("Order of teams"),
        addLabel: t("Add a step"),
        placeholder: "match-points, board-points",
      }),
      field(
        t("Match points: win, draw, loss"),
        input("match_points", fields.match_points, { placeholder: "2,1,0" }),
      ),
    ),
    el("div", { class: "bar" }, keptFileButtons("roster", t("Choose a roster…"), table)),
  );
}

function nameFields(table) {
  const { fields } = table;
  const names = ["same_player", "exact_names", "as_event", "min_draw_moves", "by_match", "ballot"];
  const least = { type: "number", min: 0, placeholder: t("as the rules say") };
  const placeholder = "Player A = A. Player";
  return foldedSection(
    t("Names, matches and openings"),
    names.some((name) => fields[name]),
    el(
      "div",
      { class: "fields" },
      el(
        "label",
        { class: "field wide" },
        el("span", {}, t("Names of one player: a line each, the name to show first")),
        el(
          "textarea",
          { name: "same_player", spellcheck: "false", placeholder },
          fields.same_player,
        ),
      ),
      field(t("Take all as one event, named"), input("as_event", fields.as_event)),
      field(
        t("Moves before an agreed draw"),
        input("min_draw_moves", fields.min_draw_moves, least),
      ),
    ),
    el(
      "div",
      { class: "bar" },
      tick("exact_names", fields, t("Join no other names")),
      tick("by_match", fields, t("Score by match")),
      keptFileButtons("ballot", t("Choose a deck of openings…"), table),
    ),
  );
}

function regulationsForm(table, steps, hasTeams, tools) {
  const { fields } = table;
  return form(
    { class: "regulations screen" },
    () => table.apply(),
    el(
      "div",
      { class: "fields" },
      orderFields("tie_break", fields.tie_break, steps.tie_break, {
        label: t("Tie-breaks, in order"),
        addLabel: t("Add a tie-break"),
        placeholder: t("none"),
      }),
      field(
        t("Points: win, draw, loss"),
        input("points", fields.points, { placeholder: t("as the rules say") }),
      ),
      field(t("Arbiter's name"), input("arbiter", fields.arbiter)),
    ),
    tableFiles(table),
    teamFields(table, steps.team_order, hasTeams),
    nameFields(table),
    el("div", { class: "bar" }, submit(t("Apply")), el("span", { class: "group apart" }, tools)),
  );
}

// Returns the fields by which the screen of a game or a ruling leads back to this one.
const originOf = (fields) => ({
  runs: (!fields.event && runsOnTable(fields)) || null,
  table: new URLSearchParams(fields),
});

const linkParts = (parts, fields) =>
  parts.map(([text, id]) => (id ? link(text, "game", { id, ...originOf(fields) }) : text));

// Returns a link to an unmatched ruling, where it can be given to a record that the finding names.
function rulingLink({ ruling: id, places }, fields) {
  const records = places
    .map(([, game]) => game)
    .filter(Boolean)
    .join(",");
  return (
    id &&
    el(
      "p",
      { class: "screen" },
      link(t("Give ruling {id} to a record", { id }), "ruling", {
        id,
        records,
        ...originOf(fields),
      }),
    )
  );
}

function crosstable(columns, fields) {
  const row = (_, place) =>
    el(
      "tr",
      {},
      columns.map(({ role, cells }) => el("td", { class: role }, linkParts(cells[place], fields))),
    );
  return el(
    "div",
    { class: "crosstable", tabindex: 0 },
    el(
      "table",
      {},
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          columns.map(({ role, heading: title }) => el("th", { class: role }, title)),
        ),
      ),
      el("tbody", {}, columns[0].cells.map(row)),
    ),
  );
}

// Returns the buttons that settle a finding about names: one for each name that could be kept.
function settleButtons({ rule, names }, { typed, apply }) {
  const isEvent = rule === "event-variant";
  const equations = (name) => [typed().same_player, [...new Set([name, ...names])].join(" = ")];
  const settle = (name) =>
    apply(
      isEvent ? { as_event: name } : { same_player: equations(name).filter(Boolean).join("\n") },
    );
  const label = (name) =>
    isEvent ? t("Take all as {name}", { name }) : t("One player: {name}", { name });
  return (
    names.length > 0 &&
    el(
      "div",
      { class: "bar" },
      names.map((name) => button(label(name), () => settle(name))),
    )
  );
}

const faint = (text) => el("p", { class: "faint" }, text);

// Returns one event's report. report/tournament.py writes the same elements, without links.
const eventArticle = (event, table) =>
  el(
    "article",
    { class: "event" },
    el(
      "header",
      {},
      el("h1", {}, el("bdi", {}, event.name === "-" ? t("Tournament") : event.name)),
      faint(event.summary),
    ),
    el(
      "dl",
      {},
      event.facts.map(([label, value]) => [el("dt", {}, label), el("dd", {}, value)]),
    ),
    event.cautions.map((caution) => el("p", { class: "caution" }, caution)),
    event.blocks.map((block) => [
      el("h2", {}, block.heading),
      el(
        "div",
        { class: block.role },
        block.tables.map((each) => crosstable(each, table.fields)),
      ),
      block.notes.map(faint),
    ]),
    event.has_open_ties &&
      el(
        "p",
        { class: "faint screen" },
        t("To break the ties, choose the event's tie-breaks above."),
      ),
    event.sections.map(([title, remarks]) => [
      el("h2", {}, title),
      el(
        "ul",
        { class: "remarks" },
        remarks.map((remark) =>
          el(
            "li",
            {},
            el("b", {}, remark.title),
            " ",
            el("span", { class: "faint" }, linkParts(remark.places, table.fields)),
            el("p", {}, remark.text),
            settleButtons(remark, table),
            rulingLink(remark, table.fields),
          ),
        ),
      ),
    ]),
    event.is_signed &&
      el(
        "div",
        { class: "signatures" },
        el("b", {}, event.arbiter),
        [t("Arbiter"), t("Date"), t("Signature")].map((label) => el("div", {}, label)),
      ),
  );

async function reportFor({ runs, without, ballot, roster, ...terms }) {
  return callServer("tournament", {
    runs: runs?.split(","),
    without: without?.split(","),
    ballot: ballot && keptText("ballot", ballot),
    roster: roster && keptText("roster", roster),
    ...terms,
  });
}

export async function tournamentScreen(fields) {
  const { runs, event } = fields;
  if (!runs && !event) return askForGames();
  // After a mistake the form stays, so that it can be corrected.
  const [steps, { events = [], files = [], file, problem }] = await Promise.all([
    callServer("tie-breaks"),
    reportFor(fields).catch((error) => ({ problem: error.message })),
  ]);
  if (files.length === 0 && !problem) return askForGames(event);

  // A box that is not ticked gives no value, so its old one has to be cleared.
  const typed = () => ({ ...fields, by_match: null, exact_names: null, ...valuesOf(regulations) });
  const apply = (changed) => goToScreen("tournament", { ...typed(), ...changed });
  // The table is made again, with what was typed and with the rulings that were logged meanwhile.
  // Nothing is printed if the form has a mistake.
  const withReport = (use) => async () => {
    await apply();
    const { report } = screenOnShow();
    if (report) use(report);
  };
  const table = { fields, files, typed, apply };
  const [screen, games] = event ? ["log", { event }] : ["files", { runs: runsOnTable(fields) }];
  const regulations = regulationsForm(
    table,
    steps,
    events.some((each) => each.has_teams),
    [
      link(t("All games"), screen, games, { class: "button" }),
      button(
        t("Print"),
        withReport(() => print()),
      ),
      button(t("Download"), withReport(download)),
    ],
  );
  return {
    title: events.length === 1 ? events[0].name : t("Tournament"),
    report: file,
    onFiles: (dropped) =>
      dropped.length === 1 && /\.[ct]sv$/i.test(dropped[0].name)
        ? keepFile("roster", dropped[0], apply)
        : addToTable(dropped, typed()),
    node: [
      replacedFiles(files, "tournament", fields),
      regulations,
      problem && el("p", { class: "caution", role: "alert" }, problem),
      events.map((each) => eventArticle(each, table)),
    ],
  };
}
