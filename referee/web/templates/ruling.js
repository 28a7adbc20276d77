// One game with its ruling, and all that the arbiter can do about it.

import { download, el, refill } from "../../report/templates/dom.js";
import { gameSection } from "../../report/templates/game.js";
import { statusName, statusWord, t } from "../../report/templates/words.js";
import { panelsFor } from "./asking.js";
import { remarksOn } from "./opening.js";
import { button, field, form, input, link, localTime, submit } from "./parts.js";
import { amendSoon, attempt, go } from "./router.js";
import { call } from "./server.js";

const STATE_NAMES = {
  "in-force": t("in force"), replaced: t("replaced"), withdrawn: t("withdrawn"),
  "no-effect": t("settles nothing"), unmatched: t("unmatched"),
};
export const rulingState = (state) => el("span", { class: `state ${state}` }, STATE_NAMES[state]);
export const rulingName = (id) => t("Ruling {id}", { id });

// A good claim is green only while it gives the game its result. `decision` is the arbiter's, if one is in force.
export function claimWord({ claim, state, result_text: result, is_overruled: isOverruled }, decision) {
  if (claim !== "upheld") return statusWord(claim);
  if (isOverruled || (decision && decision.result !== result)) return statusWord("overruled");
  return decision || state === "withdrawn" ? el("span", { class: "faint" }, statusName(claim)) : statusWord(claim);
}

function panelForms(panel, desk, actions, close) {
  const problem = el("p", { class: "illegal", role: "alert" });
  const send = (work, done) => attempt(work, done, (message) => { problem.textContent = message; });
  const asking = form({},
    (values) => send(() => actions.rule({ ...panel.fields(values), arbiter: values.arbiter }), actions.showRuling),
    panel.controls,
    field(t("Arbiter's name"), input("arbiter", desk.rulings.find(({ asked }) => asked.arbiter)?.asked.arbiter)),
    problem,
    el("div", { class: "bar" }, submit(panel.action), button(t("Cancel"), close)));
  const { ruling } = panel;
  const withdrawing = ruling && form({ class: "withdrawing" },
    ({ why, who }) =>
      send(() => actions.withdraw(ruling.id, why, who), () => actions.showWithdrawn(ruling.id)),
    el("p", {}, el("b", {}, rulingName(ruling.id)), " – ", ruling.reason),
    field(t("Why it is withdrawn"), input("why")),
    field(t("Who withdraws it"), input("who")),
    el("div", { class: "bar" }, el("button", {}, t("Withdraw"))));
  return el("div", { class: "panel", onkeydown: (event) => event.key === "Escape" && close() }, asking, withdrawing);
}

// The buttons, and the place where each one's panel opens.
function panelButtons(panels, desk, actions) {
  const place = el("div");
  const buttons = panels.map(([label, build]) => {
    const close = () => {
      refill(place);
      for (const other of buttons) other.ariaExpanded = "false";
      node.focus();
    };
    const node = button(label, () => {
      const wasOpen = node.ariaExpanded === "true";
      close();
      if (wasOpen) return;
      node.ariaExpanded = "true";
      refill(place, panelForms(build(), desk, actions, close));
      place.querySelector("select").focus();
    }, { "aria-expanded": "false" });
    return node;
  });
  return { buttons, place };
}

const resultWords = (result) => (result ? t("Result {result}", { result }) : t("No result"));

// `shown` is the ruling on show, if the screen is that of a ruling.
function outcome({ ruling: { claim }, result_text: result, claim: heard }, desk, shown) {
  const decision = desk.rulings.find(({ settles }) => settles.includes("decision"));
  const isVoid = ["replaced", "withdrawn", "unmatched"].includes(shown?.state);
  return el("p", { class: "outcome screen" },
    claim && el("span", {}, t("Claim"), " ", claimWord({ ...heard, claim, state: shown?.state, result_text: result }, decision)),
    el(isVoid ? "s" : "b", {}, resultWords(result)),
    shown && shown.state !== "no-effect" && rulingState(shown.state),
    shown && el("span", { class: "faint" }, t("Ruled {time}", { time: localTime(shown.ruled) })),
    !desk.is_logged && el("span", { class: "faint" }, t("Not in the log: kept until referee stops")));
}

