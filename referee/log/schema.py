"""The log's tables, the views that users are promised, and the way from each format to the next.

A released migration is never edited: a change is a new one at the end, with a test that opens a
log in each earlier format (tests/logs/).
"""

APPLICATION_ID = 0x52454645  # "REFE"

_FIRST = """
CREATE TABLE run_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL,
    finished TEXT,
    version TEXT NOT NULL,
    paths TEXT NOT NULL,
    settings TEXT NOT NULL
);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES run_log (id),
    file TEXT NOT NULL,
    location TEXT NOT NULL
);
CREATE INDEX sources_by_run ON sources (run);
CREATE INDEX sources_by_location ON sources (location);
CREATE TABLE transcripts (
    hash BLOB NOT NULL UNIQUE,
    tags TEXT NOT NULL,
    text TEXT NOT NULL
);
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
CREATE UNIQUE INDEX verdicts_by_place ON verdicts (source, number);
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
"""

# In `sources`, `holder` is the file on disk, `is_last` marks the source with which a run reached
# the end of that file, and `recency` orders the readings. `prefix` is a hash of the first games.
_SECOND = """
DROP VIEW findings;
DROP VIEW all_findings;
DROP VIEW games;
DROP VIEW all_games;
DROP INDEX sources_by_run;
DROP INDEX sources_by_location;

ALTER TABLE verdicts ADD COLUMN position TEXT;
ALTER TABLE verdicts ADD COLUMN turn TEXT;
ALTER TABLE verdicts ADD COLUMN result TEXT;
ALTER TABLE finding_log ADD COLUMN scope TEXT;

ALTER TABLE sources ADD COLUMN holder TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD COLUMN visit INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN recency INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN is_last INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN prefix BLOB;
CREATE INDEX sources_by_run ON sources (run, location);
UPDATE sources SET
    holder = CASE
        WHEN location = '-' OR location LIKE '-!%' THEN 'input ' || run
        WHEN instr(lower(location), '.zip!')
            THEN substr(location, 1, instr(lower(location), '.zip!') + 3)
        ELSE location END,
    visit = (SELECT count(*) FROM sources earlier WHERE earlier.run = sources.run
        AND earlier.location = sources.location AND earlier.id < sources.id),
    recency = (SELECT coalesce(max(id), 0) FROM verdicts WHERE source = sources.id),
    is_last = (SELECT finished IS NOT NULL FROM run_log WHERE id = sources.run);
DROP INDEX sources_by_run;
CREATE UNIQUE INDEX sources_by_run ON sources (run, location, visit);
CREATE INDEX sources_by_recency ON sources (recency);
CREATE INDEX sources_by_location ON sources (holder, location, recency);
CREATE INDEX last_sources ON sources (holder, recency) WHERE is_last;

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
);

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
    t.text AS transcript
FROM ruling_log l JOIN transcripts t ON t.hash = l.hash;
"""

# In `ruling_log`, `claimed` is the result that an upheld claim gives. `rests_on` has the ids of the
# rulings that this one took something from, and `follows` those on other texts of the same game.
_THIRD = """
ALTER TABLE ruling_log ADD COLUMN claimed TEXT;
ALTER TABLE ruling_log ADD COLUMN rests_on TEXT NOT NULL DEFAULT '[]';
ALTER TABLE ruling_log ADD COLUMN follows TEXT NOT NULL DEFAULT '[]';
UPDATE ruling_log SET claimed = json_extract(ruling, '$.result')
WHERE json_extract(ruling, '$.result_basis') = 'claim';

CREATE TABLE withdrawals (
    ruling INTEGER PRIMARY KEY REFERENCES ruling_log (id),
    withdrawn TEXT NOT NULL,
    reason TEXT
);

DROP VIEW rulings;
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
"""

# In `ruling_log`, `sequence` orders the rulings: it is the time in microseconds, but later than
# every ruling that this one knew of. `ruling_links` has those, and `ruling_keys` finds a record's
# rulings. `moves` is as in `HashedMoves`. `location` is the source's `ruling_location`, which
# is empty for a pasted text, and the holder for a file that was dropped on the desk.
# A record in `replaced_records` has given way to the source `successor`, though its file has not.
# That source is a pasted text, which has the record's `ruling_location` as its `made_in`.
_FOURTH = """
ALTER TABLE sources ADD COLUMN made_in TEXT;
CREATE VIEW located_sources AS
SELECT *, CASE WHEN made_in IS NOT NULL THEN made_in
    WHEN location = '-' OR location LIKE '-!%' THEN ''
    WHEN holder GLOB 'input *' THEN holder ELSE location END AS ruling_location
FROM sources;

CREATE TABLE replaced_records (
    hash BLOB NOT NULL,
    holder TEXT NOT NULL,
    successor INTEGER NOT NULL REFERENCES sources (id),
    PRIMARY KEY (hash, holder)
) WITHOUT ROWID;

ALTER TABLE withdrawals ADD COLUMN arbiter TEXT;
ALTER TABLE ruling_log ADD COLUMN sequence INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ruling_log ADD COLUMN location TEXT;
ALTER TABLE ruling_log ADD COLUMN moves BLOB;
UPDATE ruling_log SET
    sequence = id + 1000000 * (SELECT strftime('%s', max(earlier.ruled)) FROM ruling_log earlier
        WHERE earlier.id <= ruling_log.id),
    location = (SELECT s.ruling_location FROM located_sources s CROSS JOIN verdicts v
        ON v.source = s.id AND v.number = json_extract(ruling_log.verdict, '$.index')
        WHERE s.file = json_extract(ruling_log.verdict, '$.file') AND v.hash = ruling_log.hash
        ORDER BY s.id DESC);

CREATE TABLE ruling_keys (
    key TEXT NOT NULL,
    ruling INTEGER NOT NULL REFERENCES ruling_log (id),
    PRIMARY KEY (key, ruling)
) WITHOUT ROWID;
INSERT INTO ruling_keys SELECT '', id FROM ruling_log;

CREATE TABLE ruling_links (
    later INTEGER NOT NULL REFERENCES ruling_log (id),
    earlier INTEGER NOT NULL,
    PRIMARY KEY (later, earlier)
) WITHOUT ROWID;
CREATE INDEX ruling_links_by_earlier ON ruling_links (earlier);
INSERT INTO ruling_links
SELECT l.id, earlier.value FROM ruling_log l, json_each(l.follows) earlier
UNION SELECT l.id, earlier.id FROM ruling_log l JOIN ruling_log earlier USING (hash)
WHERE earlier.id < l.id;

DROP VIEW newest_verdicts;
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
) AND NOT EXISTS (
    SELECT 1 FROM replaced_records r WHERE r.hash = v.hash AND r.holder = s.holder
);

DROP VIEW rulings;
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
    w.withdrawn, w.reason AS withdrawal_reason, w.arbiter AS withdrawn_by
FROM ruling_log l JOIN transcripts t ON t.hash = l.hash
LEFT JOIN withdrawals w ON w.ruling = l.id;
"""

# Format N is what the first N scripts make.
MIGRATIONS = [_FIRST, _SECOND, _THIRD, _FOURTH]
