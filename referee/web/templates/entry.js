// The Board tab: a score sheet that is edited by clicks and by typing. This puts its parts
// together.

import { download, el, refill } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { createEntryBoard } from "./entry_board.js";
import { createDiagramTools } from "./entry_diagram.js";
import { createEditor } from "./entry_editor.js";
import { createHeadForm } from "./entry_head.js";
import { createSheetMoves } from "./entry_moves.js";
import { waitForQueue, ignoreDoubleClicks, createQueue, watchPresses } from "./entry_turns.js";
import { createTyping } from "./entry_typing.js";
import { createVerdict } from "./entry_verdict.js";
import { openText } from "./opening.js";
import { button } from "./parts.js";
import { runWithProgress } from "./router.js";
import { NoAnswer } from "./server.js";
import { gameOf } from "./sheet_head.js";
import { openSheet } from "./sheet_model.js";

function promptFor({ moves, picked, inserts }, { place }) {
  if (picked === null) return t("Click or type {place}", { place });
  const move = moves[picked];
  return inserts
    ? t("Insert before {move}, as {place}", { place, move })
    : t("Replace {move} at {place}", { place, move });
}

// Returns whether two views offer the same moves. A pressed move still counts if only the players'
// names have changed since.
const isSameChoice = (one, other) =>
  one.index === other.index && one.legal_moves.length === other.legal_moves.length;

