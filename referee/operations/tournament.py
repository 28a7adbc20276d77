"""`tournament`: each event's standings, from files or from the log. Logged rulings count."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from attrs import frozen

from referee.batch.run import Plan, results
from referee.batch.tasks import Task
from referee.batch.workers import Warn
from referee.judging.judgement import Judgement
from referee.log.database import Log
from referee.log.queries import Filter, Queries
from referee.log.rulings import Requests, request_for, requests_in
from referee.model.errors import RefereeError
from referee.model.kinds import Prove, Status
from referee.model.messages import Message
from referee.tournaments.event import Event, Pairing
from referee.tournaments.pairings import pairing_of
from referee.tournaments.standings import events_of

_MOST_LOGGED_GAMES = 10_000


@frozen
class Pairings(Task[Pairing]):
    requests: Requests

    def result(self, judgement: Judgement) -> Pairing:
        return pairing_of(judgement, request_for(self.requests, judgement))


def events_in_files(
    plan: Plan, rulings: Path | None, min_draw_moves: int | None, name: str | None, warn: Warn
) -> tuple[tuple[Event, ...], set[Status]]:
    """The events, and the statuses that their records have. `rulings` is the log to consult."""
    requests: Requests = {}
    if rulings is not None:
        with Log(rulings, create=False) as log:
            requests = requests_in(log)
    pairings = list(results(Pairings(requests), plan, warn))
    return events_of(pairings, min_draw_moves, name), {pairing.status for pairing in pairings}


def events_in_logs(
    chosen: Iterable[tuple[Log, Filter]], min_draw_moves: int | None, name: str | None
) -> tuple[Event, ...]:
    """Raises `RefereeError` if too many games are chosen."""
    pairings = list(islice(_logged_pairings(chosen), _MOST_LOGGED_GAMES + 1))
    if len(pairings) > _MOST_LOGGED_GAMES:
        raise RefereeError(
            Message("a table is made of at most {most:,} games", most=_MOST_LOGGED_GAMES)
        )
    return events_of(pairings, min_draw_moves, name)


def _logged_pairings(chosen: Iterable[tuple[Log, Filter]]) -> Iterator[Pairing]:
    for log, games in chosen:
        task = Pairings(requests_in(log))
        for game in Queries(log).submissions(games):
            yield task.result(game.proving(Prove.VIOLATIONS).judged(in_full=False))
