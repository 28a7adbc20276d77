"""Tells JSON from PDN. The two may share a file, and both open with a brace or a bracket."""

from typing import Final, NamedTuple

from referee.model.limits import JSON_NESTING
from referee.model.patterns import pattern
from referee.notation.pdn.lexicon import FIRST_MOVE, SIGNED_MOVE, looks_like_play
from referee.notation.pdn.scanning import skip_space_backward, starts_line

STRING: Final = r'"(?:[^"\\\r\n]++|\\.)*+"'
KEY: Final = r'"[^"\r\n]{0,200}+"\s*+:'
MOVES_KEY: Final = r'(?i:"moves")\s*+:'
OBJECT: Final = pattern(rf"\{{\s*+({KEY})")
_ARRAY_OF_OBJECTS: Final = pattern(rf"(?:\[\s*+){{1,3}}\{{\s*+{KEY}")
_PDN_FOLLOWS: Final = pattern(rf'\s*+(?:\[\w+ +"|{FIRST_MOVE.pattern})')
_LANDMARK: Final = pattern(
    rf'(?:[^"\[\]{{}}]++|(?!{MOVES_KEY}){STRING})*+(?:([\[\]{{}}])|({MOVES_KEY}))?'
)
_FENCE: Final = "```"
_LONGEST_PROSE: Final = 2000
_PROSE: Final = pattern(rf"[^\[{{]{{0,{_LONGEST_PROSE}}}")


class Extent(NamedTuple):
    """How far an object or array goes. If it is not whole, `end` is where its syntax breaks.

    `has_moves` says that it has the key `moves` itself. `inner` is the offset of its first value
    that contains a game, or -1. With `is_too_deep`, `end` is after the bracket past the limit.
    """

    end: int
    is_whole: bool
    has_moves: bool
    inner: int
    is_too_deep: bool


def measure_extent(text: str, at: int, stop: int) -> Extent:
    """Matches the brackets of the object or array at `at`, without parsing its values."""
    opened = [at]
    has_moves, inner, is_too_deep = False, -1, False
    at += 1
    while opened:
        match = _LANDMARK.match(text, at, stop)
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
            is_too_deep = len(opened) >= JSON_NESTING
            if before not in may_follow or is_too_deep:
                break
            opened.append(at - 1)
    return Extent(at, not opened, has_moves, inner, is_too_deep)


def opens_json(text: str, at: int, stop: int) -> bool:
    """Returns whether JSON starts here, and not a PDN tag or comment."""
    if text.startswith("[", at):
        return _ARRAY_OF_OBJECTS.match(text, at, stop) is not None
    if OBJECT.match(text, at, stop) is None:
        return False
    close = text.find("}", at, stop)
    may_be_comment = close >= 0 and text.find("{", at + 1, close) < 0
    if may_be_comment and _PDN_FOLLOWS.match(text, close + 1, stop) is not None:
        return measure_extent(text, at, stop).has_moves
    return True


def fence_end(text: str, at: int, stop: int, follows_json: bool) -> int:
    """Returns the offset after a Markdown fence around JSON, or `at` if there is none.

    Any prose beside the fence is skipped too, unless it has a move.
    """
    closes = follows_json and text.startswith(_FENCE, at)
    if text.find(_FENCE, at, min(stop, at + _LONGEST_PROSE)) < 0:
        return at
    prose = _PROSE.match(text, at, stop)
    assert prose is not None
    is_beside_json = opens_json(text, prose.end(), stop) or (closes and prose.end() == stop)
    has_moves = SIGNED_MOVE.search(prose[0]) or looks_like_play(prose[0])
    if is_beside_json and _FENCE in prose[0] and not has_moves:
        return prose.end()
    return at + len(_FENCE) if closes else at


def opens_json_game(text: str, at: int, stop: int) -> bool:
    """Returns whether this brace among PDN opens a game in JSON, and not a comment."""
    if OBJECT.match(text, at, stop) is None or not starts_line(text, at):
        return False
    found = measure_extent(text, at, stop)
    return found.has_moves or found.inner >= 0
