"""The log as an operation uses it, so that a failure to write never loses an answer.

At the desk, whatever cannot or should not go into the log goes into a scratch log, which lasts as
long as the server. So every game on the page has an address. A reference is an id in the log, or
the scratch log's mark, a dash and an id in the scratch log.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from referee.log.database import WAIT_SECONDS, Log
from referee.model.errors import LogError, NotLogged

_ID = re.compile("[0-9]{1,19}")


class Receipt(NamedTuple):
    """Where something was logged, if it was, and the `error` that kept it out of the log."""

    reference: str | None = None
    error: LogError | None = None


@frozen
class Logbook:
    """The place where operations log: the log at `path` and, at the desk, a `scratch` log.

    With no `path` nothing is logged. `lock_seconds` replaces the usual wait for a locked log.
    """

    path: Path | None
    is_logging: bool = True
    scratch: Path | None = None
    mark: str = ""
    lock_seconds: int | None = None

    @property
    def _wait(self) -> int:
        return WAIT_SECONDS if self.lock_seconds is None else self.lock_seconds

    def prefix_for(self, log: Log) -> str:
        """Returns the prefix of the references to this log, which only the scratch log has."""
        return f"{self.mark}-" if log.path == self.scratch else ""

    def without_scratch(self) -> "Logbook":
        return evolve(self, scratch=None)

    def keep(self, write: Callable[[Log], int]) -> Receipt:
        """Calls `write` on the log, or on the scratch log if that fails, and returns a receipt.

        `write` must return the id of what it wrote.
        """
        error = None
        if self.is_logging and self.path is not None:
            try:
                with Log(self.path, wait=self._wait) as log:
                    return Receipt(str(write(log)))
            except LogError as failure:
                error = failure
        if self.scratch is None:
            return Receipt(None, error)
        with Log(self.scratch) as log:
            return Receipt(f"{self.mark}-{write(log)}", error)

    @contextmanager
    def opened(self, reference: str, changes: bool = False) -> Iterator[tuple[Log, int]]:
        """Opens the log that a reference points to, and gives it with the id in it.

        Raises `NotLogged` or `LogError`.
        """
        mark, _, number = reference.rpartition("-")
        path = self.scratch if mark else self.path
        if mark not in ("", self.mark) or not _ID.fullmatch(number) or not (path and path.exists()):
            raise NotLogged(f"the log has no entry {reference}")
        with Log(path, create=False, changes=changes) as log:
            yield log, int(number)

    def main_log(self) -> Iterator[Log]:
        """Yields the main log, open for reading, or nothing if there is none yet."""
        if self.path is not None and self.path.exists():
            with Log(self.path, create=False) as log:
                yield log

    def logs(self) -> Iterator[tuple[Log, str]]:
        """Yields each log that can be read, the scratch log first, with its references' prefix."""
        for path in filter(None, (self.scratch, self.path)):
            try:
                log = Log(path, create=False)
            except LogError:
                continue
            with log:
                yield log, self.prefix_for(log)


def is_logged(reference: str) -> bool:
    """Returns whether the reference points to the main log, and not to the scratch log."""
    return "-" not in reference


def reference_prefix(reference: str) -> str:
    """Returns the prefix that every reference to the same log has."""
    mark, dash, _ = reference.rpartition("-")
    return mark + dash


def make_sibling_reference(reference: str, number: int) -> str:
    """Returns a reference to the entry `number` in the log that `reference` points to."""
    return f"{reference_prefix(reference)}{number}"