export async function entryScreen(fields) {
  if (fields.game && !gameOf(fields)) throw new Error(t("There is no such page."));
  await waitForQueue();
  const model = openSheet(fields);
  const sheet = () => model.state.sheet;
  const node = el("div", { class: "entry", tabindex: -1, onkeydown: onKey });
  const notes = el("div", { class: "notes", role: "status" });
  const note = (...texts) =>
    refill(
      notes,
      texts.filter(Boolean).map((text) => el("p", {}, text)),
    );
  const inTurn = createQueue(node, (message) =>
    refill(notes, el("p", { class: "error" }, message)),
  );
  const queued =
    (work) =>
    (...given) =>
      inTurn(() => work(...given));
  const editor = createEditor(model, {
    show,
    note,
    showHead: () => head.show(sheet().head),
    showProblem,
  });

  const action = (label, work, attributes) => button(label, () => inTurn(work), attributes);
  const buttons = {
    undo: action(t("Undo"), editor.undo, { "aria-keyshortcuts": "Control+Z", "data-repeats": "" }),
    redo: action(t("Redo"), editor.redo, { "aria-keyshortcuts": "Control+Y", "data-repeats": "" }),
    insert: action(t("Insert before"), editor.toggleInserting, { "aria-keyshortcuts": "Insert" }),
    remove: action(t("Remove"), editor.remove, { "aria-keyshortcuts": "Delete" }),
    illegible: action("?", () => editor.write("?"), {
      "aria-label": t("Illegible move"),
      title: t("Illegible move"),
    }),
    setUp: action(t("Set up a position"), setUp),
    startAnew: action(t("New game"), editor.startAnew),
  };
  const head = createHeadForm({ onField: setField, onPlayers }, [buttons.setUp, buttons.startAnew]);
  const typing = createTyping(model, { onText: (text) => board.filter(text), onPlay: play });
  const board = createEntryBoard({
    onSquare: queued(onSquareClick),
    onChoice: queued(onMoveChosen),
    checkTries: editor.checkTries,
  });
  const moves = createSheetMoves({
    onPick: queued(editor.pick),
    onStep: queued(editor.step),
    onResult: (value) => setField("tag.Result", value),
  });
  const verdict = createVerdict({
    onPick: queued(editor.pick),
    onSearch: queued(search),
    onRepair: queued(repair),
  });
  const tools = createDiagramTools({
    onChange: queued((parts) => editor.setStart(tools.withChanges(parts))),
    onUsual: queued(editor.usualStart),
    onDone: queued(cancel),
  });
  const prompt = el("span", {}, t("Enter a game"));
  const halfMove = el("p", { class: "half-move screen", role: "status" });
  let headEdits = 0;

  // Queues a change to the sheet's head. Of several waiting keystrokes, only the last is judged.
  function queueHeadChange(change) {
    const edit = ++headEdits;
    inTurn(async () => {
      await change();
      if (edit < headEdits) return undefined;
      head.reshape(sheet().head);
      return editor.refresh();
    });
  }

  function setField(name, value) {
    queueHeadChange(() => editor.setField(name, value));
  }

  // Renames the players. If that fails, the form goes back to the names that the sheet has.
  function onPlayers(names) {
    queueHeadChange(() =>
      editor.setPlayers(names).catch((error) => {
        head.show(sheet().head);
        throw error;
      }),
    );
  }

  // Writes what is typed on the sheet. With nothing typed, it ends a half-clicked move where it is.
  function play() {
    const isTyped = typing.box.value.trim() !== "";
    const writeTyped = typing.take(editor.write);
    inTurn(() => (!isTyped && board.halfMove() ? editor.write(board.halfMove()) : writeTyped()));
  }

  // Shows a half-clicked move. That is not on the sheet, so it is never kept or ruled on.
  function showHalfMove() {
    const move = board.halfMove();
    refill(
      halfMove,
      move && [
        el("b", {}, `${move}…`),
        " ",
        t("Click the next square. To stop here, click this one again or press Play."),
        " ",
        action(t("Cancel"), editor.dropClicks, { class: "link" }),
      ],
    );
  }

  async function onSquareClick(key, owner) {
    const view = await editor.ensureView();
    if (!view) return undefined;
    if (tools.isOpen()) return editor.setStart(tools.toggleSquare(key));
    if (!view.is_followed) {
      return note(
        t(
          "The board cannot follow the sheet this far. Type the move, or pick an earlier one to change.",
        ),
      );
    }
    const { move, needsThrow } = await board.click(key, owner);
    showHalfMove();
    note(
      needsThrow &&
        t(
          "No legal move goes there. To rule on it, choose the throw first, or type the move as it was written.",
        ),
    );
    return move && editor.write(move);
  }

  async function onMoveChosen(place, shown) {
    const view = await editor.ensureView();
    if (!view || !isSameChoice(view, shown)) return undefined;
    typing.clearFilter(view.legal_moves[place]);
    return editor.write(view.legal_moves[place]);
  }

  // Starts the search for repairs. It may be long, so the edits do not wait for it.
  async function search() {
    const text = (await editor.ensureView())?.file.text;
    runWithProgress(editor.repairs, (found) => verdict.showRepairs(found, text));
  }

  async function repair(offered, text) {
    return (await editor.ensureView())?.file.text === text && editor.repair(offered);
  }

  // Calls `use` with the sheet's file. Text that is still in the box goes on the sheet first, so
  // that the file has all that is on screen.
  function withFile(use) {
    if (!head.node.reportValidity()) return;
    const written = typing.take(editor.write);
    inTurn(async () => {
      await written();
      const view = await editor.ensureView();
      if (board.halfMove()) {
        const move = board.halfMove();
        note(t("{move} is not on the sheet yet. Finish it or cancel it first.", { move }));
        halfMove.scrollIntoView({ block: "nearest" });
      } else if (view && typing.box.value.trim() === "" && node.isConnected) {
        use(view.file);
      }
    });
  }

  // Sends the sheet for a ruling. If it was ruled on before, it replaces its earlier record.
  function rule({ text }) {
    const { logged } = sheet();
    const sent = { text, made_from: logged ? [logged] : [] };
    openText(sent, {}, ({ first }) => model.setLogged(first));
  }

  function onKey(event) {
    const key = event.key.toLowerCase();
    const isWriting =
      event.target.matches("input, textarea") &&
      (event.target !== typing.box || typing.box.value !== "");
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const isInList = moves.list.contains(event.target);
    if (isCommand && !isWriting && (key === "z" || key === "y"))
      inTurn(key === "y" || event.shiftKey ? editor.redo : editor.undo);
    else if (key === "escape") inTurn(cancel);
    else if (isInList && (key === "delete" || key === "backspace")) inTurn(editor.remove);
    else if (isInList && key === "insert") inTurn(editor.toggleInserting);
    else if (isInList && key === "enter") typing.box.focus();
    else return isInList && !isCommand && key.length === 1 && typing.box.focus();
    return event.preventDefault();
  }

  // Opens the set-up tools, and scrolls to them and the board, which fill a phone's screen.
  async function setUp() {
    await editor.setUp();
    for (const part of [node.querySelector("svg.board"), tools.node]) {
      part?.scrollIntoView({ block: "nearest" });
    }
  }

  function cancel() {
    return editor.pick(null);
  }

  function showButtons() {
    const { picked, inserts } = sheet();
    buttons.undo.ariaDisabled = `${model.state.past.length === 0}`;
    buttons.redo.ariaDisabled = `${model.state.future.length === 0}`;
    buttons.insert.ariaDisabled = buttons.remove.ariaDisabled = `${picked === null}`;
    buttons.insert.ariaPressed = `${inserts}`;
  }

  function showProblem(error) {
    showButtons();
    if (!(error instanceof NoAnswer)) head.unfold();
    verdict.showProblem(error.message);
  }

  function show(view) {
    const [game, focused] = [gameOf(sheet().head), document.activeElement];
    const hadFocus = node.contains(focused);
    tools.show(sheet(), view, game);
    board.show(view, game, tools.isOpen() ? sheet().diagram : null);
    showHalfMove();
    moves.show(sheet(), view);
    verdict.show(sheet(), view);
    showButtons();
    node.classList.toggle("setting-up", tools.isOpen());
    node.classList.toggle("correcting", sheet().picked !== null);
    buttons.setUp.hidden = view.kinds.length === 0;
    prompt.textContent = promptFor(sheet(), view);
    typing.box.placeholder = view.legal_moves[0] ?? "";
    // The control that was used may be gone.
    if (hadFocus && focused.getClientRects().length === 0)
      (tools.isOpen() ? node : moves.list).focus({ preventScroll: true });
  }

  const atBoard = el(
    "div",
    { class: "at-board" },
    board.node,
    el(
      "div",
      { class: "at-sheet" },
      tools.node,
      board.dice,
      el(
        "div",
        { class: "writing screen" },
        el("label", { class: "field" }, prompt, typing.box),
        button(t("Play"), play),
        buttons.illegible,
      ),
      halfMove,
      el(
        "div",
        { class: "group edits screen" },
        buttons.undo,
        buttons.redo,
        buttons.insert,
        buttons.remove,
      ),
      verdict.line,
      moves.list,
      notes,
      board.choices,
      el(
        "div",
        { class: "fields closing" },
        moves.result,
        button(t("Rule on this game"), () => withFile(rule), { class: "primary screen" }),
        button(t("Download transcript"), () => withFile(download), { class: "screen" }),
      ),
      verdict.details,
    ),
  );
  watchPresses(atBoard);
  ignoreDoubleClicks(atBoard);
  head.show(sheet().head);
  inTurn(editor.refresh);
  return {
    title: t("Enter a game"),
    node: refill(node, el("h1", { class: "unseen" }, t("Enter a game")), head.node, atBoard),
  };
}
