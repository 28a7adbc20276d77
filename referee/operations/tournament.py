"""`tournament`: each event's standings, from files, an upload or the log. Logged rulings count."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from referee.batch.run import Plan, run_task
from referee.batch.tasks import Task
from referee.batch.workers import Warn
from referee.judging.judge import prove_game
from referee.judging.judgement import Judgement
from referee.judging.settings import GameName, Settings, make_settings
from referee.judging.submissions import iter_submissions
from referee.log.database import Log
from referee.log.logbook import Logbook, make_sibling_reference
from referee.log.queries import Filter, Queries
from referee.log.rulings import fetch_all_rulings, fetch_file_rulings, fetch_logbook_rulings
from referee.model.errors import RefereeError
from referee.model.inputs import note_input
from referee.model.kinds import Prove
from referee.model.messages import Message
from referee.notation.files.decoding import known_encoding
from referee.notation.files.sources import Inputs, TextInput
from referee.operations.check import PathLike, make_plan
from referee.operations.log import fetch_rest_of_files
from referee.operations.upload import check_upload
from referee.rulings.in_force import GivenRuling, InForce
from referee.rulings.matching import match_rulings
from referee.rulings.profiles import Profile, profile_of
from referee.tournaments.ballots import Deck, check_deck, find_openings
from referee.tournaments.event import Event, Pairing
from referee.tournaments.pairings import pairing_of
from referee.tournaments.regulations import Regulations, check_regulations
from referee.tournaments.standings import score_events
from referee.tournaments.team_roster import decode_roster

MOST_LOGGED_GAMES = 10_000


def tournament(
    paths: PathLike | Iterable[PathLike],
    *,
    tie_break: str | Iterable[str] = (),
    points: str | Sequence[float] | None = None,
    by_match: bool = False,
    same_player: str | Iterable[str] = (),
    exact_names: bool = False,
    roster: PathLike | None = None,
    match_points: str | Sequence[float] | None = None,
    team_order: str | Iterable[str] = (),
    as_event: str | None = None,
    ballot: PathLike | None = None,
    min_draw_moves: int | None = None,
    arbiter: str | None = None,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    prove: str = "violations",
    encoding: str | None = None,
    db: PathLike | None = None,
    jobs: int = 1,
) -> tuple[Event, ...]:
    """Returns each event's standings and findings, from files, folders or archives.

    The arguments are those of `referee tournament`. Rulings count only if `db` names their log.
    Raises `RefereeError` for a wrong argument, or a missing file or log.
    """
    regulations = check_regulations(
        tie_break=tie_break,
        points=points,
        by_match=by_match,
        same_player=same_player,
        exact_names=exact_names,
        roster=None if roster is None else read_roster_file(roster, encoding),
        match_points=match_points,
        team_order=team_order,
        as_event=as_event,
        min_draw_moves=min_draw_moves,
        arbiter=arbiter,
    )
    settings = make_settings(game, options, prove, (), encoding)
    plan = make_plan(paths, settings, jobs)
    deck = None if ballot is None else Inputs([os.fspath(ballot)])
    return score_files(plan, regulations, deck, None if db is None else Path(db))


def read_roster_file(path: PathLike, encoding: str | None) -> str:
    """Returns a roster's text. Raises `RefereeError` if the file cannot be read as text."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise RefereeError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    note_input(path)
    return decode_roster(data, encoding and known_encoding(encoding))


class UnruledRecord(NamedTuple):
    """One record before any ruling is applied. `profile` is None if the log has no rulings."""

    pairing: Pairing
    profile: Profile | None


@frozen
class Tabulating(Task[UnruledRecord]):
    """The task that makes a pairing of each game, and its profile if the log has rulings."""

    deck: Deck | None
    has_rulings: bool

    def result(self, judgement: Judgement, location: str | None = None) -> UnruledRecord:
        pairing = pairing_of(judgement)
        if self.deck is not None:
            pairing = evolve(pairing, openings=find_openings(judgement, self.deck))
        profile = profile_of(judgement, location) if self.has_rulings else None
        return UnruledRecord(pairing, profile)


