"""What `export` does with one game: each selected game as clean PDN, if it is legal."""

from array import array
from typing import NamedTuple

from attrs import Factory, frozen

from referee.batch.tasks import Task
from referee.games.position_search import PositionSearch, finds, states_of
from referee.judging.detection import FileStart
from referee.judging.identity import Facts, occasion
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.selection import Selection
from referee.judging.settings import Settings
from referee.model.kinds import Status
from referee.notation.transcript import Transcript
from referee.operations.export.unique import Identity
from referee.report.csv import named_sides
from referee.report.pdn.game import PdnStyle, exported


class Exported(NamedTuple):
    """Only a legal game has a `text`. `findings` has the severity and rule of each."""

    status: Status
    findings: list[tuple[str, str]]
    text: str = ""
    event: str = ""
    identity: Identity | None = None
    is_repaired: bool = False


@frozen(kw_only=True)
class Exporting(Task[Exported | None]):
    """A game that is not legal is selected by its tags alone, since its moves cannot be trusted."""

    selection: Selection = Factory(Selection)
    searches: tuple[PositionSearch, ...] = ()
    style: PdnStyle = Factory(PdnStyle)
    repairs: bool = False
    identifies: bool = False

    ANNOTATES = True

    def judged(
        self, transcript: Transcript, settings: Settings, file_start: FileStart, file: str
    ) -> Judgement | None:
        if not self.selection.takes_tags(transcript.tags):
            return None
        return judge(transcript, settings, file_start, file)

    def result(self, judgement: Judgement) -> Exported | None:
        repaired = self._repaired(judgement)
        judgement = repaired or judgement
        if self.selection.result is not None and not self.selection.takes_result(
            judgement.result() or judgement.transcript.recorded_result()
        ):
            return None
        findings: list[tuple[str, str]] = [(o.severity, o.rule) for o in judgement.objections]
        if judgement.status is not Status.LEGAL:
            return Exported(judgement.status, findings)
        if not self._takes_moves(judgement):
            return None
        text, event = exported(judgement, self.style), judgement.transcript.tags.get("Event", "")
        identity = _identity(judgement, text) if self.identifies else None
        return Exported(Status.LEGAL, findings, text, event, identity, repaired is not None)

    def _repaired(self, judgement: Judgement) -> Judgement | None:
        if not self.repairs or judgement.status is Status.LEGAL:
            return None
        from referee.repairs.one_sheet import only_repair

        return only_repair(judgement)

    def _takes_moves(self, judgement: Judgement) -> bool:
        replay = judgement.replay
        if replay is None or replay.plies < self.selection.min_plies:
            return False
        return all(finds(search, replay) for search in self.searches)


def _identity(judgement: Judgement, text: str) -> Identity:
    replay, tags = judgement.replay, judgement.transcript.tags
    assert replay is not None
    rules = replay.rules
    steps = array("I", [rules.digest([state]) % 2**32 for state in states_of(replay)])
    result = judgement.transcript.recorded_result()
    facts = Facts.of(*named_sides(tags, rules.book.id), tags.get("Players"), result)
    # Every game goes on from one with no moves, which is therefore a kind of its own.
    kind = rules.book.id if replay.plies else f"{rules.book.id} {occasion(tags)}"
    known = sum(map(bool, (facts.white, facts.black, facts.result)))
    fullness = known << 32 | len(text)
    return Identity(
        kind,
        replay.digest,
        steps.tobytes(),
        replay.plies,
        facts.white,
        facts.black,
        facts.result,
        fullness,
    )
