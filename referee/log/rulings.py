"""Rulings and their withdrawals in the log. A ruling keeps its transcript, so it needs no file."""

import json
import secrets
from collections.abc import Iterator
from heapq import merge
from operator import attrgetter
from typing import Any, NamedTuple

from attrs import asdict

from referee.judging.detection import FileStart
from referee.judging.settings import Settings
from referee.judging.submissions import Submission
from referee.log.database import LARGEST_ID, Log, now
from referee.log.logbook import Logbook
from referee.log.queries import NAMES
from referee.log.rows import text_key
from referee.log.stored_rulings import restored_ruling, words_of
from referee.model.errors import NotLogged, RefereeError
from referee.model.kinds import Basis, RulingState
from referee.model.language import ENGLISH, in_language
from referee.model.messages import Message
from referee.model.ruling import Ruling, Withdrawal
from referee.notation.files.records import Record, transcript_hash
from referee.rulings.adjudication import Adjudication
from referee.rulings.history import entry_of
from referee.rulings.in_force import GivenRuling, in_force_by_ruling
from referee.rulings.issuing import ruling_of
from referee.rulings.matching import profile_of
from referee.rulings.request import RulingRequest

Row = dict[str, Any]
_VIEW_COLUMNS = (
    *("id", "ruled", "file", "index", "game", "white", "black", "players", "event", "date"),
    *("round", "result", "claim", "arbiter", "hash"),
)
_RULING_FIELDS = ", ".join(f'r."{column}"' for column in _VIEW_COLUMNS)
_ENTRY_COLUMNS = ("state", "replaced_by", "withdrawn", "withdrawal_reason")
RULING_COLUMNS = (*_VIEW_COLUMNS, *_ENTRY_COLUMNS)
_GIVEN = """
    SELECT l.id, l.ruled, l.identity, l.text_line, l.text_column, l.encoding, l.settings,
        l.claimed, l.rests_on, l.follows, json_extract(l.details, '$.asked') AS asked,
        r.result, r.file, r."index", r.game, r.white, r.black, r.players, r.transcript,
        r.withdrawn, r.withdrawal_reason
    FROM ruling_log l JOIN rulings r ON r.id = l.id
"""


class LoggedRuling(NamedTuple):
    """A ruling just as it was given, and what it was given on."""

    given: GivenRuling
    ruling: Ruling


def keep_ruling(log: Log, adjudication: Adjudication) -> int:
    """Gives the ruling's id, which is an earlier one if this only repeats that ruling."""
    case, rests_on = profile_of(adjudication.judgement), [r.id for r in adjudication.rests_on]
    record, key = case.game.record, text_key(case.game.record.text)
    with in_language(ENGLISH):
        ruling = ruling_of(adjudication)
        verdict = ruling.to_dict()
    answer = verdict.pop("ruling")
    del answer["logged"]
    substance = [key.hex(), verdict["game"], verdict["options"], ruling.arbiter, answer, *rests_on]
    identity = text_key(json.dumps(substance, sort_keys=True))
    history = adjudication.in_force.history
    row = {
        "identity": identity,
        "ruled": now(),
        "hash": key,
        "text_line": record.line,
        "text_column": record.column,
        "encoding": record.encoding,
        "settings": json.dumps(case.game.settings.to_dict()),
        "arbiter": ruling.arbiter,
        "verdict": json.dumps(verdict),
        "ruling": json.dumps(answer),
        "details": json.dumps({"asked": asdict(adjudication.asked), **words_of(ruling)}),
        "claimed": adjudication.claimed,
        "rests_on": json.dumps(rests_on),
        "follows": json.dumps([r.id for r in history if r.text_key != case.text_key]),
    }
    is_new = any(r.identity == identity and not _repeats(adjudication, r) for r in history)
    rulings, transcripts = log.db.table("ruling_log"), log.db.table("transcripts")
    with log.transaction():
        for earlier in list(rulings.rows_where("identity = ?", [identity], select="id")):
            if not is_new:
                return int(earlier["id"])
            # To go back to an earlier decision is a decision too, which has to be the latest.
            rulings.update(earlier["id"], {"identity": secrets.token_bytes(16)})
        tags = json.dumps(verdict["tags"], ensure_ascii=False)
        transcripts.insert({"hash": key, "tags": tags, "text": record.text}, ignore=True)
        return int(rulings.insert(row).last_rowid or 0)


def _repeats(adjudication: Adjudication, earlier: GivenRuling) -> bool:
    """Does the earlier ruling, which has the same words, still do all that this one would?"""
    asked, in_force = adjudication.asked, adjudication.in_force
    return (
        in_force.state_of(earlier) in (RulingState.IN_FORCE, RulingState.NO_EFFECT)
        and (asked.result is None or in_force.deciding is earlier)
        and (asked.choice is None or in_force.choosing is earlier)
        and (not asked.cautioned or in_force.cautioning is not None)
    )


