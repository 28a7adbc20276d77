"""The processes that do the server's work.

A thread could neither be stopped nor kept from slowing the others. A process can be both.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, LifoQueue

from referee.batch.worker_process import Answer, WorkerDied, WorkerProcess
from referee.model.errors import RefereeError
from referee.model.messages import Message

_MOST_WORKERS = 8
_MOST_IDLE = 2
_MOST_WAITING = 64
# A client that has left gets this long, as stopping a worker costs a new start.
_GRACE_SECONDS = 1.0


class Unavailable(RefereeError):
    """The request was stopped, or never begun."""


def stopped_after(seconds: float) -> Unavailable:
    return Unavailable(
        Message("the request was stopped after {seconds:g} seconds", seconds=seconds)
    )


class Workers:
    """There is always one more worker than there are slow requests, up to a limit."""

    def __init__(self, seconds: float, niceness: int = 0) -> None:
        self._seconds = seconds
        self._niceness = niceness
        self._threads = ThreadPoolExecutor(_MOST_WORKERS + _MOST_WAITING)
        self._lock = threading.Lock()
        self._all: set[WorkerProcess] = set()
        self._slow: set[WorkerProcess] = set()
        self._idle: LifoQueue[WorkerProcess] = LifoQueue()
        self._is_closed = False

    async def run(
        self, work: Callable[[], Answer], has_left: Callable[[], Awaitable[bool]]
    ) -> Answer:
        """`work` must be picklable. It is stopped if it runs too long, or if its client leaves."""
        abandoned = threading.Event()
        future = asyncio.wrap_future(self._threads.submit(self._call, work, abandoned))
        while not future.done():
            await asyncio.wait([future], timeout=_GRACE_SECONDS)
            if not future.done() and await has_left():
                abandoned.set()
        return future.result()

    def keep_a_spare(self) -> None:
        with self._lock:
            if len(self._slow) == len(self._all) < _MOST_WORKERS and not self._is_closed:
                worker = WorkerProcess(self._niceness)
                self._all.add(worker)
                self._idle.put(worker)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in self._all:
                worker.kill()

    def _call(self, work: Callable[[], Answer], abandoned: threading.Event) -> Answer:
        worker = self._take(abandoned)
        give_up = time.monotonic() + self._seconds

        def watch() -> None:
            if abandoned.is_set() or time.monotonic() > give_up:
                worker.kill()
                raise stopped_after(self._seconds)
            with self._lock:
                self._slow.add(worker)
            self.keep_a_spare()

        try:
            return worker.call(work, watch)
        except WorkerDied:
            worker.kill()
            raise Unavailable(Message("the process that worked on this request died")) from None
        finally:
            self._release(worker)

    def _take(self, abandoned: threading.Event) -> WorkerProcess:
        give_up = time.monotonic() + self._seconds
        while time.monotonic() < give_up and not abandoned.is_set() and not self._is_closed:
            self.keep_a_spare()
            try:
                worker = self._idle.get(timeout=_GRACE_SECONDS)
            except Empty:
                continue
            if worker.is_alive():
                return worker
            self._release(worker)
        raise Unavailable(Message("the server is busy with other requests; try again"))

    def _release(self, worker: WorkerProcess) -> None:
        with self._lock:
            self._slow.discard(worker)
            if worker.is_alive() and self._idle.qsize() < _MOST_IDLE:
                self._idle.put(worker)
                return
            self._all.discard(worker)
        worker.close()
