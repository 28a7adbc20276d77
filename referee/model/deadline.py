"""A time limit that holds inside searches, however deep they are in the engine."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

_END: ContextVar[float] = ContextVar("end", default=inf)


class OutOfTime(BaseException):
    """No `Exception`, so that nothing on its way takes it for a fault of the game."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Within it, `check_time` raises `OutOfTime` once so many seconds have passed."""
    token = _END.set(min(_END.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _END.reset(token)


def seconds_left() -> float:
    return _END.get() - time.monotonic()


def check_time() -> None:
    if seconds_left() <= 0:
        raise OutOfTime
