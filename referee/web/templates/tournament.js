// A tournament's standings, and what its arbiter must look at.

import { el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { fileButton, openFiles } from "./opening.js";
import { button, download, field, form, heading, input, link, submit } from "./parts.js";
import { go } from "./router.js";
import { call } from "./server.js";

function askForGames(event) {
  const onFiles = (files) => openFiles(files, {}, "tournament");
  return form({ class: "narrow" }, (values) => go("tournament", values),
    heading(t("A tournament's table"), t("Drop its files here, or name an event that is in the log. Logged rulings count.")),
    event && el("p", { class: "remark" }, t("Nothing in the log matches.")),
    el("div", { class: "fields" }, field(t("Event"), input("event", event, { required: "", "data-focus": "" })), submit(t("Show the table"))),
    el("div", { class: "bar" }, fileButton(t("Choose files…"), onFiles, { multiple: "" })));
}

const rowOf = (tag, cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));

const eventSection = ({ name, notes, sections }) => el("section", { class: "event" },
  heading(el("bdi", {}, name === "-" ? t("Tournament") : name), notes),
  sections.map(({ heading: title, rows: [header, ...rows] }, place) => [
    el("h2", {}, title),
    el("div", { class: place === 0 ? "crosstable" : "remarks", tabindex: 0 },
      el("table", {}, el("thead", {}, rowOf("th", header)), el("tbody", {}, rows.map((row) => rowOf("td", row))))),
  ]));

export async function tournamentScreen(fields) {
  const { runs, event, ...choices } = fields;
  const { events, file } = runs || event ? await call("tournament", { runs: runs?.split(","), event, ...choices }) : { events: [] };
  if (events.length === 0) return { title: t("Tournament"), node: askForGames(event) };
  const tools = form({ class: "fields screen" }, (values) => go("tournament", { ...fields, ...values }),
    field(t("Moves before an agreed draw"),
      input("min_draw_moves", choices.min_draw_moves, { type: "number", min: 0, placeholder: t("as the rules say") })),
    field(t("Take all as one event, named"), input("as_event", choices.as_event)),
    el("button", {}, t("Apply")),
    el("span", { class: "group apart" },
      runs ? link(t("All games"), "files", { runs }, { class: "button" }) : link(t("All games"), "log", { event }, { class: "button" }),
      button(t("Print"), () => print()),
      button(t("Download"), () => download(file))));
  return { title: events.length === 1 ? events[0].name : t("Tournament"), node: [tools, events.map(eventSection)] };
}
