"""Records in the log that an upload replaces an earlier file, or an edited text its record.

Nothing is deleted. Uploads of one file share a `holder` in the table `sources`, and the views show
only the latest of them. A record that was edited, repaired or merged is in `replaced_records`, with
its successor.
"""

import json
import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from referee.log.database import Log

_GIVEN = "(SELECT value FROM json_each(:ids))"
# The given verdicts, and all that were made from them.
_LINEAGE = f"""
    WITH RECURSIVE line (id) AS (
        SELECT * FROM {_GIVEN}
        UNION SELECT made.id FROM line CROSS JOIN verdicts v USING (id)
        CROSS JOIN sources s ON s.id = v.source
        CROSS JOIN replaced_records r ON r.hash = v.hash AND r.holder = s.holder
        CROSS JOIN verdicts made ON made.source = r.successor
    )
"""


def latest_uploads(log: Log, name: str) -> list[int]:
    """Returns the runs of the uploaded files with this name that nothing has replaced."""
    sql = """
        SELECT max(run) FROM sources WHERE holder GLOB 'input *' GROUP BY holder
        HAVING max(instr(location || '!', :name || '!') = 1) ORDER BY 1 DESC
    """
    return _fetch_column(log, sql, name=name)


def uploads_of_file(log: Log, run: int) -> list[int]:
    """Returns the runs of all the uploads of this run's file. Each replaced the one before it."""
    sql = """
        SELECT DISTINCT run FROM sources WHERE holder IN
            (SELECT holder FROM sources WHERE run = :run AND holder GLOB 'input *')
        ORDER BY run
    """
    return _fetch_column(log, sql, run=run)


def latest_records(log: Log, ids: Iterable[int]) -> list[int]:
    """Returns these verdicts' ids, with each replaced record's successor in its place."""
    sql = f"""
        {_LINEAGE} SELECT line.id FROM line CROSS JOIN verdicts v USING (id)
        CROSS JOIN sources s ON s.id = v.source WHERE NOT EXISTS
            (SELECT 1 FROM replaced_records r WHERE r.hash = v.hash AND r.holder = s.holder)
        ORDER BY 1
    """
    return _fetch_column(log, sql, ids=list(ids))


def earlier_records(log: Log, verdict_id: int) -> list[int]:
    """Returns the ids of the verdicts on the records that this verdict's record has replaced."""
    sql = """
        SELECT max(v.id) FROM verdicts made
        CROSS JOIN replaced_records r ON r.successor = made.source
        CROSS JOIN sources s ON s.holder = r.holder
        CROSS JOIN verdicts v ON v.source = s.id AND v.hash = r.hash
        WHERE made.id = :id GROUP BY r.holder, r.hash ORDER BY 1
    """
    return _fetch_column(log, sql, id=verdict_id)


def newest_in_file(log: Log, verdict_id: int, text: str | None = None) -> int | None:
    """Returns the id of the newest verdict on a text, if this verdict's file still has the text.

    `text` is a `short_hash`. By default it is that of the verdict's own record.
    """
    sql = """
        SELECT n.id FROM verdicts v CROSS JOIN located_sources s ON s.id = v.source
        CROSS JOIN sources other ON other.holder = s.holder OR other.made_in = s.ruling_location
            OR other.holder = s.made_in
        CROSS JOIN newest_verdicts n ON n.source = other.id AND n.hash = coalesce(:key, v.hash)
        WHERE v.id = :id ORDER BY n.id = v.id DESC, n.id DESC LIMIT 1
    """
    return next(
        iter(_fetch_column(log, sql, id=verdict_id, key=text and bytes.fromhex(text))), None
    )


def replace_files(log: Log, run: int, earlier: Sequence[int], edited: Sequence[int]) -> None:
    """Makes an uploaded file replace the `earlier` runs' files, and take over their rulings.

    The records that were made from the `edited` verdicts are replaced along with those files.
    """
    holders = _fetch_column(log, f"SELECT holder FROM sources WHERE run IN {_GIVEN}", ids=earlier)
    holder = holders[0] if holders else _new_holder()
    made = f"{_LINEAGE} SELECT source FROM line JOIN verdicts USING (id) WHERE id NOT IN {_GIVEN}"
    leaving = _fetch_column(log, made, ids=edited)
    _execute(
        log,
        f"DELETE FROM replaced_records WHERE successor IN {_GIVEN}",
        f"UPDATE sources SET holder = :holder WHERE run = :run OR id IN {_GIVEN}",
        ids=leaving,
        holder=holder,
        run=run,
    )
    _execute(
        log,
        f"UPDATE sources SET holder = :holder WHERE holder IN {_GIVEN}",
        f"UPDATE sources SET made_in = :holder WHERE made_in IN {_GIVEN}",
        f"UPDATE OR REPLACE replaced_records SET holder = :holder WHERE holder IN {_GIVEN}",
        f"UPDATE ruling_log SET location = :holder WHERE location IN {_GIVEN}",
        ids=holders,
        holder=holder,
    )


def replace_records(log: Log, run: int, ids: Sequence[int]) -> None:
    """Makes a pasted text replace these verdicts' records, and take the first one's place.

    The text joins that record's file, so that the rulings follow it as they follow a corrected
    file. Pasted texts have no file, so they get one of their own.
    """
    records = f"verdicts v JOIN located_sources s ON s.id = v.source WHERE v.id IN {_GIVEN}"
    own = _fetch_column(log, "SELECT made_in FROM sources WHERE run = :run", run=run)
    theirs = _fetch_column(log, f"SELECT s.ruling_location FROM {records} ORDER BY v.id", ids=ids)
    _execute(
        log,
        f"""INSERT OR IGNORE INTO replaced_records
            SELECT v.hash, s.holder, (SELECT id FROM sources WHERE run = :run) FROM {records}""",
        f"""UPDATE ruling_log SET location = :file WHERE (hash, location) IN (
            SELECT v.hash, '' FROM {records} UNION
            SELECT v.hash, ruling_location FROM {records} AND ruling_location GLOB 'input *')""",
        "UPDATE sources SET made_in = :file WHERE run = :run",
        ids=ids,
        run=run,
        file=next(filter(None, [*own, *theirs]), _new_holder()),
    )


def _new_holder() -> str:
    """Makes a holder that no other log has, since the rulings of two logs may be read together."""
    return f"input {secrets.token_hex(8)}"


def _fetch_column(log: Log, sql: str, **values: Any) -> list[Any]:
    with log.guarded():
        return [value for (value,) in log.connection.execute(sql, _encode_ids(values))]


def _execute(log: Log, *statements: str, **values: Any) -> None:
    for sql in statements:
        log.connection.execute(sql, _encode_ids(values))


def _encode_ids(values: dict[str, Any]) -> dict[str, Any]:
    return values | {"ids": json.dumps(values.get("ids"))}
