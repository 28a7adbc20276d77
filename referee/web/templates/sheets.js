// Asks for the two score sheets of one game. What is entered is kept until it is compared.

import { el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { comparisonView, SHEET_TITLES } from "./comparison.js";
import {
  fileButton,
  readingControls,
  readingOf,
  remarksOn,
  sendFile,
  takeDrops,
} from "./opening.js";
import { field, form, heading, submit, valuesOf } from "./parts.js";
import { openAsking } from "./replacing.js";
import { runWithProgress, formMemory, goToScreen } from "./router.js";
import { callServer } from "./server.js";

// Returns the input for one sheet: a `text`, or a `file` as {name, bytes}, whose bytes are an array
// of numbers. `logged` is the game of the log that it began as.
function sheetInput(side, { text: given = "", file: chosen = null }, logged, onChange) {
  const text = el(
    "textarea",
    { name: side, spellcheck: "false", oninput: () => hold(null) },
    given,
  );
  const fileName = el("span", { class: "faint" });
  let file = null;

  function hold(held) {
    file = held;
    Object.assign(text, { required: !file, placeholder: file?.name ?? "" });
    fileName.textContent = file?.name ?? "";
  }

  const take = (taken) =>
    runWithProgress(
      () => taken.arrayBuffer(),
      (bytes) => {
        text.value = "";
        hold({ name: taken.name, bytes: [...new Uint8Array(bytes)] });
        onChange();
      },
    );

  async function send(reading) {
    const { game, options } = logged ?? {};
    const isAsLogged =
      text.value === logged?.text && JSON.stringify(reading) === JSON.stringify({ game, options });
    if (isAsLogged) return { first: logged.id };
    // The two sheets' files may have one name, and neither replaces the other.
    const keeping = { ...reading, replace: "none" };
    const edited = { text: text.value, made_from: logged?.id ? [logged.id] : [] };
    const opened = await (file
      ? sendFile(new File([new Uint8Array(file.bytes)], file.name), keeping)
      : openAsking((answer) => callServer("open", { ...edited, ...reading, ...answer })));
    if (!opened) return null;
    if (opened.games !== 1) {
      throw new Error(
        t("{sheet} holds several games. Open its file, go to the game, and press Compare there.", {
          sheet: SHEET_TITLES[side],
        }),
      );
    }
    return opened;
  }

  hold(chosen);
  const node = el(
    "div",
    {},
    field(SHEET_TITLES[side], text),
    el(
      "div",
      { class: "bar" },
      fileButton(t("Choose a file…"), ([taken]) => take(taken)),
      fileName,
    ),
  );
  return {
    node,
    take,
    send,
    entered: () => ({ text: text.value, file }),
    isEmpty: () => !file && text.value.trim() === "",
  };
}

async function loggedSheet(id) {
  const sent = await callServer("as-sent", { kind: "game", id });
  return { ...sent, id, text: sent.text.replace(/\r\n?/g, "\n") };
}

async function askForSheets(ids) {
  const logged = await Promise.all(ids.map((id) => id && loggedSheet(id)));
  const memory = formMemory("compare");
  const unsent = ids.some(Boolean) ? null : memory.unsent;
  const start = memory.ofThisEntry ?? unsent ?? { sheets: logged, reading: logged[0] };
  const entered = () => ({
    sheets: sheets.map((sheet) => sheet.entered()),
    reading: readingOf(valuesOf(node)),
  });
  const keep = () => memory.keep(entered());
  const sheets = ["a", "b"].map((side, at) =>
    sheetInput(side, start.sheets[at] ?? {}, logged[at], keep),
  );

  function takeFiles(files, target) {
    if (files.length === 2) return sheets.forEach((sheet, at) => sheet.take(files[at]));
    if (files.length === 1 && target) return target.take(files[0]);
    return runWithProgress(() =>
      Promise.reject(new Error(t("Drop one file on its sheet, or two files anywhere."))),
    );
  }

  const compare = (values) =>
    runWithProgress(
      async () => [
        await sheets[0].send(readingOf(values)),
        await sheets[1].send(readingOf(values)),
      ],
      ([a, b]) => {
        if (!a || !b) return undefined;
        memory.keepAsSent(entered());
        return goToScreen("compare", { a: a.first, b: b.first }, [
          ...new Set([a, b].flatMap(remarksOn)),
        ]);
      },
    );
  const node = form(
    { oninput: keep },
    compare,
    heading(
      t("Compare two score sheets"),
      t(
        "Paste or drop each player's sheet of the same game. Where one has a slip, the other may mend it.",
      ),
    ),
    el(
      "div",
      { class: "pair" },
      sheets.map((sheet) => sheet.node),
    ),
    readingControls(start.reading),
    el("div", { class: "bar" }, submit(t("Compare"))),
  );
  for (const sheet of sheets) takeDrops(sheet.node, (files) => takeFiles(files, sheet));
  return {
    node,
    onFiles: (files) =>
      takeFiles(
        files,
        sheets.find((sheet) => sheet.isEmpty()),
      ),
  };
}

export async function sheetsScreen({ a, b, edit }) {
  const screen =
    a && b && !edit ? { node: await comparisonView({ a, b }) } : await askForSheets([a, b]);
  return { title: t("Two score sheets"), ...screen };
}
