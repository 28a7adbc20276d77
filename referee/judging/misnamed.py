"""Checks the names in a board game that is written by turns."""

from referee.games.plies import Objection, Replay
from referee.judging.findings import who
from referee.judging.replaying import replay_under
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.transcript import Transcript


def misnamed_moves(transcript: Transcript, replay: Replay) -> list[Objection]:
    """Returns an error for the first legal move that is written under the opponent's name."""
    book, turns = replay.rules.book, {turn.offset: turn for turn in transcript.turns}
    if len(replay.history) < replay.plies:
        replay = replay_under(transcript, book, history=True)
    for ply in replay.history:
        turn = turns.get(ply.offset)
        if turn is not None and ply.player is not None and turn.side != ply.player:
            message = Message(
                "the line names {name}, but the turn and the piece belong to {owner}. "
                "Unless the wrong player moved it, correct the name or the tags White and Black",
                name=turn.name,
                owner=who(ply.player, transcript.tags, book),
            )
            return [Objection(Severity.ERROR, "doubtful-reading", message, ply)]
    return []
