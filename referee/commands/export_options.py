"""The options that `export` and `log export` share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Rejects = Annotated[
    Path | None, typer.Option(help="Write the games that are not legal here, untouched.")
]
Unique = Annotated[bool, typer.Option("--unique", help="Keep only the fullest copy of each game.")]
Dropped = Annotated[Path | None, typer.Option(help="Write the copies that --unique drops here.")]
ByEvent = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Write a file for each event in this folder.")
]
Repair = Annotated[bool, typer.Option("--repair", help="Repair a game that has just one repair.")]
Notation = Annotated[
    Literal["numeric", "algebraic"] | None,
    typer.Option(help="How squares are named. Default: as in each game."),
]
Captures = Annotated[
    Literal["short", "full"], typer.Option(help="A capture's two ends, or its whole path.")
]
Strip = Annotated[bool, typer.Option("--strip", help="Leave out comments, marks and variations.")]
