"""Reads the moves of one PDN game.

Each character is a move, a sign, a comment or a reported skip. Whatever is passed over, but for a
comment in braces, goes through `Movetext._pass_over`, so that it cannot hide a foul.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from referee.model import limits
from referee.model.errors import GarbledMove, Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.model.patterns import pattern
from referee.notation.pdn import lexicon
from referee.notation.pdn.move_numbers import read_number, replies_in_parentheses
from referee.notation.pdn.moves import FIRST_ALGEBRAIC, OFFSET_SHIFT, PASS, FromZero, Line, Written
from referee.notation.pdn.scanning import (
    ascii_codes,
    is_line_comment,
    line_comment_end,
    read_plain_moves,
    result_end,
    skip_space,
    starts_line,
)
from referee.notation.pdn.skipping import (
    label_end,
    nested_comment_end,
    skip_comments,
    skip_prose,
    variation_end,
)
from referee.notation.remarks import (
    Passage,
    Remark,
    remark_on_text_after_moves,
    remark_on_text_among_moves,
)
from referee.notation.results import SAYS_NOTHING, is_forfeit, is_score, plain_result

if TYPE_CHECKING:
    from mypy_extensions import i64

    from referee.notation.pdn.printed import MoveNumberIndex

_ENDING_WORDS: Final = pattern(
    r"(?i)resign|white|black|red\b|draw|won|win|los[et]|time|etc|enz|abandon|nulle|remise|opg|сда"
    r"|blanc|noir|gagn|perd|выигр|ничья"
)
_WORD: Final = pattern(r"[^\W\d_]{2}(?!\d)")
_SMILEY_EYES: Final = (":", ";", "=", ":-", ";-", ":'")
_BETWEEN_SMILEYS: Final = pattern(r"[:;=]-?\{([^{}]*+)(?<=[:;=-])\}")
_COMMENTED_PARENTHESIS: Final = pattern(r"[%#][^\r\n%#)]*+\)")
_BETWEEN_LINES: Final = pattern(r";|[,|/]\s*+\d++\.")
_PROSE_END: Final = pattern(rf"[{{()]|(?<!\S){lexicon.RESULT.pattern}")
_NO_OFFSETS: Final[frozenset[int]] = frozenset()


class GameText:
    """A game's text and tags, which `Header` fills in. The moves start at the offset `body`.

    `failure` says why the moves cannot be read.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.tags: dict[str, str] = {}
        self.body = 0
        self.failure: Unreadable | None = None


class Rereading(NamedTuple):
    """The guesses that a second reading reverses.

    `replies` are the offsets of the parentheses that hold a played move and not a variation, and
    `not_moves` those of tokens that only look like moves.
    """

    replies: frozenset[int] | None = None
    not_moves: frozenset[int] = frozenset()


AS_GUESSED: Final = Rereading()


def read_movetext(
    header: GameText,
    annotated: bool,
    from_zero: FromZero | None,
    in_full: bool = False,
    rereading: Rereading = AS_GUESSED,
) -> Movetext:
    """Reads the moves, or raises `Unreadable`. Comments and glyphs are kept only if `annotated`.

    A reading `in_full` also keeps the move numbers, and takes a garbled move for a gap.
    """
    if header.failure is not None:
        raise header.failure
    movetext = Movetext(header, annotated, in_full, from_zero is not None, rereading)
    main = movetext.main
    if main.variations and rereading.replies is None:
        replies = replies_in_parentheses(main)
        if replies:
            rereading = Rereading(frozenset(replies), rereading.not_moves)
            movetext = Movetext(header, annotated, in_full, from_zero is not None, rereading)
            movetext.note(Message("read the moves in parentheses as the replies"), replies[0])
    if from_zero is not None and main.moves and not main.is_algebraic():
        from_zero.renumber(movetext.main)
        message = Message(
            "squares count from 0 here; the verdict has their usual numbers, where 0 is {first}",
            first=from_zero.usual(0),
        )
        movetext.note(message, skip_space(header.text, header.body, len(header.text)))
    return movetext


