"""The task of `tournament`."""

from attrs import frozen

from referee.batch.tasks import Task
from referee.dispute.entries import entry_of
from referee.judging.judgement import Judgement
from referee.log.kept_rulings import Requests, request_for
from referee.model.events import Entry


@frozen
class Entering(Task[Entry]):
    requests: Requests

    def result(self, judgement: Judgement) -> Entry:
        return entry_of(judgement, request_for(self.requests, judgement))
