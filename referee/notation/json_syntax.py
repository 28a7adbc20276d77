"""Where the games lie in JSON, without holding the file whole.

A game is an object with the key `moves`. It may stand alone, on a line of its own, in an array, or
within other objects, as in `{"games": [...]}`. A broken object ends where the next one begins.
"""

from typing import Final, NamedTuple

from referee.model.limits import GAME_CHARACTERS, JSON_NESTING
from referee.notation.lexicon import FIRST_MOVE
from referee.notation.patterns import on_first_use
from referee.notation.scanning import skip_space_backward, starts_line

STRING: Final = r'"(?:[^"\\\r\n]++|\\.)*+"'
_KEY: Final = r'"[^"\r\n]{0,200}+"\s*+:'
_MOVES_KEY: Final = r'(?i:"moves")\s*+:'
_ANY_MOVES_KEY: Final = on_first_use(_MOVES_KEY)
_OBJECT: Final = on_first_use(rf"\{{\s*+({_KEY})")
_ARRAY_OF_OBJECTS: Final = on_first_use(rf"(?:\[\s*+){{1,3}}\{{\s*+{_KEY}")
_COMMENT_ABOVE_PDN: Final = on_first_use(rf'\{{[^{{}}]*+\}}\s*+(?:\[\w+ +"|{FIRST_MOVE.pattern})')
_LANDMARK: Final = on_first_use(
    rf'(?:[^"\[\]{{}}]++|(?!{_MOVES_KEY}){STRING})*+(?:([\[\]{{}}])|({_MOVES_KEY}))?'
)
_MEMBER: Final = on_first_use(rf"(?!{_MOVES_KEY}){_KEY}\s*+({STRING}|[\w.+-]++)?")
_NEXT_START: Final = on_first_use(rf'[\r\n]([ \t]*+)(?=\{{|\[\w+ +")|[,}}] ?(?=\{{\s*+({_KEY}))')
_INDENT_WINDOW: Final = 200


class Extent(NamedTuple):
    """How far an object or array goes. If it is not whole, `end` is where it stops making sense.

    `inner` is where its first value with a game somewhere in it starts, or -1.
    """

    end: int
    is_whole: bool
    has_moves: bool
    inner: int


def extent(text: str, at: int, stop: int) -> Extent:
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
    if _OBJECT().match(text, at, stop) is None:
        return False
    return _COMMENT_ABOVE_PDN().match(text, at, stop) is None or extent(text, at, stop).has_moves


def opens_json_game(text: str, at: int, stop: int) -> bool:
    """Is this brace among PDN the start of a game in JSON?"""
    if _OBJECT().match(text, at, stop) is None or not starts_line(text, at):
        return False
    found = extent(text, at, stop)
    return found.has_moves or found.inner >= 0


def member_end(text: str, at: int, stop: int) -> int:
    """Past a key of an object around the games, and past its value if that holds none. Or -1."""
    match = _MEMBER().match(text, at, stop)
    if match is None:
        return -1
    if match[1] is None and text.startswith(("[", "{"), match.end()):
        value = extent(text, match.end(), stop)
        if value.is_whole and not value.has_moves and value.inner < 0:
            return value.end
    return match.end()


class Sibling:
    """Finds the object after a broken one: it starts a line as far left, or has the same key."""

    def __init__(self, text: str, at: int) -> None:
        before = text[max(0, at - _INDENT_WINDOW) : at]
        self._indent = len(before) - len(before.rstrip(" \t"))
        opening = _OBJECT().match(text, at)
        self._key = "" if opening is None else opening[1]

    def find(self, text: str, at: int, stop: int) -> int:
        for match in _NEXT_START().finditer(text, at, stop):
            if match[1] is None:
                if match[2] == self._key:
                    return match.end()
            elif len(match[1]) <= self._indent:
                return match.end()
        return -1


class Cut(NamedTuple):
    """`end` is -1 for a piece that goes on past the text at hand."""

    end: int
    is_record: bool


class JsonCutter:
    """Cuts JSON into records and what lies between them, keeping count of what is open."""

    def __init__(self) -> None:
        self._objects = self._arrays = 0
        self._is_damaged = False

    @property
    def is_left_open(self) -> bool:
        """Is an array or object around the games unclosed, with no broken record to show it?"""
        return self._objects + self._arrays > 0 and not self._is_damaged

    def cut(self, text: str, at: int, stop: int) -> Cut:
        char = text[at]
        if char in ",[]}":
            if char == "}":
                self._objects = max(0, self._objects - 1)
            elif char != ",":
                self._arrays = max(0, self._arrays + (1 if char == "[" else -1))
            return Cut(at + 1, False)
        if char == "{":
            return self._object(text, at, stop)
        end = member_end(text, at, stop) if self._objects else -1
        if end >= 0:
            return Cut(end, False)
        self._is_damaged = True
        return Cut(Sibling(text, at).find(text, at + 1, stop), True)

    def _object(self, text: str, at: int, stop: int) -> Cut:
        found = extent(text, at, stop)
        holds_games = found.inner >= 0 and not found.has_moves and self._objects < JSON_NESTING
        if found.is_whole and not holds_games:
            return Cut(found.end, True)
        # A line that is cut short may seem to hold the lines below it.
        if holds_games and (found.is_whole or _goes_on(text, at, found)):
            self._objects += 1
            return Cut(at + 1, False)
        self._is_damaged = True
        return Cut(Sibling(text, at).find(text, at + 1, stop), True)


def _goes_on(text: str, at: int, found: Extent) -> bool:
    """Does an object that is not whole hold games before its next sibling, or a long list?"""
    if found.end - at > GAME_CHARACTERS // 2:
        return True
    sibling = Sibling(text, at).find(text, at + 1, found.end)
    own = text[at : found.end if sibling < 0 else sibling].strip()
    is_list = text[found.inner] == "[" or "\n" in own
    return is_list and _ANY_MOVES_KEY().search(own) is not None
