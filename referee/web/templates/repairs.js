// The repairs of one game. Each can be seen on the board before it is applied.

import { download, el, refill } from "../../report/templates/dom.js";
import { createViewer } from "../../report/templates/viewer.js";
import { t } from "../../report/templates/words.js";
import { openText } from "./opening.js";
import { button, heading, link } from "./parts.js";
import { amendAddress } from "./router.js";
import { callServer } from "./server.js";

export async function repairsScreen({ kind, id, preview, timeout, ...origin }) {
  const found = await callServer("repairs", { kind, id, timeout });
  const picture = el("div");
  let chosen = found.repairs[Number(preview) - 1] ?? found.repairs[0];
  const show = (repair) => {
    chosen = repair;
    refill(
      picture,
      repair.view.board &&
        createViewer(repair.view.board, repair.view.line, { ply: repair.ply }).node,
    );
  };
  const choices = found.repairs.map((repair, at) =>
    el(
      "label",
      { class: "tick repair" },
      el("input", {
        type: "radio",
        name: "repair",
        checked: repair === chosen ? "" : null,
        onchange: () => {
          amendAddress({ preview: at + 1 });
          show(repair);
        },
      }),
      el(
        "span",
        {},
        repair.edits.map((edit) => el("p", {}, edit)),
        el("p", { class: "faint" }, repair.slips),
      ),
    ),
  );
  if (chosen) show(chosen);
  const longer =
    found.timed_out &&
    !timeout &&
    link(
      t("Search for a minute"),
      "repairs",
      { kind, id, timeout: 60, ...origin },
      { class: "button" },
    );
  const fields = { made_from: found.game ? [found.game] : [], is_same_game: true };
  const apply = () => openText({ text: chosen.file.text, ...fields }, origin);
  const node = [
    el("p", { class: "screen" }, link(t("Back to the game"), kind, { id, ...origin })),
    heading(
      found.names ? t("Repairs: {names}", { names: found.names }) : t("Repairs"),
      found.headline,
    ),
    el(
      "div",
      { class: "beside" },
      el(
        "div",
        {},
        el("p", {}, found.conclusion),
        found.timed_out &&
          el(
            "p",
            { class: "warning" },
            t("The search ran out of time, so it may have missed a repair."),
          ),
        choices.length > 0 &&
          el("div", { role: "radiogroup", "aria-label": t("Repairs") }, choices),
        el(
          "div",
          { class: "bar" },
          chosen && button(t("Apply this repair"), apply, { class: "primary" }),
          chosen && button(t("Download"), () => download(chosen.file)),
          longer,
        ),
        chosen &&
          el(
            "p",
            { class: "faint" },
            t("The repaired game takes the original's place, with each change noted in it."),
          ),
      ),
      picture,
    ),
  ];
  return { title: t("Repairs"), node };
}
