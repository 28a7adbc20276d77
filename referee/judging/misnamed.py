"""Gives colours to the names in a board game that is written by turns, and checks them."""

from collections.abc import Sequence

from referee.games.plies import Objection, Ply, Replay
from referee.judging.findings import describe_player
from referee.judging.replaying import replay_under
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.transcript import Transcript


def with_colours_shown(transcript: Transcript, replay: Replay) -> Transcript:
    """Returns the game with its first name on the side whose piece that player moves."""
    first, foul = transcript.turns[0], replay.fault
    sides = {ply.offset: ply.player for ply in _replay_history(transcript, replay)}
    if foul is not None and foul.ply is not None:
        others = [player for player in replay.rules.players if player != foul.ply.player]
        sides[foul.ply.offset] = others[0] if foul.rule == "wrong-turn" else foul.ply.player
    side = sides.get(first.offset) or first.side
    return transcript if side == first.side else transcript.opened_by(side)


def _replay_history(transcript: Transcript, replay: Replay) -> Sequence[Ply]:
    if len(replay.history) < replay.plies:
        replay = replay_under(transcript, replay.rules.book, history=True)
    return replay.history


def find_misnamed_moves(transcript: Transcript, replay: Replay) -> list[Objection]:
    """Returns an error for the first legal move that is written under the opponent's name."""
    book, turns = replay.rules.book, {turn.offset: turn for turn in transcript.turns}
    for ply in _replay_history(transcript, replay):
        turn = turns.get(ply.offset)
        if turn is not None and ply.player is not None and turn.side != ply.player:
            message = Message(
                "the line names {name}, but the turn and the piece belong to {owner}. "
                "Unless the wrong player moved it, correct the name or the tags White and Black",
                name=turn.name,
                owner=describe_player(ply.player, transcript.tags, book),
            )
            return [Objection(Severity.ERROR, "doubtful-reading", message, ply)]
    return []
