"""A legal game's moves, comments, variations and set-ups, in PDN 3.0's writing grammar."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import lru_cache
from typing import TYPE_CHECKING, Final, Literal

from attrs import frozen

from referee.games.pdn_moves import PdnMoves, renamed, shortest_form
from referee.games.plies import Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.replay import reach
from referee.judging.judge import replay_with_history
from referee.judging.judgement import Judgement
from referee.judging.results import is_conflicting
from referee.model.errors import Unreadable
from referee.model.messages import Message, and_list
from referee.notation.pdn.moves import HAS_PATH, OFFSET_SHIFT, Line, Written
from referee.notation.pdn.tags import comment, is_own_remark, own_remark
from referee.rules.geometry import Naming

if TYPE_CHECKING:
    from mypy_extensions import i64

_WIDTH: Final = 79
# The pieces at which a comment may be wrapped.
# An embedded command stays whole, and no line starts with what could open a tag or a new game.
_PIECE: Final = re.compile(r"(?:\[%[^\[\]]*\]|[^ ]| (?=\[(?!%)|0?1[.)]|[%#`]))+")
_STRENGTH: Final = re.compile(r"[!?]+|\([!?]+\)")
_STARRED: Final = re.compile(r"\*|\([!?*]*\*[!?*]*\)")
_NAG: Final = re.compile(r"\$[0-9]+")
_NAGS: Final = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
_FORCED: Final = "$7"
_HEADER_ASIDE: Final = re.compile(r"\{[^{}]*\}|[^{}\r\n]+")
_NAMES_A_SQUARE: Final = re.compile(r"\d")
_NUMBERS: Final = [f"{number}. " for number in range(200)]
# The bits of a packed move that hold its first square, its last square and its sign.
_SPELLING: Final = HAS_PATH - 1


class Paragraph:
    """Collects words, and wraps them into lines."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._column: i64 = 0
        self._opened: i64 = 0

    def add(self, word: str) -> None:
        self._make_room(len(word))
        self._parts.append(word)

    def add_numbered(self, number: str, move: str) -> None:
        self._make_room(len(number) + len(move))
        self._parts.append(number)
        self._parts.append(move)

    def add_comment(self, comment: str) -> None:
        # Broken anywhere, the end of a quoted tag could pass for a tag that has lost its bracket.
        if " " not in comment or '"]' in comment or '" ]' in comment:
            self.add(comment)
        else:
            for piece in _PIECE.findall(comment):
                self.add(piece)

    def attach(self, sign: str) -> None:
        """Add a sign with no blank before it."""
        self._parts.append(sign)
        self._column += len(sign)

    def open_variation(self) -> None:
        """The bracket is written with the first word, so an empty variation writes nothing."""
        self._opened += 1

    def close_variation(self) -> None:
        if self._opened:
            self._opened -= 1
        else:
            self.attach(")")

    def size(self) -> int:
        """A count that grows whenever something is added."""
        return len(self._parts)

    def ends_in_digit(self) -> bool:
        return self._parts[-1][-1].isdigit()

    def text(self) -> str:
        return "".join(self._parts)

    def _make_room(self, size: i64) -> None:
        size += self._opened
        if self._column == 0:
            self._column = size
        elif self._column + size < _WIDTH:
            self._parts.append(" ")
            self._column += size + 1
        else:
            self._parts.append("\n")
            self._column = size
        while self._opened:
            self._parts.append("(")
            self._opened -= 1


@frozen(kw_only=True)
class PdnStyle:
    """How to write a game. With no `notation`, it keeps its own.

    A `short` capture has its path only if it needs it, and a `full` one always. `written` drops no
    path, and is quicker than `full` if the text has them all. `strip` leaves out comments, glyphs
    and variations, but not referee's own remarks.
    """

    notation: Literal["numeric", "algebraic"] | None = None
    captures: Literal["short", "full", "written"] = "short"
    strip: bool = False


class _Aside:
    """A comment, a glyph, a variation or a set-up's FEN. `before` counts the moves before it."""

    def __init__(
        self,
        before: int,
        offset: int,
        text: str,
        variation: Line | None = None,
        is_fen: bool = False,
    ) -> None:
        self.before = before
        self.offset = offset
        self.text = text
        self.variation = variation
        self.is_fen = is_fen


