"""A game that ended between two jumps of a capture, as the JSON of a site may record it."""

from referee.games.draughts.board import Board
from referee.games.draughts.matching import begins_a_capture
from referee.games.draughts.tables import Tables
from referee.games.plies import Objection, Replay
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.sites import is_lost_on_time
from referee.notation.transcript import Transcript


def find_half_capture(
    replayed: Replay, tables: Tables, cells: list[int], transcript: Transcript
) -> tuple[int, Objection] | None:
    """Finds the first jumps of a legal capture at the end of an interrupted game.

    Returns their index and a note, or None. A site's JSON may record a game in this way.

    A player who wins on time was not the one to move, so that player's half capture is a foul.
    """
    ply = None if replayed.fault is None else replayed.fault.ply
    if ply is None or replayed.reached + ply.width < len(replayed.moves):
        return None
    winner = replayed.rules.scoring.winner(transcript.recorded_result() or "")
    if winner == ply.player and is_lost_on_time(transcript.tags):
        return None
    if not begins_a_capture(Board(tables, ply.before), [cells[code] for code in ply.move.squares]):
        return None
    message = Message(
        "the game ended in the middle of a capture, so {move} is not counted as a move",
        move=ply.text,
    )
    return replayed.reached, Objection(Severity.NOTE, "notation", message, offset=ply.offset)
