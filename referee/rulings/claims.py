"""Judges a claim: who makes it, where in the game, and whether it is upheld."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from referee.games.plies import Ply, Replay
from referee.games.protocol import AnyRules, DrawTest
from referee.games.scoring import DRAW
from referee.judging.findings import name_of
from referee.judging.judgement import Judgement
from referee.judging.proving import Audit, audit_claim
from referee.judging.results import Result
from referee.model.errors import AmbiguousMove, RefereeError, Unreadable
from referee.model.kinds import Basis, ClaimKind, ClaimResult, ProofResult
from referee.model.messages import (
    Citation,
    Message,
    Moment,
    Series,
    Words,
    one_of,
    or_list,
    player_name,
)
from referee.model.names import matches_query
from referee.model.verdict import Proof
from referee.notation.transcript import Transcript
from referee.rulings.request import RulingRequest
from referee.rulings.time_claims import judge_time_claim


@frozen
class DrawClaim:
    """The answer to a claim of a draw.

    `move` is the text of the announced move, and `announced` that move parsed. The `tests` are of
    the position after it.
    """

    ply: int
    move: str | None
    announced: Any
    reason: Words
    tests: tuple[DrawTest, ...] = ()

    @property
    def is_upheld(self) -> bool:
        return any(test.is_met for test in self.tests)

    @property
    def run_out(self) -> list[str]:
        """The draw rules whose counts have run out."""
        return [test.rule for test in self.tests if test.has_run_out]

    @property
    def verdict(self) -> ClaimResult:
        if self.is_upheld:
            return ClaimResult.UPHELD
        is_open = any(test.is_open for test in self.tests)
        return ClaimResult.UNDECIDED if is_open else ClaimResult.REFUSED


def judge_draw_claim(rules: AnyRules, state: Any, plies: int, move: str | None) -> DrawClaim:
    """Judges a claim made in this state, after `plies` plies, with an announced `move` or none.

    Raises `RefereeError` if the move cannot be read, and `AmbiguousMove` if it has several
    meanings.
    """
    announced = None
    if move is not None:
        try:
            announced = rules.parse(move)
            successors = rules.successors(state, announced)
        except Unreadable as error:
            raise RefereeError(
                Message("the announced move: {reason}", reason=error.message)
            ) from None
        if not successors:
            reason = Message(
                "the announced move {move} is not legal: {reason}.",
                move=move,
                reason=rules.foul(state, announced).message,
            )
            return DrawClaim(plies, move, announced, reason)
        if len(successors) > 1 and not rules.is_exact(announced, successors[0][0]):
            raise AmbiguousMove(move, [rules.spell(state, exact) for exact, _ in successors])
        announced, state = successors[0]
    end = rules.ending(state)
    if end is not None:
        reason = Message("the game is over: {detail}.", detail=end.detail)
        return DrawClaim(plies, move, announced, reason)
    tests = tuple(rules.draw_tests(state))
    return DrawClaim(
        plies, move, announced, _explain_draw_claim(rules, state, tests, move is None), tests
    )


def _explain_draw_claim(
    rules: AnyRules, state: Any, tests: Sequence[DrawTest], may_announce: bool
) -> Words:
    """Returns the words that say which draw rule is met, or why none is."""
    book = rules.book
    met = next((book.rules[test.rule] for test in tests if test.is_met), None)
    if met is not None:
        doubt = () if met.confirmed else (Message("That rule is unconfirmed."),)
        return Series((Citation(met.statement), *doubt))
    if not book.has_draws:
        return Message("no rule that draws a game of {game} is known.", game=Citation(book.id))
    untold = next((test for test in tests if test.is_open), None)
    if untold is not None:
        return Message("{reason}.", reason=untold.words)
    won = next((test for test in tests if test.winning_line), None)
    if won is not None:
        return Message(
            "the count has run out, but the stronger side has a winning position: {line}.",
            line=" ".join(won.winning_line),
        )
    sentences = [Message("no draw rule is met.")]
    passed = rules.first_draw(state)
    if passed is not None:
        moment = Moment(passed.ply or 0)
        sentences.append(
            Message("One was {moment} ({rule}), but play went on.", moment=moment, rule=passed.rule)
        )
    drawing = [
        rules.spell(state, move)
        for move in (rules.legal_moves(state) if may_announce else ())
        if any(test.is_met for test in rules.draw_tests(rules.successors(state, move)[0][1]))
    ]
    if drawing:
        sentences.append(Message("Announcing {moves} would meet one.", moves=one_of(drawing)))
    return Series(tuple(sentences))


@frozen(kw_only=True)
class Claim:
    """A judged claim, which was made after `plies` plies, in the position `state`.

    `result` is set only if the claim is upheld. `facts` are the JSON keys that belong to its kind.
    """

    kind: ClaimKind
    plies: int
    state: Any
    by: str | None
    verdict: ClaimResult
    reason: Words
    result: Result | None
    facts: Mapping[str, Any]
    draw: DrawClaim | None = None
    proof: Proof | None = None


def judge_claim(
    judgement: Judgement, replay: Replay, history: Sequence[Ply], request: RulingRequest
) -> Claim:
    """Judges the request's claim. Raises `RefereeError` if its place, claimant or move is wrong."""
    plies = _locate_claim(judgement, history, request)
    state = history[plies - 1].after if plies else replay.start
    if plies < len(history):
        state = history[plies].before  # A set-up may stand between two plies.
    elif not history or history[-1].number == replay.plies:
        state = replay.final
    by = None if request.by is None else _find_claimant(judgement, replay, request.by)
    judge_kind = _rule_on_draw if request.claim is ClaimKind.DRAW else _rule_on_time
    return judge_kind(judgement, replay, history, plies, state, by, request)


