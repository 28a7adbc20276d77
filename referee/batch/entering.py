"""The task of `tournament`."""

from referee.batch.tasks import Task
from referee.dispute.entries import entry_of
from referee.judging.judgement import Judgement
from referee.model.events import Entry


class Entering(Task[Entry]):
    def result(self, judgement: Judgement) -> Entry:
        return entry_of(judgement)
