"""Puts whole sampled games to the fast replay, the careful one and Z3."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from referee.games.registry import family_of
from referee.judging.judge import judge_text
from referee.model.kinds import ProofResult, Prove
from referee.rules.book import RuleBook


class Checked(NamedTuple):
    """`result` is None if no game could be steered to the rule that was to be `tested`."""

    tested: str
    result: ProofResult | None
    detail: str = ""


def checked_games(book: RuleBook, random: Random, seconds: float) -> Iterator[Checked]:
    """Only a family with a fast replay or with draws needs to offer `sample_games`."""
    sample_games = getattr(family_of(book).module("samples"), "sample_games", None)
    for rule, text in sample_games(book, random) if sample_games else ():
        if text is None:
            yield Checked(rule, None)
            continue
        judgement = judge_text(text, book, Prove.ALL, seconds=seconds)
        failures = (o for o in judgement.objections if o.severity.is_fault or o.proof is not None)
        failure = next(failures, None)
        if failure is None:
            yield Checked(rule, ProofResult.CONFIRMED)
        else:
            result = ProofResult.DISAGREES if failure.severity.is_fault else ProofResult.TIMEOUT
            yield Checked(rule, result, f"{failure.message}\n{text}")
