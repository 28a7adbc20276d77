from contextlib import ExitStack

import typer

from referee.batch.sources import Inputs
from referee.commands import common, export_options, selectors
from referee.commands import log as log_commands
from referee.judging.selection import checked_selection
from referee.notation.transcript import Transcript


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
    from referee.batch.exporting import Exporting
    from referee.commands.delivery import Delivery, Targets
    from referee.games.search import checked_searches
    from referee.log.filters import Filter
    from referee.report.pdn import PdnStyle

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
    with log_commands.opened_queries(context, db) as queries, ExitStack() as stack:
        delivery = Delivery(targets, Inputs([str(queries.log.path)]), stack)
        for logged in queries.transcripts(chosen):
            transcript = Transcript(logged.record, task.ANNOTATES)
            judgement = task.judged(transcript, logged.settings, logged.prefix, logged.file)
            game_or_none = None if judgement is None else task.result(judgement)
            logged.record.original = logged.record.text.encode()
            delivery.take(logged.file, [logged.record], [game_or_none])
        delivery.finish()
    common.say(delivery.summary())
    return common.exit_code(delivery.tally)
