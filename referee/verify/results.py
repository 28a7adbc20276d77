"""Runs the proofs and the comparison for one game."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from attrs import evolve, frozen

from referee.games.registry import family_of
from referee.judging.judge import judge_text
from referee.judging.proving import check_ending, check_move
from referee.model.kinds import ProofResult
from referee.proof.properties import Property
from referee.proof.smt import not_, switch
from referee.proof.solver import Deadline, Solver, Timeout
from referee.rules.book import RuleBook, options_text
from referee.verify.sampling import Trial, aims, trials
from referee.verify.whole_games import checked_games

# Engine and Z3 agreed on each sample, but some rule had none.
INCOMPLETE = "incomplete"


@frozen(kw_only=True)
class Result:
    game: str
    property: str
    result: str
    expected: str
    bound: str | None = None
    transcript: str | None = None
    detail: str | None = None
    unexercised: tuple[str, ...] = ()


def is_surprise(result: Result) -> bool:
    return result.result not in (result.expected, INCOMPLETE)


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
    tested: Counter[str] = Counter()
    alike = Result(
        game=book.id,
        property="The engine and the formal statement rule alike",
        result="agree",
        expected="agree",
        bound=f"{count} sampled moves, seed {seed}",
    )
    for trial in trials(book, Random(seed), count):
        result = compare(trial, seconds)
        if result is not ProofResult.CONFIRMED:
            position, said = trial.rules.position(trial.state), ", ".join(trial.tested)
            detail = f"{trial.text} in {position}: the engine says {said}"
            return evolve(alike, result=result.value, detail=detail)
        tested.update(trial.tested)
    games = list(checked_games(book, Random(seed), seconds))
    for game in games:
        if game.result is ProofResult.CONFIRMED:
            tested[game.tested] += 1
        elif game.result is not None:
            return evolve(alike, result=game.result.value, detail=game.detail)
    aimed_at = [*aims(book), *(game.tested for game in games)]
    unexercised = tuple(rule for rule in aimed_at if rule not in tested)
    return evolve(
        alike,
        result=INCOMPLETE if unexercised else "agree",
        detail=", ".join(f"{number} {rule}" for rule, number in tested.most_common()),
        unexercised=unexercised,
    )


def compare(trial: Trial, seconds: float) -> ProofResult:
    """Z3's word on the engine's ruling, on the next position, and on whether either is final."""
    rules, state, move = trial.rules, trial.state, trial.rules.parse(trial.text)
    proofs = [check_move(rules, state, move, seconds)[1], check_ending(rules, state, seconds)]
    proofs += [check_ending(rules, after, seconds) for _, after in rules.successors(state, move)]
    results = (proof.result for proof in proofs)
    return next((r for r in results if r is not ProofResult.CONFIRMED), ProofResult.CONFIRMED)
