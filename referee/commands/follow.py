"""`check --follow`."""

import os
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NoReturn

from referee.batch.following import Follower, Update
from referee.batch.reporting import Reporting
from referee.batch.run import Plan
from referee.commands import common
from referee.log.database import Log
from referee.log.writer import RunWriter
from referee.model.errors import LogError
from referee.report import formats

_POLL_SECONDS = 0.2
_MOST_PENDING = 1000


def keep_following(plan: Plan, style: formats.Style, out: common.Sink, db: Path | None) -> NoReturn:
    """Goes on until it is interrupted. What has been reported is then in the log."""
    follower, task = Follower(plan.paths, plan.settings), Reporting(style)
    outputs = {os.path.realpath(out.name)}
    out.write(formats.opening(style))
    common.say("following; Ctrl-C stops")
    with ExitStack() as stack:
        log = _LiveLog(plan, db, stack)
        while True:
            updates = []
            try:
                for update in follower.updates(outputs):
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

    def __init__(self, plan: Plan, db: Path | None, stack: ExitStack) -> None:
        self._db = db
        self._writer: RunWriter | None = None
        try:
            if plan.log is not None:
                log = stack.enter_context(Log(plan.log))
                self._writer = RunWriter(log, plan.paths, plan.settings)
                stack.callback(self.write, (), is_finished=True)
        except LogError as error:
            common.report_log_error(error, db)

    def write(self, updates: Sequence[Update], is_finished: bool = False) -> None:
        try:
            if self._writer is not None and (updates or is_finished):
                with _ctrl_c_deferred():
                    self._writer.revise([update[:3] for update in updates], is_finished)
        except LogError as error:
            self._writer = None
            common.report_log_error(error, self._db)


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
