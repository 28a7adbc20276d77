"""How likely each slip of the pen is, as a cost: the lower, the likelier."""

import re

from referee.notation.lexicon import squares_of
from referee.rules.geometry import Naming

ILLEGIBLE = ("illegible move", 0.1)
WRITTEN_TWICE = ("move written twice", 1.0)
LEFT_OUT = ("move left out", 3.0)
PAIR_LEFT_OUT = ("pair left out", 4.0)
SWAPPED = ("two moves swapped", 2.6)
STRAY = ("stray move", 6.0)
_OTHER = 4.5

Slip = tuple[str, float]


def misspelling(was: str, now: str, naming: Naming | None) -> Slip:
    """The likeliest slip that turns the move `now` into what `was` written."""
    written, meant = (
        re.findall(r"[^\W_x]+|x[^\W\d_]+" if naming else r"\w+", m) for m in (was, now)
    )
    if len(written) != len(meant):
        return "another move", _OTHER + 1
    penalty = 1.0 if naming and ("x" in was) != ("x" in now) else 0.0
    slips = [_word(old, new, naming) for old, new in zip(written, meant, strict=True) if old != new]
    if len(slips) == 1:
        return slips[0][0], slips[0][1] + penalty
    if written == meant[::-1]:
        return "squares reversed", 2.2 + penalty
    if naming and all(_are_mirrored(*pair, naming) for pair in zip(written, meant, strict=True)):
        return "mirrored move", 2.4 + penalty
    return "another move", _OTHER + penalty + sum(cost for _, cost in slips) / 10


def _word(was: str, now: str, naming: Naming | None) -> Slip:
    differences = [(a, b) for a, b in zip(was, now, strict=False) if a != b]
    if len(was) == len(now) and len(differences) == 1:
        return "one digit" if differences[0][0].isdigit() else "one letter", 1.0
    if was.isdigit() and now.isdigit():
        if was.zfill(2) == now.zfill(2)[::-1]:
            return "swapped digits", 1.5
        shorter, longer = sorted((was, now), key=len)
        if any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer))):
            return "one digit", 1.1 if longer.endswith(shorter) else 1.4
    if naming is not None and _are_mirrored(was, now, naming):
        return "mirrored square", 2.0
    return "another square" if naming or was.isdigit() else "another word", 3.5


def _are_mirrored(was: str, now: str, naming: Naming) -> bool:
    """As seen from the other side, or counted along its row from the wrong end."""
    grid = naming.grid
    cells = [naming.cells[code] for code in squares_of(f"{was} {now}")]
    if len(cells) != 2 or min(cells) < 0:
        return False
    (file, rank), (other_file, other_rank) = (grid.places[cell] for cell in cells)
    if rank == other_rank:
        return abs(file + other_file - grid.files + 1) <= grid.chequered
    return file + other_file == grid.files - 1 and rank + other_rank == grid.ranks - 1
