// What an arbiter puts to the referee: a claim, the opponent's choice, a decision.
// Each panel gives fields that are added to those of the ruling on show.

import { el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { field, input, select } from "./parts.js";

const tick = (name, label, isOn) => el("label", { class: "tick" }, el("input", { type: "checkbox", name, checked: isOn ? "" : null }), label);

function claimPanel({ asked, players }, onShow) {
  const announced = field(t("Announced move"), input("move", asked.move));
  const kind = select("claim", [["draw", t("a draw")], ["time", t("a win on time")]], asked.claim);
  const claimant = select("by", [["", t("not stated")], ...players], asked.by);
  const adapt = () => { announced.hidden = kind.value !== "draw"; };
  kind.addEventListener("change", adapt);
  adapt();
  return {
    controls: [
      onShow.node,
      el("div", { class: "fields" }, field(t("Claim"), kind), field(t("Claimed by"), claimant), announced),
    ],
    action: t("Rule on the claim"),
    fields(values) {
      if (onShow.plies === null) throw new Error(t("The board shows a variation. Go to the position of the game itself."));
      return { claim: values.claim, ply: onShow.plies, after: null, by: values.by || null, move: values.claim === "draw" ? values.move : null };
    },
    withdrawn: asked.claim && { claim: null, ply: null, after: null, by: null, move: null },
  };
}

function choicePanel({ asked }) {
  const choices = [["", t("not stated")], ["stands", t("the move stands")], ["corrected", t("the move is corrected")]];
  return {
    controls: [
      field(t("The opponent's choice"), select("choice", choices, asked.choice)),
      tick("cautioned", t("The offender has been cautioned before in this game"), asked.cautioned),
    ],
    action: t("Rule on the choice"),
    fields: (values) => ({ choice: values.choice || null, cautioned: "cautioned" in values }),
    withdrawn: (asked.choice || asked.cautioned) && { choice: null, cautioned: false },
  };
}

function decisionPanel({ asked, results }) {
  const reason = input("reason", asked.reason);
  const reasonField = field(t("Reason"), reason);
  const result = select("result", [["", t("as referee rules")], ...results], asked.result);
  const adapt = () => {
    reason.required = result.value !== "";
    reasonField.hidden = !reason.required;
  };
  result.addEventListener("change", adapt);
  adapt();
  return {
    controls: [field(t("Result"), result), reasonField],
    action: t("Log the ruling"),
    fields: (values) => (values.result ? { result: values.result, reason: values.reason } : { result: null, reason: null }),
    withdrawn: asked.result && { result: null, reason: null },
  };
}

// Each is [label, a function that builds the panel]. `onShow` follows the position on the board.
export const panelsFor = (desk, onShow) => [
  desk.can_claim && [t("Claim"), () => claimPanel(desk, onShow)],
  desk.can_choose && [t("Opponent's choice"), () => choicePanel(desk)],
  [t("Arbiter's decision"), () => decisionPanel(desk)],
].filter(Boolean);
