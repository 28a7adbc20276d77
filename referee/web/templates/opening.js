// Takes in transcripts: pasted, chosen or dropped.

import { el, refill } from "../../report/templates/dom.js";
import { plural, t } from "../../report/templates/words.js";
import { button, field, fieldsUnder, form, gameChoices, heading, link, optionFields, select, submit, valuesOf } from "./parts.js";
import { attempt, formMemory, go, here } from "./router.js";
import { call, offer, upload } from "./server.js";

// What the server had to say beside the verdicts.
export function remarksOn({ log_problem: problem, skipped = [] }) {
  return [
    problem && t("This was not logged, and is kept only until referee stops: {problem}.", { problem }),
    skipped.length > 0 && plural("{count} file in the archive is no transcript, and was passed over: {names}",
      "{count} files in the archive are no transcripts, and were passed over: {names}", skipped.length, { names: skipped.slice(0, 10).join(", ") }),
  ].filter(Boolean);
}

// The file is read at once, so that a later change on disk cannot matter.
export async function sendFile(file, { game, options = {} } = {}) {
  const { name } = file;
  if (file.size > offer.most_bytes) {
    throw new Error(t("{name} is over {most} MB, and was not judged. Zip it, or split it.", { name, most: offer.most_bytes / 1e6 }));
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(t("{name} cannot be read. If it is a folder, drop the files in it.", { name }));
  });
  const chosen = Object.entries(options).map((pair) => pair.join("=")).join(",");
  return upload(bytes, { name, options: chosen, ...(game && { game }) }).catch((error) => {
    throw new Error(t("{name} was not judged: {reason}", { name, reason: error.message }));
  });
}

function showOpened(opened, failures = [], screen = "files") {
  const messages = [...failures, ...new Set(opened.flatMap(remarksOn))];
  if (screen === "files" && opened.length === 1 && opened[0].games === 1) return go("game", { id: opened[0].first }, messages);
  // A corrected file that is dropped on a table keeps the table's tie-breaks and settled names.
  const kept = screen === "tournament" ? { ...here().fields, event: null } : {};
  return go(screen, { ...kept, runs: [...new Set(opened.map(({ run }) => run))].join(",") }, messages);
}

export const openText = (fields) => attempt(() => call("open", fields), (opened) => showOpened([opened]));

export function openFiles(files, reading, screen) {
  const [opened, failures] = [[], []];
  return attempt(async () => {
    for (const file of files) await sendFile(file, reading).then((done) => opened.push(done), (error) => failures.push(error.message));
    if (opened.length === 0) throw new Error(failures.join(" "));
  }, () => showOpened(opened, failures, screen));
}

export function fileButton(label, onFiles, attributes = {}) {
  const chooser = el("input", { type: "file", hidden: "", ...attributes, onchange: () => {
    const files = [...chooser.files];
    // So that the same file can be chosen again after an edit.
    chooser.value = "";
    if (files.length > 0) onFiles(files);
  } });
  return [button(label, () => chooser.click()), chooser];
}

// The choice of a game and its options, starting from a reading: {game, options}.
export function readingControls({ game: id = null, options: chosen = {} } = {}) {
  const options = el("span", { class: "fields" }, optionFields(id, chosen));
  const game = select("game", [["", t("as tagged, or detected")], ...gameChoices()], id ?? "");
  game.addEventListener("input", () => refill(options, optionFields(game.value)));
  return el("div", { class: "fields" }, field(t("Game"), game), options);
}

export const readingOf = (values) => ({ game: values.game || null, options: fieldsUnder("option", values) });

// A zone that takes dropped files itself.
export function takeDrops(zone, onFiles) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  zone.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  zone.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    onFiles([...event.dataTransfer.files]);
  });
}

export async function openingScreen({ kind, id }) {
  const text = el("textarea", { name: "text", spellcheck: "false", required: "", placeholder: "1. 32-28 19-23 2. 37-32", "data-focus": "" });
  const memory = formMemory("transcript");
  const start = memory.ofThisEntry
    ?? (id ? await call("as-sent", { kind, id }) : memory.unsent ?? { text: "" });
  text.value = start.text;
  text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && node.requestSubmit());
  const onFiles = (files) => openFiles(files, readingOf(valuesOf(node)));
  const entered = () => ({ text: text.value, ...readingOf(valuesOf(node)) });
  const send = () => attempt(() => call("open", entered()), (opened) => {
    memory.keepAsSent(entered());
    return showOpened([opened]);
  });
  const node = form({ class: "narrow", oninput: () => memory.keep(entered()) }, send,
    heading(t("Rule on a game"), t("Paste a transcript, or drop files anywhere on the page: PDN, move lists, JSON, zip, gz, bz2 or xz.")),
    field(t("Transcript"), text),
    readingControls(start),
    el("div", { class: "bar" }, submit(t("Give a ruling")), fileButton(t("Choose files…"), onFiles, { multiple: "" })),
    el("p", { class: "aside" }, t("Only a paper score sheet?"), " ", link(t("Enter it on the board."), "board")));
  return { node, onFiles };
}
