import typer

from referee.commands import common, export_options, selectors
from referee.commands import log as log_commands
from referee.judging.selection import checked_selection


def export(
    context: typer.Context,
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
    status: log_commands.Status = None,
    rule: log_commands.Rule = None,
    file: log_commands.File = None,
    game: log_commands.Game = None,
    run: log_commands.RunId = None,
    db: common.Db = None,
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
    with log_commands.opened_queries(context, db) as queries:
        delivery = export_logged(queries, chosen, task, targets, common.say)
    common.say(delivery.summary())
    return common.exit_code(delivery.tally)
