"""A game's text prepared for correction: its moves, its holes, and the corrected text."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from typing import Any

from attrs import evolve

from referee.games.pdn_moves import renamed, shortest_form
from referee.games.plies import Replay
from referee.games.protocol import AnyRules
from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.model.deadline import check_time
from referee.model.kinds import Form, Prove, Severity, Status
from referee.model.messages import Message
from referee.model.repairs import Edit, Repair
from referee.notation.files.records import Record
from referee.notation.pdn import lexicon
from referee.notation.pdn.move_numbers import missing_plies
from referee.notation.pdn.moves import codes_named
from referee.notation.pdn.tags import comment, own_remark
from referee.notation.transcript import Transcript
from referee.repairs import slips
from referee.repairs.search import Change, Correction, Corrections, WrittenGame, changes_of, cost

LIST_LINE = re.compile(r"(?:\d+ ?[.):] *)?([^{\r\n]*[^{\s])")

_COMMENT = re.compile(r"\{([^{}]*)\}")
_MOST_GARBLED = 50


def judge_rewritten(judgement: Judgement, text: str, history: bool = True) -> Judgement:
    """Judges another text in this game's place, under the same rule book, with no proofs."""
    settings = evolve(judgement.settings, prove=Prove.NONE)
    if judgement.book is not None:
        settings = settings.under(judgement.book)
    record = Record(text, *judgement.record.fields()[1:4])
    return judge(
        Transcript(record, annotated=True), settings, FileStart(), judgement.file, history=history
    )


def with_blanks(judgement: Judgement) -> Judgement:
    """The game with each garbled or illegible move blanked out, so that it is a hole to fill."""
    for _ in range(_MOST_GARBLED):
        text = judgement.record.text
        error = next((o for o in judgement.objections if o.severity is Severity.ERROR), None)
        if judgement.replay is not None or error is None or error.offset < 0:
            break
        if "Players" in judgement.transcript.tags:
            word, blank = LIST_LINE.match(text, error.offset), " "
        else:
            word, blank = lexicon.WORD.match(text, error.offset), "?"
        if word is None or not (error.rule == "illegible-move" or error.is_garbled_move):
            break
        judgement = judge_rewritten(
            judgement, text[: word.start()] + blank * len(word[0]) + text[word.end() :]
        )
    return judgement


def _note(was: str | None, now: str | None) -> str:
    if was is None:
        return own_remark("repair", Message("put in"))
    if now is None:
        return own_remark("repair", Message("took out {move}", move=was))
    return own_remark("repair", Message("was {move}", move=was))


class Draft(ABC):
    """A game's text, to which corrections can be applied.

    Both `holes` and `blanks` are keyed by the index of a move. `holes` gives how many plies are
    known to be missing before it, and `blanks` the spans of the text that stand for them.
    """

    # What one move looks like in the text, and what goes before and after one that is put in.
    MOVE: re.Pattern[str]
    MARGINS: tuple[str, str]

    def __init__(self, original: str, judgement: Judgement, replay: Replay) -> None:
        self.original = original
        self.judgement = judgement
        self.replay = replay
        self.start = replay.start
        self.first_ply = 1
        self.holes: dict[int, int] = {}
        self.blanks: dict[int, list[tuple[int, int]]] = {}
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
        self.game = self._written_game(first, stop)
        self._find_holes()

    @abstractmethod
    def spelled(self, state: Any, move: Any, like: str) -> str:
        """Writes an exact move in the style of the written move `like`."""

    @abstractmethod
    def key(self, index: int) -> tuple[object, object]:
        """The `key` and `detail` of a `SheetMove`, by which two sheets' moves are matched."""

    def renamed(self, move: Any, rules: AnyRules) -> Any:
        """Converts a move from the square names of `rules` to those of this text."""
        return move

    def comments(self) -> dict[int, list[str]]:
        """The comments that follow each move."""
        found: dict[int, list[str]] = {}
        body = self.judgement.transcript.header.body
        for match in _COMMENT.finditer(self.original, body):
            found.setdefault(max(0, self._index_at(match.start()) - 1), []).append(
                comment(match[1])
            )
        return found

    @abstractmethod
    def _written_game(self, first: int, stop: int) -> WrittenGame: ...

    @abstractmethod
    def _find_holes(self) -> None: ...

    def _insertion_point(self, index: int) -> int:
        return self.game.spans[index][0]

    def _index_at(self, offset: int) -> int:
        return bisect_left(self.game.spans, (offset, 0))

    def conflicting_lines(self) -> list[Corrections]:
        """Where facts are hidden: each change to one line of the conflict, likeliest first."""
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
            texts = {text for text, _ in self.game.options(ply.before, ply.text)}
            texts |= {f"{ply.text.partition(' -> ')[0]} -> {rest}" for rest in rests}
            for now in sorted(texts - {ply.text}):
                slip = slips.misspelling(ply.text, now, None)
                trials.append((Correction(slip, (Change(ply.number - 1, now),)),))
        return sorted(trials, key=cost)

    def is_sound(self, corrections: Corrections) -> bool:
        """Is the corrected text legal when it is judged in full? Raises `OutOfTime`."""
        check_time()
        trial = judge_rewritten(self.judgement, self.repair(corrections).text, history=False)
        if trial.status is not Status.LEGAL:
            check_time()  # Z3 may have been cut short.
        return trial.status is Status.LEGAL

    def repair(self, corrections: Corrections) -> Repair:
        """Applies the corrections to the text, with a comment at each."""
        text, numbering = self.judgement.record.text, self.judgement.numbering()
        changes = changes_of(corrections)
        edits, pieces, at, shift = [], [], 0, 0
        blanks = {index: list(spans) for index, spans in self.blanks.items()}
        for index, now, is_insertion in changes:
            start, end = self._span(index)
            was: str | None = self.game.texts[index]
            lead = tail = ""
            if is_insertion and blanks.get(index):
                start, end = blanks[index].pop(0)
                was = self.original[start:end].strip()
            elif is_insertion:
                start = end = max(at, self._insertion_point(index))
                was, (lead, tail) = None, self.MARGINS
            ply = self.first_ply + index + shift
            edits.append(Edit(ply=ply, place=numbering.place(ply), was=was, now=now))
            shift += 1 if is_insertion else -1 if now is None else 0
            pieces += [text[at:start], f"{lead}{now or ''} {_note(was, now)}{tail}"]
            at = end
        return Repair(
            edits=tuple(edits),
            slip_words=tuple(c.slip.words for c in corrections),
            text="".join([*pieces, text[at:]]),
        )

    def _span(self, index: int) -> tuple[int, int]:
        first, last = self.game.spans[index]
        match = self.MOVE.match(self.judgement.record.text, last)
        assert match is not None
        return first, match.end()


