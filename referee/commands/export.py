from contextlib import ExitStack, closing

from referee.batch.run import Plan, Run
from referee.commands import common, export_options, selectors
from referee.commands.check import find_inputs, report_skipped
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
    from referee.batch.exporting import Exporting
    from referee.commands.delivery import Delivery, Targets
    from referee.games.search import checked_searches
    from referee.report.pdn import PdnStyle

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
    inputs, skipped = find_inputs(paths)
    plan = Plan(
        paths=paths,
        settings=settings,
        jobs=jobs,
        cluster=cluster,
        size=inputs.size,
        keeps_originals=rejects is not None,
    )
    with ExitStack() as stack:
        delivery = Delivery(targets, inputs, stack)
        run = stack.enter_context(closing(Run(plan, inputs.sources(), common.say)))
        with Progress(inputs) as progress, closing(run.parts(task)) as parts:
            for part in parts:
                with progress.hidden(output is None and by_event is None and not unique):
                    delivery.take(part.origin.label, part.records, part.results)
                progress.advance(part.records)
        delivery.finish()
    report_skipped(skipped)
    common.say(delivery.summary())
    return common.exit_code(delivery.tally, strict, bool(inputs.missing))
