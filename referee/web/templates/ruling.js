// One game with its ruling, and all that the arbiter can do about it.

import { download, el, refill } from "../../report/templates/dom.js";
import { gameSection } from "../../report/templates/game.js";
import { statusName, statusWord, t } from "../../report/templates/words.js";
import { nameField, panelsFor } from "./asking.js";
import { remarksOn } from "./opening.js";
import { button, field, form, input, link, localTime, submit } from "./parts.js";
import {
  amendAddressSoon,
  runWithProgress,
  goToScreen,
  currentAddress,
  screenOnShow,
  showNotices,
} from "./router.js";
import { callServer, StalePage } from "./server.js";
import { givingForm, standingRulingIds, successionNotes } from "./succession.js";

const STATE_NAMES = {
  "in-force": t("in force"),
  replaced: t("replaced"),
  withdrawn: t("withdrawn"),
  "no-effect": t("settles nothing"),
  unmatched: t("unmatched"),
};
export const rulingState = (state) => el("span", { class: `state ${state}` }, STATE_NAMES[state]);
export const rulingName = (id) => t("Ruling {id}", { id });

// Returns the word for a claim's outcome. An upheld claim is green only while it gives the game its
// result. `decision` is the arbiter's, if one is in force.
export function claimWord(
  { claim, state, result_text: result, is_overruled: isOverruled },
  decision,
) {
  if (claim !== "upheld") return statusWord(claim);
  if (isOverruled || (decision && decision.result !== result)) return statusWord("overruled");
  const isVoid = decision || ["withdrawn", "unmatched"].includes(state);
  return isVoid ? el("span", { class: "faint" }, statusName(claim)) : statusWord(claim);
}

function withdrawalForm(ruling, actions) {
  const problem = el("p", { class: "illegal", role: "alert" });
  const withdraw = ({ why, who }) =>
    actions.send(
      problem,
      () => actions.withdraw(ruling.id, why, who),
      () => actions.showWithdrawn(ruling.id),
    );
  return form(
    { class: "withdrawing" },
    withdraw,
    el("p", {}, el("b", {}, rulingName(ruling.id)), " – ", ruling.reason),
    field(t("Why it is withdrawn"), input("why")),
    nameField(t("Who withdraws it"), "who", { required: "" }),
    problem,
    el("div", { class: "bar" }, el("button", {}, t("Withdraw"))),
  );
}

function panelForms(panel, actions, close) {
  const problem = el("p", { class: "illegal", role: "alert" });
  const rule = (values) =>
    actions.send(
      problem,
      () => actions.rule({ ...panel.fields(values), arbiter: values.arbiter }),
      actions.showRuling,
    );
  const asking = form(
    {},
    rule,
    panel.controls,
    nameField(t("Arbiter's name"), "arbiter"),
    problem,
    el("div", { class: "bar" }, submit(panel.action), button(t("Cancel"), close)),
  );
  return el(
    "div",
    { class: "panel", onkeydown: (event) => event.key === "Escape" && close() },
    asking,
    panel.ruling && withdrawalForm(panel.ruling, actions),
  );
}

// Returns a button for each panel, and the place where the panels open.
function panelButtons(panels, actions) {
  const place = el("div");
  const buttons = panels.map(([label, build]) => {
    const close = () => {
      refill(place);
      for (const other of buttons) other.ariaExpanded = "false";
      node.focus();
    };
    const node = button(
      label,
      () => {
        const wasOpen = node.ariaExpanded === "true";
        close();
        if (wasOpen) return;
        node.ariaExpanded = "true";
        refill(place, panelForms(build(), actions, close));
        place.querySelector("select").focus();
      },
      { "aria-expanded": "false" },
    );
    return node;
  });
  return { buttons, place };
}

