// One game with its ruling, and all that the arbiter can do about it.

import { el, refill } from "../../report/templates/dom.js";
import { gameSection } from "../../report/templates/game.js";
import { statusWord, t } from "../../report/templates/words.js";
import { panelsFor } from "./asking.js";
import { remarksOn } from "./opening.js";
import { button, download, field, form, input, link, localTime, submit } from "./parts.js";
import { amendSoon, attempt, go } from "./router.js";
import { call } from "./server.js";

function panelForm(panel, desk, rule, close) {
  const problem = el("p", { class: "illegal", role: "alert" });
  const send = (fields) => attempt(() => rule.ask(fields()), rule.show, (message) => { problem.textContent = message; });
  return form({ class: "panel", onkeydown: (event) => event.key === "Escape" && close() },
    (values) => send(() => ({ ...panel.fields(values), arbiter: values.arbiter })),
    panel.controls,
    field(t("Arbiter's name"), input("arbiter", desk.asked.arbiter)),
    problem,
    el("div", { class: "bar" }, submit(panel.action),
      panel.withdrawn && button(t("Withdraw"), () => send(() => panel.withdrawn)),
      button(t("Cancel"), close)));
}

// The buttons, and the place where each one's panel opens.
function panelButtons(desk, onShow, rule) {
  const place = el("div");
  const buttons = panelsFor(desk, onShow).map(([label, build]) => {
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
      refill(place, panelForm(build(), desk, rule, close));
      place.querySelector("select").focus();
    }, { "aria-expanded": "false" });
    return node;
  });
  return { buttons, place };
}

function summary({ result, claim }) {
  return [
    claim && el("span", {}, t("Claim"), " ", statusWord(claim)),
    el("b", {}, result ? t("Result {result}", { result }) : t("No result")),
  ];
}

const outcome = (view, desk) => el("p", { class: "outcome screen" }, summary(view.ruling),
  desk.ruled && el("span", { class: "faint" }, t("Ruled {time}", { time: localTime(desk.ruled) })),
  !desk.is_logged && el("span", { class: "faint" }, t("Not in the log: kept until referee stops")));

function otherRulings(desk, runs) {
  const others = desk.rulings.map(({ id, ruled, arbiter, ...ruling }) => el("li", {},
    link(localTime(ruled), "ruling", { id, runs }), summary(ruling), arbiter && el("bdi", {}, arbiter)));
  return others.length > 0 && el("details", { class: "rulings", open: desk.ruled ? null : "" },
    el("summary", {}, desk.ruled ? t("Other rulings on this game") : t("Rulings on this game")), el("ul", {}, others));
}

function outputs(subject, desk) {
  const saving = (label, name, job) => button(label, () => attempt(() => call(job, subject), download), { "aria-label": name });
  return el("span", { class: "group" },
    button(t("Print"), () => print()),
    el("span", { class: "faint", "aria-hidden": "true" }, t("Download")),
    saving(t("Ruling"), t("Download ruling"), "ruling-file"),
    desk.has_certificate && saving(t("Certificate"), t("Download certificate"), "certificate"),
    saving(t("Transcript"), t("Download transcript"), "transcript"));
}

// `kind` is "game" for a logged verdict, and "ruling" for a ruling as it was given.
export async function rulingScreen(kind, { id, ply, runs }) {
  const subject = { kind, id };
  const { view, desk } = await call("case", subject);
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

  const { buttons, place } = panelButtons(desk, onShow, {
    ask: (fields) => call("rule", { ...subject, ...desk.asked, ...fields }),
    show: (kept) => go("ruling", { id: kept.id, runs }, remarksOn(kept)),
  });
  const asButton = { class: "button" };
  article.querySelector("header").after(el("div", { class: "bar tools" },
    el("span", { class: "group" }, buttons,
      view.verdict.status !== "legal" && link(t("Repair"), "repairs", subject, asButton),
      kind === "game" && link(t("Compare"), "compare", { a: id }, asButton),
      link(t("Edit"), "", subject, asButton)),
    outputs(subject, desk)));
  article.querySelector("header").append(outcome(view, desk));
  article.querySelector(".account").prepend(el("div", { class: "at-hand" },
    desk.caveat && el("p", { class: "remark" }, desk.caveat),
    el("div", { class: "screen" }, place, otherRulings(desk, runs))));
  const back = runs && el("p", { class: "screen" }, link(t("All games"), "files", { runs }));
  return { title: view.names, node: [back, article] };
}
