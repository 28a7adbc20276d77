"""Irregular draughts moves that the opponent let stand, and the game as it went on from them."""

from itertools import pairwise

from attrs import Factory, define, evolve

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.games.draughts.game import Draughts
from referee.games.draughts.matching import fits, is_step
from referee.games.draughts.replay import joined, replay_from
from referee.games.draughts.tables import SIDES
from referee.games.protocol import Objection, Ply, Replay
from referee.notation.transcript import Transcript
from referee.notation.written import Written

STANDS, OPEN, IMPOSSIBLE, TOO_LATE, UNKNOWN = "stands", "open", "impossible", "too-late", "unknown"


@define
class Continuation:
    """Each irregularity with what became of it, and the replay up to the last."""

    last: Replay
    history: list[Ply] = Factory(list)
    irregularities: list[tuple[Objection, str]] = Factory(list)


def play_on(transcript: Transcript, replay: Replay) -> Continuation:
    game, line = replay.game, transcript.movetext().main
    assert isinstance(game, Draughts)
    from_setup = transcript.setup() is not None
    result = Continuation(replay)
    boards, index = [replay.start.copy()], 0
    while True:
        readings, index = replay_from(game, boards, line, index, from_setup)
        result.last = last = readings[0]
        result.history += last.history
        fault = last.fault
        if fault is None:
            return result
        if fault.ply is None or fault.rule == "game-over":
            result.irregularities.append((fault, UNKNOWN if fault.ply is None else TOO_LATE))
            return result
        written, width = joined(line, index, last.final)
        index += width
        boards = [after for r in readings for after in _carried_out(game, r.final, written)]
        fate = IMPOSSIBLE if not boards else OPEN
        if boards and index < len(line.moves):
            boards = _before_reply(game, boards, line.written(index), fault.rule == "wrong-turn")
            fate = STANDS if boards else OPEN
        if fault.rule == "wrong-turn" and fate == STANDS:
            fault = evolve(fault, ply=evolve(fault.ply, player=SIDES[boards[0].turn ^ 1]))
        result.irregularities.append((fault, fate))
        if fate != STANDS or fault.ply is None:
            return result
        result.history.append(evolve(fault.ply, after=boards[0].copy()))


def _carried_out(game: Draughts, board: Board, written: Written) -> list[Board]:
    """The positions that the move leaves, if the pieces are simply moved as it says."""
    cells = [game.naming.cells[code] for code in written.squares]
    if min(cells) < 0 or not (board.own | board.enemy) >> cells[0] & 1:
        return []
    if board.enemy >> cells[0] & 1:
        board = _with_turn(board, board.turn ^ 1)
    moves = [
        route for route in board.search().routes(board.capturers()) if fits(board, route, cells)
    ]
    if is_step(board, cells) and (written.sign != "x" or not moves):
        moves = [board.step(cells[0], cells[1])]
    if not moves:
        moves = _by_hand(board, cells, written.sign == "x")
    return list({after.key(): after for after in map(board.after, moves)}.values())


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


def _before_reply(
    game: Draughts, boards: list[Board], reply: Written, any_side: bool
) -> list[Board]:
    """The positions in which the next written move is the opponent's.

    A move out of turn is either a second move in a row or a move of the opponent's piece.
    Who replies tells which.
    """
    cell = game.naming.cells[reply.squares[0]]
    theirs = [board for board in boards if cell < 0 or not board.enemy >> cell & 1]
    return theirs or [_with_turn(board, board.turn ^ 1) for board in boards if any_side]


def _with_turn(board: Board, turn: int) -> Board:
    return Board(board.tables, board.white, board.black, board.kings, turn, board.ply).begin()
