"""Solves a draughts ending: by a tablebase if there is one or one can be made, else by search."""

from referee.games.draughts.captures import Move
from referee.games.draughts.engine import Draughts
from referee.games.draughts.forced_wins import (
    SOLVED_PIECES,
    can_force_win,
    find_winning_line,
    is_exact,
)
from referee.games.draughts.spelling import spell_move
from referee.games.draughts.state import BLACK, SIDES, WHITE, State
from referee.games.draughts.tablebase import Tablebase, find_stronger_side, tablebase_for
from referee.games.draughts.tables import Tables
from referee.model.messages import Message
from referee.model.solution import Solution, cannot_tell, forced_win


def solve(rules: Draughts, state: State) -> Solution:
    """Returns who wins this ending with best play and how, or why that cannot be told."""
    if not (state.white or state.black):
        return cannot_tell(Message("the board is empty"))
    winner, line = _find_best_play(rules.tables, state)
    if winner is not None:
        return forced_win(SIDES[winner], [spell_move(rules.naming, move) for move in line])
    if is_exact(rules.tables, state):
        return Solution(exact=True, words=Message("Neither side can force a win."))
    why = Message(
        "no tablebase has this position, and a full search takes at most {most} pieces",
        most=SOLVED_PIECES,
    )
    return cannot_tell(why)


def _find_best_play(tables: Tables, state: State) -> tuple[int | None, list[Move]]:
    """Returns the side that is found to win and the moves of best play, or None and no moves."""
    tablebase = tablebase_for(tables, state) or _make_small_tablebase(tables, state)
    if tablebase is not None:
        return tablebase.winner(state), tablebase.line(state)
    for side in (WHITE, BLACK):
        if can_force_win(tables, state, side):
            return side, find_winning_line(tables, state, side)
    return None, []


def _make_small_tablebase(tables: Tables, state: State) -> Tablebase | None:
    """Makes a tablebase if at most two pieces face a lone king under the usual goal.

    The search would give the same answer, but takes minutes over a long win on a big board.
    """
    stronger = find_stronger_side(state, 2)
    if stronger is None or tables.goal != "last-to-move":
        return None
    # numpy loads only when it is needed.
    from referee.games.draughts.retrograde import make_tablebase

    return make_tablebase(tables, state, stronger)
