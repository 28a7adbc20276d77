"""`referee verify`: what Z3 can prove of the rules, and the engine against the formal statement."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any, Literal, NamedTuple

from attrs import evolve, frozen

from referee.games.protocol import AnyRules
from referee.games.sampling import sampler_of
from referee.judging.judge import judge_text
from referee.judging.proving import check_ending, check_move
from referee.model.deadline import OutOfTime, time_limit
from referee.model.errors import Unreadable
from referee.model.kinds import ProofResult, Prove
from referee.proof.hooks import formal_hooks
from referee.proof.smt import not_, switch
from referee.proof.solver import Solver
from referee.proof.statement import Property
from referee.rules.book import RuleBook, options_text

LEGAL = "legal"
# The engine is much quicker than Z3, so draw several samples for each one that Z3 checks.
_DRAWN_FOR_EACH = 4
_MOST_DRAWN = 6_000
# Engine and Z3 agreed on each sample, but some rule had none.
INCOMPLETE = "incomplete"
NOT_FOUND = "not found"
NOT_REPLAYED = "counterexample that does not replay"
WARNING = "warning"


class Trial(NamedTuple):
    """A sampled move in a position.

    `tested` has what the engine says of it: `legal` or the rule that it breaks, and then the rule
    of the ending if the game is over.
    """

    rules: AnyRules
    state: Any
    text: str
    tested: tuple[str, ...]


def draw_trials(book: RuleBook, random: Random, count: int) -> list[Trial]:
    """Returns `count` sampled moves, spread evenly over what the engine says of them."""
    missing = {LEGAL, *sampler_of(book).aims(book)}
    kinds: dict[tuple[str, ...], list[Trial]] = {}
    fewest = _DRAWN_FOR_EACH * count
    most = max(fewest, _MOST_DRAWN) if count >= len(missing) else fewest
    for drawn, sample in enumerate(islice(sampler_of(book).samples(book, random), most), 1):
        if trial := _try_move(*sample):
            kinds.setdefault(trial.tested, []).append(trial)
            missing.difference_update(trial.tested)
        if drawn >= fewest and not missing:
            break
    # A legal move tests the whole next position, so those get a larger share.
    legal = kinds.pop((LEGAL,), [])
    shares = [legal[0::3], *kinds.values(), legal[1::3], legal[2::3]]
    return list(islice(filter(None, chain.from_iterable(zip_longest(*shares))), count))


def _try_move(rules: AnyRules, state: Any, text: str) -> Trial | None:
    """Returns what the engine says of a written move, or None if it cannot be read."""
    try:
        move = rules.parse(text)
    except Unreadable:
        return None
    said = LEGAL if rules.successors(state, move) else rules.foul(state, move).rule
    end = rules.ending(state)
    return Trial(rules, state, text, (said,) if end is None else (said, end.rule))


class Checked(NamedTuple):
    """Z3's check of one sample game. `result` is None if no game reached the `tested` rule."""

    tested: str
    result: ProofResult | None
    detail: str = ""


def check_sample_games(book: RuleBook, random: Random, seconds: float) -> Iterator[Checked]:
    """Has Z3 check each of the family's sample games, if it has any."""
    for rule, text in sampler_of(book).games(book, random):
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


@frozen(kw_only=True)
class PropertyResult:
    """One row of `verify`: a claim about a game, and what became of it."""

    game: str
    kind: Literal["wording", "playability", "property", "engine", "samples"]
    property: str
    result: str
    expected: str
    bound: str | None = None
    transcript: str | None = None
    detail: str | None = None
    unexercised: tuple[str, ...] = ()


def is_surprise(result: PropertyResult) -> bool:
    """Returns whether a row is a failure: neither the expected result nor an inconclusive one."""
    return result.result not in (result.expected, INCOMPLETE, NOT_FOUND, WARNING)


def verify(book: RuleBook, count: int, seed: int, seconds: float) -> Iterator[PropertyResult]:
    """Settles each property of the game, then compares engine and Z3 on `count` sampled moves."""
    for claim in formal_hooks(book).properties(book):
        yield prove_property(book, claim, seconds)
    if count:
        yield _compare_samples(book, count, seed, seconds)


def prove_property(book: RuleBook, claim: Property, seconds: float) -> PropertyResult:
    """Asks Z3 to prove one property, or to find a game that breaks it."""
    transcript = None
    rules = [switch(rule) for rule in claim.theory.rules]
    try:
        with time_limit(seconds):
            solver = Solver(claim.theory)
            solver.add([f"(assert {claim.premise})"])
            result = "proved" if solver.allows(*rules) else "vacuous"
            solver.add([f"(assert {not_(claim.claim)})"])
            if result == "proved" and solver.allows(*rules):
                result = "counterexample"
                if claim.example is not None:
                    transcript = tag_with_book(claim.example(solver), book)
                    if judge_text(transcript, book).status != "legal":
                        result = NOT_REPLAYED
    except OutOfTime:
        result = "timeout"
    expected = "proved" if claim.example is None else "counterexample"
    return PropertyResult(
        game=book.id,
        kind="property",
        property=claim.words,
        result=result,
        expected=expected,
        bound=claim.bound,
        transcript=transcript,
    )


def tag_with_book(text: str, book: RuleBook) -> str:
    """Puts the tags that name a book and its options before a counterexample."""
    options = f'[Options "{options_text(book.chosen)}"]\n' if book.chosen else ""
    return f'[Game "{book.id}"]\n{options}{text}\n'


def _compare_samples(book: RuleBook, count: int, seed: int, seconds: float) -> PropertyResult:
    """Compares the engine with Z3 on sampled moves and games, and returns the row for that."""
    tested: Counter[str] = Counter()
    alike = PropertyResult(
        game=book.id,
        kind="samples",
        property="The engine and the formal statement rule alike",
        result="agree",
        expected="agree",
        bound=f"{count} sampled moves, seed {seed}",
    )
    for trial in draw_trials(book, Random(seed), count):
        result = check_trial(trial, seconds)
        if result is not ProofResult.CONFIRMED:
            position, said = trial.rules.position(trial.state), ", ".join(trial.tested)
            detail = f"{trial.text} in {position}: the engine says {said}"
            return evolve(alike, result=result.value, detail=detail)
        tested.update(trial.tested)
    games = list(check_sample_games(book, Random(seed), seconds))
    for game in games:
        if game.result is ProofResult.CONFIRMED:
            tested[game.tested] += 1
        elif game.result is not None:
            return evolve(alike, result=game.result.value, detail=game.detail)
    aimed_at = [*sampler_of(book).aims(book), *(game.tested for game in games)]
    unexercised = tuple(rule for rule in aimed_at if rule not in tested)
    return evolve(
        alike,
        result=INCOMPLETE if unexercised else "agree",
        detail=", ".join(f"{number} {rule}" for rule, number in tested.most_common()),
        unexercised=unexercised,
    )


def check_trial(trial: Trial, seconds: float) -> ProofResult:
    """Has Z3 check a sampled move, the next position, and any ending before or after it.

    Returns the first result that is not `CONFIRMED`, if there is one.
    """
    rules, state, move = trial.rules, trial.state, trial.rules.parse(trial.text)
    proofs = [check_move(rules, state, move, seconds)[1], check_ending(rules, state, seconds)]
    proofs += [check_ending(rules, after, seconds) for _, after in rules.successors(state, move)]
    results = (proof.result for proof in proofs)
    return next((r for r in results if r is not ProofResult.CONFIRMED), ProofResult.CONFIRMED)
