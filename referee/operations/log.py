"""Brings logged games and rulings back, each with what is in force on it now."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Literal

from attrs import evolve

from referee.judging.identity import result_key
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.submissions import Submission, iter_submissions
from referee.log.database import Log
from referee.log.logbook import Logbook, make_sibling_reference
from referee.log.queries import GAME_COLUMNS, Filter, Page, Queries, Row, is_admitted
from referee.log.rows import text_key
from referee.log.rulings import (
    ENTRY_COLUMNS,
    Merged,
    fetch_all_rulings,
    fetch_given,
    fetch_linked_rulings,
    fetch_ruled_texts,
    fetch_ruling_rows,
    find_ruled_verdict,
    merge_rulings,
)
from referee.model.kinds import Prove
from referee.model.messages import Words
from referee.model.ruling import RulingId
from referee.model.verdict import Verdict
from referee.notation.files.origin import location_of
from referee.notation.files.records import transcript_hash
from referee.notation.files.sources import Inputs, is_pipe
from referee.rulings.adjudication import apply_remedies
from referee.rulings.history import is_outdated, make_log_entry
from referee.rulings.in_force import (
    GivenRuling,
    InForce,
    group_rulings_by_game,
    in_force_among,
    sort_rulings,
)
from referee.rulings.matching import Sieve, Unmatched, match_games, short_hash
from referee.rulings.profiles import Profile, built_in_book

Kind = Literal["game", "ruling"]
# What `list_logged_games` adds to a row: the result in force, and the id of the ruling behind it.
RESULT_COLUMNS = ("result", "ruling")
_MATCHED_COLUMNS = ("id", "run", "index", "game", "result", "recorded_result", "hash", "tags")


def fetch_verdict_to_show(
    queries: Queries, verdict_id: int, again: bool
) -> tuple[Verdict, Judgement | None]:
    """Returns a logged verdict or, with `again`, today's; and today's judgement if it agrees.

    The judgement is needed to draw a board and to translate the findings. Raises `NotLogged`.
    """
    today = queries.submission(verdict_id).judged()
    verdict = today.verdict() if again else queries.verdict(verdict_id)[0]
    if today.findings() != verdict.findings:
        return verdict, None
    return evolve(verdict, findings=today.findings()), today


def fetch_logged_game(logbook: Logbook, kind: Kind, reference: str) -> Submission:
    """Returns the game of a logged verdict or ruling. Raises `NotLogged`."""
    # The game as it was checked, if it was: a ruling keeps no doubt about the variant.
    checked = verdict_of(logbook, kind, reference)
    with logbook.opened(checked or reference) as (log, number):
        if checked is None:
            return fetch_given(log, number).profile.game
        return Queries(log).submission(number).proving(Prove.VIOLATIONS)


def fetch_other_games(
    logbook: Logbook, kind: Kind, reference: str, sieve: Sieve
) -> Iterator[Submission]:
    """Yields the games that were checked in one run with this one, and that pass the sieve."""
    checked = verdict_of(logbook, kind, reference)
    if checked is not None:
        with logbook.opened(checked) as (log, number):
            queries = Queries(log)
            yield from queries.sifted_in_run(sieve, queries.run_of(number))


def verdict_of(logbook: Logbook, kind: Kind, reference: str) -> str | None:
    """Returns the reference of the game's verdict, or None if a ruled game was never checked."""
    if kind == "game":
        return reference
    with logbook.opened(reference) as (log, number):
        behind = find_ruled_verdict(log, number)
    return None if behind is None else make_sibling_reference(reference, behind)


