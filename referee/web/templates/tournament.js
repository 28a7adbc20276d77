// A tournament's report: its standings, what its arbiter must look at, and the regulations to apply.

import { download, el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { fileButton, openFiles } from "./opening.js";
import { button, field, form, heading, input, link, select, submit, valuesOf } from "./parts.js";
import { attempt, go } from "./router.js";
import { call } from "./server.js";

// A deck is too long for the address, which has only its name. The browser keeps its text.
const deckKey = (name) => `referee-deck ${name}`;

function deckNamed(name) {
  const text = localStorage.getItem(deckKey(name));
  if (text === null) throw new Error(t("This browser does not have the deck {name}. Choose it again.", { name }));
  return text;
}

function askForGames(event) {
  const onFiles = (files) => openFiles(files, {}, "tournament");
  return form({ class: "narrow" }, (values) => go("tournament", values),
    heading(t("A tournament's table"), t("Drop its files here, or name an event that is in the log. Logged rulings count.")),
    event && el("p", { class: "remark" }, t("Nothing in the log matches.")),
    el("div", { class: "fields" }, field(t("Event"), input("event", event, { required: "", "data-focus": "" })), submit(t("Show the table"))),
    el("div", { class: "bar" }, fileButton(t("Choose files…"), onFiles, { multiple: "" })));
}

// The order is typed, or built up from the list beside it.
function tieBreakFields(chosen, names) {
  const order = input("tie_break", chosen, { placeholder: t("none") });
  const add = select(null, [["", "…"], ...names.map((name) => [name, name])], "");
  add.addEventListener("change", () => {
    order.value = [...new Set([...order.value.split(/[\s,]+/), add.value])].filter(Boolean).join(", ");
    add.value = "";
  });
  const wide = field(t("Tie-breaks, in order"), order);
  wide.classList.add("wide");
  return [wide, field(t("Add a tie-break"), add)];
}

function regulationsForm(fields, tieBreaks) {
  const apply = (changed) => go("tournament", { ...fields, by_match: null, ...valuesOf(node), ...changed });
  const takeDeck = ([file]) => attempt(
    async () => localStorage.setItem(deckKey(file.name), await file.text()), () => apply({ ballot: file.name }));
  const node = form({ class: "regulations" }, () => apply({}),
    el("div", { class: "fields" },
      tieBreakFields(fields.tie_break, tieBreaks),
      field(t("Points: win, draw, loss"), input("points", fields.points, { placeholder: t("as the rules say") })),
      field(t("Arbiter's name"), input("arbiter", fields.arbiter))),
    el("details", { open: ["same_player", "as_event", "min_draw_moves", "by_match", "ballot"].some((name) => fields[name]) ? "" : null },
      el("summary", {}, t("Names, matches and openings")),
      el("div", { class: "fields" },
        el("label", { class: "field wide" }, el("span", {}, t("Names of one player: a line each, the name to show first")),
          el("textarea", { name: "same_player", spellcheck: "false", placeholder: "Player A = A. Player" }, fields.same_player)),
        field(t("Take all as one event, named"), input("as_event", fields.as_event)),
        field(t("Moves before an agreed draw"),
          input("min_draw_moves", fields.min_draw_moves, { type: "number", min: 0, placeholder: t("as the rules say") }))),
      el("div", { class: "bar" },
        el("label", { class: "tick" },
          el("input", { type: "checkbox", name: "by_match", value: "true", checked: fields.by_match ? "" : null }), t("Score by match")),
        fileButton(t("Choose a deck of openings…"), takeDeck),
        fields.ballot && button(t("Remove {name}", { name: fields.ballot }), () => apply({ ballot: null })))),
    el("div", { class: "bar" }, submit(t("Apply"))));
  return node;
}

// The game's screen gets this one's fields, so that it can lead back.
function linked(parts, fields) {
  const origin = { runs: fields.runs, table: new URLSearchParams(fields) };
  return parts.map(([text, id]) => (id ? link(text, "game", { id, ...origin }) : text));
}

function crosstable(columns, fields) {
  const row = (_, place) => el("tr", {}, columns.map(({ role, cells }) => el("td", { class: role }, linked(cells[place], fields))));
  return el("div", { class: "crosstable", tabindex: 0 }, el("table", {},
    el("thead", {}, el("tr", {}, columns.map(({ role, heading: title }) => el("th", { class: role }, title)))),
    el("tbody", {}, columns[0].cells.map(row))));
}

// Buttons that settle a finding about names: one for each name that could be kept.
function settling({ title: rule, names }, fields) {
  const settle = (name) => (rule === "event-variant" ? { as_event: name }
    : { same_player: [fields.same_player, [...new Set([name, ...names])].join(" = ")].filter(Boolean).join("\n") });
  const label = (name) => (rule === "event-variant" ? t("Take all as {name}", { name }) : t("One player: {name}", { name }));
  return names.length > 0 && el("div", { class: "bar" },
    names.map((name) => button(label(name), () => go("tournament", { ...fields, ...settle(name) }))));
}

// report/tournament.py writes the same elements, without links.
const eventArticle = (event, fields) => el("article", { class: "event" },
  el("header", {}, el("h1", {}, el("bdi", {}, event.name === "-" ? t("Tournament") : event.name)), el("p", { class: "faint" }, event.summary)),
  el("dl", {}, event.facts.map(([label, value]) => [el("dt", {}, label), el("dd", {}, value)])),
  el("h2", {}, t("Standings")),
  event.caution !== "" && el("p", { class: "caution" }, event.caution),
  event.tables.map((columns) => crosstable(columns, fields)),
  event.notes.map((note) => el("p", { class: "faint" }, note)),
  event.has_open_ties && el("p", { class: "faint screen" }, t("To break the ties, choose the event's tie-breaks above.")),
  event.sections.map(([title, remarks]) => [
    el("h2", {}, title),
    el("ul", { class: "remarks" }, remarks.map((remark) => el("li", {},
      el("b", {}, remark.title), " ", el("span", { class: "faint" }, linked(remark.places, fields)),
      el("p", {}, remark.text), settling(remark, fields)))),
  ]),
  el("div", { class: "signatures" },
    el("b", {}, event.arbiter), [t("Arbiter"), t("Date"), t("Signature")].map((label) => el("div", {}, label))));

async function reportFor({ runs, ballot, ...terms }) {
  return call("tournament", { runs: runs?.split(","), ballot: ballot && deckNamed(ballot), ...terms });
}

export async function tournamentScreen(fields) {
  const { runs, event } = fields;
  if (!runs && !event) return { title: t("Tournament"), node: askForGames() };
  // After a mistake the form stays, so that it can be corrected.
  const [tieBreaks, { events = [], file, problem }] = await Promise.all([
    call("tie-breaks"), reportFor(fields).catch((error) => ({ problem: error.message }))]);
  if (events.length === 0 && !problem) return { title: t("Tournament"), node: askForGames(event) };
  const tools = el("div", { class: "screen" }, regulationsForm(fields, tieBreaks));
  tools.querySelector("form > .bar").append(el("span", { class: "group apart" },
    runs ? link(t("All games"), "files", { runs }, { class: "button" }) : link(t("All games"), "log", { event }, { class: "button" }),
    file && [button(t("Print"), () => print()), button(t("Download"), () => download(file))]));
  return {
    title: events.length === 1 ? events[0].name : t("Tournament"),
    node: [tools, problem && el("p", { class: "caution", role: "alert" }, problem), events.map((each) => eventArticle(each, fields))],
  };
}
