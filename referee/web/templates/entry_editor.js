// The edits of the sheet on the Board tab. Each changes the model, and then the server says what to show.

import { t } from "../../report/templates/words.js";
import { pressIsOver } from "./entry_turns.js";
import { call } from "./server.js";
import { headFrom, headRequest, nextHead, withPlayers } from "./sheet_head.js";
import { AT_THE_END, blankSheet } from "./sheet_model.js";

// `screen` shows the head, a view, a problem in place of a view, or a note on the last edit.
export function createEditor(model, screen) {
  const sheet = () => model.state.sheet;
  const whole = () => ({ ...headRequest(sheet().head), moves: sheet().moves });
  const request = () => ({ ...whole(), picked: sheet().diagram ? 0 : sheet().picked, inserts: sheet().inserts });
  // The server's view of the present sheet. Null if there is none.
  let view = null;

  async function refresh() {
    view = null;
    try {
      view = await call("sheet", request());
    } catch (error) {
      return screen.showProblem(error.message);
    }
    await pressIsOver();
    return screen.show(view);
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
    const isSame = JSON.stringify(headFrom(head)) === JSON.stringify(headFrom(headRequest(sheet().head)));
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
    return look({ picked: index === null || index >= sheet().moves.length ? null : Math.max(0, index) });
  }

  function remove() {
    const { moves, picked } = sheet();
    if (picked === null) return undefined;
    return edit(() => ({ moves: moves.toSpliced(picked, 1), ...AT_THE_END }), t("Removed {move}.", { move: moves[picked] }));
  }

  function travel(step) {
    const { head } = sheet();
    step();
    return changed(head);
  }

  function setField(name, value) {
    const closesDiagram = name === "game" || name === "position";
    model.edit(({ head }) => ({ head: { ...head, [name]: value }, ...(closesDiagram && { diagram: null }) }), name);
    screen.note(name === "game" && sheet().moves.length > 0 && t("The moves are kept, and judged by these rules. New game clears them."));
  }

  // Shows the start, on which the set-up begins.
  async function setUp() {
    await look({ diagram: { pieces: [], turn: 0 } });
    const { pieces = [], turn = 0 } = view?.picture?.position ?? {};
    model.look({ diagram: { pieces, turn } });
    if (view) screen.show(view);
  }

  const setStart = ({ position, diagram }) => edit(({ head }) => ({ head: { ...head, position }, diagram }));

  return {
    view: () => view,
    refresh, write, pick, remove, setField, setUp, setStart,
    step: (count) => pick((sheet().picked ?? sheet().moves.length) + count),
    toggleInserting: () => look({ picked: sheet().picked, inserts: sheet().picked !== null && !sheet().inserts }),
    undo: () => travel(model.undo),
    redo: () => travel(model.redo),
    setPlayers: (names) => model.edit((before) => withPlayers(before, names), "players"),
    usualStart: () => setStart({ position: "", diagram: null }),
    startAnew: () => edit(({ head }) => blankSheet(nextHead(head)), t("This is a new sheet. Undo brings back the last one.")),
    areLegal: (tries) => call("sheet-tries", { ...request(), tries }),
    repairs: () => call("sheet-repairs", whole()),
    repair: (repair) => edit(() => ({ ...taken(repair.sheet), ...AT_THE_END }), ...repair.edits),
  };
}
