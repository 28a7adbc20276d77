"""What exactly is wrong with a move that is neither a step nor a capture."""

from itertools import pairwise

from referee.games.draughts.board import Board
from referee.games.protocol import Foul
from referee.model.messages import Message, Words
from referee.rules.geometry import LINES, Naming


def why_impossible(board: Board, naming: Naming, cells: list[int], is_capture: bool) -> Foul:
    """Walks the written path, and stops at the first thing that the piece cannot do."""
    tables, grid, name = board.tables, board.tables.grid, naming.name
    side = tables.side(board.turn)
    is_king = bool(board.kings >> cells[0] & 1)
    occupied = (board.own | board.enemy) ^ 1 << cells[0]
    is_capture = is_capture or len(cells) > 2
    taken, came = 0, -1

    def foul(message: Words, clause: str = "") -> Foul:
        usual = f"{'king' if is_king else 'man'}-{'capture' if is_capture else 'move'}"
        return Foul("illegal-move", message, clause=clause or usual)

    for start, end in pairwise(cells):
        way = grid.direction(start, end)
        on_far_row = taken and not is_king and side.far_row >> start & 1
        if on_far_row and tables.crown_ends_move:
            return foul(
                Message("the man is crowned on {square}, which ends the move", square=name(start)),
                "promotion",
            )
        is_king = is_king or bool(on_far_row and tables.crowns_at_once)
        if occupied >> end & 1:
            if taken >> end & 1:
                return foul(
                    Message("the piece taken on {square} stays until the end", square=name(end)),
                    "lifting",
                )
            return foul(Message("{square} is occupied", square=name(end)))
        if start == end and not is_capture:
            return foul(Message("the piece must leave {square}", square=name(start)))
        ray = grid.ray(start, way) if way >= 0 else [end]
        between = ray[: ray.index(end)]
        pieces = [cell for cell in between if occupied >> cell & 1]
        if way < 0 or way not in (tables.king_jumps if is_capture or pieces else tables.king_steps):
            if is_capture:
                return foul(_no_capture(name(start), name(end)))
            return foul(_not_in_line(tables.king_steps, name(start), name(end)))

        if not pieces:
            if is_capture and (between or len(cells) > 2):
                return foul(
                    Message(
                        "there is nothing to capture between {start} and {end}",
                        start=name(start),
                        end=name(end),
                    )
                )
            is_capture = False
            if between and is_king:
                return foul(Message("a king moves one square at a time"))
            if between:
                return foul(Message("a man moves one square at a time"))
            return foul(Message("a man may not move backward"))
        is_capture = True
        victim = pieces[0]
        for cell in pieces:
            if board.own >> cell & 1:
                return foul(
                    Message(
                        "a piece may not jump its own side's piece on {square}", square=name(cell)
                    )
                )
            if taken >> cell & 1:
                return foul(
                    Message("the piece on {square} has been jumped already", square=name(cell)),
                    "lifting",
                )
        if len(pieces) > 1:
            one, other = name(pieces[0]), name(pieces[1])
            return foul(
                Message(
                    "one jump may not pass two pieces, on {one} and {other}", one=one, other=other
                )
            )
        if len(between) > 1 and not (is_king and tables.kings_fly):
            if on_far_row:
                return foul(
                    Message("a man that only passes {square} is not crowned", square=name(start)),
                    "promotion",
                )
            return foul(
                Message(
                    "this piece jumps only a neighbour, to the square behind {square}",
                    square=name(victim),
                )
            )
        if between[-1] != victim and not tables.lands_anywhere:
            return foul(Message("the king must land directly behind {square}", square=name(victim)))
        if not is_king and way not in side.jumps:
            return foul(Message("a man may not capture backward"))
        if not is_king and board.kings >> victim & 1 and not tables.men_capture_kings:
            return foul(Message("a man may not capture the king on {square}", square=name(victim)))
        if way ^ 1 == came and not tables.may_reverse:
            return foul(
                Message("the piece may not turn straight back on {square}", square=name(start))
            )
        came = way
        if tables.lifts_at_once:
            occupied ^= 1 << victim
        taken |= 1 << victim
    return foul(_no_capture(name(cells[0]), name(cells[-1])))


def _no_capture(start: str, end: str) -> Words:
    return Message("no capture leads from {start} to {end}", start=start, end=end)


def _not_in_line(ways: bytes, start: str, end: str) -> Words:
    if tuple(ways) == LINES["diagonal"]:
        return Message("{start} and {end} are not on one diagonal", start=start, end=end)
    if tuple(ways) == LINES["straight"]:
        return Message("{start} and {end} are not on one rank or file", start=start, end=end)
    return Message("{start} and {end} are not on one line", start=start, end=end)
