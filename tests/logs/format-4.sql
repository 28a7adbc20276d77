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
INSERT INTO "contexts" VALUES(1,'international','tag','[]','{"edition": "2015", "ending-count": "fresh"}','4b00ea5cb95d','utf-8');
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
INSERT INTO "finding_log" VALUES(1,2,'violation','capture-required',3,5,19,'white','37-32','White had to capture: 28x19','FMJD Annex 1 (2015) art. 4.2','W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23','["28x19"]','[]','confirmed','["capture-required"]','28x19','[]','move');
CREATE TABLE replaced_records (
    hash BLOB NOT NULL,
    holder TEXT NOT NULL,
    successor INTEGER NOT NULL REFERENCES sources (id),
    PRIMARY KEY (hash, holder)
) WITHOUT ROWID;
CREATE TABLE ruling_keys (
    key TEXT NOT NULL,
    ruling INTEGER NOT NULL REFERENCES ruling_log (id),
    PRIMARY KEY (key, ruling)
) WITHOUT ROWID;
INSERT INTO "ruling_keys" VALUES('3f7d8cd742a9e7e238a9d8b29a7efc0a|open|1',1);
INSERT INTO "ruling_keys" VALUES('3f7d8cd742a9e7e238a9d8b29a7efc0a|open|1',2);
INSERT INTO "ruling_keys" VALUES('3f7d8cd742a9e7e238a9d8b29a7efc0a|open|1',3);
INSERT INTO "ruling_keys" VALUES('3f7d8cd742a9e7e238a9d8b29a7efc0a|open|any',1);
INSERT INTO "ruling_keys" VALUES('3f7d8cd742a9e7e238a9d8b29a7efc0a|open|any',2);
INSERT INTO "ruling_keys" VALUES('3f7d8cd742a9e7e238a9d8b29a7efc0a|open|any',3);
INSERT INTO "ruling_keys" VALUES('4e672d5bcdc7404d54082d459e7bb95f|open|2',4);
INSERT INTO "ruling_keys" VALUES('4e672d5bcdc7404d54082d459e7bb95f|open|any',4);
INSERT INTO "ruling_keys" VALUES('ann|3f7d8cd742a9e7e238a9d8b29a7efc0a',1);
INSERT INTO "ruling_keys" VALUES('ann|3f7d8cd742a9e7e238a9d8b29a7efc0a',2);
INSERT INTO "ruling_keys" VALUES('ann|3f7d8cd742a9e7e238a9d8b29a7efc0a',3);
INSERT INTO "ruling_keys" VALUES('ann|4e672d5bcdc7404d54082d459e7bb95f',4);
INSERT INTO "ruling_keys" VALUES('ann|open|1',1);
INSERT INTO "ruling_keys" VALUES('ann|open|1',2);
INSERT INTO "ruling_keys" VALUES('ann|open|1',3);
INSERT INTO "ruling_keys" VALUES('ann|open|2',4);
INSERT INTO "ruling_keys" VALUES('ann|open|any',1);
INSERT INTO "ruling_keys" VALUES('ann|open|any',2);
INSERT INTO "ruling_keys" VALUES('ann|open|any',3);
INSERT INTO "ruling_keys" VALUES('ann|open|any',4);
INSERT INTO "ruling_keys" VALUES('bob|3f7d8cd742a9e7e238a9d8b29a7efc0a',1);
INSERT INTO "ruling_keys" VALUES('bob|3f7d8cd742a9e7e238a9d8b29a7efc0a',2);
INSERT INTO "ruling_keys" VALUES('bob|3f7d8cd742a9e7e238a9d8b29a7efc0a',3);
INSERT INTO "ruling_keys" VALUES('bob|4e672d5bcdc7404d54082d459e7bb95f',4);
INSERT INTO "ruling_keys" VALUES('bob|open|1',1);
INSERT INTO "ruling_keys" VALUES('bob|open|1',2);
INSERT INTO "ruling_keys" VALUES('bob|open|1',3);
INSERT INTO "ruling_keys" VALUES('bob|open|2',4);
INSERT INTO "ruling_keys" VALUES('bob|open|any',1);
INSERT INTO "ruling_keys" VALUES('bob|open|any',2);
INSERT INTO "ruling_keys" VALUES('bob|open|any',3);
INSERT INTO "ruling_keys" VALUES('bob|open|any',4);
INSERT INTO "ruling_keys" VALUES('c98c92c49793387531596c5ef3e349d9',1);
INSERT INTO "ruling_keys" VALUES('c98c92c49793387531596c5ef3e349d9',2);
INSERT INTO "ruling_keys" VALUES('c98c92c49793387531596c5ef3e349d9',3);
INSERT INTO "ruling_keys" VALUES('d36220b241c180c9a61cc6698367fb98',4);
CREATE TABLE ruling_links (
    later INTEGER NOT NULL REFERENCES ruling_log (id),
    earlier INTEGER NOT NULL,
    PRIMARY KEY (later, earlier)
) WITHOUT ROWID;
INSERT INTO "ruling_links" VALUES(2,1);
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
, claimed TEXT, rests_on TEXT NOT NULL DEFAULT '[]', follows TEXT NOT NULL DEFAULT '[]', sequence INTEGER NOT NULL DEFAULT 0, location TEXT, moves BLOB);
INSERT INTO "ruling_log" VALUES(1,X'CEB2533DB57ECA8CD453E30C3286ED89','2026-12-31T12:44:27Z',X'C98C92C49793387531596C5EF3E349D9',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}','Arbiter A','{"file": "r1.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.3.0", "status": "legal", "plies": 2, "tags": {"Event": "Open", "Round": "1", "White": "Ann", "Black": "Bob", "GameType": "20"}, "recorded_result": "2-0", "outcome": null, "findings": [], "proved_plies": null, "forced_colours": null, "position": "W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23", "turn": "white", "result": "2-0"}','{"transcript_sha256": "c98c92c49793387531596c5ef3e349d97e6025dc3326d06d295125171c66d789", "version": "0.3.0", "rule_book": null, "remedy": null, "irregularities": [], "set_ups": [], "plies": 2, "result": "0-2", "result_basis": "arbiter", "result_reason": "The arbiter so decides: late", "winner": "black", "winner_name": "Bob", "claim": null, "claim_details": null, "claim_proof": null, "choice": null, "arbiter": "Arbiter A", "other_editions": []}','{"asked": {"claim": null, "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": "0-2", "reason": "late", "arbiter": "Arbiter A"}, "sheet": [[{"message": "Event", "arguments": {}}, "Open"], [{"message": "Round", "arguments": {}}, "1"], [{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, {"citation": "edition=2015"}], "separator": ", "}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: {player} wins.", "arguments": {"result": "0-2", "player": {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}}}, {"message": "The arbiter so decides: {reason}", "arguments": {"reason": "late"}}], "separator": " "}], [{"message": "Arbiter", "arguments": {}}, "Arbiter A"], [{"message": "Transcript", "arguments": {}}, "SHA-256 c98c92c49793387531596c5ef3e349d97e6025dc3326d06d295125171c66d789"], [{"message": "Ruled by", "arguments": {}}, "referee 0.3.0"]], "words": [], "witnesses": [], "numbering": [0, ["white", "black"], []]}',NULL,'[]','[]',1798721067425396,'/archive/r1.pdn',X'7881EFBB4C0015B7A5311309');
INSERT INTO "ruling_log" VALUES(2,X'7FC4D3510D1FD658731B3580D151C827','2026-12-31T12:44:29Z',X'C98C92C49793387531596C5EF3E349D9',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "r1.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.3.0", "status": "legal", "plies": 2, "tags": {"Event": "Open", "Round": "1", "White": "Ann", "Black": "Bob", "GameType": "20"}, "recorded_result": "2-0", "outcome": null, "findings": [], "proved_plies": null, "forced_colours": null, "position": "W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23", "turn": "white", "result": "2-0"}','{"transcript_sha256": "c98c92c49793387531596c5ef3e349d97e6025dc3326d06d295125171c66d789", "version": "0.3.0", "rule_book": null, "remedy": null, "irregularities": [], "set_ups": [], "plies": 2, "result": "0-0", "result_basis": "arbiter", "result_reason": "The arbiter so decides: both late", "winner": null, "winner_name": null, "claim": null, "claim_details": null, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": null, "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": "0-0", "reason": "both late", "arbiter": null}, "sheet": [[{"message": "Event", "arguments": {}}, "Open"], [{"message": "Round", "arguments": {}}, "1"], [{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, {"citation": "edition=2015"}], "separator": ", "}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: both players lose.", "arguments": {"result": "0-0"}}, {"message": "The arbiter so decides: {reason}", "arguments": {"reason": "both late"}}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 c98c92c49793387531596c5ef3e349d97e6025dc3326d06d295125171c66d789"], [{"message": "Ruled by", "arguments": {}}, "referee 0.3.0"]], "words": [], "witnesses": [], "numbering": [0, ["white", "black"], []]}',NULL,'[]','[]',1798721069028918,'/archive/r1.pdn',X'7881EFBB4C0015B7A5311309');
INSERT INTO "ruling_log" VALUES(3,X'F5E2DFE312EFFC6CCC9643940D7F79DA','2026-12-31T12:44:31Z',X'C98C92C49793387531596C5EF3E349D9',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}','Arbiter B','{"file": "r1.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.3.0", "status": "legal", "plies": 2, "tags": {"Event": "Open", "Round": "1", "White": "Ann", "Black": "Bob", "GameType": "20"}, "recorded_result": "2-0", "outcome": null, "findings": [], "proved_plies": null, "forced_colours": null, "position": "W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23", "turn": "white", "result": "2-0"}','{"transcript_sha256": "c98c92c49793387531596c5ef3e349d97e6025dc3326d06d295125171c66d789", "version": "0.3.0", "rule_book": null, "remedy": null, "irregularities": [], "set_ups": [], "plies": 2, "result": "1-1", "result_basis": "arbiter", "result_reason": "The arbiter so decides: agreed", "winner": null, "winner_name": null, "claim": null, "claim_details": null, "claim_proof": null, "choice": null, "arbiter": "Arbiter B", "other_editions": []}','{"asked": {"claim": null, "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": "1-1", "reason": "agreed", "arbiter": "Arbiter B"}, "sheet": [[{"message": "Event", "arguments": {}}, "Open"], [{"message": "Round", "arguments": {}}, "1"], [{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, {"citation": "edition=2015"}], "separator": ", "}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: a draw.", "arguments": {"result": "1-1"}}, {"message": "The arbiter so decides: {reason}", "arguments": {"reason": "agreed"}}], "separator": " "}], [{"message": "Arbiter", "arguments": {}}, "Arbiter B"], [{"message": "Transcript", "arguments": {}}, "SHA-256 c98c92c49793387531596c5ef3e349d97e6025dc3326d06d295125171c66d789"], [{"message": "Ruled by", "arguments": {}}, "referee 0.3.0"]], "words": [], "witnesses": [], "numbering": [0, ["white", "black"], []]}',NULL,'[]','[]',1798721071362813,'/archive/r1.pdn',X'7881EFBB4C0015B7A5311309');
INSERT INTO "ruling_log" VALUES(4,X'D8AD30EC875F00D4BA160E9667584170','2026-12-31T12:44:33Z',X'D36220B241C180C9A61CC6698367FB98',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "r2.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.3.0", "status": "legal", "plies": 9, "tags": {"Event": "Open", "Round": "2", "White": "Bob", "Black": "Ann", "GameType": "20", "FEN": "W:WK47,36:BK4,15"}, "recorded_result": "2-0", "outcome": {"kind": "draw", "winner": null, "ply": 8, "rule": "repetition", "needs_claim": false}, "findings": [{"severity": "warning", "rule": "played-past-draw", "ply": 8, "line": 7, "column": 49, "player": null, "move": null, "message": "the game was drawn here (repetition: the same position stood at the start; after move 2, Black; after move 4, Black), but play went on", "source": "FMJD Annex 1 (2015) art. 6.1", "position": null, "legal": [], "legal_under": [], "proof": null, "conflicting_lines": []}], "proved_plies": null, "forced_colours": null, "position": "B:W36,K41:BK4,15", "turn": "black", "result": "2-0"}','{"transcript_sha256": "d36220b241c180c9a61cc6698367fb982ad2f357fcc5c4ab820fd83541cb7b5f", "version": "0.3.0", "rule_book": null, "remedy": null, "irregularities": [], "set_ups": [], "plies": 9, "result": "1-1", "result_basis": "claim", "result_reason": "The claim is upheld. (House ruling on which result stands.)", "winner": null, "winner_name": null, "claim": "upheld", "claim_details": {"kind": "draw", "by": "white", "ply": 8, "move": null, "reason": "The same position with the same side to move, for the third time, is a draw.", "rules": [{"rule": "repetition", "met": true, "value": 3, "needed": 3, "lacking": 0, "plies": [0, 4, 8], "winning_line": [], "words": "this position has stood 3 times of the 3 needed: at the start; after move 2, Black; after move 4, Black", "source": "FMJD Annex 1 (2015) art. 6.1", "confirmed": true}, {"rule": "king-moves", "met": false, "value": 8, "needed": 50, "lacking": 42, "plies": [0], "winning_line": [], "words": "the count stands at 8 of 50 plies, and began at the start; 42 plies lacking", "source": "FMJD Annex 1 (2015) art. 6.2", "confirmed": true}]}, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": "draw", "ply": 8, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": null, "reason": null, "arbiter": null}, "sheet": [[{"message": "Event", "arguments": {}}, "Open"], [{"message": "Round", "arguments": {}}, "2"], [{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, {"citation": "edition=2015"}], "separator": ", "}], [{"message": "Claim", "arguments": {}}, {"message": "{player} claims a draw {moment}.", "arguments": {"player": {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "White", "arguments": {}}}}, "moment": {"message": "after move {number}, {player}", "arguments": {"number": 4, "player": {"message": "Black", "arguments": {}}}}}}], [null, {"message": "Upheld: {reason}", "arguments": {"reason": {"series": [{"citation": "The same position with the same side to move, for the third time, is a draw."}], "separator": " "}}}], [null, {"message": "{words} ({source})", "arguments": {"words": {"message": "{rule}: {words}", "arguments": {"rule": "repetition", "words": {"message": "this position has stood {times} of the {needed} needed: {moments}", "arguments": {"times": {"plural": ["{count} time", "{count} times", 3]}, "needed": 3, "moments": {"series": [{"message": "at the start", "arguments": {}}, {"message": "after move {number}, {player}", "arguments": {"number": 2, "player": {"message": "Black", "arguments": {}}}}, {"message": "after move {number}, {player}", "arguments": {"number": 4, "player": {"message": "Black", "arguments": {}}}}], "separator": "; "}}}}}, "source": {"citation": "FMJD Annex 1 (2015) art. 6.1"}}}], [null, {"message": "{words} ({source})", "arguments": {"words": {"message": "{rule}: {words}", "arguments": {"rule": "king-moves", "words": {"message": "{count}; {plies} lacking", "arguments": {"count": {"message": "{count}, and began {moment}", "arguments": {"count": {"message": "the count stands at {value} of {needed}", "arguments": {"value": 8, "needed": {"plural": ["{count} ply", "{count} plies", 50]}}}, "moment": {"message": "at the start", "arguments": {}}}}, "plies": {"plural": ["{count} ply", "{count} plies", 42]}}}}}, "source": {"citation": "FMJD Annex 1 (2015) art. 6.2"}}}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: a draw.", "arguments": {"result": "1-1"}}, {"series": [{"message": "The claim is upheld.", "arguments": {}}, {"message": "(House ruling on which result stands.)", "arguments": {}}], "separator": " "}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 d36220b241c180c9a61cc6698367fb982ad2f357fcc5c4ab820fd83541cb7b5f"], [{"message": "Ruled by", "arguments": {}}, "referee 0.3.0"]], "words": [{"message": "the game was drawn here ({rule}: {detail}), but play went on", "arguments": {"rule": "repetition", "detail": {"message": "the same position stood {moments}", "arguments": {"moments": {"series": [{"message": "at the start", "arguments": {}}, {"message": "after move {number}, {player}", "arguments": {"number": 2, "player": {"message": "Black", "arguments": {}}}}, {"message": "after move {number}, {player}", "arguments": {"number": 4, "player": {"message": "Black", "arguments": {}}}}], "separator": "; "}}}}}], "witnesses": [null], "numbering": [0, ["white", "black"], []]}','1-1','[]','[]',1798721073279009,'/archive/r2.pdn',X'00091244AC057F7BBF50DC0ED94DF977F13F9160669C26679ED9D68AFADA68430194E63C58F45012');
CREATE TABLE run_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL,
    finished TEXT,
    version TEXT NOT NULL,
    paths TEXT NOT NULL,
    settings TEXT NOT NULL
);
INSERT INTO "run_log" VALUES(1,'2026-12-31T12:44:25Z','2026-12-31T12:44:25Z','0.3.0','["/archive/games.pdn"]','{"game": null, "options": {}, "prove": "violations", "ignore": [], "encoding": null, "proof_seconds": 20.0}');
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES run_log (id),
    file TEXT NOT NULL,
    location TEXT NOT NULL
