"""`referee log` and its subcommands."""

from collections.abc import Iterable, Sequence
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from referee.commands import common, flags
from referee.commands.export import export_from_log
from referee.judging.selection import make_selection
from referee.model.errors import RefereeError
from referee.model.kinds import Status as StatusKind
from referee.model.messages import Plural, shown
from referee.report import formats
from referee.report.csv import csv_row
from referee.report.output import output_to
from referee.report.terminal import align_columns
from referee.report.text import Style, summary_text

Format = Annotated[Literal["text", "jsonl", "csv"], typer.Option(help="The output format.")]
_TEXT_PAGE = 1000

app = typer.Typer(
    help="Look up logged verdicts and rulings, withdraw a ruling, or merge logs.",
    no_args_is_help=True,
)


@app.callback()
def _choose_log(context: typer.Context, db: flags.EveryDb = None) -> None:
    context.obj = db


def _print_table(
    rows: Iterable[dict[str, Any]], format: str, names: Sequence[str], empty: str
) -> None:
    rows, is_empty = iter(rows), True
    with output_to(None, format != "text") as out:
        if format == "csv":
            out.write(csv_row(names))
        while page := list(islice(rows, _TEXT_PAGE)):
            is_empty = False
            if format == "text":
                used = [name for name in names if any(row[name] is not None for row in page)]
                out.write(align_columns([used, *map(itemgetter(*used), page)]))
            elif format == "csv":
                out.write("".join(csv_row(row[name] for name in names) for row in page))
            else:
                out.write("".join(map(formats.json_line, page)))
    if is_empty:
        common.say(empty)


@app.command()
@common.command
def runs(context: typer.Context, format: Format = "text", db: flags.Db = None) -> None:
    """List the logged runs, with their counts."""
    with common.open_queries(context, db) as queries:
        names = ("id", "started", "finished", "version", "games", *StatusKind, "paths")
        _print_table(queries.runs(), format, names, "the log has no runs")


@app.command()
@common.command
def games(
    context: typer.Context,
    player: flags.Player = None,
    event: flags.Event = None,
    since: flags.Since = None,
    until: flags.Until = None,
    result: flags.Result = None,
    min_plies: flags.MinPlies = 0,
    status: flags.Status = None,
    rule: flags.Rule = None,
    file: flags.PathPart = None,
    game: flags.LoggedGame = None,
    run: flags.RunId = None,
    limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="List at most so many games.")
    ] = None,
    format: Format = "text",
    db: flags.Db = None,
) -> None:
    """List games, each with its newest verdict and the result in force."""
    from referee.log.queries import GAME_COLUMNS, Filter, Page
    from referee.operations.log import RESULT_COLUMNS, list_logged_games

    selection = make_selection(player, event, since, until, result, min_plies)
    chosen = Filter.of(selection, status=status, rule=rule, file=file, game=game, run=run)
    with common.open_queries(context, db) as queries:
        rows = (row for row, _ in list_logged_games(queries, chosen, Page(limit)))
        _print_table(rows, format, (*GAME_COLUMNS, *RESULT_COLUMNS), "no game in the log matches")


@app.command()
@common.command
def show(
    context: typer.Context,
    verdict: Annotated[
        int, typer.Argument(metavar="ID", min=0, help="The id that `log games` gives.")
    ],
    transcript: Annotated[
        bool, typer.Option("--transcript", help="Print the game's text instead.")
    ] = False,
    again: Annotated[
        bool,
        typer.Option("--again", help="Judge the logged text again, under its logged settings."),
    ] = False,
    format: flags.TextOrJson = "text",
    db: flags.Db = None,
) -> None:
    """Show one verdict in full."""
    from referee.operations.log import fetch_verdict_to_show
    from referee.report.terminal import escape_controls

    with common.open_queries(context, db) as queries, output_to(None, transcript) as out:
        logged, record = queries.verdict(verdict)
        if transcript:
            lines = record.text.splitlines() if out.stream.isatty() else None
            out.write(
                (record.text if lines is None else "\n".join(map(escape_controls, lines))) + "\n"
            )
            return
        style = Style(format, colour=out.colour)
        judgement = None
        if again or format == "text":
            logged, judgement = fetch_verdict_to_show(queries, verdict, again)
        out.write(formats.render_game(style, logged, record, judgement))


@app.command()
@common.command
def rulings(
    context: typer.Context,
    ruling: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="Give the ruling with this id or fingerprint in full."),
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Part of a player's name.")
    ] = None,
    event: Annotated[
        str | None, typer.Option(metavar="NAME", help="Part of the event's name.")
    ] = None,
    format: Annotated[
        Literal["text", "jsonl", "csv", "html"],
        typer.Option(
            help="The output format. csv is only for the list, and html only for one ruling."
        ),
    ] = "text",
    output: flags.Output = None,
    db: flags.Db = None,
) -> None:
    """List the rulings, or give one again just as it was given."""
    from referee.commands.adjudicate import write_rulings
    from referee.log.logbook import Logbook
    from referee.log.rulings import RULING_COLUMNS, find_ruling
    from referee.operations.adjudicate import reopen_ruling
    from referee.operations.log import list_logged_rulings

    if format == ("html" if ruling is None else "csv") or (output and ruling is None):
        raise RefereeError("csv is for the list; html and --output are for one ruling, by its id")
    with common.open_queries(context, db) as queries:
        if ruling is None:
            names = [name for name in RULING_COLUMNS if name != "hash" or format != "text"]
            rows = (row for row, _ in list_logged_rulings(queries.log, player, event))
            if format != "jsonl":
                rows = (row | {"conflicts_with": _join_ids(row["conflicts_with"])} for row in rows)
            _print_table(rows, format, names, "no ruling in the log matches")
            return
        number = find_ruling(queries.log, ruling)
    write_rulings([reopen_ruling(Logbook(queries.log.path), str(number))], format, output)


