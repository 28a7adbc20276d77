"""`referee export`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.progress import Progress
from referee.judging.selection import checked_selection
from referee.judging.settings import checked_settings
from referee.log.database import Log

if TYPE_CHECKING:
    from referee.log.queries import Queries

Status = Annotated[
    Literal["legal", "illegal", "unreadable", "undecided"] | None,
    typer.Option(help="Only games with this status."),
]
Rule = Annotated[
    str | None, typer.Option(metavar="ID", help="Only games with a finding of this rule id.")
]
File = Annotated[str | None, typer.Option(metavar="TEXT", help="Part of the file's path.")]
Game = Annotated[
    str | None, typer.Option(metavar="ID", help="Only this game or variant, such as russian.")
]
RunId = Annotated[
    int | None, typer.Option(metavar="N", help="Use the verdicts of this run, and not the newest.")
]


@contextmanager
def opened_queries(context: typer.Context, db: Path | None) -> Iterator["Queries"]:
    from referee.log.queries import Queries

    path = common.log_path(db or context.obj)
    assert path is not None
    with Log(path, create=False) as log:
        yield Queries(log)


def export(
    paths: flags.Paths,
    output: flags.Output = None,
    rejects: flags.Rejects = None,
    repair: flags.Repair = False,
    unique: flags.Unique = False,
    dropped: flags.Dropped = None,
    by_event: flags.ByEvent = None,
    notation: flags.Notation = None,
    captures: flags.Captures = "short",
    strip: flags.Strip = False,
    player: flags.Player = None,
    event: flags.Event = None,
    since: flags.Since = None,
    until: flags.Until = None,
    result: flags.Result = None,
    min_plies: flags.MinPlies = 0,
    position: flags.Position = None,
    pattern: flags.Pattern = None,
    is_reversed_too: flags.Reversed = False,
    game: flags.Game = None,
    option: flags.Options = None,
    prove: flags.Prove = "violations",
    strict: flags.Strict = False,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    encoding: flags.Encoding = None,
    no_log: flags.NeverLogs = False,
) -> int:
    """Write the legal games as clean PDN 3.0, all of them or a selection."""
    from referee.games.position_search import checked_searches
    from referee.operations.export.delivery import Targets
    from referee.operations.export.run import export_files
    from referee.operations.export.task import Exporting
    from referee.report.pdn.game import PdnStyle

    settings = checked_settings(game, common.option_table(option), prove, (), encoding)
    targets = Targets(
        output=output, rejects=rejects, dropped=dropped, by_event=by_event, is_unique=unique
    )
    task = Exporting(
        selection=checked_selection(player, event, since, until, result, min_plies),
        searches=checked_searches(position, pattern, is_reversed_too),
        style=PdnStyle(notation=notation, captures=captures, strip=strip),
        repairs=repair,
        identifies=unique,
    )
    inputs = common.find_inputs(paths)
    plan = Plan(
        inputs=inputs,
        settings=settings,
        jobs=jobs,
        cluster=cluster,
        keeps_originals=rejects is not None,
    )
    is_printing = output is None and by_event is None and not unique
    with Progress(inputs) as progress:
        delivering = partial(progress.past, is_printing=is_printing)
        delivery = export_files(plan, task, targets, delivering, progress.say)
    common.report_skipped(inputs)
    common.say(delivery.summary())
    return common.exit_code(delivery.tally, strict, bool(inputs.missing))


def export_from_log(
    context: typer.Context,
    output: flags.Output = None,
    rejects: flags.Rejects = None,
    repair: flags.Repair = False,
    unique: flags.Unique = False,
    dropped: flags.Dropped = None,
    by_event: flags.ByEvent = None,
    notation: flags.Notation = None,
    captures: flags.Captures = "short",
    strip: flags.Strip = False,
    player: flags.Player = None,
    event: flags.Event = None,
    since: flags.Since = None,
    until: flags.Until = None,
    result: flags.Result = None,
    min_plies: flags.MinPlies = 0,
    position: flags.Position = None,
    pattern: flags.Pattern = None,
    is_reversed_too: flags.Reversed = False,
    status: Status = None,
    rule: Rule = None,
    file: File = None,
    game: Game = None,
    run: RunId = None,
    db: flags.Db = None,
) -> int:
    """Write the games that a query finds, as `export` does."""
    from referee.games.position_search import checked_searches
    from referee.log.queries import Filter
    from referee.operations.export.delivery import Targets
    from referee.operations.export.run import export_logged
    from referee.operations.export.task import Exporting
    from referee.report.pdn.game import PdnStyle

    targets = Targets(
        output=output, rejects=rejects, dropped=dropped, by_event=by_event, is_unique=unique
    )
    selection = checked_selection(player, event, since, until, result, min_plies)
    chosen = Filter.of(selection, status=status, rule=rule, file=file, game=game, run=run)
    task = Exporting(
        searches=checked_searches(position, pattern, is_reversed_too),
        style=PdnStyle(notation=notation, captures=captures, strip=strip),
        repairs=repair,
        identifies=unique,
    )
    with opened_queries(context, db) as queries:
        delivery = export_logged(queries, chosen, task, targets, common.say)
    common.say(delivery.summary())
    return common.exit_code(delivery.tally)
