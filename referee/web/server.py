"""The state that all routes share: the log, and the queues of work for the workers."""

import asyncio
import json
import secrets
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakValueDictionary

from fastapi import Request, Response

from referee.batch.worker_process import Answer
from referee.log.logbook import Logbook
from referee.model.deadline import OutOfTime, time_limit
from referee.model.language import in_language
from referee.web.requests import language_in
from referee.web.workers import Workers, stopped_after

# All the proofs of one request share this time, and the engine then has its reserve.
PROOFS_SECONDS = 20.0
_RESERVE_SECONDS = 60.0
# A worker that has not answered by then is killed.
REQUEST_SECONDS = 90.0
# Somebody is waiting for the answer, so a log that stays locked counts as a failure sooner.
_LOCK_SECONDS = 10


class Server:
    """The log and two queues. Moves have their own, so that proofs cannot hold up a game."""

    def __init__(self, log: Path, is_logging: bool) -> None:
        self._scratch = TemporaryDirectory(prefix="referee-", ignore_cleanup_errors=True)
        scratch = Path(self._scratch.name, "unlogged.db")
        self.logbook = Logbook(log, is_logging, scratch, secrets.token_hex(3), _LOCK_SECONDS)
        self._playing = Workers(REQUEST_SECONDS)
        self._judging = Workers(REQUEST_SECONDS)
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def close(self) -> None:
        self._playing.close()
        self._judging.close()
        self._scratch.cleanup()

    async def play(self, request: Request, work: Callable[[], object]) -> Response:
        """Runs `work` in the queue for moves, and returns its result as a JSON response."""
        worded = partial(_run_in_language, language_in(request), partial(_run_and_encode, work))
        return json_response(await self._playing.run(worded, request.is_disconnected))

    async def answer(self, request: Request, work: Callable[[], object]) -> Response:
        """Runs `work` in the queue for judging, and returns its result as a JSON response."""
        return json_response(await self.run(request, partial(_run_and_encode, work)))

    async def run(self, request: Request, work: Callable[[], Answer]) -> Answer:
        """Runs `work` in the queue for judging, and returns its result.

        Identical requests take turns, so that the second finds what the first has logged.
        """
        same = (str(request.url), await request.body())
        async with self._turns.setdefault(same, asyncio.Lock()):
            worded = partial(_run_in_language, language_in(request), work)
            return await self._judging.run(worded, request.is_disconnected)


@contextmanager
def within_a_request() -> Iterator[None]:
    """Limits the time of work that has no limit of its own. Raises `Unavailable` at its end."""
    try:
        with time_limit(PROOFS_SECONDS, _RESERVE_SECONDS):
            yield
    except OutOfTime:
        raise stopped_after(PROOFS_SECONDS + _RESERVE_SECONDS) from None


def json_response(body: bytes) -> Response:
    return Response(body, media_type="application/json")


def json_bytes(answer: object) -> bytes:
    return json.dumps(answer, separators=(",", ":")).encode()


def _run_in_language(language: str, work: Callable[[], Answer]) -> Answer:
    with in_language(language):
        return work()


def _run_and_encode(work: Callable[[], object]) -> bytes:
    """Returns the result of `work` as JSON. The worker encodes it, to spare the server's thread."""
    return json_bytes(work())