def _join_ids(ids: Iterable[object]) -> str | None:
    return " ".join(map(str, ids)) or None


@app.command()
@common.command
def merge(
    context: typer.Context,
    other: Annotated[
        Path, typer.Argument(metavar="OTHER.db", help="The other log. It is only read.")
    ],
    db: flags.Db = None,
) -> None:
    """Bring in the rulings and withdrawals of another log."""
    from referee.operations.log import merge_logs

    merged, conflicts = merge_logs(common.choose_log(context, db), other)
    rulings = Plural("{count} ruling", "{count} rulings", len(merged.rulings))
    withdrawals = Plural("{count} withdrawal", "{count} withdrawals", len(merged.withdrawals))
    common.say(f"brought in {rulings} and {withdrawals} from {other}")
    for words in conflicts:
        common.say(f"ruling-conflict: {shown(words)}")


@app.command()
@common.command
def withdraw(
    context: typer.Context,
    ruling: Annotated[
        str, typer.Argument(metavar="ID", help="The id or fingerprint that `log rulings` gives.")
    ],
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why it is withdrawn.")] = None,
    arbiter: Annotated[str | None, typer.Option(metavar="NAME", help="Who withdraws it.")] = None,
    format: flags.TextOrJson = "text",
    db: flags.Db = None,
) -> None:
    """Take a ruling back. It stays in the log, marked as withdrawn."""
    from referee.log.logbook import Logbook
    from referee.log.rulings import find_ruling
    from referee.operations.adjudicate import withdraw_ruling
    from referee.report.ruling_sheet import rows_text

    with common.open_queries(context, db) as queries:
        number = find_ruling(queries.log, ruling)
    withdrawn = withdraw_ruling(Logbook(queries.log.path), str(number), reason, arbiter).ruling
    common.show(
        rows_text(withdrawn) if format == "text" else formats.json_line(withdrawn.to_dict())
    )


@app.command()
@common.command
def totals(
    context: typer.Context,
    player: flags.Player = None,
    event: flags.Event = None,
    file: flags.PathPart = None,
    game: flags.LoggedGame = None,
    run: flags.RunId = None,
    format: flags.TextOrJson = "text",
    db: flags.Db = None,
) -> None:
    """Count games by status, and findings by rule."""
    from referee.log.queries import Filter

    with common.open_queries(context, db) as queries:
        tally = queries.totals(Filter(player, event, None, None, file, game, run))
    if format == "text":
        common.show(summary_text(tally.statuses, tally.findings, tally.plies, False))
        return
    counts = {"games": tally.statuses.total(), "plies": tally.plies} | {
        s: tally.statuses[s] for s in StatusKind
    }
    found = [{"severity": s, "rule": rule, "count": n} for (s, rule), n in tally.findings.items()]
    common.show(formats.json_line({**counts, "findings": found}))


@app.command()
@common.command
def duplicates(
    context: typer.Context,
    file: flags.PathPart = None,
    game: flags.LoggedGame = None,
    run: flags.RunId = None,
    min_plies: flags.MinPlies = 1,
    format: Format = "text",
    db: flags.Db = None,
) -> None:
    """List legal games that are copies of each other, or have the same moves."""
    from referee.log.queries import GAME_COLUMNS, Filter
    from referee.operations.duplicates import list_duplicates

    with common.open_queries(context, db) as queries:
        found = list_duplicates(queries, Filter(file=file, game=game, run=run, min_plies=min_plies))
        _print_table(
            found, format, ("group", *GAME_COLUMNS, "conflict"), "the log has no duplicate games"
        )


app.command("export")(common.command(export_from_log))


@app.command()
@common.command
def forget(
    context: typer.Context,
    run: Annotated[list[int], typer.Argument(min=0, help="The ids that `log runs` gives.")],
    db: flags.Db = None,
) -> None:
    """Delete runs with their verdicts, and give the space back. Rulings stay."""
    with common.open_queries(context, db, changes=True) as queries:
        before = queries.log.path.stat().st_size
        count = queries.forget(run)
        freed = max(0, before - queries.log.path.stat().st_size)
    runs = Plural("{count} run", "{count} runs", len(set(run)))
    verdicts = Plural("{count} verdict", "{count} verdicts", count)
    common.say(f"forgot {runs}, {verdicts}; {freed:,} bytes freed")
