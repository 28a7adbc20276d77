// Enters a game move by move, as from a paper score sheet. The address holds all of it.

import { el, refill } from "../../report/templates/dom.js";
import { findingCard } from "../../report/templates/findings.js";
import { t } from "../../report/templates/words.js";
import { createEntryBoard } from "./entry_board.js";
import { openText } from "./opening.js";
import { button, download, field, form, input, submit } from "./parts.js";
import { amend, attempt, go, tell } from "./router.js";
import { call, offer } from "./server.js";
import { headOf, offered, setupForm } from "./setup.js";

// In PDN several moves may be typed at once, with their numbers.
function movesIn(text, isPdn) {
  const spaced = text.trim().replace(/\s+/g, " ");
  const moves = isPdn ? spaced.replace(/\b\d+\.+/g, " ").replace(/ ?([-x:]) ?/g, "$1").split(/[ ;]/) : spaced.split(";");
  return moves.map((move) => move.trim()).filter(Boolean);
}

function scoreSheet({ columns, rows }) {
  const cell = (line) => el("span", { class: line?.is_foul ? "move foul" : "move" }, line?.move, line?.is_foul && ` (${t("illegal")})`);
  return [
    columns.length > 0 && el("div", { class: "row heading" }, ["", ...columns].map((side) => el("span", {}, side))),
    rows.map(({ number, lines }) => el("div", { class: "row" }, el("span", { class: "number" }, `${number}.`), lines.map(cell))),
  ];
}

export async function entryScreen({ moves: written = "", ...given }) {
  let head = { game: offer.games[0].id, ...given };
  const game = offered(head.game);
  if (!game) throw new Error(t("There is no such page."));
  let moves = written.split(";").filter(Boolean);
  let [waiting, turns] = [[], Promise.resolve()];

  const typing = input("move", "", { "data-focus": "", autocapitalize: "none", oninput: () => board.filter(typing.value) });
  const board = createEntryBoard(game, picked);
  const answer = el("div", { class: "answer", role: "status" });
  const record = el("div", { class: game.is_pdn ? "moves paired" : "moves", role: "log", tabindex: 0, "aria-label": t("The moves") });
  const undoButton = button(t("Undo"), undo, { "aria-keyshortcuts": "Control+Z" });

  function type(text) {
    typing.value = text;
    board.filter("");
  }

  const ask = (fields) => call("sheet", { ...headOf(head), moves, ...fields });

  function show(sheet) {
    const { refused } = sheet;
    moves = sheet.moves;
    amend({ ...head, moves: moves.join(";") });
    board.show(sheet);
    refill(record, scoreSheet(sheet));
    record.hidden = undoButton.disabled = moves.length === 0;
    record.scrollTop = record.scrollHeight;
    typing.placeholder = sheet.legal_moves[0] ?? "";
    refill(answer, sheet.remark && el("p", { class: "remark" }, sheet.remark), refused && [
      findingCard(refused.finding, refused.details),
      refused.can_keep && el("div", { class: "bar" }, button(t("Keep as played"), () => keep(refused.finding.move)),
        el("span", { class: "faint" }, t("Or enter another move."))),
    ]);
    if (refused && waiting.length > 0) {
      // What was typed after a refused move goes back into the input.
      type([...waiting, typing.value].join(game.is_pdn ? " " : "; ").trim());
      waiting = [];
    }
  }

  // One request at a time, so that fast typing keeps its order.
  function inTurn(work, done = show) {
    const earlier = turns;
    turns = attempt(() => earlier.then(work), (sheet) => {
      if (sheet === undefined) return undefined;
      tell();
      return done(sheet);
    }, (message) => {
      if (waiting.length > 0) type(waiting.splice(0).join(game.is_pdn ? " " : "; "));
      tell(message);
    });
    return turns;
  }

  async function playNext() {
    if (waiting.length === 0) return undefined;
    const sheet = await ask({ move: waiting[0] });
    waiting.shift();
    return sheet;
  }

  function play(texts) {
    type("");
    waiting.push(...texts);
    texts.forEach(() => inTurn(playNext));
  }

  function keep(move) {
    refill(answer);
    inTurn(() => ask({ moves: [...moves, move] }));
    typing.focus({ preventScroll: true });
  }

  function undo() {
    inTurn(() => ask({ moves: moves.slice(0, -1) }));
  }

  function picked({ move, draft, isStuck }) {
    if (move) play([move]);
    else type(draft ?? "");
    if (!isStuck) return;
    const advice = t("No legal move goes there. To rule on it, choose the throw first, or type the move as it was written.");
    refill(answer, el("p", { class: "remark" }, advice));
  }

  const transcript = (done) => inTurn(() => call("sheet-file", { ...headOf(head), moves }), done);
  const onChange = (values) => {
    head = values;
    inTurn(ask);
  };
  const onKey = (event) => {
    const isElsewhere = event.target.matches("input") && (event.target !== typing || typing.value !== "");
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || isElsewhere) return;
    event.preventDefault();
    undo();
  };
  const node = el("div", { class: "entry", onkeydown: onKey },
    el("h1", { class: "unseen" }, t("Enter a game")),
    setupForm(head, { onGame: (id) => go("board", { game: id }), onChange }),
    el("div", { class: "at-board" }, board.node,
      el("div", {},
        form({ class: "fields screen" }, ({ move }) => play(movesIn(move, game.is_pdn)),
          field(t("Click a move, or type it"), typing), submit(t("Play")), undoButton),
        answer, board.choices, record,
        el("div", { class: "bar" },
          button(t("Rule on this game"), () => transcript(({ text }) => { openText({ text }); })),
          button(t("Download transcript"), () => transcript(download)),
          button(t("New game"), () => go("board", { game: game.id }))))));
  inTurn(ask);
  return { title: t("Enter a game"), node };
}
