from functools import partial

from referee.batch.run import Plan
from referee.commands import common, export_options, selectors
from referee.commands.progress import Progress
from referee.judging.selection import checked_selection
from referee.judging.settings import checked_settings


def export(
    paths: common.Paths,
    output: common.Output = None,
    rejects: export_options.Rejects = None,
    repair: export_options.Repair = False,
    unique: export_options.Unique = False,
    dropped: export_options.Dropped = None,
    by_event: export_options.ByEvent = None,
    notation: export_options.Notation = None,
    captures: export_options.Captures = "short",
    strip: export_options.Strip = False,
    player: selectors.Player = None,
    event: selectors.Event = None,
    since: selectors.Since = None,
    until: selectors.Until = None,
    result: selectors.Result = None,
    min_plies: selectors.MinPlies = 0,
    position: selectors.Position = None,
    pattern: selectors.Pattern = None,
    is_reversed_too: selectors.Reversed = False,
    game: common.Game = None,
    option: common.Options = None,
    prove: common.Prove = "violations",
    strict: common.Strict = False,
    jobs: common.Jobs = None,
    cluster: common.Cluster = None,
    encoding: common.Encoding = None,
    no_log: common.NeverLogs = False,
) -> int:
    """Write the legal games as clean PDN 3.0."""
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
