"""Finds which games of a file an earlier sitting of the same run has logged."""

from collections.abc import Iterator
from itertools import chain

from referee.judging.tally import Tally
from referee.log.database import Log
from referee.log.origin import Origin
from referee.log.rows import text_key
from referee.model.kinds import GameSource
from referee.notation.records import Record

_NAMED = (GameSource.OPTION, GameSource.TAG)


def prefix_key(origin: Origin) -> bytes:
    return text_key("\0".join(origin.prefix))


def pass_over_logged(
    log: Log, run: int, origin: Origin, records: Iterator[Record], tally: Tally
) -> Iterator[Record]:
    """The records from the first whose logged verdict may not hold. The others go into `tally`.

    It only reads: the writer removes stale verdicts when it comes to this origin.
    """
    sql = log.connection.execute
    with log.guarded():
        source = sql(
            "SELECT id, prefix FROM sources WHERE run = ? AND location = ? AND visit = ?",
            [run, origin.location, origin.visit],
        ).fetchone()
        if source is None:
            return records
        origin.log_id, logged_prefix = source
        # An untagged game's variant is detected from the first games of its file.
        detects_the_same = logged_prefix == prefix_key(origin)
        logged = sql(
            "SELECT number, hash, game_source, is_cut_short, status, plies FROM verdicts v"
            " JOIN contexts c ON c.id = v.context WHERE source = ? ORDER BY number",
            [origin.log_id],
        )
        for number, key, game_source, was_cut_short, status, plies in logged:
            record = next(records, None)
            if (
                record is None
                or (number, key) != (record.index, text_key(record.text))
                or was_cut_short != (record.failure is not None)
                or not (detects_the_same or game_source in _NAMED)
            ):
                origin.has_stale = True
                records = records if record is None else chain([record], records)
                break
            origin.kept += 1
            tally.statuses[status] += 1
            tally.plies += plies
        logged.close()
        tally.findings.update(
            sql(
                "SELECT severity, rule FROM verdicts v JOIN finding_log f ON f.verdict = v.id"
                " WHERE v.source = ? AND number <= ?",
                [origin.log_id, origin.kept],
            )
        )
    return records
