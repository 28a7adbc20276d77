"""Solves the draughts endings that `forced_wins` can."""

from referee.games.draughts.draws import SOLVED_PIECES
from referee.games.draughts.engine import Draughts
from referee.games.draughts.forced_wins import can_force_win, is_exact, winning_line
from referee.games.draughts.spelling import spell
from referee.games.draughts.state import BLACK, SIDES, WHITE, State
from referee.model.messages import Message
from referee.model.solution import Solution, cannot_tell, forced_win


def solve(rules: Draughts, state: State) -> Solution:
    tables = rules.tables
    for side in (WHITE, BLACK):
        if can_force_win(tables, state, side):
            line = winning_line(tables, state, side)
            return forced_win(SIDES[side], [spell(rules.naming, move) for move in line])
    if is_exact(tables, state):
        return Solution(exact=True, words=Message("Neither side can force a win."))
    why = Message(
        "no tablebase has this position, and a full search takes at most {most} pieces",
        most=SOLVED_PIECES,
    )
    return cannot_tell(why)
