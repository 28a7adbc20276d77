// Takes in transcripts: pasted, chosen or dropped.

import { el, refill } from "../../report/templates/dom.js";
import { plural, t } from "../../report/templates/words.js";
import {
  button,
  field,
  fieldsUnder,
  form,
  gameChoices,
  heading,
  link,
  optionFields,
  select,
  submit,
  valuesOf,
} from "./parts.js";
import { openAsking } from "./replacing.js";
import { runWithProgress, formMemory, goToScreen } from "./router.js";
import { callServer, offer, upload } from "./server.js";

// Returns the server's remarks beside the verdicts: a logging failure, or files passed over.
export function remarksOn({ log_problem: problem, skipped = [] }) {
  return [
    problem &&
      t("This was not logged, and is kept only until referee stops: {problem}.", { problem }),
    skipped.length > 0 &&
      plural(
        "{count} file in the archive is no transcript, and was passed over: {names}",
        "{count} files in the archive are no transcripts, and were passed over: {names}",
        skipped.length,
        { names: skipped.slice(0, 10).join(", ") },
      ),
  ].filter(Boolean);
}

// Uploads a file to be judged, and returns the answer, or null if the user cancels. The file is
// read at once, so that a later change on disk cannot matter. With `replace` "none", it replaces no
// earlier file.
export async function sendFile(file, { game, options = {}, replace } = {}) {
  const { name } = file;
  if (file.size > offer.most_bytes) {
    throw new Error(
      t("{name} is over {most} MB, and was not judged. Zip it, or split it.", {
        name,
        most: offer.most_bytes / 1e6,
      }),
    );
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(t("{name} cannot be read. If it is a folder, drop the files in it.", { name }));
  });
  const chosen = Object.entries(options)
    .map((pair) => pair.join("="))
    .join(",");
  const fields = { name, options: chosen, ...(game && { game }), ...(replace && { replace }) };
  return openAsking((answer) => upload(bytes, { ...fields, ...answer }), name).catch((error) => {
    throw new Error(t("{name} was not judged: {reason}", { name, reason: error.message }));
  });
}

const runsOf = (opened) => [...new Set(opened.map(({ run }) => run))];

// Goes to the one game that was opened, or to the list of several. `origin` has the fields that
// lead back to a list or a table.
function showOpened(opened, messages, origin = {}) {
  if (opened.length > 1 || opened[0].games > 1) {
    return goToScreen("files", { runs: runsOf(opened).join(",") }, messages);
  }
  return goToScreen("game", { id: opened[0].first, ...origin }, messages);
}

// Sends a text to be judged, and shows it. It replaces the logged games that it is `made_from`.
export function openText(fields, origin = {}, onSent = () => {}) {
  const send = (answer) => callServer("open", { ...fields, ...answer });
  return runWithProgress(
    () => openAsking(send),
    (opened) => {
      if (!opened) return undefined;
      onSent(opened);
      return showOpened([opened], remarksOn(opened), origin);
    },
  );
}

export function openFiles(files, reading, show = showOpened) {
  const [opened, messages, names] = [[], [], new Set()];

  async function openFile(file) {
    // Files that come together are different files, whatever their names.
    const done = await sendFile(file, { ...reading, replace: names.has(file.name) && "none" });
    names.add(file.name);
    if (!done) return;
    opened.push(done);
    messages.push(...remarksOn(done));
    if (done.replaced.length > 0) {
      messages.push(t("{name} has replaced the earlier file of that name.", { name: file.name }));
    }
  }

  return runWithProgress(
    async () => {
      for (const file of files) await openFile(file).catch((error) => messages.push(error.message));
      if (opened.length === 0 && messages.length > 0) throw new Error(messages.join(" "));
    },
    () => opened.length > 0 && show(opened, [...new Set(messages)]),
  );
}

export function fileButton(label, onFiles, attributes = {}) {
  const chooser = el("input", {
    type: "file",
    hidden: "",
    ...attributes,
    onchange: () => {
      const files = [...chooser.files];
      // Clearing it lets the same file be chosen again after an edit.
      chooser.value = "";
      if (files.length > 0) onFiles(files);
    },
  });
  return [button(label, () => chooser.click()), chooser];
}

// Returns the controls that choose a game and its options, starting from {game, options}.
export function readingControls({ game: id = null, options: chosen = {} } = {}) {
  const options = el("span", { class: "fields" }, optionFields(id, chosen));
  const game = select("game", [["", t("as tagged, or detected")], ...gameChoices()], id ?? "");
  game.addEventListener("input", () => refill(options, optionFields(game.value)));
  return el("div", { class: "fields" }, field(t("Game"), game), options);
}

export const readingOf = (values) => ({
  game: values.game || null,
  options: fieldsUnder("option", values),
});

// Makes an element pass the files that are dropped on it to `onFiles`.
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

export async function openingScreen({ kind, id, ...origin }) {
  const text = el("textarea", {
    name: "text",
    spellcheck: "false",
    required: "",
    placeholder: "1. 32-28 19-23 2. 37-32",
    "data-focus": "",
  });
  const memory = formMemory("transcript");
  const logged = id && (await callServer("as-sent", { kind, id }));
  const start = memory.ofThisEntry ?? (logged || memory.unsent) ?? { text: "" };
  text.value = start.text;
  text.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && node.requestSubmit(),
  );
  const onFiles = (files) => openFiles(files, readingOf(valuesOf(node)));
  const entered = () => ({ text: text.value, ...readingOf(valuesOf(node)) });
  const send = () =>
    openText({ ...entered(), made_from: logged?.id ? [logged.id] : [] }, origin, () =>
      memory.keepAsSent(entered()),
    );
  const node = form(
    { class: "narrow", oninput: () => memory.keep(entered()) },
    send,
    heading(
      t("Rule on a game"),
      t(
        "Paste a transcript, or drop files anywhere on the page: PDN, move lists, JSON, zip, gz, bz2 or xz.",
      ),
    ),
    logged?.id &&
      el(
        "p",
        { class: "remark" },
        t("The edited text takes the place of this game's record in the log."),
      ),
    field(t("Transcript"), text),
    readingControls(start),
    el(
      "div",
      { class: "bar" },
      submit(t("Give a ruling")),
      fileButton(t("Choose files…"), onFiles, { multiple: "" }),
    ),
    el(
      "p",
      { class: "aside" },
      t("Only a paper score sheet?"),
      " ",
      link(t("Enter it on the board."), "board"),
    ),
  );
  return { node, onFiles };
}
