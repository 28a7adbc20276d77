"""The task of `check`: each verdict in an output format."""

from typing import NamedTuple

from attrs import frozen

from referee.batch.tasks import Task
from referee.judging.judgement import Judgement
from referee.report.formats import Style, rendered
from referee.report.text import is_shown


class Report(NamedTuple):
    """`fitting` are the other variants in which a game that fails would be legal."""

    text: str
    fitting: list[str]


@frozen
class Reporting(Task[Report | None]):
    style: Style

    def result(self, judgement: Judgement) -> Report | None:
        if self.style.format == "text" and not is_shown(self.style, judgement):
            return None
        text = rendered(self.style, judgement.verdict(), judgement.record, judgement)
        fault = next((o for o in judgement.objections if o.severity.is_fault), None)
        labels = (label.partition("=") for label in (fault.legal_under if fault else ()))
        return Report(text, [value for key, _, value in labels if key == "game"])
