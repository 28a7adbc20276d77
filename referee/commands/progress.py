"""A progress bar on standard error, if that is a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from referee.commands import common
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs

_QUIET_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


class Progress:
    """A progress bar that appears once a run has lasted a while, and hides during output."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._due = time.monotonic() + _QUIET_SECONDS
        self._bar: Any = None
        self._is_shown = sys.stderr.isatty()
        self._games = self._characters = 0

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    @contextmanager
    def past(self, records: list[Record], is_printing: bool) -> Iterator[None]:
        """Counts the records as done after the block, and hides during one that `is_printing`."""
        with self._hidden(is_printing and sys.stdout.isatty()):
            yield
        self._advance(records)

    def say(self, message: str) -> None:
        with self._hidden(True):
            common.say(message)

    def _advance(self, records: list[Record]) -> None:
        if not self._is_shown:
            return
        self._games += len(records)
        self._characters += sum(len(record.text) for record in records)
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _REFRESH_SECONDS
        if self._bar is None:
            self._start()
        done = self._inputs.fraction_of(self._characters)
        words = f"{self._games:,} games"
        self._bar.update(self._bar.task_ids[0], completed=done, description=words)
        self._bar.refresh()

    @contextmanager
    def _hidden(self, is_needed: bool) -> Iterator[None]:
        is_needed = is_needed and self._bar is not None
        if is_needed:
            self._bar.stop()
        yield
        if is_needed:
            self._bar.start()

    def _start(self) -> None:
        from rich.console import Console
        from rich.progress import Progress as Bar

        self._bar = Bar(
            console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
        )
        self._bar.add_task("", total=1.0 if self._inputs.size else None)
        self._bar.start()
