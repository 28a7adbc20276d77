"""Finds the moves that unread text may hold, for `judging/passed_over.py` to try.

Any two square names that stand close together may be a move, whatever is between them.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from referee.model.patterns import pattern
from referee.notation.characters import DASHES
from referee.notation.pdn import lexicon
from referee.notation.pdn.moves import FIRST_ALGEBRAIC, Written
from referee.notation.remarks import Passage

# The most characters between two squares of one move, if a run of blanks counts as one.
_CLOSE = 24
_WORD_START = rf"(?:(?<![^\W_])(?<!\d[{DASHES}/])|(?<=\\[rn]))"
_ROUND = r"\b(?i:round|board|table|game|ronde|bord|partie|тур|доска) \d\d?(?=[,;]|\.?[ \t]*+$)"
_NO_SQUARES = rf"\{{[^{{}}]*+\}}|&#\d++;|{lexicon.NOT_SQUARES}|(?m:{_ROUND})"
_NUMBERED = r"(?<!\d)\d\d?(?!\d)"
_SQUARES = pattern(
    rf"{_NO_SQUARES}|{_WORD_START}(?P<move>{lexicon.MOVE.pattern})"
    rf"|(?P<square>{lexicon.LETTERED}|{_NUMBERED})"
)
_NUMBERS = pattern(
    rf"{_NO_SQUARES}|{_WORD_START}(?=[\dxX])(?P<move>{lexicon.MOVE.pattern})"
    rf"|(?P<square>{_NUMBERED})"
)
# A number with no mark is no move number if it follows a word, as in `board 3`.
_NUMBER = rf"\d{{1,3}}(?={lexicon.REPLY_MARK}|[.)])|(?<![^\W\d_] )\d{{1,3}}(?=[ \t])"
_NUMBER_BEFORE = pattern(
    rf"{_WORD_START}(?P<number>{_NUMBER})"
    rf"(?:(?P<reply>{lexicon.REPLY_MARK})|[.)]?)[\s*_]*+(?:{lexicon.LABEL.pattern})?\Z"
)
_LONGEST_NUMBER = 60
_FILE = pattern(rf"(?={lexicon.LETTERED}).")
_ORDINAL = pattern(rf"\d{lexicon.ORDINAL_ENDING}")
_COMMENT = pattern(r"\{[^{}]*+\}")
_WORD = pattern(r"[^\W\d_]{2}")
_ONLY_MARKS = pattern(r"[\s!?*+=(]*+(?:\{[^{}]*+\}\s*+)?")
_NEW_SENTENCE = pattern(r"[\r\n]|\.\s|[!?]\s+[^\W\d_]{2}")


class Mention(NamedTuple):
    """A move that a passage may hold. It ends at the offset `end`.

    `ply` is the one that its move number gives it, counted from 0, or None. `goes_on` is true if it
    is in one sentence with the mention before it, and `is_spelled` if it is written as moves are.
    """

    move: Written
    end: int
    is_spelled: bool
    passage: Passage
    ply: int | None = None
    goes_on: bool = False


def find_mentions(
    text: str, passages: Iterable[Passage], is_numeric: bool = False
) -> Iterator[Mention]:
    """Yields the mentions in neighbouring passages, in order. Two may share a square.

    In a game that `is_numeric`, a letter before a number is the end of a word, and no file.
    """
    last: Mention | None = None
    for mention in _find_square_pairs(text, passages, _NUMBERS if is_numeric else _SQUARES):
        start = mention.move.offset
        number = _NUMBER_BEFORE.search(text, max(0, start - _LONGEST_NUMBER), start)
        follows = last is not None and last.passage is mention.passage
        ply = None
        # A pair of squares may start in the passage before its own.
        if number is not None and not number.start() < mention.passage.start <= start:
            ply = 2 * int(number["number"]) - (1 if number["reply"] else 2)
        elif last is not None and last.ply is not None and follows and last.end <= start:
            ply = last.ply + 1 if _ONLY_MARKS.fullmatch(text, last.end, start) else None
        lead = start if number is None else number.start()
        goes_on = last is not None and follows and not _NEW_SENTENCE.search(text, last.end, lead)
        last = mention._replace(ply=ply, goes_on=goes_on)
        yield last


def has_ordinal(text: str, mention: Mention) -> bool:
    """Returns whether a square of the mention is an ordinal, as in `the 32nd championship`."""
    return any(_ORDINAL.match(text, at) for at in range(mention.move.offset, mention.end))


def has_words(text: str) -> bool:
    """Returns whether the text has a word, apart from its moves and comments."""
    return _WORD.search(_SQUARES.sub("", text)) is not None


def _find_square_pairs(
    text: str, passages: Iterable[Passage], tokens: re.Pattern[str]
) -> Iterator[Mention]:
    """Yields each move that is spelled as one, and each other two squares that stand close."""
    # The latest square that is not part of a plainly spelled move: its code, start and end.
    loose: tuple[int, int, int] | None = None
    for passage in passages:
        for token in tokens.finditer(text, passage.start, passage.end):
            if token.lastgroup is None:
                continue
            start, end = token.span()
            spelling = _FILE.sub("", token[0]) if tokens is _NUMBERS else token[0]
            move = lexicon.written_move(spelling, start)
            is_plain = len(move.squares) > 1 and not (move.is_abbreviated or " " in token[0])
            if loose is not None and not is_plain and _may_pair(text, loose, token):
                pair = Written([loose[0], lexicon.squares_of(token[0])[0]], "-", loose[1])
                yield Mention(pair, end, False, passage)
            if token["move"]:
                yield Mention(move, end, True, passage)
            if not move.is_bare_capture:
                loose = None if is_plain else (move.squares[-1], start, end)


def _may_pair(text: str, loose: tuple[int, int, int], token: re.Match[str]) -> bool:
    """Returns whether a loose square and the next token are of one kind and close together."""
    code, start, end = loose
    squares = lexicon.squares_of(token[0])
    if not squares or (code < FIRST_ALGEBRAIC) != (squares[0] < FIRST_ALGEBRAIC):
        return False
    if token["move"] and _NUMBER_BEFORE.match(text, start, token.start()):
        return False
    return len(" ".join(_COMMENT.sub("", text[end : token.start()]).split())) <= _CLOSE
