"""What `export` does with one game: each selected game as clean PDN, if it is legal."""

from typing import NamedTuple

from attrs import Factory, frozen

from referee.batch.tasks import Task
from referee.games.position_search import PositionSearch, finds
from referee.judging.detection import FileStart
from referee.judging.identity import Identity, identity_of
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.selection import Selection
from referee.judging.settings import Settings
from referee.model.kinds import Status
from referee.notation.transcript import Transcript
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
        identity = identity_of(judgement) if self.identifies else None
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
