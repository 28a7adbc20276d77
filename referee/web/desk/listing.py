"""Files into the log, and lists out of it."""

from typing import Any, Literal

from pydantic import Field

from referee.log.database import Log
from referee.log.logbook import Logbook, beside
from referee.log.queries import Filter, Queries
from referee.log.rulings import given_rulings, list_rulings, rulings_in
from referee.model.errors import NotLogged
from referee.model.kinds import Basis, ClaimResult
from referee.notation.files.sources import TextInput
from referee.operations.log import results_in_force
from referee.operations.upload import GAMES, check_upload
from referee.report.csv import sides
from referee.report.html.views import players_text, results_view
from referee.rulings.adjudication import Adjudication
from referee.rulings.in_force import in_force_by_ruling
from referee.web.desk import Jobs
from referee.web.requests import GameRequest, Posted, Text
from referee.web.server import within_a_request
from referee.web.service import LISTED_COLUMNS

Json = dict[str, Any]
_PAGE = 100


class Opening(GameRequest):
    text: Text
    name: str = Field("-", min_length=1, max_length=255, description="A label. It is not opened.")


class Runs(Posted):
    runs: list[str] = Field([], max_length=1000)


class Browsing(Posted):
    of: Literal["games", "rulings"] = "games"
    player: str = ""
    event: str = ""
    file: str = ""
    rule: str = ""
    status: str = ""
    offset: int = Field(0, ge=0)


def open_file(logbook: Logbook, asked: Opening, text: str | bytes) -> Json:
    upload = TextInput(text, asked.name)
    with within_a_request():
        reference, error = check_upload(upload, asked.settings(), logbook, asked.name).receipt
    assert reference is not None
    with logbook.opened(reference) as (log, run):
        ids = Queries(log).verdict_ids(run)
    return {
        "run": reference,
        "games": len(ids),
        "first": beside(reference, ids[0]),
        "skipped": upload.skipped,
        "log_problem": error and str(error),
    }


def files(logbook: Logbook, asked: Runs) -> list[Json]:
    views, given = [], rulings_in(logbook)
    for reference in asked.runs:
        with logbook.opened(reference) as (log, run):
            queries, ids = Queries(log), opened_games(log, run)
            rows = queries.games(Filter(run=run), columns=LISTED_COLUMNS)
            found = results_in_force(queries, rows, given)
            ruled = {row["id"]: _in_force(heard) for row, heard in found}
            for number in ids:
                verdict, _ = queries.verdict(number)
                names = players_text(*sides(verdict), verdict.tags.get("Players"))
                stands = {"result": verdict.result} | ruled.get(number, {})
                results = stands | results_view(
                    stands["result"], verdict.recorded_result, verdict.tags, verdict.game
                )
                view = {"verdict": verdict.to_dict(), "names": names, "results": results}
                views.append(view | {"id": beside(reference, number)})
    return views


def _in_force(heard: Adjudication) -> Json:
    """What a list shows of a game on which a ruling is in force."""
    latest = heard.in_force.deciding or heard.in_force.rulings[-1]
    return {"result": heard.result.token, "in_force": latest.id, "ruled": latest.ruled}


def opened_games(log: Log, run: int) -> list[int]:
    """The verdicts of a run that the page can have made."""
    ids = Queries(log).verdict_ids(run)
    if not 0 < len(ids) <= GAMES:
        raise NotLogged(f"the log has no upload {run}")
    return ids


def browse(logbook: Logbook, asked: Browsing) -> Json:
    rows: list[Json] = []
    for log in logbook.main_log():
        rows = _rulings(log, asked) if asked.of == "rulings" else _games(logbook, log, asked)
    return {
        "rows": [row | _in_words(row) for row in rows[:_PAGE]],
        "newer": max(0, asked.offset - _PAGE) if asked.offset else None,
        "older": asked.offset + _PAGE if len(rows) > _PAGE else None,
        "is_logging": logbook.is_logging,
    }


def _in_words(row: Json) -> Json:
    tags = {side.title(): row[side] or "" for side in ("white", "black", "players")}
    results = results_view(row["result"], row.get("recorded_result"), tags, row["game"])
    return results | {"names": players_text(row["white"], row["black"], row["players"])}


def _rulings(log: Log, asked: Browsing) -> list[Json]:
    names, event = asked.player.strip() or None, asked.event.strip() or None
    rows = list(list_rulings(log, None, event, _PAGE + 1, asked.offset, True, names))
    upheld = [row for row in rows if row["claim"] == ClaimResult.UPHELD]
    on_game = in_force_by_ruling(given_rulings(log)) if upheld else {}
    for row in upheld:
        deciding = on_game[row["id"]].deciding
        if deciding is not None and deciding.basis is Basis.ARBITER:
            decided = _in_words(row | {"result": deciding.result})
            row["decision"] = {"result": decided["result_text"]}
    return rows


def _games(logbook: Logbook, log: Log, asked: Browsing) -> list[Json]:
    wanted: Json = asked.model_dump(exclude={"of", "offset", "lang"})
    wanted["names"] = wanted.pop("player")
    chosen = Filter(**{name: text.strip() for name, text in wanted.items() if text.strip()})
    queries = Queries(log)
    listed = queries.games(chosen, _PAGE + 1, asked.offset, True, LISTED_COLUMNS)
    rows = [row | {"ruled": row["checked"]} for row in listed]
    for row, heard in results_in_force(queries, rows, rulings_in(logbook)):
        row |= _in_force(heard)
    return rows


JOBS: Jobs = {
    "files": (Runs, files),
    "log": (Browsing, browse),
}
