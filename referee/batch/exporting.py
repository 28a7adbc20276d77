"""The task of `export`: each legal game as clean PDN."""

from referee.batch.tasks import Task
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.model.kinds import Status
from referee.notation.records import Record
from referee.notation.transcript import Transcript


class Exporting(Task[str]):
    def judged(self, record: Record, settings: Settings, prefix: Prefix, file: str) -> Judgement:
        return judge(Transcript(record, annotated=True), settings, prefix, file)

    def result(self, judgement: Judgement) -> str:
        from referee.report.pdn import exported

        return exported(judgement) if judgement.status == Status.LEGAL else ""