def keep_withdrawal(log: Log, ruling_id: int, reason: str | None) -> None:
    """Raises `NotLogged`, or `RefereeError` if the ruling is withdrawn already."""
    with log.transaction():
        if fetch_given(log, ruling_id).withdrawal is not None:
            raise RefereeError(Message("ruling {id} is withdrawn already", id=ruling_id))
        withdrawal = [ruling_id, now(), (reason or "").strip() or None]
        log.connection.execute("INSERT INTO withdrawals VALUES (?, ?, ?)", withdrawal)


def fetch_ruling(log: Log, ruling_id: int, start: str = "") -> LoggedRuling:
    """Raises `NotLogged` if the log has no ruling with this id."""
    given = fetch_given(log, ruling_id, start)
    (row,) = log.rows("SELECT * FROM ruling_log WHERE id = ?", [ruling_id])
    parts = (json.loads(row[column]) for column in ("verdict", "ruling", "details"))
    return LoggedRuling(given, restored_ruling(*parts))


def fetch_given(log: Log, ruling_id: int, start: str = "") -> GivenRuling:
    """Raises `NotLogged`. In a scratch log, ids are references that begin with `start`."""
    for row in log.rows(f"{_GIVEN} WHERE l.id = ?", [max(0, min(ruling_id, LARGEST_ID))]):
        return _given(row, start)
    raise NotLogged(f"the log has no ruling {ruling_id}; `referee log rulings` lists them")


def given_rulings(log: Log, start: str = "") -> list[GivenRuling]:
    """All the rulings of one log, oldest first."""
    return [_given(row, start) for row in log.rows(f"{_GIVEN} ORDER BY l.id")]


def rulings_in(logbook: Logbook) -> list[GivenRuling]:
    """The rulings of the log and of the scratch log, oldest first."""
    logs = [given_rulings(log, start) for log, start in logbook.logs()]
    # Within a log the ids give the order, even if the clock was put back.
    return list(merge(*reversed(logs), key=attrgetter("ruled")))


def _given(row: Row, start: str) -> GivenRuling:
    request = RulingRequest(**json.loads(row["asked"] or "{}"))
    result, basis = None, Basis.NONE
    if request.result is not None:
        result, basis = row["result"], Basis.ARBITER
    elif row["claimed"] is not None:
        result, basis = row["claimed"], Basis.CLAIM
    place = row["index"], row["text_line"], row["text_column"]
    record = Record(row["transcript"], *place, row["encoding"])
    settings = Settings.from_dict(json.loads(row["settings"]))
    return GivenRuling(
        id=f"{start}{row['id']}" if start else row["id"],
        ruled=row["ruled"],
        request=request,
        game=Submission(record, settings, FileStart(), row["file"]),
        text_key=(transcript_hash(record.text), row["game"]),
        players=tuple(filter(None, (row["white"], row["black"])))
        or tuple(name.strip() for name in (row["players"] or "").split(",") if name.strip()),
        result=result,
        basis=basis,
        rests_on=tuple(json.loads(row["rests_on"])),
        follows=tuple(json.loads(row["follows"])),
        identity=row["identity"],
        withdrawal=row["withdrawn"] and Withdrawal(row["withdrawn"], row["withdrawal_reason"]),
    )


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
        "key": text_key(logged.given.game.record.text),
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
    names: str | None = None,
) -> Iterator[Row]:
    """Rows with the `RULING_COLUMNS`. `player`, `event` and `names` are as in `Filter`."""
    sql = f"""
        SELECT {_RULING_FIELDS} FROM rulings r
        WHERE (:event IS NULL OR mentions(event, :event)) AND (:player IS NULL
            OR mentions(white, :player) OR mentions(black, :player) OR mentions(players, :player))
            AND (:names IS NULL OR mentions({NAMES}, :names))
        ORDER BY id {"DESC" if is_latest_first else "ASC"} LIMIT :most OFFSET :skip
    """
    page = {
        "most": -1 if limit is None else min(limit, LARGEST_ID),
        "skip": min(offset, LARGEST_ID),
    }
    rows = list(log.rows(sql, {"player": player, "event": event, "names": names, **page}))
    given = {ruling.id: ruling for ruling in given_rulings(log)}
    on_game = in_force_by_ruling(given.values())
    for row in rows:
        entry = entry_of(given[row["id"]], on_game[row["id"]]).to_dict()
        yield row | {column: entry[column] for column in _ENTRY_COLUMNS}
