"""Reads and writes a line of dada."""

import re

from referee.games.dada.state import DadaThrow
from referee.model.messages import or_list
from referee.notation.movelist import Entry
from referee.notation.roster import number

_LINE = re.compile(r"(\d+)\+(\d+),? (enter|pass|\d+(?:->|-)\d+(?:,? \d+(?:->|-)\d+)?)")
_FORMS = or_list(["`red 6+6 enter`", "`red 3+4 1-8`", "`red 2+5 8-10 20-25`", "`red 2+5 pass`"])


def read_throw(entry: Entry) -> DadaThrow:
    match = _LINE.fullmatch(entry.words)
    if match is None:
        raise entry.unreadable(_FORMS)
    first, second, *squares = (number(n, entry.offset) for n in re.findall(r"\d+", entry.words))
    legs = tuple(zip(squares[::2], squares[1::2], strict=True))
    return DadaThrow(entry.player, (first, second), "move" if legs else match[3], legs)


def written_use(move: DadaThrow) -> str:
    """What follows the dice."""
    return " ".join(f"{start}-{end}" for start, end in move.legs) or move.action
