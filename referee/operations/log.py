"""Brings a logged game back, to show its verdict or to rule on it."""

from typing import Literal

from attrs import evolve

from referee.judging.judgement import Judgement
from referee.judging.submissions import Submission
from referee.log.logbook import Logbook
from referee.log.queries import Queries
from referee.log.rulings import fetch_ruling, verdict_behind
from referee.model.kinds import Prove
from referee.model.verdict import Verdict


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


def logged_game(logbook: Logbook, kind: Literal["game", "ruling"], reference: str) -> Submission:
    """The game of a logged verdict or ruling. Raises `NotLogged`."""
    with logbook.opened(reference) as (log, number):
        if kind == "ruling":
            logged = fetch_ruling(log, number)
            # The game as it was checked, if it was: a ruling keeps no doubt about the variant.
            behind = verdict_behind(log, logged)
            if behind is None:
                return logged.game
            number = behind
        return Queries(log).submission(number).proving(Prove.VIOLATIONS)
