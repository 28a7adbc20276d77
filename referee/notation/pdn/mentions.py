"""The moves that are mentioned in text that the reader passed over.

`judging/passed_over.py` holds them against the position.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from referee.notation.characters import DASHES
from referee.notation.pdn import lexicon
from referee.notation.pdn.moves import NO_SIGN, OFFSET_SHIFT, Line, Written
from referee.notation.remarks import Passage
from referee.notation.transcript import Transcript

_MENTION = re.compile(
    r"\{[^{}]*+\}"
    rf"|(?:(?<![^\W_])(?<!\d[{DASHES}/])|(?<=\\[rn]))(?P<number>\d{{1,5}})"
    rf"(?:[ \t]*+(?P<reply>\.?[ \t]*+(?:\.\.++|…)|\.(?:[ \t]*+[{DASHES}])++)|[.)]|(?=[ \t]))"
    rf"[\s*_]*+(?:{lexicon.LABEL.pattern})?(?P<numbered>{lexicon.MOVE.pattern})"
    rf"|(?:(?<![^\W_])(?<!\d[{DASHES}/])|(?<=\\[rn]))(?P<move>{lexicon.MOVE.pattern})"
)
_WORD = re.compile(r"[^\W\d_]{2}")
_ONLY_MARKS = re.compile(r"[\s!?*+=(]*+(?:\{[^{}]*+\}\s*+)?")
_NEW_SENTENCE = re.compile(r"[\r\n]|\.\s|[!?]\s+[^\W\d_]{2}")


class Mention(NamedTuple):
    """A move in a passage.

    `ply` is the one that its move number gives it, counted from 0, or None. It `goes_on` if it is
    in one sentence with the mention before it. It `is_bare` if its passage has no words, and is no aside.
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
        # An aside mentions many moves, and there only a move number claims that one was played.
        needs_number = passage.start < body or (passage.is_aside and before < len(main.moves))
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
    is_bare = not passage.is_aside and _WORD.search(_MENTION.sub("", words)) is None
    end, ply = -1, None
    for match in _MENTION.finditer(words):
        group = "move" if match["move"] else "numbered"
        if match[group] is None:
            continue  # A comment.
        move = lexicon.written_move(match[group], passage.start + match.start(group))
        if move.is_bare_capture and (main.is_algebraic() or (ply is None and group == "move")):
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


def _may_be_year(move: Written) -> bool:
    return not move.sign and 18 <= move.squares[0] <= 20
