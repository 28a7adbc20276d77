"""`referee solve`."""

from typing import Annotated

import typer

from referee.commands import common, flags
from referee.commands.exit_codes import UNJUDGED
from referee.commands.moves import File, Players, Ply, Position, set_up_game
from referee.model.solution import SOLVE_SECONDS
from referee.report.formats import json_line


def solve(
    file: File = None,
    index: flags.Index = None,
    ply: Ply = None,
    game: flags.Game = None,
    position: Position = None,
    players: Players = None,
    option: flags.Options = None,
    format: flags.TextOrJson = "text",
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to search.")
    ] = SOLVE_SECONDS,
    encoding: flags.Encoding = None,
    no_log: flags.NeverLogs = False,
) -> int:
    """Say who wins an ending with best play, or give each player's chance in a race."""
    from referee.operations.solve import solve as solve_game
    from referee.report.solution import solution_text

    current = set_up_game(file, index, ply, game, position, players, option, encoding)
    solution = solve_game(current, timeout=timeout)
    common.show(json_line(solution.to_dict()) if format == "jsonl" else solution_text(solution))
    return 0 if solution.exact or solution.odds is not None else UNJUDGED
