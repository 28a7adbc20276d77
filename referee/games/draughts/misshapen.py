"""What exactly is wrong with a move that is neither a step nor a capture."""

from itertools import pairwise

from referee.games.draughts.board import Board
from referee.games.protocol import Foul
from referee.rules.geometry import Naming


def explain_shape(board: Board, naming: Naming, cells: list[int], is_capture: bool) -> Foul:
    """Walks the written path, and stops at the first thing that the piece cannot do."""
    tables, grid, name = board.tables, board.tables.grid, naming.name
    side = tables.side(board.turn)
    is_king = bool(board.kings >> cells[0] & 1)
    occupied = (board.own | board.enemy) ^ 1 << cells[0]
    is_capture = is_capture or len(cells) > 2
    taken, came = 0, -1

    def foul(message: str, clause: str = "") -> Foul:
        usual = f"{'king' if is_king else 'man'}-{'capture' if is_capture else 'move'}"
        return Foul("illegal-move", message, clause=clause or usual)

    for start, end in pairwise(cells):
        way = grid.direction(start, end)
        on_far_row = taken and not is_king and side.far_row >> start & 1
        if on_far_row and tables.crown_ends_move:
            return foul(f"the man is crowned on {name(start)}, which ends the move", "promotion")
        is_king = is_king or bool(on_far_row and tables.crowns_at_once)
        if occupied >> end & 1:
            if taken >> end & 1:
                return foul(f"the piece taken on {name(end)} stays until the end", "lifting")
            return foul(f"{name(end)} is occupied")
        if start == end and not is_capture:
            return foul(f"the piece must leave {name(start)}")
        ray = grid.ray(start, way) if way >= 0 else [end]
        between = ray[: ray.index(end)]
        pieces = [cell for cell in between if occupied >> cell & 1]
        if way < 0 or way not in (tables.king_jumps if is_capture or pieces else tables.king_steps):
            if is_capture:
                return foul(f"no capture leads from {name(start)} to {name(end)}")
            line = "rank or file" if tables.men_can_return else "diagonal"
            return foul(f"{name(start)} and {name(end)} are not on one {line}")

        if not pieces:
            if is_capture and (between or len(cells) > 2):
                return foul(f"there is nothing to capture between {name(start)} and {name(end)}")
            is_capture = False
            if between:
                return foul(f"a {'king' if is_king else 'man'} moves one square at a time")
            return foul("a man may not move backward")
        is_capture = True
        victim = pieces[0]
        for cell in pieces:
            if board.own >> cell & 1:
                return foul(f"a piece may not jump its own side's piece on {name(cell)}")
            if taken >> cell & 1:
                return foul(f"the piece on {name(cell)} has been jumped already", "lifting")
        if len(pieces) > 1:
            both = f"{name(pieces[0])} and {name(pieces[1])}"
            return foul(f"one jump may not pass two pieces, on {both}")
        if len(between) > 1 and not (is_king and tables.kings_fly):
            if on_far_row:
                return foul(f"a man that only passes {name(start)} is not crowned", "promotion")
            return foul(f"this piece jumps only a neighbour, to the square behind {name(victim)}")
        if between[-1] != victim and not tables.lands_anywhere:
            return foul(f"the king must land directly behind {name(victim)}")
        if not is_king and way not in side.jumps:
            return foul("a man may not capture backward")
        if not is_king and board.kings >> victim & 1 and not tables.men_capture_kings:
            return foul(f"a man may not capture the king on {name(victim)}")
        if way ^ 1 == came and not tables.may_reverse:
            return foul(f"the piece may not turn straight back on {name(start)}")
        came = way
        if tables.lifts_at_once:
            occupied ^= 1 << victim
        taken |= 1 << victim
    return foul(f"no capture leads from {name(cells[0])} to {name(cells[-1])}")
