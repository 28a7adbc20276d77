BEGIN TRANSACTION;
CREATE TABLE contexts (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    game_source TEXT NOT NULL,
    candidates TEXT NOT NULL,
    options TEXT NOT NULL,
    rule_book TEXT NOT NULL,
    encoding TEXT NOT NULL,
    UNIQUE (game, game_source, candidates, options, rule_book, encoding)
);
INSERT INTO "contexts" VALUES(1,'international','tag','[]','{"edition": "2015", "ending-count": "fresh"}','7facaca2c082','utf-8');
CREATE TABLE finding_log (
    id INTEGER PRIMARY KEY,
    verdict INTEGER NOT NULL REFERENCES verdicts (id),
    severity TEXT NOT NULL,
    rule TEXT NOT NULL,
    ply INTEGER,
    line INTEGER,
    "column" INTEGER,
    player TEXT,
    move TEXT,
    message TEXT NOT NULL,
    source TEXT,
    position TEXT,
    legal TEXT NOT NULL,
    legal_under TEXT NOT NULL,
    proof TEXT,
    core TEXT,
    witness TEXT,
    conflicting_lines TEXT NOT NULL
, scope TEXT);
INSERT INTO "finding_log" VALUES(1,2,'violation','capture-required',3,5,19,'white','37-32','White had to capture: 28x19','FMJD Annex 1 (2015) art. 4.2','W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23','["28x19"]','[]','confirmed','["capture-required"]','28x19','[]',NULL);
CREATE TABLE ruling_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    identity BLOB NOT NULL UNIQUE,
    ruled TEXT NOT NULL,
    hash BLOB NOT NULL REFERENCES transcripts (hash),
    text_line INTEGER NOT NULL,
    text_column INTEGER NOT NULL,
    encoding TEXT NOT NULL,
    settings TEXT NOT NULL,
    arbiter TEXT,
    verdict TEXT NOT NULL,
    ruling TEXT NOT NULL,
    details TEXT NOT NULL
, claimed TEXT, rests_on TEXT NOT NULL DEFAULT '[]', follows TEXT NOT NULL DEFAULT '[]');
INSERT INTO "ruling_log" VALUES(1,X'70627D63FBB32BB2F9E631EA13CA7C20','2026-12-25T13:58:24Z',X'7E7E59AC5EE32A566F3E9AB570BD7CA1',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "-", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.2.0", "status": "legal", "plies": 2, "tags": {"White": "Ann", "Black": "Bob", "GameType": "20"}, "recorded_result": "2-0", "outcome": null, "findings": [], "proved_plies": null, "forced_colours": null, "position": "W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23", "turn": "white", "result": "2-0"}','{"transcript_sha256": "7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d", "version": "0.2.0", "remedy": null, "irregularities": [], "set_ups": [], "plies": 2, "result": "0-2", "result_basis": "arbiter", "result_reason": "The arbiter so decides: late", "winner": "black", "winner_name": "Bob", "claim": null, "claim_details": null, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": null, "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": "0-2", "reason": "late", "arbiter": null}, "sheet": [[{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, "edition=2015"], "separator": ", "}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: {player} wins.", "arguments": {"result": "0-2", "player": {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}}}, {"message": "The arbiter so decides: {reason}", "arguments": {"reason": "late"}}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d"], [{"message": "Ruled by", "arguments": {}}, "referee 0.2.0"]], "words": [], "witnesses": [], "numbering": [0, ["white", "black"], []]}',NULL,'[]','[]');
INSERT INTO "ruling_log" VALUES(2,X'48E74FE56A86AE0A7FAA0EB1DF593F49','2026-12-25T13:58:24Z',X'7E7E59AC5EE32A566F3E9AB570BD7CA1',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "-", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.2.0", "status": "legal", "plies": 2, "tags": {"White": "Ann", "Black": "Bob", "GameType": "20"}, "recorded_result": "2-0", "outcome": null, "findings": [], "proved_plies": null, "forced_colours": null, "position": "W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23", "turn": "white", "result": "2-0"}','{"transcript_sha256": "7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d", "version": "0.2.0", "remedy": null, "irregularities": [], "set_ups": [], "plies": 2, "result": "1-1", "result_basis": "arbiter", "result_reason": "The arbiter so decides: appeal", "winner": null, "winner_name": null, "claim": null, "claim_details": null, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": null, "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": "1-1", "reason": "appeal", "arbiter": null}, "sheet": [[{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, "edition=2015"], "separator": ", "}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: a draw.", "arguments": {"result": "1-1"}}, {"message": "The arbiter so decides: {reason}", "arguments": {"reason": "appeal"}}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d"], [{"message": "Ruled by", "arguments": {}}, "referee 0.2.0"]], "words": [], "witnesses": [], "numbering": [0, ["white", "black"], []]}',NULL,'[]','[]');
CREATE TABLE run_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL,
    finished TEXT,
    version TEXT NOT NULL,
    paths TEXT NOT NULL,
    settings TEXT NOT NULL
);
INSERT INTO "run_log" VALUES(1,'2026-12-25T05:47:45Z','2026-12-25T05:47:45Z','0.1.0','["/archive/games.pdn"]','{"game": null, "options": {}, "prove": "violations", "ignore": [], "encoding": null, "proof_seconds": 20.0}');
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES run_log (id),
    file TEXT NOT NULL,
    location TEXT NOT NULL
