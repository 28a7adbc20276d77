"""A tournament's tables, from opened files or from the log. Logged rulings count in them."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from referee.log.database import Log
from referee.log.logbook import Logbook
from referee.log.queries import Filter
from referee.model.messages import shown
from referee.operations.tournament import events_in_logs
from referee.report.tournament import notes, sections, tournament_page
from referee.tournaments.event import Event
from referee.web.desk import Jobs
from referee.web.desk.listing import Runs, opened_games

Json = dict[str, Any]


class Tournament(Runs):
    event: str | None = None
    min_draw_moves: int | None = Field(None, ge=0)
    as_event: str | None = None


def tournament(logbook: Logbook, asked: Tournament) -> Json:
    events = events_in_logs(_chosen(logbook, asked), asked.min_draw_moves, asked.as_event)
    return {
        "events": list(map(_view, events)),
        "file": {"name": "tournament.html", "text": tournament_page(events)},
    }


def _view(event: Event) -> Json:
    return {
        "name": event.name,
        "notes": " ".join(map(shown, notes(event))),
        "sections": [
            {"heading": shown(heading), "rows": [list(map(shown, row)) for row in rows]}
            for heading, rows in sections(event)
        ],
    }


def _chosen(logbook: Logbook, asked: Tournament) -> Iterator[tuple[Log, Filter]]:
    for reference in asked.runs:
        with logbook.opened(reference) as (log, run):
            opened_games(log, run)
            yield log, Filter(run=run)
    if asked.event and asked.event.strip():
        yield from ((log, Filter(event=asked.event)) for log in logbook.main_log())


JOBS: Jobs = {
    "tournament": (Tournament, tournament),
}
