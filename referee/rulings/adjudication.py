"""The full ruling on one game: what happens now, and which result stands."""

from collections.abc import Iterator

from attrs import Factory, evolve, frozen

from referee.games.plies import Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.scoring import BOTH_LOSE, DRAW
from referee.judging.detection import FileStart
from referee.judging.judge import prove_game, replay_game, replay_with_history
from referee.judging.judgement import Judgement
from referee.judging.proving import Audit, open_audit, prove_later_fouls
from referee.judging.results import NO_RESULT, Result, recorded_forfeit, standing_result
from referee.model.errors import RefereeError
from referee.model.kinds import Basis, Fate, Severity, Status
from referee.model.messages import or_list
from referee.notation.results import plain_result, winner_by_score
from referee.rulings.claims import Claim, judge_claim, prove_claim
from referee.rulings.in_force import GivenRuling, InForce
from referee.rulings.irregular_moves import PLAYED_PAST, Continuation, Offence, play_on
from referee.rulings.request import RulingRequest
from referee.rulings.set_ups import SetUp, explain_set_ups

# The warnings that leave an arbiter something to rule on.
_DISPUTABLE = (
    "flag-fall",
    "played-past-draw",
    "position-replaced",
    "result-conflict",
    "result-mismatch",
)


@frozen(kw_only=True, eq=False)
class Adjudication:
    """A judgement with its remedies, claim and result. `ruling_of` gives its public part.

    `history` has the plies that stand, and `last` is the replay after the last foul among them.
    `other_editions` has each other edition of the rules under which the ruling would differ.

    `request` is what was `asked`, with the choice and the caution that were already `in_force`.
    The result is that of the ruling `result_from`, if there is one. `claimed` is the result that
    this claim would give if there were none.
    """

    judgement: Judgement
    request: RulingRequest
    result: Result
    asked: RulingRequest = Factory(RulingRequest)
    in_force: InForce = Factory(InForce)
    result_from: GivenRuling | None = None
    claimed: str | None = None
    last: Replay | None = None
    history: tuple[Ply, ...] = ()
    offences: tuple[Offence, ...] = ()
    set_ups: tuple[SetUp, ...] = ()
    claim: Claim | None = None
    other_editions: tuple[tuple[str, "Adjudication"], ...] = ()

    @property
    def is_doubtful(self) -> bool:
        """Whether the replay is missing or unreliable, so that no result can be drawn from it."""
        if self.last is None or any(offence.fate is Fate.DOUBTFUL for offence in self.offences):
            return True
        return self.judgement.status is Status.UNDECIDED and not self.offences

    @property
    def is_settled(self) -> bool:
        """Whether no irregular move waits for a decision, or stops the record short."""
        return all(offence.fate in (*PLAYED_PAST, Fate.TOO_LATE) for offence in self.offences)

    @property
    def rests_on(self) -> tuple[GivenRuling, ...]:
        """The earlier rulings that stay in force, and that this one takes something from."""
        in_force, asked = self.in_force, self.asked
        used = (
            self.result_from,
            None if asked.choice else in_force.choosing,
            None if asked.cautioned else in_force.cautioning,
        )
        return tuple(ruling for ruling in in_force.rulings if ruling in used)


def adjudication_of(
    judgement: Judgement, request: RulingRequest | None = None, in_force: InForce | None = None
) -> Adjudication:
    """Proves an explained game from its start, and rules on it on top of what is `in_force`.

    The judgement must have its history. Raises `RefereeError` if the request does not fit the
    game, such as a claim at a missing ply.
    """
    asked, in_force = request or RulingRequest(), in_force or InForce()
    audit = open_audit(judgement)
    adjudication = _adjudicate_on_top_of(in_force, prove_game(judgement, audit), asked, audit)
    return evolve(adjudication, other_editions=tuple(_find_differing_editions(adjudication)))


def apply_remedies(judgement: Judgement, in_force: InForce | None) -> Adjudication:
    """Returns the adjudication for its result alone: nothing is proved, no other edition tried."""
    with_history = judgement._replace(replay=replay_with_history(judgement))
    return _adjudicate_on_top_of(in_force or InForce(), with_history, RulingRequest(), None)


def needs_ruling(judgement: Judgement) -> bool:
    """Returns whether the game is not legal, or has a warning that an arbiter should rule on."""
    is_disputable = any(objection.rule in _DISPUTABLE for objection in judgement.objections)
    return is_disputable or judgement.status is not Status.LEGAL


def _adjudicate_on_top_of(
    in_force: InForce, judgement: Judgement, asked: RulingRequest, audit: Audit | None
) -> Adjudication:
    """Adjudicates the game, and keeps an earlier ruling's result unless a decision changes it."""
    own = _adjudicate(judgement, in_force.complete_request(asked), audit)
    won = None if own.claim is None else own.claim.result
    # The board may overrule a good claim.
    claimed = won.token if won is not None and won.winner == own.result.winner else None
    own = evolve(own, asked=asked, in_force=in_force, claimed=claimed)
    earlier = in_force.deciding
    if earlier is None or asked.result is not None:
        return own
    if (earlier.basis, earlier.result) == (Basis.CLAIM, claimed):
        return own
    token = in_force.result_on(judgement.transcript.tags, judgement.book)
    result = Result(token, _read_winner(token, judgement), earlier.basis)
    return evolve(own, result=result, result_from=earlier)


