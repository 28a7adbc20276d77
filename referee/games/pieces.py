"""A FEN's pieces, put on a board."""

from referee.model.messages import Message
from referee.notation.fen import Fen, bad_fen
from referee.notation.written import code_name
from referee.rules.geometry import Naming


def placed(setup: Fen, naming: Naming) -> tuple[int, int, int]:
    """White's pieces, Black's pieces and the kings, as masks."""
    sides, kings = [0, 0], 0
    for side, is_king, code in setup.pieces:
        cell = naming.cells[code]
        if cell < 0:
            raise bad_fen(
                Message(
                    "the FEN has a piece on {square}, which is not on this board",
                    square=code_name(code),
                )
            )
        if (sides[0] | sides[1]) >> cell & 1:
            raise bad_fen(Message("the FEN lists square {square} twice", square=code_name(code)))
        sides[side] |= 1 << cell
        kings |= is_king << cell
    return sides[0], sides[1], kings
