// The edits of the sheet on the Board tab. Each changes the model, and then the server says what to
// show.

import { t } from "../../report/templates/words.js";
import { otherParts } from "./entry_diagram.js";
import { pressIsOver } from "./entry_turns.js";
import { callServer } from "./server.js";
import { gameOf, headFrom, headRequest, nextHead } from "./sheet_head.js";
import { AT_THE_END, blankSheet } from "./sheet_model.js";

// Returns the functions that edit the sheet. `screen` shows the head, a view, a problem in place of
// a view, or a note on the last edit.
export function createEditor(model, screen) {
  const sheet = () => model.state.sheet;
  const wholeSheet = ({ head, moves } = sheet()) => ({ ...headRequest(head), moves });
  const request = () => ({
    ...wholeSheet(),
    picked: sheet().diagram ? 0 : sheet().picked,
    inserts: sheet().inserts,
  });
  // This is the server's view of the present sheet, or null if there is none.
  let view = null;

  async function refresh() {
    view = null;
    try {
      view = await callServer("sheet", request());
    } catch (error) {
      return screen.showProblem(error);
    }
    await pressIsOver();
    return screen.show(view);
  }

  // Returns the view, and asks for it again if the last request failed.
  async function ensureView() {
    if (!view) await refresh();
    return view;
  }

  // Shows an edit that was not made in the head's form, and brings that form up to date.
  function showEdit(headBefore, ...notes) {
    if (sheet().head !== headBefore) screen.showHead();
    screen.note(...notes);
    return refresh();
  }

  function edit(changeOf, ...notes) {
    const { head } = sheet();
    model.edit(changeOf);
    return showEdit(head, ...notes);
  }

  // Returns the parts to take from the server's sheet. The head is among them only if the server
  // has changed it, since the form may be in use.
  function partsToTake({ moves, ...head }) {
    const isSame =
      JSON.stringify(headFrom(head)) === JSON.stringify(headFrom(headRequest(sheet().head)));
    return isSame ? { moves } : { moves, head: headFrom(head) };
  }

  // Writes typed text on the sheet. `onWritten` is called as soon as the text is safe on the sheet.
  async function write(typed, onWritten = () => {}) {
    if (sheet().diagram) model.moveCursor({});
    const answer = await callServer("sheet-write", { ...request(), typed });
    onWritten();
    const cursor = { ...AT_THE_END, picked: answer.picked, inserts: answer.picked !== null };
    return edit(() => ({ ...partsToTake(answer.sheet), ...cursor }), ...answer.changes);
  }

  function moveCursor(cursor) {
    model.moveCursor(cursor);
    return showEdit(sheet().head);
  }

  function pick(index) {
    return moveCursor({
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

  // Undoes or redoes an edit, by calling `step`.
  function undoOrRedo(step) {
    const { head } = sheet();
    step();
    return showEdit(head);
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

  // Renames the players of a move list. Each keystroke renames the players as they were before the
  // first, so that a half-typed name cannot take over a line of someone else's.
  async function setPlayers(names) {
    const renamed = await callServer("sheet-rename", {
      ...wholeSheet(model.sheetBefore("players")),
      names,
    });
    model.edit(() => partsToTake(renamed), "players");
  }

  // Opens the set-up with the pieces of the sheet's start.
  async function setUp() {
    const start = await callServer("sheet", { ...wholeSheet(), picked: 0 });
    const { pieces = [], turn = 0 } = start.picture?.position ?? {};
    // A FEN has its move number only as it is written. A list's clauses may be written in French.
    const { head } = sheet();
    const isPdn = gameOf(head).is_pdn;
    const others = otherParts((isPdn ? head.position : start.position) ?? "", isPdn);
    return moveCursor({ diagram: { pieces, turn, others } });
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
      moveCursor({ picked: sheet().picked, inserts: sheet().picked !== null && !sheet().inserts }),
    dropClicks: () => showEdit(sheet().head),
    undo: () => undoOrRedo(model.undo),
    redo: () => undoOrRedo(model.redo),
    usualStart: () => setStart({ position: "", diagram: null }),
    startAnew: () =>
      edit(
        ({ head }) => blankSheet(nextHead(head)),
        t("This is a new sheet. Undo brings back the last one."),
      ),
    checkTries: (tries) => callServer("sheet-tries", { ...request(), tries }),
    repairs: () => callServer("sheet-repairs", wholeSheet()),
    repair: (repair) =>
      edit(() => ({ ...partsToTake(repair.sheet), ...AT_THE_END }), ...repair.edits),
  };
}