// Draws the screen as things stand now, and says what has changed. What was typed stays.
async function showChange(message) {
  const buttons = () => [...document.querySelectorAll(".tools [aria-expanded]")];
  const controls = () => [...document.querySelectorAll(".panel [name]")];
  const label = buttons().find((each) => each.ariaExpanded === "true")?.textContent;
  const typed = new Map(controls().map(({ name, value, checked }) => [name, { value, checked }]));
  await goToScreen(currentAddress().name, currentAddress().fields, [message]);
  buttons()
    .find((each) => each.textContent === label)
    ?.click();
  for (const control of controls().filter(({ name }) => typed.has(name))) {
    Object.assign(control, typed.get(control.name)).dispatchEvent(new Event("change"));
  }
  const reason = typed.get("reason")?.value;
  if (reason && controls().every(({ name }) => name !== "reason")) {
    showNotices(message, t("The reason that you typed: {reason}", { reason }));
  }
  scrollTo(0, 0);
}

// Does `work`, or redraws the page if it is out of date. Any other failure is shown in `problem`,
// if that is given.
function send(problem, work, done) {
  const screen = screenOnShow();
  async function nextStep() {
    try {
      const answer = await work();
      return () => done(answer);
    } catch (error) {
      if (!(error instanceof StalePage) || screenOnShow() !== screen) throw error;
      return () => showChange(error.message);
    }
  }
  const fail = problem
    ? (message) => {
        problem.textContent = message;
      }
    : undefined;
  return runWithProgress(nextStep, (step) => step(), fail);
}

const resultWords = (result) => (result ? t("Result {result}", { result }) : t("No result"));

// Returns the line with the claim, the result and the ruling's state. `shown` is the ruling on
// show, if the screen is that of a ruling.
function outcomeLine({ ruling: { claim }, result_text: result, claim: heard }, desk, shown) {
  const decision = desk.rulings.find(({ settles }) => settles.includes("decision"));
  const isVoid = ["replaced", "withdrawn", "unmatched"].includes(shown?.state);
  return el(
    "p",
    { class: "outcome screen" },
    claim &&
      el(
        "span",
        {},
        t("Claim"),
        " ",
        claimWord({ ...heard, claim, state: shown?.state, result_text: result }, decision),
      ),
    el(isVoid ? "s" : "b", {}, resultWords(result)),
    shown && shown.state !== "no-effect" && rulingState(shown.state),
    shown && el("span", { class: "faint" }, t("Ruled {time}", { time: localTime(shown.ruled) })),
    !desk.is_logged &&
      el("span", { class: "faint" }, t("Not in the log: kept until referee stops")),
  );
}

function otherRulings(desk, shown, origin) {
  const others = desk.rulings
    .filter((ruling) => ruling !== shown)
    .map(({ id, ruled, asked, result, state }) =>
      el(
        "li",
        {},
        link(rulingName(id), "ruling", { id, ...origin }),
        el("span", { class: "faint" }, localTime(ruled)),
        asked.claim && el("span", {}, t("Claim")),
        (result || asked.result) && el("b", {}, resultWords(result)),
        asked.arbiter && el("bdi", {}, asked.arbiter),
        rulingState(state),
      ),
    );
  return (
    others.length > 0 &&
    el(
      "details",
      { class: "rulings", open: shown && !shown.outdated ? null : "" },
      el("summary", {}, shown ? t("Other rulings on this game") : t("Rulings on this game")),
      el("ul", {}, others),
    )
  );
}

// Returns the buttons that print and download.
function outputButtons(subject, seen, desk, actions) {
  const saving = (label, name, job, more) =>
    button(label, () => send(null, () => callServer(job, { ...subject, ...more }), download), {
      "aria-label": name,
    });
  const onPrint = () =>
    send(
      null,
      () => callServer("ruling-to-print", { ...subject, seen }),
      async (kept) => {
        if (subject.kind === "game") await actions.showRuling(kept);
        if (screenOnShow().node) print();
      },
    );
  return el(
    "span",
    { class: "group" },
    button(t("Print"), onPrint),
    el("span", { class: "faint", "aria-hidden": "true" }, t("Download")),
    saving(t("Ruling"), t("Download ruling"), "ruling-file", { seen }),
    desk.has_certificate && saving(t("Certificate"), t("Download certificate"), "certificate"),
    saving(t("Transcript"), t("Download transcript"), "transcript"),
  );
}

