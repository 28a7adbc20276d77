// The score sheet on the Board tab, with its earlier versions. Nothing here knows a rule.
//
// A sheet is {head, moves, picked, inserts, diagram}. `head` has the fields of the form above the
// board. The next move replaces the one at `picked`, or goes before it if it `inserts`; with none
// picked it goes last. `diagram` has the pieces while a position is being set up by clicks.
// `logged` is the id of the game as which the sheet was last ruled on.

import { blankHead } from "./sheet_head.js";
import { isReloaded, remember, replaceAddressSoon } from "./router.js";

const STORE = "referee-sheet";
const MOST_UNDOS = 100;
export const AT_THE_END = { picked: null, inserts: false, diagram: null };

export const blankSheet = (head) => ({ head, moves: [], logged: null, ...AT_THE_END });

// In an address, semicolons separate the moves.
const escapeMove = (move) => move.replace(/[%;]/g, encodeURIComponent);
const unescapeMove = (move) => move.replace(/%25|%3B/g, decodeURIComponent);

const fieldsOf = ({ head, moves, picked, inserts }, typed) => ({
  ...head,
  moves: moves.map(escapeMove).join(";"),
  [inserts ? "before" : "picked"]: picked,
  typed,
});

function sheetIn({ moves: written = "", picked, before, ...head }) {
  const moves = written.split(";").filter(Boolean).map(unescapeMove);
  const place = Number(before ?? picked);
  const cursor = place in moves ? { picked: place, inserts: before !== undefined } : {};
  return { ...blankSheet({ ...blankHead(), ...head }), moves, ...cursor };
}

const isSame = (one, other) =>
  JSON.stringify([one.head, one.moves]) === JSON.stringify([other.head, other.moves]);

// Returns the model of this tab's sheet. A browser tab has one sheet, in its session storage, and
// the address is a copy of it. An address from elsewhere, such as a bookmark or an earlier page of
// the history, is one more edit to undo.
export function openSheet({ typed = "", ...fields }) {
  const stored = JSON.parse(sessionStorage.getItem(STORE));
  const state = stored ?? { sheet: sheetIn(fields), typed, past: [], future: [] };
  // This has the field last typed into, and the sheet before that, since one field's keystrokes are
  // one edit.
  let run = null;

  function save() {
    sessionStorage.setItem(STORE, JSON.stringify(state));
    replaceAddressSoon(state.page, fieldsOf(state.sheet, state.typed));
  }

  const isTypingInto = (field) => field !== null && run?.field === field;
  const sheetBefore = (field) => (isTypingInto(field) ? run.before : state.sheet);

  // Makes an edit that can be undone. `changeOf` returns the changed parts of a sheet.
  function edit(changeOf, field = null) {
    const before = sheetBefore(field);
    const after = { ...state.sheet, ...changeOf(before) };
    if (!isTypingInto(field) && !isSame(before, after)) {
      Object.assign(state, { past: [...state.past, before].slice(-MOST_UNDOS), future: [] });
      run = { field, before };
    }
    state.sheet = after;
    save();
  }

  // Moves the cursor. That is no edit, so it cannot be undone.
  function moveCursor(cursor) {
    state.sheet = { ...state.sheet, ...AT_THE_END, ...cursor };
    run = null;
    save();
  }

  // Undoes or redoes an edit, by taking a sheet `from` one stack and adding this one `to` the
  // other.
  function undoOrRedo(from, to) {
    if (state[from].length === 0) return;
    state[to].push(state.sheet);
    state.sheet = state[from].pop();
    moveCursor({ diagram: state.sheet.diagram });
  }

  function setTyped(text) {
    state.typed = text;
    save();
  }

  function setLogged(id) {
    state.sheet = { ...state.sheet, logged: id };
    save();
  }

  const isFromElsewhere =
    stored &&
    Object.keys(fields).length > 0 &&
    stored.page !== history.state?.page &&
    !isReloaded();
  state.page = history.state?.page ?? `${Math.random()}`;
  remember({ page: state.page });
  if (isFromElsewhere) {
    state.typed = typed;
    edit(() => sheetIn(fields));
  }
  save();
  return {
    state,
    sheetBefore,
    edit,
    moveCursor,
    setTyped,
    setLogged,
    undo: () => undoOrRedo("past", "future"),
    redo: () => undoOrRedo("future", "past"),
  };
}
