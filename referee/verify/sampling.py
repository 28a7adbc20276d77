"""Puts a sampled move to both the engine and Z3."""

from collections.abc import Iterator
from random import Random
from typing import Any

from referee.games.protocol import AnyRules
from referee.games.registry import family_of
from referee.games.sampling import Sample
from referee.judging.proving import check_move
from referee.judging.unconverted import statement_of
from referee.model.errors import Unreadable
from referee.proof.checking import prove, prove_legal
from referee.proof.statement import Statement
from referee.rules.book import RuleBook


def samples(book: RuleBook, random: Random) -> Iterator[Sample]:
    """An endless run of positions, each with a written move."""
    found: Iterator[Sample] = family_of(book).module("samples").samples(book, random)
    return found


def sample_tags(book: RuleBook, random: Random) -> dict[str, str]:
    """Tags for a short game."""
    tags: dict[str, str] = family_of(book).module("samples").sample_tags(book, random)
    return tags


def compare(rules: AnyRules, state: Any, text: str, seconds: float) -> tuple[str, str] | None:
    """The engine's ruling (`legal` or a rule), and Z3's word on it. None if the text is no move."""
    try:
        move = rules.parse(text)
    except Unreadable:
        return None
    if isinstance(statement_of(rules), Statement):
        rule, proof = check_move(rules, state, move, seconds)
        return rule, proof.result
    statement, successors = statement_of(rules), rules.successors(state, move)
    if not successors:
        rule = rules.foul(state, move).rule
        return rule, prove(statement, state, move, rule, seconds).result
    return "legal", prove_legal(statement, state, move, successors[0][1], seconds).result
