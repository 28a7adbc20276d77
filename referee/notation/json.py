"""Cuts a JSON file into records, and reads a record's tags and moves.

>>> JsonGame('{"white": "Ann", "moves": "32-28"}').tags
{'White': 'Ann'}

A game is an object with the key `moves`. It may stand alone, on a line of its own, in an array, or
within other objects, as in `{"games": [...]}`. A broken object ends where the next one begins.
"""

import json
import re
from datetime import UTC, datetime
from json.scanner import make_scanner
from typing import Any, Final, NamedTuple

import orjson

from referee.model.errors import Unreadable
from referee.model.kinds import Severity
from referee.model.limits import GAME_CHARACTERS, JSON_NESTING
from referee.model.messages import Message
from referee.model.patterns import pattern
from referee.notation.characters import UNDECODED
from referee.notation.pdn.embedded_json import (
    KEY,
    MOVES_KEY,
    OBJECT,
    STRING,
    Extent,
    measure_extent,
)
from referee.notation.pdn.scanning import (
    CLOSE_BRACE,
    CLOSE_BRACKET,
    COLON,
    COMMA,
    SPACE,
    count_rare,
    has_digits_in_a_row,
    skip_space_backward,
)
from referee.notation.pdn.tags import STANDARD_NAMES, standard_name
from referee.notation.remarks import Remark

_ANY_MOVES_KEY: Final = pattern(MOVES_KEY)
_MOVES_MEMBER: Final = pattern(r'"moves"\s*:\s*')
_MEMBER: Final = pattern(rf"(?!{MOVES_KEY}){KEY}\s*+({STRING}|[\w.+-]++)?")
_NEXT_START: Final = pattern(rf'[\r\n]([ \t]*+)(?=\{{|\[\w+ +")|[,}}] ?(?=\{{\s*+({KEY}))')
_INDENT_WINDOW: Final = 200
_SHORT_GAME: Final = 8_000
# orjson may round a whole number that has this many digits.
_ROUNDED_DIGITS: Final = 19
_DECODER: Final = json.JSONDecoder()
# The value at an offset, and its end. `raw_decode` is this with a Python call around it.
_scan_value: Final = make_scanner(_DECODER)  # type: ignore[arg-type]
ESCAPED_BLANK_OR_WORD: Final = pattern(r"\\[nrt]|(?:[^\s\\]|\\[^nrt])++")
_MOVE_KEYS: Final = ("move", "notation", "pdn", "san")
_START_KEYS: Final = ("initialfen", "startfen", "initial_fen", "start_fen")
# A key or a tag with such a name has figures that are not the game's moves.
NAMES_FIGURES: Final = pattern(r"(?i)fen|position|date|time|clock|opening|ballot|result|score")
_MOVE_NAMES: Final = ("move", "moves", "movelist", "move_list", "movetext", "coup", "coups")
_NO_START: Final = ("", "startpos")
# The variants of lidraughts, in which White's score comes first.
_WHITE_FIRST: Final = (
    *("standard", "international", "fromposition", "frisian", "frysk"),
    *("antidraughts", "breakthrough", "russian", "brazilian"),
)
_WINS: Final = {"white": "2-0", "black": "0-2"}
# PlayStrategy numbers its players. The first opens, and has the first score.
_IN_ANY_VARIANT: Final = {"p1": "2-0", "p2": "0-2", "draw": "1-1"}
_BLACK_OPENS: Final = "english"
_DRAUGHTS_LIB: Final = 1
_DRAWN_IF_NO_WINNER: Final = ("draw", "outoftime", "timeout")
_TERMINATIONS: Final = {
    "mate": "Normal",
    "resign": "Normal",
    "draw": "Normal",
    "variantend": "Normal",
    "outoftime": "Time forfeit",
    "timeout": "Abandoned",
    "nostart": "Abandoned",
    "aborted": "Abandoned",
    "cheat": "Rules infraction",
    "created": "Unterminated",
    "started": "Unterminated",
}


# Cutting a file into records.


def _member_end(text: str, at: int, stop: int) -> int:
    """Returns the end of a wrapper's key, and of its value unless that has games, or -1."""
    match = _MEMBER.match(text, at, stop)
    if match is None:
        return -1
    if match[1] is None and text.startswith(("[", "{"), match.end()):
        value = measure_extent(text, match.end(), stop)
        if value.is_whole and not value.has_moves and value.inner < 0:
            return value.end
    return match.end()


