"""The task of `repair`: the repairs of each game, and the game with the best of them."""

from functools import partial
from typing import NamedTuple

from attrs import frozen

from referee.batch.tasks import Task
from referee.dispute.draft import judge_rewritten
from referee.dispute.repair import find_repairs, judged_in_time
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.model.kinds import Status
from referee.model.repairs import Repairs
from referee.notation.transcript import Transcript
from referee.report.pdn import exported


class Repaired(NamedTuple):
    """`text` is the clean game, if it was asked for and the game is legal or has a repair."""

    repairs: Repairs
    text: str | None

    @property
    def is_mended(self) -> bool:
        return self.repairs.verdict.status is Status.LEGAL or bool(self.repairs.repairs)


@frozen(kw_only=True)
class Repairing(Task[Repaired]):
    seconds: float
    most: int
    writes: bool

    ANNOTATES = True

    def judged(
        self, transcript: Transcript, settings: Settings, prefix: Prefix, file: str
    ) -> Judgement:
        judging = partial(judge, transcript, prefix=prefix, file=file)
        return judged_in_time(judging, settings, self.seconds)

    def result(self, judgement: Judgement) -> Repaired:
        found = Repaired(find_repairs(judgement, self.seconds, self.most), None)
        if not (self.writes and found.is_mended):
            return found
        if found.repairs.repairs:
            judgement = judge_rewritten(judgement, found.repairs.repairs[0].text, history=False)
        return found._replace(text=exported(judgement))