def prove_claim(
    claim: Claim, audit: Audit, transcript: Transcript, replay: Replay, history: Sequence[Ply]
) -> Claim:
    """Returns a claim of a draw with its proof, which reuses the plies that `audit` has proved."""
    if claim.draw is None:
        return claim
    # A rewound audit knows of no set-up that stands just before the claim.
    own = None if replay.moves.set_ups() else audit.rewind(claim.plies)
    if own is None:
        own = Audit(audit.rules, audit.prover.seconds)
        own.start(transcript, replay)
        own.follow(history[: claim.plies])
    proof = audit_claim(own, claim.state, claim.draw.move, claim.draw.run_out)
    if proof.result is not ProofResult.DISAGREES:
        return evolve(claim, proof=proof)
    reason = Message("the engine and Z3 disagree. This is a bug in referee: please report it.")
    return evolve(claim, proof=proof, verdict=ClaimResult.UNDECIDED, reason=reason, result=None)


def _rule_on_draw(
    judgement: Judgement,
    replay: Replay,
    history: Sequence[Ply],
    plies: int,
    state: Any,
    by: str | None,
    request: RulingRequest,
) -> Claim:
    rules, book = replay.rules, replay.rules.book
    turn = rules.turn(state)
    if request.move is not None and None not in (by, turn) and by != turn:
        raise RefereeError(
            Message(
                "only the player to move, {player}, can announce a move with a claim",
                player=player_name(turn or ""),
            )
        )
    draw = judge_draw_claim(rules, state, plies, request.move)
    numbering = judgement.numbering()
    tests = [
        {
            "rule": test.rule,
            "met": test.is_met,
            "value": test.value,
            "needed": test.needed,
            "lacking": max(0, test.needed - test.value),
            "plies": list(test.plies),
            "winning_line": list(test.winning_line),
            "words": numbering.placed(test.words),
            "source": book.source_of(test.rule),
            "confirmed": book.is_confirmed(test.rule),
        }
        for test in draw.tests
    ]
    drawn = Result(rules.scoring.token(None), DRAW, Basis.CLAIM)
    return Claim(
        kind=ClaimKind.DRAW,
        plies=plies,
        state=state,
        by=by or turn,
        verdict=draw.verdict,
        reason=numbering.placed(draw.reason),
        result=drawn if draw.is_upheld else None,
        facts={"rules": tests},
        draw=draw,
    )


def _rule_on_time(
    judgement: Judgement,
    replay: Replay,
    history: Sequence[Ply],
    plies: int,
    state: Any,
    by: str | None,
    request: RulingRequest,
) -> Claim:
    rules, timed = replay.rules, judge_time_claim(judgement, history, plies, by)
    verdict = ClaimResult.REFUSED if timed.is_known else ClaimResult.UNDECIDED
    result, other = None, None
    if timed.fallen is not None:
        other = next(player for player in rules.players if player != timed.fallen)
    if timed.is_upheld:
        verdict, result = ClaimResult.UPHELD, Result(rules.scoring.token(other), other, Basis.CLAIM)
    return Claim(
        kind=ClaimKind.TIME,
        plies=plies,
        state=state,
        by=by or other,
        verdict=verdict,
        reason=timed.reason,
        result=result,
        facts={"rules": [], "fallen": timed.fallen, "fell_at": timed.ply},
    )


def _locate_claim(judgement: Judgement, history: Sequence[Ply], request: RulingRequest) -> int:
    """Returns how many plies had been played at the claim. By default that is all of them."""
    numbering = judgement.numbering()
    try:
        plies = request.ply if request.after is None else numbering.ply_of(request.after)
    except ValueError as error:
        raise RefereeError(str(error)) from None
    if plies is not None and not 0 <= plies <= len(history):
        place = f"ply {plies}" if request.after is None else f"move {request.after}"
        reached = f"{len(history)} could be replayed, and they end {numbering.after(len(history))}"
        raise RefereeError(f"there is no {place} to claim at: of the plies, {reached}")
    return len(history) if plies is None else plies


def _find_claimant(judgement: Judgement, replay: Replay, text: str) -> str:
    """Returns the side that the text names, directly or by a part of one player's name."""
    players, tags, book = replay.rules.players, judgement.transcript.tags, replay.rules.book
    found = [player for player in players if player.casefold() == text.casefold()]
    found = found or [p for p in players if matches_query(name_of(p, tags, book) or "", text)]
    if len(found) != 1:
        raise RefereeError(
            f"the claimant is {or_list(players)}, or one player's name, not {text!r}"
        )
    return found[0]
