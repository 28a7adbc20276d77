// The edits of the sheet on the Board tab. Each changes the model, and then the server says what to
// show.

import { t } from "../../report/templates/words.js";
import { otherParts } from "./entry_diagram.js";
import { pressIsOver } from "./entry_turns.js";
import { call } from "./server.js";
import { gameOf, headFrom, headRequest, nextHead } from "./sheet_head.js";
import { AT_THE_END, blankSheet } from "./sheet_model.js";

// `screen` shows the head, a view, a problem in place of a view, or a note on the last edit.
export function createEditor(model, screen) {
  const sheet = () => model.state.sheet;
  const whole = ({ head, moves } = sheet()) => ({ ...headRequest(head), moves });
  const request = () => ({
    ...whole(),
    picked: sheet().diagram ? 0 : sheet().picked,
    inserts: sheet().inserts,
  });
  // The server's view of the present sheet. Null if there is none.
  let view = null;

  async function refresh() {
    view = null;
    try {
      view = await call("sheet", request());
    } catch (error) {
      return screen.showProblem(error);
    }
    await pressIsOver();
    return screen.show(view);
  }

  // Gives the view, and asks for it again if the last request failed.
  async function ensureView() {
    if (!view) await refresh();
    return view;
  }

  // For an edit that is not made in the head's form, which must then follow it.
  function changed(headBefore, ...notes) {
    if (sheet().head !== headBefore) screen.showHead();
    screen.note(...notes);
    return refresh();
  }

  function edit(changeOf, ...notes) {
    const { head } = sheet();
    model.edit(changeOf);
    return changed(head, ...notes);
  }

  // The head is taken from the server only if that has changed it, since the form may be in use.
  function taken({ moves, ...head }) {
    const isSame =
      JSON.stringify(headFrom(head)) === JSON.stringify(headFrom(headRequest(sheet().head)));
    return isSame ? { moves } : { moves, head: headFrom(head) };
  }

  // `onWritten` is called as soon as the text is safe on the sheet.
  async function write(typed, onWritten = () => {}) {
    if (sheet().diagram) model.look({});
    const answer = await call("sheet-write", { ...request(), typed });
    onWritten();
    const cursor = { ...AT_THE_END, picked: answer.picked, inserts: answer.picked !== null };
    return edit(() => ({ ...taken(answer.sheet), ...cursor }), ...answer.changes);
  }

  function look(cursor) {
    model.look(cursor);
    return changed(sheet().head);
  }

  function pick(index) {
    return look({
      picked: index === null || index >= sheet().moves.length ? null : Math.max(0, index),
    });
  }

  function remove() {
    const { moves, picked } = sheet();
    if (picked === null) return undefined;
    return edit(
      () => ({ moves: moves.toSpliced(picked, 1), ...AT_THE_END }),
      t("Removed {move}.", { move: moves[picked] }),
    );
  }

  function travel(step) {
    const { head } = sheet();
    step();
    return changed(head);
  }

  function setField(name, value) {
    const closesDiagram = name === "game" || name === "position";
    model.edit(
      ({ head }) => ({ head: { ...head, [name]: value }, ...(closesDiagram && { diagram: null }) }),
      name,
    );
    screen.note(
      name === "game" &&
        sheet().moves.length > 0 &&
        t("The moves are kept, and judged by these rules. New game clears them."),
    );
  }

  // Each keystroke renames the players as they were before the first, so that a half-typed name
  // cannot take over a line of someone else's.
  async function setPlayers(names) {
    const renamed = await call("sheet-rename", { ...whole(model.sheetBefore("players")), names });
    model.edit(() => taken(renamed), "players");
  }

  // Opens the set-up with the pieces of the sheet's start.
  async function setUp() {
    const start = await call("sheet", { ...whole(), picked: 0 });
    const { pieces = [], turn = 0 } = start.picture?.position ?? {};
    // A FEN has its move number only as it is written. A list's clauses may be written in French.
    const { head } = sheet();
    const isPdn = gameOf(head).is_pdn;
    const others = otherParts((isPdn ? head.position : start.position) ?? "", isPdn);
    return look({ diagram: { pieces, turn, others } });
  }

  const setStart = ({ position, diagram }) =>
    edit(({ head }) => ({ head: { ...head, position }, diagram }));

  return {
    ensureView,
    refresh,
    write,
    pick,
    remove,
    setField,
    setPlayers,
    setUp,
    setStart,
    step: (count) => pick((sheet().picked ?? sheet().moves.length) + count),
    toggleInserting: () =>
      look({ picked: sheet().picked, inserts: sheet().picked !== null && !sheet().inserts }),
    dropClicks: () => changed(sheet().head),
    undo: () => travel(model.undo),
    redo: () => travel(model.redo),
    usualStart: () => setStart({ position: "", diagram: null }),
    startAnew: () =>
      edit(
        ({ head }) => blankSheet(nextHead(head)),
        t("This is a new sheet. Undo brings back the last one."),
      ),
    checkTries: (tries) => call("sheet-tries", { ...request(), tries }),
    repairs: () => call("sheet-repairs", whole()),
    repair: (repair) => edit(() => ({ ...taken(repair.sheet), ...AT_THE_END }), ...repair.edits),
  };
}
