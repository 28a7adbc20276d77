"""Moves and positions, written out."""

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.rules.geometry import Naming


def spell(naming: Naming, move: Move) -> str:
    """The move with its full path."""
    return ("x" if move.taken else "-").join(map(naming.name, [move.start, *move.landings]))


def spell_all(naming: Naming, moves: list[Move]) -> list[str]:
    """Each move once, however many routes it has, in the order of the squares."""
    distinct: dict[tuple[int, int, int, bool], Move] = {}
    for move in sorted(moves, key=lambda m: [naming.codes[c] for c in (m.start, *m.landings)]):
        distinct.setdefault((move.start, move.end, move.taken, move.ends_as_king), move)
    return [spell(naming, move) for move in distinct.values()]


def fen(naming: Naming, board: Board) -> str:
    def pieces(mask: int) -> str:
        cells = naming.in_order(mask)
        return ",".join("K" * (board.kings >> cell & 1) + naming.name(cell) for cell in cells)

    return f"{'WB'[board.turn]}:W{pieces(board.white)}:B{pieces(board.black)}"


def names(naming: Naming, mask: int) -> str:
    return ", ".join(map(naming.name, naming.in_order(mask)))
