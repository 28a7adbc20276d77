"""The comments and marks of a transcript, each under the offset of the move that it goes with."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from referee.games.account import Replay
from referee.model.kinds import Form
from referee.notation.movelist import read_comments
from referee.notation.pdn import read_movetext
from referee.notation.transcript import Transcript
from referee.notation.written import Line

_MARK = re.compile(r"\(?[!?*]+\)?|\$\d+|[-+=/#±∓∞□⩲⩱]+")
_NUMBERED_MARKS = {"$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!"}


class Annotations:
    """`opening` has the comments before a line's first move, and `comments` those after a move."""

    def __init__(self, transcript: Transcript, replay: Replay) -> None:
        self.opening: defaultdict[int, list[str]] = defaultdict(list)
        self.comments: defaultdict[int, list[str]] = defaultdict(list)
        self.marks: defaultdict[int, str] = defaultdict(str)
        if replay.rules.book.FORM is Form.PDN:
            self._read_line(read_movetext(transcript.header, True, transcript.from_zero).main)
        else:
            moves = replay.moves
            offsets = [moves.written(index, None).offset for index in range(len(moves))]
            self._place(offsets, read_comments(transcript.header))

    def _read_line(self, line: Line) -> None:
        offsets = [line.written(index).offset for index in range(len(line.moves))]
        self._place(offsets, [(offset, text) for _, offset, text in line.annotations])
        for _, variation in line.variations:
            self._read_line(variation)

    def _place(self, moves: Sequence[int], asides: Iterable[tuple[int, str]]) -> None:
        for offset, text in asides if moves else ():
            before = bisect_right(moves, offset)
            if before and _MARK.fullmatch(text):
                mark = _NUMBERED_MARKS.get(text, text)
                self.marks[moves[before - 1]] += mark if mark[0] in "!?" else f" {mark}"
            elif before:
                self.comments[moves[before - 1]].append(_unwrapped(text))
            else:
                self.opening[moves[0]].append(_unwrapped(text))


def _unwrapped(text: str) -> str:
    text = text.strip()
    inner = text[1:-1] if text.startswith("{") and text.endswith("}") else text.lstrip("#%")
    return " ".join(inner.split())
