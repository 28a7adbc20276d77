"""The arguments and options that several commands share."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

Paths = Annotated[
    list[str],
    typer.Argument(
        help="Files, folders or archives (.zip, .gz, .bz2, .xz), or - for standard input."
    ),
]
File = Annotated[str, typer.Argument(help="The file that holds the game, or - for standard input.")]
Index = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Which game of the file, counted from 1.")
]
Game = Annotated[
    str | None,
    typer.Option(
        metavar="ID",
        help="An id from `referee rules`, or a .toml rule book. It overrides the tags.",
    ),
]
Options = Annotated[
    list[str] | None,
    typer.Option(
        "--option",
        metavar="KEY=VALUE",
        help="A rule option, from `referee rules GAME`. It overrides the tags.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The text encoding, such as cp1251. Default: detected."),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
]
_DB = typer.Option(
    metavar="FILE", help="The verdict log. Default: REFEREE_DB, else one in your data folder."
)
Db = Annotated[Path | None, _DB]
# `common.command` reads `Db` as this, since typer would keep the last of several in silence.
EveryDb = Annotated[list[Path] | None, _DB]
NoLog = Annotated[bool, typer.Option("--no-log", help="Do not log the verdicts.")]
NoRulings = Annotated[bool, typer.Option("--no-log", help="Ignore the logged rulings.")]
# So that a script can pass the same flag to every command.
NeverLogs = Annotated[
    bool, typer.Option("--no-log", help="Has no effect: this command never logs.")
]
Prove = Annotated[
    Literal["violations", "all", "none"],
    typer.Option(help="What Z3 checks: each violation, every ply, or nothing."),
]
ProofTimeout = Annotated[float, typer.Option(metavar="SECONDS", help="Z3's time for one proof.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with 1 if a game has a warning.")]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="RULE", help="Leave out the warning or note with this id."),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        min=1,
        metavar="N",
        help="How many processes to use. Default: all cores, if the input is large.",
    ),
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Judge on this Dask scheduler's workers.")
]
TextOrJson = Annotated[Literal["text", "jsonl"], typer.Option(help="The output format.")]

# Those that select games.
_selector = partial(typer.Option, rich_help_panel="Selectors")

Player = Annotated[
    str | None,
    _selector(metavar="NAME", help="Part of a player's name, with its words in any order."),
]
Event = Annotated[str | None, _selector(metavar="NAME", help="Part of the event's name.")]
Since = Annotated[
    str | None, _selector(metavar="DATE", help="From this date, such as 2024 or 2024.08.01.")
]
Until = Annotated[
    str | None, _selector(metavar="DATE", help="Up to and including this day, month or year.")
]
Result = Annotated[
    str | None,
    _selector(metavar="SCORE", help="The result, such as 1-0 or draw. 1-0 also finds 2-0."),
]
MinPlies = Annotated[
    int, _selector(min=0, metavar="N", help="Leave out games with fewer plies than this.")
]
Position = Annotated[
    str | None, _selector(metavar="FEN", help="Only games that reach this exact position.")
]
Pattern = Annotated[
    str | None,
    _selector(
        metavar="FEN", help="Only games that have these pieces on these squares, among any others."
    ),
]
Reversed = Annotated[
    bool,
    _selector("--reversed", help="Also find the position or pattern with the colours reversed."),
]

# Those that select games in the log.
Status = Annotated[
    Literal["legal", "illegal", "unreadable", "undecided"] | None,
    typer.Option(help="Only games with this status."),
]
Rule = Annotated[
    str | None, typer.Option(metavar="ID", help="Only games with a finding of this rule id.")
]
PathPart = Annotated[str | None, typer.Option(metavar="TEXT", help="Part of the file's path.")]
LoggedGame = Annotated[
    str | None, typer.Option(metavar="ID", help="Only this game or variant, such as russian.")
]
RunId = Annotated[
    int | None, typer.Option(metavar="N", help="Use the verdicts of this run, and not the newest.")
]
