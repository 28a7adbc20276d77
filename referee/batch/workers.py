"""Where chunks are worked on: here, in other processes, or on a cluster. Order is always kept."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from itertools import chain, islice
from typing import Any, Protocol

from attrs import define

from referee.batch.chunks import Chunk, Pace, split
from referee.batch.tasks import Batch, Job, Result, work_on
from referee.batch.worker_process import WorkerDied

Results = Generator[tuple[Chunk, Batch[Result]], None, None]
Warn = Callable[[str], None]
_LARGE_INPUT_BYTES = 20_000_000
_PATIENCE_SECONDS = 2.0
_RETRIES = 3


class WorkerError(Exception):
    """Workers keep dying on the same work."""


class Pool(Protocol):
    """`submit` and `result` may raise `WorkerDied`."""

    def capacity(self) -> int:
        """How many chunks may be handed out at once."""

    def submit(self, job: Job[Any], chunk: Chunk) -> Any: ...

    def result(self, future: Any) -> Batch[Any]: ...

    def restart(self) -> None: ...

    def close(self) -> None: ...


@define
class _Assignment:
    chunk: Chunk
    future: Any = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def started_pool(jobs: int | None, size: int) -> Pool | None:
    """Workers, if it is known already that they are wanted. They load while the log opens."""
    count = jobs or (cores() if size >= _LARGE_INPUT_BYTES else 1)
    if count == 1:
        return None
    from referee.batch.processes import Processes

    return Processes(count)


def work_here(
    job: Job[Result], chunks: Iterator[Chunk], pace: Pace, may_spread: bool, warn: Warn
) -> Results[Result]:
    """If it `may_spread`, work that proves to be slow goes to all cores."""
    seconds = 0.0
    for chunk in chunks:
        if not chunk:
            yield chunk, Batch()
        while chunk:
            if may_spread and seconds > _PATIENCE_SECONDS and (pool := started_pool(cores(), 0)):
                yield from work_in(pool, job, chain(_paced(chunk, pace), chunks), pace, warn)
                return
            batch = work_on(job, chunk)
            seconds += batch.seconds
            pace.learn(len(batch.results), batch.seconds)
            done, chunk = split(chunk, len(batch.results))
            yield done, batch


def work_in(
    pool: Pool, job: Job[Result], chunks: Iterator[Chunk], pace: Pace, warn: Warn
) -> Results[Result]:
    """Keeps only a few chunks in flight, so that memory stays flat."""
    waiting: deque[_Assignment] = deque()
    deaths = 0
    try:
        while True:
            try:
                _hand_out(pool, job, waiting, chunks)
                if not waiting:
                    return
                batch = pool.result(waiting[0].future)
            except WorkerDied:
                deaths += 1
                if deaths > _RETRIES:
                    raise WorkerError(f"workers keep dying, from {_start_of(waiting)} on") from None
                warn("a worker died; its games are being judged again")
                pool.restart()
                waiting = deque(_Assignment(assignment.chunk) for assignment in waiting)
                continue
            deaths = 0
            pace.learn(len(batch.results), batch.seconds)
            done, rest = split(waiting.popleft().chunk, len(batch.results))
            waiting.extendleft(_Assignment(chunk) for chunk in reversed([*_paced(rest, pace)]))
            yield done, batch
    finally:
        pool.close()


def _hand_out(
    pool: Pool, job: Job[Any], waiting: deque[_Assignment], chunks: Iterator[Chunk]
) -> None:
    capacity = pool.capacity()
    for assignment in islice(waiting, capacity):
        if assignment.future is None:
            assignment.future = pool.submit(job, assignment.chunk)
    # After a pause in the input, the results come first: the next chunk may be long in coming.
    while len(waiting) < capacity and (not waiting or waiting[-1].chunk):
        chunk = next(chunks, None)
        if chunk is None:
            return
        waiting.append(_Assignment(chunk))
        waiting[-1].future = pool.submit(job, chunk)


def _paced(chunk: Chunk, pace: Pace) -> Iterator[Chunk]:
    while chunk:
        first, chunk = split(chunk, pace.games)
        yield first


def _start_of(waiting: deque[_Assignment]) -> str:
    for excerpt in waiting[0].chunk:
        if excerpt.records:
            return f"game {excerpt.records[0].index} of {excerpt.origin.label}"
    return "the next game"
