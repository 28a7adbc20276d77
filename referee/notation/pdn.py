"""The moves of one PDN game."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from referee.model import limits
from referee.model.errors import GarbledMove, Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation import lexicon
from referee.notation.boundaries import skip_comments, skip_prose
from referee.notation.header import Header
from referee.notation.results import is_score, plain_result
from referee.notation.scanning import (
    is_line_comment,
    line_end,
    read_plain_moves,
    result_end,
    skip_space,
)
from referee.notation.written import (
    FIRST_ALGEBRAIC,
    OFFSET_SHIFT,
    Line,
    Remark,
)

if TYPE_CHECKING:
    from mypy_extensions import i64

_FAREWELL: Final = re.compile(
    r"(?i)resign|white|black|red\b|draw|won|win|los[et]|time|etc|enz|abandon|nulle|remise|opg|сда"
)
_LONGEST_NESTED_COMMENT: Final = 20_000
_PROSE_END: Final = re.compile(rf"[{{()]|(?<!\S){lexicon.RESULT.pattern}")


class Movetext:
    """Reads the moves, or raises `Unreadable`. Comments and glyphs are kept only if `annotated`."""

    def __init__(self, header: Header, annotated: bool = False) -> None:
        self.text = header.text
        self.main = Line(header.body)
        self.remarks: list[Remark] = []
        self.terminator = ""
        self.terminator_offset = -1
        self._annotated = annotated
        self._line = self.main
        self._outer: list[Line] = []
        self._plies = 0
        self._oddities = 0
        at = header.body
        while at < len(self.text):
            at = read_plain_moves(self.text, at, self._line)
            if at < len(self.text):
                at = self._read_token(at)
        self._finish(header.tags.get("Result", ""))

    def _read_token(self, at: i64) -> int:
        """Take one token of any kind."""
        text = self.text
        after_space = skip_space(text, at, len(text))
        if after_space > at:
            return after_space
        char = text[at]
        if char == "{":
            return self._comment(at)
        if is_line_comment(text, at):
            return self._annotate(at, line_end(text, at, len(text)))
        is_apart = at == 0 or not (text[at - 1].isalnum() or text[at - 1] in "!?")
        if char == "*" and not is_apart:
            return at + 1 if skip_comments(text, at + 1, len(text)) < len(text) else self._end(at)
        if result_end(text, at, len(text)) >= 0:
            return self._end(at)
        if char.isalnum():
            return self._read_word(at)
        match = lexicon.PLACEHOLDER.match(text, at)
        if match is not None and is_apart:
            self._line.placeholders.append((len(self._line.moves), at))
            return self._annotate(at, match.end()) if char == "?" else match.end()
        match = lexicon.GLYPH.match(text, at)
        if match is not None:
            return self._annotate(at, match.end())
        if char == "(" or char == ")":
            return self._open_variation(at) if char == "(" else self._close_variation(at)
        match = lexicon.SETUP.match(text, at)
        if match is not None:
            self._line.setups.append((len(self._line.moves), at, match[1]))
            return match.end()
        match = lexicon.PUNCTUATION.match(text, at)
        return self._prose(at) if match is None else match.end()

    def _read_word(self, at: i64) -> int:
        text = self.text
        match = lexicon.MOVE.match(text, at)
        number = lexicon.NUMBER.match(text, at)
        if number is not None and (match is None or number[2] != "." or len(number[1]) < 4):
            is_reply = number[2] != "."
            blank = lexicon.PLACEHOLDER.match(text, skip_space(text, number.end(), len(text)))
            self._line.add_number(int(number[1]), int(is_reply or blank is not None), at)
            return number.end()
        number = lexicon.BARE_NUMBER.match(text, at) if match is None else None
        line = self._line
        # With no dot, a number is believed only if it is the one that is due.
        if (
            number is not None
            and line.numbered < len(line.moves) == 2 * int(number[1]) - 2 - line.slot
        ):
            self._line.add_number(int(number[1]), 0, at)
            return number.end()
        if match is None or lexicon.MOVE_TAIL.match(text, match.end()):
            return self._prose(at)
        written = lexicon.written_move(match[0], at)
        # `l9-23` is a garbled 19-23, and no move from the square l9.
        is_mixed = min(written.squares) < FIRST_ALGEBRAIC <= max(written.squares)
        if is_mixed or 0 in written.squares:
            raise self._garbled(at)
        if len(written.squares) > limits.PATH_SQUARES:
            raise Unreadable(
                "limit", Message("a move names over {most} squares", most=limits.PATH_SQUARES), at
            )
        self._line.append(written)
        return match.end()

    def _comment(self, at: i64) -> int:
        text = self.text
        close = text.find("}", at)
        if close < 0:
            raise Unreadable("syntax", Message("this comment is never closed: a }} is missing"), at)
        inner = text.find("{", at + 1, close)
        if inner >= 0:
            self._count_oddity(at)
            outer_close = _nested_end(text, at)
            if outer_close >= 0:
                self.remarks.append(
                    Remark(Severity.NOTE, Message("read a comment within a comment"), inner)
                )
                close = outer_close
            elif lexicon.ANY_MOVE.search(text, at, inner):
                message = Message(
                    "this comment is not closed before the next one, and may hide moves"
                )
                raise Unreadable("syntax", message, at)
        return self._annotate(at, close + 1)

    def _annotate(self, at: i64, end: int) -> int:
        if self._annotated:
            self._line.annotations.append((len(self._line.moves), at, self.text[at:end]))
        return end

    def _open_variation(self, at: i64) -> int:
        if len(self._outer) >= limits.NESTING:
            raise Unreadable(
                "limit", Message("variations nest more than {most} deep", most=limits.NESTING), at
            )
        variation = Line(at)
        self._line.variations.append((len(self._line.moves), variation))
        self._outer.append(self._line)
        self._line = variation
        return at + 1

    def _close_variation(self, at: i64) -> int:
        if not self._outer:
            raise Unreadable("syntax", Message("this ) closes no variation"), at)
        self._close_line()
        self._line = self._outer.pop()
        return at + 1

    def _close_line(self) -> None:
        line = self._line
        if line.prose >= 0 and line.moves and line.moves[-1] >> OFFSET_SHIFT > line.prose:
            raise self._garbled(line.prose)
        self._plies += len(line.moves)
        if self._plies > limits.PLIES:
            raise Unreadable(
                "limit",
                Message("the game has more than {most:,} plies", most=limits.PLIES),
                line.offset,
            )

    def _end(self, at: i64) -> int:
        """Take a result, and whatever follows it."""
        text = self.text
        end = result_end(text, at, len(text))
        result = text[at:end]
        if self._outer:
            return end
        if end < len(text):
            self._count_oddity(at)
            prose = skip_comments(text, end, len(text))
            after = skip_prose(text, prose, len(text))
            if after < len(text) and text[after] not in "{(":
                if result == "*" and after == prose:
                    return end  # The mark of a forced move.
                raise Unreadable(
                    "syntax", Message("moves follow the result {result}", result=result), after
                )
            if prose < after:
                self.remarks.append(
                    Remark(Severity.NOTE, Message("skipped the text after the result"), prose)
                )
                end = self._annotate(end, after)
        self.terminator = plain_result(result)
        self.terminator_offset = at
        return end

    def _prose(self, at: i64) -> int:
        """Skip words, but only after the last move, and only if they cannot be one."""
        text = self.text
        line = self._line
        match = _PROSE_END.search(text, at + 1)
        end = len(text) if match is None else match.start()
        words = text[at:end]
        stands_for_a_move = line.numbered == len(line.moves) and line.prose < 0
        if words[0] in "}[]" or lexicon.may_hide_a_move(words):
            raise self._garbled(at)
        if stands_for_a_move and not _FAREWELL.search(words):
            raise self._garbled(at)
        if line.prose < 0:
            line.prose = at
            self.remarks.append(
                Remark(Severity.NOTE, Message("skipped the text after the last move"), at)
            )
        return self._annotate(at, end)

    def _count_oddity(self, at: i64) -> None:
        """Each of these is settled by looking far ahead."""
        self._oddities += 1
        if self._oddities > limits.ODDITIES:
            message = Message(
                "the game has over {most:,} result signs or braces within comments",
                most=limits.ODDITIES,
            )
            raise Unreadable("limit", message, at)

    def _garbled(self, at: i64) -> Unreadable:
        match = lexicon.WORD.match(self.text, at)
        word = "" if match is None else match[0][:40]
        message = Message(
            "cannot read {word!r} as a move; if this is a remark, put it in {{braces}}", word=word
        )
        return GarbledMove("syntax", message, at)

    def _finish(self, result_tag: str) -> None:
        if self._outer:
            message = Message("this variation is never closed: a ) is missing")
            raise Unreadable("syntax", message, self._line.offset)
        main = self.main
        if main.moves and not self.terminator:
            last = main.written(len(main.moves) - 1)
            if is_score(str(last), result_tag):
                main.moves.pop()
                self.terminator = str(last)
                self.terminator_offset = last.offset
                self.remarks.append(
                    Remark(
                        Severity.NOTE,
                        Message("read {score} as the score", score=str(last)),
                        last.offset,
                    )
                )
        self._close_line()


def _nested_end(text: str, at: i64) -> int:
    depth = 0
    for brace in re.finditer(r"[{}]", text[at : at + _LONGEST_NESTED_COMMENT]):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return at + brace.start()
    return -1