, holder TEXT NOT NULL DEFAULT '', visit INTEGER NOT NULL DEFAULT 0, recency INTEGER NOT NULL DEFAULT 0, is_last INTEGER NOT NULL DEFAULT 0, prefix BLOB, made_in TEXT);
INSERT INTO "sources" VALUES(1,1,'games.pdn','/archive/games.pdn','/archive/games.pdn',0,1,1,X'02FBB5763A8FD7FC28751605F5E602A6',NULL);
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
INSERT INTO "transcripts" VALUES(X'C98C92C49793387531596C5EF3E349D9','{"Event": "Open", "Round": "1", "White": "Ann", "Black": "Bob", "GameType": "20"}','[Event "Open"]
[Round "1"]
[White "Ann"]
[Black "Bob"]
[GameType "20"]
1. 32-28 19-23 2-0');
INSERT INTO "transcripts" VALUES(X'D36220B241C180C9A61CC6698367FB98','{"Event": "Open", "Round": "2", "White": "Bob", "Black": "Ann", "GameType": "20", "FEN": "W:WK47,36:BK4,15"}','[Event "Open"]
[Round "2"]
[White "Bob"]
[Black "Ann"]
[GameType "20"]
[FEN "W:WK47,36:BK4,15"]
1. 47-42 4-9 2. 42-47 9-4 3. 47-42 4-9 4. 42-47 9-4 5. 47-41 2-0');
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
, arbiter TEXT);
INSERT INTO "withdrawals" VALUES(2,'2026-12-31T12:44:30Z','void','Arbiter A');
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
CREATE VIEW located_sources AS
SELECT *, CASE WHEN made_in IS NOT NULL THEN made_in
    WHEN location = '-' OR location LIKE '-!%' THEN ''
    WHEN holder GLOB 'input *' THEN holder ELSE location END AS ruling_location
FROM sources;
CREATE INDEX ruling_links_by_earlier ON ruling_links (earlier);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('run_log',1);
INSERT INTO "sqlite_sequence" VALUES('ruling_log',4);
COMMIT;
PRAGMA application_id = 1380271685;
PRAGMA user_version = 4;
