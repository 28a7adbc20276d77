"""The moves that are mentioned in text that the reader passed over.

`judging/passed_over.py` holds them against the position.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from referee.model.patterns import pattern
from referee.notation.characters import DASHES
from referee.notation.pdn import lexicon
from referee.notation.pdn.moves import NO_SIGN, OFFSET_SHIFT, Line, Written
from referee.notation.remarks import Passage
from referee.notation.transcript import Transcript

_WORD_START = rf"(?:(?<![^\W_])(?<!\d[{DASHES}/])|(?<=\\[rn]))"
_REPLY_MARK = rf"[ \t]*+(?:\.?[ \t]*+(?:\.\.++|…)|\.(?:[ \t]*+[{DASHES}])++)"
# A number with no mark is no move number if it follows a word, as in `board 3`.
_NUMBER = rf"\d{{1,3}}(?={_REPLY_MARK}|[.)])|(?<![^\W\d_] )\d{{1,3}}(?=[ \t])"
_MENTION = pattern(
    rf"\{{[^{{}}]*+\}}|{_WORD_START}(?:(?P<number>{_NUMBER})(?:(?P<reply>{_REPLY_MARK})|[.)]?)"
    rf"[\s*_]*+(?:{lexicon.LABEL.pattern})?)?(?P<move>{lexicon.MOVE.pattern})"
)
_WORD = pattern(r"[^\W\d_]{2}")
_ONLY_MARKS = pattern(r"[\s!?*+=(]*+(?:\{[^{}]*+\}\s*+)?")
_NEW_SENTENCE = pattern(r"[\r\n]|\.\s|[!?]\s+[^\W\d_]{2}")


class Mention(NamedTuple):
    """A move in a passage.

    `ply` is the one that its move number gives it, counted from 0, or None. It `goes_on` if it is
    in one sentence with the mention before it. It `is_bare` if it stands with no words where a
    move may stand.
    """

    move: Written
    ply: int | None
    goes_on: bool
    is_bare: bool


def mentions(transcript: Transcript) -> dict[int, list[Mention]]:
    """The mentions that may be moves of the game, by how many written moves precede them."""
    movetext = transcript.movetext()
    main, body = movetext.main, transcript.header.body
    has_unsigned_moves = any(move & NO_SIGN for move in main.moves)
    found: dict[int, list[Mention]] = {}
    for passage in sorted({*transcript.header.passed_over, *movetext.passed_over}):
        before = bisect_left(main.moves, passage.start << OFFSET_SHIFT)
        is_outside = passage.start < body or 0 <= movetext.terminator_offset < passage.start
        has_words = _has_words(movetext.text[passage.start : passage.end])
        is_variation = passage.is_aside and not has_words and before < len(main.moves)
        needs_number = passage.start < body or is_variation
        for mention in _in_passage(movetext.text, passage, main):
            is_year = is_outside and not has_unsigned_moves and _may_be_year(mention.move)
            if mention.ply is None and (needs_number or is_year):
                continue
            if transcript.from_zero is not None:
                mention.move.squares = list(map(transcript.from_zero.usual, mention.move.squares))
            found.setdefault(before, []).append(mention)
    return found


def _in_passage(text: str, passage: Passage, main: Line) -> Iterator[Mention]:
    words = text[passage.start : passage.end]
    # After a game's only move, no number shows whether `(19-23)` is a variation or the reply.
    may_be_bare = not passage.is_aside or len(main.moves) == 1
    is_bare = may_be_bare and not _has_words(words)
    end, ply = -1, None
    for match in _MENTION.finditer(words):
        if match["move"] is None or lexicon.RESULT.fullmatch(match["move"]):
            continue  # A comment or a score.
        move = lexicon.written_move(match["move"], passage.start + match.start("move"))
        if move.is_bare_capture and (main.is_algebraic() or (ply is None and not match["number"])):
            continue
        if match["number"]:
            ply = 2 * int(match["number"]) - (1 if match["reply"] else 2)
        elif ply is not None and _ONLY_MARKS.fullmatch(words, end, match.start()):
            ply += 1
        else:
            ply = None
        goes_on = end >= 0 and _NEW_SENTENCE.search(words, end, match.start()) is None
        end = match.end()
        yield Mention(move, ply, goes_on, is_bare)


def _has_words(text: str) -> bool:
    return _WORD.search(_MENTION.sub("", text)) is not None


def _may_be_year(move: Written) -> bool:
    return not move.sign and 18 <= move.squares[0] <= 20
