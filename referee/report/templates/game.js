// One game's verdict and ruling, and a table of many.

const tag = (word) => el("span", { class: `tag ${word}` }, word);

function facts(pairs) {
  const known = pairs.filter(([, value]) => value !== null && value !== undefined && value !== "");
  return el("dl", {}, known.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

function findingCard(finding, details) {
  const place = [finding.ply !== null && `ply ${finding.ply}`, finding.move, `line ${finding.line}`].filter(Boolean).join(", ");
  const isNote = finding.severity === "note";
  const more = finding.legal.length > 10 ? ` and ${finding.legal.length - 10} more` : "";
  return el("div", { class: `finding ${finding.severity}` },
    el("p", {}, tag(finding.severity), " ", el("b", {}, finding.rule), el("span", { class: "faint" }, ` at ${place}`)),
    el("p", {}, finding.message),
    !isNote && details.excerpt && el("pre", {}, details.excerpt[0], el("mark", {}, details.excerpt[1]), details.excerpt[2]),
    facts([
      ["Player", isNote ? null : finding.player],
      ["Rule", isNote ? null : details.statement],
      ["Source", finding.source],
      ["Legal here", finding.legal.slice(0, 10).join(", ") + more],
      ["Legal under", finding.legal_under.join(", ")],
      ["Z3", details.proof],
    ]));
}

function rulingSection(ruling) {
  const claim = ruling.claim_details;
  return [
    el("h2", {}, "Ruling"),
    facts([
      ["Remedy", ruling.remedy && `${ruling.remedy.statement} (${ruling.remedy.source})`],
      ...ruling.irregularities.map((item) => [`Ply ${item.ply}`, item.decision]),
      ["Claim", claim && el("span", {}, tag(ruling.claim), `: ${claim.reason}`)],
      ...(claim?.rules ?? []).map((test) => [test.rule, `${test.words} (${test.source})`]),
      ["Result", el("span", {}, el("b", {}, ruling.result ?? "none"), `. ${ruling.result_reason}`)],
      ["Transcript", `SHA-256 ${ruling.transcript_sha256}`],
    ]),
  ];
}

function gameSection(view) {
  const { verdict, ruling } = view;
  const { outcome, tags } = verdict;
  const pairs = (table) => Object.entries(table ?? {});
  const summary = facts([
    ["Event", [tags.Event, tags.Site, tags.Date, tags.Round && `round ${tags.Round}`].filter(Boolean).join(", ")],
    ["Game", verdict.game && `${verdict.game} (${verdict.game_source === "detected" ? "detected" : `by ${verdict.game_source}`})`],
    ["Options", pairs(verdict.options).map((pair) => pair.join("=")).join(", ")],
    ["Plies accepted", verdict.game && `${verdict.plies}${verdict.proved_plies === null ? "" : `, ${verdict.proved_plies} proved`}`],
    ["Recorded result", verdict.recorded_result],
    ["On the board", outcome && `${outcome.winner ? `${outcome.winner} wins` : outcome.kind} at ply ${outcome.ply} (${outcome.rule})`],
    ["Colours forced", pairs(verdict.forced_colours).map((pair) => pair.join(" ")).join(", ")],
  ]);
  const words = el("div", {}, summary,
    verdict.findings.map((finding, index) => findingCard(finding, view.details[index])),
    (view.later ?? []).map((details, index) => findingCard(ruling.irregularities[index + 1], details)),
    ruling && rulingSection(ruling));
  const claimed = ruling?.claim_details?.ply;
  return el("article", {},
    el("h1", {}, el("bdi", {}, view.names || `Game ${verdict.index}`), ": ", tag(verdict.status)),
    el("p", { class: "faint" }, `${verdict.file === "-" ? "Game" : `${verdict.file}, game`} ${verdict.index}, line ${verdict.line}. Ruled by referee ${verdict.version}.`),
    view.board ? el("div", { class: "columns" }, boardViewer(view.board, claimed), words) : words,
    el("div", { class: "signatures" }, ["Arbiter", "Date", "Signature"].map((label) => el("div", {}, label))));
}

function gamesTable(rows, open) {
  const headings = ["File", "Game", "Players", "Event", "Variant", "Status", "Rule", "Plies"];
  return el("table", {}, el("thead", {}, el("tr", {}, headings.map((text) => el("th", {}, text)))),
    el("tbody", {}, rows.map((row) =>
      el("tr", { tabindex: 0, onclick: () => open(row), onkeydown: (event) => event.key === "Enter" && open(row) },
        [row.file, `${row.index}`, row.names, row.event, row.game, tag(row.status), row.rule, `${row.plies}`]
          .map((cell) => el("td", {}, cell))))));
}

function archiveSection(views, openGame) {
  const PAGE = 200;
  const rows = views.map((view) => {
    const { verdict } = view;
    const rules = [...new Set(verdict.findings.map((finding) => finding.rule))];
    const words = [verdict.file, ...Object.values(verdict.tags)].join("\n").toLowerCase();
    return { ...verdict, view, names: view.names, event: verdict.tags.Event, rules, rule: rules.join(", "), words };
  });
  const choice = (name, values) => el("select", { name, "aria-label": name, onchange: () => show(0) },
    el("option", { value: "" }, `any ${name}`), [...new Set(values)].filter(Boolean).sort().map((value) => el("option", {}, value)));
  const status = choice("status", rows.map((row) => row.status));
  const rule = choice("rule", rows.flatMap((row) => row.rules));
  const game = choice("game", rows.map((row) => row.game));
  const search = el("input", { type: "search", placeholder: "Player, event or file", "aria-label": "search", oninput: () => show(0) });
  let first = 0;
  const earlier = el("button", { onclick: () => show(first - PAGE) }, "Previous");
  const later = el("button", { onclick: () => show(first + PAGE) }, "Next");
  const count = el("span", { class: "faint count" });
  const table = el("div");
  const detail = el("div");
  const totals = ["legal", "illegal", "unreadable", "undecided"]
    .map((name) => [rows.filter((row) => row.status === name).length, name]).filter(([size]) => size);
  const overview = el("div", {}, el("h1", {}, `${rows.length} games`),
    el("p", {}, totals.flatMap(([size, name], index) => [`${index ? ", " : ""}${size} `, tag(name)])),
    el("div", { class: "bar" }, search, status, rule, game, earlier, later, count), table);

  async function open(row) {
    const close = () => { detail.replaceChildren(); overview.hidden = false; };
    const section = await openGame(row.view);
    overview.hidden = true;
    detail.replaceChildren(el("div", { class: "bar" }, el("button", { onclick: close }, "All games")), section);
  }
  function show(from) {
    const wanted = search.value.toLowerCase();
    const found = rows.filter((row) => [row.status, ""].includes(status.value) && [row.game, ""].includes(game.value)
      && [...row.rules, ""].includes(rule.value) && row.words.includes(wanted));
    first = from;
    const page = found.slice(first, first + PAGE);
    earlier.disabled = first === 0;
    later.disabled = first + PAGE >= found.length;
    count.textContent = found.length ? `${first + 1}–${first + page.length} of ${found.length}` : "No game matches.";
    table.replaceChildren(gamesTable(page, open));
  }
  show(0);
  return el("div", {}, overview, detail);
}
