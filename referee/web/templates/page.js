import { el } from "../../report/templates/dom.js";
import { gameSection } from "../../report/templates/game.js";
import { gameList, gamesTable } from "../../report/templates/list.js";

const $ = (id) => document.getElementById(id);
const LOG_PAGE = 100;
// A dropped file is sent as its bytes, so that the server finds its encoding.
let dropped = null;
let latest = 0;

async function call(path, fields = {}, body = undefined) {
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== ""));
  const headers = { "Content-Type": "application/octet-stream" };
  const response = await fetch(`${path}?${query}`, body === undefined ? {} : { method: "POST", body, headers });
  const answer = await response.json();
  if (response.ok) return answer;
  const { detail } = answer;
  throw new Error(typeof detail === "string" ? detail : detail.map((item) => `${item.loc.at(-1)}: ${item.msg}`).join("; "));
}

function report(error) {
  $("status").className = "illegal";
  $("status").textContent = error.message;
}

async function present(work) {
  const mine = ++latest;
  $("status").className = "faint";
  $("status").textContent = "Working…";
  $("result").replaceChildren();
  try {
    const nodes = await work();
    if (mine !== latest) return;
    $("status").textContent = "";
    $("result").replaceChildren(...nodes);
  } catch (error) {
    if (mine === latest) report(error);
  }
}

function namesOf(white, black, players) {
  return white || black ? `${white ?? "?"} – ${black ?? "?"}` : players ?? "";
}

function rule() {
  const body = dropped ?? $("text").value;
  const fields = { game: $("game").value, options: $("options").value };
  const claim = { ply: $("ply").value.trim(), move: $("move").value.trim() };
  claim.claim = claim.ply || claim.move ? "draw" : "";
  const ruling = async (index) => gameSection(await call("/page/ruling", { ...fields, ...claim, index }, body));
  present(async () => {
    const verdicts = await call("/api/check", fields, body);
    if (verdicts.length === 1) return [await ruling(1)];
    const views = verdicts.map((verdict) => ({ verdict, names: namesOf(verdict.tags.White, verdict.tags.Black, verdict.tags.Players) }));
    return [gameList(views, { onOpen: (position) => present(async () => [await ruling(position + 1)]) })];
  });
}

function browse(offset) {
  present(async () => {
    const filters = Object.fromEntries(new FormData($("filters")));
    const games = await call("/api/log/games", { ...filters, limit: LOG_PAGE, offset });
    const open = (row) => present(async () => [
      el("div", { class: "bar" }, el("button", { onclick: () => browse(offset) }, "All games")),
      gameSection(await call(`/page/logged/${row.id}`)),
    ]);
    const rows = games.map((game) => ({ ...game, names: namesOf(game.white, game.black, game.players) }));
    return [
      rows.length ? gamesTable(rows, open) : el("p", {}, "No game in the log matches."),
      el("div", { class: "bar" },
        offset > 0 && el("button", { onclick: () => browse(offset - LOG_PAGE) }, "Newer"),
        rows.length === LOG_PAGE && el("button", { onclick: () => browse(offset + LOG_PAGE) }, "Older")),
    ];
  });
}

function showTab(isLog) {
  $("form").hidden = isLog;
  $("filters").hidden = !isLog;
  if (isLog) browse(0);
  else present(async () => []);
}

function take(file) {
  if (!file) return;
  showTab(false);
  dropped = file;
  $("text").value = "";
  $("text").placeholder = `${file.name} (type here to rule on a text instead)`;
  rule();
}

$("form").addEventListener("submit", (event) => { event.preventDefault(); rule(); });
$("filters").addEventListener("submit", (event) => { event.preventDefault(); browse(0); });
$("show-form").addEventListener("click", () => showTab(false));
$("show-log").addEventListener("click", () => showTab(true));
$("text").addEventListener("input", () => { dropped = null; $("file").value = ""; $("text").placeholder = ""; });
$("file").addEventListener("change", () => take($("file").files[0]));
document.addEventListener("dragover", (event) => { event.preventDefault(); $("text").classList.add("over"); });
document.addEventListener("dragleave", () => $("text").classList.remove("over"));
document.addEventListener("drop", (event) => {
  $("text").classList.remove("over");
  if (event.dataTransfer.files.length) event.preventDefault();
  take(event.dataTransfer.files[0]);
});
