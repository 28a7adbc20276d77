"""Files into the log, and lists out of it."""

from functools import partial
from typing import Any

from referee.log.database import Log
from referee.log.filters import Filter
from referee.log.queries import Queries
from referee.log.rulings import list_rulings
from referee.model.errors import NotLogged
from referee.model.kinds import Prove
from referee.report.table import sides
from referee.report.views import pairing
from referee.web.desk import asks
from referee.web.logbook import Logbook, beside, log_once, verdict_ids
from referee.web.service import LISTED_COLUMNS
from referee.web.uploads import GAMES, judge_all

Json = dict[str, Any]
_PAGE = 100


def open_file(logbook: Logbook, asked: asks.Opening, text: str | bytes) -> Json:
    judged = judge_all(asked, text, Prove.VIOLATIONS, asked.name)
    kept = logbook.keep(partial(log_once, judged))
    with logbook.opened(kept.reference) as (log, run):
        ids = verdict_ids(log, run)
    return {
        "run": kept.reference,
        "games": len(ids),
        "first": beside(kept.reference, ids[0]),
        "skipped": judged.skipped,
        "log_problem": kept.problem,
    }


def files(logbook: Logbook, asked: asks.Runs) -> list[Json]:
    views = []
    for reference in asked.runs:
        with logbook.opened(reference) as (log, run):
            for number in opened_games(log, run):
                verdict, _ = Queries(log).verdict(number)
                names = pairing(*sides(verdict), verdict.tags.get("Players"))
                views.append(
                    {"id": beside(reference, number), "verdict": verdict.to_dict(), "names": names}
                )
    return views


def opened_games(log: Log, run: int) -> list[int]:
    """The verdicts of a run that the page can have made."""
    ids = verdict_ids(log, run)
    if not 0 < len(ids) <= GAMES:
        raise NotLogged(f"the log has no upload {run}")
    return ids


def browse(logbook: Logbook, asked: asks.Browsing) -> Json:
    rows: list[Json] = []
    if logbook.path.exists():
        with Log(logbook.path, create=False) as log:
            rows = _rulings(log, asked) if asked.of == "rulings" else _games(log, asked)
    return {
        "rows": [
            row | {"names": pairing(row["white"], row["black"], row["players"])}
            for row in rows[:_PAGE]
        ],
        "newer": max(0, asked.offset - _PAGE) if asked.offset else None,
        "older": asked.offset + _PAGE if len(rows) > _PAGE else None,
        "is_logging": logbook.is_logging,
    }


def rulings_on(logbook: Logbook, text_hash: str, game: str | None) -> list[Json]:
    """The latest first."""
    return [
        row | {"id": f"{start}{row['id']}"}
        for log, start in logbook.logs()
        for row in _rulings_on(log, text_hash, game)
    ]


def _rulings_on(log: Log, text_hash: str, game: str | None) -> list[Json]:
    sql = """
        SELECT id, ruled, result, claim, arbiter FROM rulings
        WHERE id IN (SELECT id FROM ruling_log WHERE hash = ?) AND game IS ? ORDER BY id DESC
    """
    return list(log.rows(sql, [bytes.fromhex(text_hash), game]))


def _rulings(log: Log, asked: asks.Browsing) -> list[Json]:
    player, event = asked.player.strip() or None, asked.event.strip() or None
    rows = list_rulings(log, player, event, _PAGE + 1, asked.offset, is_latest_first=True)
    return [row | {"ruling": row["id"]} for row in rows]


def _games(log: Log, asked: asks.Browsing) -> list[Json]:
    """A game that has been ruled on shows its latest ruling."""
    wanted: Json = asked.model_dump(exclude={"of", "offset", "lang"})
    chosen = Filter(**{name: text.strip() for name, text in wanted.items() if text.strip()})
    rows = list(Queries(log).games(chosen, _PAGE + 1, asked.offset, True, LISTED_COLUMNS))
    for row in rows:
        row["ruled"] = row["checked"]
        for ruling in _rulings_on(log, row["hash"], row["game"])[:1]:
            row |= {"ruling": ruling["id"], "ruled": ruling["ruled"], "result": ruling["result"]}
    return rows
