"""How likely each slip of the pen is, as a cost: the lower, the likelier."""

import re
from typing import NamedTuple

from referee.model.messages import Message
from referee.notation.pdn.lexicon import squares_of
from referee.rules.geometry import Naming


class Slip(NamedTuple):
    """A kind of mistake in writing a move down, with its cost."""

    words: Message
    cost: float

    def add_cost(self, more: float) -> "Slip":
        return Slip(self.words, self.cost + more)


ILLEGIBLE = Slip(Message("illegible move"), 0.1)
WRITTEN_TWICE = Slip(Message("move written twice"), 1.0)
LEFT_OUT = Slip(Message("move left out"), 3.0)
PAIR_LEFT_OUT = Slip(Message("pair left out"), 4.0)
SWAPPED = Slip(Message("two moves swapped"), 2.6)
STRAY = Slip(Message("stray move"), 6.0)
WRONG_RESULT = Slip(Message("wrong result"), 1.0)
_DIGIT = Slip(Message("one digit"), 1.0)
_LETTER = Slip(Message("one letter"), 1.0)
_SWAPPED_DIGITS = Slip(Message("swapped digits"), 1.5)
_MIRRORED_SQUARE = Slip(Message("mirrored square"), 2.0)
_REVERSED = Slip(Message("squares reversed"), 2.2)
_MIRRORED_MOVE = Slip(Message("mirrored move"), 2.4)
_OTHER_SQUARE = Slip(Message("another square"), 3.5)
_OTHER_WORD = Slip(Message("another word"), 3.5)
_OTHER_MOVE = Slip(Message("another move"), 4.5)


def classify_slip(was: str, now: str, naming: Naming | None) -> Slip:
    """Returns the likeliest slip that turns the move `now` into what `was` written."""
    written, meant = (
        re.findall(r"[^\W_x]+|x[^\W\d_]+" if naming else r"\w+", m) for m in (was, now)
    )
    if len(written) != len(meant):
        return _OTHER_MOVE.add_cost(1)
    penalty = 1.0 if naming and ("x" in was) != ("x" in now) else 0.0
    slips = [
        _classify_word_slip(old, new, naming)
        for old, new in zip(written, meant, strict=True)
        if old != new
    ]
    if len(slips) == 1:
        return slips[0].add_cost(penalty)
    if written == meant[::-1]:
        return _REVERSED.add_cost(penalty)
    if naming and all(_are_mirrored(*pair, naming) for pair in zip(written, meant, strict=True)):
        return _MIRRORED_MOVE.add_cost(penalty)
    return _OTHER_MOVE.add_cost(penalty + sum(slip.cost for slip in slips) / 10)


def _classify_word_slip(was: str, now: str, naming: Naming | None) -> Slip:
    """Returns the likeliest slip that turns the square or word `now` into what `was` written."""
    differences = [(a, b) for a, b in zip(was, now, strict=False) if a != b]
    if len(was) == len(now) and len(differences) == 1:
        return _DIGIT if differences[0][0].isdigit() else _LETTER
    if was.isdigit() and now.isdigit():
        if was.zfill(2) == now.zfill(2)[::-1]:
            return _SWAPPED_DIGITS
        shorter, longer = sorted((was, now), key=len)
        if any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer))):
            return _DIGIT.add_cost(0.1 if longer.endswith(shorter) else 0.4)
    if naming is not None and _are_mirrored(was, now, naming):
        return _MIRRORED_SQUARE
    return _OTHER_SQUARE if naming or was.isdigit() else _OTHER_WORD


def _are_mirrored(was: str, now: str, naming: Naming) -> bool:
    """Returns whether one square is the other seen from the far side, or with its row reversed."""
    grid = naming.grid
    cells = [naming.cells[code] for code in squares_of(f"{was} {now}")]
    if len(cells) != 2 or min(cells) < 0:
        return False
    (file, rank), (other_file, other_rank) = (grid.places[cell] for cell in cells)
    if rank == other_rank:
        return abs(file + other_file - grid.files + 1) <= grid.chequered
    return file + other_file == grid.files - 1 and rank + other_rank == grid.ranks - 1
