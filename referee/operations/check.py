"""`check`: a verdict on each game of an archive, as values or as a report."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from referee.batch.run import Plan, Run, results
from referee.batch.tasks import Task, Verdicts
from referee.batch.workers import Warn
from referee.judging.judgement import Judgement, Tally
from referee.judging.settings import GameName, checked_settings
from referee.model.errors import LogError, RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import game_count
from referee.model.verdict import Verdict
from referee.notation.files.origin import Origin
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs, TextInput
from referee.report import formats
from referee.report.text import Style, is_shown, summary

PathLike = str | os.PathLike[str]
# So many games are listed in full. Of more, only the problems are.
_FEW_GAMES = 20
# Another variant is suggested after so many games, if at least so many of them fit only that.
_ENOUGH_GAMES = 12
_FEWEST_FAILURES = 2


def check(
    path: PathLike | Iterable[PathLike],
    *,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    prove: str = "violations",
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    proof_timeout: float = PROOF_SECONDS,
    db: PathLike | None = None,
    jobs: int = 1,
) -> Iterator[Verdict]:
    """Yields a verdict for each game in a file, a folder, an archive, or several of those.

    The arguments are those of `referee check`. Nothing is logged unless `db` names a log.
    Raises `RefereeError` at once for a wrong argument or a missing file, and after the last
    verdict if the log could not be written.
    """
    settings = checked_settings(game, options, prove, ignore, encoding, proof_timeout)
    if jobs < 1:
        raise RefereeError(f"jobs is at least 1, not {jobs}")
    inputs = Inputs(
        [os.fspath(p) for p in ([path] if isinstance(path, str | os.PathLike) else path)]
    )
    inputs.require_all()
    log = None if db is None else Path(db)
    return results(Verdicts(), Plan(inputs=inputs, settings=settings, log=log, jobs=jobs))


def check_text(
    text: str | bytes,
    *,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    prove: str = "violations",
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    proof_timeout: float = PROOF_SECONDS,
    db: PathLike | None = None,
) -> Iterator[Verdict]:
    """Yields and raises as `check` does, for a transcript in memory. `encoding` is for bytes."""
    encoding = None if isinstance(text, str) else encoding
    settings = checked_settings(game, options, prove, ignore, encoding, proof_timeout)
    log = None if db is None else Path(db)
    return results(Verdicts(), Plan(inputs=TextInput(text), settings=settings, log=log))


def write_report(
    plan: Plan,
    style: Style,
    show: Callable[[str, list[Record]], None],
    warn: Warn,
    is_anew: bool = False,
) -> tuple[Tally, LogError | None]:
    """Judges and logs every game. Returns the counts, and why the log failed if it did.

    `show` gets each piece of the report, with the records that it is about. A report that is
    written `is_anew` also has the verdicts that resuming found in the log.
    """
    with closing(Run(plan, warn)) as run:
        if plan.resume and not run.is_resumed and run.log_error is None:
            warn("the log has no run with these paths and options, so this one starts afresh")
        style = evolve(style, in_full=style.in_full or run.has_at_most(_FEW_GAMES))
        try:
            _report(run, style, show, warn, is_anew)
        except KeyboardInterrupt:
            can_resume = plan.log is not None and run.log_error is None
            warn("interrupted" + ("; the same command with --resume goes on" if can_resume else ""))
            raise
    if run.kept:
        warn(f"{game_count(run.kept)} already in the log: counted, not judged again")
    return run.tally, run.log_error


def _report(
    run: Run, style: Style, show: Callable[[str, list[Record]], None], warn: Warn, is_anew: bool
) -> None:
    origin, advice = None, VariantAdvice(warn)
    with closing(run.parts(Reporting(style))) as parts:
        show(formats.opening(style), [])
        for part in parts:
            if is_anew and part.origin is not origin:
                for verdict, record in run.kept_verdicts(part.origin):
                    show(formats.rendered(style, verdict, record, None), [])
            origin = part.origin
            reports = list(filter(None, part.results))
            show("".join(report.text for report in reports), part.records)
            fitting = (game for report in reports for game in report.fitting)
            advice.note(part.origin, len(part.records), fitting)
    advice.conclude()
    ending, tally = formats.closing(style), run.tally
    if style.format == "text" and (tally.statuses.total() > 1 or not style.in_full):
        ending += summary(tally.statuses, tally.findings, tally.plies, style.colour)
    show(ending, [])


class Report(NamedTuple):
    """`fitting` are the other variants in which a game that fails would be legal."""

    text: str
    fitting: list[str]


@frozen
class Reporting(Task[Report | None]):
    style: Style

    def result(self, judgement: Judgement) -> Report | None:
        if self.style.format == "text" and not is_shown(self.style, judgement):
            return None
        text = formats.rendered(self.style, judgement.verdict(), judgement.record, judgement)
        fault = next((o for o in judgement.objections if o.severity.is_fault), None)
        labels = (label.partition("=") for label in (fault.legal_under if fault else ()))
        return Report(text, [value for key, _, value in labels if key == "game"])


class VariantAdvice:
    """Suggests `--game`, at most once for each file, if most of its games fit another variant."""

    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._start(None)

    def _start(self, origin: Origin | None) -> None:
        self._origin = origin
        self._games = 0
        self._fits: Counter[str] = Counter()
        self._has_advised = False

    def note(self, origin: Origin, games: int, fitting: Iterable[str]) -> None:
        """`fitting` names a variant once for each of these games that is legal only under it."""
        if origin is not self._origin:
            self.conclude()
            self._start(origin)
        self._games += games
        self._fits.update(fitting)
        if self._games >= _ENOUGH_GAMES:
            self.conclude()

    def conclude(self) -> None:
        most = max(self._fits.values(), default=0)
        if self._origin is None or self._has_advised or most < _FEWEST_FAILURES:
            return
        if 2 * most > self._games:
            self._has_advised = True
            best, *others = (game for game, count in self._fits.items() if count == most)
            also = f" (or {', '.join(others)})" if others else ""
            self._warn(
                f"{self._origin.label}: {most:,} of the first {self._games:,} games fail, "
                f"but are legal as {best}{also}; try --game {best}"
            )