def movetext(judgement: Judgement, rules: AnyRules, style: PdnStyle) -> str:
    """The game's movetext. `rules` are its own, with the square names that are to be written."""
    transcript, replay = judgement.transcript.with_annotations(), judgement.replay
    line = transcript.movetext().main
    if line.set_ups or style.captures == "full" or (line.variations and not style.strip):
        replay = replay_with_history(judgement)
    assert replay is not None
    writer = _Writer(judgement, replay, rules, style)
    for aside in transcript.header.asides():
        for words in _HEADER_ASIDE.findall(aside):
            if any(char.isalnum() for char in words):
                writer.add_remark(words.strip())
    slot = rules.first_slot(replay.start)
    if transcript.start_position() is not None:
        slot = judgement.numbering().first_slot
    writer.add_line(line, slot)
    if len(replay.moves) < len(line.moves):
        half = replay.moves.written(len(replay.moves), None).text
        ended = Message("the game ended in the middle of the capture {move}", move=half)
        writer.out.add_comment(own_remark("referee", ended))
    if is_conflicting(transcript, replay):
        tagged, ending = transcript.tags["Result"], transcript.terminator()
        conflict = Message(
            "the Result tag said {tagged}, but the moves ended with {ending}",
            tagged=tagged,
            ending=ending,
        )
        writer.out.add_comment(own_remark("referee", conflict))
    writer.out.add("*")
    return writer.out.text()


class _Speller:
    """Writes moves with the target's names for the squares, and caches those with no path."""

    def __init__(self, source: Naming, target: Naming, capture_sign: str) -> None:
        self._source = source
        self._target = target
        self._capture_sign = capture_sign
        self._known: dict[int, str] = {}

    def by_ends(self, packed: i64) -> str:
        key = packed & _SPELLING
        text = self._known.get(key)
        if text is None:
            line = Line(0)
            line.moves.append(key)
            text = self._known[key] = self.spelled(line.written(0))
        return text

    def spelled(self, move: Written) -> str:
        return str(renamed(move, self._source, self._target)).replace("x", self._capture_sign)


_speller: Final = lru_cache(maxsize=256)(_Speller)


