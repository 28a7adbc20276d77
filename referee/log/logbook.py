"""The log as an operation uses it: a failure to write costs no answer.

At the desk, what cannot go into the log, or is not to, goes into a scratch log that lasts as long
as the server. So every game on the page has an address. A reference is an id in the log, or the
scratch log's mark, a dash and an id in that.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from referee.log.database import Log
from referee.model.errors import LogError, NotLogged

_ID = re.compile("[0-9]{1,19}")


class Receipt(NamedTuple):
    """Where something was logged, if it was, and the `error` that kept it out of the log."""

    reference: str | None = None
    error: LogError | None = None


@frozen
class Logbook:
    """With no `path` nothing is logged. `lock_seconds` replaces the usual wait for a locked log."""

    path: Path | None
    is_logging: bool = True
    scratch: Path | None = None
    mark: str = ""
    lock_seconds: int | None = None

    def without_scratch(self) -> "Logbook":
        return evolve(self, scratch=None)

    def keep(self, write: Callable[[Log], int]) -> Receipt:
        """`write` puts something in a log, and gives its id."""
        error = None
        if self.is_logging and self.path is not None:
            try:
                with Log(self.path) as log:
                    if self.lock_seconds is not None:
                        log.connection.execute(f"PRAGMA busy_timeout = {1000 * self.lock_seconds}")
                    return Receipt(str(write(log)))
            except LogError as failure:
                error = failure
        if self.scratch is None:
            return Receipt(None, error)
        with Log(self.scratch) as log:
            return Receipt(f"{self.mark}-{write(log)}", error)

    @contextmanager
    def opened(self, reference: str) -> Iterator[tuple[Log, int]]:
        """The log that a reference is to, and the id in it. Raises `NotLogged` or `LogError`."""
        mark, _, number = reference.rpartition("-")
        path = self.scratch if mark else self.path
        if mark not in ("", self.mark) or not _ID.fullmatch(number) or not (path and path.exists()):
            raise NotLogged(f"the log has no entry {reference}")
        with Log(path, create=False) as log:
            yield log, int(number)

    def main_log(self) -> Iterator[Log]:
        """The log itself, open for reading, or nothing if there is none yet."""
        if self.path is not None and self.path.exists():
            with Log(self.path, create=False) as log:
                yield log

    def logs(self) -> Iterator[tuple[Log, str]]:
        """Each log that can be read, with what its references begin with."""
        for path, start in ((self.scratch, f"{self.mark}-"), (self.path, "")):
            if path is None:
                continue
            try:
                log = Log(path, create=False)
            except LogError:
                continue
            with log:
                yield log, start


def is_logged(reference: str) -> bool:
    return "-" not in reference


def start_of(reference: str) -> str:
    """What every reference to the same log begins with."""
    mark, dash, _ = reference.rpartition("-")
    return mark + dash


def beside(reference: str, number: int) -> str:
    """A reference to another entry of the same log."""
    return f"{start_of(reference)}{number}"
