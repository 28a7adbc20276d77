// The panels in which an arbiter enters a claim, the opponent's choice or a decision. Each panel
// starts from what was `asked` in the ruling that it would replace or withdraw.

import { el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { field, input, select } from "./parts.js";

const NAME_STORE = "referee-arbiter";

const tick = (name, label, isOn) =>
  el(
    "label",
    { class: "tick" },
    el("input", { type: "checkbox", name, checked: isOn ? "" : null }),
    label,
  );

// Returns a field for an arbiter's name. It starts with the name last typed in this browser, and
// never with that on another arbiter's ruling.
export function nameField(label, name, attributes = {}) {
  const oninput = (event) => localStorage.setItem(NAME_STORE, event.target.value);
  return field(label, input(name, localStorage.getItem(NAME_STORE), { oninput, ...attributes }));
}

function claimPanel(asked, { players }, onShow) {
  const announced = field(t("Announced move"), input("move", asked.move));
  const kind = select(
    "claim",
    [
      ["draw", t("a draw")],
      ["time", t("a win on time")],
    ],
    asked.claim,
  );
  const claimant = select("by", [["", t("not stated")], ...players], asked.by);
  const adapt = () => {
    announced.hidden = kind.value !== "draw";
  };
  kind.addEventListener("change", adapt);
  adapt();
  return {
    controls: [
      onShow.node,
      el(
        "div",
        { class: "fields" },
        field(t("Claim"), kind),
        field(t("Claimed by"), claimant),
        announced,
      ),
    ],
    action: t("Rule on the claim"),
    fields(values) {
      if (onShow.plies === null)
        throw new Error(t("The board shows a variation. Go to the position of the game itself."));
      return {
        claim: values.claim,
        ply: onShow.plies,
        by: values.by || null,
        move: values.claim === "draw" ? values.move : null,
      };
    },
  };
}

function choicePanel(asked) {
  const choices = [
    ["", t("not stated")],
    ["stands", t("the move stands")],
    ["corrected", t("the move is corrected")],
  ];
  return {
    controls: [
      field(t("The opponent's choice"), select("choice", choices, asked.choice)),
      tick("cautioned", t("The offender has been cautioned before in this game"), asked.cautioned),
    ],
    action: t("Rule on the choice"),
    fields: (values) => ({ choice: values.choice || null, cautioned: "cautioned" in values }),
  };
}

function decisionPanel(asked, { results }) {
  const reason = input("reason", asked.reason);
  const reasonField = field(t("Reason"), reason);
  // The command takes other spellings of a result than those that are offered here.
  const isOffered = !asked.result || results.some(([token]) => token === asked.result);
  const choices = [
    ["", t("as referee rules")],
    ...results,
    ...(isOffered ? [] : [[asked.result, asked.result]]),
  ];
  const result = select("result", choices, asked.result);
  const warning = el(
    "p",
    { class: "remark" },
    t("This withdraws the arbiter's decisions on the game."),
  );
  const adapt = () => {
    warning.hidden = result.value !== "" || !asked.result;
    reason.required = result.value !== "";
    reasonField.hidden = !reason.required;
  };
  result.addEventListener("change", adapt);
  adapt();
  return {
    controls: [field(t("Result"), result), reasonField, warning],
    action: t("Log the ruling"),
    fields: (values) =>
      values.result
        ? { result: values.result, reason: values.reason }
        : { as_referee_rules: Boolean(asked.result) },
  };
}

// Returns [label, a function that builds the panel] for each panel that applies. `onShow` follows
// the position on the board. A panel's `ruling` is the one in force there, or else a claim that is
// on show.
export function panelsFor(desk, onShow, shown) {
  const builder = (name, build, otherwise) => () => {
    const ruling = desk.rulings.find(({ settles }) => settles.includes(name)) ?? otherwise;
    return { ...build(ruling?.asked ?? {}, desk, onShow), ruling };
  };
  const claimShown = shown?.asked.claim && shown.state !== "withdrawn" ? shown : undefined;
  return [
    desk.can_claim && [t("Claim"), builder("claim", claimPanel, claimShown)],
    desk.can_choose && [t("Opponent's choice"), builder("choice", choicePanel)],
    [t("Arbiter's decision"), builder("decision", decisionPanel)],
  ].filter(Boolean);
}