class _Writer:
    """Writes the lines of one game.

    Some moves have no `Ply`. Either they were skimmed, and then their first and last squares
    identify them, or they follow an illegal move in a variation.
    """

    def __init__(
        self, judgement: Judgement, replay: Replay, rules: AnyRules, style: PdnStyle
    ) -> None:
        self.out = Paragraph()
        self._judgement = judgement
        self._replay = replay
        self._rules = rules
        self._strips: bool = style.strip
        self._keeps_paths: bool = style.captures != "short"
        self._speller: _Speller = _speller(
            replay.rules.naming, rules.naming, rules.book.capture_sign
        )
        self._plies: dict[int, Ply] = {}
        self._columns: tuple[str, ...] = ()
        self._ambiguous = {
            remark.ply.offset
            for remark in replay.remarks
            if remark.ply is not None and remark.rule == "ambiguous-capture"
        }
        for ply in replay.history + replay.variation_plies:
            self._plies[ply.offset] = ply

    def add_line(self, line: Line, slot: i64, is_main: bool = True) -> None:
        """Writes a line. `slot` is its first place on the score sheet: 0 is the opener's move 1."""
        out, moves, plies = self.out, line.moves, self._plies
        asides = self._asides(line)
        index: i64 = 0
        # The replay leaves out a half capture at the end of a game.
        count: i64 = len(self._replay.moves) if is_main else len(moves)
        due: i64 = asides[-1].before if asides else count + 1
        is_interrupted = True
        while True:
            while due <= index or (index >= count and asides):
                aside = asides.pop()
                due = asides[-1].before if asides else count + 1
                if aside.variation is not None:
                    is_interrupted |= self._add_variation(aside.variation, slot, index)
                elif aside.is_fen:
                    self._add_setup(aside, line)
                    slot += 1 if self._is_other_column(self._ply_at(line, index), slot) else 0
                    is_interrupted = True
                else:
                    is_interrupted |= self._add_annotation(aside.text, is_interrupted)
            if index >= count:
                return
            packed: i64 = moves[index]
            ply = plies.get(packed >> OFFSET_SHIFT) if plies else None
            if ply is not None:
                move = self._spelled(ply)
            elif packed & HAS_PATH and (self._keeps_paths or not is_main):
                move = self._speller.spelled(line.written(index))
            else:
                move = self._speller.by_ends(packed)
            number = slot // 2 + 1
            if slot & 1 == 0:
                out.add_numbered(_NUMBERS[number] if number < 200 else f"{number}. ", move)
            elif is_interrupted:
                out.add_numbered(f"{number}... ", move)
            else:
                out.add(move)
            is_interrupted = False
            slot += 1
            index += 1
            if ply is not None:
                index += ply.width - 1

    def _asides(self, line: Line) -> list[_Aside]:
        """All that stands between the moves, in reverse order."""
        asides: list[_Aside] = []
        for before, offset, text in line.annotations:
            if not self._strips or is_own_remark(text):
                asides.append(_Aside(before, offset, text))
        for before, offset, fen in line.set_ups:
            asides.append(_Aside(before, offset, fen, is_fen=True))
        if not self._strips:
            for before, variation in line.variations:
                asides.append(_Aside(before, variation.offset, "", variation))
        if self._ambiguous:
            asides += self._doubts(line)
        if len(asides) > 1:
            asides.sort(key=lambda aside: (aside.before, aside.offset), reverse=True)
        return asides

    def _ply_at(self, line: Line, index: i64) -> Ply | None:
        if index >= len(line.moves):
            return None
        return self._plies.get(line.moves[index] >> OFFSET_SHIFT)

    def _is_other_column(self, ply: Ply | None, slot: i64) -> bool:
        self._columns = self._columns or self._judgement.numbering().columns
        return ply is not None and ply.player == self._columns[slot & 1 ^ 1]

    def _add_variation(self, line: Line, slot: i64, index: i64) -> bool:
        """Writes a variation, and returns whether it had anything in it.

        It replaces the move before it, unless its first move is the other side's.
        """
        first = self._ply_at(line, 0)
        if index > 0 and (first is None or line.set_ups or self._is_other_column(first, slot)):
            slot -= 1
        size = self.out.size()
        self.out.open_variation()
        self.add_line(line, slot, False)
        self.out.close_variation()
        return self.out.size() > size

    def _add_setup(self, setup: _Aside, line: Line) -> None:
        """Writes a set-up as the replay understood it. One that names no square is a null move."""
        fen = setup.text
        position = "".join(fen.upper().split())
        is_last = (
            line.set_ups[bisect_left(line.set_ups, (setup.before + 1,)) - 1][1] == setup.offset
        )
        following = self._ply_at(line, setup.before) if is_last else None
        if _NAMES_A_SQUARE.search(fen):
            try:
                state = self._replay.rules.start(fen) if following is None else following.before
                position = self._rules.position(state)
            except Unreadable:
                # It comes after an illegal move in a variation, and so was never read.
                self.out.add_comment(comment(f"FEN {fen}"))
                return
        self.out.add(f'/FEN "{position}"/')

    def _add_annotation(self, text: str, is_interrupted: bool) -> bool:
        """Writes a comment or a glyph. Returns whether the next move needs its number again."""
        if text[0] == "{":
            return self.add_remark(text)
        if _STARRED.fullmatch(text):
            strength = text.replace("*", "")
            if _STRENGTH.fullmatch(strength):
                self._add_annotation(strength, is_interrupted)
            self.out.add(_FORCED)
        elif _STRENGTH.fullmatch(text) and not is_interrupted and self.out.ends_in_digit():
            self.out.attach(text)
            return False
        elif text in _NAGS or _NAG.fullmatch(text):
            self.out.add(_NAGS.get(text, text))
        else:
            return self.add_remark(text)
        return True

    def add_remark(self, text: str) -> bool:
        """Writes the text as a comment, unless it is stripped or empty. Returns whether it did."""
        if self._strips and not is_own_remark(text):
            return False
        is_braced = text[0] == "{" and text[-1] == "}"
        braced = comment(text[1:-1] if is_braced else text.lstrip("%#") or text)
        if braced == "{}":
            return False
        self.out.add_comment(braced)
        return True

    def _spelled(self, ply: Ply) -> str:
        rules = self._replay.rules
        move: Written = rules.parse(rules.spell(ply.before, ply.exact))
        if move.sign == "x" and not self._keeps_paths:
            move = shortest_form(rules, ply.before, move)
        return self._speller.spelled(move)

    def _doubts(self, line: Line) -> list[_Aside]:
        doubts: list[_Aside] = []
        for index in range(len(line.moves)):
            ply = self._ply_at(line, index)
            if ply is not None and ply.offset in self._ambiguous:
                following = index + ply.width
                doubt = self._doubt(ply, line, following)
                if doubt:
                    # It goes after the move's own glyphs, and before any variation or set-up.
                    glyphs = [
                        offset
                        for before, offset, text in line.annotations
                        if before == following and _STRENGTH.fullmatch(text)
                    ]
                    doubts.append(_Aside(following, max([ply.offset, *glyphs[:1]]) + 1, doubt))
        return doubts

    def _doubt(self, ply: Ply, line: Line, following: i64) -> str:
        """A remark, if neither the written move nor the later ones show which move it was."""
        rules, moves = self._replay.rules, self._replay.moves
        assert isinstance(moves, PdnMoves)
        sequence = moves.variation(line)
        stop = min([len(line.moves), *[at for at, _, _ in line.set_ups if at >= following]])
        furthest = reach(rules, sequence, ply.after, following, stop)
        others = [
            self._speller.spelled(move)
            for move, after in rules.successors(ply.before, ply.move)
            if after != ply.after and reach(rules, sequence, after, following, stop) >= furthest
        ]
        if not others:
            return ""
        doubt = Message(
            "the record has {move}, which fits {others} too", move=ply.text, others=and_list(others)
        )
        return own_remark("referee", doubt)
