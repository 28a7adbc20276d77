"""Tasks, which say what to make of each game, and the work on one chunk in any process."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import ClassVar, Generic, TypeVar

from attrs import Factory, define, frozen

from referee.judging.detection import FileStart
from referee.judging.judge import explain_game, prove_game, replay_game
from referee.judging.judgement import Judgement, Tally
from referee.judging.settings import Settings
from referee.log.rows import Rows
from referee.model.kinds import Status
from referee.model.language import current_language, in_language
from referee.model.verdict import Verdict
from referee.notation.files.origin import Excerpt
from referee.notation.files.records import Fields, Record
from referee.notation.transcript import Transcript

Item = TypeVar("Item")
Result = TypeVar("Result")
Packed = list[tuple[str, tuple[str, ...], list[Fields]]]
# After this time a worker hands back what it has, so that slow games do not hold up the output.
_TURN_SECONDS = 0.75
# Each step takes this many games in a row, so that its code and their data stay in the cache.
_BURST_GAMES = 8
# After a foul, games are replayed for this long before any is proved, so that Z3 stays there too.
_BURST_SECONDS = 0.03


class Task(ABC, Generic[Result]):
    """What a run makes of each judged game. The task and its results must be picklable."""

    # Whether the transcripts keep their comments and glyphs.
    ANNOTATES: ClassVar[bool] = False
    # The stages that follow `replay`.
    LATER_STAGES: ClassVar[Sequence[Callable[[Judgement], Judgement]]] = explain_game, prove_game

    def replay(
        self, transcript: Transcript, settings: Settings, file_start: FileStart, file: str
    ) -> Judgement | None:
        """Runs the replay stage. With no log, an override may return None to leave a game out."""
        return replay_game(transcript, settings, file_start, file)

    @abstractmethod
    def result(self, judgement: Judgement) -> Result: ...


class Verdicts(Task[Verdict]):
    """The task that gives each game's verdict."""

    def result(self, judgement: Judgement) -> Verdict:
        return judgement.verdict()


@frozen
class Job(Generic[Result]):
    """A task with all else that a worker needs to run it."""

    task: Task[Result]
    settings: Settings
    is_logged: bool
    language: str = Factory(current_language)


@define
class Batch(Generic[Result]):
    """What the work on one chunk gives: results, rows for the log and counts.

    `results` has an item for each game that was reached in time, which is None if it is left out.
    """

    results: list[Result | None] = Factory(list)
    rows: Rows = Factory(Rows)
    tally: Tally = Factory(Tally)
    seconds: float = 0.0


def pack_chunk(chunk: Sequence[Excerpt]) -> Packed:
    """Returns the chunk as plain values, which are quick to send to another process."""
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
    """Does `work_on` for a packed chunk, in the job's language."""
    with in_language(job.language):
        return _run_job(job, ((f, first, [Record(*r) for r in rs]) for f, first, rs in packed))


def work_on(job: Job[Result], chunk: Sequence[Excerpt]) -> Batch[Result]:
    """Runs the job on the chunk's games. If they are slow, the batch has only the first ones."""
    return _run_job(job, ((p.origin.label, p.origin.first_games, p.records) for p in chunk))


def _run_job(
    job: Job[Result], excerpts: Iterable[tuple[str, tuple[str, ...], list[Record]]]
) -> Batch[Result]:
    batch: Batch[Result] = Batch()
    task, settings, started = job.task, job.settings, time.monotonic()
    for file, first_games, records in excerpts:
        file_start = FileStart(first_games)
        transcripts = _read_tags(records, task.ANNOTATES)
        replayed = (task.replay(each, settings, file_start, file) for each in transcripts)
        while judged := _take_burst(replayed):
            for stage in task.LATER_STAGES:
                judged = _take_for(_TURN_SECONDS, (each and stage(each) for each in judged))
            results = _take_for(_TURN_SECONDS, (each and task.result(each) for each in judged))
            batch.results += results
            for judgement in filter(None, judged[: len(results)]):
                batch.tally.count(judgement)
                if job.is_logged:
                    batch.rows.add(judgement)
            batch.seconds = time.monotonic() - started
            if batch.seconds > _TURN_SECONDS:
                return batch
    return batch


def _read_tags(records: list[Record], annotated: bool) -> Iterator[Transcript]:
    """Yields the records' transcripts, which are made a burst at a time."""
    for start in range(0, len(records), _BURST_GAMES):
        yield from [Transcript(each, annotated) for each in records[start : start + _BURST_GAMES]]


def _take_burst(replayed: Iterator[Judgement | None]) -> list[Judgement | None]:
    """Takes a few games or, if one of them is illegal, all that are replayed in the time."""
    taken = _take_for(_BURST_SECONDS, islice(replayed, _BURST_GAMES))
    if any(each and each.status is Status.ILLEGAL for each in taken):
        taken += _take_for(_BURST_SECONDS, replayed)
    return taken


def _take_for(seconds: float, items: Iterable[Item]) -> list[Item]:
    """Takes items until they or the seconds run out."""
    taken, due = [], time.monotonic() + seconds
    for item in items:
        taken.append(item)
        if time.monotonic() > due:
            break
    return taken
