"""Reads and writes a line of Chaos."""

import re
from collections.abc import Sequence

from referee.games.chaos.state import Action
from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, or_list
from referee.notation.events import CHALLENGE, PASS, RIGHT, SHOWS, WRONG
from referee.notation.lexicon import squares_of
from referee.notation.movelist import Entry
from referee.notation.roster import Roster
from referee.notation.written import algebraic_code, code_name
from referee.rules.geometry import Grid

_SQUARE = r"[a-z]\d+"
_LINE = re.compile(
    rf"({PASS})|{CHALLENGE}(?:[,:]? (?:({RIGHT})|({WRONG})))?"
    rf"|({_SQUARE}(?:(?:->|-| ?[x×] ?)?{_SQUARE})+)(?:,? {SHOWS} (.+))?"
)
_FORMS = or_list(
    ["`red d7-d5-f3`", "`red d2-d1 shows blue`", "`blue challenge right`", "`red pass`"]
)


def far_corner(grid: Grid) -> str:
    return code_name(algebraic_code(grid.files - 1, grid.ranks - 1))


def is_within(grid: Grid, square: str) -> bool:
    """Does this name a square of the board, or one of its missing corners?"""
    match = re.fullmatch(r"([a-z])([1-9][0-9]?)", square)
    if match is None:
        return False
    return ord(match[1]) - ord("a") < grid.files and int(match[2]) <= grid.ranks


def read_action(entry: Entry, roster: Roster, grid: Grid) -> Action:
    match = _LINE.fullmatch(entry.words)
    if match is None:
        named = re.findall(rf"(?<![a-z]){_SQUARE}", entry.words)
    else:
        named = re.findall(_SQUARE, match[4] or "")
    for square in named:
        if not is_within(grid, square):
            message = Message(
                "there is no square {square}: squares run from a1 to {last}",
                square=square[:9],
                last=far_corner(grid),
            )
            raise Unreadable("syntax", message, entry.offset)
    if match is None:
        raise entry.unreadable(_FORMS)
    if match[4] is None:
        is_right = bool(match[2]) if match[2] or match[3] else None
        return Action(entry.player, "pass" if match[1] else "challenge", is_right=is_right)
    if len(named) > limits.PATH_SQUARES:
        message = Message("a move names over {most} squares", most=limits.PATH_SQUARES)
        raise Unreadable("limit", message, entry.offset)
    shows = roster.player(match[5], entry.offset) if match[5] else None
    return Action(entry.player, "move", tuple(squares_of(match[4])), shows)


def written_action(action: Action, players: Sequence[str]) -> str:
    if action.kind == "move":
        path = "-".join(map(code_name, action.path))
        return path if action.shows is None else f"{path} shows {players[action.shows]}"
    if action.is_right is None:
        return action.kind
    return "challenge right" if action.is_right else "challenge wrong"
