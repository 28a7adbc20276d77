"""The options that `export` and `log export` share."""

from pathlib import Path
from typing import Annotated

import typer

Rejects = Annotated[Path | None, typer.Option(help="Write the other games here, untouched.")]
Unique = Annotated[bool, typer.Option("--unique", help="Keep only the fullest copy of each game.")]
Dropped = Annotated[Path | None, typer.Option(help="Write the copies that --unique drops here.")]
ByEvent = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Write a file for each event in this folder.")
]
