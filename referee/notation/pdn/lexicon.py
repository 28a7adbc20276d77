"""Regular expressions for the tokens of PDN, as people and programs really write them."""

import re
from typing import Final

from referee.model.patterns import pattern
from referee.notation.characters import BLANKS, COLOUR_CODE, DASHES
from referee.notation.pdn.moves import ANY_RANK, ANY_SQUARE, Written, algebraic_code, may_be_jump

_CROSSES: Final = r"xX:×хХ"
_CYRILLIC_FILES: Final = str.maketrans("асе", "ace")
LETTERED: Final = r"[a-lA-LасеАСЕ](?:1[0-2]|[1-9])(?!\d)"
_SQUARE: Final = rf"(?:\d\d?(?!\d)|{LETTERED})"
_SIGN: Final = rf"[{DASHES}{_CROSSES}]"
# An arrow or a word in place of the sign: `32->28`, `32 to 28`.
LINK: Final = (
    r" ?(?:[-=]{0,2}>|[→⇒⟶➔➜➡]\ufe0f?) ?| (?:to|takes|[aà]|en|vers|prend|naar|slaat|nach|на) "
)
# Russian books abbreviate moves: `cd4`, `e:c3`, `ec3`.
_ABBREVIATED: Final = rf"[a-lасе]{_SIGN}?{LETTERED}(?:[{_CROSSES}]{LETTERED})*"
_BARE_CAPTURE: Final = r"[xX](?![^\s,;.!?*)])"
_FIRST_NUMBER: Final = r"0?1[.)]"
_SIMPLE_MOVE: Final = rf"(?<![\w.]){_SQUARE}(?:{_SIGN} ?|{LINK}){_SQUARE}"
# A square after a blank must not be the next move's number, as in `14x 3. 32-28`.
_SPACED: Final = rf"\s+{_SQUARE}(?!\.\s*\S)"

# What follows the number of a reply: `4...`, `4. ...` or `4. - -`.
REPLY_MARK: Final = rf"[ \t]*+(?:\.?[ \t]*+(?:\.\.++|…)|\.(?:[ \t]*+[{DASHES}])++)"

