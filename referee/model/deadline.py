"""The one time limit. Every search, however deep in the engine, and Z3 obey it.

with time_limit(2):
    ...  # check_time() raises OutOfTime after two seconds
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

# When the time is up, and when its reserve begins.
_DEADLINE: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(inf, inf))


class OutOfTime(BaseException):
    """The time limit has passed. As a `BaseException`, it gets past `except Exception`."""


@contextmanager
def time_limit(seconds: float, reserve: float = 0) -> Iterator[None]:
    """Limits a block's time: `check_time` raises after `seconds + reserve`, or at an outer limit.

    The `reserve` is for finishing. Work that an answer can do without, such as a proof, stops
    before it begins: see `spare_seconds`.
    """
    outer_end, outer_reserve = _DEADLINE.get()
    due = time.monotonic() + seconds
    token = _DEADLINE.set((min(outer_end, due + reserve), min(outer_reserve, due)))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def seconds_left() -> float:
    return _DEADLINE.get()[0] - time.monotonic()


def spare_seconds() -> float:
    """Returns the time that is left before the reserve."""
    return _DEADLINE.get()[1] - time.monotonic()


def check_time() -> None:
    """Checks the time limit, and raises `OutOfTime` if it has passed."""
    if seconds_left() <= 0:
        raise OutOfTime
