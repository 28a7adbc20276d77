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
from referee.log.live import LiveLog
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
    """Reports and logs each new or changed game until Ctrl-C. All that was reported is logged."""
    watcher, task = Watcher(plan.inputs.paths, plan.settings), Reporting(style)
    outputs = {os.path.realpath(out.name)}
    out.write(formats.render_opening(style))
    warn("following; Ctrl-C stops")
    with ExitStack() as stack:
        log = LiveLog(plan.log, plan.inputs.paths, plan.settings, on_log_error)
        stack.callback(log.close)
        stack.callback(_log_updates, log, (), is_finished=True)
        while True:
            updates = []
            try:
                for update in watcher.updates(outputs):
                    updates.append(update)
                    if update.is_news:
                        reports = filter(None, map(task.result, update.judgements))
                        out.write("".join(report.text for report in reports))
                    if len(updates) >= _MOST_PENDING:
                        _log_updates(log, updates)
                        updates = []
            finally:
                _log_updates(log, updates)
            time.sleep(_POLL_SECONDS)


def _log_updates(log: LiveLog, updates: Sequence[Update], is_finished: bool = False) -> None:
    with _defer_ctrl_c():
        log.write([update[:3] for update in updates], is_finished)


@contextmanager
def _defer_ctrl_c() -> Iterator[None]:
    """Delays Ctrl-C until the log is written."""
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        raise KeyboardInterrupt