def score_files(
    plan: Plan,
    regulations: Regulations,
    ballot: Inputs | None,
    db: Path | None,
    warn: Warn = lambda _: None,
) -> tuple[Event, ...]:
    """Scores the events in some files, with the rulings of the log at `db`.

    `ballot` holds the deck of openings, if the event has one.
    """
    given = fetch_file_rulings(db)
    task = Tabulating(_read_deck(ballot, plan.settings), bool(given))
    return _score_events(list(run_task(task, plan, warn)), regulations, given)


def score_upload(
    text: TextInput,
    settings: Settings,
    regulations: Regulations,
    ballot: Inputs | None,
    logbook: Logbook,
) -> tuple[Event, ...]:
    """Scores the events in an uploaded text, with the logbook's rulings. Nothing is logged."""
    given = [ruling for log in logbook.main_log() for ruling in fetch_all_rulings(log)]
    task = Tabulating(_read_deck(ballot, settings), bool(given))
    judgements = check_upload(text, settings, Logbook(None)).judgements
    return _score_events(list(map(task.result, judgements)), regulations, given)


class LogSelection(NamedTuple):
    """A selection of games in one log. `reference` names any entry of that log."""

    log: Log
    games: Filter
    reference: str = ""


def score_logged_games(
    chosen: Iterable[LogSelection],
    regulations: Regulations,
    ballot: Inputs | None,
    logbook: Logbook,
) -> tuple[Event, ...]:
    """Scores the events of some logged games. Raises `RefereeError` if there are too many."""
    given = fetch_logbook_rulings(logbook)
    task = Tabulating(_read_deck(ballot, Settings()), bool(given))
    records = list(islice(_tabulate_logged_games(task, chosen), MOST_LOGGED_GAMES + 1))
    if len(records) > MOST_LOGGED_GAMES:
        raise too_many_games()
    rest = fetch_rest_of_files(logbook, given, [each.profile for each in records if each.profile])
    return _score_events(records, regulations, given, rest)


def too_many_games() -> RefereeError:
    return RefereeError(
        Message("a table is made of at most {most:,} games", most=MOST_LOGGED_GAMES)
    )


def _tabulate_logged_games(
    task: Tabulating, chosen: Iterable[LogSelection]
) -> Iterator[UnruledRecord]:
    for log, games, reference in chosen:
        queries = Queries(log)
        rows = queries.games(games, columns=["id"])
        for row, game in zip(rows, queries.submissions(games), strict=True):
            judgement = game.proving(Prove.VIOLATIONS).judged(in_full=False)
            pairing, profile = task.result(judgement, game.location)
            yield UnruledRecord(
                evolve(pairing, reference=make_sibling_reference(reference, row["id"])), profile
            )


def _read_deck(ballot: Inputs | None, settings: Settings) -> Deck | None:
    return None if ballot is None else check_deck(iter_submissions(ballot, settings))


def _score_events(
    records: Sequence[UnruledRecord],
    regulations: Regulations,
    given: Sequence[GivenRuling],
    rest: Sequence[Profile] = (),
) -> tuple[Event, ...]:
    """Applies the rulings, and scores the events.

    The `rest` are records that may take a ruling, but are not scored.
    """
    pairings = [record.pairing for record in records]
    profiles = [record.profile for record in records if record.profile is not None]
    names = regulations.as_event, regulations.settled_names, regulations.exact_names
    matched = match_rulings(given, [*profiles, *rest], *names).among_first(len(profiles))
    for place, in_force in matched.in_force.items():
        pairings[place] = _apply_rulings(pairings[place], profiles[place], in_force)
    return score_events(pairings, regulations, matched.unmatched)


def _apply_rulings(unruled: Pairing, profile: Profile, in_force: InForce) -> Pairing:
    """Returns the pairing with its rulings. The moves are replayed, but not proved again."""
    judgement = profile.game.replayed()
    if judgement.status is not unruled.status:
        judgement = prove_game(judgement)  # Z3 disputed the engine, which the remedies must know.
    ruled = pairing_of(judgement, in_force)
    return evolve(
        ruled, fault=unruled.fault, openings=unruled.openings, reference=unruled.reference
    )
