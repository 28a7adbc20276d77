"""Rulings in the log. Each keeps its transcript, so it needs no file and no run."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from referee.judging.settings import Settings
from referee.log.database import LARGEST_ID, Log, now
from referee.log.rows import text_key
from referee.model.errors import NotLogged
from referee.notation.records import Record

Row = dict[str, Any]
RULING_COLUMNS = (
    *("id", "ruled", "file", "index", "game", "white", "black", "players", "event", "date"),
    *("round", "result", "claim", "arbiter", "hash"),
)
_RULING_FIELDS = ", ".join(f'r."{column}"' for column in RULING_COLUMNS)


def write_ruling(
    log: Log,
    record: Record,
    settings: Settings,
    ruled: Mapping[str, Any],
    arbiter: str | None = None,
    details: Mapping[str, Any] | None = None,
    is_renewed: bool = False,
) -> int:
    """Gives the ruling's id, which is the earlier one if this text has had this ruling before.

    `ruled` is a verdict with its `ruling`, as `adjudicate --format jsonl` prints it in English.
    `details` is whatever else, in JSON's types, is needed to give it again. A ruling that
    `is_renewed` gets a new id in any case.
    """
    verdict = {key: value for key, value in ruled.items() if key != "ruling"}
    ruling, key = ruled["ruling"], text_key(record.text)
    substance = [key.hex(), verdict["game"], verdict["options"], arbiter, ruling]
    identity = text_key(json.dumps(substance, sort_keys=True))
    values = {
        "identity": identity,
        "ruled": now(),
        "hash": key,
        "text_line": record.line,
        "text_column": record.column,
        "encoding": record.encoding,
        "settings": json.dumps(settings.to_dict()),
        "arbiter": arbiter,
        "verdict": json.dumps(verdict),
        "ruling": json.dumps(ruling),
        "details": json.dumps(details or {}),
    }
    sql = log.connection.execute
    with log.transaction():
        if is_renewed:
            sql("UPDATE ruling_log SET identity = randomblob(16) WHERE identity = ?", [identity])
        if earlier := sql("SELECT id FROM ruling_log WHERE identity = ?", [identity]).fetchone():
            return int(earlier[0])
        tags = json.dumps(verdict["tags"], ensure_ascii=False)
        sql("INSERT OR IGNORE INTO transcripts VALUES (?, ?, ?)", [key, tags, record.text])
        names, marks = ", ".join(values), ", ".join(f":{name}" for name in values)
        return sql(f"INSERT INTO ruling_log ({names}) VALUES ({marks})", values).lastrowid or 0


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


def fetch_ruling(log: Log, ruling_id: int) -> Row:
    """The `RULING_COLUMNS`, and what was written: `record`, `settings`, `details`, and `verdict`
    with its `ruling`."""
    sql = (
        f"SELECT {_RULING_FIELDS}, r.transcript, r.ruling, l.verdict, l.details,"
        " l.settings, l.text_line, l.text_column, l.encoding"
        " FROM rulings r JOIN ruling_log l USING (id) WHERE id = ?"
    )
    for row in log.rows(sql, [max(0, min(ruling_id, LARGEST_ID))]):
        place = row["index"], row["text_line"], row["text_column"]
        return {column: row[column] for column in RULING_COLUMNS} | {
            "record": Record(row["transcript"], *place, row["encoding"]),
            "settings": Settings.from_dict(json.loads(row["settings"])),
            "verdict": json.loads(row["verdict"]) | {"ruling": json.loads(row["ruling"])},
            "details": json.loads(row["details"]),
        }
    raise NotLogged(f"the log has no ruling {ruling_id}; `referee log rulings` lists them")
