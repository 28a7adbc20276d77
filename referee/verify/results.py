"""Runs the proofs and the comparison for one game."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from attrs import frozen

from referee.games.registry import family_of
from referee.judging.judge import judge_text
from referee.proof.properties import Property
from referee.proof.smt import not_, switch
from referee.proof.solver import Deadline, Solver, Timeout
from referee.rules.book import RuleBook, options_text
from referee.verify.sampling import compare, samples


@frozen(kw_only=True)
class Result:
    game: str
    property: str
    result: str
    expected: str
    bound: str | None = None
    transcript: str | None = None
    detail: str | None = None


def verify(book: RuleBook, count: int, seed: int, seconds: float) -> Iterator[Result]:
    for claim in family_of(book).formal_statement().properties(book):
        yield settle(book, claim, seconds)
    if count:
        yield _agreement(book, count, seed, seconds)


def settle(book: RuleBook, claim: Property, seconds: float) -> Result:
    transcript = None
    rules = [switch(rule) for rule in claim.theory.rules]
    try:
        solver = Solver(claim.theory, Deadline(seconds))
        solver.add([f"(assert {claim.premise})"])
        result = "proved" if solver.allows(*rules) else "vacuous"
        solver.add([f"(assert {not_(claim.claim)})"])
        if result == "proved" and solver.allows(*rules):
            result = "counterexample"
            if claim.example is not None:
                tags = f'[Game "{book.id}"]\n'
                if book.chosen:
                    tags += f'[Options "{options_text(book.chosen)}"]\n'
                transcript = f"{tags}{claim.example(solver)}\n"
                if judge_text(transcript, book).status != "legal":
                    result = "counterexample that does not replay"
    except Timeout:
        result = "timeout"
    expected = "proved" if claim.example is None else "counterexample"
    return Result(
        game=book.id,
        property=claim.words,
        result=result,
        expected=expected,
        bound=claim.bound,
        transcript=transcript,
    )


def _agreement(book: RuleBook, count: int, seed: int, seconds: float) -> Result:
    rulings: Counter[str] = Counter()
    result, detail = "agree", ""
    for rules, state, text in samples(book, Random(seed)):
        compared = compare(rules, state, text, seconds)
        if compared is None:
            continue
        rulings[compared[0]] += 1
        detail = ", ".join(f"{number} {rule}" for rule, number in rulings.most_common())
        if compared[1] != "confirmed":
            result, detail = (
                compared[1],
                f"{text} in {rules.position(state)}: the engine says {compared[0]}",
            )
        if result != "agree" or rulings.total() == count:
            break
    return Result(
        game=book.id,
        property="The engine and the formal statement rule alike",
        result=result,
        expected="agree",
        bound=f"{count} sampled moves, seed {seed}",
        detail=detail,
    )
