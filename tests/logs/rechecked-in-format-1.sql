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
);
INSERT INTO "finding_log" VALUES(1,2,'violation','capture-required',3,5,19,'white','37-32','White had to capture: 28x19','FMJD Annex 1 (2015) art. 4.2','W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23','["28x19"]','[]',NULL,NULL,NULL,'[]');
INSERT INTO "finding_log" VALUES(2,4,'violation','capture-required',3,3,19,'white','37-32','White had to capture: 28x19','FMJD Annex 1 (2015) art. 4.2','W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23','["28x19"]','[]',NULL,NULL,NULL,'[]');
CREATE TABLE run_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL,
    finished TEXT,
    version TEXT NOT NULL,
    paths TEXT NOT NULL,
    settings TEXT NOT NULL
);
INSERT INTO "run_log" VALUES(1,'2026-12-25T05:47:46Z','2026-12-25T05:47:46Z','0.1.0','["/archive/games.pdn"]','{"game": null, "options": {}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}');
INSERT INTO "run_log" VALUES(2,'2026-12-25T05:47:46Z','2026-12-25T05:47:46Z','0.1.0','["/archive/games.pdn"]','{"game": null, "options": {}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}');
INSERT INTO "run_log" VALUES(3,'2026-12-25T05:47:47Z','2026-12-25T05:47:47Z','0.1.0','["-"]','{"game": null, "options": {}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}');
INSERT INTO "run_log" VALUES(4,'2026-12-25T05:47:47Z','2026-12-25T05:47:47Z','0.1.0','["-"]','{"game": null, "options": {}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}');
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES run_log (id),
    file TEXT NOT NULL,
    location TEXT NOT NULL
);
INSERT INTO "sources" VALUES(1,1,'games.pdn','/archive/games.pdn');
INSERT INTO "sources" VALUES(2,2,'games.pdn','/archive/games.pdn');
INSERT INTO "sources" VALUES(3,3,'-','-');
INSERT INTO "sources" VALUES(4,4,'-','-');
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
);
INSERT INTO "verdicts" VALUES(1,1,X'912C14EA4F6F5FB31E2E3699A5F93073',1,1,1,1,1,0,'legal',4,'*',NULL,4290770913598943523,NULL,NULL);
INSERT INTO "verdicts" VALUES(2,1,X'E44C6EA15BD794F2253CFCE32082304C',1,2,3,3,1,0,'illegal',2,'*',NULL,NULL,NULL,NULL);
INSERT INTO "verdicts" VALUES(3,2,X'912C14EA4F6F5FB31E2E3699A5F93073',1,1,1,1,1,0,'legal',4,'*',NULL,4290770913598943523,NULL,NULL);
INSERT INTO "verdicts" VALUES(4,3,X'E44C6EA15BD794F2253CFCE32082304C',1,1,1,1,1,0,'illegal',2,'*',NULL,NULL,NULL,NULL);
INSERT INTO "verdicts" VALUES(5,4,X'912C14EA4F6F5FB31E2E3699A5F93073',1,1,1,1,1,0,'legal',4,'*',NULL,4290770913598943523,NULL,NULL);
CREATE INDEX sources_by_run ON sources (run);
CREATE INDEX sources_by_location ON sources (location);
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
    NOT EXISTS (
        SELECT 1 FROM sources other
        CROSS JOIN verdicts newer ON newer.source = other.id AND newer.number = v.number
        WHERE other.location = s.location AND other.id <> s.id AND newer.id > v.id
    ) AS is_newest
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
    g.is_newest
FROM finding_log f JOIN all_games g ON g.id = f.verdict;
CREATE VIEW findings AS SELECT * FROM all_findings WHERE is_newest;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('run_log',4);
COMMIT;
PRAGMA application_id = 1380271685;
PRAGMA user_version = 1;
