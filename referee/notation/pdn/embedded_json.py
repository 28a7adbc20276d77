"""Telling JSON from PDN. They may share a file, and both open with a brace or a bracket."""

from typing import Final, NamedTuple

from referee.model.limits import JSON_NESTING
from referee.notation.pdn.lexicon import FIRST_MOVE, on_first_use
from referee.notation.pdn.scanning import skip_space_backward, starts_line

STRING: Final = r'"(?:[^"\\\r\n]++|\\.)*+"'
KEY: Final = r'"[^"\r\n]{0,200}+"\s*+:'
MOVES_KEY: Final = r'(?i:"moves")\s*+:'
OBJECT: Final = on_first_use(rf"\{{\s*+({KEY})")
_ARRAY_OF_OBJECTS: Final = on_first_use(rf"(?:\[\s*+){{1,3}}\{{\s*+{KEY}")
_COMMENT_ABOVE_PDN: Final = on_first_use(rf'\{{[^{{}}]*+\}}\s*+(?:\[\w+ +"|{FIRST_MOVE.pattern})')
_LANDMARK: Final = on_first_use(
    rf'(?:[^"\[\]{{}}]++|(?!{MOVES_KEY}){STRING})*+(?:([\[\]{{}}])|({MOVES_KEY}))?'
)


class Extent(NamedTuple):
    """How far an object or array goes. If it is not whole, `end` is where its syntax breaks.

    `has_moves` says that it has the key `moves` itself. `inner` is the offset of its first value
    that contains a game, or -1.
    """

    end: int
    is_whole: bool
    has_moves: bool
    inner: int


def extent(text: str, at: int, stop: int) -> Extent:
    """Matches the brackets of the object or array at `at`, without parsing its values."""
    opened = [at]
    has_moves, inner = False, -1
    at += 1
    while opened:
        match = _LANDMARK().match(text, at, stop)
        assert match is not None
        at, bracket = match.end(), match[1]
        if match[2]:
            has_moves = has_moves or len(opened) == 1
            inner = opened[1] if inner < 0 and len(opened) > 1 else inner
        elif bracket is None:
            break
        elif bracket in "]}":
            if text[opened[-1]] + bracket not in ("[]", "{}"):
                break
            opened.pop()
        else:
            before = text[skip_space_backward(text, opened[-1], at - 1) - 1]
            may_follow = ":" if text[opened[-1]] == "{" else "[,"
            if before not in may_follow or len(opened) >= JSON_NESTING:
                break
            opened.append(at - 1)
    return Extent(at, not opened, has_moves, inner)


def opens_json(text: str, at: int, stop: int) -> bool:
    """Does JSON start here, and not a PDN tag or comment?"""
    if text.startswith("[", at):
        return _ARRAY_OF_OBJECTS().match(text, at, stop) is not None
    if OBJECT().match(text, at, stop) is None:
        return False
    return _COMMENT_ABOVE_PDN().match(text, at, stop) is None or extent(text, at, stop).has_moves


def opens_json_game(text: str, at: int, stop: int) -> bool:
    """Does this brace among PDN open a game in JSON, and not a comment?"""
    if OBJECT().match(text, at, stop) is None or not starts_line(text, at):
        return False
    found = extent(text, at, stop)
    return found.has_moves or found.inner >= 0
