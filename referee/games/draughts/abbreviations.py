"""What a move that leaves out its first square, or both, can stand for in a position."""

from referee.games.draughts.board import Board
from referee.games.draughts.matching import fitting, is_step, meanings
from referee.games.draughts.spelling import distinct
from referee.games.draughts.state import State
from referee.games.draughts.tables import Tables
from referee.notation.written import Written, codes_named
from referee.rules.geometry import Naming


def completions(board: Board, naming: Naming, written: Written) -> list[Written]:
    """The move once for each of the mover's pieces that it may mean, legal or not."""
    if written.is_bare_capture:
        captures = distinct(naming, board.legal_moves()) if board.capturers() else []
        ends = dict.fromkeys(
            (naming.codes[move.start], naming.codes[move.end]) for move in captures
        )
        return [Written([start, end], "x", written.offset) for start, end in ends]
    return _from_pieces(board.own, naming, written)


def likeliest(board: Board, naming: Naming, written: Written) -> Written | None:
    """What a refused move was probably meant to be. None if the mover has no piece on its file."""
    end = naming.cells[written.squares[-1]]
    routes = board.search().routes(board.capturers())

    def doubt(whole: Written) -> tuple[bool, bool, int]:
        cells = [naming.cells[code] for code in whole.squares]
        if min(cells) < 0:
            return True, True, 0
        is_possible = is_step(board, cells) or bool(fitting(board, routes, cells))
        (_, rank), (_, end_rank) = naming.grid.places[cells[0]], naming.grid.places[end]
        return not is_possible, naming.grid.direction(cells[0], end) < 0, abs(rank - end_rank)

    return min(_from_pieces(board.own, naming, written), key=doubt, default=None)


def is_the_opponents(state: State, tables: Tables, naming: Naming, written: Written) -> bool:
    """Could the side that is not to move play this, while the mover cannot?"""

    def can_play(turn: int) -> bool:
        board = Board(tables, State(state.white, state.black, state.kings, turn))
        wholes = completions(board, naming, written)
        return any(meanings(board, [naming.cells[code] for code in w.squares]) for w in wholes)

    return can_play(state.turn ^ 1) and not can_play(state.turn)


def _from_pieces(pieces: int, naming: Naming, written: Written) -> list[Written]:
    first, *others = written.squares
    return [
        Written([code, *others], written.sign, written.offset)
        for code in codes_named(first)
        if naming.cells[code] >= 0 and pieces >> naming.cells[code] & 1
    ]
