"""Rulings and their withdrawals in the log. A ruling keeps its transcript, so it needs no file."""

import json
import re
import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import NamedTuple

from attrs import asdict

from referee.judging.detection import FileStart
from referee.judging.settings import Settings
from referee.judging.submissions import Submission
from referee.log.database import LARGEST_ID, Log, now
from referee.log.logbook import Logbook, Receipt
from referee.log.queries import NAMES, Page, Row
from referee.log.rows import text_key
from referee.log.stored_rulings import Json, restore_ruling, store_ruling_words
from referee.model.errors import NotLogged, RefereeError
from referee.model.kinds import Basis, RulingState
from referee.model.language import ENGLISH, in_language
from referee.model.messages import Message
from referee.model.names import name_key
from referee.model.ruling import Ruling, RulingId, Withdrawal
from referee.notation.files.records import Record
from referee.rulings.adjudication import Adjudication
from referee.rulings.in_force import GivenRuling, sort_rulings
from referee.rulings.issuing import ruling_of
from referee.rulings.profiles import HashedMoves, Profile
from referee.rulings.request import RulingRequest

_VIEW_COLUMNS = (
    *("id", "ruled", "file", "index", "game", "white", "black", "players", "event", "date"),
    *("round", "result", "claim", "arbiter", "hash"),
)
ENTRY_COLUMNS = (
    *("state", "replaced_by", "withdrawn", "withdrawal_reason", "withdrawn_by", "conflicts_with"),
    "fingerprint",
)
RULING_COLUMNS = (*_VIEW_COLUMNS, *ENTRY_COLUMNS)
_FINGERPRINT_DIGITS = 32
_LEAST_DIGITS = 8
# These columns are the same in every log. The others hold ids, or only help to find the ruling.
_FINGERPRINTED = (
    *("ruled", "sequence", "arbiter", "verdict", "ruling", "details", "claimed", "settings"),
    "text",
)
_STORED = """
    SELECT l.*, t.text, w.withdrawn, w.reason, w.arbiter AS withdrawn_by,
        (SELECT json_group_array(earlier) FROM ruling_links WHERE later = l.id) AS knew
    FROM ruling_log l JOIN transcripts t ON t.hash = l.hash
    LEFT JOIN withdrawals w ON w.ruling = l.id
"""
# The empty key marks the rulings of formats 2 and 3, which have no others.
_NEAR = f"""
    WITH RECURSIVE near (id) AS (
        SELECT ruling FROM ruling_keys WHERE key IN (SELECT value FROM json_each(:keys))
        UNION SELECT value FROM json_each(:ids)
        UNION SELECT CASE id WHEN later THEN earlier ELSE later END
        FROM near JOIN ruling_links ON later = id OR earlier = id
    )
    {_STORED} WHERE l.id IN near
"""


class RulingsChanged(Exception):
    """The rulings on a game changed between reading them and writing to the log."""


class Merged(NamedTuple):
    """The ids, in this log, of the rulings and the withdrawals that a merge brought in."""

    rulings: list[int]
    withdrawals: list[int]


def keep_ruling(
    logbook: Logbook, adjudication: Adjudication, profile: Profile, given: Sequence[GivenRuling]
) -> Receipt:
    """Logs a ruling and returns its receipt. A repeat gets the earlier ruling's reference.

    `given` are the rulings that were near the `profile` when the adjudication was made. Raises
    `RulingsChanged`, and logs nothing, if they have changed since.
    """

    def write(log: Log) -> int:
        row, start = _make_ruling_row(adjudication, profile), logbook.prefix_for(log)
        with log.transaction():
            near = {each.id: each for each in _read_near(log, profile, (), start)}
            if not _states_of(near.values()) <= _states_of(given):
                raise RulingsChanged
            history = adjudication.in_force.history
            for earlier in history:
                is_alike = earlier.id in near and earlier.identity == row["identity"]
                if is_alike and _is_repeat_of(adjudication, earlier):
                    return int(str(earlier.id).removeprefix(start))
            tags = json.dumps(profile.tags, ensure_ascii=False)
            transcript = {"hash": row["hash"], "tags": tags, "text": profile.game.record.text}
            number = _insert_ruling(log, row, transcript, _make_lookup_keys(profile, is_ruled=True))
            _insert_links(log, number, (earlier.id for earlier in history))
        return number

    return logbook.keep(write)


