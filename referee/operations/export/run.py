"""`export`, `log export` and `referee.export`: runs the task over files or logged games."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from copy import copy
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Literal

from attrs import evolve

from referee.batch.run import Plan, Run
from referee.batch.workers import Warn
from referee.games.position_search import make_searches
from referee.judging.judge import judge
from referee.judging.selection import Selection
from referee.judging.settings import GameName, make_settings
from referee.judging.submissions import Submission, iter_submissions
from referee.log.queries import Filter, Queries
from referee.log.rulings import fetch_file_rulings
from referee.model.inputs import noting_inputs
from referee.model.people import read_settled_names
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs
from referee.notation.transcript import Transcript
from referee.operations.check import PathLike, make_plan
from referee.operations.export.dates import DateEvidence
from referee.operations.export.delivery import Delivery
from referee.operations.export.request import ExportRequest
from referee.operations.export.summary import Export
from referee.operations.export.task import ExportTask
from referee.operations.log import list_logged_submissions
from referee.report.output import Sink
from referee.report.pdn.game import PdnStyle
from referee.rulings.matching import match_games

# Gives the context in which some records are delivered, such as one that hides a progress bar.
Delivering = Callable[[list[Record]], AbstractContextManager[object]]


@noting_inputs()
def export(
    paths: PathLike | Iterable[PathLike],
    output: PathLike | None = None,
    *,
    rejects: PathLike | None = None,
    dropped: PathLike | None = None,
    by_event: PathLike | None = None,
    repair: bool = False,
    unique: bool = False,
    strict: bool = False,
    same_player: str | Iterable[str] = (),
    as_event: str | None = None,
    notation: Literal["numeric", "algebraic"] | None = None,
    captures: Literal["short", "full"] = "short",
    strip: bool = False,
    player: str | None = None,
    event: str | None = None,
    since: str | None = None,
    until: str | None = None,
    result: str | None = None,
    min_plies: int = 0,
    position: str | None = None,
    pattern: str | None = None,
    reversed: bool = False,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    prove: str = "violations",
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    db: PathLike | None = None,
    jobs: int = 1,
) -> Export:
    """Writes the legal games of some files, folders or archives as clean PDN 3.0.

    The arguments are those of `referee export`. Returns the counts and the warnings, and also the
    PDN itself if there is no `output` or `by_event`. Rulings count only if `db` names their log.
    Raises `RefereeError` for a wrong argument, a missing file or log, or an output that is an
    input, and if no game is selected while an old file would be emptied.
    """
    request = ExportRequest(
        output=output,
        rejects=rejects,
        dropped=dropped,
        by_event=by_event,
        repair=repair,
        unique=unique,
        strict=strict,
        same_player=same_player,
        as_event=as_event,
        notation=notation,
        captures=captures,
        strip=strip,
        player=player,
        event=event,
        since=since,
        until=until,
        result=result,
        min_plies=min_plies,
        position=position,
        pattern=pattern,
        reversed=reversed,
    )
    settings = make_settings(game, options, prove, ignore, encoding)
    plan, log = make_plan(paths, settings, jobs), None if db is None else Path(db)
    text, warnings = io.StringIO(), list[str]()
    done = export_files(plan, request, log, warnings.append, sink=Sink(text, "the text"))
    return evolve(done, text=text.getvalue(), warnings=tuple(warnings))


def export_files(
    plan: Plan,
    request: ExportRequest,
    db: Path | None,
    warn: Warn,
    delivering: Delivering = nullcontext,
    sink: Sink | None = None,
) -> Export:
    """Exports the games of the plan's inputs. `db` is the log whose rulings count."""
    task = _make_task(request, request.selection())
    plan = evolve(plan, keeps_originals=request.rejects is not None)
    with ExitStack() as stack:
        # The log is read first, so that it counts as an input which no output may replace.
        given = fetch_file_rulings(db)
        delivery = Delivery(request, plan.inputs, stack, warn, sink)
        if given:
            plan.inputs.keep_pipes(stack)
            matched = match_games(given, _read_games_ahead(plan), task.as_event, task.settled)
            task = evolve(task, rulings=matched.by_text)
            for unmatched in matched.unmatched:
                unmatched.report(delivery.tally, warn)
        run = stack.enter_context(closing(Run(plan, warn)))
        parts = stack.enter_context(closing(run.parts(task)))
        for _, parts_of_file in groupby(parts, attrgetter("origin")):
            dates = DateEvidence()
            for part in parts_of_file:
                dates.add_records(part.records)
                with delivering(part.records):
                    delivery.take(part.records, part.results)
            with delivering([]):
                delivery.end_file(dates)
        with delivering([]):
            return delivery.finish(task.settled)


def export_logged(queries: Queries, chosen: Filter, request: ExportRequest, warn: Warn) -> Export:
    """Exports the `chosen` games of the log. Each is judged again under its logged settings."""
    task = _make_task(request, Selection())
    dates: dict[str, DateEvidence] = defaultdict(DateEvidence)
    with ExitStack() as stack:
        delivery = Delivery(request, Inputs([str(queries.log.path)]), stack, warn)
        for file, games in groupby(
            list_logged_submissions(queries, chosen), lambda game: game[0].file
        ):
            for game, in_force in games:
                transcript = Transcript(game.record, task.ANNOTATES)
                judgement = judge(transcript, game.settings, game.file_start, file)
                delivery.take([game.record], [task.export_game(judgement, in_force)])
            if delivery.is_waiting_for_dates and not dates:
                # The games that were not chosen show the order too.
                for row in queries.games(Filter(run=chosen.run), columns=["file", "date"]):
                    dates[row["file"]].add_date(row["date"] or "")
            if delivery.is_waiting_for_dates:
                delivery.end_file(dates[file])
        return delivery.finish(task.settled)


def _make_task(request: ExportRequest, selection: Selection) -> ExportTask:
    return ExportTask(
        selection=selection,
        searches=make_searches(request.position, request.pattern, request.reversed),
        style=PdnStyle(notation=request.notation, captures=request.captures, strip=request.strip),
        settled=read_settled_names(request.same_player or ()),
        as_event=(request.as_event or "").strip() or None,
        repairs=request.repair,
        identifies=request.unique,
        keeps_rejects=request.rejects is not None,
    )


def _read_games_ahead(plan: Plan) -> Iterator[Submission]:
    """Reads the input ahead of the run, which is left to report missing and skipped files."""
    inputs = copy(plan.inputs)
    inputs.missing, inputs.skipped = [], []
    return iter_submissions(inputs, plan.settings)
