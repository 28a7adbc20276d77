// The moves of the sheet, of which any can be picked, and its closing result.

import { el, refill } from "../../report/templates/dom.js";
import { sharesRow } from "../../report/templates/movelist.js";
import { t } from "../../report/templates/words.js";
import { field, select } from "./parts.js";

function moveWords([before, move, after]) {
  const aside = (text) => el("small", { class: "comment" }, text);
  return [before && aside(`${before} `), move, after && aside(` ${after}`)];
}

// Returns the list of moves and the field for the result. `onPick` is called with the index of a
// move, or with null for the place after the last one.
export function createSheetMoves({ onPick, onStep, onResult }) {
  const list = el("div", {
    class: "moves",
    role: "group",
    tabindex: 0,
    "aria-label": t("The moves"),
    onkeydown: step,
  });
  const result = select("tag.Result", [], null, { oninput: () => onResult(result.value) });
  let across = 1;

  function step(event) {
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -across,
      ArrowDown: across,
      Home: -Infinity,
      End: Infinity,
    };
    if (!(event.key in steps) || event.altKey) return;
    event.preventDefault();
    onStep(steps[event.key]);
  }

  function cell({ picked, inserts }, view, index) {
    const fault = view.findings.find((found) => found.index === index && found.is_fault);
    const isFoul = fault?.finding.severity === "violation";
    const classes = [
      "move",
      fault && (isFoul ? "foul" : "unread"),
      index > view.stop && "unplayed",
      inserts && index === picked && "follows",
    ];
    const attributes = {
      type: "button",
      class: classes.filter(Boolean).join(" "),
      tabindex: -1,
      "aria-current": index === picked && "step",
    };
    return el(
      "button",
      { ...attributes, onclick: () => onPick(index === picked ? null : index) },
      isFoul && el("span", { class: "sign", role: "img", "aria-label": t("illegal") }),
      moveWords(view.boxes[index].parts),
    );
  }

  function rowsOf(sheet, view) {
    const next = el(
      "button",
      {
        type: "button",
        class: "next",
        tabindex: -1,
        "aria-current": sheet.picked === null && "step",
        "aria-label": t("After the last move"),
        onclick: () => onPick(null),
      },
      "…",
    );
    const rows = [];
    view.boxes.forEach((box, index) => {
      if (!sharesRow(view.boxes[index - 1], box)) {
        const number = el("span", { class: "number" }, `${box.number}.`);
        rows.push(el("div", { class: "row" }, number, box.column > 0 && el("span")));
      }
      rows.at(-1).append(box.parts ? cell(sheet, view, index) : next);
    });
    return rows;
  }

  function show(sheet, view) {
    across = view.columns.length || 1;
    list.classList.toggle("paired", across > 1);
    const { scrollTop } = list;
    refill(
      list,
      across > 1 &&
        el(
          "div",
          { class: "row heading" },
          ["", ...view.columns].map((side) => el("span", {}, side)),
        ),
      rowsOf(sheet, view),
    );
    // The list scrolls no more than it must, so that a move stays under the pointer.
    const { offsetTop, offsetHeight } = list.querySelector("[aria-current]");
    list.scrollTop = Math.min(
      Math.max(scrollTop, offsetTop + 2 * offsetHeight - list.clientHeight),
      offsetTop - 2 * offsetHeight,
    );

    const written = sheet.head["tag.Result"] ?? "";
    const known = view.results.map(([token, words]) => [
      token,
      across > 1 ? `${token}: ${words}` : words,
    ]);
    const choices = new Map([["", t("none")], ...known]);
    refill(
      result,
      [...choices.set(written, choices.get(written) ?? written)].map(([value, label]) =>
        el("option", { value }, label),
      ),
    );
    result.value = written;
  }

  return { list, result: field(t("Result on the sheet"), result), show };
}