class Movetext:
    """A game's main line, with its variations, and the result that ends it (`terminator`).

    The methods that read something return the offset after it.
    """

    def __init__(
        self,
        header: GameText,
        annotated: bool,
        in_full: bool,
        allows_zero: bool,
        rereading: Rereading,
    ) -> None:
        self.text = lexicon.with_digit_three(header.text, header.body)
        self.main = Line(header.body, in_full)
        self.remarks: list[Remark] = []
        self.passed_over: list[Passage] = []
        # Each parenthesis or inner comment: how many moves precede it, its start and its end.
        self.aside_spans: list[tuple[int, int, int]] = []
        # The offset of each `*` that was taken for a mark, and not for the end of the game.
        self.stars: list[int] = []
        self.terminator = ""
        self.terminator_offset = self.terminator_end = -1
        # `written` is the file's own text. `text` has a 3 for each Cyrillic З that stands for one.
        self.written = header.text
        self._has_fen = "FEN" in header.tags
        self._annotated = annotated
        self._in_full = in_full
        self._allows_zero = allows_zero
        self.replies = rereading.replies or _NO_OFFSETS
        self._not_moves = rereading.not_moves
        self._is_in_reply = False
        self._line = self.main
        self._outer: list[Line] = []
        self._numbers: MoveNumberIndex | None = None
        self._bullet = ""
        self._first_skip = -1
        self._plies = 0
        self._asides = 0
        self._look_aheads = 0
        at, codes = header.body, ascii_codes(self.text)
        while at < len(self.text):
            # Only `_read_token` notes a Cyrillic З, or leaves a token out.
            if self.text is self.written and rereading is AS_GUESSED:
                at = read_plain_moves(codes, at, self._line, not annotated)
            if at < len(self.text):
                at = self._read_token_or_gap(at) if in_full else self._read_token(at)
        self._finish(header.tags.get("Result", ""))

    def note(self, message: Message, at: int) -> None:
        self.remarks.append(Remark(Severity.NOTE, message, at))

    def illegible_last_move(self) -> int:
        """Returns the offset of a `?` that stands for the last move, after its number, or -1."""
        main = self.main
        if not main.placeholders or main.numbered < len(main.moves):
            return -1
        before, offset = main.placeholders[-1]
        follows_number = self.text[:offset].rstrip().endswith((".", "…"))
        is_last = before == len(main.moves) and follows_number
        return offset if is_last and self.text[offset] == "?" else -1

    def _read_token_or_gap(self, at: i64) -> int:
        try:
            return self._read_token(at)
        except GarbledMove:
            self._count_look_ahead(at)
            self._line.placeholders.append((len(self._line.moves), at))
            word = lexicon.WORD.match(self.text, at)
            assert word is not None
            return word.end()

    def _read_token(self, at: i64) -> int:
        """Reads one token of any kind."""
        text = self.text
        after_space = skip_space(text, at, len(text))
        if after_space > at:
            return after_space
        char = text[at]
        if char == "{":
            return self._read_comment(at)
        if is_line_comment(text, at):
            return self._pass_over(at, line_comment_end(text, at, len(text)))
        if char in "*-+•" and self._is_bullet(at):
            return at + 1
        starts_word = at == 0 or not (text[at - 1].isalnum() or text[at - 1] in "!?")
        if char == "*" and not (starts_word or text.startswith("**", at)):
            is_last = skip_comments(text, at + 1, len(text)) >= len(text)
            return self._read_result(at) if is_last else self._annotate(at, at + 1)
        if result_end(text, at, len(text)) >= 0:
            return self._read_result(at)
        if self._is_lone_forfeit(at):
            self._end_with(text[at : at + 3], at, at + 3)
            return at + 3
        match = lexicon.NULL_MOVE.match(text, at) if self._outer and starts_word else None
        if match is not None and self._is_null_move(at):
            self._count_aside(at)
            self._line.set_ups.append((len(self._line.moves), at, PASS))
            return match.end()
        if char.isalnum():
            return self._read_word(at)
        match = lexicon.PLACEHOLDER.match(text, at)
        if match is not None and starts_word:
            self._line.placeholders.append((len(self._line.moves), at))
            return self._annotate(at, match.end()) if char == "?" else match.end()
        match = lexicon.GLYPH.match(text, at)
        if match is not None and char == "[":
            return self._pass_over(at, match.end())
        if match is not None:
            if char == "(" and match[0][1:-1].isdigit():
                self._note_aside(at, match.end())
            return self._annotate(at, match.end())
        if self._outer and self._line.moves and _BETWEEN_LINES.match(text, at):
            return self._read_separator(at)
        if char == "(" or char == ")":
            return self._open_variation(at) if char == "(" else self._close_variation(at)
        match = lexicon.SETUP.match(text, at)
        if match is not None:
            self._count_aside(at)
            self._line.set_ups.append((len(self._line.moves), at, match[1]))
            return match.end()
        match = lexicon.BRACKETED.match(text, at)
        if match is not None and self.main.moves and not lexicon.may_hide_a_move(match[0][1:-1]):
            return self._skip(at, match.end())
        match = lexicon.PUNCTUATION.match(text, at)
        return self._read_prose(at) if match is None else match.end()

    def _is_bullet(self, at: i64) -> bool:
        """Returns whether this sign is the Markdown bullet that also preceded the first move."""
        if not (starts_line(self.text, at) and lexicon.BULLET.match(self.text, at)):
            return False
        if not self.main.moves and self.main.numbered < 0:
            self._bullet = self.text[at]
        return self.text[at] == self._bullet

    def _is_null_move(self, at: i64) -> bool:
        """Returns whether this sign is a null move. In `(1. -- 18-23)` it only marks the reply."""
        before = self.text[max(0, at - 10) : at].rstrip()
        marks_reply = before.endswith(".") and not before.endswith("..") and self.text[at] != "Z"
        return not marks_reply or self._may_pass_first()

    def _may_pass_first(self) -> bool:
        """Returns whether the first of a move number's two plies may come next in a variation."""
        return bool(self._line.moves) or self._replaced_slot() % 2 == 0

    def _replaced_slot(self) -> int:
        """Returns the slot of the move that the open variation replaces."""
        outer = self._outer[-1]
        return outer.slot + len(outer.moves) - 1

    def _read_word(self, at: i64) -> int:
        text = self.text
        move = lexicon.match_move(text, at)
        if move is not None and at in self._not_moves:
            return self._pass_over(at, move.end())
        time = lexicon.TIME_WITH_ZERO.match(text, at)
        if time is not None and self._line.numbered < len(self._line.moves):
            self._count_aside(at)
            self.note(Message("skipped a time among the moves"), at)
            return self._pass_over(at, time.end())
        is_variation = bool(self._outer)
        may_pass = is_variation and self._may_pass_first()
        end = read_number(text, at, self._line, move is not None, is_variation, may_pass)
        if end >= 0:
            return end
        if move is not None:
            written = lexicon.written_move(move[0], at)
            mark = lexicon.NOTE_MARK.match(text, move.end())
            is_whole = mark is not None or not lexicon.MOVE_TAIL.match(text, move.end())
            if is_whole and self._may_stand_here(written):
                self._add(written, move.end())
                return move.end() if mark is None else self._annotate(move.end(), mark.end())
        glyph = lexicon.GLYPH.match(text, at)
        if glyph is not None:
            return self._annotate(at, glyph.end())
        end = label_end(text, at, self._line)
        if end < 0:
            return self._read_prose(at)
        self._count_aside(at)
        self.note(Message("skipped a label before a move"), at)
        return self._pass_over(at, end)

    def _may_stand_here(self, written: Written) -> bool:
        """Returns whether a short form such as `x` or `cd4` is a move here.

        In Russian books, a last `x` means a win.
        """
        line = self._line
        if written.is_bare_capture:
            is_numbered = line.numbered >= max(0, len(line.moves) - 1)
            return is_numbered and not line.is_algebraic()
        return not (written.is_abbreviated and line.moves) or line.is_algebraic()

    def _add(self, written: Written, end: int) -> None:
        at, squares = written.offset, written.squares
        # `l9-23` is a garbled 19-23, and no move from the square l9.
        is_mixed = min(squares) < FIRST_ALGEBRAIC <= max(squares)
        if is_mixed or (0 in squares and not self._allows_zero):
            raise self._garbled(at)
        if len(squares) > limits.PATH_SQUARES:
            message = Message("a move names over {most} squares", most=limits.PATH_SQUARES)
            raise Unreadable("limit", message, at)
        if self.text[at:end] != self.written[at:end]:
            self.note(Message("read the Cyrillic letter З as the digit 3"), at)
        self._line.append(written)

    def _read_comment(self, at: i64) -> int:
        text = self.text
        close = text.find("}", at)
        if close < 0:
            raise Unreadable("syntax", Message("this comment is never closed: a }} is missing"), at)
        inner = text.find("{", at + 1, close)
        if inner >= 0:
            self._count_look_ahead(at)
            outer_close = nested_comment_end(text, at)
            if outer_close >= 0:
                self.note(Message("read a comment within a comment"), inner)
                # If a brace is a smiley's, the text after the first `}` is no comment.
                self._note_aside(close + 1, outer_close)
                close = outer_close
            elif lexicon.ANY_MOVE.search(text, at, inner):
                message = Message(
                    "this comment is not closed before the next one, and may hide moves"
                )
                raise Unreadable("syntax", message, at)
        return self._annotate(at, close + 1)

    def _annotate(self, at: i64, end: int) -> int:
        if self._annotated:
            self._line.annotations.append((len(self._line.moves), at, self.written[at:end]))
        return end

    def _pass_over(self, at: i64, end: int) -> int:
        """Keeps this text for the search for fouls, unless it is in a variation."""
        if not self._outer:
            self.passed_over.append(Passage(at, end))
        return self._annotate(at, end)

    def _note_aside(self, start: int, end: int) -> None:
        """Notes text that is an aside if the main line goes on after it."""
        if not self._outer:
            self.aside_spans.append((len(self.main.moves), start, end))

    def _open_variation(self, at: i64) -> int:
        if at in self.replies:
            self._is_in_reply = True
            return at + 1
        if len(self._outer) >= limits.NESTING:
            message = Message("variations nest more than {most} deep", most=limits.NESTING)
            raise Unreadable("limit", message, at)
        self._count_aside(at)
        variation = Line(at, self._in_full)
        self._line.variations.append((len(self._line.moves), variation))
        self._outer.append(self._line)
        self._line = variation
        return at + 1

    def _read_separator(self, at: i64) -> int:
        """Reads a sign that may part two lines of a variation: `(1. 32-27 19-23; 1. 31-26)`.

        A line that goes back to any other point is kept as a remark.
        """
        text, line = self.text, self._line
        after = skip_space(text, at + 1, len(text))
        number = lexicon.NUMBER.match(text, after)
        if number is None:
            is_next_line = line.numbered < 0 and lexicon.MOVE.match(text, after) is not None
        else:
            slot = 2 * int(number[1]) - (2 if number[2] == "." else 1)
            is_first = line.numbered == 0 and slot == line.slot
            is_next_line = is_first or slot == self._replaced_slot()
            if not is_next_line and line.numbered >= 0 and slot < line.slot + len(line.moves):
                return self._skip(after, variation_end(text, at))
        return self._open_variation(self._close_variation(at) - 1) if is_next_line else at + 1

    def _close_variation(self, at: i64) -> int:
        if self._outer:
            self._close_line(True)
            variation, self._line = self._line, self._outer.pop()
            variation.end = at + (self.text[at] == ")")
            if not self._outer:
                self._note_parenthesis(variation, at)
        elif self._is_in_reply:
            self._is_in_reply = False
        else:
            raise Unreadable("syntax", Message("this ) closes no variation"), at)
        return at + 1

    def _note_parenthesis(self, line: Line, end: int) -> None:
        """Notes a parenthesis. It is no aside if an end is in doubt, or it has a move's place."""
        text, main, start = self.text, self.main, line.offset
        has_smiley = text.endswith(_SMILEY_EYES, 0, start) or text.endswith(_SMILEY_EYES, 0, end)
        lost_its_end = _COMMENTED_PARENTHESIS.search(text, start, end) is not None
        if has_smiley or lost_its_end or main.numbered == len(main.moves):
            self.passed_over.append(Passage(start, end))
        elif not line.set_ups:
            self._note_aside(start, end)

    def _close_line(self, has_result: bool) -> None:
        """Checks the line that has ended, and remarks on any prose after its last move."""
        line = self._line
        if line.prose >= 0:
            if line.moves and line.moves[-1] >> OFFSET_SHIFT > line.prose and not self._in_full:
                raise self._garbled(line.prose)
            words = self.written[line.prose : self._prose_end(line.prose)]
            self.remarks.append(remark_on_text_after_moves(words, line.prose, has_result))
        self._plies += len(line.moves)
        if self._plies > limits.PLIES:
            message = Message("the game has more than {most:,} plies", most=limits.PLIES)
            raise Unreadable("limit", message, line.offset)

    def _is_lone_forfeit(self, at: i64) -> bool:
        """Returns whether this is a result such as `+/-`, and not an assessment after a move."""
        text = self.text
        if self.main.moves or self.main.set_ups or self._has_fen or self._outer:
            return False
        return is_forfeit(text[at : at + 3]) and skip_comments(text, at + 3, len(text)) >= len(text)

    def _read_result(self, at: i64) -> int:
        """Reads a result, and whatever follows it."""
        text = self.text
        end = result_end(text, at, len(text))
        result = text[at:end]
        if self._outer:
            return self._annotate(at, end)
        if end < len(text):
            self._count_look_ahead(at)
            prose = skip_comments(text, end, len(text))
            after = skip_prose(text, prose, len(text))
            if after < len(text) and text[after] not in "{(":
                if result == "*" and after == prose:
                    self.stars.append(at)
                    return self._annotate(at, end)  # The mark of a forced move.
                message = Message("moves follow the result {result}", result=result)
                raise Unreadable("syntax", message, after)
            if prose < after:
                self.note(Message("skipped the text after the result"), prose)
                end = self._pass_over(end, after)
        self._end_with(result, at, at + len(result))
        return end

    def _end_with(self, result: str, start: int, end: int) -> None:
        self.terminator = plain_result(result)
        self.terminator_offset, self.terminator_end = start, end

    def _read_prose(self, at: i64) -> int:
        """Skips prose between or after moves. Raises `GarbledMove` if it may hide a move."""
        line = self._line
        end = self._prose_end(at)
        words = self.text[at:end]
        if self._outer:
            if _WORD.search(words):
                return self._skip(at, variation_end(self.text, at))
        elif line.prose < 0:
            resumed = self._skip_passage(at)
            if resumed >= 0:
                return resumed
        stands_for_a_move = line.numbered == len(line.moves) and line.prose < 0
        if words[0] in "}[]" or lexicon.may_hide_a_move(words):
            raise self._garbled(at)
        if stands_for_a_move and not _ENDING_WORDS.search(words):
            raise self._garbled(at)
        if line.prose < 0:
            line.prose = at
        return self._pass_over(at, end)

    def _prose_end(self, at: int) -> int:
        match = _PROSE_END.search(self.text, at + 1)
        return len(self.text) if match is None else match.start()

    def _skip_passage(self, at: i64) -> int:
        """Skips prose if the move numbers show that it holds no played move, or returns -1."""
        line = self.main
        if line.numbered == len(line.moves) or (line.numbered < 0 and line.moves):
            return -1
        if line.gaps and line.gaps[-1].missing < 0:
            self._count_look_ahead(at)
        if self._numbers is None:
            # Most runs meet no prose, and start sooner without its patterns.
            from referee.notation.pdn.printed import MoveNumberIndex

            self._numbers = MoveNumberIndex(self.text, line.offset)
        start, end = self._numbers.passage(line, at)
        if end < 0:
            return -1
        line.take_back(start)
        if self._first_skip < 0:
            self._first_skip = start
        return self._skip(start, end)

    def _skip(self, at: int, end: int) -> int:
        self._count_aside(at)
        self.remarks.append(remark_on_text_among_moves(self.written[at:end], at))
        return self._pass_over(at, end)

    def _count_aside(self, at: i64) -> None:
        """Counts a variation, set-up or skipped remark against the limit."""
        self._asides += 1
        if self._asides > limits.PLIES:
            message = Message(
                "the game has over {most:,} variations, set-ups and remarks", most=limits.PLIES
            )
            raise Unreadable("limit", message, at)

    def _count_look_ahead(self, at: i64) -> None:
        """Counts a token that needs a long look ahead. The limit keeps reading linear in time."""
        self._look_aheads += 1
        if self._look_aheads > limits.LOOK_AHEADS:
            message = Message(
                "the game has over {most:,} result signs or braces within comments",
                most=limits.LOOK_AHEADS,
            )
            raise Unreadable("limit", message, at)

    def _garbled(self, at: i64) -> Unreadable:
        match = lexicon.WORD.match(self.written, at)
        word = "" if match is None else match[0][:40]
        message = Message(
            "cannot read {word!r} as a move; if this is a remark, put it in {{braces}}", word=word
        )
        return GarbledMove("syntax", message, at)

    def _pass_over_doubtful_text(self) -> None:
        """Passes over what only seemed to be an aside, a comment or a move number."""
        main, count = self.main, len(self.main.moves)
        holes = {gap.last for gap in main.gaps if gap.missing > 0}
        for before, start, end in self.aside_spans:
            if before >= count or before in holes:
                self.passed_over.append(Passage(start, end, is_aside=True))
        if self.passed_over:
            smileys = _BETWEEN_SMILEYS.finditer(self.text, main.offset)
            self.passed_over += [Passage(each.start(1), each.end(1)) for each in smileys]
        last = main.moves[-1] >> OFFSET_SHIFT if main.moves else -1
        for gap in main.gaps:
            # Rows of a score sheet that were left empty go up by one.
            if gap.offset > last and not (gap.first == gap.last and gap.missing == 2):
                number = lexicon.NUMBER.match(self.text, gap.offset)
                if number is not None:
                    self.passed_over.append(Passage(gap.offset, number.end()))

    def _finish(self, result_tag: str) -> None:
        if self._outer:
            message = Message("this variation is never closed: a ) is missing")
            raise Unreadable("syntax", message, self._line.offset)
        main = self.main
        if self._first_skip >= 0 and any(gap.missing < 0 for gap in main.gaps):
            message = Message(
                "there is prose among the moves, and the move numbers go back, so they do not "
                "show which moves were played; put the remarks in {{braces}}"
            )
            raise Unreadable("syntax", message, self._first_skip)
        if main.moves and not self.terminator:
            last = main.written(len(main.moves) - 1)
            if is_score(str(last), result_tag):
                main.moves.pop()
                if main.numbered == len(main.moves) and result_tag in SAYS_NOTHING:
                    self.passed_over.append(Passage(last.offset, len(self.text)))
                score = lexicon.MOVE.match(self.text, last.offset)
                assert score is not None
                self._end_with(str(last), last.offset, score.end())
                self.note(Message("read {score} as the score", score=str(last)), last.offset)
        if self.aside_spans or main.gaps or self.passed_over:
            self._pass_over_doubtful_text()
        self._close_line(self.terminator not in SAYS_NOTHING or result_tag not in SAYS_NOTHING)
