"""Joins the surveys of a formal statement to the engine and to the words of a report."""

from collections.abc import Mapping, Sequence

from referee.games.protocol import AnyRules
from referee.games.registry import rules_for
from referee.games.sampling import players_tag
from referee.model.kinds import Form
from referee.model.messages import Series, Words
from referee.proof.hooks import formal_hooks
from referee.proof.survey import Survey, describe_players
from referee.rules.book import RuleBook


def surveys_of(book: RuleBook) -> list[Survey]:
    return list(formal_hooks(book).surveys(book))


def tags_of(book: RuleBook, survey: Survey) -> dict[str, str]:
    """Returns the tags that a transcript of the surveyed game needs, apart from its position."""
    return {**players_tag(book, survey.players), **survey.tags}


def rules_of(book: RuleBook, survey: Survey, tags: Mapping[str, str]) -> AnyRules:
    """Returns the engine, with the squares named as in the survey."""
    rules, naming = rules_for(book, tags), survey.statement.positions.naming
    return rules if naming is None else rules.in_notation(naming.algebraic)


def bound_of(book: RuleBook, surveys: Sequence[Survey]) -> Words:
    """Returns the words for what a proof over these surveys covers."""
    players = [describe_players(surveys)] if book.FORM is Form.MOVE_LIST else []
    return Series((*players, *dict.fromkeys(s.bound for s in surveys if s.bound)), ", ")
