"""A tournament's report, from opened files or from the log. Logged rulings count in it."""

from collections.abc import Iterator
from typing import Any

from pydantic import Base64Bytes

from referee.log.logbook import Logbook
from referee.log.queries import Filter
from referee.model.messages import shown
from referee.operations.tournament import Chosen, events_in_logs
from referee.report.crosstable import Cell
from referee.report.event_report import Block, Remark, event_report
from referee.report.tournament import PAGE_WIDTH, tournament_page
from referee.tournaments.event import Event
from referee.tournaments.regulations import STEP_MEANINGS, TEAM_STEPS, TieBreak
from referee.tournaments.team_roster import decode_roster, read_roster
from referee.web.desk import Jobs
from referee.web.desk.listing import Runs, opened_games
from referee.web.requests import EventTerms, Posted

Json = dict[str, Any]


class Tournament(Runs, EventTerms):
    event: str | None = None


class RosterFile(Posted):
    data: Base64Bytes


def tournament(logbook: Logbook, asked: Tournament) -> Json:
    events = events_in_logs(_chosen(logbook, asked), asked.regulations(), asked.deck(), logbook)
    return {
        "events": list(map(_view, events)),
        "file": {"name": "tournament.html", "text": tournament_page(events)},
    }


def tie_breaks(_logbook: Logbook, _asked: Posted) -> Json:
    """The names that each order may have, with what they mean."""
    orders = {"tie_break": TieBreak, "team_order": TEAM_STEPS}
    return {
        field: [(step, shown(STEP_MEANINGS[step])) for step in steps]
        for field, steps in orders.items()
    }


def roster_text(_logbook: Logbook, asked: RosterFile) -> str:
    """Decodes a roster's file for the browser to keep. Raises `RefereeError` if it is no roster."""
    text = decode_roster(asked.data)
    read_roster(text)
    return text


def _view(event: Event) -> Json:
    report = event_report(event, PAGE_WIDTH)
    return report._asdict() | {
        "name": event.name,
        "arbiter": event.regulations.arbiter,
        "is_signed": bool(event.standings),
        "has_teams": bool(event.teams),
        "blocks": list(map(_block_view, report.blocks)),
        "sections": [
            (heading, list(map(_remark_view, remarks))) for heading, remarks in report.sections
        ],
    }


def _block_view(block: Block) -> Json:
    tables = [
        [column._asdict() | {"cells": list(map(_linked, column.cells))} for column in table]
        for table in block.tables
    ]
    return block._asdict() | {"tables": tables}


def _remark_view(remark: Remark) -> Json:
    finding = remark.finding
    return {
        "title": remark.title,
        "places": _linked(remark.places),
        "text": remark.text,
        "rule": finding and finding.rule,
        "names": finding.names if finding else (),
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
    "roster": (RosterFile, roster_text),
    "tie-breaks": (Posted, tie_breaks),
}
