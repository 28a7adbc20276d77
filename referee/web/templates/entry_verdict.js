// Shows the verdict on the sheet, and the repairs that are offered.

import { el, refill } from "../../report/templates/dom.js";
import { findingCard } from "../../report/templates/findings.js";
import { statusWord, t } from "../../report/templates/words.js";
import { button } from "./parts.js";

export function createVerdict({ onPick, onSearch, onRepair }) {
  const line = el("p", { class: "verdict", role: "status" });
  const [cards, offers] = [el("div"), el("div", { class: "offers", "aria-live": "polite" })];

  function card({ index, finding, details, is_fault: isFault }, picked) {
    const node = findingCard(finding, details);
    if (isFault && index !== null && index !== picked) {
      node
        .querySelector(".finding-title")
        .append(button(t("Change this move"), () => onPick(index), { class: "link screen" }));
    }
    return node;
  }

  // Shows the verdict with its first fault, its warnings, and the findings on the current move.
  function show({ moves, picked }, view) {
    const first = view.findings.find((found) => found.is_fault);
    const isShown = (found) =>
      found === first ||
      found.index === (picked ?? moves.length - 1) ||
      found.finding.severity === "warning";
    const isNewFault = line.dataset.status === "legal" && view.status !== "legal";
    line.dataset.status = view.status;
    refill(line, statusWord(view.status), " ", view.summary);
    // On a phone the line is below the board, and may be off the screen.
    const isAtHead = document.activeElement.closest(".setup, .setting-up");
    if (isNewFault && !isAtHead) line.scrollIntoView({ block: "nearest" });
    refill(
      cards,
      view.remark && el("p", { class: "remark" }, view.remark),
      view.findings.filter(isShown).map((found) => card(found, picked)),
    );
    if (offers.dataset.text === view.file.text) return;
    offers.dataset.text = view.file.text;
    refill(
      offers,
      first &&
        moves.length > 0 &&
        el(
          "div",
          { class: "bar" },
          button(t("Look for a slip"), onSearch),
          el("span", { class: "faint" }, t("Was a move written down wrongly?")),
        ),
    );
  }

  // Lists the repairs that were found for `text`, unless the sheet has changed since.
  function showRepairs(found, text) {
    if (offers.dataset.text !== text) return;
    refill(
      offers,
      el("p", {}, found.conclusion),
      found.timed_out &&
        el(
          "p",
          { class: "warning" },
          t("The search ran out of time, so it may have missed a repair."),
        ),
      el(
        "div",
        { class: "offer-list" },
        found.repairs.map((repair) =>
          el(
            "div",
            { class: "offer" },
            el(
              "div",
              {},
              repair.edits.map((edit) => el("p", {}, edit)),
              el("p", { class: "faint" }, repair.slips),
            ),
            button(t("Apply"), () => onRepair(repair, text)),
          ),
        ),
      ),
    );
  }

  // Shows why the sheet could not be judged at all, and clears the earlier verdict.
  function showProblem(message) {
    delete line.dataset.status;
    delete offers.dataset.text;
    refill(line, el("span", { class: "error" }, message));
    refill(cards);
    refill(offers);
  }

  return {
    line,
    details: el("div", { class: "answer" }, cards, offers),
    show,
    showRepairs,
    showProblem,
  };
}
