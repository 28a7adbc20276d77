"""What an illegal move does to the board, if the opponent lets it stand."""

from itertools import pairwise

from referee.games.draughts.board import Board, played
from referee.games.draughts.captures import Move
from referee.games.draughts.matching import fitting, is_step
from referee.games.draughts.state import NO_RUNS, State
from referee.games.draughts.tables import Tables
from referee.notation.written import Written
from referee.rules.geometry import Naming


def carried_out(
    tables: Tables, naming: Naming, state: State, move: Written, reply: Written | None
) -> list[State]:
    cells = [naming.cells[code] for code in move.squares]
    if min(cells) < 0 or not (state.white | state.black) >> cells[0] & 1:
        return []
    is_out_of_turn = bool(state.enemy >> cells[0] & 1)
    if is_out_of_turn:
        state = _with_other_turn(tables, state)
    moves = _moves(Board(tables, state), cells, move.sign == "x")
    states = list(dict.fromkeys(played(tables, state, meant) for meant in moves))
    if reply is None:
        return states
    # A move out of turn is either a second move in a row or a move of the opponent's piece.
    # Who replies tells which.
    cell = naming.cells[reply.squares[0]]
    answered = [after for after in states if cell < 0 or not after.enemy >> cell & 1]
    if answered or not is_out_of_turn:
        return answered
    return [_with_other_turn(tables, after) for after in states]


def attempted(tables: Tables, state: State, cells: list[int]) -> Move | None:
    """The step or the capture that a refused move is, if its piece can go that way at all.

    Of several captures it is the one that the foul is told of.
    """
    if min(cells) < 0 or not (state.white | state.black) >> cells[0] & 1:
        return None
    board = Board(tables, _with_other_turn(tables, state) if state.enemy >> cells[0] & 1 else state)
    meant = fitting(board, board.search().routes(board.capturers()), cells)
    if meant:
        stopped_short = (route for route in meant if not route.is_complete)
        return next(stopped_short, max(meant, key=lambda route: route.rank))
    return board.step(cells[0], cells[1]) if is_step(board, cells) else None


def _moves(board: Board, cells: list[int], is_capture: bool) -> list[Move]:
    routes = board.search().routes(board.capturers())
    meant = fitting(board, routes, cells)
    if is_step(board, cells) and not (is_capture and meant):
        return [board.step(cells[0], cells[1])]
    return meant or _by_hand(board, cells, is_capture)


def _by_hand(board: Board, cells: list[int], is_capture: bool) -> list[Move]:
    grid = board.tables.grid
    if (board.own | board.enemy) >> cells[-1] & 1:
        return []
    victims = []
    for start, end in pairwise(cells if is_capture else []):
        way = grid.direction(start, end)
        if way < 0:
            return []  # Nobody can tell which pieces were lifted.
        ray = grid.ray(start, way)
        victims += [cell for cell in ray[: ray.index(end)] if board.enemy >> cell & 1]
    return [Move(cells[0], cells[1:], victims, board.step(cells[0], cells[-1]).ends_as_king)]


def _with_other_turn(tables: Tables, state: State) -> State:
    other = State(state.white, state.black, state.kings, state.turn ^ 1, NO_RUNS, state.ply)
    return Board(tables, other).begin()
