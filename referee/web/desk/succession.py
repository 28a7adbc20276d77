"""Finds what has replaced a record or a file in the log, and which rulings it has lost."""

from typing import Any

from referee.judging.identity import round_key
from referee.log.logbook import Logbook, make_sibling_reference
from referee.log.queries import Filter, Page, Queries
from referee.log.rulings import fetch_logbook_rulings
from referee.log.uploads import earlier_records, latest_records, newest_in_file, uploads_of_file
from referee.model.messages import Message, Words, ply_count, shown
from referee.model.verdict import Verdict
from referee.operations.log import find_in_force_by_ruling
from referee.operations.upload import GAMES
from referee.report.csv import sides
from referee.report.html.views import players_text
from referee.rulings.in_force import GivenRuling, InForce
from referee.rulings.matching import short_hash

Json = dict[str, Any]


def successor_of(logbook: Logbook, reference: str, text_hash: bytes | None = None) -> Json | None:
    """Describes what has replaced a verdict's record or file. Returns None if nothing has.

    `game` is the record as it is now, if that is known, and `run` is the new upload of its file.
    The record `is_gone` unless that file has the very same text. `text_hash` is that of the record
    which has taken over its rulings.
    """
    with logbook.opened(reference) as (log, number):
        same, latest = newest_in_file(log, number), latest_records(log, [number])[0]
        if same == number:
            return None
        queries, is_edited = Queries(log), latest != number
        taker = None if text_hash is None else short_hash(text_hash)
        now = newest_in_file(log, latest) or newest_in_file(log, latest, taker)
        run = queries.run_of(latest)
        upload = max(uploads_of_file(log, run), default=run)
    return {
        "is_edited": is_edited,
        "is_gone": is_edited or same is None,
        "game": now and make_sibling_reference(reference, now),
        "run": make_sibling_reference(reference, upload) if upload != run else None,
    }


def predecessors_of(logbook: Logbook, reference: str) -> list[str]:
    """Returns the references of the records that a verdict's text was made from."""
    with logbook.opened(reference) as (log, number):
        return [
            make_sibling_reference(reference, earlier) for earlier in earlier_records(log, number)
        ]


def unmatched_in_file(logbook: Logbook, location: str | None, in_force: InForce) -> list[Json]:
    """Lists the rulings that no record of a file takes, except those in this game's history."""
    given, own = fetch_logbook_rulings(logbook), {ruling.id for ruling in in_force.history}
    in_file = [r for r in given if r.profile.location == location != "" and r.id not in own]
    on_game = find_in_force_by_ruling(
        (log for log, _ in logbook.logs()), given, [r.id for r in in_file]
    )
    return [
        {"id": str(ruling.id), "summary": shown(ruling.summary)}
        for ruling in in_file
        if ruling in on_game[ruling.id].unmatched
    ]


def records_for(
    logbook: Logbook, ruling: GivenRuling, proposed: list[str]
) -> list[tuple[str, str]]:
    """Lists the records to which a ruling can be given: the `proposed`, then those of its file.

    A ruling whose file has no games in the log gets those of its event.
    """
    location, event = ruling.profile.location, ruling.profile.tags.get("Event")
    in_file = _name_games(logbook, Filter(location=location)) if location else {}
    names = in_file or (_name_games(logbook, Filter(event=event)) if event else {})
    for reference in proposed:
        with logbook.opened(reference) as (log, number):
            names[reference] = game_name(Queries(log).verdict(number)[0])
    return [(reference, names[reference]) for reference in dict.fromkeys([*proposed, *names])]


def _name_games(logbook: Logbook, chosen: Filter) -> dict[str, str]:
    names = {}
    for log, start in logbook.logs():
        queries = Queries(log)
        for row in queries.games(chosen, Page(GAMES), ["id"]):
            names[f"{start}{row['id']}"] = game_name(queries.verdict(row["id"])[0])
    return names


def game_name(verdict: Verdict) -> str:
    """Names a game in a line: its players, its round, its recorded result and its length."""
    names = players_text(*sides(verdict), verdict.tags.get("Players"))
    parts: list[Words | str] = [names or Message("Game {index}", index=verdict.index)]
    if round_key(verdict.tags.get("Round", "")):
        parts.append(Message("round {round}", round=verdict.tags["Round"]))
    parts += filter(None, [verdict.recorded_result, shown(ply_count(verdict.plies))])
    return ", ".join(map(shown, parts))
