"""The full ruling on one game: what happens now, and which result stands."""

from typing import Any

from attrs import define, evolve

from referee.dispute.claims import DrawClaim, judge_claim
from referee.dispute.standing import play_on
from referee.games.account import Objection, Ply, Replay
from referee.judging.findings import finding
from referee.judging.judgement import Judgement
from referee.judging.proving import at_game_scope, proved_claim, proved_past_fouls
from referee.judging.results import explains_result, recorded_winner
from referee.model.kinds import Fate
from referee.model.verdict import Finding, Proof
from referee.notation.fingerprint import transcript_hash
from referee.rules.book import Remedy, RuleBook
from referee.version import VERSION

_HOUSE_REMEDY = Remedy(
    kind="taken-back",
    statement="The sources give no remedy. The game goes back to the position before the move.",
    source="House ruling",
)
_DECISIONS = {
    Fate.STANDS: "{move} stands: the opponent accepted it by playing on.",
    Fate.OPEN: "The opponent chooses whether {move} stands, or is taken back for a legal move.",
    Fate.IMPOSSIBLE: "{move} cannot be carried out on the board, so the record cannot be "
    "followed past it. It may be a slip of the pen: `referee repair` looks for one.",
    Fate.TOO_LATE: "{move} and what follows it are void: the game was over.",
    Fate.UNKNOWN: "A move is missing here, so the record cannot be followed past it.",
    Fate.TAKEN_BACK: "{move} and what follows it are taken back, and a legal move is played.",
    Fate.DOUBTFUL: "Nothing can be ruled on {move}: the finding above says why.",
}


@define
class Irregularity:
    objection: Objection
    finding: Finding
    fate: Fate
    article: str | None

    @property
    def decision(self) -> str:
        words = _DECISIONS[self.fate].format(move=self.finding.move)
        return f"{words} ({self.article})" if self.article else words

    def to_dict(self) -> dict[str, Any]:
        stands = self.fate == Fate.STANDS
        return self.finding.to_dict() | {
            "stands": stands,
            "fate": self.fate,
            "decision": self.decision,
        }


