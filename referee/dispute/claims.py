"""Claims: who makes one, where in the game, and whether it is good."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from referee.dispute.asked import Asked
from referee.dispute.draw_claims import DrawClaim, judge_draw_claim
from referee.dispute.time_claims import judge_time_claim
from referee.games.account import Ply, Replay
from referee.games.scoring import DRAW
from referee.judging.judgement import Judgement
from referee.judging.places import name_of
from referee.judging.proving import proved_claim
from referee.judging.results import Result
from referee.model.errors import RefereeError
from referee.model.kinds import Basis, ClaimKind, ClaimResult, ProofResult
from referee.model.messages import Message, Words, or_list, player_name
from referee.model.names import mentions
from referee.model.verdict import Proof


@frozen(kw_only=True)
class Claim:
    """A claim when so many `plies` had been played, in the position `state`.

    `result` is what it leads to, if it is upheld. `facts` are its kind's own keys in the JSON.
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
    judgement: Judgement, replay: Replay, history: Sequence[Ply], asked: Asked
) -> Claim:
    plies = _plies_played(judgement, history, asked)
    state = history[plies - 1].after if plies else replay.start
    if plies < len(history):
        state = history[plies].before  # A set-up may stand between two plies.
    elif history and history[-1].number == replay.plies:
        state = replay.final
    by = None if asked.by is None else _claimant(judgement, replay, asked.by)
    hear = _draw_claim if asked.claim is ClaimKind.DRAW else _time_claim
    return hear(judgement, replay, history, plies, state, by, asked)


def _draw_claim(
    judgement: Judgement,
    replay: Replay,
    history: Sequence[Ply],
    plies: int,
    state: Any,
    by: str | None,
    asked: Asked,
) -> Claim:
    rules, book = replay.rules, replay.rules.book
    turn = rules.turn(state)
    if asked.move is not None and None not in (by, turn) and by != turn:
        raise RefereeError(
            Message(
                "only the player to move, {player}, can announce a move with a claim",
                player=player_name(turn or ""),
            )
        )
    draw = judge_draw_claim(rules, state, plies, asked.move)
    run_out = [test.rule for test in draw.tests if test.has_run_out]
    proof = proved_claim(judgement, history[:plies], asked.move, run_out)
    verdict, reason = ClaimResult.UPHELD if draw.is_upheld else ClaimResult.REFUSED, draw.reason
    if proof is not None and proof.result is ProofResult.DISAGREES:
        verdict = ClaimResult.UNDECIDED
        reason = Message("the engine and Z3 disagree. This is a bug in referee: please report it.")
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
        verdict=verdict,
        reason=numbering.placed(reason),
        result=drawn if verdict is ClaimResult.UPHELD else None,
        facts={"rules": tests},
        draw=draw,
        proof=proof,
    )


def _time_claim(
    judgement: Judgement,
    replay: Replay,
    history: Sequence[Ply],
    plies: int,
    state: Any,
    by: str | None,
    asked: Asked,
) -> Claim:
    """A fallen flag loses whoever points it out, so the claimant makes no difference."""
    rules, timed = replay.rules, judge_time_claim(judgement, history, plies)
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


def _plies_played(judgement: Judgement, history: Sequence[Ply], asked: Asked) -> int:
    numbering = judgement.numbering()
    try:
        plies = asked.ply if asked.after is None else numbering.ply_of(asked.after)
    except ValueError as error:
        raise RefereeError(str(error)) from None
    if plies is not None and not 0 <= plies <= len(history):
        place = f"ply {plies}" if asked.after is None else f"move {asked.after}"
        reached = f"{len(history)} could be replayed, and they end {numbering.after(len(history))}"
        raise RefereeError(f"there is no {place} to claim at: of the plies, {reached}")
    return len(history) if plies is None else plies


def _claimant(judgement: Judgement, replay: Replay, text: str) -> str:
    """A side, or enough of a player's name."""
    players, tags, book = replay.rules.players, judgement.transcript.tags, replay.rules.book
    found = [player for player in players if player.casefold() == text.casefold()]
    found = found or [p for p in players if mentions(name_of(p, tags, book) or "", text)]
    if len(found) != 1:
        raise RefereeError(
            f"the claimant is {or_list(players)}, or one player's name, not {text!r}"
        )
    return found[0]