function otherRulings(desk, shown, origin) {
  const others = desk.rulings.filter((ruling) => ruling !== shown).map(({ id, ruled, asked, result, state }) => el("li", {},
    link(rulingName(id), "ruling", { id, ...origin }), el("span", { class: "faint" }, localTime(ruled)),
    asked.claim && el("span", {}, t("Claim")), (result || asked.result) && el("b", {}, resultWords(result)),
    asked.arbiter && el("bdi", {}, asked.arbiter), rulingState(state)));
  return others.length > 0 && el("details", { class: "rulings", open: shown && !shown.outdated ? null : "" },
    el("summary", {}, shown ? t("Other rulings on this game") : t("Rulings on this game")), el("ul", {}, others));
}

function outputs(subject, desk, onPrint) {
  const saving = (label, name, job) => button(label, () => attempt(() => call(job, subject), download), { "aria-label": name });
  return el("span", { class: "group" },
    button(t("Print"), onPrint),
    el("span", { class: "faint", "aria-hidden": "true" }, t("Download")),
    saving(t("Ruling"), t("Download ruling"), "ruling-file"),
    desk.has_certificate && saving(t("Certificate"), t("Download certificate"), "certificate"),
    saving(t("Transcript"), t("Download transcript"), "transcript"));
}

// `list` and `table` are the fields of the screen from which the game was opened.
function waysBack({ runs, list, table }) {
  const fieldsOf = (query) => Object.fromEntries(new URLSearchParams(query));
  return (runs || table) && el("p", { class: "screen ways-back" },
    runs && link(t("All games"), "files", { runs, ...fieldsOf(list) }),
    table && link(t("Tournament table"), "tournament", fieldsOf(table)));
}

// `kind` is "game" for a logged verdict, and "ruling" for a ruling as it was given.
export async function rulingScreen(kind, { id, ply, runs, list, table }) {
  const [subject, origin] = [{ kind, id }, { runs, list, table }];
  const { view, desk } = await call("case", subject);
  const shown = kind === "ruling" ? desk.rulings.find((ruling) => ruling.id === `${view.ruling.logged.id}`) : undefined;
  const onShow = { plies: null, node: el("p", { class: "on-show", "aria-live": "polite" }) };
  let isDrawn = false;
  const onPly = (plies, place) => {
    onShow.plies = plies;
    onShow.node.textContent = plies === null ? t("The board shows a variation. Go to the position of the game itself.")
      : t("The claim is made in the position on the board: {place}.", { place });
    if (isDrawn) amendSoon({ ply: plies });
  };
  const article = gameSection(view, { ply: /^\d+$/.test(ply) ? Number(ply) : undefined, onPly });
  isDrawn = true;

  const actions = {
    rule: (fields) => call("rule", { ...subject, ...fields }),
    showRuling: (kept) => go("ruling", { id: kept.id, ...origin }, remarksOn(kept)),
    withdraw: (ruling, reason, arbiter) => call("withdraw", { ruling, reason, arbiter }),
    showWithdrawn: (ruling) => go(desk.game ? "game" : "ruling", { id: desk.game ?? ruling, ...origin }),
  };
  // A printed sheet has a number, so a game's ruling is logged first.
  const onPrint = () => (shown ? print() : attempt(() => actions.rule({}), (kept) => actions.showRuling(kept).then(() => print())));
  const { buttons, place } = panelButtons(panelsFor(desk, onShow, shown), desk, actions);
  const asButton = { class: "button" };
  article.querySelector("header").after(el("div", { class: "bar tools" },
    el("span", { class: "group" }, buttons,
      view.verdict.status !== "legal" && link(t("Repair"), "repairs", subject, asButton),
      kind === "game" && link(t("Compare"), "compare", { a: id }, asButton),
      link(t("Edit"), "", subject, asButton)),
    outputs(subject, desk, onPrint)));
  article.querySelector("header").append(outcome(view, desk, shown));
  article.querySelector(".account").prepend(el("div", { class: "at-hand" },
    desk.caveat && el("p", { class: "remark" }, desk.caveat),
    shown?.outdated && el("p", { class: "remark outdated screen" }, shown.outdated,
      desk.game && link(t("The game as it stands now"), "game", { id: desk.game, ...origin })),
    el("div", { class: "screen" }, place, otherRulings(desk, shown, origin))));
  return { title: view.names, node: [waysBack(origin), article] };
}
