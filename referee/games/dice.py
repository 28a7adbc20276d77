"""What the dice games share."""

from collections.abc import Sequence

from referee.games.account import Objection
from referee.games.movelist import as_incomplete
from referee.games.protocol import Foul
from referee.model.messages import Message

FACES = range(1, 7)


def no_such_face(die: int) -> Message:
    return Message("a die shows 1 to 6, not {die}", die=die)


def require_dice(dice: Sequence[int]) -> None:
    for die in dice:
        if die not in FACES:
            raise Foul("bad-die", no_such_face(die))


def counted_back(square: int, target: int) -> int:
    return square if square <= target else 2 * target - square


def dice_only(fault: Objection) -> Objection:
    """A line with nothing after its dice is a pass, or else its move was left out."""
    if fault.rule != "pass-not-allowed" or fault.ply is None or not fault.ply.move.is_bare:
        return fault
    message = Message("this line gives no move, but {reason}", reason=fault.message)
    return as_incomplete(fault, message)