class PdnDraft(Draft):
    MOVE = lexicon.MOVE
    MARGINS = " ", " "

    def spelled(self, state: Any, move: Any, like: str) -> str:
        return str(move if like.count("x") > 1 else shortest_form(self.replay.rules, state, move))

    def key(self, index: int) -> tuple[object, object]:
        """The key is the starting file and the last cell. The detail is the starting cell."""
        move, naming = self.game.moves[index], self.replay.rules.naming
        assert naming is not None
        starts = [naming.cells[code] for code in codes_named(move.squares[0])]
        start, end = max(starts), naming.cells[move.squares[-1]]
        if min(start, end) < 0:
            return self.game.texts[index], None
        return (naming.grid.places[start][0], end), None if move.is_abbreviated else start

    def renamed(self, move: Any, rules: AnyRules) -> Any:
        source, target = rules.naming, self.replay.rules.naming
        assert source is not None and target is not None
        return renamed(move, source, target)

    def _written_game(self, first: int, stop: int) -> WrittenGame:
        rules = self.replay.rules
        return WrittenGame(rules, self.replay.moves, first, stop, self.spelled, rules.naming)

    def _find_holes(self) -> None:
        transcript = self.judgement.transcript
        line = transcript.movetext().main
        for gap in missing_plies(line, transcript.start_position() is not None):
            for before in range(max(0, gap.first), min(gap.last + 1, len(line.moves))):
                if before == gap.last or gap.missing == 1:
                    self.holes[self._index_at(line.written(before).offset)] = gap.missing
        for _, offset in line.placeholders:
            mark = lexicon.PLACEHOLDER.match(transcript.record.text, offset)
            assert mark is not None
            self.holes.setdefault(self._index_at(offset), 1)
            self.blanks.setdefault(self._index_at(offset), []).append(mark.span())

    def _insertion_point(self, index: int) -> int:
        """Before the move's number, if it has one."""
        first = self.game.spans[index][0]
        number = re.search(r"\d+\.\s*$", self.judgement.record.text[max(0, first - 12) : first])
        return first - len(number[0]) if number and index else first


class ListDraft(Draft):
    MOVE = LIST_LINE
    MARGINS = "", "\n"

    def spelled(self, state: Any, move: Any, like: str) -> str:
        text = self.replay.rules.spell(state, move)
        return text if "->" in like else text.partition(" -> ")[0]

    def key(self, index: int) -> tuple[object, object]:
        event, _, landing = self.game.texts[index].partition(" -> ")
        return event, landing or None

    def _written_game(self, first: int, stop: int) -> WrittenGame:
        return WrittenGame(self.replay.rules, self.replay.moves, first, stop, self.spelled, None)

    def _find_holes(self) -> None:
        for line in re.finditer(r"\S[^\r\n{]*", self.original):
            if not self.judgement.record.text[line.start() : line.end()].strip():
                self.holes[self._index_at(line.start())] = 1
                self.blanks.setdefault(self._index_at(line.start()), []).append(line.span())


def draft_of(original: str, legible: Judgement) -> Draft:
    """The draft of a text. `legible` comes from `with_blanks`, and must have a replay."""
    replay = legible.replay
    assert replay is not None
    kind = PdnDraft if replay.rules.book.FORM is Form.PDN else ListDraft
    return kind(original, legible, replay)
