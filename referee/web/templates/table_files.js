// The files of a tournament's table, which can be added and taken off. The log keeps them all.
// In the address, `runs` are the files that were added, and `without` those that were taken off.

import { el } from "../../report/templates/dom.js";
import { plural, t } from "../../report/templates/words.js";
import { fileButton, openFiles } from "./opening.js";
import { button } from "./parts.js";
import { goToScreen } from "./router.js";

const splitRuns = (runs) => (runs ? runs.split(",") : []);
const joinRunsExcept = (runs, others) =>
  [...new Set(runs)].filter((run) => !others.includes(run)).join(",");

export const runsOnTable = ({ runs, without }) =>
  joinRunsExcept(splitRuns(runs), splitRuns(without));

// Judges files, and adds them to the table. One that replaces an earlier file takes its place.
export const addToTable = (files, fields) =>
  openFiles(files, {}, (opened, messages) => {
    const added = opened.map(({ run }) => run);
    const replaced = opened.flatMap((each) => each.replaced);
    return goToScreen(
      "tournament",
      {
        ...fields,
        runs: joinRunsExcept([...splitRuns(fields.runs), ...added], replaced),
        without: joinRunsExcept(splitRuns(fields.without), [...added, ...replaced]),
      },
      messages,
    );
  });

export function tableFiles({ fields, files, typed, apply }) {
  const without = splitRuns(fields.without);
  const row = ({ run, name, first, games }) => {
    const isOff = without.includes(run);
    const change = () =>
      apply({ without: isOff ? joinRunsExcept(without, [run]) : [...without, run].join(",") });
    return el(
      "li",
      {},
      el(isOff ? "s" : "b", {}, name || t("Entered at the desk")),
      el(
        "span",
        { class: "faint" },
        games > 1 ? `${plural("{count} game", "{count} games", games)}: ${first}…` : first,
      ),
      button(isOff ? t("Put back") : t("Take off"), change, { class: "link" }),
    );
  };
  const add = (chosen) => addToTable(chosen, typed());
  return el(
    "details",
    { open: without.length > 0 ? "" : null },
    el("summary", {}, t("Files")),
    el("ul", { class: "table-files" }, files.map(row)),
    el("div", { class: "bar" }, fileButton(t("Add files…"), add, { multiple: "" })),
  );
}
