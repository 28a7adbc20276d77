// Shows what has replaced the record on show, and the form that gives an unmatched ruling to a
// record.

import { el, refill } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { nameField } from "./asking.js";
import { openText } from "./opening.js";
import { button, field, form, link, select, submit } from "./parts.js";
import { runWithProgress } from "./router.js";
import { callServer } from "./server.js";

// Returns the ids of a game's unwithdrawn rulings. The server acts only if they are unchanged.
export const standingRulingIds = ({ rulings }) =>
  rulings.filter(({ state }) => state !== "withdrawn").map(({ id }) => id);

function replacedNote(subject, { is_edited: isEdited, game, run }, origin) {
  const putBack = () =>
    runWithProgress(
      () => callServer("as-sent", subject),
      ({ id, ...sent }) => openText({ ...sent, made_from: [id] }, origin),
    );
  return el(
    "p",
    {},
    isEdited
      ? t("This record has been replaced by a text that was made from it.")
      : t("This record's file has been replaced by a later one."),
    game && link(t("The game as it stands now"), "game", { id: game, ...origin }),
    run && link(t("Show the new file"), "files", { runs: run }),
    isEdited && game && button(t("Put this text back"), putBack, { class: "link" }),
  );
}

export function successionNotes(subject, { game, successor, earlier, unmatched }, origin) {
  return el(
    "div",
    { class: "screen" },
    el(
      "div",
      { class: "notices" },
      successor && replacedNote(subject, successor, origin),
      unmatched.map(({ id, summary }) =>
        el(
          "p",
          {},
          t("No record of this file takes this ruling, so it does not count."),
          " ",
          summary,
          link(t("Give ruling {id} to a record", { id }), "ruling", {
            id,
            records: game,
            ...origin,
          }),
        ),
      ),
    ),
    earlier.length > 0 &&
      el(
        "p",
        { class: "ways-back" },
        earlier.map((id) => link(t("The text that this one replaced"), "game", { id, ...origin })),
      ),
  );
}

// Returns the form that moves a ruling to a record. `records` are pairs of an id and a name. None
// of several starts as chosen.
export function givingForm(ruling, records, actions) {
  const choices = [["", t("choose…")], ...records];
  const record = select("record", choices, records.length === 1 && records[0][0], { required: "" });
  const [standing, problem] = [el("div"), el("p", { class: "illegal", role: "alert" })];
  let seen = Promise.resolve([]);

  // Shows the chosen record's own rulings, which the one given may replace, and returns their ids.
  async function lookAt(id) {
    const { desk } = await callServer("case", { kind: "game", id });
    const inForce = desk.rulings.filter(({ state }) => state === "in-force");
    if (record.value === id) {
      refill(
        standing,
        inForce.map(({ summary }) =>
          el("p", { class: "remark" }, t("Now in force: {ruling}", { ruling: summary })),
        ),
      );
    }
    return standingRulingIds(desk);
  }

  function look() {
    refill(standing);
    seen = record.value ? lookAt(record.value) : Promise.resolve([]);
    runWithProgress(() => seen);
  }

  record.addEventListener("change", look);
  look();
  const give = async ({ giver }) =>
    callServer("give", {
      ruling: ruling.id,
      record: record.value,
      arbiter: giver,
      seen: await seen,
    });
  return form(
    {},
    (values) => actions.send(problem, () => give(values), actions.showRuling),
    el(
      "p",
      {},
      t("The same is ruled on the record that you choose, and this ruling is withdrawn."),
    ),
    field(t("Record"), record),
    standing,
    nameField(t("Arbiter's name"), "giver", { required: "" }),
    problem,
    el("div", { class: "bar" }, submit(t("Give it to this record"))),
  );
}
