"""The task of `repair`: the repairs of each game, and the game with the best of them."""

from typing import NamedTuple

from attrs import frozen

from referee.batch.tasks import Task
from referee.dispute.draft import judge_rewritten
from referee.dispute.repair import find_repairs
from referee.judging.judgement import Judgement
from referee.model.kinds import Status
from referee.model.repairs import Repairs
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

    def result(self, judgement: Judgement) -> Repaired:
        found = Repaired(find_repairs(judgement, self.seconds, self.most), None)
        if not (self.writes and found.is_mended):
            return found
        if found.repairs.repairs:
            judgement = judge_rewritten(judgement, found.repairs.repairs[0].text, history=False)
        return found._replace(text=exported(judgement))
