"""The full ruling on one game: what happens now, and which result stands."""

from collections.abc import Iterator

from attrs import evolve, frozen

from referee.games.plies import Ply, Replay
from referee.games.scoring import BOTH_LOSE, DRAW
from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.proving import at_game_scope, proved_past_fouls
from referee.judging.results import NO_RESULT, Result, standing_result
from referee.model.errors import RefereeError
from referee.model.kinds import Basis, Fate, Prove, Severity, Status
from referee.model.messages import or_list
from referee.notation.results import meaning, plain_result
from referee.rulings.claims import Claim, judge_claim
from referee.rulings.irregular_moves import PLAYED_PAST, Continuation, Offence, play_on
from referee.rulings.request import RulingRequest
from referee.rulings.set_ups import SetUp, explained_set_ups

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
    """`history` has the plies that stand, and `last` is the replay after the last foul of them.

    `other_editions` has each other edition of the rules under which the ruling would differ.
    """

    judgement: Judgement
    asked: RulingRequest
    result: Result
    last: Replay | None = None
    history: tuple[Ply, ...] = ()
    offences: tuple[Offence, ...] = ()
    set_ups: tuple[SetUp, ...] = ()
    claim: Claim | None = None
    other_editions: tuple[tuple[str, "Adjudication"], ...] = ()

    @property
    def is_doubtful(self) -> bool:
        """Referee cannot vouch for the replay."""
        if self.last is None or any(offence.fate is Fate.DOUBTFUL for offence in self.offences):
            return True
        return self.judgement.status is Status.UNDECIDED and not self.offences

    @property
    def is_settled(self) -> bool:
        """No irregular move waits for a decision, or has sent the game back."""
        return all(offence.fate in (*PLAYED_PAST, Fate.TOO_LATE) for offence in self.offences)


def adjudication_of(judgement: Judgement, asked: RulingRequest | None = None) -> Adjudication:
    """`judgement` must have been made with history."""
    case = _heard(at_game_scope(judgement), asked or RulingRequest())
    return evolve(case, other_editions=tuple(_differing_editions(case)))


def needs_ruling(judgement: Judgement) -> bool:
    is_disputable = any(objection.rule in _DISPUTABLE for objection in judgement.objections)
    return is_disputable or judgement.status is not Status.LEGAL


def _heard(judgement: Judgement, asked: RulingRequest) -> Adjudication:
    replay, decided = judgement.replay, _arbiters_result(judgement, asked)
    if replay is None:
        return Adjudication(judgement=judgement, asked=asked, result=decided or NO_RESULT)
    course = _followed(judgement, replay, asked)
    whole = course.last._replace(start=replay.start)
    claim = None if asked.claim is None else judge_claim(judgement, whole, course.history, asked)
    case = Adjudication(
        judgement=judgement,
        asked=asked,
        result=decided or NO_RESULT,
        last=course.last,
        history=course.history,
        offences=course.fouls,
        set_ups=tuple(explained_set_ups(replay, course.history)),
        claim=claim,
    )
    if case.is_doubtful:
        return case
    claimed = (claim and claim.result) or _forfeit(course)
    result = standing_result(judgement.transcript, course.last, decided, claimed, case.is_settled)
    return evolve(case, result=result)


def _followed(judgement: Judgement, replay: Replay, asked: RulingRequest) -> Continuation:
    if replay.fault is None:
        return Continuation(replay, replay.history, ())
    # The judgement's own objection has the proof, and may have become an error.
    first = next(objection for objection in judgement.objections if objection.severity.is_fault)
    if first.severity is Severity.ERROR:
        fate = Fate.UNKNOWN if first.rule == "illegible-move" else Fate.DOUBTFUL
        return Continuation(replay, replay.history, (Offence(first, fate),))
    course = play_on(replay, asked)
    offence, *later = course.fouls
    offences = [evolve(offence, objection=evolve(first, ply=offence.objection.ply))]
    if offence.fate in PLAYED_PAST:
        fouls = [each.objection for each in course.fouls]
        proved = proved_past_fouls(judgement, course.last, course.history, fouls)
        for place, objection in enumerate(proved):
            if objection.rule == "proof-disagrees":
                offences.append(Offence(objection, Fate.DOUBTFUL))
            elif place > 0:
                offences.append(evolve(later[place - 1], objection=objection))
    return evolve(course, fouls=tuple(offences))


def _forfeit(course: Continuation) -> Result | None:
    if not course.fouls or course.fouls[-1].fate is not Fate.FORFEITS:
        return None
    rules, ply = course.last.rules, course.fouls[-1].objection.ply
    winner = next(player for player in rules.players if ply is None or player != ply.player)
    return Result(rules.scoring.token(winner), winner, Basis.FORFEIT)


def _arbiters_result(judgement: Judgement, asked: RulingRequest) -> Result | None:
    if asked.result is None:
        return None
    token, rules = plain_result(asked.result), judgement.rules
    if token == "*":
        return Result(None, None, Basis.ARBITER)
    if rules is None:
        # Nobody knows whose score comes first in a game that cannot be read.
        return Result(
            token, meaning(token) if meaning(token) in (DRAW, BOTH_LOSE) else None, Basis.ARBITER
        )
    winner = rules.scoring.winner(token, judgement.transcript.tags.get("ResultFormat", ""))
    if winner is None:
        known = dict.fromkeys([*map(rules.scoring.token, (*rules.players, None)), "*"])
        raise RefereeError(f"a result of this game is {or_list(known)}, not {asked.result!r}")
    return Result(token, winner, Basis.ARBITER)


def _differing_editions(case: Adjudication) -> Iterator[tuple[str, Adjudication]]:
    judgement, book = case.judgement, case.judgement.book
    for option, label, other in () if book is None else book.other_readings():
        if option.since:
            settings = evolve(judgement.settings, prove=Prove.NONE).under(other)
            again = judge(judgement.transcript, settings, FileStart(), judgement.file, history=True)
            rival = _heard(again, case.asked)
            if _gist(rival) != _gist(case) and not case.is_doubtful:
                yield label, rival


def _gist(case: Adjudication) -> object:
    return case.result.winner, case.claim and case.claim.verdict