SPACE: Final = pattern(rf"(?:[{BLANKS}]|\\[rn]|{COLOUR_CODE})+")
LINE_END: Final = pattern(r"[\r\n]")
# A line end that a program wrote out as `\r` or `\n` ends a comment too, but `C:\new` does not.
COMMENT_END: Final = pattern(r"[\r\n]|\\[rn](?![^\W\d_]{3})")
LINE_BREAK: Final = pattern(r"\r\n?|\n")
MOVE: Final = pattern(
    rf"{_SQUARE}(?:{_SIGN}{_SQUARE})+(?!{_SIGN}[\s\d])"
    rf"|{_SQUARE}(?:[ \t\xa0]*[{_CROSSES}](?:{_SQUARE}|{_SPACED}))+"
    rf"|{_SQUARE}(?:[ \t\xa0]*[{DASHES}](?:{_SQUARE}|{_SPACED}))+"
    rf"|{_SQUARE}(?:(?:{LINK}){_SQUARE})+"
    rf"|(?:{LETTERED}){{2,}}|\d{{4}}(?!\d)|{_ABBREVIATED}|{_BARE_CAPTURE}"
)
_STEP: Final = pattern(rf"{_SQUARE}\s*[{DASHES}]\s*{_SQUARE}(?=\s+[{DASHES}])")
SIGNED_MOVE: Final = pattern(rf"{_SQUARE}{_SIGN}{_SQUARE}")
# Footnote marks: `5-9---A`, `5-9-B`, `5-9¹`.
NOTE_MARK: Final = pattern(
    rf"(?:[{DASHES}]{{2,3}}(?:[IVX]{{1,5}}|[A-Za-z])|[{DASHES}]{{3}}\d\d?|[{DASHES}][A-Z])(?!\w)"
    r"|[¹²³⁰⁴-⁹†‡]++"
)
LABEL: Final = pattern(r"[^\W\d_]{2}[\w' ]{0,30}:\s*+")
BRACKETED: Final = pattern(r'\[(?!\s*+\w++\s*+")[^\[\]]{1,2000}+\]')
# If this directly follows a move, the two together are one garbled move.
MOVE_TAIL: Final = pattern(rf"\d|{_SIGN}(?![^\W\d_]{{2}})|[^\W\d_](?![^\W\d_]{{2}})")
NUMBER: Final = pattern(r"(\d{1,5})[ \t]*(\.(?:[ \t]*\.\.+|\.+|[ \t]*…)?|…)")
BARE_NUMBER: Final = pattern(
    rf"(\d{{1,4}})(?:(\))[ \t]*+|[,;]|(?:\\\.| ?[{DASHES}:/|])?[ \t]++)"
    rf"(?=\*{{0,3}}(?:{_SQUARE}{_SIGN}|{LETTERED}{LETTERED}|\d{{4}}(?!\d)|{_ABBREVIATED}))"
)
# Where squares count from 0, `0-4` is a move and no result if more moves or numbers follow it.
_TO_OR_FROM_ZERO: Final = r"(?:0-(?!10)(?:[4-9]|[1-9]\d)|(?!10)(?:[4-9]|[1-9]\d)-0)(?!\d)"
_MOVE_OF_ZERO: Final = (
    rf"{_TO_OR_FROM_ZERO}(?:[ \t,;]++(?!{_FIRST_NUMBER})[\d*½]|\s++(?!{_FIRST_NUMBER})\d++\.)"
    rf"|(?:(?<=\d\.)|(?<=\d\. )){_TO_OR_FROM_ZERO}\s++(?!{_FIRST_NUMBER})\d"
)
# Stars that come in pairs, or open a word, are Markdown's bold and italics.
_STAR: Final = rf"(?<!\*)\*(?!\*|(?!{_FIRST_NUMBER}(?!\.))\w)"
# A time that cannot be a capture, since there is no square 0. But 0:10 and 0:12 are scores.
TIME_WITH_ZERO: Final = pattern(
    r"(?:00?(?::[0-5]\d){2}|00?:(?!1[02])[0-5]\d|\d\d?(?::[0-5]\d)?:00(?::[0-5]\d)?)(?![\w:])"
)
RESULT: Final = pattern(
    rf"(?:(?:1/2|½|0[.,]5) ?[{DASHES}:] ?(?:1/2|½|0[.,]5)|1/2|{_STAR}"
    rf"|(?!{_MOVE_OF_ZERO}|{TIME_WITH_ZERO.pattern})"
    rf"(?:0 ?[{DASHES}:] ?(?:0|[1-9]\d?)|[1-9]\d? ?[{DASHES}:] ?0|1 ?[{DASHES}:] ?1)"
    rf"(?![\d/]|{_SIGN}))"
)
PLACEHOLDER: Final = pattern(rf"(?:\?++|[{DASHES}]++|\.\.++|…)(?=[\s)]|$)")
NULL_MOVE: Final = pattern(rf"(?:[{DASHES}]{{2}}|Z0)(?=[\s);,]|$)")
GLYPH: Final = pattern(
    r"\$\d+|\([!?*]+\)|[!?]+|\(\d+[.:]\d\d(?:[.:]\d\d)?\)|\[%[^\]\r\n]*\]"
    r"|\((?:[A-Za-z]|[IVX]{2,5}|\d\d?)\)|\[\d\d?\]|a\. ?l\.|(?:-1|\+[1-9])(?![^\s,;)!?\\])"
    r"|[+=][-+=/]*|-/?\+|[#±∓∞□⩲⩱]"
)
PUNCTUATION: Final = pattern(
    r"[.,;…|`_]+|\*+|(?<![^\r\n])>+|</?(?i:br|hr|p|b|i|u|em|pre|code|li|td|tr|div|span) ?/?>"
)
SETUP: Final = pattern(r"/\s*FEN\s*[\"“]([^\"”]*)[\"”]\s*/", re.IGNORECASE)
WORD: Final = pattern(r"[^\s{(),;]+|.", re.DOTALL)
FIRST_MOVE: Final = pattern(
    rf"{_FIRST_NUMBER}[{BLANKS}]*+\*{{0,3}}"
    rf"(?:{_SQUARE}(?:{LINK}| ?{_SIGN}? ?){_SQUARE}|\d{{4}}|{_ABBREVIATED}|{_BARE_CAPTURE})"
)
# The sign before an item of a Markdown list.
BULLET: Final = pattern(rf"[-*+•][ \t]++(?=\*{{0,3}}(?:\d{{1,3}}[.)]|{MOVE.pattern}))")
LATER_NUMBER: Final = pattern(r"(?!0?1[.)])\d++[.)]")
ANY_MOVE: Final = pattern(
    rf"{_SQUARE}(?: ?{_SIGN} ?|{LINK}){_SQUARE}|{LETTERED}{LETTERED}|\d{{4}}|(?<!\w){_ABBREVIATED}"
)

