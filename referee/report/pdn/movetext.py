"""Writes a game's moves, comments, variations and set-ups in PDN 3.0's writing grammar."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Final, Literal

from attrs import frozen

from referee.games.pdn_moves import PdnMoves, rename_squares, shortest_form
from referee.games.plies import Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.replay import find_first_foul
from referee.judging.judge import replay_with_history
from referee.judging.judgement import Judgement
from referee.judging.results import is_conflicting
from referee.model.errors import Unreadable
from referee.model.messages import Message, and_list
from referee.model.numbering import Numbering
from referee.notation.entries import Entry, EntryKind
from referee.notation.pdn.moves import HAS_PATH, OFFSET_SHIFT, Line, Written
from referee.notation.pdn.tags import format_comment, format_own_comment, is_own_comment
from referee.rules.geometry import Naming

if TYPE_CHECKING:
    from mypy_extensions import i64

_WIDTH: Final = 79
# A comment may be wrapped between these pieces. An embedded command stays whole, and no line starts
# with what could open a tag or a new game.
_PIECE: Final = re.compile(r"(?:\[%[^\[\]]*\]|[^ ]| (?=\[(?!%)|0?1[.)]|[%#`]))+")
_STRENGTH: Final = re.compile(r"[!?]+|\([!?]+\)")
_STARRED: Final = re.compile(r"\*|\([!?*]*\*[!?*]*\)")
_NAG: Final = re.compile(r"\$[0-9]+")
_NAGS: Final = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
_FORCED: Final = "$7"
_NAMES_A_SQUARE: Final = re.compile(r"\d")
_NUMBERS: Final = [f"{number}. " for number in range(200)]
# These bits of a packed move hold its first square, its last square and its sign.
_SPELLING: Final = HAS_PATH - 1


class Paragraph:
    """A text that is built word by word, and wrapped into lines."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._column: i64 = 0
        self._opened: i64 = 0

    def add(self, word: str) -> None:
        self._make_room(len(word))
        self._parts.append(word)

    def add_move(self, move: str, slot: i64, is_interrupted: bool) -> None:
        """Adds a move with the number of its slot. A reply has one only after an interruption."""
        if slot & 1 and not is_interrupted:
            self.add(move)
            return
        count = slot // 2 + 1
        number = f"{count}... " if slot & 1 else _NUMBERS[count] if count < 200 else f"{count}. "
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
        """Adds a sign with no blank before it."""
        self._parts.append(sign)
        self._column += len(sign)

    def open_variation(self) -> None:
        """Opens a variation. Its bracket waits for a first word, so an empty one writes nothing."""
        self._opened += 1

    def close_variation(self) -> None:
        if self._opened:
            self._opened -= 1
        else:
            self.attach(")")

    def size(self) -> int:
        """Returns a count that grows whenever something is added."""
        return len(self._parts)

    def ends_in_digit(self) -> bool:
        return self._parts[-1][-1].isdigit()

    def text(self) -> str:
        return "".join(self._parts)

    def _make_room(self, size: i64) -> None:
        """Writes the blank or line end before a word of this size, and any waiting brackets."""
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
    """The options for writing a game. With no `notation`, the game keeps its own.

    A `short` capture has its path only if it needs it, and a `full` one always. `written` drops no
    path, and is quicker than `full` if the text has them all. `strip` leaves out comments, glyphs
    and variations, but not referee's own remarks.
    """

    notation: Literal["numeric", "algebraic"] | None = None
    captures: Literal["short", "full", "written"] = "short"
    strip: bool = False


