"""`check --follow`: reports and logs each game of some files as it appears or changes."""

import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from referee.batch.run import Plan
from referee.batch.watching import Update, Watcher
from referee.batch.workers import Warn
from referee.log.database import Log
from referee.log.writer import RunWriter
from referee.model.errors import LogError
from referee.operations.check import Reporting
from referee.report import formats
from referee.report.output import Sink
from referee.report.text import Style

_POLL_SECONDS = 0.2
_MOST_PENDING = 1000


def follow(
    plan: Plan, style: Style, out: Sink, warn: Warn, on_log_error: Callable[[LogError], object]
) -> NoReturn:
    """Goes on until it is interrupted. What has been reported is then in the log."""
    watcher, task = Watcher(plan.inputs.paths, plan.settings), Reporting(style)
    outputs = {os.path.realpath(out.name)}
    out.write(formats.opening(style))
    warn("following; Ctrl-C stops")
    with ExitStack() as stack:
        log = _LiveLog(plan, on_log_error, stack)
        while True:
            updates = []
            try:
                for update in watcher.updates(outputs):
                    updates.append(update)
                    if update.is_news:
                        reports = filter(None, map(task.result, update.judgements))
                        out.write("".join(report.text for report in reports))
                    if len(updates) >= _MOST_PENDING:
                        log.write(updates)
                        updates = []
            finally:
                log.write(updates)
            time.sleep(_POLL_SECONDS)


class _LiveLog:
    """A log that fails is reported once, and the verdicts go on."""

    def __init__(
        self, plan: Plan, on_error: Callable[[LogError], object], stack: ExitStack
    ) -> None:
        self._on_error = on_error
        self._writer: RunWriter | None = None
        try:
            if plan.log is not None:
                log = stack.enter_context(Log(plan.log))
                self._writer = RunWriter(log, plan.inputs.paths, plan.settings)
                stack.callback(self.write, (), is_finished=True)
        except LogError as error:
            on_error(error)

    def write(self, updates: Sequence[Update], is_finished: bool = False) -> None:
        try:
            if self._writer is not None and (updates or is_finished):
                with _ctrl_c_deferred():
                    self._writer.revise([update[:3] for update in updates], is_finished)
        except LogError as error:
            self._writer = None
            self._on_error(error)


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """It would roll back verdicts that have been reported."""
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        raise KeyboardInterrupt
