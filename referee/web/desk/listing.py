"""The desk's jobs that judge an upload, and that list the games of uploads or of the log."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field

from referee.log.database import Log
from referee.log.logbook import Logbook, make_sibling_reference
from referee.log.queries import Filter, Page, Queries
from referee.log.rulings import fetch_logbook_rulings
from referee.log.uploads import latest_records, uploads_of_file
from referee.model.errors import NotLogged
from referee.model.kinds import Basis, ClaimResult
from referee.notation.files.origin import STDIN
from referee.notation.files.sources import TextInput
from referee.operations.log import list_logged_games, list_logged_rulings
from referee.operations.replacing import EarlierUpload, Placing, WouldVanish
from referee.operations.upload import GAMES, check_upload
from referee.report.csv import sides
from referee.report.html.views import players_text, results_view
from referee.rulings.in_force import InForce
from referee.web.desk import Jobs
from referee.web.desk.succession import game_name
from referee.web.requests import GameRequest, Posted, Text
from referee.web.server import within_a_request
from referee.web.service import LISTED_COLUMNS

Json = dict[str, Any]
_PAGE = 100
_MOST_NAMED = 8


class OpenRequest(GameRequest):
    """A request to judge and log a text or a file."""

    text: Text
    name: str = Field("-", min_length=1, max_length=255, description="A label. It is not opened.")
    made_from: list[str] = Field([], max_length=2)
    is_same_game: bool = False
    # This answers the server's question, with the id of what is to be replaced, or "none" to keep
    # all.
    replace: int | Literal["none"] | None = None

    def placing(self) -> Placing:
        answer = None if self.replace is None else [] if self.replace == "none" else [self.replace]
        return Placing(self.name, self.made_from, self.is_same_game, answer)


class UploadsRequest(Posted):
    runs: list[str] = Field([], max_length=1000)


class BrowseRequest(Posted):
    of: Literal["games", "rulings"] = "games"
    player: str = ""
    event: str = ""
    file: str = ""
    rule: str = ""
    status: str = ""
    offset: int = Field(0, ge=0)


def open_file(logbook: Logbook, asked: OpenRequest, text: str | bytes) -> Json:
    """Judges and logs a text, or else returns the `question` that the user must answer first."""
    upload = TextInput(text, asked.name)
    try:
        with within_a_request():
            receipt = check_upload(upload, asked.settings(), logbook, asked.placing()).receipt
    except WouldVanish as doubt:
        return {"question": [_choice_view(logbook, doubt.start, each) for each in doubt.earlier]}
    reference, error = receipt
    assert reference is not None
    with logbook.opened(reference) as (log, run):
        ids, uploads = Queries(log).verdict_ids(run), uploads_of_file(log, run)
    return {
        "run": reference,
        "games": len(ids),
        "first": make_sibling_reference(reference, ids[0]),
        "replaced": [
            make_sibling_reference(reference, earlier) for earlier in uploads if earlier < run
        ],
        "skipped": upload.skipped,
        "log_problem": error and str(error),
    }


def _choice_view(logbook: Logbook, start: str, earlier: EarlierUpload) -> Json:
    """Names the first few games that would leave the log if this earlier upload were replaced."""
    with logbook.opened(f"{start}{earlier.id}") as (log, _):
        verdicts = [Queries(log).verdict(n)[0] for n in earlier.vanishing[:_MOST_NAMED]]
    names = list(map(game_name, verdicts))
    return {"id": earlier.id, "games": names, "more": len(earlier.vanishing) - len(names)}


def list_uploads(logbook: Logbook, asked: UploadsRequest) -> Json:
    """Returns the rows of the list of games for some uploads, and a description of each file."""
    views, given = {}, fetch_logbook_rulings(logbook)
    for reference in asked.runs:
        with logbook.opened(reference) as (log, run):
            queries, ids = Queries(log), opened_games(log, run)
            found = list_logged_games(queries, Filter(ids=ids), columns=["id"], given=given)
            ruled = {row["id"]: _ruled_row(row, in_force) for row, in_force in found if in_force}
            for number in ids:
                verdict, _ = queries.verdict(number)
                names = players_text(*sides(verdict), verdict.tags.get("Players"))
                stands = {"result": verdict.result} | ruled.get(number, {})
                results = stands | results_view(
                    stands["result"], verdict.recorded_result, verdict.tags, verdict.game
                )
                view = {"verdict": verdict.to_dict(), "names": names, "results": results}
                views[make_sibling_reference(reference, number)] = view | {
                    "id": make_sibling_reference(reference, number)
                }
    return {"views": list(views.values()), "files": file_views(logbook, asked.runs)}


def file_views(logbook: Logbook, runs: Iterable[str]) -> list[Json]:
    """Names each run's file or pasted game, and gives the upload that has replaced it, if any."""
    views = []
    for reference in runs:
        with logbook.opened(reference) as (log, run):
            ids, latest = Queries(log).verdict_ids(run), max(uploads_of_file(log, run), default=run)
            if not ids:
                continue
            first, _ = Queries(log).verdict(ids[0])
        name = first.file.partition("!")[0]
        views.append(
            {
                "run": reference,
                "name": "" if name == STDIN else name,
                "first": game_name(first),
                "games": len(ids),
                "successor": make_sibling_reference(reference, latest) if latest != run else None,
            }
        )
    return views