def movetext(
    judgement: Judgement, rules: AnyRules, style: PdnStyle, standing: Sequence[Ply] | None = None
) -> str:
    """Returns the game's movetext. `rules` have the square names that are to be written.

    For a game with a foul, `standing` has the plies that stand after the ruling.
    """
    transcript, replay = judgement.transcript.with_annotations(), judgement.replay
    line = transcript.movetext().main
    has_other_lines = bool(line.set_ups or (line.variations and not style.strip))
    if has_other_lines or style.captures == "full":
        replay = replay_with_history(judgement)
    assert replay is not None
    writer = _Writer(replay, rules, style, standing)
    if has_other_lines or standing is not None or writer.ambiguous or transcript.header.asides():
        writer.add_main_line(judgement.entries(), judgement.numbering(), transcript.header.body)
    else:
        # Most games are one line of moves and comments, for which entries would double the time.
        has_fen = transcript.start_position() is not None
        slot = judgement.numbering().first_slot if has_fen else rules.first_slot(replay.start)
        writer.add_plain_line(line, slot)
    if len(replay.moves) < len(line.moves):
        half = replay.moves.written(len(replay.moves), None).text
        writer.explain(Message("the game ended in the middle of the capture {move}", move=half))
    if is_conflicting(transcript, replay):
        conflict = Message(
            "the Result tag said {tagged}, but the moves ended with {ending}",
            tagged=transcript.tags["Result"],
            ending=transcript.terminator(),
        )
        writer.explain(conflict)
    writer.out.add("*")
    return writer.out.text()


class _MoveWriter:
    """Writes moves with the target's names for the squares, and caches those with no path."""

    def __init__(self, source: Naming, target: Naming, capture_sign: str) -> None:
        self._source = source
        self._target = target
        self._capture_sign = capture_sign
        self._known: dict[int, str] = {}

    def spell_ends(self, packed: i64) -> str:
        """Returns the text of a packed move with only its first and last squares."""
        key = packed & _SPELLING
        text = self._known.get(key)
        if text is None:
            line = Line(0)
            line.moves.append(key)
            text = self._known[key] = self.spell_move(line.written(0))
        return text

    def spell_move(self, move: Written) -> str:
        return str(rename_squares(move, self._source, self._target)).replace(
            "x", self._capture_sign
        )


_speller: Final = lru_cache(maxsize=256)(_MoveWriter)


class _LineProgress:
    """The point that the writing of one line has reached.

    `slot` is the last move's place on the score sheet, and `due` the next move's, or -1 after a
    set-up. `shift` corrects the entries' numbers where they jump with no move missing.
    """

    def __init__(self, due: int, shift: int) -> None:
        self.slot = due
        self.due = due
        self.shift = shift
        self.is_interrupted = True