_SQUARES: Final = pattern(rf"{LETTERED}|\d\d?")
_IS_ABBREVIATED: Final = pattern(_ABBREVIATED)
# The Cyrillic З, where text recognition has put it for a 3 in a rank or a number.
_ZE_FOR_THREE: Final = pattern(
    r"З(?<![\dЗ]{3})(?<![a-l]\dЗ)(?!\d\d(?!\d))"
    r"(?:(?<=[a-lасе\d]З)(?![^\W\d_]{3})|(?<![^\W\d]З)(?=\d|\.\s?[a-lасе\d]))|з(?<=[a-l]з)"
)
# A step from a front row: on the numbered boards of 64, 100 and 144 squares, or on a lettered one.
_OPENING_STEP: Final = pattern(
    r"(?:9|1[0-2])-1[3-6]|2[1-4]-(?:1[7-9]|20)|(?:1[6-9]|20)-2[1-5]|3[1-5]-(?:2[6-9]|30)"
    r"|(?:2[5-9]|30)-3[1-6]|4[3-8]-(?:3[7-9]|4[0-2])|\w3-\w4|\w6-\w5|\w4-\w5|\w7-\w6|\w\w[45]"
)
_CROSS: Final = pattern(rf"[{_CROSSES}]")
_DASH: Final = pattern(rf"[{DASHES}]|{LINK}")
_DAY: Final = r"(?:[0-2]?\d|3[01])"
ORDINAL_ENDING: Final = r"(?:st|nd|rd|th|er|e|ème|°)(?= [^\W\d_]{3})"
# Dates, board sizes and results, which have digits but are no squares.
NOT_SQUARES: Final = (
    rf"(?<![\w{DASHES}])(?:\d\d?[./{DASHES}]\d\d?[./{DASHES}]\d{{4}}"
    rf"|{_DAY}\.{_DAY}\.\d\d|{_DAY}/{_DAY}/\d\d"
    rf"|\d{{4}}(?:[./{DASHES}](?:\d{{4}}|\d\d?)){{1,2}}"
    rf"|8x8|10x10|12x12|{TIME_WITH_ZERO.pattern}|{RESULT.pattern})(?!\w)"
)
NOT_MOVES: Final = pattern(rf"{NOT_SQUARES}|(?<![\w{DASHES}])\d+{ORDINAL_ENDING}")
_OPENS_WITH_MOVE: Final = pattern(
    rf"(?:{_SQUARE}(?: ?{_SIGN} ?|{LINK}){_SQUARE}|{LETTERED}{LETTERED}|\d{{4}}\s+\d{{4}})"
    r"(?!,?\s+[^\W\d_]{3})"  # Not `10-12 March`.
)
_SOME_MOVES: Final = pattern(
    rf"\d\.[.\s]*(?:\w{{1,2}}(?: ?{_SIGN} ?|{LINK})\w?\d|[a-lA-L]{{1,2}}\d|\d{{4}}(?!\w))"
    rf"|{_SIMPLE_MOVE}.*{_SIMPLE_MOVE}|^1(?:\) *| +)(?:{SIGNED_MOVE.pattern}|{_ABBREVIATED})"
    rf"|^{_ABBREVIATED}\s++{_ABBREVIATED}|^{LABEL.pattern}{SIGNED_MOVE.pattern}\W*$"
)
_GARBLED: Final = pattern(
    rf"\d ?{_SIGN} ?\w?\d|\d{_SIGN}(?![^\W\d_]{{3}})|(?<![^\W\d_]{{3}}){_SIGN}\d"
    rf"|(?<!\w)[a-lA-L]{{1,2}}\d|\d\s++\d|\d\s*+\.++\s*+\d|(?<!\w)\w\w?[{DASHES}]\w\w?(?!\w)"
)


