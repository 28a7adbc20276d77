"""One run: reads the inputs, gives a task's result for each game, and logs the verdicts."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Generic

from attrs import frozen

from referee.batch.build import BuildAdvice
from referee.batch.chunks import Chunk, Pace, count_games, cut_into_chunks
from referee.batch.tasks import Job, Result, Task
from referee.batch.workers import Results, Warn, start_pool, work_here, work_in
from referee.judging.judgement import Tally
from referee.judging.settings import Settings
from referee.log.database import Log
from referee.log.writer import RunWriter, pass_over_logged
from referee.model.errors import LogError
from referee.model.verdict import Verdict
from referee.notation.files.origin import Origin
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs


@frozen(kw_only=True)
class Plan:
    """What a run reads, and how it works.

    A resumed run is recognised by the paths of `inputs` and the settings.
    With `jobs` None, all cores are used if the input is large or slow.
    A run that `is_live` gives the results for a pipe as its games arrive.
    """

    inputs: Inputs
    settings: Settings
    log: Path | None = None
    resume: bool = False
    jobs: int | None = 1
    cluster: str | None = None
    keeps_originals: bool = False
    is_live: bool = False


@frozen
class JudgedPart(Generic[Result]):
    """Some games of one origin, and the result for each: None if the task left it out."""

    origin: Origin
    records: list[Record]
    results: list[Result | None]


class Run:
    """One pass over the inputs, which gives a task's results and logs the verdicts.

    A failure of the log never stops the results: it is kept in `log_error`. `kept` counts the games
    that resuming found in the log.
    """

    def __init__(self, plan: Plan, warn: Warn = lambda _: None) -> None:
        self.plan = plan
        self.tally = Tally()
        self.kept = 0
        self.log_error: LogError | None = None
        self._warn = warn
        self._log: Log | None = None
        self._writer: RunWriter | None = None
        self._pool = None if plan.cluster else start_pool(plan.jobs, plan.inputs.size)
        if plan.log is not None:
            with self._catch_log_error():
                self._log = Log(plan.log)
                self._writer = RunWriter(self._log, plan.inputs.paths, plan.settings, plan.resume)
        self.is_resumed = self._writer is not None and self._writer.is_resumed
        skip = self._skip_logged if self.is_resumed else None
        self._pace = Pace()
        self._chunks = cut_into_chunks(
            plan.inputs.sources(),
            plan.settings.encoding,
            self._pace,
            plan.keeps_originals,
            skip,
            plan.is_live,
        )
        self._ahead: list[Chunk] = []

    def has_at_most(self, games: int) -> bool:
        """Returns whether the input, or what has arrived of it, has at most this many games."""
        while not self.kept and sum(map(count_games, self._ahead)) <= games:
            chunk = next(self._chunks, None)
            if chunk is not None:
                self._ahead.append(chunk)
            if not chunk:
                return not self.kept
        return False

    def parts(self, task: Task[Result]) -> Generator[JudgedPart[Result], None, None]:
        """Yields the task's results in the order of the input.

        The caller must close the generator, so that the log gets what is pending.
        """
        is_finished = False
        job = Job(task, self.plan.settings, self._writer is not None)
        advice = BuildAdvice(self._warn)
        try:
            with closing(self._start_work(job)) as results:
                for chunk, batch in results:
                    self.tally.add(batch.tally)
                    if self.plan.cluster is None:  # A cluster's workers have their own build.
                        advice.note(batch.tally.plies)
                    if self._writer is not None:
                        with self._catch_log_error():
                            self._writer.add(chunk, batch.rows)
                            if not chunk:
                                self._writer.flush()
                    end = 0
                    for excerpt in chunk:
                        start, end = end, end + len(excerpt.records)
                        yield JudgedPart(excerpt.origin, excerpt.records, batch.results[start:end])
            is_finished = True
        finally:
            if self._writer is not None:
                with self._catch_log_error():
                    self._writer.flush(is_finished)

    def kept_verdicts(self, origin: Origin) -> Iterator[tuple[Verdict, Record]]:
        """Yields the logged verdicts on the games of this origin that resuming passed over."""
        from referee.log.queries import Queries  # Only a resumed run needs it.

        if self._log is not None and origin.log_id is not None and origin.kept:
            yield from Queries(self._log).verdicts_of(origin.log_id, origin.kept)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.close()
        if self._log is not None:
            self._log.close()

    def _start_work(self, job: Job[Result]) -> Results[Result]:
        """Returns each chunk with its batch, as they are worked on here or in a pool."""

        def all_chunks() -> Iterator[Chunk]:
            while self._ahead:
                yield self._ahead.pop(0)
            yield from self._chunks

        if self.plan.cluster is not None:
            from referee.batch.cluster import Cluster

            self._pool = Cluster(self.plan.cluster)
        if self._pool is None:
            return work_here(job, all_chunks(), self._pace, self.plan.jobs is None, self._warn)
        return work_in(self._pool, job, all_chunks(), self._pace, self._warn)

    def _skip_logged(self, origin: Origin, records: Iterator[Record]) -> Iterator[Record]:
        if self._writer is None:
            return records
        records = pass_over_logged(self._writer.log, self._writer.run, origin, records, self.tally)
        self.kept += origin.kept
        return records

    @contextmanager
    def _catch_log_error(self) -> Iterator[None]:
        """Keeps a `LogError` from the block in `log_error`, and stops logging."""
        try:
            yield
        except LogError as error:
            self.log_error, self._writer = error, None


def run_task(task: Task[Result], plan: Plan, warn: Warn = lambda _: None) -> Iterator[Result]:
    """Yields the task's result for each game, in order. A `LogError` is raised after the last."""
    with closing(Run(plan, warn)) as run, closing(run.parts(task)) as parts:
        for part in parts:
            yield from (result for result in part.results if result is not None)
    if run.log_error is not None:
        raise run.log_error