// Returns the links back to the `list` or the `table` from which the game was opened.
function waysBack({ runs, list, table }) {
  const fieldsOf = (query) => Object.fromEntries(new URLSearchParams(query));
  return (
    (runs || table) &&
    el(
      "p",
      { class: "screen ways-back" },
      runs && link(t("All games"), "files", { runs, ...fieldsOf(list) }),
      table && link(t("Tournament table"), "tournament", fieldsOf(table)),
    )
  );
}

// Builds the screen of one game. `kind` is "game" for a logged verdict, and "ruling" for a ruling
// as it was given.
export async function rulingScreen(kind, { id, ply, runs, list, table, records }) {
  const [subject, origin] = [
    { kind, id },
    { runs, list, table },
  ];
  const { view, desk } = await callServer("case", { ...subject, records: records?.split(",") });
  const seen = standingRulingIds(desk);
  const shown =
    kind === "ruling"
      ? desk.rulings.find((ruling) => ruling.id === `${view.ruling.logged.id}`)
      : undefined;
  const onShow = { plies: null, node: el("p", { class: "on-show", "aria-live": "polite" }) };
  let isDrawn = false;
  const onPly = (plies, place) => {
    onShow.plies = plies;
    onShow.node.textContent =
      plies === null
        ? t("The board shows a variation. Go to the position of the game itself.")
        : t("The claim is made in the position on the board: {place}.", { place });
    if (isDrawn) amendAddressSoon({ ply: plies });
  };
  const article = gameSection(view, { ply: /^\d+$/.test(ply) ? Number(ply) : undefined, onPly });
  isDrawn = true;

  const actions = {
    send,
    rule: (fields) => callServer("rule", { ...subject, ...fields, seen }),
    showRuling: (kept) => goToScreen("ruling", { id: kept.id, ...origin }, remarksOn(kept)),
    withdraw: (ruling, reason, arbiter) =>
      callServer("withdraw", { ruling, reason, arbiter, seen }),
    showWithdrawn: (ruling) =>
      goToScreen(desk.game ? "game" : "ruling", { id: desk.game ?? ruling, ...origin }),
  };
  // A record that is gone takes no more rulings, but the one on show can still be withdrawn.
  const isGone = desk.successor?.is_gone;
  const { buttons, place } = panelButtons(isGone ? [] : panelsFor(desk, onShow, shown), actions);
  const canWithdraw = shown && shown.state !== "withdrawn" && (isGone || desk.records);
  const stray =
    canWithdraw &&
    el(
      "div",
      { class: "panel" },
      desk.records?.length > 0 && givingForm(shown, desk.records, actions),
      withdrawalForm(shown, actions),
    );
  const asButton = { class: "button" };
  article
    .querySelector("header")
    .after(
      el(
        "div",
        { class: "bar tools" },
        el(
          "span",
          { class: "group" },
          buttons,
          view.verdict.status !== "legal" &&
            link(t("Repair"), "repairs", { ...subject, ...origin }, asButton),
          kind === "game" && link(t("Compare"), "compare", { a: id }, asButton),
          link(t("Edit"), "", { ...subject, ...origin }, asButton),
        ),
        outputButtons(subject, seen, desk, actions),
      ),
    );
  article.querySelector("header").append(outcomeLine(view, desk, shown));
  article
    .querySelector(".account")
    .prepend(
      el(
        "div",
        { class: "at-hand" },
        desk.caveat && el("p", { class: "remark" }, desk.caveat),
        shown?.outdated &&
          el(
            "p",
            { class: "remark outdated screen" },
            shown.outdated,
            desk.game &&
              !desk.successor &&
              link(t("The game as it stands now"), "game", { id: desk.game, ...origin }),
          ),
        el("div", { class: "screen" }, place, stray, otherRulings(desk, shown, origin)),
      ),
    );
  const node = [waysBack(origin), successionNotes(subject, desk, origin), article];
  return { title: view.names, node };
}