def _adjudicate(judgement: Judgement, request: RulingRequest, audit: Audit | None) -> Adjudication:
    """Adjudicates under the judgement's own edition. `audit` has followed the game's replay."""
    replay, decided = judgement.replay, _read_arbiters_result(judgement, request)
    if replay is None:
        return Adjudication(judgement=judgement, request=request, result=decided or NO_RESULT)
    continuation = _follow_past_fouls(judgement, replay, request, audit)
    whole = continuation.last._replace(start=replay.start)
    claim = (
        None
        if request.claim is None
        else judge_claim(judgement, whole, continuation.history, request)
    )
    if claim is not None and audit is not None:
        claim = prove_claim(claim, audit, judgement.transcript, replay, continuation.history)
    adjudication = Adjudication(
        judgement=judgement,
        request=request,
        result=decided or NO_RESULT,
        last=continuation.last,
        history=continuation.history,
        offences=continuation.offences,
        set_ups=tuple(explain_set_ups(replay, continuation.history)),
        claim=claim,
    )
    if adjudication.is_doubtful:
        return adjudication
    claimed = (claim and claim.result) or _find_forfeit(continuation)
    result = standing_result(
        judgement.transcript, continuation.last, decided, claimed, adjudication.is_settled
    )
    return evolve(adjudication, result=result)


def _follow_past_fouls(
    judgement: Judgement, replay: Replay, request: RulingRequest, audit: Audit | None
) -> Continuation:
    """Returns the game as it went on past its fouls, each with its fate and its proof."""
    if replay.fault is None:
        return Continuation(replay, replay.history, ())
    # The judgement's own objection has the proof, and may have become an error.
    first = next(objection for objection in judgement.objections if objection.severity.is_fault)
    if first.severity is Severity.ERROR:
        fate = Fate.UNKNOWN if first.rule == "illegible-move" else Fate.DOUBTFUL
        return Continuation(replay, replay.history, (Offence(first, fate),))
    if request.choice is None and recorded_forfeit(judgement.transcript, replay) is not None:
        forfeit = Offence(first, Fate.FORFEITS, is_recorded=True)
        return Continuation(replay, replay.history, (forfeit,))
    continuation = play_on(replay, request)
    offence, *later = continuation.offences
    offences = [evolve(offence, objection=first._replace(ply=offence.objection.ply))]
    fouls = [each.objection for each in later]
    if audit is not None and offence.fate in PLAYED_PAST:
        plies = continuation.history[replay.plies :]
        fouls = prove_later_fouls(audit, continuation.last, plies, fouls)
    for place, foul in enumerate(fouls):
        if foul.rule == "proof-disagrees":
            offences.append(Offence(foul, Fate.DOUBTFUL))
        else:
            offences.append(evolve(later[place], objection=foul))
    return evolve(continuation, offences=tuple(offences))


def _find_forfeit(continuation: Continuation) -> Result | None:
    """Returns the result that the last offence gives if it forfeits the game, or else None."""
    if not continuation.offences or continuation.offences[-1].fate is not Fate.FORFEITS:
        return None
    rules, ply = continuation.last.rules, continuation.offences[-1].objection.ply
    winner = next(player for player in rules.players if ply is None or player != ply.player)
    return Result(rules.scoring.token(winner), winner, Basis.FORFEIT)


def _read_arbiters_result(judgement: Judgement, request: RulingRequest) -> Result | None:
    """Returns the result that the request decides, if any. Raises `RefereeError` for a bad one."""
    if request.result is None:
        return None
    token, rules = plain_result(request.result), judgement.rules
    if token == "*":
        return Result(None, None, Basis.ARBITER)
    winner = _read_winner(token, judgement)
    if winner is None and rules is not None:
        known = [*map(rules.scoring.token, rules.players), draw_token(rules), "*"]
        raise RefereeError(f"a result of this game is {or_list(known)}, not {request.result!r}")
    return Result(token, winner, Basis.ARBITER)


def draw_token(rules: AnyRules) -> str:
    """Returns the result by which an arbiter declares a draw: a score, or `draw` in a move list."""
    token = rules.scoring.token(None)
    return DRAW if token == "*" else token


def _read_winner(token: str | None, judgement: Judgement) -> str | None:
    """Returns the winner that a written result names in this game, or None if it names none."""
    if token is None:
        return None
    if judgement.rules is None:
        # Nobody knows whose score comes first in a game that cannot be read.
        return winner_by_score(token) if winner_by_score(token) in (DRAW, BOTH_LOSE) else None
    return judgement.rules.scoring.winner(token, judgement.transcript.tags.get("ResultFormat", ""))


def _find_differing_editions(adjudication: Adjudication) -> Iterator[tuple[str, Adjudication]]:
    """Yields each other edition of the rules that changes the winner or the claim's verdict."""
    judgement, book = adjudication.judgement, adjudication.judgement.book
    if book is None or adjudication.is_doubtful:
        return
    for option, label, other in book.other_options():
        if option.since:
            settings = judgement.settings.under(other)
            again = replay_game(judgement.transcript, settings, FileStart(), judgement.file, True)
            rival = _adjudicate_on_top_of(adjudication.in_force, again, adjudication.asked, None)
            if _winner_and_claim(rival) != _winner_and_claim(adjudication):
                yield label, rival


def _winner_and_claim(adjudication: Adjudication) -> object:
    return adjudication.result.winner, adjudication.claim and adjudication.claim.verdict
