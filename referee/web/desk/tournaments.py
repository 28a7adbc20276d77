"""A tournament's tables, from opened files or from the log. Logged rulings count in them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from attrs import evolve

from referee.dispute.entries import entry_of
from referee.dispute.tournament import events_of
from referee.judging.judge import judge
from referee.log.database import Log
from referee.log.filters import Filter
from referee.log.kept_rulings import request_for, requests_in
from referee.log.queries import Queries
from referee.model.errors import RefereeError
from referee.model.events import Entry, Event
from referee.model.kinds import Prove
from referee.model.messages import Message, shown
from referee.notation.transcript import Transcript
from referee.report.tournament import notes, sections, tournament_page
from referee.web.desk import asks
from referee.web.desk.listing import opened_games
from referee.web.logbook import Logbook

Json = dict[str, Any]
_MOST_GAMES = 10_000


def tournament(logbook: Logbook, asked: asks.Tournament) -> Json:
    entries = list(islice(_chosen(logbook, asked), _MOST_GAMES + 1))
    if len(entries) > _MOST_GAMES:
        raise RefereeError(Message("a table is made of at most {most:,} games", most=_MOST_GAMES))
    events = events_of(entries, asked.min_draw_moves, asked.as_event)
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


def _chosen(logbook: Logbook, asked: asks.Tournament) -> Iterator[Entry]:
    for reference in asked.runs:
        with logbook.opened(reference) as (log, run):
            opened_games(log, run)
            yield from _entries(log, Filter(run=run))
    if asked.event and asked.event.strip() and logbook.path.exists():
        with Log(logbook.path, create=False) as log:
            yield from _entries(log, Filter(event=asked.event))


def _entries(log: Log, chosen: Filter) -> Iterator[Entry]:
    requests = requests_in(log)
    for record, settings, prefix, file in Queries(log).transcripts(chosen):
        judgement = judge(
            Transcript(record), evolve(settings, prove=Prove.VIOLATIONS), prefix, file
        )
        yield entry_of(judgement, request_for(requests, judgement))