def list_logged_games(
    queries: Queries,
    chosen: Filter,
    page: Page | None = None,
    columns: Sequence[str] = GAME_COLUMNS,
    given: Sequence[GivenRuling] | None = None,
) -> Iterator[tuple[Row, InForce | None]]:
    """Yields each chosen game's row, with the `RESULT_COLUMNS`, and what is in force on it.

    A game is matched among those of its run, and `chosen.result` is the result in force. The
    rulings are those of the same log, unless they are `given`.
    """
    given, page = fetch_all_rulings(queries.log) if given is None else given, page or Page()
    if not any(ruling.request.bears_on_result for ruling in given):
        rows = queries.games(chosen, page, [*columns, "result"])
        return ((row | {"ruling": None}, None) for row in rows)
    if chosen.result is None:
        return _add_results_in_force(queries, chosen, page, columns, given)
    whole = Page(is_latest_first=page.is_latest_first)
    games = _add_results_in_force(queries, chosen, whole, columns, given)
    return islice(islice(games, page.offset, None), page.limit)


def _add_results_in_force(
    queries: Queries,
    chosen: Filter,
    page: Page,
    columns: Sequence[str],
    given: Sequence[GivenRuling],
) -> Iterator[tuple[Row, InForce | None]]:
    sieve = Sieve(given)

    @cache
    def match_run(run: int) -> dict[str, InForce]:
        matched = match_games(given, queries.sifted_in_run(sieve, run))
        return {short_hash(text_hash): each for text_hash, each in matched.by_text.items()}

    needed = [*columns, *_MATCHED_COLUMNS, "ruling_location"]
    for row in queries.games(evolve(chosen, result=None), page, needed):
        in_force = match_run(row["run"]).get(row["hash"]) if is_admitted(sieve, row) else None
        shown = {"result": row["result"], "ruling": None}
        wanted = row["result"] or row["recorded_result"]
        if in_force is not None:
            wanted = _result_in_force(queries, row, in_force)
            shown = {"result": wanted, "ruling": (in_force.deciding or in_force.rulings[-1]).id}
        if chosen.result is None or chosen.result == result_key(wanted):
            yield {column: row[column] for column in columns} | shown, in_force


def _result_in_force(queries: Queries, row: Row, in_force: InForce) -> str | None:
    """Returns a ruled game's result. Only a choice or a caution may need a new replay."""
    if in_force.deciding is not None:
        return in_force.result_on(json.loads(row["tags"]), built_in_book(row["game"]))
    latest = in_force.rulings[-1]
    if latest not in in_force.moved and not is_outdated(latest, in_force):
        return latest.stated_result
    judgement = queries.submission(row["id"]).replayed()
    return apply_remedies(judgement, in_force=in_force).result.token


def list_logged_submissions(
    queries: Queries, chosen: Filter
) -> Iterator[tuple[Submission, InForce | None]]:
    """Yields the games that `list_logged_games` lists, each with its logged settings."""
    games = list_logged_games(queries, chosen, columns=["id"])
    while in_force := {row["id"]: each for row, each in islice(games, 1000)}:
        for number, game in queries.submissions_by_id(list(in_force)):
            yield game, in_force[number]


def list_logged_rulings(
    log: Log,
    player: str | None = None,
    event: str | None = None,
    names: str | None = None,
    page: Page | None = None,
) -> Iterator[tuple[Row, InForce]]:
    """Yields each ruling's row with the `RULING_COLUMNS`, and what is in force on its game."""
    rows = list(fetch_ruling_rows(log, player, event, names, page or Page()))
    given = {ruling.id: ruling for ruling in fetch_all_rulings(log)}
    on_game = find_in_force_by_ruling([log], list(given.values()), [row["id"] for row in rows])
    for row in rows:
        entry = make_log_entry(given[row["id"]], on_game[row["id"]]).to_dict()
        yield row | {column: entry[column] for column in ENTRY_COLUMNS}, on_game[row["id"]]


