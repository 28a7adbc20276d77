"""`referee moves` and `referee perft`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from referee.commands import common, flags
from referee.judging.settings import make_settings, named_book
from referee.model.errors import RefereeError, Unreadable
from referee.model.kinds import Prove
from referee.model.messages import Message
from referee.notation.files.sources import Inputs
from referee.report.terminal import escape_controls

if TYPE_CHECKING:
    from referee.play.game import Game

File = Annotated[
    str | None,
    typer.Argument(help="A file, or - for standard input. Without one, give --game."),
]
Ply = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="N",
        help="Take the position after so many plies of the file's game. Default: the end.",
    ),
]
Position = Annotated[
    str | None,
    typer.Option(
        "--fen",
        "--position",
        metavar="FEN",
        help="A FEN, or a move list's Position. Default: the start.",
    ),
]
Players = Annotated[
    str | None,
    typer.Option(metavar="NAMES", help="The players of a move list, in order. Default: red, blue."),
]


def moves(
    file: File = None,
    index: flags.Index = None,
    ply: Ply = None,
    game: flags.Game = None,
    position: Position = None,
    players: Players = None,
    throw: Annotated[
        str | None, typer.Option(metavar="DICE", help="Only the moves for this throw: 4, or 2+5.")
    ] = None,
    board: Annotated[
        bool, typer.Option("--board", help="Draw the position first, with every square's number.")
    ] = False,
    format: flags.TextOrJson = "text",
    option: flags.Options = None,
    encoding: flags.Encoding = None,
    no_log: flags.NeverLogs = False,
) -> int:
    """List the legal moves in a position."""
    current = set_up_game(file, index, ply, game, position, players, option, encoding)
    legal = current.legal_moves if throw is None else current.legal_moves_for(*_parse_dice(throw))
    if board:
        if format == "jsonl":
            raise RefereeError("--board draws for a person, so it cannot go with --format jsonl")
        from referee.operations.play import draw_board

        common.show("".join(f"{line}\n" for line in draw_board(current)) + "\n")
    if format == "jsonl":
        common.show("".join(json.dumps(current.preview(move).to_dict()) + "\n" for move in legal))
    else:
        common.show("".join(f"{escape_controls(move)}\n" for move in legal))
    return 0


def perft(
    depth: Annotated[int, typer.Argument(min=0, max=100, help="How many plies.")],
    game: Annotated[str, typer.Option(metavar="ID", help="A game's id, or a .toml rule book.")],
    position: Position = None,
    players: Players = None,
    option: flags.Options = None,
    divide: Annotated[
        bool, typer.Option("--divide", help="Give the count after each first move, then the total.")
    ] = False,
) -> None:
    """Count the move sequences of a given length, to test a move generator."""
    from referee.operations.play import count_lines, count_lines_by_move

    book = named_book(game, common.parse_option_flags(option))
    tags = _players_tag(players or "red, blue")
    if position is not None:
        tags[book.FORM.position_tag] = position
    with _suggest_players_flag(players):
        if divide:
            counts = count_lines_by_move(book, tags, depth)
            common.show(
                "".join(f"{escape_controls(move)} {count}\n" for move, count in counts.items())
            )
            common.show(f"{sum(counts.values())}\n")
        else:
            common.show(f"{count_lines(book, tags, depth)}\n")


def set_up_game(
    file: str | None,
    index: int | None,
    ply: int | None,
    game: str | None,
    position: str | None,
    players: str | None,
    option: list[str] | None,
    encoding: str | None,
) -> "Game":
    """Returns the game at the position that these flags give."""
    from referee.judging.submissions import pick_game
    from referee.operations.play import replay_to_ply
    from referee.play.game import Game

    options = common.parse_option_flags(option)
    if file is not None:
        if position is not None or players is not None:
            raise RefereeError("--fen and --players cannot go with a file, which has its own tags")
        settings = make_settings(game, options, Prove.NONE, (), encoding)
        return replay_to_ply(pick_game(Inputs([file]), index, settings, "--index"), ply)
    if game is None or index is not None or ply is not None:
        raise RefereeError("give a file, or else --game without --index and --ply")
    with _suggest_players_flag(players):
        return Game(game, position, options, tags=_players_tag(players))


@contextmanager
def _suggest_players_flag(players: str | None) -> Iterator[None]:
    """Adds advice to the error for an unknown player in a position, if `--players` is not given."""
    try:
        yield
    except (RefereeError, Unreadable) as error:
        # An error's `str` is always in English.
        if players is not None or "is not one of the players" not in str(error):
            raise
        reason = error.message if isinstance(error, Unreadable) else error.words
        message = Message("give the players' names with --players: {reason}", reason=reason)
        raise RefereeError(message) from None


def _players_tag(players: str | None) -> dict[str, str]:
    return {} if players is None else {"Players": players}


def _parse_dice(throw: str) -> list[int]:
    dice = throw.replace("+", " ").replace(",", " ").split()
    if not dice or any(die not in list("123456") for die in dice):
        raise RefereeError(f"--throw is a die from 1 to 6, or two as in 2+5, not {throw!r}")
    return [int(die) for die in dice]
