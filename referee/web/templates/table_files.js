// The files of a tournament's table, which can be added and taken off. The log keeps them all.
// In the address, `runs` are the files that were added, and `without` those that were taken off.

import { el } from "../../report/templates/dom.js";
import { plural, t } from "../../report/templates/words.js";
import { fileButton, openFiles } from "./opening.js";
import { button } from "./parts.js";
import { go } from "./router.js";

const listed = (runs) => (runs ? runs.split(",") : []);
const except = (runs, others) =>
  [...new Set(runs)].filter((run) => !others.includes(run)).join(",");

export const runsOnTable = ({ runs, without }) => except(listed(runs), listed(without));

// A file that replaces an earlier one takes its place, and the table keeps all the rest.
export const addToTable = (files, fields) =>
  openFiles(files, {}, (opened, messages) => {
    const added = opened.map(({ run }) => run);
    const replaced = opened.flatMap((each) => each.replaced);
    return go(
      "tournament",
      {
        ...fields,
        runs: except([...listed(fields.runs), ...added], replaced),
        without: except(listed(fields.without), [...added, ...replaced]),
      },
      messages,
    );
  });

export function tableFiles({ fields, files, typed, apply }) {
  const without = listed(fields.without);
  const row = ({ run, name, first, games }) => {
    const isOff = without.includes(run);
    const change = () =>
      apply({ without: isOff ? except(without, [run]) : [...without, run].join(",") });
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
