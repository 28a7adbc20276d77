"""A game prepared for correction: its moves, its holes, and the edits to its text."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, takewhile
from typing import Any

from attrs import evolve

from referee.games.pdn_moves import rename_squares, shortest_form
from referee.games.plies import Replay
from referee.games.protocol import AnyRules
from referee.judging.detection import FileStart
from referee.judging.judge import explain_game, prove_game, replay_game
from referee.judging.judgement import Judgement
from referee.model.deadline import check_time
from referee.model.errors import Unreadable
from referee.model.kinds import Form, Prove, Severity, Status
from referee.model.messages import Message, Words
from referee.model.numbering import Numbering
from referee.model.patterns import pattern
from referee.model.repairs import Edit, Repair
from referee.notation.entries import Entry, EntryKind, Replacement
from referee.notation.files.records import Record
from referee.notation.pdn.lexicon import LINE_BREAK, parse_move
from referee.notation.pdn.moves import ANY_SQUARE, FromZero, Written, code_name, codes_named
from referee.notation.pdn.tags import format_comment, format_own_comment
from referee.notation.transcript import Transcript
from referee.repairs import slips
from referee.repairs.search import (
    Change,
    Correction,
    Corrections,
    WrittenGame,
    changes_of,
    total_cost,
)

_MOST_GARBLED = 50
_BETWEEN_SQUARES = pattern(r"(?i)(?<=\d)[^\da-lасез]+")
_LEADING_ZERO = pattern(r"(?<!\d)0\d")


def judge_rewritten(
    judgement: Judgement, text: str, history: bool = True, prove: Prove = Prove.NONE
) -> Judgement:
    """Judges an edited text in this game's place, under the same rules and square numbers."""
    return prove_game(explain_game(_replay_rewritten(judgement, text, history, prove)))


def _replay_rewritten(judgement: Judgement, text: str, history: bool, prove: Prove) -> Judgement:
    """Runs only the replay stage of `judge_rewritten`."""
    settings = evolve(judgement.settings, prove=prove)
    if judgement.book is not None:
        settings = settings.under(judgement.book)
    transcript = Transcript(Record(text, *judgement.record.fields()[1:5]), annotated=True)
    if judgement.transcript.from_zero is not None:
        transcript = transcript.counted_from_zero(judgement.transcript.from_zero)
    return replay_game(transcript, settings, FileStart(), judgement.file, history=history)


def blank_out_gaps(judgement: Judgement) -> Judgement:
    """Judges the game with each garbled move blanked out. Every offset stays as it was."""
    replay = judgement.replay
    if replay is not None and len(replay.history) < replay.plies:
        judgement = judge_rewritten(judgement, judgement.record.text)
    # Some moves prove to be garbled only when the replay gets to them.
    for _ in range(_MOST_GARBLED):
        if (text := _blank_garbled_moves(judgement)) == judgement.record.text:
            break
        judgement = judge_rewritten(judgement, text)
    return judgement


def _blank_garbled_moves(judgement: Judgement) -> str:
    """Returns the game's text with each garbled move overwritten by `?` or by spaces."""
    text, is_pdn = judgement.record.text, judgement.transcript.form is Form.PDN
    try:
        entries = judgement.entries()
    except Unreadable:
        return text
    garbled = judgement.find_garbled_move()
    for entry in entries:
        is_gap = entry.kind is EntryKind.GAP or (entry.is_ply and entry.start == garbled)
        if is_gap and (not is_pdn or any(char.isalnum() for char in entry.text)):
            # In a move list, a number that is left alone on its line would be garbled too.
            start = entry.label.start if entry.label and not is_pdn else entry.start
            text = text[:start] + ("?" if is_pdn else " ") * (entry.end - start) + text[entry.end :]
    return text


def _write_repair_comment(was: str | None, now: str | None) -> str:
    """Returns the `{repair: ...}` comment for a move that is put in, taken out or changed."""
    if was is None:
        return format_own_comment("repair", Message("put in"))
    if now is None:
        return format_own_comment("repair", Message("took out {move}", move=was))
    return format_own_comment("repair", Message("was {move}", move=was))


