"""A game's text as the search needs it, and what corrections make of that text."""

import re
import time
from typing import Any

from attrs import define, evolve

from referee.dispute import slips
from referee.dispute.scores import DraughtsScore, EventScore, Score
from referee.dispute.search import Change, Correction, cost
from referee.games.draughts.game import Draughts
from referee.games.listed import ListGame
from referee.games.protocol import Replay
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.other_games import read_events
from referee.notation import lexicon
from referee.notation.fen import parse_fen
from referee.notation.numbering import missing_plies
from referee.notation.records import Record
from referee.notation.transcript import Transcript

LIST_LINE = re.compile(r"(?:\d+ ?[.):] *)?([^{\r\n]*[^{\s])")

Corrections = tuple[Correction, ...]


@define
class Repair:
    """An edit's `ply` counts in the repaired game. `text` is that game, with the edits noted."""

    edits: list[dict[str, Any]]
    slips: list[str]
    text: str

    def to_dict(self) -> dict[str, Any]:
        return {"edits": self.edits, "slips": self.slips}


def judge_rewritten(judgement: Judgement, text: str) -> Judgement:
    """Another text in this game's place, under the same rule book, with no proofs."""
    book = judgement.book
    settings = evolve(judgement.settings, prove="none")
    if book is not None:
        settings = evolve(settings, game=book.id, options=tuple(book.options.items()))
    record = Record(text, *judgement.record.fields()[1:4])
    return judge(
        Transcript(record, annotated=True), settings, Prefix(), judgement.file, history=True
    )


def text_order(change: Change) -> tuple[int, bool]:
    return change.index_, not change.is_insertion


def edit_note(words: str) -> str:
    return "{repair: " + re.sub(r"[{}]", "", words) + "}"


class Draft:
    """The game's text, and what corrections make of it."""

    def __init__(self, original: str, judgement: Judgement, replay: Replay) -> None:
        self.original = original
        self.judgement = judgement
        self.replay = replay
        self.start = replay.start
        self.first_ply = 1
        self.holes: dict[int, int] = {}
        self.blanks: dict[int, list[tuple[int, int]]] = {}
        game = replay.game
        self.is_list = isinstance(game, ListGame)
        self.score: Score = (
            self._list_score(game) if isinstance(game, ListGame) else self._pdn_score()
        )

    def _index_at(self, offset: int, spans: list[tuple[int, int]]) -> int:
        return sum(first < offset for first, _ in spans)

    def _list_score(self, game: ListGame[Any, Any]) -> Score:
        events = read_events(self.judgement.transcript, game)
        score = EventScore(game, [(entry.offset, entry.text, event) for entry, event in events])
        for line in re.finditer(r"\S[^\r\n{]*", self.original):
            if not self.judgement.record.text[line.start() : line.end()].strip():
                index = self._index_at(line.start(), score.spans)
                self.holes[index] = 1
                self.blanks.setdefault(index, []).append(line.span())
        return score

    def _pdn_score(self) -> Score:
        transcript, game = self.judgement.transcript, self.replay.game
        line = transcript.movetext().main
        score: Score
        if isinstance(game, Draughts):
            # A set-up cuts the game in parts, and no correction reaches across it.
            failure = sum(ply.width for ply in self.replay.history)
            before = [setup for setup in line.setups if setup[0] <= failure]
            first = before[-1][0] if before else 0
            stop = min([at for at, _, _ in line.setups if at > failure], default=len(line.moves))
            if before:
                self.start = game.start(parse_fen(before[-1][2]), line, first)
                self.first_ply += sum(ply.offset < before[-1][1] for ply in self.replay.history)
            score = DraughtsScore(game, line, first, stop)
        else:
            moves = [line.written(index) for index in range(len(line.moves))]
            score = EventScore(game, [(move.offset, str(move), move) for move in moves])
        for gap in missing_plies(line, transcript.setup() is not None):
            for before_index in range(max(0, gap.first), min(gap.last + 1, len(line.moves))):
                if before_index == gap.last or gap.missing == 1:
                    self.holes[self._index_at(line.written(before_index).offset, score.spans)] = (
                        gap.missing
                    )
        for _, offset in line.placeholders:
            mark = lexicon.PLACEHOLDER.match(self.judgement.record.text, offset)
            assert mark is not None
            self.holes.setdefault(self._index_at(offset, score.spans), 1)
            self.blanks.setdefault(self._index_at(offset, score.spans), []).append(mark.span())
        return score

    def try_conflicting_lines(self, seconds: float) -> tuple[list[Corrections], bool]:
        """Where facts are hidden, only Z3 can say if a game is legal: so try one line at a time."""
        fault, score, give_up = self.replay.fault, self.score, time.monotonic() + seconds
        assert fault is not None and fault.ply is not None
        plies = [
            p
            for p in (*self.replay.history, fault.ply)
            if p.offset in fault.conflict or p is fault.ply
        ]
        rests = {ply.text.partition(" -> ")[2] for ply in plies} - {""}
        trials = []
        for ply in plies:
            texts = {text for text, _ in score.options(ply.before, ply.text)}
            texts |= {f"{ply.text.partition(' -> ')[0]} -> {rest}" for rest in rests}
            for now in sorted(texts - {ply.text}):
                slip = slips.misspelling(ply.text, now, None)
                trials.append((Correction(*slip, (Change(ply.number - 1, now),)),))
        found: list[Corrections] = []
        for trial in sorted(trials, key=cost):
            if time.monotonic() > give_up:
                return found, True
            found += [trial] * self.is_sound(trial)
        return found, False

    def is_sound(self, corrections: Corrections) -> bool:
        return judge_rewritten(self.judgement, self.repair(corrections).text).status == "legal"

    def repair(self, corrections: Corrections) -> Repair:
        text = self.judgement.record.text
        changes = sorted((change for c in corrections for change in c.changes), key=text_order)
        edits, pieces, at, shift = [], [], 0, 0
        blanks = {index: list(spans) for index, spans in self.blanks.items()}
        for index, now, is_insertion in changes:
            start, end = self._span(index)
            was: str | None = self.score.texts[index]
            lead = tail = ""
            if is_insertion and blanks.get(index):
                start, end = blanks[index].pop(0)
                was = self.original[start:end].strip()
            elif is_insertion:
                start = end = max(at, self._before_number(index))
                was, lead, tail = None, "" if self.is_list else " ", "\n" if self.is_list else " "
            edits.append({"ply": self.first_ply + index + shift, "was": was, "now": now})
            shift += 1 if is_insertion else -1 if now is None else 0
            note = "put in" if was is None else f"took out {was}" if now is None else f"was {was}"
            pieces += [text[at:start], f"{lead}{now or ''} {edit_note(note)}{tail}"]
            at = end
        return Repair(edits, [c.slip for c in corrections], "".join([*pieces, text[at:]]))

    def _span(self, index: int) -> tuple[int, int]:
        first, last = self.score.spans[index]
        match = (LIST_LINE if self.is_list else lexicon.MOVE).match(
            self.judgement.record.text, last
        )
        assert match is not None
        return first, match.end()

    def _before_number(self, index: int) -> int:
        first = self.score.spans[index][0]
        number = re.search(r"\d+\.\s*$", self.judgement.record.text[max(0, first - 12) : first])
        return first - len(number[0]) if number and index and not self.is_list else first