def squares_of(move: str) -> list[int]:
    """Returns the codes of the squares in a written move."""
    codes = []
    for square in _SQUARES.findall(move):
        if square.isdigit():
            codes.append(int(square))
        else:
            codes.append(algebraic_code(_file(square[0]), int(square[1:]) - 1))
    return codes


def _file(letter: str) -> int:
    return ord(letter.lower().translate(_CYRILLIC_FILES)) - ord("a")


def with_digit_three(text: str, start: int = 0) -> str:
    """Returns the text with 3 for each Cyrillic З that stands for one, if any follows `start`."""
    if text.isascii() or (text.find("З", start) < 0 and text.find("з", start) < 0):
        return text
    return _ZE_FOR_THREE.sub("3", text)


def match_move(text: str, at: int) -> re.Match[str] | None:
    """Returns the move that starts here. `35 - 24 - 13` is one, but `32-28 - 19-23` is two."""
    step = _STEP.match(text, at)
    if step is not None:
        start, end = squares_of(step[0])
        if not (may_be_jump(start, end) and " " in step[0]):
            return step
    return MOVE.match(text, at)


def written_move(move: str, offset: int = 0) -> Written:
    """Returns the move in a text that `MOVE` has matched."""
    if move in ("x", "X"):
        return Written([ANY_SQUARE, ANY_SQUARE], "x", offset)
    sign = "x" if _CROSS.search(move) else "-" if _DASH.search(move) else ""
    squares = squares_of(move)
    if _IS_ABBREVIATED.match(move):
        squares.insert(0, algebraic_code(_file(move[0]), ANY_RANK))
    return Written(squares, sign, offset)


def parse_move(text: str) -> Written | None:
    """Returns the move if the text is one move and nothing else, and otherwise None."""
    text = with_digit_three(text.strip())
    return written_move(text) if MOVE.fullmatch(text) else None


def may_open_a_game(move: str) -> bool:
    """Returns whether this may be a side's first move, which is a step from a front row."""
    return _OPENING_STEP.fullmatch(str(written_move(move))) is not None


def looks_like_play(line: str) -> bool:
    """Returns whether this line, found outside any game, holds moves and not a title."""
    bullet = BULLET.match(line)
    rest = NOT_MOVES.sub("~", line if bullet is None else line[bullet.end() :])
    return bool(_OPENS_WITH_MOVE.match(rest) or _SOME_MOVES.search(rest))


def may_hide_a_move(prose: str) -> bool:
    """Returns whether this text, found after a game's last move, may hold a garbled move."""
    rest = NOT_MOVES.sub("~", prose)
    first_word = rest.split(maxsplit=1)[0] if rest.strip() else ""
    return any(c.isdigit() for c in first_word) or _GARBLED.search(rest) is not None
