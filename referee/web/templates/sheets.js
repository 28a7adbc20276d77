// The two score sheets of one game, side by side.

import { el, refill } from "../../report/templates/dom.js";
import { createViewer } from "../../report/templates/viewer.js";
import { plural, statusWord, t } from "../../report/templates/words.js";
import { fileButton, openText, readingControls, readingOf, remarksOn, sendFile, takeDrops } from "./opening.js";
import { button, download, field, form, heading, link, submit, table } from "./parts.js";
import { attempt, go, remember } from "./router.js";
import { call } from "./server.js";

const TITLES = { a: t("Sheet A"), b: t("Sheet B") };

// One sheet: a text, a file, or the logged game `id`.
function sheetInput(side, known, id) {
  const text = el("textarea", { name: side, spellcheck: "false", required: "" }, history.state?.[side] ?? known ?? "");
  const fileName = el("span", { class: "faint" });
  let file = null;
  const take = ([taken]) => attempt(() => taken.arrayBuffer(), (bytes) => {
    file = new File([bytes], taken.name);
    Object.assign(text, { value: "", required: false, placeholder: taken.name });
    refill(fileName, taken.name);
  });
  text.addEventListener("input", () => {
    file = null;
    Object.assign(text, { required: true, placeholder: "" });
    refill(fileName);
  });
  const node = el("div", {}, field(TITLES[side], text), el("div", { class: "bar" }, fileButton(t("Choose a file…"), take), fileName));

  async function send(reading) {
    remember({ [side]: text.value });
    if (id && text.value === known && !reading.game) return { first: id };
    const opened = await (file ? sendFile(file, reading) : call("open", { text: text.value, ...reading }));
    if (opened.games !== 1) {
      throw new Error(t("{sheet} holds several games. Open its file, go to the game, and press Compare there.", { sheet: TITLES[side] }));
    }
    return opened;
  }
  return { node, take, send };
}

async function askForSheets(id) {
  const known = id && (await call("transcript", { kind: "game", id })).text.replace(/\r\n?/g, "\n");
  const sheets = [sheetInput("a", known, id), sheetInput("b")];
  sheets.forEach((sheet, at) => takeDrops(sheet.node, (files) => {
    if (files.length > 2) return attempt(() => Promise.reject(new Error(t("Drop one sheet, or both."))));
    return files.length === 2 ? sheets.forEach((each, place) => each.take([files[place]])) : sheets[at].take(files);
  }));
  const compare = (values) => attempt(
    async () => [await sheets[0].send(readingOf(values)), await sheets[1].send(readingOf(values))],
    ([a, b]) => go("compare", { a: a.first, b: b.first }, [...new Set([a, b].flatMap(remarksOn))]));
  return form({}, compare,
    heading(t("Compare two score sheets"), t("Paste or drop each player's sheet of the same game. Where one has a slip, the other may mend it.")),
    el("div", { class: "pair" }, sheets.map((sheet) => sheet.node)),
    readingControls(),
    el("div", { class: "bar" }, submit(t("Compare"))));
}

function differenceTable(differences, showPly) {
  const reading = (side) => (row) => el(row.taken === side ? "b" : "span", {}, row[side] ?? t("(nothing)"));
  return table([
    ["place", t("Place"), (row) => (row.ply === null ? row.place : button(row.place, () => showPly(row.ply - 1), { class: "link" }))],
    ["a", TITLES.a, reading("a")],
    ["b", TITLES.b, reading("b")],
    ["gives", t("Gives a legal game"), (row) => row.gives],
  ], differences);
}

async function comparison(ids) {
  const found = await call("compare", ids);
  const { differences, merged } = found;
  const first = differences.find(({ ply }) => ply !== null);
  const viewers = [];
  const sheets = ["a", "b"].map((side) => {
    const view = found[side];
    const viewer = view.board && createViewer(view.board, view.line, { ply: first && first.ply - 1 });
    if (viewer) viewers.push(viewer);
    return el("section", { class: "screen" },
      el("h2", {}, link(TITLES[side], "game", { id: ids[side] }), " ", statusWord(view.verdict.status), " ",
        view.verdict.file !== "-" && el("span", { class: "faint" }, view.verdict.file)),
      viewer ? viewer.node : view.no_board);
  });
  const count = differences.length;
  const differ = plural("The sheets differ in {count} place", "The sheets differ in {count} places", count);
  return [
    heading(count > 0 ? differ : t("The sheets agree"), found.a.names),
    count > 0 && differenceTable(differences, (plies) => viewers.forEach((viewer) => viewer.showPly(plies))),
    found.conclusions.map((sentence) => el("p", {}, sentence)),
    el("div", { class: "bar" },
      merged && button(t("Rule on the merged game"), () => openText(merged), { class: "primary" }),
      merged && button(t("Download the merged game"), () => download(merged)),
      button(t("Print"), () => print())),
    el("div", { class: "pair" }, sheets),
  ];
}

export const sheetsScreen = async ({ a, b }) =>
  ({ title: t("Two score sheets"), node: await (a && b ? comparison({ a, b }) : askForSheets(a)) });
