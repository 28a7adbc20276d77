"""The desk's jobs that make a tournament's report, from uploads or from the log."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import Base64Bytes, Field

from referee.log.logbook import Logbook, reference_prefix
from referee.log.queries import Filter, Page, Queries
from referee.model.messages import shown
from referee.operations.tournament import (
    MOST_LOGGED_GAMES,
    LogSelection,
    score_logged_games,
    too_many_games,
)
from referee.report.crosstable import Cell
from referee.report.event_report import Block, ListItem, event_report
from referee.report.tournament import PAGE_WIDTH, tournament_page
from referee.tournaments.event import Event
from referee.tournaments.regulations import STEP_MEANINGS, TEAM_STEPS, TieBreak
from referee.tournaments.team_roster import decode_roster, read_roster
from referee.web.desk import Jobs
from referee.web.desk.listing import UploadsRequest, file_views, opened_games
from referee.web.requests import EventTerms, Posted

Json = dict[str, Any]


class TableRequest(UploadsRequest, EventTerms):
    """A request for the table of some uploads and a logged event, `without` some runs."""

    event: str | None = None
    without: list[str] = Field([], max_length=1000)


class RosterFile(Posted):
    data: Base64Bytes


def show_tournament(logbook: Logbook, asked: TableRequest) -> Json:
    """Returns each event's report, the table's files, and the page to download."""
    games, runs = _gather_games(logbook, asked)
    events = score_logged_games(
        _choose_games(logbook, games), asked.regulations(), asked.deck(), logbook
    )
    return {
        "files": file_views(logbook, runs),
        "events": list(map(_event_view, events)),
        "file": {"name": "tournament.html", "text": tournament_page(events)},
    }


def list_tie_breaks(_logbook: Logbook, _asked: Posted) -> Json:
    """Returns the steps that an order of players or of teams may have, with their meanings."""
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


def _event_view(event: Event) -> Json:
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
        [column._asdict() | {"cells": list(map(_link_parts, column.cells))} for column in table]
        for table in block.tables
    ]
    return block._asdict() | {"tables": tables}


def _remark_view(remark: ListItem) -> Json:
    finding = remark.finding
    return {
        "title": remark.title,
        "places": _link_parts(remark.places),
        "text": remark.text,
        "rule": finding and finding.rule,
        "names": finding.names if finding else (),
        "ruling": finding and finding.ruling,
    }


def _link_parts(cell: Cell) -> list[tuple[str, str | None]]:
    """Returns each piece of text, with the reference of the game that it opens."""
    return [(text, None if game is None else game.reference) for text, game in cell]


def _gather_games(logbook: Logbook, asked: TableRequest) -> tuple[dict[str, set[int]], list[str]]:
    """Returns the ids of the table's games, by the prefix of their log, and all its runs."""
    by_run: dict[str, list[int]] = defaultdict(list)
    for log in logbook.main_log() if (asked.event or "").strip() else ():
        chosen, page = Filter(event=asked.event), Page(MOST_LOGGED_GAMES + 1)
        for row in Queries(log).games(chosen, page, ["id", "run"]):
            by_run[str(row["run"])].append(row["id"])
        if sum(map(len, by_run.values())) > MOST_LOGGED_GAMES:
            raise too_many_games()
    for reference in asked.runs:
        with logbook.opened(reference) as (log, run):
            by_run[reference] = opened_games(log, run)
    games: dict[str, set[int]] = defaultdict(set)
    for reference in by_run.keys() - asked.without:
        games[reference_prefix(reference)].update(by_run[reference])
    return games, list(by_run)


def _choose_games(logbook: Logbook, games: dict[str, set[int]]) -> Iterator[LogSelection]:
    """Yields each log, open, with a filter for its games of the table."""
    for start, ids in sorted(games.items()):
        with logbook.opened(f"{start}0") as (log, _):
            yield LogSelection(log, Filter(ids=sorted(ids)), f"{start}0")


JOBS: Jobs = {
    "tournament": (TableRequest, show_tournament),
    "roster": (RosterFile, roster_text),
    "tie-breaks": (Posted, list_tie_breaks),
}
