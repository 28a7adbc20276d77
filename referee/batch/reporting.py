"""The task of `check`: each verdict in an output format."""

from attrs import frozen

from referee.batch.tasks import Task
from referee.judging.judgement import Judgement
from referee.report.formats import Style, rendered
from referee.report.text import is_shown


@frozen
class Reporting(Task[str]):
    style: Style

    def result(self, judgement: Judgement) -> str:
        if self.style.format == "text" and not is_shown(self.style, judgement):
            return ""
        return rendered(self.style, judgement.verdict(), judgement.record, judgement)
