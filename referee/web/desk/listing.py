"""Files into the log, and lists out of it."""

from typing import Any, Literal

from pydantic import Field

from referee.log.database import Log
from referee.log.logbook import Logbook, beside
from referee.log.queries import Filter, Queries
from referee.log.rulings import list_rulings, rulings_on
from referee.model.errors import NotLogged
from referee.notation.files.sources import TextInput
from referee.operations.upload import GAMES, check_upload
from referee.report.csv import sides
from referee.report.html.views import players_text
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
        reference, error = check_upload(upload, asked.settings(), logbook).receipt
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
    views = []
    for reference in asked.runs:
        with logbook.opened(reference) as (log, run):
            for number in opened_games(log, run):
                verdict, _ = Queries(log).verdict(number)
                names = players_text(*sides(verdict), verdict.tags.get("Players"))
                views.append(
                    {"id": beside(reference, number), "verdict": verdict.to_dict(), "names": names}
                )
    return views


def opened_games(log: Log, run: int) -> list[int]:
    """The verdicts of a run that the page can have made."""
    ids = Queries(log).verdict_ids(run)
    if not 0 < len(ids) <= GAMES:
        raise NotLogged(f"the log has no upload {run}")
    return ids


def browse(logbook: Logbook, asked: Browsing) -> Json:
    rows: list[Json] = []
    for log in logbook.main_log():
        rows = _rulings(log, asked) if asked.of == "rulings" else _games(log, asked)
    return {
        "rows": [
            row | {"names": players_text(row["white"], row["black"], row["players"])}
            for row in rows[:_PAGE]
        ],
        "newer": max(0, asked.offset - _PAGE) if asked.offset else None,
        "older": asked.offset + _PAGE if len(rows) > _PAGE else None,
        "is_logging": logbook.is_logging,
    }


def _rulings(log: Log, asked: Browsing) -> list[Json]:
    player, event = asked.player.strip() or None, asked.event.strip() or None
    rows = list_rulings(log, player, event, _PAGE + 1, asked.offset, is_latest_first=True)
    return [row | {"ruling": row["id"]} for row in rows]


def _games(log: Log, asked: Browsing) -> list[Json]:
    """A game that has been ruled on shows its latest ruling."""
    wanted: Json = asked.model_dump(exclude={"of", "offset", "lang"})
    chosen = Filter(**{name: text.strip() for name, text in wanted.items() if text.strip()})
    rows = list(Queries(log).games(chosen, _PAGE + 1, asked.offset, True, LISTED_COLUMNS))
    for row in rows:
        row["ruled"] = row["checked"]
        for ruling in rulings_on(log, bytes.fromhex(row["hash"]), row["game"])[:1]:
            row |= {"ruling": ruling["id"], "ruled": ruling["ruled"], "result": ruling["result"]}
    return rows


JOBS: Jobs = {
    "files": (Runs, files),
    "log": (Browsing, browse),
}
