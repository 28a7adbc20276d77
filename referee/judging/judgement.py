"""All that is known of one game once it is judged. Reports, rulings and the log start here."""

from collections import Counter
from typing import NamedTuple

from attrs import Factory, define

from referee.games.plies import Objection, Replay
from referee.games.protocol import AnyRules
from referee.judging.choice import GameChoice
from referee.judging.findings import (
    numbering_of,
    outcome_of,
    place_finding,
    sort_objections,
    status_of,
)
from referee.judging.results import recorded_forfeit, standing_result
from referee.judging.settings import Settings
from referee.model.errors import GarbledMove
from referee.model.kinds import Form, Status
from referee.model.numbering import Numbering, has_moment
from referee.model.verdict import Finding, Outcome, Verdict
from referee.notation.entries import Entry, with_illegible_squares
from referee.notation.files.records import Record
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook
from referee.version import VERSION


class Judgement(NamedTuple):
    """A judged game. `verdict()` gives its public part.

    `choice` is None if the game is unreadable, and `replay` if no move could be tried. `failure` is
    the error that cut the judging short, if one did.
    """

    transcript: Transcript
    file: str
    settings: Settings
    choice: GameChoice | None
    replay: Replay | None
    status: Status
    objections: tuple[Objection, ...]
    candidates: tuple[str, ...]
    proved_plies: int | None
    failure: BaseException | None

    def with_objections(self, objections: list[Objection]) -> "Judgement":
        """Returns the judgement with these objections, less the ignored ones, and their status."""
        ignored = self.settings.ignore
        kept = [o for o in objections if o.severity.is_fault or o.rule not in ignored]
        status = status_of(kept)
        return self._replace(
            choice=None if status is Status.UNREADABLE else self.choice,
            status=status,
            objections=tuple(sort_objections(self.transcript, kept)),
        )

    def find_garbled_move(self) -> int | None:
        """Returns the offset of the text that stopped the game, if it stands for just one move."""
        if isinstance(self.failure, GarbledMove):
            return self.failure.offset
        fault = None if self.replay is None else self.replay.fault
        return fault.offset if fault is not None and fault.rule == "syntax" else None

    @property
    def record(self) -> Record:
        return self.transcript.record

    @property
    def book(self) -> RuleBook | None:
        return None if self.choice is None else self.choice.book

    @property
    def rules(self) -> AnyRules | None:
        return None if self.replay is None else self.replay.rules

    def numbering(self) -> Numbering:
        """Returns how the score sheet numbers the moves."""
        return Numbering() if self.replay is None else numbering_of(self.transcript, self.replay)

    def entries(self) -> list[Entry]:
        """Returns the transcript's entries, with the sides as this game's rules have them.

        A move that the replay found illegible, as `17-2?` may be, is a gap.
        """
        entries, replay = self.transcript.entries(self.numbering()), self.replay
        if self.transcript.form is Form.MOVE_LIST and replay is not None:
            from referee.games.movelist import number_by_plies

            return number_by_plies(entries, replay)
        illegible = {o.offset for o in self.objections if o.rule == "illegible-move"}
        return with_illegible_squares(entries, illegible) if illegible else entries

    def findings(self) -> tuple[Finding, ...]:
        """Returns the objections, in the same order, with their places and words."""
        if not self.objections:
            return ()
        is_numbered = any(has_moment(objection.message) for objection in self.objections)
        numbering = self.numbering() if is_numbered else None
        return tuple(
            place_finding(self.transcript, self.rules, o, numbering) for o in self.objections
        )

    def result(self) -> str | None:
        """Returns the result that should stand, if the game is legal or forfeited at its foul."""
        if self.status is Status.ILLEGAL and self.replay is not None:
            forfeit = recorded_forfeit(self.transcript, self.replay)
            return None if forfeit is None else forfeit.token
        if self.status is not Status.LEGAL or self.replay is None:
            return None
        return standing_result(self.transcript, self.replay).token

    def outcome(self) -> Outcome | None:
        replay = self.replay
        return (
            None if replay is None or replay.end is None else outcome_of(replay.end, replay.plies)
        )

    def position(self) -> str | None:
        """Returns the last accepted position, or None if hidden facts leave it open."""
        replay = self.replay
        if replay is None or not replay.is_final_certain:
            return None
        return replay.rules.position(replay.final)

    def turn(self) -> str | None:
        """Returns the player to move after the last accepted ply, or None if that is not known."""
        replay = self.replay
        if replay is None or not replay.is_final_certain:
            return None
        return replay.rules.turn(replay.final)

    def verdict(self) -> Verdict:
        choice, replay = self.choice, self.replay
        return Verdict(
            file=self.file,
            index=self.record.index,
            line=self.transcript.first_line(),
            game=None if choice is None else choice.book.id,
            game_source=None if choice is None else choice.source,
            candidates=self.candidates,
            options={} if choice is None else dict(choice.book.chosen),
            version=VERSION,
            status=self.status,
            plies=0 if replay is None else replay.plies,
            tags=self.transcript.tags,
            recorded_result=self.transcript.recorded_result(),
            outcome=self.outcome(),
            findings=self.findings(),
            proved_plies=self.proved_plies,
            forced_colours=None if replay is None else replay.forced_colours,
            position=self.position(),
            turn=self.turn(),
            result=self.result(),
            numbering=None if replay is None else self.numbering(),
        )


@define
class Tally:
    """The totals of a run: games by status, findings by severity and rule, and plies."""

    statuses: Counter[str] = Factory(Counter)
    findings: Counter[tuple[str, str]] = Factory(Counter)
    plies: int = 0

    @classmethod
    def of(cls, *judgements: Judgement) -> "Tally":
        tally = cls()
        for judgement in judgements:
            tally.count(judgement)
        return tally

    def count(self, judgement: Judgement) -> None:
        self.statuses[judgement.status] += 1
        if judgement.replay is not None:
            self.plies += judgement.replay.plies
        for objection in judgement.objections:
            self.findings[objection.severity, objection.rule] += 1

    def add(self, other: "Tally") -> None:
        self.statuses.update(other.statuses)
        self.findings.update(other.findings)
        self.plies += other.plies
