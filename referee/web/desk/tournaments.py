"""A tournament's report, from opened files or from the log. Logged rulings count in it."""

from collections.abc import Iterator
from typing import Any

from referee.log.logbook import Logbook
from referee.log.queries import Filter
from referee.operations.tournament import Chosen, events_in_logs
from referee.report.crosstable import Cell, tables_of
from referee.report.event_report import Remark, event_report
from referee.report.tournament import PAGE_WIDTH, tournament_page
from referee.tournaments.event import Event
from referee.tournaments.regulations import TieBreak
from referee.web.desk import Jobs
from referee.web.desk.listing import Runs, opened_games
from referee.web.requests import EventTerms, Posted

Json = dict[str, Any]


class Tournament(Runs, EventTerms):
    event: str | None = None


def tournament(logbook: Logbook, asked: Tournament) -> Json:
    events = events_in_logs(_chosen(logbook, asked), asked.regulations(), asked.deck(), logbook)
    return {
        "events": list(map(_view, events)),
        "file": {"name": "tournament.html", "text": tournament_page(events)},
    }


def tie_breaks(_logbook: Logbook, _asked: Posted) -> list[str]:
    return list(TieBreak)


def _view(event: Event) -> Json:
    report = event_report(event)
    return report._asdict() | {
        "name": event.name,
        "arbiter": event.regulations.arbiter,
        "tables": [
            [column._asdict() | {"cells": list(map(_linked, column.cells))} for column in table]
            for table in tables_of(event, PAGE_WIDTH)
        ],
        "sections": [
            (heading, list(map(_remark_view, remarks))) for heading, remarks in report.sections
        ],
    }


def _remark_view(remark: Remark) -> Json:
    names = () if remark.finding is None else remark.finding.names
    return {
        "title": remark.title,
        "places": _linked(remark.places),
        "text": remark.text,
        "names": names,
    }


def _linked(cell: Cell) -> list[tuple[str, str | None]]:
    """Each piece of text, with the reference of the game that it opens."""
    return [(text, None if game is None else game.reference) for text, game in cell]


def _chosen(logbook: Logbook, asked: Tournament) -> Iterator[Chosen]:
    for reference in asked.runs:
        with logbook.opened(reference) as (log, run):
            opened_games(log, run)
            yield Chosen(log, Filter(run=run), reference)
    if asked.event and asked.event.strip():
        yield from (Chosen(log, Filter(event=asked.event)) for log in logbook.main_log())


JOBS: Jobs = {
    "tournament": (Tournament, tournament),
    "tie-breaks": (Posted, tie_breaks),
}