class Draft(ABC):
    """A game to which corrections can be applied.

    `written` is the game as it stands, and `legible` the same with its gaps blanked out. `holes`
    and `gaps` are keyed by the index of a move: `holes` gives how many plies may be missing before
    it, and `gaps` the entries that stand for them.
    """

    def __init__(self, written: Judgement, legible: Judgement, replay: Replay) -> None:
        self.written = written
        self.legible = legible
        self.replay = replay
        self.start = replay.start
        self.first_ply = 1
        # A set-up cuts the game in parts, and no correction reaches across it.
        moves = replay.moves
        earlier = [index for index in moves.set_ups() if index <= replay.reached]
        first = max(earlier, default=0)
        stop = min(
            (index for index in moves.set_ups() if index > replay.reached), default=len(moves)
        )
        if earlier:
            offset = moves.written(first, None).offset
            played = [ply for ply in replay.history if ply.offset < offset]
            self.first_ply += len(played)
            before = played[-1].after if played else replay.start
            self.start = moves.set_up(first, len(played), before)[0]
        self.game = WrittenGame(replay, first, stop, self.spell_like)
        self.entries = self._list_entries()
        self.moves = _entries_of_moves(self.entries, self.game.spans)
        self._starts = [move.start for move in self.moves]
        self.holes: dict[int, int] = {}
        self.gaps: dict[int, list[Entry]] = {}
        self._find_holes()

    @abstractmethod
    def spell_like(self, state: Any, move: Any, like: str) -> str:
        """Writes an exact move as fully as the written move `like`."""

    @abstractmethod
    def key(self, index: int) -> tuple[object, object]:
        """Returns the `key` and `detail` by which the moves of two sheets are matched."""

    @abstractmethod
    def _list_entries(self) -> list[Entry]: ...

    @abstractmethod
    def _make_insertion(self, index: int, words: str, gap: Entry | None) -> Replacement:
        """Returns the edit that puts in a move which has no place in the text."""

    def _write_as_on_sheet(self, move: str, index: int) -> str:
        """Returns the move in the style of the sheet's moves near `index`."""
        return move

    def rename_squares(self, move: Any, rules: AnyRules) -> Any:
        """Converts a move from the square names of `rules` to those of this text."""
        return move

    def fails_at_a_gap(self) -> bool:
        """Returns whether the replay may have stopped at a missing move, and not at a foul."""
        fault = self.replay.fault
        is_blanked = self.legible.record.text != self.written.record.text
        is_missed = fault is not None and fault.severity is Severity.ERROR
        return bool(self.holes) and (is_blanked or is_missed)

    def text_of(self, entry: Entry) -> str:
        """Returns what the sheet has for a move or a gap, even if that was blanked out."""
        is_gap = entry.kind is EntryKind.GAP
        return self.written.record.text[entry.start : entry.end] if is_gap else entry.text

    def comments(self) -> dict[int, list[str]]:
        """Returns the comments that follow each move, by its index."""
        found: dict[int, list[str]] = {}
        for entry in self.entries:
            if entry.text.startswith("{") and entry.start >= self.legible.transcript.header.body:
                index = max(0, self._index_at(entry.start) - 1)
                found.setdefault(index, []).append(format_comment(entry.text[1:].removesuffix("}")))
        return found

    def _index_at(self, offset: int) -> int:
        """Returns the index of the first move that starts at this offset or later."""
        return bisect_left(self._starts, offset)

    def _find_holes(self) -> None:
        """Fills in `gaps` and `holes` from the entries."""
        for gap in (entry for entry in self.entries if entry.kind is EntryKind.GAP):
            index = self._index_at(gap.start)
            self.gaps.setdefault(index, []).append(gap)
            self.holes[index] = max(self.holes.get(index, 0), gap.plies)
            # The numbers show that one ply is missing, but not whether it is White's or Black's.
            if not gap.text and gap.plies == 1 and index and self.moves[index - 1].label:
                self.holes.setdefault(index - 1, 1)

    def list_conflict_corrections(self) -> list[Corrections]:
        """Returns each change to one of the lines that contradict each other, likeliest first."""
        fault = self.replay.fault
        assert fault is not None and fault.ply is not None
        plies = [
            p
            for p in (*self.replay.history, fault.ply)
            if p.offset in fault.conflict or p is fault.ply
        ]
        rests = {ply.text.partition(" -> ")[2] for ply in plies} - {""}
        trials: list[Corrections] = []
        for ply in plies:
            texts = {text for text, _ in self.game.spell_legal_moves(ply.before, ply.text)}
            texts |= {f"{ply.text.partition(' -> ')[0]} -> {rest}" for rest in rests}
            for now in sorted(texts - {ply.text}):
                slip = slips.classify_slip(ply.text, now, None)
                trials.append((Correction(slip, (Change(ply.number - 1, now),)),))
        return sorted(trials, key=total_cost)

    def is_sound(self, corrections: Corrections) -> bool:
        """Returns whether the corrected text is legal when replayed afresh. Raises `OutOfTime`."""
        check_time()
        if self._passes_over_a_gap(corrections):
            return False
        trial = _replay_rewritten(self.legible, self.repair(corrections).text, False, Prove.NONE)
        if trial.status is not Status.LEGAL:
            check_time()  # Z3 may have been cut short.
        return trial.status is Status.LEGAL

    def _passes_over_a_gap(self, corrections: Corrections) -> bool:
        """Returns whether the corrections leave a `?` unfilled, and change the move after it."""
        changes = changes_of(corrections)
        filled = {change.index_ for change in changes if change.is_insertion}
        gaps = (
            gap for c in changes if c.index_ not in filled for gap in self.gaps.get(c.index_, ())
        )
        return any(gap.text for gap in gaps)

    def repair(self, corrections: Corrections) -> Repair:
        """Applies the corrections to the text, with a comment at each."""
        edits: list[Edit] = []
        replacements: list[Replacement] = []
        shift = 0
        for index, changes in groupby(changes_of(corrections), lambda change: change.index_):
            gaps = self.gaps.get(index, [])
            marked = [gap for gap in gaps if gap.text]
            unmarked = next((gap for gap in gaps if not gap.text), None)
            inserted = 0
            for _, now, is_insertion in changes:
                ply, was = self.first_ply + index + shift, None
                spelling = None if now is None else self._write_as_on_sheet(now, index)
                if is_insertion and not marked:
                    words = f"{spelling} {_write_repair_comment(None, now)}"
                    replacements.append(self._make_insertion(index, words, unmarked))
                    place = self._describe_place(unmarked or self.moves[index], inserted, ply)
                    inserted += 1
                else:
                    entry = marked.pop(0) if is_insertion else self.moves[index]
                    was = self.text_of(entry) if is_insertion else self.game.texts[index]
                    replacements += self._replace(entry, spelling)
                    place = self._describe_place(entry, 0, ply)
                edits.append(Edit(ply=ply, place=place, was=was, now=now))
                shift += 1 if is_insertion else -1 if now is None else 0
        return Repair(
            edits=tuple(edits),
            slip_words=tuple(c.slip.words for c in corrections),
            text=self.written.transcript.edited(replacements),
        )

    def _replace(self, entry: Entry, spelling: str | None) -> Iterator[Replacement]:
        """Yields the edits that change or remove a move. The comment goes after its marks."""
        note = _write_repair_comment(self.text_of(entry), spelling)
        following = (other for other in self.entries if other.start >= entry.end)
        marks = list(takewhile(lambda other: other.kind is EntryKind.MARK, following))
        if spelling is None:
            yield Replacement(entry.start, entry.end, note)
        elif marks:
            yield Replacement(entry.start, entry.end, spelling)
            yield Replacement(marks[-1].end, marks[-1].end, f" {note}")
        else:
            yield Replacement(entry.start, entry.end, f"{spelling} {note}")

    def _describe_place(self, entry: Entry, later: int, ply: int) -> Words:
        """Returns where on the sheet the entry is, or the move that is `later` plies after it."""
        columns = self._columns
        if not columns:
            return Numbering().place(ply)
        return Numbering(2 * (entry.number - 1) + entry.column, columns).place(1 + later)

    @cached_property
    def _columns(self) -> tuple[str, ...]:
        return self.legible.numbering().columns


