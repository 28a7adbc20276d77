"""All that is known of one game once it is judged. Reports, rulings and the log start here."""

from attrs import frozen

from referee.games.protocol import Objection, Replay
from referee.judging.choice import Choice
from referee.judging.findings import finding
from referee.judging.settings import Settings
from referee.model.kinds import Status
from referee.model.verdict import Finding, Outcome, Verdict
from referee.notation.records import Record
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook
from referee.version import VERSION


@frozen(eq=False)
class Judgement:
    """`choice` is None if the game is unreadable, and `replay` if no move could be tried."""

    transcript: Transcript
    file: str
    settings: Settings
    choice: Choice | None
    replay: Replay | None
    status: Status
    objections: tuple[Objection, ...]
    candidates: tuple[str, ...]
    proved_plies: int | None

    @property
    def record(self) -> Record:
        return self.transcript.record

    @property
    def book(self) -> RuleBook | None:
        return None if self.choice is None else self.choice.book

    def findings(self) -> tuple[Finding, ...]:
        """The objections, in the same order, with their places and words."""
        return tuple(finding(self.transcript, self.replay, o) for o in self.objections)

    def outcome(self) -> Outcome | None:
        if self.replay is None or self.replay.end is None:
            return None
        end = self.replay.end
        return Outcome(
            kind=end.kind,
            winner=end.winner,
            ply=self.replay.end_ply,
            rule=end.rule,
            needs_claim=end.needs_claim,
        )

    def position(self) -> str | None:
        """After the last accepted ply."""
        return None if self.replay is None else self.replay.game.position(self.replay.final)

    def turn(self) -> str | None:
        return None if self.replay is None else self.replay.game.mover(self.replay.final)

    def verdict(self) -> Verdict:
        choice, replay = self.choice, self.replay
        return Verdict(
            file=self.file,
            index=self.record.index,
            line=self.transcript.first_line(),
            game=None if choice is None else choice.book.id,
            game_source=None if choice is None else choice.source,
            candidates=self.candidates,
            options={} if choice is None else dict(choice.book.options),
            version=VERSION,
            status=self.status,
            plies=0 if replay is None else replay.plies,
            tags=self.transcript.tags,
            recorded_result=self.transcript.recorded_result(),
            outcome=self.outcome(),
            findings=self.findings(),
            proved_plies=self.proved_plies,
            forced_colours=None if replay is None else replay.forced_colours,
        )
