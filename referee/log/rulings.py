"""Rulings in the log. Each keeps its transcript, so it needs no file and no run."""

import json
import secrets
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from attrs import asdict

from referee.judging.detection import FileStart
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.submissions import Submission
from referee.log.database import LARGEST_ID, Log, now
from referee.log.rows import text_key
from referee.log.stored_rulings import restored_ruling, words_of
from referee.model.errors import NotLogged
from referee.model.language import ENGLISH, in_language
from referee.model.ruling import Ruling
from referee.notation.files.records import Record
from referee.rulings.adjudication import Adjudication
from referee.rulings.issuing import ruling_of
from referee.rulings.request import RulingRequest

Row = dict[str, Any]
RULING_COLUMNS = (
    *("id", "ruled", "file", "index", "game", "white", "black", "players", "event", "date"),
    *("round", "result", "claim", "arbiter", "hash"),
)
_RULING_FIELDS = ", ".join(f'r."{column}"' for column in RULING_COLUMNS)
# By the key of a text, and the game as which it was ruled on.
Requests = Mapping[tuple[bytes, str | None], RulingRequest]


class LoggedRuling(NamedTuple):
    """A ruling just as it was given, at the time `ruled`, and what it was given on."""

    id: int
    ruled: str
    ruling: Ruling
    request: RulingRequest
    game: Submission


def keep_ruling(log: Log, adjudication: Adjudication) -> int:
    """Gives the ruling's id, which is the earlier one if this text has had this ruling before."""
    judgement, request = adjudication.judgement, adjudication.request
    record, book, key = judgement.record, judgement.book, text_key(judgement.record.text)
    with in_language(ENGLISH):
        ruling = ruling_of(adjudication)
        verdict = ruling.to_dict()
    answer = verdict.pop("ruling")
    substance = [key.hex(), verdict["game"], verdict["options"], ruling.arbiter, answer]
    identity = text_key(json.dumps(substance, sort_keys=True))
    # The game is fixed, since the file from which it may have been detected is not kept.
    settings = judgement.settings if book is None else judgement.settings.under(book)
    row = {
        "identity": identity,
        "ruled": now(),
        "hash": key,
        "text_line": record.line,
        "text_column": record.column,
        "encoding": record.encoding,
        "settings": json.dumps(settings.to_dict()),
        "arbiter": ruling.arbiter,
        "verdict": json.dumps(verdict),
        "ruling": json.dumps(answer),
        "details": json.dumps({"asked": asdict(request), **words_of(ruling)}),
    }
    rulings, transcripts = log.db.table("ruling_log"), log.db.table("transcripts")
    with log.transaction():
        in_force = request_for(requests_in(log, record), judgement)
        for earlier in list(rulings.rows_where("identity = ?", [identity], select="id")):
            if not request.bears_on_result or in_force in (None, request):
                return int(earlier["id"])
            # To go back to an earlier decision is a decision too, which has to be the latest.
            rulings.update(earlier["id"], {"identity": secrets.token_bytes(16)})
        tags = json.dumps(verdict["tags"], ensure_ascii=False)
        transcripts.insert({"hash": key, "tags": tags, "text": record.text}, ignore=True)
        return int(rulings.insert(row).last_rowid or 0)


def fetch_ruling(log: Log, ruling_id: int) -> LoggedRuling:
    """Raises `NotLogged` if the log has no ruling with this id."""
    sql = "SELECT l.*, t.text FROM ruling_log l JOIN transcripts t USING (hash) WHERE l.id = ?"
    for row in log.rows(sql, [max(0, min(ruling_id, LARGEST_ID))]):
        details = json.loads(row["details"])
        ruling = restored_ruling(json.loads(row["verdict"]), json.loads(row["ruling"]), details)
        place = ruling.verdict.index, row["text_line"], row["text_column"]
        record = Record(row["text"], *place, row["encoding"])
        settings = Settings.from_dict(json.loads(row["settings"]))
        game = Submission(record, settings, FileStart(), ruling.verdict.file)
        request = RulingRequest(**details.get("asked", {}))
        return LoggedRuling(row["id"], row["ruled"], ruling, request, game)
    raise NotLogged(f"the log has no ruling {ruling_id}; `referee log rulings` lists them")


def rulings_on(log: Log, key: bytes, game: str | None) -> list[Row]:
    """The rulings on the text with this key, as this game, the latest first."""
    sql = """
        SELECT id, ruled, result, claim, arbiter FROM rulings
        WHERE id IN (SELECT id FROM ruling_log WHERE hash = ?) AND game IS ? ORDER BY id DESC
    """
    return list(log.rows(sql, [key, game]))


def verdict_behind(log: Log, logged: LoggedRuling) -> int | None:
    """The id of the latest verdict on the ruling's text, from the same place and rules."""
    sql = """
        SELECT v.id FROM sources s CROSS JOIN verdicts v ON v.source = s.id AND v.number = :index
        CROSS JOIN contexts c ON c.id = v.context
        WHERE s.file = :file AND v.hash = :key AND c.options = :options AND c.game = :game
        ORDER BY v.id DESC LIMIT 1
    """
    verdict = logged.ruling.verdict
    values = {
        "index": verdict.index,
        "file": verdict.file,
        "key": text_key(logged.game.record.text),
        "options": json.dumps(verdict.options),
        "game": verdict.game or "",
    }
    return next((row["id"] for row in log.rows(sql, values)), None)


def list_rulings(
    log: Log,
    player: str | None = None,
    event: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    is_latest_first: bool = False,
) -> Iterator[Row]:
    """Rows with the `RULING_COLUMNS`."""
    sql = f"""
        SELECT {_RULING_FIELDS} FROM rulings r
        WHERE (:event IS NULL OR mentions(event, :event)) AND (:player IS NULL
            OR mentions(white, :player) OR mentions(black, :player) OR mentions(players, :player))
        ORDER BY id {"DESC" if is_latest_first else "ASC"} LIMIT :most OFFSET :skip
    """
    page = {
        "most": -1 if limit is None else min(limit, LARGEST_ID),
        "skip": min(offset, LARGEST_ID),
    }
    return log.rows(sql, {"player": player, "event": event, **page})


def requests_in(log: Log, only: Record | None = None) -> Requests:
    """The claim, choice or decision that counts in each game: the latest.

    A later ruling that was asked for with none does not undo it.
    """
    sql = """
        SELECT hash, json_extract(verdict, '$.game') AS game,
            json_extract(details, '$.asked') AS asked
        FROM ruling_log WHERE :key IS NULL OR hash = :key ORDER BY id
    """
    found = {}
    for row in log.rows(sql, {"key": only and text_key(only.text)}):
        asked = RulingRequest(**json.loads(row["asked"] or "{}"))
        if asked.bears_on_result:
            found[row["hash"], row["game"]] = asked
    return found


def request_for(requests: Requests, judgement: Judgement) -> RulingRequest | None:
    game = None if judgement.book is None else judgement.book.id
    return requests.get((text_key(judgement.record.text), game)) if requests else None
