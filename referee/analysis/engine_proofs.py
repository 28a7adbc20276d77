"""The rows of `verify` that prove an engine's own code against the formal statement."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Protocol

from attrs import evolve

from referee.analysis.verify import NOT_REPLAYED, PropertyResult, tag_with_book
from referee.games.registry import OwnBook
from referee.judging.judge import judge_text
from referee.model.deadline import OutOfTime, time_limit
from referee.model.kinds import Prove
from referee.rules.book import RuleBook
from referee.theorems.theorem import Theorem, answer_question
from referee.theorems.values import NotUnderstood


class TheoremHooks(Protocol[OwnBook]):
    """A family's module in `theorems/`, which it has if anything is proved of its engine."""

    def theorems(self, book: OwnBook, /) -> Iterable[Theorem]: ...


def prove_engine(book: RuleBook, seconds: float) -> Iterator[PropertyResult]:
    """Proves each theorem about the book's engine. Most families have none."""
    name = f"referee.theorems.{book.engine}"
    if find_spec(name):
        hooks: TheoremHooks[RuleBook] = import_module(name)
        yield from (prove_theorem(theorem, seconds) for theorem in hooks.theorems(book))


def prove_theorem(theorem: Theorem, seconds: float) -> PropertyResult:
    """Proves a theorem within so many seconds in all, and returns its row of `verify`."""
    proved = PropertyResult(
        game=theorem.book.id,
        kind="engine",
        property=theorem.words,
        result="proved",
        expected="proved",
        bound=theorem.bound,
    )
    try:
        with time_limit(seconds):
            for question in theorem.questions():
                found = answer_question(question)
                if found.is_vacuous:
                    return evolve(proved, result="vacuous")
                if found.counterexample is not None:
                    break
            else:
                return proved
    except OutOfTime:
        return evolve(proved, result="timeout")
    except NotUnderstood as error:
        return evolve(proved, result="not understood", detail=str(error))
    return _replay_failure(proved, theorem.book, question.games(found.counterexample), seconds)


def _replay_failure(
    row: PropertyResult, book: RuleBook, games: Iterable[str], seconds: float
) -> PropertyResult:
    """Reports the first of the games in which `check --prove all` finds the engine at fault."""
    transcripts = [tag_with_book(game, book) for game in games]
    for transcript in transcripts:
        for objection in judge_text(transcript, book, Prove.ALL, seconds=seconds).objections:
            if objection.rule in ("proof-disagrees", "internal-error"):
                detail = str(objection.message)
                return evolve(row, result="counterexample", transcript=transcript, detail=detail)
    return evolve(row, result=NOT_REPLAYED, transcript=transcripts[0])
