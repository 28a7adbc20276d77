"""Runs the server's work in other processes.

A thread could neither be stopped nor kept from slowing the others. A process can be both.
"""

import asyncio
import math
import signal
from collections.abc import Awaitable, Callable
from functools import cache

from anyio import (
    BrokenWorkerProcess,
    CancelScope,
    CapacityLimiter,
    current_time,
    move_on_after,
    to_process,
)

from referee.batch.worker_process import Answer, collect_less_often
from referee.model.errors import RefereeError
from referee.model.messages import Message

_MOST_AT_ONCE = 8
# A client that has left gets this long, as stopping a worker costs a new start.
_GRACE_SECONDS = 1.0
# Each queue has a limit of its own.
_NO_LIMIT = CapacityLimiter(math.inf)


class Unavailable(RefereeError):
    """The error for a request that was stopped, or never begun."""


def stopped_after(seconds: float) -> Unavailable:
    return Unavailable(
        Message("the request was stopped after {seconds:g} seconds", seconds=seconds)
    )


class Workers:
    """A queue of requests, of which a few run at once. All queues share one pool of processes."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._places = asyncio.Semaphore(_MOST_AT_ONCE)
        self._requests: set[CancelScope] = set()

    async def run(
        self, work: Callable[[], Answer], has_left: Callable[[], Awaitable[bool]]
    ) -> Answer:
        """Runs the picklable `work` in a worker process, and returns its result.

        Raises `Unavailable` if it waits or runs too long, or if its client leaves.
        """
        problem = Unavailable(Message("the server is busy with other requests; try again"))
        with move_on_after(self._seconds) as request:
            self._requests.add(request)
            watcher = asyncio.create_task(_cancel_when_left(request, has_left))
            try:
                async with self._places:
                    request.deadline = current_time() + self._seconds
                    problem = stopped_after(self._seconds)
                    return await to_process.run_sync(
                        _do_work, work, cancellable=True, limiter=_NO_LIMIT
                    )
            except BrokenWorkerProcess:
                problem = Unavailable(Message("the process that worked on this request died"))
            finally:
                watcher.cancel()
                self._requests.remove(request)
        raise problem

    def close(self) -> None:
        """Stops the requests that are waiting or running."""
        for request in self._requests:
            request.cancel()


async def _cancel_when_left(request: CancelScope, has_left: Callable[[], Awaitable[bool]]) -> None:
    await asyncio.sleep(_GRACE_SECONDS)
    while not await has_left():
        await asyncio.sleep(_GRACE_SECONDS)
    request.cancel()


def _do_work(work: Callable[[], Answer]) -> Answer:
    _prepare_worker()
    return work()


@cache
def _prepare_worker() -> None:
    # Ctrl-C reaches the whole process group, and it is for the server to stop its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_less_often()
