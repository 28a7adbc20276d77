"""`check`: a verdict on each game of an archive, as values or as a report."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve, frozen

from referee.batch.run import Plan, Run, run_task
from referee.batch.tasks import Task, Verdicts
from referee.batch.workers import Warn
from referee.judging.judgement import Judgement, Tally
from referee.judging.settings import GameName, Settings, make_settings
from referee.model.errors import LogError, RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import game_count, shown
from referee.model.verdict import Verdict
from referee.notation.files.origin import Origin
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs, TextInput
from referee.report import formats
from referee.report.text import ONE_LINE_FORMATS, Style, is_shown, summary_text

if TYPE_CHECKING:
    from referee.report.baseline import Baseline

PathLike = str | os.PathLike[str]
# Above this count, only the games with problems are listed.
_FEW_GAMES = 20
# Another variant is suggested once a file has shown this many games, with this many that fit it.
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
    settings = make_settings(game, options, prove, ignore, encoding, proof_timeout)
    plan = make_plan(path, settings, jobs)
    return run_task(Verdicts(), evolve(plan, log=None if db is None else Path(db)))


def make_plan(paths: PathLike | Iterable[PathLike], settings: Settings, jobs: int) -> Plan:
    """Returns a library call's plan. Raises `RefereeError` for a missing file or `jobs` < 1."""
    if jobs < 1:
        raise RefereeError(f"jobs is at least 1, not {jobs}")
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    inputs = Inputs([os.fspath(path) for path in listed])
    inputs.require_all()
    return Plan(inputs=inputs, settings=settings, jobs=jobs)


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
    """Yields a verdict for each game in a text or in bytes. Raises as `check` does."""
    encoding = None if isinstance(text, str) else encoding
    settings = make_settings(game, options, prove, ignore, encoding, proof_timeout)
    log = None if db is None else Path(db)
    return run_task(Verdicts(), Plan(inputs=TextInput(text), settings=settings, log=log))


def write_report(
    plan: Plan,
    style: Style,
    show: Callable[[str, list[Record]], None],
    warn: Warn,
    is_anew: bool = False,
    baseline: "Baseline | None" = None,
) -> tuple[Tally, LogError | None]:
    """Judges, logs and reports every game. Returns the counts, and the log's error if any.

    `show` gets each piece of the report, with the records that it is about. If `is_anew` is true, a
    resumed run also reports the verdicts that were already in the log. The findings that the
    `baseline` knows are logged, but are left out of the report and the counts.
    """
    with closing(Run(plan, warn)) as run:
        if plan.resume and not run.is_resumed and run.log_error is None:
            warn("the log has no run with these paths and options, so this one starts afresh")
        if baseline is None and run.has_at_most(_FEW_GAMES):
            style = evolve(style, in_full=True)
        try:
            _show_games(run, style, show, warn, is_anew, baseline)
        except KeyboardInterrupt:
            can_resume = plan.log is not None and run.log_error is None
            warn("interrupted" + ("; the same command with --resume goes on" if can_resume else ""))
            raise
    tally, totals = run.tally if baseline is None else baseline.discount(run.tally), ""
    if style.format == "text" and (run.tally.statuses.total() > 1 or not style.in_full):
        totals = summary_text(run.tally.statuses, tally.findings, tally.plies, style.colour)
    elif style.format in ONE_LINE_FORMATS:
        warn(summary_text(run.tally.statuses, Counter(), tally.plies, colour=False).rstrip())
    show(formats.render_closing(style) + totals, [])
    if run.kept:
        warn(f"{game_count(run.kept)} already in the log: counted, not judged again")
    if baseline is not None:
        if baseline.updates:
            baseline.write()
        if style.format == "text":
            show(f"{shown(baseline.summary())}\n", [])
        else:
            warn(shown(baseline.summary()))
    return tally, run.log_error


def _show_games(
    run: Run,
    style: Style,
    show: Callable[[str, list[Record]], None],
    warn: Warn,
    is_anew: bool,
    baseline: "Baseline | None",
) -> None:
    origin, advice = None, VariantAdvice(warn)
    with closing(run.parts(Reporting(style, baseline is not None))) as parts:
        show(formats.render_opening(style), [])
        for part in parts:
            if part.origin is not origin and (is_anew or baseline is not None):
                if baseline is not None:
                    baseline.note_checked(part.origin)
                for verdict, record in run.kept_verdicts(part.origin):
                    if baseline is not None:
                        verdict = baseline.without_known(verdict, record, part.origin)
                    if is_anew:
                        show(formats.render_game(style, verdict, record, None), [])
            origin = part.origin
            reports = [
                report.without_known(baseline, style, record, origin)
                for report, record in zip(part.results, part.records, strict=True)
                if report is not None
            ]
            show("".join(report.text for report in reports), part.records)
            fitting = (game for report in reports for game in report.fitting)
            advice.note(part.origin, len(part.records), fitting)
    advice.conclude()


class Report(NamedTuple):
    """One game's piece of the report.

    `fitting` are the other variants in which a game that fails would be legal. `verdict` is kept
    only for a baseline.
    """

    text: str
    fitting: list[str]
    verdict: Verdict | None = None

    def without_known(
        self, baseline: "Baseline | None", style: Style, record: Record, origin: Origin
    ) -> "Report":
        """Returns the report without the findings that the baseline knows."""
        if baseline is None or self.verdict is None:
            return self
        verdict = baseline.without_known(self.verdict, record, origin)
        if verdict is self.verdict:
            return self
        if style.format == "html":  # A page draws a game with all its findings, or not at all.
            return self if verdict.findings else Report("", [])
        return Report(formats.render_game(style, verdict, record, None), [])


@frozen
class Reporting(Task[Report | None]):
    """The task that writes each game's part of the report.

    With `keeps_verdicts` it returns the verdicts too, for a baseline in the main process.
    """

    style: Style
    keeps_verdicts: bool = False

    def result(self, judgement: Judgement) -> Report | None:
        is_kept = self.keeps_verdicts and bool(judgement.objections)
        if not (is_kept or is_shown(self.style, judgement)):
            return None
        verdict = judgement.verdict()
        text = formats.render_game(self.style, verdict, judgement.record, judgement)
        fault = next((o for o in judgement.objections if o.severity.is_fault), None)
        labels = (label.partition("=") for label in (fault.legal_under if fault else ()))
        fitting = [value for key, _, value in labels if key == "game"]
        return Report(text, fitting, verdict if is_kept else None)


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
        """Counts more games. `fitting` names, for each that fails, the variants that it fits."""
        if origin is not self._origin:
            self.conclude()
            self._start(origin)
        self._games += games
        self._fits.update(fitting)
        if self._games >= _ENOUGH_GAMES:
            self.conclude()

    def conclude(self) -> None:
        """Gives the advice, if most of the file's games so far fit one other variant."""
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
