"""Works on chunks here, in other processes or on a cluster, and keeps the results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from itertools import chain, islice
from typing import Any, Protocol

from attrs import define

from referee.batch.chunks import Chunk, Pace, split_chunk
from referee.batch.tasks import Batch, Job, Result, work_on
from referee.batch.worker_process import WorkerDied

Results = Generator[tuple[Chunk, Batch[Result]], None, None]
Warn = Callable[[str], None]
_LARGE_INPUT_BYTES = 20_000_000
_PATIENCE_SECONDS = 2.0
_RETRIES = 3


class WorkerError(Exception):
    """The error that ends a run when workers keep dying on the same work."""


class Pool(Protocol):
    """Workers that chunks are sent to. `submit` and `result` may raise `WorkerDied`."""

    def capacity(self) -> int:
        """Returns how many chunks may be handed out at once."""

    def submit(self, job: Job[Any], chunk: Chunk) -> Any: ...

    def result(self, future: Any) -> Batch[Any]: ...

    def restart(self) -> None: ...

    def close(self) -> None: ...


@define
class _Assignment:
    chunk: Chunk
    future: Any = None


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_pool(jobs: int | None, size: int) -> Pool | None:
    """Starts worker processes if `jobs` or the input's `size` calls for them, or returns None.

    A run calls this first, so that the workers load while the log opens.
    """
    count = jobs or (count_cores() if size >= _LARGE_INPUT_BYTES else 1)
    if count == 1:
        return None
    from referee.batch.processes import Processes

    return Processes(count)


def work_here(
    job: Job[Result], chunks: Iterator[Chunk], pace: Pace, may_spread: bool, warn: Warn
) -> Results[Result]:
    """Yields each chunk with its batch, working in this process.

    If `may_spread` is set, work that proves to be slow moves to all cores.
    """
    seconds = 0.0
    for chunk in chunks:
        if not chunk:
            yield chunk, Batch()
        while chunk:
            if (
                may_spread
                and seconds > _PATIENCE_SECONDS
                and (pool := start_pool(count_cores(), 0))
            ):
                yield from work_in(
                    pool, job, chain(_split_to_pace(chunk, pace), chunks), pace, warn
                )
                return
            batch = work_on(job, chunk)
            seconds += batch.seconds
            pace.learn(len(batch.results), batch.seconds)
            done, chunk = split_chunk(chunk, len(batch.results))
            yield done, batch


def work_in(
    pool: Pool, job: Job[Result], chunks: Iterator[Chunk], pace: Pace, warn: Warn
) -> Results[Result]:
    """Yields each chunk with its batch from the pool, and closes the pool at the end.

    Only a few chunks are in flight at once, so that memory stays flat. A dead worker's chunks are
    tried again, and `WorkerError` is raised if that keeps happening.
    """
    waiting: deque[_Assignment] = deque()
    deaths = 0
    try:
        while True:
            try:
                _hand_out_chunks(pool, job, waiting, chunks)
                if not waiting:
                    return
                batch = pool.result(waiting[0].future)
            except WorkerDied:
                deaths += 1
                if deaths > _RETRIES:
                    raise WorkerError(
                        f"workers keep dying, from {_name_first_game(waiting)} on"
                    ) from None
                warn("a worker died; its games are being judged again")
                pool.restart()
                waiting = deque(_Assignment(assignment.chunk) for assignment in waiting)
                continue
            deaths = 0
            pace.learn(len(batch.results), batch.seconds)
            done, rest = split_chunk(waiting.popleft().chunk, len(batch.results))
            waiting.extendleft(
                _Assignment(chunk) for chunk in reversed([*_split_to_pace(rest, pace)])
            )
            yield done, batch
    finally:
        pool.close()


def _hand_out_chunks(
    pool: Pool, job: Job[Any], waiting: deque[_Assignment], chunks: Iterator[Chunk]
) -> None:
    """Submits waiting chunks and then new ones, up to the pool's capacity."""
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


def _split_to_pace(chunk: Chunk, pace: Pace) -> Iterator[Chunk]:
    while chunk:
        first, chunk = split_chunk(chunk, pace.games)
        yield first


def _name_first_game(waiting: deque[_Assignment]) -> str:
    for excerpt in waiting[0].chunk:
        if excerpt.records:
            return f"game {excerpt.records[0].index} of {excerpt.origin.label}"
    return "the next game"
