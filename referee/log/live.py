"""The log of a run whose games arrive one by one, as in `check --follow` and in a match."""

from collections.abc import Callable, Sequence
from pathlib import Path

from referee.judging.settings import Settings
from referee.log.database import Log
from referee.log.writer import Revision, RunWriter
from referee.model.errors import LogError


class LiveLog:
    """A run's log that commits games as they arrive, and never stops the run.

    A failure goes to `on_error`, once. After that, or with no `path`, nothing is logged.
    """

    def __init__(
        self,
        path: Path | None,
        inputs: list[str],
        settings: Settings,
        on_error: Callable[[LogError], object],
    ) -> None:
        self._on_error = on_error
        self._log: Log | None = None
        self._writer: RunWriter | None = None
        try:
            if path is not None:
                self._log = Log(path)
                self._writer = RunWriter(self._log, inputs, settings)
        except LogError as error:
            on_error(error)

    def write(self, revisions: Sequence[Revision], is_finished: bool = False) -> None:
        """Commits the revisions at once. `is_finished` also marks the run as complete."""
        try:
            if self._writer is not None and (revisions or is_finished):
                self._writer.revise(revisions, is_finished)
        except LogError as error:
            self._writer = None
            self._on_error(error)

    def close(self) -> None:
        if self._log is not None:
            self._log.close()
