"""`referee export`."""

from functools import partial

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.progress import Progress
from referee.judging.selection import checked_selection
from referee.judging.settings import checked_settings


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
