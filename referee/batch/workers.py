"""Where chunks are judged: here, in other processes, or on a cluster. Order is always kept."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from itertools import chain
from typing import Any, Protocol

from referee.batch.chunks import Chunk
from referee.batch.work import Batch, Job, judge_chunk, judge_packed, pack

Results = Generator[tuple[Chunk, Batch], None, None]
_LARGE_INPUT_BYTES = 20_000_000
_PATIENCE_SECONDS = 2.0
_RETRIES = 3


class WorkerError(Exception):
    """Workers keep dying on the same work."""


class Pool(Protocol):
    """`submit` and `result` raise one of `deaths` if the work was lost with a worker."""

    deaths: tuple[type[BaseException], ...]

    def capacity(self) -> int: ...

    def submit(self, job: Job, chunk: Chunk) -> Any: ...

    def result(self, future: Any) -> Batch: ...

    def restart(self) -> None: ...

    def close(self) -> None: ...


def collect_less_often() -> None:
    """What is loaded by now stays, and a run makes many objects but few cycles."""
    gc.freeze()
    gc.set_threshold(50_000)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def started_pool(jobs: int | None, size: int) -> "Processes | None":
    """Workers, if it is known already that they are wanted. They load while the log opens."""
    count = jobs or (cores() if size >= _LARGE_INPUT_BYTES else 1)
    return Processes(count) if count > 1 else None


def judge_here(
    job: Job, chunks: Iterator[Chunk], may_spread: bool, warn: Callable[[str], None]
) -> Results:
    """If it `may_spread`, work that proves to be slow goes to all cores."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    for chunk in chunks:
        if may_spread and time.monotonic() > give_up and cores() > 1:
            yield from judge_in(Processes(cores()), job, chain([chunk], chunks), warn)
            return
        yield chunk, judge_chunk(job, chunk)


def judge_in(pool: Pool, job: Job, chunks: Iterator[Chunk], warn: Callable[[str], None]) -> Results:
    """Keeps only a few chunks in flight, so that memory stays flat."""
    flying: deque[tuple[Chunk, Any]] = deque()
    failures = 0
    try:
        while True:
            try:
                while len(flying) < pool.capacity() and (chunk := next(chunks, None)):
                    flying.append((chunk, None))
                for place, (chunk, future) in enumerate(list(flying)):
                    if future is None:
                        flying[place] = chunk, pool.submit(job, chunk)
                if not flying:
                    return
                batch = pool.result(flying[0][1])
            except pool.deaths:
                failures += 1
                if failures > _RETRIES:
                    first = flying[0][0][0]
                    where = f"game {first.records[0].index} of {first.origin.label}"
                    raise WorkerError(f"workers keep dying, from {where} on") from None
                warn("a worker died; its games are being judged again")
                pool.restart()
                flying = deque((chunk, None) for chunk, _ in flying)
                continue
            failures = 0
            yield flying.popleft()[0], batch
    finally:
        pool.close()


class Processes:
    def __init__(self, jobs: int) -> None:
        from concurrent.futures import BrokenExecutor

        self.deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)
        self._jobs = jobs
        self._executor: Any = None
        self.restart()

    def capacity(self) -> int:
        # Enough to keep the workers busy while the log commits a batch.
        return min(2 * self._jobs + 12, 64 + self._jobs)

    def submit(self, job: Job, chunk: Chunk) -> Any:
        return self._executor.submit(judge_packed, job, pack(chunk))

    def result(self, future: Any) -> Batch:
        # The pool itself misses the death of a worker that was sending a result.
        while True:
            try:
                batch: Batch = future.result(timeout=1)
                return batch
            except TimeoutError:
                if not all(p.is_alive() for p in list(self._executor._processes.values())):
                    raise self.deaths[0] from None

    def restart(self) -> None:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        self.close()
        # Not fork: this process has an open database, and perhaps threads.
        self._executor = ProcessPoolExecutor(self._jobs, get_context("spawn"), _start_worker)
        for _ in range(self._jobs):
            self._executor.submit(int)  # The pool starts a process for each task that waits.

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor is not None:
            # A worker may be minutes into a proof that nobody now wants.
            for process in list((executor._processes or {}).values()):
                process.kill()
            # Ends the pool's wait for the rest of a half-sent result.
            executor._result_queue._writer.close()
            executor.shutdown(cancel_futures=True)


def _start_worker() -> None:
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        parent = parent_process()
        if parent is not None:
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_less_often()
    threading.Thread(target=leave_with_parent, daemon=True).start()
