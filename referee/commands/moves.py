from typing import Annotated, Any

import typer

from referee.commands import common
from referee.games.draughts.board import perft as count_leaves
from referee.games.draughts.game import Draughts, standard_draughts
from referee.games.protocol import AnyGame
from referee.judging.settings import named_book
from referee.model.errors import RefereeError
from referee.notation.fen import parse_fen

Game = Annotated[str, typer.Option(metavar="ID", help="The game.")]
Fen = Annotated[str | None, typer.Option(help="The position. Default: the start.")]


def moves(game: Game, fen: Fen = None, option: common.Options = None) -> None:
    """List the legal moves, one a line, captures with their full path."""
    engine, state = _position(game, fen, option)
    common.show("".join(f"{move}\n" for move in engine.legal(state)))


def perft(
    depth: Annotated[int, typer.Argument(min=0, max=100, help="How many plies.")],
    game: Game,
    fen: Fen = None,
    option: common.Options = None,
) -> None:
    """Count the move sequences of a given length, to test the engine."""
    engine, state = _position(game, fen, option)
    count = (
        count_leaves(state, depth) if isinstance(engine, Draughts) else _count(engine, state, depth)
    )
    common.show(f"{count}\n")


def _position(game: str, fen: str | None, option: list[str] | None) -> tuple[AnyGame, Any]:
    book = named_book(game, common.option_table(option))
    if book.is_move_list:
        raise RefereeError(
            f"{book.id} is written as a move list and has no FEN; use `referee check`"
        )
    setup = None if fen is None else parse_fen(fen)
    if book.engine == "draughts":
        draughts = standard_draughts(book, None if setup is None else setup.is_algebraic)
        return draughts, draughts.start(setup)
    from referee.judging.other_games import stepping_game

    return stepping_game(book), stepping_game(book).start(setup)


def _count(game: AnyGame, state: Any, depth: int) -> int:
    from referee.games.written_moves import event_of

    if depth <= 1:
        return len(game.legal(state)) if depth else 1
    return sum(
        _count(game, game.play(state, event_of(game, m)), depth - 1) for m in game.legal(state)
    )
