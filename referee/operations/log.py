"""Brings a logged game back, to show its verdict or to rule on it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal

from attrs import evolve

from referee.judging.judgement import Judgement
from referee.judging.submissions import Submission
from referee.log.logbook import Logbook, beside
from referee.log.queries import Queries, Row
from referee.log.rows import text_key
from referee.log.rulings import fetch_given, fetch_ruling, verdict_behind
from referee.model.kinds import Prove
from referee.model.names import name_key
from referee.model.verdict import Verdict
from referee.rulings.adjudication import Adjudication, adjudication_of
from referee.rulings.in_force import GivenRuling
from referee.rulings.matching import event_and_plies, in_force_on, profile_of

Kind = Literal["game", "ruling"]


def verdict_to_show(
    queries: Queries, verdict_id: int, again: bool
) -> tuple[Verdict, Judgement | None]:
    """The logged verdict, or with `again` today's; and today's judgement if it finds the same.

    Only with that can a board be drawn and the findings translated. Raises `NotLogged`.
    """
    today = queries.submission(verdict_id).judged()
    verdict = today.verdict() if again else queries.verdict(verdict_id)[0]
    if today.findings() != verdict.findings:
        return verdict, None
    return evolve(verdict, findings=today.findings()), today


def logged_game(logbook: Logbook, kind: Kind, reference: str) -> Submission:
    """The game of a logged verdict or ruling. Raises `NotLogged`."""
    # The game as it was checked, if it was: a ruling keeps no doubt about the variant.
    checked = verdict_of(logbook, kind, reference)
    with logbook.opened(checked or reference) as (log, number):
        if checked is None:
            return fetch_given(log, number).game
        return Queries(log).submission(number).proving(Prove.VIOLATIONS)


def logged_others(logbook: Logbook, kind: Kind, reference: str) -> Iterator[Submission]:
    """The games that were checked with it, as far as matching a ruling needs them."""
    checked = verdict_of(logbook, kind, reference)
    if checked is not None:
        with logbook.opened(checked) as (log, number):
            yield from Queries(log).rivals(number)


def verdict_of(logbook: Logbook, kind: Kind, reference: str) -> str | None:
    """The reference of the game's verdict. None for a ruling on a game that was never checked."""
    if kind == "game":
        return reference
    with logbook.opened(reference) as (log, number):
        behind = verdict_behind(log, fetch_ruling(log, number))
    return None if behind is None else beside(reference, behind)


def results_in_force(
    queries: Queries, games: Iterable[Row], given: Sequence[GivenRuling]
) -> Iterator[tuple[Row, Adjudication]]:
    """Those of the listed games on which a ruling is in force, each with its adjudication."""
    bearing = [ruling for ruling in given if ruling.request.bears_on_result]
    texts = {text_key(ruling.game.record.text).hex() for ruling in bearing}
    similar = set(map(event_and_plies, bearing))
    for row in games:
        # Judging is slow, so the games that no ruling can fit are passed over first.
        if row["hash"] in texts or (name_key(row["event"]), row["plies"]) in similar:
            game = queries.submission(row["id"]).proving(Prove.NONE)
            profile = profile_of(game.judged(in_full=False))
            in_force = in_force_on(profile, given, partial(queries.rivals, row["id"]))
            if in_force.rulings:
                yield row, adjudication_of(game.judged(), in_force=in_force)