def _entries_of_moves(entries: list[Entry], spans: list[tuple[int, int]]) -> list[Entry]:
    """Returns an entry for each move as the replay takes it, which may join several jumps."""
    tokens = [
        token._replace(number=entry.number, column=entry.column, label=entry.label)
        for entry in entries
        if entry.kind is EntryKind.MOVE
        for token in entry.entries or (entry,)
    ]
    ends = [token.end for token in tokens]
    return [
        _join_tokens(tokens[bisect_right(ends, first) : bisect_right(ends, last) + 1])
        for first, last in spans
    ]


def _join_tokens(tokens: list[Entry]) -> Entry:
    """Returns one entry for the tokens of one move."""
    if len(tokens) == 1:
        return tokens[0]
    text = " ".join(token.text for token in tokens)
    return tokens[0]._replace(end=tokens[-1].end, text=text, entries=tuple(tokens))


def _write_like(move: Written, models: Sequence[Entry], from_zero: FromZero | None) -> str:
    """Returns the move with the sign, case, zeros and square numbers that the `models` have.

    The models are the sheet's moves, the nearest first. Abbreviated ones show no style.
    """
    if move.is_abbreviated:
        return str(move)
    tokens = (token for model in models for token in model.entries or (model,))
    whole = [(t.text, t.move.sign) for t in tokens if t.move and not t.move.is_abbreviated]
    text = next((text for text, sign in whole if sign in (move.sign, "")), str(move))
    between = _BETWEEN_SQUARES.search(text)
    sign = "" if between is None else between[0]
    codes = move.squares
    if from_zero is not None and move.is_numeric:
        written = {from_zero.usual(code): code for code in range(ANY_SQUARE)}
        codes = [written[code] for code in codes]
    is_padded = not sign or any(_LEADING_ZERO.search(text) for text, _ in whole)
    names = [code_name(code).zfill(2 if is_padded else 1) for code in codes]
    return sign.join(name.upper() if text[0].isupper() else name for name in names)