def find_in_force_by_ruling(
    logs: Iterable[Log], given: Sequence[GivenRuling], wanted: Iterable[RulingId]
) -> dict[RulingId, InForce]:
    """Returns what is in force on the game of each `wanted` ruling, as its file is now.

    Rulings whose file cannot be seen count on the text that the latest of them was given on.
    """
    on_game: dict[RulingId, InForce] = {}

    def note(in_force: InForce) -> None:
        on_game.update((ruling.id, in_force) for ruling in in_force.history)

    for linked in group_rulings_by_game(given):
        standing = in_force_among(linked, None)
        note(in_force_among(linked, (standing.unmatched or standing.history)[-1].profile))
    related = sort_rulings({ruling for id in wanted for ruling in on_game[id].history})
    ruled = [ruling.profile for ruling in related if ruling.request.bears_on_result]
    for location, games in _read_files(logs, ruled, Sieve(given)).items():
        matched = match_games(given, games)
        lost = (in_force_among(on_game[each.ruling.id].history, None) for each in matched.unmatched)
        for in_force in (*lost, *matched.histories.values()):
            if any(ruling.profile.location == location for ruling in in_force.history):
                note(in_force)
    return on_game


def find_unmatched_rulings(logbook: Logbook, inputs: Inputs, settings: Settings) -> list[Unmatched]:
    """Returns the rulings that were given on the input's files, and that no record takes now."""
    files = [file for file in inputs.files if not is_pipe(file)]
    for log, _ in logbook.without_scratch().logs():
        ruled = fetch_ruled_texts(log, map(location_of, files))
        games = iter_submissions(inputs, settings) if ruled else ()
        gone = set(ruled.values()).difference(text_key(game.record.text) for game in games)
        given = fetch_linked_rulings(log, (id for id, key in ruled.items() if key in gone))
        if given:
            return match_games(given, iter_submissions(inputs, settings)).unmatched
    return []


def _read_files(
    logs: Iterable[Log], ruled: Sequence[Profile], sieve: Sieve
) -> dict[str, list[Submission]]:
    """Returns the games that pass the sieve in each ruled file, from the disk or else the logs.

    Only the log knows of records that were edited at the desk. The file that was ruled on last
    comes last, so that its matches override the others'.
    """
    latest_first = {profile.location: profile for profile in reversed(ruled) if profile.location}
    files = {key: list(_games_on_disk(each, sieve)) for key, each in reversed(latest_first.items())}
    for queries in map(Queries, logs):
        for location, games in files.items():
            if not games or queries.is_edited(location):
                games[:] = queries.sifted(sieve, Filter(location=location))
    return files


def _games_on_disk(ruled: Profile, sieve: Sieve) -> Iterator[Submission]:
    """Yields the games of the ruled record's file that pass the sieve, if it is still a file."""
    path = ruled.location if os.path.exists(ruled.location) else ruled.location.partition("!")[0]
    if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.R_OK):

        def read_games() -> Iterator[Submission]:
            games = iter_submissions(Inputs([path]), ruled.game.settings)
            return (game for game in games if game.location == ruled.location)

        texts = (short_hash(transcript_hash(game.record.text)) for game in read_games())
        yield from (each.game for each in sieve.narrow(texts).sift(read_games()))


def merge_logs(path: Path, other: Path) -> tuple[Merged, list[Words]]:
    """Copies the `other` log's rulings into this one. Returns the counts, and any conflicts."""
    with Log(other, create=False) as source, Log(path) as log:
        merged = merge_rulings(log, source)
        games = dict.fromkeys(in_force for _, in_force in list_logged_rulings(log))
    return merged, [words for in_force in games if (words := in_force.conflict_words)]


def fetch_rest_of_files(
    logbook: Logbook, given: Sequence[GivenRuling], profiles: Sequence[Profile]
) -> list[Profile]:
    """Returns the other logged games of these records' files that a ruling may belong to.

    Without them, a ruling on a game that was not chosen would seem to have lost its record.
    """
    sieve, texts = Sieve(given), {profile.text_hash for profile in profiles}
    files = {each.location for each in profiles} & {ruling.profile.location for ruling in given}
    return [
        profile
        for log, _ in logbook.logs()
        for location in sorted(files - {""})
        for profile in sieve.sift(Queries(log).sifted(sieve, Filter(location=location)))
        if profile.text_hash not in texts
    ]
