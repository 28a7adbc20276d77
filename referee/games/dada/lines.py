"""Reads and writes a line of dada."""

import re

from referee.games.dada.state import DadaThrow
from referee.model.messages import or_list
from referee.notation.events import ENTER, PASS
from referee.notation.movelist import Entry
from referee.notation.roster import number

_LEG = r"\d+(?:->|-)\d+"
_LINE = re.compile(rf"\d+\+\d+(,? (?:({ENTER})|{PASS}|{_LEG}(?:(?:,? | et | and ){_LEG})?))?")
_FORMS = or_list(["`red 6+6 enter`", "`red 3+4 1-8`", "`red 2+5 8-10 20-25`", "`red 2+5 pass`"])


def read_throw(entry: Entry) -> DadaThrow:
    match = _LINE.fullmatch(entry.words)
    if match is None:
        raise entry.unreadable(_FORMS)
    first, second, *squares = (number(n, entry.offset) for n in re.findall(r"\d+", entry.words))
    legs = tuple(zip(squares[::2], squares[1::2], strict=True))
    action = "move" if legs else "enter" if match[2] else "pass"
    return DadaThrow(entry.player, (first, second), action, legs, is_bare=match[1] is None)


def written_use(move: DadaThrow) -> str:
    """What follows the dice."""
    return " ".join(f"{start}-{end}" for start, end in move.legs) or move.action