class Adjudication:
    """`judgement` must have been made with history."""

    def __init__(self, judgement: Judgement) -> None:
        self.judgement = judgement = at_game_scope(judgement)
        self.claim_proof: Proof | None = None
        self.irregularities: list[Irregularity] = []
        self.claim: DrawClaim | None = None
        self.last: Replay | None = judgement.replay
        self.history: tuple[Ply, ...] = () if judgement.replay is None else judgement.replay.history
        if judgement.replay is not None and judgement.replay.fault is not None:
            self._follow(judgement.replay)

    def judge_claim(self, ply: int | None, move: str | None) -> None:
        replay = self.judgement.replay
        if replay is not None:
            self.claim = judge_claim(replay.rules, replay.start, self.history, ply, move)
            met = [test.rule for test in self.claim.tests if test.is_met]
            plies = self.history[: self.claim.ply]
            self.claim_proof = proved_claim(self.judgement, plies, move, met)

    def _follow(self, replay: Replay) -> None:
        judgement, book = self.judgement, replay.rules.book
        pairs = zip(judgement.objections, judgement.findings(), strict=True)
        fault, first = next(pair for pair in pairs if pair[0].severity in ("violation", "error"))
        kind = _remedy(book, fault.rule).kind
        fates = [(fault, Fate.OPEN if kind.startswith("opponent-chooses") else Fate.TAKEN_BACK)]
        if fault.severity == "error":
            fates = [(fault, Fate.DOUBTFUL if fault.ply else Fate.UNKNOWN)]
        elif fault.rule == "game-over":
            fates = [(fault, Fate.TOO_LATE)]
        elif kind == "opponent-chooses":
            continuation = play_on(replay)
            self.last, self.history = continuation.last, continuation.history
            fouls = [objection for objection, _ in continuation.irregularities]
            proved = proved_past_fouls(judgement, self.last, self.history, fouls)
            known = [*(fate for _, fate in continuation.irregularities), Fate.DOUBTFUL]
            fates = [
                (foul, Fate.DOUBTFUL if foul.rule == "proof-disagrees" else fate)
                for foul, fate in zip(proved, known, strict=False)
            ]
        articles = (book.remedy or _HOUSE_REMEDY).articles
        for place, (objection, fate) in enumerate(fates):
            found = finding(judgement.transcript, replay.rules, objection)
            found = found if place else evolve(first, player=found.player)
            article = articles.get(objection.rule) if fate in (Fate.STANDS, Fate.OPEN) else None
            self.irregularities.append(Irregularity(objection, found, fate, article))

    def ruling(self) -> dict[str, Any]:
        result, reason = self._result()
        faults = [
            item.finding for item in self.irregularities if item.finding.severity == "violation"
        ]
        has_remedy = self.last is not None and faults and faults[0].rule != "game-over"
        remedy = _remedy(self.last.rules.book, faults[0].rule) if self.last and has_remedy else None
        claim = self.claim
        return {
            "transcript_sha256": transcript_hash(self.judgement.record.text).hex(),
            "version": VERSION,
            "remedy": remedy and {"statement": remedy.statement, "source": remedy.source},
            "irregularities": [item.to_dict() for item in self.irregularities],
            "plies": len(self.history),
            "result": result,
            "result_reason": reason,
            "claim": claim and ("upheld" if claim.is_upheld else "refused"),
            "claim_details": claim and self.last and _claim_details(self.last.rules.book, claim),
            "claim_proof": self.claim_proof and self.claim_proof.to_dict(),
        }

    def to_dict(self) -> dict[str, Any]:
        return self.judgement.verdict().to_dict() | {"ruling": self.ruling()}

    def _result(self) -> tuple[str | None, str]:
        last, transcript = self.last, self.judgement.transcript
        fates = {item.fate for item in self.irregularities}
        if (
            last is None
            or (self.judgement.status == "undecided" and not fates)
            or Fate.DOUBTFUL in fates
            or (self.claim_proof is not None and self.claim_proof.result == "disagrees")
        ):
            return None, f"The game is {self.judgement.status}, or cannot be followed to its end."
        book, end = last.rules.book, last.end
        if self.claim is not None and self.claim.is_upheld:
            return last.rules.scoring.token(
                None
            ), f"The game is drawn on the claim at ply {self.claim.ply}."
        if fates - {Fate.STANDS, Fate.TOO_LATE}:
            ply = self.irregularities[-1].finding.ply
            return None, f"No result can be confirmed until ply {ply} is settled."
        recorded, winner = transcript.recorded_result(), recorded_winner(transcript, last)
        if end is None or end.needs_claim or not book.is_confirmed(end.rule):
            unclaimed = f" A draw ({end.rule}) is not applied without a claim." if end else ""
            if winner is None:
                return None, f"The game is unfinished, and no result is recorded.{unclaimed}"
            return (
                recorded,
                f"The moves do not decide the game, so the recorded result stands.{unclaimed}",
            )

        what = f"{end.winner} wins" if end.winner else f"it is a {end.kind}"
        board = (
            f"On the board {what} at ply {last.end_ply}: {end.detail} ({book.source_of(end.rule)})."
        )
        if winner == (end.winner or "draw"):
            return recorded, f"{board} The recorded result stands."
        termination = transcript.tags.get("Termination", "").strip()
        if winner is not None and explains_result(termination):
            return (
                recorded,
                f"{board} The recorded result stands if Termination is right: {termination}.",
            )
        replaced = f" This replaces the recorded {recorded}." if winner is not None else ""
        return (
            None if end.kind == "deadlock" else last.rules.scoring.token(end.winner)
        ), board + replaced


def _remedy(book: RuleBook, rule: str) -> Remedy:
    remedy = book.remedy or _HOUSE_REMEDY
    is_covered = remedy.kind != "opponent-chooses-on-captures" or rule.startswith("capture-")
    return remedy if is_covered else _HOUSE_REMEDY


def _claim_details(book: RuleBook, claim: DrawClaim) -> dict[str, Any]:
    tests = [
        {
            "rule": test.rule,
            "met": test.is_met,
            "value": test.value,
            "needed": test.needed,
            "lacking": max(0, test.needed - test.value),
            "plies": list(test.plies),
            "words": str(test.words),
            "source": book.source_of(test.rule),
            "confirmed": book.is_confirmed(test.rule),
        }
        for test in claim.tests
    ]
    return {"ply": claim.ply, "move": claim.move, "reason": str(claim.reason), "rules": tests}
