"""The options that choose games."""

from typing import Annotated

import typer

_PANEL = "Selectors"

Player = Annotated[
    str | None, typer.Option(help="Part of a player's name, in any order.", rich_help_panel=_PANEL)
]
Event = Annotated[
    str | None, typer.Option(help="Part of the event's name.", rich_help_panel=_PANEL)
]
Since = Annotated[
    str | None,
    typer.Option(metavar="DATE", help="From this day, month or year.", rich_help_panel=_PANEL),
]
Until = Annotated[
    str | None,
    typer.Option(metavar="DATE", help="Up to this day, month or year.", rich_help_panel=_PANEL),
]
Result = Annotated[
    str | None,
    typer.Option(help="The result that stands. 1-0 also finds 2-0.", rich_help_panel=_PANEL),
]
MinPlies = Annotated[
    int, typer.Option(min=0, help="Leave out shorter games.", rich_help_panel=_PANEL)
]
Position = Annotated[
    str | None,
    typer.Option(metavar="FEN", help="This very position was reached.", rich_help_panel=_PANEL),
]
Pattern = Annotated[
    str | None,
    typer.Option(
        metavar="FEN", help="These pieces stood there, whatever else did.", rich_help_panel=_PANEL
    ),
]
Reversed = Annotated[
    bool,
    typer.Option(
        "--reversed",
        help="Also find the position or pattern with the colours reversed.",
        rich_help_panel=_PANEL,
    ),
]
