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
INSERT INTO "ruling_log" VALUES(1,X'70627D63FBB32BB2F9E631EA13CA7C20','2026-12-25T13:58:15Z',X'7E7E59AC5EE32A566F3E9AB570BD7CA1',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "g.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.2.0", "status": "legal", "plies": 2, "tags": {"White": "Ann", "Black": "Bob", "GameType": "20"}, "recorded_result": "2-0", "outcome": null, "findings": [], "proved_plies": null, "forced_colours": null, "position": "W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23", "turn": "white", "result": "2-0"}','{"transcript_sha256": "7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d", "version": "0.2.0", "remedy": null, "irregularities": [], "set_ups": [], "plies": 2, "result": "0-2", "result_basis": "arbiter", "result_reason": "The arbiter so decides: late", "winner": "black", "winner_name": "Bob", "claim": null, "claim_details": null, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": null, "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": "0-2", "reason": "late", "arbiter": null}, "sheet": [[{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, "edition=2015"], "separator": ", "}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: {player} wins.", "arguments": {"result": "0-2", "player": {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}}}, {"message": "The arbiter so decides: {reason}", "arguments": {"reason": "late"}}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d"], [{"message": "Ruled by", "arguments": {}}, "referee 0.2.0"]], "words": [], "witnesses": [], "numbering": [0, ["white", "black"], []]}');
INSERT INTO "ruling_log" VALUES(2,X'48E74FE56A86AE0A7FAA0EB1DF593F49','2026-12-25T13:58:16Z',X'7E7E59AC5EE32A566F3E9AB570BD7CA1',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "g.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.2.0", "status": "legal", "plies": 2, "tags": {"White": "Ann", "Black": "Bob", "GameType": "20"}, "recorded_result": "2-0", "outcome": null, "findings": [], "proved_plies": null, "forced_colours": null, "position": "W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23", "turn": "white", "result": "2-0"}','{"transcript_sha256": "7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d", "version": "0.2.0", "remedy": null, "irregularities": [], "set_ups": [], "plies": 2, "result": "1-1", "result_basis": "arbiter", "result_reason": "The arbiter so decides: appeal", "winner": null, "winner_name": null, "claim": null, "claim_details": null, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": null, "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": "1-1", "reason": "appeal", "arbiter": null}, "sheet": [[{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, "edition=2015"], "separator": ", "}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: a draw.", "arguments": {"result": "1-1"}}, {"message": "The arbiter so decides: {reason}", "arguments": {"reason": "appeal"}}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d"], [{"message": "Ruled by", "arguments": {}}, "referee 0.2.0"]], "words": [], "witnesses": [], "numbering": [0, ["white", "black"], []]}');
INSERT INTO "ruling_log" VALUES(3,X'5CDAC5932FB69C1F54DDF90317C94D1D','2026-12-25T13:58:18Z',X'7E7E59AC5EE32A566F3E9AB570BD7CA1',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "g.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.2.0", "status": "legal", "plies": 2, "tags": {"White": "Ann", "Black": "Bob", "GameType": "20"}, "recorded_result": "2-0", "outcome": null, "findings": [], "proved_plies": null, "forced_colours": null, "position": "W:W28,31,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,20,23", "turn": "white", "result": "2-0"}','{"transcript_sha256": "7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d", "version": "0.2.0", "remedy": null, "irregularities": [], "set_ups": [], "plies": 2, "result": "2-0", "result_basis": "record", "result_reason": "The moves do not decide the game, so the recorded result stands. (House ruling on which result stands.)", "winner": "white", "winner_name": "Ann", "claim": "refused", "claim_details": {"kind": "draw", "by": "white", "ply": 2, "move": null, "reason": "no draw rule is met.", "rules": [{"rule": "repetition", "met": false, "value": 1, "needed": 3, "lacking": 2, "plies": [2], "winning_line": [], "words": "this position has stood 1 time of the 3 needed: after move 1, Black", "source": "FMJD Annex 1 (2015) art. 6.1", "confirmed": true}, {"rule": "king-moves", "met": false, "value": 0, "needed": 50, "lacking": 50, "plies": [], "winning_line": [], "words": "the count stands at 0 of 50 plies; 50 plies lacking", "source": "FMJD Annex 1 (2015) art. 6.2", "confirmed": true}]}, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": "draw", "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": null, "reason": null, "arbiter": null}, "sheet": [[{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Bob", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, "edition=2015"], "separator": ", "}], [{"message": "Claim", "arguments": {}}, {"message": "{player} claims a draw {moment}.", "arguments": {"player": {"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}, "moment": {"message": "after {place}", "arguments": {"place": {"message": "move {number}, {player}", "arguments": {"number": 1, "player": {"message": "Black", "arguments": {}}}}}}}}], [null, {"message": "Refused: {reason}", "arguments": {"reason": {"series": [{"message": "no draw rule is met.", "arguments": {}}], "separator": " "}}}], [null, {"message": "{words} ({source})", "arguments": {"words": {"message": "{rule}: {words}", "arguments": {"rule": "repetition", "words": {"message": "this position has stood {times} of the {needed} needed: {moments}", "arguments": {"times": {"plural": ["{count} time", "{count} times", 1]}, "needed": 3, "moments": {"series": [{"message": "after {place}", "arguments": {"place": {"message": "move {number}, {player}", "arguments": {"number": 1, "player": {"message": "Black", "arguments": {}}}}}}], "separator": "; "}}}}}, "source": {"citation": "FMJD Annex 1 (2015) art. 6.1"}}}], [null, {"message": "{words} ({source})", "arguments": {"words": {"message": "{rule}: {words}", "arguments": {"rule": "king-moves", "words": {"message": "{count}; {plies} lacking", "arguments": {"count": {"message": "the count stands at {value} of {needed}", "arguments": {"value": 0, "needed": {"plural": ["{count} ply", "{count} plies", 50]}}}, "plies": {"plural": ["{count} ply", "{count} plies", 50]}}}}}, "source": {"citation": "FMJD Annex 1 (2015) art. 6.2"}}}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: {player} wins.", "arguments": {"result": "2-0", "player": {"message": "{name} ({side})", "arguments": {"name": "Ann", "side": {"message": "White", "arguments": {}}}}}}, {"series": [{"message": "The moves do not decide the game, so the recorded result stands.", "arguments": {}}, {"message": "(House ruling on which result stands.)", "arguments": {}}], "separator": " "}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 7e7e59ac5ee32a566f3e9ab570bd7ca1ab714e0fb585768ab2c741555b1bc20d"], [{"message": "Ruled by", "arguments": {}}, "referee 0.2.0"]], "words": [], "witnesses": [], "numbering": [0, ["white", "black"], []]}');
INSERT INTO "ruling_log" VALUES(4,X'3C3C218AAF8654DF6096AD24E4D8FD12','2026-12-25T13:58:20Z',X'33B509B3A123F2372CA9C2A1AFFA884D',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "flag.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.2.0", "status": "legal", "plies": 10, "tags": {"Event": "Example of a fallen flag", "White": "Player A", "Black": "Player B", "Result": "*", "GameType": "20", "TimeControl": "180+2"}, "recorded_result": "*", "outcome": null, "findings": [{"severity": "warning", "rule": "flag-fall", "ply": 10, "line": 10, "column": 34, "player": null, "move": null, "message": "Black''s flag fell at move 5, Black: the move took 0:00:26, with at most 0:00:15 on the clock (0:03:00 for the game, plus 2 s a move), but no result is recorded", "source": null, "position": null, "legal": [], "legal_under": [], "proof": null, "conflicting_lines": []}], "proved_plies": null, "forced_colours": null, "position": "W:W26,28,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,50:B2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,23,24", "turn": "white", "result": null}','{"transcript_sha256": "33b509b3a123f2372ca9c2a1affa884d9bf8c495f712ac5e92f0d665dbaff64c", "version": "0.2.0", "remedy": null, "irregularities": [], "set_ups": [], "plies": 10, "result": "2-0", "result_basis": "claim", "result_reason": "The claim is upheld. (House ruling on which result stands.)", "winner": "white", "winner_name": "Player A", "claim": "upheld", "claim_details": {"kind": "time", "by": "white", "ply": 10, "move": null, "reason": "Black''s flag fell at move 5, Black: the move took 0:00:26, with at most 0:00:15 on the clock (0:03:00 for the game, plus 2 s a move).", "rules": [], "fallen": "black", "fell_at": 10}, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": "time", "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": null, "reason": null, "arbiter": null}, "sheet": [[{"message": "Event", "arguments": {}}, "Example of a fallen flag"], [{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Player A", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Player B", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, "edition=2015"], "separator": ", "}], [{"message": "Claim", "arguments": {}}, {"message": "{player} claims a win on time {moment}.", "arguments": {"player": {"message": "{name} ({side})", "arguments": {"name": "Player A", "side": {"message": "White", "arguments": {}}}}, "moment": {"message": "after {place}", "arguments": {"place": {"message": "move {number}, {player}", "arguments": {"number": 5, "player": {"message": "Black", "arguments": {}}}}}}}}], [null, {"message": "Upheld: {reason}", "arguments": {"reason": {"series": [{"message": "{fall}.", "arguments": {"fall": {"message": "{fall}: {evidence} ({period})", "arguments": {"fall": {"message": "{side}''s flag fell at {place}", "arguments": {"side": {"message": "Black", "arguments": {}}, "place": {"message": "move {number}, {player}", "arguments": {"number": 5, "player": {"message": "Black", "arguments": {}}}}}}, "evidence": {"message": "the move took {spent}, with at most {left} on the clock", "arguments": {"spent": "0:00:26", "left": "0:00:15"}}, "period": {"message": "{period}, plus {seconds:g} s a move", "arguments": {"period": {"message": "{time} for the game", "arguments": {"time": "0:03:00"}}, "seconds": 2.0}}}}}}], "separator": " "}}}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "{result}: {player} wins.", "arguments": {"result": "2-0", "player": {"message": "{name} ({side})", "arguments": {"name": "Player A", "side": {"message": "White", "arguments": {}}}}}}, {"series": [{"message": "The claim is upheld.", "arguments": {}}, {"message": "(House ruling on which result stands.)", "arguments": {}}], "separator": " "}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 33b509b3a123f2372ca9c2a1affa884d9bf8c495f712ac5e92f0d665dbaff64c"], [{"message": "Ruled by", "arguments": {}}, "referee 0.2.0"]], "words": [{"message": "{fall}, but no result is recorded", "arguments": {"fall": {"message": "{fall}: {evidence} ({period})", "arguments": {"fall": {"message": "{side}''s flag fell at {place}", "arguments": {"side": {"message": "Black", "arguments": {}}, "place": {"message": "move {number}, {player}", "arguments": {"number": 5, "player": {"message": "Black", "arguments": {}}}}}}, "evidence": {"message": "the move took {spent}, with at most {left} on the clock", "arguments": {"spent": "0:00:26", "left": "0:00:15"}}, "period": {"message": "{period}, plus {seconds:g} s a move", "arguments": {"period": {"message": "{time} for the game", "arguments": {"time": "0:03:00"}}, "seconds": 2.0}}}}}}], "witnesses": [null], "numbering": [0, ["white", "black"], []]}');
INSERT INTO "ruling_log" VALUES(5,X'8F2F946CB46E64B8C62287EE4E335D9B','2026-12-25T13:58:22Z',X'33B509B3A123F2372CA9C2A1AFFA884D',1,1,'utf-8','{"game": "international", "options": {"edition": "2015", "ending-count": "fresh"}, "prove": "none", "ignore": [], "encoding": null, "proof_seconds": 20.0}',NULL,'{"file": "flag.pdn", "index": 1, "line": 1, "game": "international", "game_source": "tag", "candidates": [], "options": {"edition": "2015", "ending-count": "fresh"}, "version": "0.2.0", "status": "legal", "plies": 10, "tags": {"Event": "Example of a fallen flag", "White": "Player A", "Black": "Player B", "Result": "*", "GameType": "20", "TimeControl": "180+2"}, "recorded_result": "*", "outcome": null, "findings": [{"severity": "warning", "rule": "flag-fall", "ply": 10, "line": 10, "column": 34, "player": null, "move": null, "message": "Black''s flag fell at move 5, Black: the move took 0:00:26, with at most 0:00:15 on the clock (0:03:00 for the game, plus 2 s a move), but no result is recorded", "source": null, "position": null, "legal": [], "legal_under": [], "proof": null, "conflicting_lines": []}], "proved_plies": null, "forced_colours": null, "position": "W:W26,28,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,50:B2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,23,24", "turn": "white", "result": null}','{"transcript_sha256": "33b509b3a123f2372ca9c2a1affa884d9bf8c495f712ac5e92f0d665dbaff64c", "version": "0.2.0", "remedy": null, "irregularities": [], "set_ups": [], "plies": 10, "result": null, "result_basis": "none", "result_reason": "The game is unfinished, and no result is recorded.", "winner": null, "winner_name": null, "claim": "refused", "claim_details": {"kind": "draw", "by": "white", "ply": 10, "move": null, "reason": "no draw rule is met.", "rules": [{"rule": "repetition", "met": false, "value": 1, "needed": 3, "lacking": 2, "plies": [10], "winning_line": [], "words": "this position has stood 1 time of the 3 needed: after move 5, Black", "source": "FMJD Annex 1 (2015) art. 6.1", "confirmed": true}, {"rule": "king-moves", "met": false, "value": 0, "needed": 50, "lacking": 50, "plies": [], "winning_line": [], "words": "the count stands at 0 of 50 plies; 50 plies lacking", "source": "FMJD Annex 1 (2015) art. 6.2", "confirmed": true}]}, "claim_proof": null, "choice": null, "arbiter": null, "other_editions": []}','{"asked": {"claim": "draw", "ply": null, "after": null, "move": null, "by": null, "choice": null, "cautioned": false, "result": null, "reason": null, "arbiter": null}, "sheet": [[{"message": "Event", "arguments": {}}, "Example of a fallen flag"], [{"message": "Players", "arguments": {}}, {"series": [{"message": "{name} ({side})", "arguments": {"name": "Player A", "side": {"message": "White", "arguments": {}}}}, {"message": "{name} ({side})", "arguments": {"name": "Player B", "side": {"message": "Black", "arguments": {}}}}], "separator": ", "}], [{"message": "Rules", "arguments": {}}, {"series": [{"citation": "International draughts"}, "edition=2015"], "separator": ", "}], [{"message": "Claim", "arguments": {}}, {"message": "{player} claims a draw {moment}.", "arguments": {"player": {"message": "{name} ({side})", "arguments": {"name": "Player A", "side": {"message": "White", "arguments": {}}}}, "moment": {"message": "after {place}", "arguments": {"place": {"message": "move {number}, {player}", "arguments": {"number": 5, "player": {"message": "Black", "arguments": {}}}}}}}}], [null, {"message": "Refused: {reason}", "arguments": {"reason": {"series": [{"message": "no draw rule is met.", "arguments": {}}], "separator": " "}}}], [null, {"message": "{words} ({source})", "arguments": {"words": {"message": "{rule}: {words}", "arguments": {"rule": "repetition", "words": {"message": "this position has stood {times} of the {needed} needed: {moments}", "arguments": {"times": {"plural": ["{count} time", "{count} times", 1]}, "needed": 3, "moments": {"series": [{"message": "after {place}", "arguments": {"place": {"message": "move {number}, {player}", "arguments": {"number": 5, "player": {"message": "Black", "arguments": {}}}}}}], "separator": "; "}}}}}, "source": {"citation": "FMJD Annex 1 (2015) art. 6.1"}}}], [null, {"message": "{words} ({source})", "arguments": {"words": {"message": "{rule}: {words}", "arguments": {"rule": "king-moves", "words": {"message": "{count}; {plies} lacking", "arguments": {"count": {"message": "the count stands at {value} of {needed}", "arguments": {"value": 0, "needed": {"plural": ["{count} ply", "{count} plies", 50]}}}, "plies": {"plural": ["{count} ply", "{count} plies", 50]}}}}}, "source": {"citation": "FMJD Annex 1 (2015) art. 6.2"}}}], [{"message": "Result", "arguments": {}}, {"series": [{"message": "No result.", "arguments": {}}, {"series": [{"message": "The game is unfinished, and no result is recorded.", "arguments": {}}], "separator": " "}], "separator": " "}], [{"message": "Transcript", "arguments": {}}, "SHA-256 33b509b3a123f2372ca9c2a1affa884d9bf8c495f712ac5e92f0d665dbaff64c"], [{"message": "Ruled by", "arguments": {}}, "referee 0.2.0"]], "words": [{"message": "{fall}, but no result is recorded", "arguments": {"fall": {"message": "{fall}: {evidence} ({period})", "arguments": {"fall": {"message": "{side}''s flag fell at {place}", "arguments": {"side": {"message": "Black", "arguments": {}}, "place": {"message": "move {number}, {player}", "arguments": {"number": 5, "player": {"message": "Black", "arguments": {}}}}}}, "evidence": {"message": "the move took {spent}, with at most {left} on the clock", "arguments": {"spent": "0:00:26", "left": "0:00:15"}}, "period": {"message": "{period}, plus {seconds:g} s a move", "arguments": {"period": {"message": "{time} for the game", "arguments": {"time": "0:03:00"}}, "seconds": 2.0}}}}}}], "witnesses": [null], "numbering": [0, ["white", "black"], []]}');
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
, holder TEXT NOT NULL DEFAULT '', visit INTEGER NOT NULL DEFAULT 0, recency INTEGER NOT NULL DEFAULT 0, is_last INTEGER NOT NULL DEFAULT 0, prefix BLOB);
CREATE TABLE transcripts (
    hash BLOB NOT NULL UNIQUE,
    tags TEXT NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO "transcripts" VALUES(X'7E7E59AC5EE32A566F3E9AB570BD7CA1','{"White": "Ann", "Black": "Bob", "GameType": "20"}','[White "Ann"]
[Black "Bob"]
[GameType "20"]

1. 32-28 19-23 2-0');
INSERT INTO "transcripts" VALUES(X'33B509B3A123F2372CA9C2A1AFFA884D','{"Event": "Example of a fallen flag", "White": "Player A", "Black": "Player B", "Result": "*", "GameType": "20", "TimeControl": "180+2"}','[Event "Example of a fallen flag"]
[White "Player A"]
[Black "Player B"]
[Result "*"]
[GameType "20"]
[TimeControl "180+2"]

1. 32-28 {[%emt 0:00:04]} 18-23 {[%emt 0:00:03]} 2. 38-32 {[%emt 0:00:21]} 12-18 {[%emt 0:00:48]}
3. 31-26 {[%emt 0:00:15]} 7-12 {[%emt 0:01:10]} 4. 43-38 {[%emt 0:00:09]} 1-7 {[%emt 0:00:52]}
5. 49-43 {[%emt 0:00:12]} 20-24 {[%emt 0:00:26]} *');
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
    t.text AS transcript
FROM ruling_log l JOIN transcripts t ON t.hash = l.hash;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('ruling_log',5);
COMMIT;
PRAGMA application_id = 1380271685;
PRAGMA user_version = 2;