def _ruled_row(row: Json, in_force: InForce) -> Json:
    """Returns what a list shows of a game on which a ruling is in force."""
    latest = in_force.deciding or in_force.rulings[-1]
    return {"result": row["result"], "in_force": latest.id, "ruled": latest.ruled}


def opened_games(log: Log, run: int) -> list[int]:
    """Returns the ids of an upload's verdicts, with edits followed. Raises `NotLogged`."""
    ids = Queries(log).verdict_ids(run)
    if not 0 < len(ids) <= GAMES:
        raise NotLogged(f"the log has no upload {run}")
    return latest_records(log, ids)


def browse_log(logbook: Logbook, asked: BrowseRequest) -> Json:
    """Returns one page of the log's games or rulings, with the offsets of the pages beside it."""
    rows: list[Json] = []
    for log in logbook.main_log():
        rows = (
            _list_rulings(log, asked) if asked.of == "rulings" else _list_games(logbook, log, asked)
        )
    return {
        "rows": [row | _describe_row(row) for row in rows[:_PAGE]],
        "newer": max(0, asked.offset - _PAGE) if asked.offset else None,
        "older": asked.offset + _PAGE if len(rows) > _PAGE else None,
        "is_logging": logbook.is_logging,
    }


def _describe_row(row: Json) -> Json:
    """Returns a row's results and players as the page words them."""
    tags = {side.title(): row[side] or "" for side in ("white", "black", "players")}
    results = results_view(row["result"], row.get("recorded_result"), tags, row["game"])
    return results | {"names": players_text(row["white"], row["black"], row["players"])}


def _list_rulings(log: Log, asked: BrowseRequest) -> list[Json]:
    names, event = asked.player.strip() or None, asked.event.strip() or None
    rows = []
    for row, in_force in list_logged_rulings(log, None, event, names, _page_of(asked)):
        deciding = in_force.deciding
        if row["claim"] == ClaimResult.UPHELD and deciding and deciding.basis is Basis.ARBITER:
            decided = _describe_row(row | {"result": deciding.result})
            row["decision"] = {"result": decided["result_text"]}
        rows.append(row)
    return rows


def _page_of(asked: BrowseRequest) -> Page:
    """Returns the page to query. It has one row more than is shown, to tell if older ones exist."""
    return Page(_PAGE + 1, asked.offset, is_latest_first=True)


def _list_games(logbook: Logbook, log: Log, asked: BrowseRequest) -> list[Json]:
    wanted: Json = asked.model_dump(exclude={"of", "offset", "lang"})
    wanted["names"] = wanted.pop("player")
    chosen = Filter(**{name: text.strip() for name, text in wanted.items() if text.strip()})
    found = list_logged_games(
        Queries(log), chosen, _page_of(asked), LISTED_COLUMNS, fetch_logbook_rulings(logbook)
    )
    return [
        row | (_ruled_row(row, in_force) if in_force else {"ruled": row["checked"]})
        for row, in_force in found
    ]


JOBS: Jobs = {
    "files": (UploadsRequest, list_uploads),
    "log": (BrowseRequest, browse_log),
}
