// Asks before a file or a text replaces games in the log, and says which files have been replaced.

import { el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { button, link } from "./parts.js";

// Asks the user, and returns the id of the upload to replace, "none" to keep all, or "" to cancel.
function askWhatToReplace(choices, name) {
  const answer = (label, value, attributes) =>
    button(label, () => dialog.close(`${value}`), attributes);
  const dialog = el(
    "dialog",
    { class: "screen", "aria-labelledby": "question" },
    el(
      "h2",
      { id: "question" },
      name ? t("The log already has a file called {name}", { name }) : t("Is this the same game?"),
    ),
    choices.map(({ id, games, more }) =>
      el(
        "section",
        {},
        el("p", {}, t("If you replace it, these records leave the log:")),
        el(
          "ul",
          {},
          games.map((game) => el("li", {}, game)),
          more > 0 && el("li", {}, t("and {count} more", { count: more })),
        ),
        answer(t("Replace"), id),
      ),
    ),
    el(
      "div",
      { class: "bar" },
      answer(choices.length > 1 ? t("Keep all") : t("Keep both"), "none", {
        class: "primary",
        autofocus: "",
      }),
      answer(t("Cancel"), ""),
    ),
  );
  const cancel = () => dialog.close("");
  window.addEventListener("popstate", cancel);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      window.removeEventListener("popstate", cancel);
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

// Calls `send` until the server has no question left. Returns null if the user cancels.
export async function openAsking(send, name) {
  let opened = await send({});
  while (opened.question) {
    const replace = await askWhatToReplace(opened.question, name);
    if (!replace) return null;
    opened = await send({ replace });
  }
  return opened;
}

// Returns the `runs` of an address with each replaced file's successor in its place.
function withSuccessors(runs, files) {
  const successors = new Map(files.map(({ run, successor }) => [run, successor]));
  return [...new Set(runs.split(",").map((run) => successors.get(run) ?? run))].join(",");
}

// Returns a notice for each replaced file of a screen, with a link to the screen as it is now.
export function replacedFiles(files, screen, fields) {
  const without = fields.without?.split(",") ?? [];
  const replaced = files.filter(({ run, successor }) => successor && !without.includes(run));
  return el(
    "div",
    { class: "notices" },
    replaced.map(({ name, first }) =>
      el(
        "p",
        {},
        t("{name} has been replaced by a later file.", { name: name || first }),
        link(
          t("Show the new file"),
          screen,
          { ...fields, runs: withSuccessors(fields.runs ?? "", replaced) },
          { class: "screen" },
        ),
      ),
    ),
  );
}
