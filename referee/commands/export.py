"""`referee export` and `referee log export`, which share their options."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import typer

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.exit_codes import ILLEGAL, UNJUDGED
from referee.commands.progress import Progress
from referee.judging.settings import make_settings
from referee.operations.export.request import ExportRequest
from referee.operations.export.summary import Export, summarise_export

_Rejects = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Write the games that are not exported here, each with the reason."
    ),
]
_Dropped = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write the copies that --unique drops to this file."),
]
_ByEvent = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Write a file for each event in this folder.")
]
_Repair = Annotated[
    bool, typer.Option("--repair", help="Correct a slip of the pen, if only one correction fits.")
]
_Unique = Annotated[bool, typer.Option("--unique", help="Keep only the fullest copy of each game.")]
_Strict = Annotated[bool, typer.Option("--strict", help="Reject a game that has a warning.")]
_SamePlayer = Annotated[
    list[str] | None, typer.Option(metavar="A=B", help="Write these names of one player as A.")
]
_AsEvent = Annotated[
    str | None, typer.Option(metavar="NAME", help="Write this as the event of every game.")
]
_Notation = Annotated[
    Literal["numeric", "algebraic"] | None,
    typer.Option(help="How squares are named. Default: as in each game."),
]
_Captures = Annotated[
    Literal["short", "full"], typer.Option(help="Write a capture's two ends, or its whole path.")
]
_Strip = Annotated[bool, typer.Option("--strip", help="Leave out comments, marks and variations.")]


class _SharedOptions(NamedTuple):
    """The options of both commands, under the names of the fields of `ExportRequest`."""

    output: flags.Output = None
    rejects: _Rejects = None
    dropped: _Dropped = None
    by_event: _ByEvent = None
    repair: _Repair = False
    unique: _Unique = False
    strict: _Strict = False
    same_player: _SamePlayer = None
    as_event: _AsEvent = None
    notation: _Notation = None
    captures: _Captures = "short"
    strip: _Strip = False
    player: flags.Player = None
    event: flags.Event = None
    since: flags.Since = None
    until: flags.Until = None
    result: flags.Result = None
    min_plies: flags.MinPlies = 0
    position: flags.Position = None
    pattern: flags.Pattern = None
    reversed: flags.Reversed = False


def _with_shared_options(command: Callable[..., int]) -> Callable[..., int]:
    """Shows typer the shared options in place of the command's second parameter, `request`."""

    @functools.wraps(command)
    def run(**options: Any) -> int:
        shared = {name: options.pop(name) for name in _SharedOptions._fields}
        return command(request=ExportRequest(**shared), **options)

    first, _, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(_SharedOptions).parameters.values()
    run.__dict__["__signature__"] = inspect.Signature([first, *shared, *own])
    return run


@_with_shared_options
def export(
    paths: flags.Paths,
    request: ExportRequest,
    game: flags.Game = None,
    option: flags.Options = None,
    prove: flags.Prove = "violations",
    ignore: flags.Ignore = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    encoding: flags.Encoding = None,
    db: flags.Db = None,
    no_log: flags.NoRulings = False,
) -> int:
    """Write the legal games as clean PDN 3.0, all of them or a selection."""
    from referee.operations.export.run import export_files

    settings = make_settings(game, common.parse_option_flags(option), prove, ignore or (), encoding)
    inputs, log = common.find_inputs(paths), common.log_path(db, no_log)
    rulings = log if log is not None and (db is not None or log.exists()) else None
    plan = Plan(inputs=inputs, settings=settings, jobs=jobs, cluster=cluster)
    is_printing = request.output is None and request.by_event is None
    with Progress(inputs) as progress:
        delivering = functools.partial(progress.past, is_printing=is_printing)
        done = export_files(plan, request, rulings, progress.say, delivering)
    common.report_skipped(inputs)
    return _report(done, request, bool(inputs.missing))


@_with_shared_options
def export_from_log(
    context: typer.Context,
    request: ExportRequest,
    status: flags.Status = None,
    rule: flags.Rule = None,
    file: flags.PathPart = None,
    game: flags.LoggedGame = None,
    run: flags.RunId = None,
    db: flags.Db = None,
) -> int:
    """Write the games that a query finds, as `export` does."""
    from referee.log.queries import Filter
    from referee.operations.export.run import export_logged

    chosen = Filter.of(request.selection(), status=status, rule=rule, file=file, game=game, run=run)
    with common.open_queries(context, db) as queries:
        return _report(export_logged(queries, chosen, request, common.say), request)


def _report(done: Export, request: ExportRequest, has_usage_error: bool = False) -> int:
    """Prints the summary, and returns the exit code. A doubtful game counts as an illegal one."""
    common.say(summarise_export(done, request))
    code = common.exit_code(done.tally, request.strict, has_usage_error)
    return ILLEGAL if done.doubtful and code in (0, UNJUDGED) else code
