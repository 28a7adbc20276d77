"""One run: sources in, batches of verdicts out, and the log kept on the way."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from referee.batch.chunks import Chunk, Origin, chunks
from referee.batch.sources import Source
from referee.batch.work import Batch, Job, Tally
from referee.batch.workers import Results, judge_here, judge_in, started_pool
from referee.judging.settings import Settings
from referee.log.database import Log
from referee.log.writer import RunWriter
from referee.model.errors import LogError
from referee.model.verdict import Verdict
from referee.notation.records import Record
from referee.report.formats import Style

if TYPE_CHECKING:
    from referee.log.queries import Queries


@frozen(kw_only=True)
class Plan:
    """How to run. `paths` and the settings are what a resumed run is recognised by."""

    paths: list[str]
    settings: Settings
    log: Path | None = None
    resume: bool = False
    jobs: int | None = 1
    cluster: str | None = None
    size: int = 0
    keeps_originals: bool = False


class Run:
    """Trouble with the log never stops the verdicts: it is kept in `log_error`."""

    def __init__(
        self, plan: Plan, sources: Iterable[Source], warn: Callable[[str], None] = lambda _: None
    ) -> None:
        self.plan = plan
        self.tally = Tally()
        self.skipped = 0
        self.log_error: LogError | None = None
        self._warn = warn
        self._log: Log | None = None
        self._writer: RunWriter | None = None
        self._kept: list[tuple[int, int]] = []
        self._pool = None if plan.cluster else started_pool(plan.jobs, plan.size)
        if plan.log is not None:
            with self._logging():
                self._log = Log(plan.log)
                self._writer = RunWriter(self._log, plan.paths, plan.settings, plan.resume)
        self.is_resumed = self._writer is not None and self._writer.is_resumed
        skip = self._unlogged if self.is_resumed else None
        self._chunks = chunks(sources, plan.settings, plan.keeps_originals, skip)
        self._ahead: list[Chunk] = []

    def has_at_most(self, games: int) -> bool:
        """Reads ahead, to see whether the input is this small."""
        while sum(len(piece.records) for chunk in self._ahead for piece in chunk) <= games:
            chunk = next(self._chunks, None)
            if chunk is None:
                return self.skipped == 0
            self._ahead.append(chunk)
        return False

    def batches(self, style: Style | None) -> Generator[tuple[Chunk, Batch], None, None]:
        is_finished = False
        try:
            with closing(
                self._results(Job(self.plan.settings, style, self._writer is not None))
            ) as results:
                for chunk, batch in results:
                    self.tally.add(batch.tally)
                    if self._writer is not None:
                        with self._logging():
                            self._writer.add(chunk, batch.rows)
                    yield chunk, batch
            is_finished = True
        finally:
            if self._writer is not None:
                with self._logging():
                    self._writer.flush(is_finished)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.close()
        if self._log is not None:
            self._log.close()

    def logged_verdicts(self) -> Iterator[tuple[Verdict, Record]]:
        """The verdicts that resuming has passed over since this was last asked."""
        while self._kept:
            yield from self._queries().verdicts_of(*self._kept.pop(0))

    def _results(self, job: Job) -> Results:
        def all_chunks() -> Iterator[Chunk]:
            while self._ahead:
                yield self._ahead.pop(0)
            yield from self._chunks

        if self._pool is not None:
            return judge_in(self._pool, job, all_chunks(), self._warn)
        if self.plan.cluster is None:
            return judge_here(job, all_chunks(), self.plan.jobs is None, self._warn)
        from referee.batch.cluster import Cluster

        return judge_in(Cluster(self.plan.cluster), job, all_chunks(), self._warn)

    def _unlogged(self, origin: Origin, records: Iterator[Record]) -> Iterator[Record]:
        if self._writer is None:
            return records
        records, kept = self._writer.unlogged(origin, records)
        if origin.log_id is not None and kept:
            self.skipped += kept
            self._kept.append((origin.log_id, kept))
            self.tally.add(self._queries().kept_totals(origin.log_id, kept))
        return records

    def _queries(self) -> "Queries":
        from referee.log.queries import Queries

        assert self._log is not None
        return Queries(self._log)

    @contextmanager
    def _logging(self) -> Iterator[None]:
        try:
            yield
        except LogError as error:
            self.log_error, self._writer = error, None