def _make_ruling_row(adjudication: Adjudication, profile: Profile) -> Row:
    record, key = profile.game.record, text_key(profile.game.record.text)
    with in_language(ENGLISH):
        ruling = ruling_of(adjudication)
        verdict = ruling.to_dict()
    answer, rests_on = verdict.pop("ruling"), [earlier.id for earlier in adjudication.rests_on]
    del answer["logged"]
    substance = [key.hex(), verdict["game"], verdict["options"], ruling.arbiter, answer, *rests_on]
    # A ruling comes after those that it knows of, even if this machine's clock is behind.
    after = (earlier.sequence + 1 for earlier in adjudication.in_force.history)
    return {
        "identity": text_key(json.dumps(substance, sort_keys=True)),
        "ruled": now(),
        "sequence": max([time.time_ns() // 1000, *after]),
        "hash": key,
        "text_line": record.line,
        "text_column": record.column,
        "encoding": record.encoding,
        "location": profile.location,
        "moves": profile.played.moves,
        "settings": json.dumps(profile.game.settings.to_dict()),
        "arbiter": ruling.arbiter,
        "verdict": json.dumps(verdict),
        "ruling": json.dumps(answer),
        "details": json.dumps({"asked": asdict(adjudication.asked), **store_ruling_words(ruling)}),
        "claimed": adjudication.claimed,
        "rests_on": json.dumps(rests_on),
    }


def _is_repeat_of(adjudication: Adjudication, earlier: GivenRuling) -> bool:
    """Returns whether the earlier ruling, with the same words, still does all this one would."""
    asked, in_force = adjudication.asked, adjudication.in_force
    return (
        in_force.state_of(earlier) in (RulingState.IN_FORCE, RulingState.NO_EFFECT)
        and earlier not in in_force.conflicting
        and (asked.result is None or in_force.deciding is earlier)
        and (asked.choice is None or in_force.choosing is earlier)
        and (not asked.cautioned or in_force.cautioning is not None)
    )


def _states_of(rulings: Iterable[GivenRuling]) -> set[tuple[RulingId, bool]]:
    """Returns each ruling's id, with whether the ruling has not been withdrawn."""
    return {(ruling.id, ruling.withdrawal is None) for ruling in rulings}


def _make_lookup_keys(profile: Profile, is_ruled: bool) -> list[str]:
    """Returns the keys under which a ruled record is stored, or by which one finds its rulings.

    A record and each ruling that can go to it share the text, or a player and the moves, or else a
    player or the moves in one event. Then their rounds agree, unless one of them has none.
    """
    players = [key for each in profile.players for key in (name_key(each.name), each.id) if key]
    moves = [text_key(profile.played.moves.hex()).hex()] if profile.has_moves_of(profile) else []
    event, own = profile.facts.event, profile.facts.round.partition(".")[0]
    rounds = (own, "any") if is_ruled else (own, "") if own else ("any",)
    keys = [
        (text_key(profile.game.record.text).hex(),),
        *product(players, moves if profile.location else ()),
        *product([*players, *moves], [event], rounds),
    ]
    return ["|".join(key) for key in keys]


def _insert_ruling(log: Log, row: Row, transcript: Row, keys: Iterable[str]) -> int:
    """Inserts a ruling with its transcript and its lookup keys, and returns its id."""
    sql = log.connection.execute
    sql("INSERT OR IGNORE INTO transcripts VALUES (:hash, :tags, :text)", transcript)
    # An earlier ruling may say the same, and only the latest can be repeated.
    unique = [secrets.token_bytes(16), row["identity"]]
    sql("UPDATE ruling_log SET identity = ? WHERE identity = ?", unique)
    marks = ", ".join(f":{column}" for column in row)
    number = sql(f"INSERT INTO ruling_log ({', '.join(row)}) VALUES ({marks})", row).lastrowid or 0
    for key in keys:
        sql("INSERT OR IGNORE INTO ruling_keys VALUES (?, ?)", [key, number])
    return number


def _insert_links(log: Log, later: int, earlier: Iterable[RulingId]) -> None:
    """Records that the ruling `later` knew of each of the `earlier` ones."""
    links = [(later, each) for each in earlier]
    log.connection.executemany("INSERT OR IGNORE INTO ruling_links VALUES (?, ?)", links)


def keep_withdrawal(log: Log, ruling_id: int, reason: str | None, arbiter: str | None) -> None:
    """Withdraws a ruling, within the caller's transaction.

    Raises `NotLogged`, or `RefereeError` if it is withdrawn already.
    """
    why, who = ((text or "").strip() or None for text in (reason, arbiter))
    if not _insert_withdrawal(log, _fetch_row(log, ruling_id)["id"], Withdrawal(now(), why, who)):
        raise RefereeError(Message("ruling {id} is withdrawn already", id=ruling_id))


def _insert_withdrawal(log: Log, ruling_id: int, withdrawal: Withdrawal) -> bool:
    """Inserts a withdrawal. Returns False, and changes nothing, if the ruling already has one."""
    sql = "INSERT OR IGNORE INTO withdrawals VALUES (?, ?, ?, ?)"
    return bool(log.connection.execute(sql, [ruling_id, *withdrawal]).rowcount)


def merge_rulings(log: Log, other: Log) -> Merged:
    """Copies the other log's rulings and withdrawals that this log lacks, in one transaction."""
    rows, merged = list(other.rows(f"{_STORED} ORDER BY l.id")), Merged([], [])
    with log.transaction():
        known = {_fingerprint(row): row["id"] for row in log.rows(_STORED)}
        ids: dict[RulingId, int] = {}
        for row in rows:
            theirs = _restore_given_ruling(row, "")
            if theirs.fingerprint not in known:
                rests_on = [ids[earlier] for earlier in theirs.rests_on if earlier in ids]
                known[theirs.fingerprint] = _copy_ruling(log, other, row["id"], rests_on)
                merged.rulings.append(known[theirs.fingerprint])
            number = ids[theirs.id] = known[theirs.fingerprint]
            _insert_links(log, number, (ids[earlier] for earlier in theirs.knew if earlier in ids))
            if theirs.withdrawal and _insert_withdrawal(log, number, theirs.withdrawal):
                merged.withdrawals.append(number)
    return merged


def _copy_ruling(log: Log, other: Log, ruling_id: int, rests_on: list[int]) -> int:
    (row,) = other.rows("SELECT * FROM ruling_log WHERE id = ?", [ruling_id])
    (transcript,) = other.rows("SELECT * FROM transcripts WHERE hash = ?", [row["hash"]])
    keys = other.rows("SELECT key FROM ruling_keys WHERE ruling = ?", [row.pop("id")])
    if (row["location"] or "").startswith("input "):
        row["location"] = ""  # A file that was dropped on the desk is only in the other log.
    row["rests_on"] = json.dumps(rests_on)
    return _insert_ruling(log, row, transcript, [each["key"] for each in keys])


def fetch_ruling(log: Log, ruling_id: int) -> Ruling:
    """Returns a ruling just as it was given. Raises `NotLogged`."""
    row = _fetch_row(log, ruling_id)
    return restore_ruling(*(json.loads(row[name]) for name in ("verdict", "ruling", "details")))


def fetch_given(log: Log, ruling_id: int, start: str = "") -> GivenRuling:
    """Returns one ruling as matching needs it, with `start` before its id. Raises `NotLogged`."""
    return _restore_given_ruling(_fetch_row(log, ruling_id), start)


def _fetch_row(log: Log, ruling_id: int) -> Row:
    for row in log.rows(f"{_STORED} WHERE l.id = ?", [max(0, min(ruling_id, LARGEST_ID))]):
        return row
    raise NotLogged(f"the log has no ruling {ruling_id}; `referee log rulings` lists them")


def find_ruling(log: Log, written: str) -> int:
    """Returns the id of the ruling that a user names by its id or the start of its fingerprint.

    Raises `NotLogged` unless that names just one ruling.
    """
    digits = "".join(written.lower().split())
    if re.fullmatch(rf"[0-9]{{1,{_LEAST_DIGITS - 1}}}", digits):
        return int(_fetch_row(log, int(digits))["id"])
    if not re.fullmatch(rf"[0-9a-f]{{{_LEAST_DIGITS},}}", digits):
        raise NotLogged(
            f"give a ruling's id, or at least {_LEAST_DIGITS} digits of its fingerprint, "
            f"not {written!r}"
        )
    found = [row["id"] for row in log.rows(_STORED) if _fingerprint(row).startswith(digits)]
    if len(found) > 1:
        raise NotLogged(f"several rulings have a fingerprint that begins with {digits}")
    if not found:
        raise NotLogged(
            f"the log has no ruling with the fingerprint {digits}: the ruling is in another log "
            "or has been altered, or the fingerprint is mistyped"
        )
    return int(found[0])


def fetch_all_rulings(log: Log, start: str = "") -> list[GivenRuling]:
    """Returns all the rulings of one log, oldest first."""
    return list(sort_rulings(_restore_given_ruling(row, start) for row in log.rows(_STORED)))


def fetch_file_rulings(db: Path | None) -> list[GivenRuling]:
    """Returns the rulings of the log at `db`, which must exist. With no `db` there are none."""
    if db is None:
        return []
    with Log(db, create=False) as log:
        return fetch_all_rulings(log)


def fetch_logbook_rulings(logbook: Logbook) -> list[GivenRuling]:
    """Returns the rulings of the log and of the scratch log, oldest first."""
    return list(
        sort_rulings(r for log, start in logbook.logs() for r in fetch_all_rulings(log, start))
    )


def fetch_rulings_near(logbook: Logbook, profile: Profile) -> list[GivenRuling]:
    """Returns the rulings that may go to this record, with the others on their games.

    They are found by index, so the rulings on other players' games cost nothing.
    """
    near: list[GivenRuling] = []
    for log, start in logbook.logs():
        # The scratch log comes first. It is small, and its rulings may know of the log's.
        known = [earlier for ruling in near for earlier in ruling.knew]
        near += fetch_all_rulings(log, start) if start else _read_near(log, profile, known, start)
    return near


def fetch_ruled_texts(log: Log, holders: Iterable[str]) -> dict[int, bytes]:
    """Returns the key of each ruling's text, by its id, for the rulings given on these files."""
    sql = """
        SELECT l.id, hash FROM ruling_log l JOIN json_each(?)
        ON location = value OR substr(location, 1, length(value) + 1) = value || '!'
    """
    return {row["id"]: row["hash"] for row in log.rows(sql, [json.dumps(list(holders))])}


def fetch_linked_rulings(log: Log, ids: Iterable[int]) -> list[GivenRuling]:
    """Returns these rulings, with the others that are known to be on their games."""
    values = {"keys": "[]", "ids": json.dumps(list(ids))}
    return [_restore_given_ruling(row, "") for row in log.rows(_NEAR, values)]


def _read_near(
    log: Log, profile: Profile, ids: Sequence[RulingId], start: str
) -> list[GivenRuling]:
    """Returns the rulings that have one of the profile's keys or `ids`, and all linked to them."""
    keys = ["", *_make_lookup_keys(profile, is_ruled=False)]
    values = {"keys": json.dumps(keys), "ids": json.dumps(ids)}
    return [_restore_given_ruling(row, start) for row in log.rows(_NEAR, values)]


def _fingerprint(row: Row) -> str:
    content = json.dumps([row[column] for column in _FINGERPRINTED])
    return sha256(content.encode()).hexdigest()[:_FINGERPRINT_DIGITS]


def _restore_given_ruling(row: Row, start: str) -> GivenRuling:
    verdict, answer, details = (json.loads(row[name]) for name in ("verdict", "ruling", "details"))
    request = RulingRequest(**details.get("asked", {}))
    result, basis = None, Basis.NONE
    if request.result is not None:
        result, basis = answer["result"], Basis.ARBITER
    elif row["claimed"] is not None:
        result, basis = row["claimed"], Basis.CLAIM
    place = verdict["index"], row["text_line"], row["text_column"]
    record = Record(row["text"], *place, row["encoding"])
    settings = Settings.from_dict(json.loads(row["settings"]))
    game = Submission(record, settings, FileStart(), verdict["file"], row["location"])
    played = None if row["moves"] is None else HashedMoves(verdict["game"], row["moves"])
    withdrawal = Withdrawal(row["withdrawn"], row["reason"], row["withdrawn_by"])
    return GivenRuling(
        id=f"{start}{row['id']}" if start else row["id"],
        fingerprint=_fingerprint(row),
        identity=row["identity"],
        ruled=row["ruled"],
        sequence=row["sequence"],
        request=request,
        profile=Profile(game, verdict["tags"], played),
        game_id=verdict["game"],
        point=_count_point(answer, request),
        basis=basis,
        result=result,
        stated_result=answer["result"],
        rests_on=tuple(json.loads(row["rests_on"])),
        knew=tuple(json.loads(row["knew"])),
        withdrawal=withdrawal if row["withdrawn"] else None,
    )


def _count_point(answer: Json, request: RulingRequest) -> int:
    """Counts the plies and set-ups up to a ruling's claim, or up to the foul of its choice."""
    points = [answer["claim_details"]["ply"]] if answer["claim_details"] else []
    if request.choice is not None:
        points += (foul["ply"] for foul in answer["irregularities"] if foul["ply"])
    plies: int = max(points, default=answer["plies"])
    return plies + sum(set_up["ply"] <= plies for set_up in answer["set_ups"])


def find_ruled_verdict(log: Log, ruling_id: int) -> int | None:
    """Returns the id of the latest verdict on a ruling's text, place and rules, or None."""
    sql = """
        SELECT v.id FROM sources s CROSS JOIN verdicts v ON v.source = s.id AND v.number = :index
        CROSS JOIN contexts c ON c.id = v.context
        WHERE s.file = :file AND v.hash = :key AND c.options = :options AND c.game = :game
        ORDER BY v.id DESC LIMIT 1
    """
    row = _fetch_row(log, ruling_id)
    verdict = json.loads(row["verdict"])
    values = {
        "index": verdict["index"],
        "file": verdict["file"],
        "key": row["hash"],
        "options": json.dumps(verdict["options"]),
        "game": verdict["game"] or "",
    }
    return next((found["id"] for found in log.rows(sql, values)), None)


def fetch_ruling_rows(
    log: Log, player: str | None, event: str | None, names: str | None, page: Page
) -> Iterator[Row]:
    """Returns a page of the `rulings` view. `player`, `event` and `names` are as in `Filter`."""
    fields = ", ".join(f'r."{column}"' for column in _VIEW_COLUMNS)
    sql = f"""
        SELECT {fields} FROM rulings r
        WHERE (:event IS NULL OR mentions(event, :event)) AND (:player IS NULL
            OR mentions(white, :player) OR mentions(black, :player) OR mentions(players, :player))
            AND (:names IS NULL OR mentions({NAMES}, :names))
        {page.clause}
    """
    return log.rows(sql, {"player": player, "event": event, "names": names})
