"""The words of PDN as people and programs really write them."""

import re
from typing import Final

from referee.notation.written import Written, algebraic_code

# Games are cut apart before a code page is chosen, so CP1252's bytes appear here as surrogates.
BLANKS: Final = r"\s\x00\x1a\ufeff\u200b-\u200f\u2060\udca0"
COLOUR_CODE: Final = r"\x1b\[[\d;]*m"
DASHES: Final = r"\-\u2010-\u2015\u2212\udc96\udc97"
_CROSSES: Final = r"xX:×хХ\udcd7"
_CYRILLIC_FILES: Final = str.maketrans("асе", "ace")
_LETTERED: Final = r"[a-lA-LасеАСЕ](?:1[0-2]|[1-9])(?!\d)"
_SQUARE: Final = rf"(?:\d\d?(?!\d)|{_LETTERED})"
_SIGN: Final = rf"[{DASHES}{_CROSSES}]"
_SIMPLE_MOVE: Final = rf"(?<![\w.]){_SQUARE}{_SIGN} ?{_SQUARE}"
# A square after a blank must not be the next move's number, as in `14x 3. 32-28`.
_SPACED: Final = rf"\s+{_SQUARE}(?!\.\s*\S)"

SPACE: Final = re.compile(rf"(?:[{BLANKS}]|\\[rn]|{COLOUR_CODE})+")
LINE_END: Final = re.compile(r"[\r\n]")
LINE_BREAK: Final = re.compile(r"\r\n?|\n")
MOVE: Final = re.compile(
    rf"{_SQUARE}(?:{_SIGN}{_SQUARE})+(?!{_SIGN}[\s\d])"
    rf"|{_SQUARE}(?:[ \t\xa0]*[{_CROSSES}](?:{_SQUARE}|{_SPACED}))+"
    rf"|{_SQUARE}[ \t\xa0]*[{DASHES}](?:{_SQUARE}|{_SPACED})"
    rf"|(?:{_LETTERED}){{2,}}|\d{{4}}(?!\d)"
)
# What may not touch the end of a move: it would be part of a longer, garbled one.
MOVE_TAIL: Final = re.compile(rf"\d|{_SIGN}(?![^\W\d_]{{2}})|[^\W\d_](?![^\W\d_]{{2}})")
NUMBER: Final = re.compile(r"(\d{1,5})[ \t]*(\.(?:[ \t]*\.\.+|\.+|[ \t]*…)?|…)")
BARE_NUMBER: Final = re.compile(rf"(\d{{1,3}})\)?[ \t]+(?={_SQUARE}{_SIGN})")
RESULT: Final = re.compile(
    rf"(?:(?:1/2|½|\udcbd|0[.,]5) ?[{DASHES}:] ?(?:1/2|½|\udcbd|0[.,]5)|1/2|\*"
    rf"|(?:0 ?[{DASHES}:] ?(?:0|[1-9]\d?)|[1-9]\d? ?[{DASHES}:] ?0|1 ?[{DASHES}:] ?1)"
    rf"(?![\d/]|{_SIGN}))"
)
PLACEHOLDER: Final = re.compile(rf"(?:\?+|[{DASHES}]+|\.\.+|…)(?=[\s)]|$)")
GLYPH: Final = re.compile(
    r"\$\d+|\([!?*]+\)|[!?]+|\(\d+[.:]\d\d(?:[.:]\d\d)?\)|\[%[^\]\r\n]*\]"
    r"|[+=][-+=/]*|-/?\+|[#±∓∞□⩲⩱]"
)
PUNCTUATION: Final = re.compile(r"[.,;…]+|</?[a-zA-Z]{1,4} ?/?>")
SETUP: Final = re.compile(r"/\s*FEN\s*[\"“]([^\"”]*)[\"”]\s*/", re.IGNORECASE)
WORD: Final = re.compile(r"[^\s{()]+|.", re.DOTALL)
FIRST_MOVE: Final = re.compile(rf"0?1\.[{BLANKS}]*(?:{_SQUARE} ?{_SIGN}?[ ]?{_SQUARE}|\d{{4}})")
LATER_NUMBER: Final = re.compile(r"(?!0?1\.)\d+\.")
ANY_MOVE: Final = re.compile(rf"{_SQUARE} ?{_SIGN} ?{_SQUARE}|{_LETTERED}{_LETTERED}|\d{{4}}")

_SQUARES: Final = re.compile(rf"{_LETTERED}|\d\d?")
_CROSS: Final = re.compile(rf"[{_CROSSES}]")
_DASH: Final = re.compile(rf"[{DASHES}]")
_NOT_MOVES: Final = re.compile(
    rf"(?<![\w{DASHES}])(?:\d\d?[./{DASHES}]\d\d?[./{DASHES}]\d{{4}}|\d\d?[./]\d\d?[./]\d\d"
    rf"|\d{{4}}(?:[./{DASHES}](?:\d{{4}}|\d\d?)){{1,2}}"
    rf"|\d+(?:st|nd|rd|th|er|e|ème|°)(?= [^\W\d_]{{3}})"
    rf"|8x8|10x10|12x12|{RESULT.pattern})(?!\w)"
)
_OPENS_WITH_MOVE: Final = re.compile(
    rf"(?:{_SQUARE} ?{_SIGN} ?{_SQUARE}|{_LETTERED}{_LETTERED}|\d{{4}}\s+\d{{4}})"
    r"(?!,?\s+[^\W\d_]{3})"  # Not `10-12 March`.
)
_SOME_MOVES: Final = re.compile(
    rf"\d\.[.\s]*(?:\w{{1,2}} ?{_SIGN} ?\w?\d|[a-lA-L]{{1,2}}\d|\d{{4}}(?!\w))"
    rf"|{_SIMPLE_MOVE}.*{_SIMPLE_MOVE}|^1\)? +{_SIMPLE_MOVE}"
)
_GARBLED: Final = re.compile(
    rf"\d ?{_SIGN} ?\w?\d|\d{_SIGN}(?![^\W\d_]{{3}})|(?<![^\W\d_]{{3}}){_SIGN}\d"
    rf"|(?<!\w)[a-lA-L]{{1,2}}\d|\d\s+\d|\d\s*\.\s*\d|(?<!\w)\w\w?[{DASHES}]\w\w?(?!\w)"
)


def squares_of(move: str) -> list[int]:
    codes = []
    for square in _SQUARES.findall(move):
        if square.isdigit():
            codes.append(int(square))
        else:
            file = ord(square[0].lower().translate(_CYRILLIC_FILES)) - ord("a")
            codes.append(algebraic_code(file, int(square[1:]) - 1))
    return codes


def written_move(move: str, offset: int = 0) -> Written:
    sign = "x" if _CROSS.search(move) else "-" if _DASH.search(move) else ""
    return Written(squares_of(move), sign, offset)


def parse_move(text: str) -> Written | None:
    """The move, if the text is one move and nothing else."""
    return written_move(text) if MOVE.fullmatch(text.strip()) else None


def looks_like_play(line: str) -> bool:
    """Is this line, found outside any game, moves and not a title?"""
    rest = _NOT_MOVES.sub("~", line)
    return bool(_OPENS_WITH_MOVE.match(rest) or _SOME_MOVES.search(rest))


def may_hide_a_move(prose: str) -> bool:
    """Could this text, found after a game's last move, be or hold a garbled move?"""
    rest = _NOT_MOVES.sub("~", prose)
    first_word = rest.split(maxsplit=1)[0] if rest.strip() else ""
    return any(c.isdigit() for c in first_word) or _GARBLED.search(rest) is not None