class Sibling:
    """Finds the object that follows a broken one.

    That object starts a line and is indented no further, or it has the same first key.
    """

    def __init__(self, text: str, at: int) -> None:
        before = text[max(0, at - _INDENT_WINDOW) : at]
        self._indent = len(before) - len(before.rstrip(" \t"))
        opening = OBJECT.match(text, at)
        self._key = "" if opening is None else opening[1]

    def find(self, text: str, at: int, stop: int) -> int:
        """Returns the offset of the object that follows the broken one, or -1."""
        for match in _NEXT_START.finditer(text, at, stop):
            if match[1] is None:
                if match[2] == self._key:
                    return match.end()
            elif len(match[1]) <= self._indent:
                return match.end()
        return -1


class JsonCut(NamedTuple):
    """A record, or the text between two. `end` is -1 if it goes on past the text read so far."""

    end: int
    is_record: bool


class JsonCutter:
    """Cuts JSON into pieces, and counts the open objects and arrays around the games."""

    def __init__(self) -> None:
        self._objects = self._arrays = 0
        self._is_damaged = False

    @property
    def is_left_open(self) -> bool:
        """Whether an array or object around the games is unclosed, though no record broke."""
        return self._objects + self._arrays > 0 and not self._is_damaged

    def cut(self, text: str, at: int, stop: int) -> JsonCut:
        """Returns the record, or the text between records, that starts at `at`."""
        char = text[at]
        if char in ",[]}":
            if char == "}":
                self._objects = max(0, self._objects - 1)
            elif char != ",":
                self._arrays = max(0, self._arrays + (1 if char == "[" else -1))
            return JsonCut(at + 1, False)
        if char == "{":
            return self._cut_object(text, at, stop)
        end = _member_end(text, at, stop) if self._objects else -1
        if end >= 0:
            return JsonCut(end, False)
        self._is_damaged = True
        return JsonCut(Sibling(text, at).find(text, at + 1, stop), True)

    def _cut_object(self, text: str, at: int, stop: int) -> JsonCut:
        end = _sound_game_end(text, at, stop)
        if end >= 0:
            return JsonCut(end, True)
        found = measure_extent(text, at, stop)
        holds_games = found.inner >= 0 and not found.has_moves and self._objects < JSON_NESTING
        if found.is_whole and not holds_games:
            return JsonCut(found.end, True)
        # A truncated line of JSON Lines may seem to contain the games below it.
        if holds_games and (found.is_whole or _wraps_games(text, at, found)):
            self._objects += 1
            return JsonCut(at + 1, False)
        self._is_damaged = True
        return JsonCut(Sibling(text, at).find(text, at + 1, stop), True)


def _sound_game_end(text: str, at: int, stop: int) -> int:
    """Returns where the object ends if it is a short game in valid JSON, and otherwise -1.

    Decoding it is several times quicker than finding its `measure_extent`.
    """
    stop = min(stop, at + _SHORT_GAME)
    end = skip_space_backward(text, at, text.find("\n", at, stop))
    value = _decode_quickly(text[at:end]) if end > at and text[end - 1] == "}" else None
    if value is None:
        try:
            value, length = _DECODER.raw_decode(text[at:stop])
        except (RecursionError, ValueError):
            return -1
        end = at + length
    return end if "moves" in value and _count_brackets(text, at, end) < JSON_NESTING else -1


def _count_brackets(text: str, at: int, end: int) -> int:
    return count_rare(text, "{", at, end) + count_rare(text, "[", at, end)


def _wraps_games(text: str, at: int, found: Extent) -> bool:
    """Returns whether this unclosed object is a wrapper around games, and not a broken game.

    A wrapper is very long, or has a list of games before its next sibling.
    """
    if found.end - at > GAME_CHARACTERS // 2:
        return True
    sibling = Sibling(text, at).find(text, at + 1, found.end)
    own = text[at : found.end if sibling < 0 else sibling].strip()
    is_list = text[found.inner] == "[" or "\n" in own
    return is_list and _ANY_MOVES_KEY.search(own) is not None


# Reading one record.


