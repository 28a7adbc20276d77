"""The full ruling on one game: what happens now, and which result stands."""

from typing import Any

from attrs import define, evolve

from referee.dispute import standing
from referee.dispute.claims import Claim, judge_claim
from referee.games.protocol import Objection, Ply, Replay
from referee.judging.findings import finding
from referee.judging.judgement import Judgement
from referee.judging.proving import with_proofs
from referee.judging.results import explains_result, recorded_winner, result_token
from referee.log.rows import transcript_hash
from referee.model.verdict import Finding
from referee.rules.book import RuleBook
from referee.version import VERSION

TAKEN_BACK, DOUBTFUL = "taken-back", "doubtful"
_HOUSE_REMEDY = {
    "kind": TAKEN_BACK,
    "statement": "The sources give no remedy. The game goes back to the position before the move.",
    "source": "House ruling",
}
_DECISIONS = {
    standing.STANDS: "{move} stands: the opponent accepted it by playing on.",
    standing.OPEN: "The opponent chooses whether {move} stands, or is taken back for a legal move.",
    standing.IMPOSSIBLE: "{move} cannot be carried out on the board, so the record cannot be "
    "followed past it. It may be a slip of the pen: `referee repair` looks for one.",
    standing.TOO_LATE: "{move} and what follows it are void: the game was over.",
    standing.UNKNOWN: "A move is missing here, so the record cannot be followed past it.",
    TAKEN_BACK: "{move} and what follows it are taken back, and a legal move is played.",
    DOUBTFUL: "Nothing can be ruled on {move}: the finding above says why.",
}


@define
class Irregularity:
    objection: Objection
    finding: Finding
    fate: str
    article: str | None

    @property
    def decision(self) -> str:
        words = _DECISIONS[self.fate].format(move=self.finding.move)
        return f"{words} ({self.article})" if self.article else words

    def to_dict(self) -> dict[str, Any]:
        stands = self.fate == standing.STANDS
        return self.finding.to_dict() | {
            "stands": stands,
            "fate": self.fate,
            "decision": self.decision,
        }


class Adjudication:
    """`judgement` must have been made with history. It is left as it is."""

    def __init__(self, judgement: Judgement) -> None:
        self.judgement = judgement
        self.irregularities: list[Irregularity] = []
        self.claim: Claim | None = None
        self.last: Replay | None = judgement.replay
        self.history: list[Ply] = [] if judgement.replay is None else judgement.replay.history
        if judgement.replay is not None and judgement.replay.fault is not None:
            self._follow(judgement.replay)

    def judge_claim(self, ply: int | None, move: str | None) -> None:
        replay = self.judgement.replay
        if replay is not None:
            self.claim = judge_claim(replay.game, replay.start, self.history, ply, move)

    def _follow(self, replay: Replay) -> None:
        judgement, book = self.judgement, replay.game.book
        pairs = zip(judgement.objections, judgement.findings(), strict=True)
        fault, first = next(pair for pair in pairs if pair[0].severity in ("violation", "error"))
        kind = _remedy(book, fault.rule)["kind"]
        fates = [(fault, standing.OPEN if kind.startswith("opponent-chooses") else TAKEN_BACK)]
        if fault.severity == "error":
            fates = [(fault, DOUBTFUL if fault.ply else standing.UNKNOWN)]
        elif fault.rule == "game-over":
            fates = [(fault, standing.TOO_LATE)]
        elif kind == "opponent-chooses":
            continuation = standing.play_on(judgement.transcript, replay)
            self.last, self.history = continuation.last, continuation.history
            fates = continuation.irregularities
        articles = book.spec.get("remedy", {}).get("articles", {})
        for place, (objection, fate) in enumerate(fates):
            if place and judgement.settings.prove != "none":
                objection = with_proofs(replay, [objection], judgement.settings.proof_seconds)[0]
                fate = DOUBTFUL if objection.rule == "proof-disagrees" else fate
            found = finding(judgement.transcript, replay, objection)
            found = found if place else evolve(first, player=found.player)
            article = (
                articles.get(objection.rule) if fate in (standing.STANDS, standing.OPEN) else None
            )
            self.irregularities.append(Irregularity(objection, found, fate, article))

    def ruling(self) -> dict[str, Any]:
        result, reason = self._result()
        faults = [
            item.finding for item in self.irregularities if item.finding.severity == "violation"
        ]
        has_remedy = self.last is not None and faults and faults[0].rule != "game-over"
        remedy = _remedy(self.last.game.book, faults[0].rule) if self.last and has_remedy else None
        claim = self.claim
        return {
            "transcript_sha256": transcript_hash(self.judgement.record.text).hex(),
            "version": VERSION,
            "remedy": remedy and {key: remedy[key] for key in ("statement", "source")},
            "irregularities": [item.to_dict() for item in self.irregularities],
            "plies": len(self.history),
            "result": result,
            "result_reason": reason,
            "claim": claim and ("upheld" if claim.is_upheld else "refused"),
            "claim_details": claim and claim.to_dict(),
        }

    def to_dict(self) -> dict[str, Any]:
        return self.judgement.verdict().to_dict() | {"ruling": self.ruling()}

    def _result(self) -> tuple[str | None, str]:
        last, transcript = self.last, self.judgement.transcript
        fates = {item.fate for item in self.irregularities}
        if (
            last is None
            or (self.judgement.status == "undecided" and not fates)
            or DOUBTFUL in fates
        ):
            return None, f"The game is {self.judgement.status}, or cannot be followed to its end."
        book, end = last.game.book, last.end
        if self.claim is not None and self.claim.is_upheld:
            return result_token(
                book, None
            ), f"The game is drawn on the claim at ply {self.claim.ply}."
        if fates - {standing.STANDS, standing.TOO_LATE}:
            ply = self.irregularities[-1].finding.ply
            return None, f"No result can be confirmed until ply {ply} is settled."
        recorded, winner = transcript.recorded_result(), recorded_winner(transcript, last)
        if end is None or end.needs_claim or not book.rules[end.rule].confirmed:
            unclaimed = f" A draw ({end.rule}) is not applied without a claim." if end else ""
            if winner is None:
                return None, f"The game is unfinished, and no result is recorded.{unclaimed}"
            return (
                recorded,
                f"The moves do not decide the game, so the recorded result stands.{unclaimed}",
            )

        what = f"{end.winner} wins" if end.winner else f"it is a {end.kind}"
        board = (
            f"On the board {what} at ply {last.end_ply}: {end.detail} ({book.source(end.rule)})."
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
            None if end.kind == "deadlock" else result_token(book, end.winner)
        ), board + replaced


def _remedy(book: RuleBook, rule: str) -> dict[str, Any]:
    remedy: dict[str, Any] = book.spec.get("remedy", _HOUSE_REMEDY)
    is_covered = remedy["kind"] != "opponent-chooses-on-captures" or rule.startswith("capture-")
    return remedy if is_covered else _HOUSE_REMEDY
