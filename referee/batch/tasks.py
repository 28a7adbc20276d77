"""A task says what to make of each game. `work_on` does it for one chunk, in any process."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Generic, TypeVar

from attrs import Factory, define, frozen

from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.judgement import Judgement, Tally
from referee.judging.settings import Settings
from referee.log.rows import Rows
from referee.model.kinds import Status
from referee.model.language import current_language, in_language
from referee.model.verdict import Verdict
from referee.notation.files.origin import Excerpt
from referee.notation.files.records import Fields, Record
from referee.notation.transcript import Transcript

Result = TypeVar("Result")
Packed = list[tuple[str, tuple[str, ...], list[Fields]]]
# Past this, a worker hands back what it has, so that slow games do not hold up the output.
_TURN_SECONDS = 0.75
# Each stage is done for several games in a row, which keeps its code in the processor's cache.
_BLOCK_GAMES = 50
_BLOCK_SECONDS = 0.005


class Task(ABC, Generic[Result]):
    """Makes something of each judged game. The task and its results must be picklable."""

    # Whether the transcripts keep their comments and glyphs.
    ANNOTATES: ClassVar[bool] = False

    def judged(
        self, transcript: Transcript, settings: Settings, file_start: FileStart, file: str
    ) -> Judgement | None:
        """Override it to judge otherwise, or, in a run with no log, to leave a game out."""
        return judge(transcript, settings, file_start, file)

    @abstractmethod
    def result(self, judgement: Judgement) -> Result: ...


class Verdicts(Task[Verdict]):
    def result(self, judgement: Judgement) -> Verdict:
        return judgement.verdict()


@frozen
class Job(Generic[Result]):
    task: Task[Result]
    settings: Settings
    is_logged: bool
    language: str = Factory(current_language)


@define
class Batch(Generic[Result]):
    """`results` has an item for each game that was reached in time: None if it is left out."""

    results: list[Result | None] = Factory(list)
    rows: Rows = Factory(Rows)
    tally: Tally = Factory(Tally)
    seconds: float = 0.0


def pack(chunk: Sequence[Excerpt]) -> Packed:
    return [
        (
            excerpt.origin.label,
            excerpt.origin.first_games,
            [record.fields() for record in excerpt.records],
        )
        for excerpt in chunk
        if excerpt.records
    ]


def work_on_packed(job: Job[Result], packed: Packed) -> Batch[Result]:
    with in_language(job.language):
        return _work(job, ((f, first, [Record(*r) for r in rs]) for f, first, rs in packed))


def work_on(job: Job[Result], chunk: Sequence[Excerpt]) -> Batch[Result]:
    return _work(job, ((p.origin.label, p.origin.first_games, p.records) for p in chunk))


def _work(
    job: Job[Result], excerpts: Iterable[tuple[str, tuple[str, ...], list[Record]]]
) -> Batch[Result]:
    batch: Batch[Result] = Batch()
    started = time.monotonic()
    for file, first_games, records in excerpts:
        for block in _judged_blocks(job, file, FileStart(first_games), records):
            results = _results_in_time(job.task, block)
            batch.results += results
            judgements = [each for each in block[: len(results)] if each is not None]
            for judgement in judgements:
                batch.tally.count(judgement)
            for judgement in judgements if job.is_logged else ():
                batch.rows.add(judgement)
            batch.seconds = time.monotonic() - started
            if batch.seconds > _TURN_SECONDS or len(results) < len(block):
                return batch
    return batch


def _results_in_time(task: Task[Result], block: list[Judgement | None]) -> list[Result | None]:
    results: list[Result | None] = []
    due = time.monotonic() + _TURN_SECONDS
    for judgement in block:
        results.append(None if judgement is None else task.result(judgement))
        if time.monotonic() > due:
            break
    return results


def _judged_blocks(
    job: Job[Result], file: str, file_start: FileStart, records: list[Record]
) -> Iterator[list[Judgement | None]]:
    """A block ends at any game that was slow to judge, or whose result may be slow to make."""
    task, settings = job.task, job.settings
    for first in range(0, len(records), _BLOCK_GAMES):
        transcripts = [Transcript(r, task.ANNOTATES) for r in records[first : first + _BLOCK_GAMES]]
        block: list[Judgement | None] = []
        due = time.monotonic() + _BLOCK_SECONDS
        for transcript in transcripts:
            block.append(judgement := task.judged(transcript, settings, file_start, file))
            is_plain = judgement is None or judgement.status is Status.LEGAL
            if not is_plain or time.monotonic() > due:
                yield block
                block, due = [], time.monotonic() + _BLOCK_SECONDS
        yield block
