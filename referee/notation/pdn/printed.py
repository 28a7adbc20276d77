"""Finds where a printed game goes on after a passage of prose, if its move numbers show that.

Prose quotes moves too, with their numbers. So a number counts only if it is the one that is due,
and if it is the only such number or the only one set apart from the sentences.
"""

import re
from bisect import bisect_right

from referee.model.patterns import pattern
from referee.notation.characters import DASHES
from referee.notation.pdn import lexicon
from referee.notation.pdn.moves import Line
from referee.notation.pdn.scanning import line_end, line_start, starts_line

_LANDMARK = pattern(
    rf"\{{[^{{}}]*+\}}|(?<!\S)%(?:(?!{lexicon.COMMENT_END.pattern}).)*+"
    r"|\[[^\[\]]*+\]|(?P<parenthesis>[()])"
    rf"|(?<!\S)(?P<result>{lexicon.RESULT.pattern})(?![^\s.])"
    rf"|(?<![\w.{DASHES}])(?P<number>\d{{1,5}})"
    rf"(?P<mark>(?P<reply>{lexicon.REPLY_MARK})|[.)]|)"
    rf"(?=\s*+(?:{lexicon.LABEL.pattern})?(?:{lexicon.MOVE.pattern}))"
)
_LAST_MOVE = pattern(rf"(?<!\S)(?:{lexicon.MOVE.pattern})[!?]*+[\s,;.]*+$")
_WORD = pattern(r"[^\W\d_]{3}")
_NOT_PLAY = pattern(rf"[(){{}}/\[\]]|{_WORD.pattern}")
_ASIDE = pattern(r"\{[^{}]*+\}?|\([^()]*+\)?|\[[^\[\]]*+\]?")
_WINDOW = 200


class MoveNumberIndex:
    """The offsets of a game's move numbers, by ply. It ignores comments and variations."""

    def __init__(self, text: str, body: int) -> None:
        self._text = text = text.replace("**", "  ")  # Bold type is no part of a line.
        self._by_ply: dict[int, list[int]] = {}
        self._results: list[int] = []
        depth = 0
        for match in _LANDMARK.finditer(text, body):
            if match["parenthesis"] == "(":
                depth += 1
            elif depth > 0:
                if ")" in (match["parenthesis"], match["mark"]):
                    depth -= 1
            elif match["result"]:
                self._results.append(match.start())
            elif match["number"] and (match["mark"] or self._is_bare_number(match)):
                ply = 2 * int(match["number"]) - (1 if match["reply"] else 2)
                self._by_ply.setdefault(ply, []).append(match.start())

    def _is_bare_number(self, match: re.Match[str]) -> bool:
        return starts_line(self._text, match.start()) and self._text[match.end()] in " \t"

    def passage(self, line: Line, at: int) -> tuple[int, int]:
        """Returns the span of the prose at `at`. The end is -1 if the numbers do not show it."""
        start = self._quoted_play_start(line, at)
        end = -1 if start < 0 else self._find_restatement(at, line.due_before(start))
        if end >= 0:
            return start, end
        return at, self._find_resumption(at, line.slot + len(line.moves))

    def _quoted_play_start(self, line: Line, at: int) -> int:
        """Returns the start of the text line at `at` if it opens with quotable moves, or -1."""
        window = self._text[max(0, at - _WINDOW) : at]
        play = window[line_start(window, len(window)) :]
        start = at - len(play)
        has_moves = bool(line.moves) and line.written(len(line.moves) - 1).offset >= start
        is_plain = len(play) < len(window) and _NOT_PLAY.search(play) is None
        return start if has_moves and is_plain else -1

    def _find_resumption(self, at: int, ply: int) -> int:
        """Returns where the game goes on with this ply (from 0) after prose at `at`, or -1."""
        places = self._offsets_of_ply(ply, at)
        if not places:
            return self._find_unnumbered_reply(at, ply) if ply % 2 == 1 else -1
        apart = [place for place in places if self._is_set_apart(place)]
        if len(apart) > 1:
            apart = [place for place in apart if self._has_only_moves(place)]
        if len(apart) == 1:
            place = apart[0]
            is_sure = self._has_only_moves(place) or self._goes_on(place, ply)
        else:
            place = places[0]
            is_sure = (
                len(places) == 1
                and self._goes_on(place, ply)
                and self._is_complete_remark(at, place)
            )
        return place if is_sure and not self._holds_another_game(at, place, ply) else -1

    def _find_restatement(self, at: int, ply: int) -> int:
        """Returns the offset of the only later line that has this ply and no prose, or -1.

        Such a line shows that an earlier one, with that ply and with prose, only quoted its moves.
        """
        places = self._offsets_of_ply(ply, at)
        lines = [p for p in places if self._is_set_apart(p) and self._has_only_moves(p)]
        is_sure = len(lines) == 1 and not self._holds_another_game(at, lines[0], ply)
        return lines[0] if is_sure else -1

    def _offsets_of_ply(self, ply: int, after: int) -> list[int]:
        """Returns the offsets of the ply's number, between `after` and the next result."""
        places = self._by_ply.get(ply, [])
        result = bisect_right(self._results, after)
        stop = self._results[result] if result < len(self._results) else len(self._text)
        return places[bisect_right(places, after) : bisect_right(places, stop)]

    def _find_unnumbered_reply(self, at: int, ply: int) -> int:
        """Returns the offset of the move just before the next number, or -1 if it may be quoted."""
        places = self._offsets_of_ply(ply + 1, at)
        if len(places) != 1 or self._text[at].isdigit():
            return -1
        move = _LAST_MOVE.search(self._text, max(at + 1, places[0] - _WINDOW), places[0])
        if move is None:
            return -1
        is_own_line = starts_line(self._text, move.start()) and self._ends_sentence(move.start())
        is_sure = is_own_line or not lexicon.may_hide_a_move(self._text[at : move.start()])
        return move.start() if is_sure else -1

    def _before(self, place: int) -> str:
        return self._text[max(0, place - _WINDOW) : place].rstrip()

    def _is_set_apart(self, place: int) -> bool:
        """Returns whether the number starts a line, and not just because quoted play wraps."""
        return starts_line(self._text, place) and not self._before(place)[-1:].isdigit()

    def _ends_sentence(self, place: int) -> bool:
        return self._before(place).endswith((".", "!", "?", "]", "»", "”"))

    def _has_only_moves(self, place: int) -> bool:
        end = line_end(self._text, place, min(len(self._text), place + _WINDOW))
        return _WORD.search(_ASIDE.sub("", self._text[place:end])) is None

    def _goes_on(self, place: int, ply: int) -> bool:
        """Returns whether a later move number or a result follows."""
        if self._offsets_of_ply(ply + 1, place) or self._offsets_of_ply(ply + 2, place):
            return True
        return bool(self._results) and self._results[-1] > place

    def _is_complete_remark(self, at: int, place: int) -> bool:
        """Returns whether the prose before a number is whole sentences, or brief praise."""
        prose = self._text[at:place]
        if not lexicon.may_hide_a_move(prose):
            is_brief = len(prose.split()) <= 3 and not starts_line(self._text, at)
            return is_brief or self._ends_sentence(place)
        return self._ends_sentence(place) and _LAST_MOVE.search(self._before(place)) is None

    def _holds_another_game(self, at: int, place: int, ply: int) -> bool:
        """Returns whether a move 1 stands between `at` and `place`, in a game past move 2."""
        return ply > 3 and any(first < place for first in self._offsets_of_ply(0, at)[:1])
