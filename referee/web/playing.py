"""The work behind `/api/play`."""

from typing import Any

from referee.model.errors import AmbiguousMove, IllegalMove, RefereeError, UnreadableMove
from referee.model.kinds import Severity
from referee.model.messages import Words
from referee.model.verdict import Finding
from referee.play.game import Game
from referee.web.requests import PlayRequest

REFUSALS = (IllegalMove, AmbiguousMove, UnreadableMove)
Refusal = IllegalMove | AmbiguousMove | UnreadableMove


def play(asked: PlayRequest) -> dict[str, Any]:
    game = Game(asked.game, asked.position, asked.options, asked.players, asked.tags)
    for ply, move in enumerate(asked.moves, 1):
        try:
            game.push(move)
        except REFUSALS as error:
            raise RefereeError(f"moves, at ply {ply}: {error}") from None
    finding = None
    if asked.move is not None:
        try:
            game.push(asked.move)
        except REFUSALS as error:
            finding = refusal_finding(error, asked.move, len(asked.moves) + 1, game.turn)
    outcome = game.outcome(asked.claim_draw)
    return {
        "accepted": finding is None,
        "finding": finding and finding.to_dict(),
        "position": game.position,
        "turn": game.turn,
        "moves": game.moves,
        "legal_moves": game.legal_moves,
        "outcome": outcome and outcome.to_dict(),
        "transcript": game.transcript(),
    }


def refusal_finding(error: Refusal, move: str, ply: int, player: str | None) -> Finding:
    """A move that cannot be read, or that has several meanings, is an error and no violation."""
    if isinstance(error, IllegalMove):
        return error.finding
    is_ambiguous = isinstance(error, AmbiguousMove)
    return Finding(
        severity=Severity.ERROR,
        rule="ambiguous-capture" if is_ambiguous else "syntax",
        ply=ply,
        player=player,
        move=move,
        message=str(error),
        words=error.words if isinstance(error.words, Words) else None,
        legal=tuple(getattr(error, "candidates", ())),
    )