class PdnDraft(Draft):
    """The draft of a game in PDN."""

    def spell_like(self, state: Any, move: Any, like: str) -> str:
        return str(move if like.count("x") > 1 else shortest_form(self.replay.rules, state, move))

    def key(self, index: int) -> tuple[object, object]:
        """Returns the starting file and last cell as the key, and the starting cell as detail."""
        move, naming = self.game.moves[index], self.replay.rules.naming
        assert naming is not None
        starts = [naming.cells[code] for code in codes_named(move.squares[0])]
        start, end = max(starts), naming.cells[move.squares[-1]]
        if min(start, end) < 0:
            return self.game.texts[index], None
        return (naming.grid.places[start][0], end), None if move.is_abbreviated else start

    def rename_squares(self, move: Any, rules: AnyRules) -> Any:
        source, target = rules.naming, self.replay.rules.naming
        assert source is not None and target is not None
        return rename_squares(move, source, target)

    def _list_entries(self) -> list[Entry]:
        return self.legible.entries()

    def _write_as_on_sheet(self, move: str, index: int) -> str:
        written = parse_move(move)
        if written is None:
            return move
        models = [*self.moves[index:], *self.moves[:index]]
        return _write_like(written, models, self.legible.transcript.from_zero)

    def _make_insertion(self, index: int, words: str, gap: Entry | None) -> Replacement:
        """Puts the move where the numbers miss one, or else right before the move at `index`."""
        at = (gap or self.moves[index]).start
        before = [entry for entry in self.entries if entry.start < at]
        if gap is not None and before and before[-1].kind is EntryKind.MOVE:
            return Replacement(before[-1].end, before[-1].end, f" {words}")
        return Replacement(at, at, f"{words} ")


class ListDraft(Draft):
    """The draft of a game that is written as a move list."""

    def spell_like(self, state: Any, move: Any, like: str) -> str:
        text = self.replay.rules.spell(state, move)
        return text if "->" in like else text.partition(" -> ")[0]

    def key(self, index: int) -> tuple[object, object]:
        event, _, landing = self.game.texts[index].partition(" -> ")
        return event, landing or None

    def _list_entries(self) -> list[Entry]:
        """Returns the entries of the written text, since a line that is blanked out has none."""
        text = self.legible.record.text
        return [
            entry if text[entry.start : entry.end].strip() else entry._replace(kind=EntryKind.GAP)
            for entry in self.written.entries()
        ]

    def _make_insertion(self, index: int, words: str, gap: Entry | None) -> Replacement:
        move = self.moves[index]
        at = (move.label or move).start
        line_break = LINE_BREAK.search(self.written.record.text)
        return Replacement(at, at, words + (line_break[0] if line_break else "\n"))


def draft_of(written: Judgement, legible: Judgement) -> Draft:
    """Returns the draft of a game. `legible` comes from `blank_out_gaps`, and has a replay."""
    replay = legible.replay
    assert replay is not None
    kind = PdnDraft if replay.rules.book.FORM is Form.PDN else ListDraft
    return kind(written, legible, replay)