, holder TEXT NOT NULL DEFAULT '', visit INTEGER NOT NULL DEFAULT 0, recency INTEGER NOT NULL DEFAULT 0, is_last INTEGER NOT NULL DEFAULT 0, prefix BLOB);
INSERT INTO "sources" VALUES(1,1,'games.pdn','/archive/games.pdn','/archive/games.pdn',0,1,1,X'02FBB5763A8FD7FC28751605F5E602A6');
CREATE TABLE transcripts (
    hash BLOB NOT NULL UNIQUE,
    tags TEXT NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO "transcripts" VALUES(X'912C14EA4F6F5FB31E2E3699A5F93073','{"GameType": "20"}','[GameType "20"]
1. 32-28 19-23 2. 28x19 14x23 *');
INSERT INTO "transcripts" VALUES(X'E44C6EA15BD794F2253CFCE32082304C','{"White": "Zoé", "GameType": "20"}','[White "Zoé"]
[GameType "20"]
1. 32-28 19-23 2. 37-32 *');
INSERT INTO "transcripts" VALUES(X'7E7E59AC5EE32A566F3E9AB570BD7CA1','{"White": "Ann", "Black": "Bob", "GameType": "20"}','[White "Ann"]
[Black "Bob"]
[GameType "20"]

1. 32-28 19-23 2-0');
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources (id),
    hash BLOB NOT NULL REFERENCES transcripts (hash),
    context INTEGER NOT NULL REFERENCES contexts (id),
    number INTEGER NOT NULL,
    line INTEGER NOT NULL,
    text_line INTEGER NOT NULL,
    text_column INTEGER NOT NULL,
    is_cut_short INTEGER NOT NULL,
    status TEXT NOT NULL,
    plies INTEGER NOT NULL,
    recorded_result TEXT,
    outcome TEXT,
    moves_digest INTEGER,
    proved_plies INTEGER,
    forced_colours TEXT
, position TEXT, turn TEXT, result TEXT);
INSERT INTO "verdicts" VALUES(1,1,X'912C14EA4F6F5FB31E2E3699A5F93073',1,1,1,1,1,0,'legal',4,'*',NULL,4290770913598943523,NULL,NULL,'W:W31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,15,16,17,18,20,23','white',NULL);
INSERT INTO "verdicts" VALUES(2,1,X'E44C6EA15BD794F2253CFCE32082304C',1,2,3,3,1,0,'illegal',2,'*',NULL,NULL,NULL,NULL,'W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23','white',NULL);
CREATE TABLE withdrawals (
    ruling INTEGER PRIMARY KEY REFERENCES ruling_log (id),
    withdrawn TEXT NOT NULL,
    reason TEXT
);
INSERT INTO "withdrawals" VALUES(2,'2026-12-25T13:58:24Z','void');
CREATE UNIQUE INDEX verdicts_by_place ON verdicts (source, number);
CREATE INDEX findings_by_verdict ON finding_log (verdict);
CREATE VIEW runs AS
SELECT r.id, r.started, r.finished, r.version, r.paths, r.settings,
    count(v.id) AS games,
    count(CASE v.status WHEN 'legal' THEN 1 END) AS legal,
    count(CASE v.status WHEN 'illegal' THEN 1 END) AS illegal,
    count(CASE v.status WHEN 'unreadable' THEN 1 END) AS unreadable,
    count(CASE v.status WHEN 'undecided' THEN 1 END) AS undecided
FROM run_log r
LEFT JOIN sources s ON s.run = r.id
LEFT JOIN verdicts v ON v.source = s.id
GROUP BY r.id;
CREATE UNIQUE INDEX sources_by_run ON sources (run, location, visit);
CREATE INDEX sources_by_recency ON sources (recency);
CREATE INDEX sources_by_location ON sources (holder, location, recency);
CREATE INDEX last_sources ON sources (holder, recency) WHERE is_last;
CREATE VIEW newest_verdicts AS
SELECT v.* FROM verdicts v CROSS JOIN sources s ON s.id = v.source
WHERE NOT EXISTS (
    SELECT 1 FROM sources later
    WHERE later.is_last AND later.holder = s.holder AND later.recency > s.recency
        AND later.run <> s.run
) AND NOT EXISTS (
    SELECT 1 FROM sources later
    CROSS JOIN verdicts newer ON newer.source = later.id AND newer.number = v.number
    WHERE later.holder = s.holder AND later.location = s.location AND later.recency > s.recency
);
CREATE VIEW all_games AS
SELECT v.id, s.run, s.file, v.number AS "index", v.line,
    nullif(c.game, '') AS game, v.status, v.plies,
    coalesce(json_extract(t.tags, '$.White'),
        json_extract(t.tags, CASE c.game WHEN 'english' THEN '$.P2' ELSE '$.P1' END)) AS white,
    coalesce(json_extract(t.tags, '$.Black'),
        json_extract(t.tags, CASE c.game WHEN 'english' THEN '$.P1' ELSE '$.P2' END)) AS black,
    json_extract(t.tags, '$.Players') AS players,
    json_extract(t.tags, '$.Event') AS event,
    json_extract(t.tags, '$.Date') AS date,
    v.recorded_result,
    json_extract(v.outcome, '$.kind') AS outcome_kind,
    json_extract(v.outcome, '$.winner') AS winner,
    (SELECT f.rule FROM finding_log f
        WHERE f.verdict = v.id AND f.severity IN ('violation', 'error') ORDER BY f.id) AS rule,
    nullif(c.game_source, '') AS game_source, c.candidates, c.options, c.encoding,
    r.version, nullif(c.rule_book, '') AS rule_book,
    v.outcome, v.proved_plies, v.forced_colours, v.moves_digest, s.location,
    lower(hex(v.hash)) AS hash, t.tags, t.text AS transcript,
    EXISTS (SELECT 1 FROM newest_verdicts n WHERE n.id = v.id) AS is_newest,
    v.position, v.turn, v.result, json_extract(t.tags, '$.Round') AS round,
    r.started AS checked
FROM verdicts v
JOIN sources s ON s.id = v.source
JOIN run_log r ON r.id = s.run
JOIN contexts c ON c.id = v.context
LEFT JOIN transcripts t ON t.hash = v.hash;
CREATE VIEW games AS SELECT * FROM all_games WHERE is_newest;
CREATE VIEW all_findings AS
SELECT f.id, g.id AS game_id, g.run, g.file, g."index", g.game,
    f.severity, f.rule, f.ply, f.line, f."column", f.player, f.move, f.message, f.source,
    f.position, f.legal, f.legal_under, f.proof, f.core, f.witness, f.conflicting_lines,
    g.is_newest, f.scope
FROM finding_log f JOIN all_games g ON g.id = f.verdict;
CREATE VIEW findings AS SELECT * FROM all_findings WHERE is_newest;
CREATE VIEW rulings AS
SELECT l.id, l.ruled, lower(hex(l.hash)) AS hash,
    json_extract(l.ruling, '$.result') AS result,
    json_extract(l.ruling, '$.claim') AS claim,
    l.arbiter, l.ruling,
    json_extract(l.verdict, '$.file') AS file,
    json_extract(l.verdict, '$.index') AS "index",
    json_extract(l.verdict, '$.game') AS game,
    coalesce(json_extract(t.tags, '$.White'), json_extract(t.tags,
        CASE json_extract(l.verdict, '$.game') WHEN 'english' THEN '$.P2' ELSE '$.P1' END
    )) AS white,
    coalesce(json_extract(t.tags, '$.Black'), json_extract(t.tags,
        CASE json_extract(l.verdict, '$.game') WHEN 'english' THEN '$.P1' ELSE '$.P2' END
    )) AS black,
    json_extract(t.tags, '$.Players') AS players,
    json_extract(t.tags, '$.Event') AS event,
    json_extract(t.tags, '$.Date') AS date,
    json_extract(t.tags, '$.Round') AS round,
    t.text AS transcript,
    w.withdrawn, w.reason AS withdrawal_reason
FROM ruling_log l JOIN transcripts t ON t.hash = l.hash
LEFT JOIN withdrawals w ON w.ruling = l.id;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('run_log',1);
INSERT INTO "sqlite_sequence" VALUES('ruling_log',2);
COMMIT;
PRAGMA application_id = 1380271685;
PRAGMA user_version = 3;