class _Writer:
    """Writes the lines of one game.

    Some moves have no `Ply`. Either they were skimmed, and then their first and last squares
    identify them, or they follow an illegal move in a variation, and are written as they stand.
    """

    def __init__(
        self, replay: Replay, rules: AnyRules, style: PdnStyle, standing: Sequence[Ply] | None
    ) -> None:
        self.out = Paragraph()
        self.ambiguous = {
            remark.ply.offset
            for remark in replay.remarks
            if remark.ply is not None and remark.rule == "ambiguous-capture"
        }
        self._replay = replay
        self._rules = rules
        self._strips: bool = style.strip
        self._keeps_paths: bool = style.captures != "short"
        self._speller: _MoveWriter = _speller(
            replay.rules.naming, rules.naming, rules.book.capture_sign
        )
        self._columns: tuple[str, ...] = ()
        self._plies: dict[int, Ply] = {}
        for ply in (*replay.history, *replay.variation_plies, *(standing or ())):
            self._plies[ply.offset] = ply
        # This counts the main line's written moves that were played. A last half capture was not.
        self._played: int = len(replay.moves)
        if standing is not None:
            self._played = sum([ply.width for ply in standing])

    def explain(self, words: Message) -> None:
        """Adds a comment of referee's own, which `strip` keeps."""
        self.out.add_comment(format_own_comment("referee", words))

    def add_plain_line(self, line: Line, slot: i64) -> None:
        """Writes a main line of moves, marks and comments, straight from its packed form."""
        out, moves, plies = self.out, line.moves, self._plies
        annotations = sorted(line.annotations, reverse=True)
        index: i64 = 0
        count: i64 = self._played
        while True:
            is_interrupted = index == 0
            while annotations and (index >= count or annotations[-1][0] <= index):
                is_interrupted |= self._add_annotation(annotations.pop()[2], is_interrupted)
            if index >= count:
                return
            packed: i64 = moves[index]
            ply = plies.get(packed >> OFFSET_SHIFT) if plies else None
            if ply is not None:
                move = self._spell_ply(ply)
            elif packed & HAS_PATH and self._keeps_paths:
                move = self._speller.spell_move(line.written(index))
            else:
                move = self._speller.spell_ends(packed)
            out.add_move(move, slot, is_interrupted)
            slot += 1
            index += 1 if ply is None else ply.width

    def add_main_line(self, entries: list[Entry], numbering: Numbering, body: int) -> None:
        """Writes a game's entries. `body` is the offset at which its tags end."""
        self._columns = numbering.columns
        entries = [
            entry
            for entry in _split_jumps(entries)
            if entry.start >= body or any(char.isalnum() for char in entry.text)
        ]
        moves = [at for at, entry in enumerate(entries) if entry.kind is EntryKind.MOVE]
        end = moves[self._played] if self._played < len(moves) else len(entries)
        self._add_line(entries[:end], _LineProgress(numbering.first_slot, 0), True)
        if void := [entries[at].text for at in moves[self._played : len(self._replay.moves)]]:
            self.explain(Message("the ruling leaves out {moves}", moves=" ".join(void)))
        for entry in entries[end:]:
            if entry.kind not in (EntryKind.MOVE, EntryKind.MARK, EntryKind.RESULT):
                self.add_remark(entry.text)

    def _add_line(self, entries: list[Entry], place: _LineProgress, is_main: bool) -> None:
        """Writes the entries of the main line or of a variation."""
        jumps, follows_foul = 0, False
        # A remark on a move follows the move's own mark.
        doubt: Message | None = None
        for at, entry in enumerate(entries):
            kind = entry.kind
            if doubt is not None and not _STRENGTH.fullmatch(entry.text):
                self.explain(doubt)
                doubt, place.is_interrupted = None, True
            if kind is EntryKind.MOVE and jumps:
                jumps -= 1
            elif kind is EntryKind.MOVE:
                ply = self._ply_of(entry)
                self._add_move(entry, ply, place, is_main)
                follows_foul = ply is not None and ply.exact is None
                if ply is not None:
                    jumps = ply.width - 1
                    if ply.exact is None:
                        self._add_position_after_foul(ply, _next_in_play(entries, at + jumps))
                    elif ply.offset in self.ambiguous:
                        doubt = self._describe_ambiguity(ply, entries[at + ply.width :])
            elif kind is EntryKind.SET_UP:
                self._add_setup(entry.value, _next_in_play(entries, at))
                place.due, place.is_interrupted = -1, True
            elif follows_foul and kind in (EntryKind.MARK, EntryKind.VARIATION):
                self.add_remark(entry.text)  # Else it would belong to the move before the foul.
            elif kind is EntryKind.VARIATION:
                place.is_interrupted |= not self._strips and self._add_variation(entry, place)
            elif not (is_main and kind is EntryKind.RESULT):
                place.is_interrupted |= self._add_annotation(entry.text, place.is_interrupted)
        if doubt is not None:
            self.explain(doubt)

    def _keeps(self, text: str) -> bool:
        """Returns whether this comment or glyph is to be written."""
        return is_own_comment(text) if self._strips else bool(text)

    def _ply_of(self, entry: Entry | None) -> Ply | None:
        return None if entry is None or entry.move is None else self._plies.get(entry.move.offset)

    def _add_move(self, entry: Entry, ply: Ply | None, place: _LineProgress, is_main: bool) -> None:
        """Writes a move with its number. One that was never replayed keeps the number it had."""
        assert entry.move is not None
        is_replayed, label = is_main or ply is not None, entry.label
        written = entry if is_replayed or label is None else label
        numbered = 2 * (written.number - 1) + written.column
        slot = max(0, numbered + place.shift)
        if place.due >= 0 and (is_replayed or label is None):
            slot = place.due
        if ply is not None and ply.player == self._columns[slot & 1 ^ 1]:
            slot += 1
        is_interrupted = place.is_interrupted or slot != place.due
        place.slot, place.due, place.is_interrupted = slot, slot + 1, False
        if is_replayed:
            place.shift = slot - numbered
        if ply is not None and ply.exact is None:
            self.explain(Message("{move} was played, which is illegal", move=ply.text))
            place.is_interrupted = True
        elif ply is not None:
            self.out.add_move(self._spell_ply(ply), slot, is_interrupted)
        elif is_main and not self._keeps_paths:
            squares = entry.move.squares
            ends = Written([squares[0], squares[-1]], entry.move.sign)
            self.out.add_move(self._speller.spell_move(ends), slot, is_interrupted)
        else:
            self.out.add_move(self._speller.spell_move(entry.move), slot, is_interrupted)

    def _add_position_after_foul(self, foul: Ply, following: Entry | None) -> None:
        """Writes the position that a foul left, unless the record gives one itself."""
        if following is None or following.kind is not EntryKind.SET_UP:
            self.out.add(f'/FEN "{self._rules.position(foul.after)}"/')

    def _add_variation(self, variation: Entry, outer: _LineProgress) -> bool:
        """Writes a variation, and returns whether it had anything in it."""
        size = self.out.size()
        self.out.open_variation()
        entries = _split_jumps(variation.entries)
        self._add_line(entries, _LineProgress(outer.slot, outer.shift), False)
        self.out.close_variation()
        return self.out.size() > size

    def _add_setup(self, fen: str, following: Entry | None) -> None:
        """Writes a set-up as the replay understood it. One that names no square is a null move."""
        position = "".join(fen.upper().split())
        if _NAMES_A_SQUARE.search(fen):
            ply = self._ply_of(following)
            try:
                state = self._replay.rules.start(fen) if ply is None else ply.before
                position = self._rules.position(state)
            except Unreadable:
                # It comes after an illegal move in a variation, and so was never read.
                self.out.add_comment(format_comment(f"FEN {fen}"))
                return
        self.out.add(f'/FEN "{position}"/')

    def _add_annotation(self, text: str, is_interrupted: bool) -> bool:
        """Writes a comment or a glyph. Returns whether the next move needs its number again."""
        if text.startswith("{") or not self._keeps(text):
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
        if not self._keeps(text):
            return False
        is_braced = text[0] == "{" and text[-1] == "}"
        braced = format_comment(text[1:-1] if is_braced else text.lstrip("%#") or text)
        if braced == "{}":
            return False
        self.out.add_comment(braced)
        return True

    def _spell_ply(self, ply: Ply) -> str:
        rules = self._replay.rules
        move: Written = rules.parse(rules.spell(ply.before, ply.exact))
        if move.sign == "x" and not self._keeps_paths:
            move = shortest_form(rules, ply.before, move)
        return self._speller.spell_move(move)

    def _describe_ambiguity(self, ply: Ply, later: list[Entry]) -> Message | None:
        """Returns a remark on an ambiguous capture, unless the later moves show which it was."""
        rules, moves, line = self._replay.rules, self._replay.moves, Line(0)
        assert isinstance(moves, PdnMoves)
        for entry in later:
            if entry.kind is EntryKind.SET_UP:
                break
            if entry.move is not None:
                line.append(entry.move)
        sequence, stop = moves.variation(line), len(line.moves)
        furthest = find_first_foul(rules, sequence, ply.after, 0, stop)
        others = [
            self._speller.spell_move(move)
            for move, after in rules.successors(ply.before, ply.move)
            if after != ply.after and find_first_foul(rules, sequence, after, 0, stop) >= furthest
        ]
        if not others:
            return None
        return Message(
            "the record has {move}, which fits {others} too", move=ply.text, others=and_list(others)
        )


def _split_jumps(entries: Sequence[Entry]) -> list[Entry]:
    """Splits each capture that is written jump by jump. The replay says which jumps are a ply."""
    parted: list[Entry] = []
    for entry in entries:
        if entry.kind is EntryKind.MOVE and entry.entries:
            parted += [entry._replace(move=jump.move, text=jump.text) for jump in entry.entries]
        else:
            parted.append(entry)
    return parted


def _next_in_play(entries: list[Entry], at: int) -> Entry | None:
    """Returns the first move or set-up after the entry at this index."""
    for index in range(at + 1, len(entries)):
        if entries[index].kind in (EntryKind.MOVE, EntryKind.SET_UP):
            return entries[index]
    return None
