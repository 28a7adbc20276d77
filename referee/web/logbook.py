"""The server's use of the log.

What cannot go into the log, or is not to, goes into a scratch log that lasts as long as the
server. So every game on the page has an address. A reference is an id in the log, or the scratch
log's mark, a dash and an id in that.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from referee.log.database import Log
from referee.log.origin import STDIN
from referee.log.queries import Queries
from referee.log.resuming import prefix_key
from referee.log.rows import Rows, text_key
from referee.log.writer import RunWriter
from referee.model.errors import LogError, NotLogged
from referee.model.language import ENGLISH, in_language
from referee.version import VERSION
from referee.web.uploads import Judged

# Somebody is waiting for the answer, so a log that stays locked counts as a failure sooner.
_LOCK_MILLISECONDS = 10_000
_ID = re.compile("[0-9]{1,19}")


class Kept(NamedTuple):
    """`problem` says why it is not in the log, if it should have been."""

    reference: str
    problem: str | None = None


@frozen
class Logbook:
    path: Path
    is_logging: bool
    scratch: Path
    mark: str

    def write(self, writer: Callable[[Log], int]) -> int:
        with Log(self.path) as log:
            log.connection.execute(f"PRAGMA busy_timeout = {_LOCK_MILLISECONDS}")
            return writer(log)

    def keep(self, writer: Callable[[Log], int]) -> Kept:
        problem = None
        if self.is_logging:
            try:
                return Kept(str(self.write(writer)))
            except LogError as error:
                problem = str(error)
        with Log(self.scratch) as log:
            return Kept(f"{self.mark}-{writer(log)}", problem)

    @contextmanager
    def opened(self, reference: str) -> Iterator[tuple[Log, int]]:
        """The log that a reference is to, and the id in it."""
        mark, _, number = reference.rpartition("-")
        path = self.scratch if mark else self.path
        if mark not in ("", self.mark) or not _ID.fullmatch(number) or not path.exists():
            raise NotLogged(f"the log has no entry {reference}")
        with Log(path, create=False) as log:
            yield log, int(number)

    def logs(self) -> Iterator[tuple[Log, str]]:
        """Each log that can be read, with what its references begin with."""
        for path, start in ((self.scratch, f"{self.mark}-"), (self.path, "")):
            try:
                log = Log(path, create=False)
            except LogError:
                continue
            with log:
                yield log, start


def is_logged(reference: str) -> bool:
    return "-" not in reference


def beside(reference: str, number: int) -> str:
    """A reference to another entry of the same log."""
    mark, dash, _ = reference.rpartition("-")
    return f"{mark}{dash}{number}"


def log_once(judged: Judged, log: Log) -> int:
    """Gives the run, which is an earlier one if that gave the same verdicts on the same text."""
    with in_language(ENGLISH):
        for run in _similar_runs(judged, log):
            if _has_the_same_verdicts(judged, log, run):
                return run
    rows = Rows()
    for judgement in judged.judgements:
        rows.add(judgement)
    writer = RunWriter(log, [STDIN], judged.settings)
    writer.add(judged.pieces, rows)
    writer.flush(is_finished=True)
    return writer.run


def verdict_ids(log: Log, run: int) -> list[int]:
    return [row["id"] for row in _verdict_rows(log, run)]


def _verdict_rows(log: Log, run: int) -> list[dict[str, int]]:
    sql = (
        "SELECT v.id, v.hash FROM sources s CROSS JOIN verdicts v ON v.source = s.id"
        " WHERE s.run = ? ORDER BY v.id"
    )
    return list(log.rows(sql, [run]))


def _similar_runs(judged: Judged, log: Log) -> list[int]:
    origin = judged.pieces[0].origin
    sql = (
        "SELECT DISTINCT r.id FROM sources s CROSS JOIN run_log r ON r.id = s.run"
        " WHERE s.holder GLOB 'input *' AND s.file = ? AND s.prefix = ?"
        " AND r.version = ? AND r.settings = ? ORDER BY r.id DESC"
    )
    values = [origin.label, prefix_key(origin), VERSION, json.dumps(judged.settings.to_dict())]
    return [row["id"] for row in log.rows(sql, values)]


def _has_the_same_verdicts(judged: Judged, log: Log, run: int) -> bool:
    rows, queries = _verdict_rows(log, run), Queries(log)
    keys: list[object] = [text_key(judgement.record.text) for judgement in judged.judgements]
    return [row["hash"] for row in rows] == keys and all(
        queries.verdict(row["id"])[0].to_dict() == judgement.verdict().to_dict()
        for row, judgement in zip(rows, judged.judgements, strict=True)
    )