class JsonGame:
    """Reads one game's object, or raises `Unreadable`.

    `moves` has each move at its offset in the JSON and blanks elsewhere, so that findings point
    into the file.
    """

    def __init__(self, text: str) -> None:
        self.tags: dict[str, str] = {}
        self.remarks: list[Remark] = []
        # The key, the text and the offset of each other value that is named for moves.
        self.other_moves: list[tuple[str, str, int]] = []
        self._text = text
        # The key that gave each tag.
        self._keys: dict[str, str] = {}
        self._offsets: dict[str, int] = {}
        _check_depth(text)
        decoded = _decode_object(text)
        self._values = {key.lower(): value for key, value in decoded.items()}
        if "moves" not in self._values:
            message = Message('this JSON holds no game: a game is an object with "moves"')
            raise Unreadable("syntax", message, 0)
        may_have_more = text.count('oves"') + text.count('OVES"') > 1
        # Finding each value's offset takes longer than decoding, and few games need it.
        is_plain = not may_have_more and "\\" not in text and len(decoded) == len(self._values)
        is_plain = is_plain and "moves" in decoded
        key = _MOVES_MEMBER.match(text, text.find('"moves"')) if is_plain else None
        self.body = self._offset_of("moves") if key is None else key.end()
        moves, end = _scan_value(text, self.body)
        self.moves = (" " * self.body + _moves_text(text, moves, self.body, end)).ljust(len(text))
        if may_have_more:
            self._require_no_inner_game()
        self._read_plain_fields()
        self._read_site()
        self._read_players()
        self._read_ending()
        self._read_times()

    def tag_offsets(self) -> dict[str, int]:
        """Returns the offset of the value that gave each tag."""
        return {name: self._offset_of(key) for name, key in self._keys.items()}

    def _offset_of(self, key: str) -> int:
        """Returns the offset of a key's value. Raises `Unreadable` if `moves` is there twice."""
        if not self._offsets:
            items = _list_items(self._text, 0)
            for index in range(0, len(items), 2):
                name, start = items[index][0].lower(), items[index + 1][1]
                if name == "moves" and name in self._offsets:
                    raise Unreadable("syntax", Message('this JSON has "moves" twice'), start)
                self._offsets[name] = start
        return self._offsets[key]

    def unused_values(self) -> list[tuple[str, str, int]]:
        """Returns the key, the text and the offset of each value that gave no tag and no moves."""
        used = {*self._keys.values(), "moves"}
        return [
            (
                f'"{key}"',
                value if isinstance(value, str) else json.dumps(value),
                self._offset_of(key),
            )
            for key, value in self._values.items()
            if key not in used and not NAMES_FIGURES.search(key)
        ]

    def _require_no_inner_game(self) -> None:
        """Checks that no value holds another game, or raises `Unreadable`.

        An opening's moves are not a game.
        """
        for key, value in self._values.items():
            if key not in ("moves", "opening") and _has_game(value):
                message = Message(
                    'this game has another inside it, under "{key}". Give each its own object',
                    key=_replace_undecoded(key)[:40],
                )
                raise Unreadable("syntax", message, self._offset_of(key))

    def _keep(self, name: str, value: Any, key: str) -> None:
        if isinstance(value, (str, int, float)) and not isinstance(value, bool):
            self.tags[name] = _replace_undecoded(str(value))
            self._keys[name] = key

    def _keep_other_moves(self, name: str, value: Any, key: str) -> None:
        # An object's braces would be taken for those of a comment.
        text = value if isinstance(value, str) else json.dumps(value).replace("{", " ")
        self.other_moves.append((f'"{_replace_undecoded(name)}"', text, self._offset_of(key)))

    def _read_plain_fields(self) -> None:
        for key, value in self._values.items():
            if key in ("tags", "headers") and isinstance(value, dict):
                for name, inner in value.items():
                    self._keep(standard_name(_replace_undecoded(name)), inner, key)
                    if is_named_for_moves(name):
                        self._keep_other_moves(name, inner, key)
            elif key == "id":
                self._keep("GameId", value, key)
            elif standard_name(key) in STANDARD_NAMES:
                self._keep(standard_name(key), _name_of(value), key)
            elif key != "moves" and is_named_for_moves(key):
                self._keep_other_moves(key, value, key)
        for key in _START_KEYS:
            if key in self._values:
                self.tags.pop("FEN", None)  # If a start is given, `fen` is the last position.
                self._keep("FEN", self._values[key], key)
        if self.tags.get("FEN") in _NO_START:
            del self.tags["FEN"]

    def _read_site(self) -> None:
        """Sets `Site` for a game from PlayStrategy, and refuses one that is not draughts.

        Only that site has `lib`, the number of a family of games.
        """
        lib = self._values.get("lib")
        if type(lib) is not int:
            return
        if lib != _DRAUGHTS_LIB:
            message = Message("this game from PlayStrategy is not draughts: its lib is not 1")
            raise Unreadable("unknown-game", message, self._offset_of("lib"))
        if "Site" not in self.tags:
            self._keep("Site", "PlayStrategy", "lib")

    def _variant(self) -> str:
        return self.tags.get("Variant", "").strip().lower()

    def _read_players(self) -> None:
        players = self._values.get("players")
        if isinstance(players, dict):
            sides = {"white": "White", "black": "Black"}
            if "p1" in players or "p2" in players:
                is_black_first = self._variant() == _BLACK_OPENS
                first, second = ("Black", "White") if is_black_first else ("White", "Black")
                sides = {"p1": first, "p2": second}
            for key, side in sides.items():
                player = players.get(key)
                self._keep(side, _name_of(player), "players")
                if isinstance(player, dict):
                    self._keep(f"{side}Elo", player.get("rating"), "players")
        elif isinstance(players, list):
            names = [str(_name_of(player) or "?") for player in players]
            if "Game" in self.tags:
                self._keep("Players", ", ".join(names), "players")
            else:
                self._keep("PlayerNames", ", ".join(names), "players")

    def _read_ending(self) -> None:
        winner, status = self._values.get("winner"), _name_of(self._values.get("status"))
        status = status.strip().lower() if isinstance(status, str) else ""
        self._keep("Termination", _TERMINATIONS.get(status), "status")
        if status:
            self._keep("Status", status, "status")
        if "Result" in self.tags:
            return
        is_white_first = self._variant() in _WHITE_FIRST
        word = self._side_named(str(_name_of(winner)).strip().lower())
        if winner is None:
            if status in _DRAWN_IF_NO_WINNER:
                self._keep("Result", "1-1", "status")
        elif "Players" in self.tags:
            self._keep("Result", _name_of(winner), "winner")
        elif is_white_first and word in _WINS:
            self._keep("Result", _WINS[word], "winner")
        elif word in _IN_ANY_VARIANT:
            self._keep("Result", _IN_ANY_VARIANT[word], "winner")
        else:
            self._keep("Winner", word if word in _WINS else winner, "winner")
            if word and word not in _WINS:
                message = Message('"winner" names no side and no player, so it gives no result')
                self.remarks.append(Remark(Severity.WARNING, message, self._offset_of("winner")))

    def _side_named(self, winner: str) -> str:
        """Returns the colour of the one player who has this name, or else the word itself."""
        if winner in _WINS or winner in _IN_ANY_VARIANT:
            return winner
        sides = [side for side in _WINS if self.tags.get(side.title(), "?").lower() == winner]
        return sides[0] if len(sides) == 1 else winner

    def _read_times(self) -> None:
        clock = self._values.get("clock")
        if isinstance(clock, dict):
            initial, increment = clock.get("initial"), clock.get("increment", 0)
            if isinstance(initial, int) and isinstance(increment, int):
                self._keep("TimeControl", f"{initial}+{increment}", "clock")
        milliseconds = self._values.get("createdat")
        if isinstance(milliseconds, int) and 10**11 < milliseconds < 10**13:
            moment = datetime.fromtimestamp(milliseconds // 1000, UTC).isoformat()
            date, time = moment[:10].replace("-", "."), moment[11:19]
            self._keep("UTCDate", date, "createdat")
            self._keep("UTCTime", time, "createdat")
            if "Date" not in self.tags:
                self._keep("Date", date, "createdat")


def is_named_for_moves(name: str) -> bool:
    """Returns whether a tag or a key has a name such as `Moves`, `Moves2` or `lastMove`."""
    is_named = name.lower().rstrip("0123456789_").endswith(_MOVE_NAMES)
    return is_named and NAMES_FIGURES.search(name) is None


def _check_depth(text: str) -> None:
    if _count_brackets(text, 0, len(text)) > JSON_NESTING:
        found = measure_extent(text, 0, len(text))
        if found.is_too_deep:
            message = Message("this JSON nests too deep, or has a number that is too long")
            raise Unreadable("limit", message, found.end - 1)


def _decode_quickly(text: str) -> Any:
    """Returns the value that is this text, or None if only the slower `json` reads it exactly."""
    try:
        return None if has_digits_in_a_row(text, _ROUNDED_DIGITS) else orjson.loads(text)
    except orjson.JSONDecodeError:
        return None


def _decode_object(text: str) -> dict[str, Any]:
    """Returns the object that is this text. Raises `Unreadable` if it is not valid JSON."""
    try:
        decoded: dict[str, Any] = _decode_quickly(text) or _DECODER.decode(text)
        return decoded
    except json.JSONDecodeError as error:
        message = Message("this JSON is broken: {reason}", reason=error.msg.removesuffix(" at"))
        raise Unreadable("syntax", message, min(error.pos, len(text) - 1)) from None
    except (RecursionError, ValueError):
        message = Message("this JSON nests too deep, or has a number that is too long")
        raise Unreadable("limit", message, 0) from None


def _list_items(text: str, at: int) -> list[tuple[Any, int, int]]:
    """Returns each key and value of the object or array at `at`, with its start and end."""
    items: list[tuple[Any, int, int]] = []
    at += 1
    while True:
        char = ord(text[at])
        if char <= SPACE or char in (COMMA, COLON):
            at += 1
        elif char in (CLOSE_BRACKET, CLOSE_BRACE):
            return items
        else:
            value, end = _scan_value(text, at)
            items.append((value, at, end))
            at = end


def _replace_undecoded(text: str) -> str:
    """Returns the text with U+FFFD for each character that could not be decoded."""
    return text if text.isascii() else UNDECODED.sub("\ufffd", text)


def _has_game(value: Any) -> bool:
    """Returns whether this value is a game's object, or contains one."""
    if isinstance(value, list):
        return any(map(_has_game, value))
    return isinstance(value, dict) and any(
        (key.lower() == "moves" and isinstance(inner, (str, list))) or _has_game(inner)
        for key, inner in value.items()
    )


def _name_of(value: Any) -> Any:
    """Returns a plain value itself, or the name in an object like `{"user": {"name": "ann"}}`."""
    if not isinstance(value, dict):
        return value
    if "aiLevel" in value:
        return f"AI level {value['aiLevel']}"
    for key in ("key", "user", "name", "username", "id"):
        if key in value:
            return _name_of(value[key])
    return None


def move_values(text: str, body: int) -> list[tuple[int, int]]:
    """Returns the span of each item in the `moves` that start at `body`, or of the one string."""
    if text[body] == "[":
        return [(start, end) for _, start, end in _list_items(text, body)]
    return [(body, _scan_value(text, body)[1])]


def _moves_text(text: str, moves: Any, start: int, end: int) -> str:
    """Returns the value of `moves` as plain text of the same layout, with no quotes or commas."""
    if isinstance(moves, str):
        return _unquote(text[start:end])
    if not isinstance(moves, list):
        raise Unreadable("syntax", Message('in JSON, "moves" is a string or an array'), start)
    pieces, at = [], start
    for move, first, last in _list_items(text, start):
        written = _unquote(text[first:last]) if isinstance(move, str) else _move_text(move)
        if written is None or not written.strip() or len(written) > last - first:
            message = Message("cannot read the JSON {text} as a move", text=text[first:last][:40])
            raise Unreadable("syntax", message, first)
        pieces += ["\n" * (first - at), written.ljust(last - first)]
        at = last
    return "".join(pieces)


def _unquote(string: str) -> str:
    """Returns a JSON string's text, padded so that each word keeps its offset."""
    inner = string[1:-1]
    if "\\" in inner:
        inner = ESCAPED_BLANK_OR_WORD.sub(_unescape_word, inner)
    return f" {inner} "


def _unescape_word(match: re.Match[str]) -> str:
    word: str = json.loads(f'"{match[0]}"')
    return _replace_undecoded(word).ljust(len(match[0]))


def _move_text(move: Any) -> str | None:
    """Returns the text of a move given as `3228`, `[32, 28]` or an object, or None."""
    if isinstance(move, dict):
        written = next((move[key] for key in _MOVE_KEYS if isinstance(move.get(key), str)), None)
        if written is not None:
            return _replace_undecoded(written)
        sign = "x" if move.get("captures") or move.get("captured") else "-"
        return _join_squares([move.get("from"), move.get("to")], sign)
    if isinstance(move, list):
        return _join_squares(move, "x" if len(move) > 2 else "-") if len(move) > 1 else None
    return str(move) if type(move) is int else None


def _join_squares(squares: list[Any], sign: str) -> str | None:
    names = [str(square) for square in squares if type(square) in (int, str)]
    is_sound = len(names) == len(squares) and all(name.isalnum() for name in names)
    return sign.join(names) if is_sound else None
