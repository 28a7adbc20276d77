"""Lists the positions that can follow a position, for searches. No draw rule is applied."""

from referee.games.draughts.captures import Move
from referee.games.draughts.position import Position
from referee.games.draughts.state import NO_RUNS, Runs, State
from referee.games.draughts.tables import Tables


def list_successors(tables: Tables, state: State) -> list[tuple[Move, State]]:
    """Returns each legal move with the state after it, and none once the game is over."""
    if tables.first_king_wins and state.kings:
        return []
    return [
        (move, _apply_move(tables, state, move)) for move in Position(tables, state).legal_moves()
    ]


def _apply_move(tables: Tables, state: State, move: Move) -> State:
    """Returns the state after a move, without the draw counters that `Board.play` would keep."""
    origin, target = 1 << move.start, 1 << move.end
    own, enemy = state.own ^ origin | target, state.enemy ^ move.taken
    kings = state.kings & ~(origin | move.taken) | (target if move.ends_as_king else 0)
    white, black = (enemy, own) if state.turn else (own, enemy)
    runs = _update_runs(state, move) if tables.king_move_limit else NO_RUNS
    return State(white, black, kings, state.turn ^ 1, runs)


def _update_runs(state: State, move: Move) -> Runs:
    """Returns each side's run of quiet king moves after this move, for the Frisian limit.

    A side without men has no limit. Its run is dropped, because otherwise no search would end.
    """
    king, run = state.run_of(state.turn)
    own = move.end, (run + 1 if move.start == king else 1)
    if move.taken or not state.kings >> move.start & 1 or not state.own & ~state.kings:
        own = -1, 0
    enemy = state.run_of(state.turn ^ 1)
    if enemy[0] >= 0 and move.taken >> enemy[0] & 1:
        enemy = -1, 0
    white, black = (enemy, own) if state.turn else (own, enemy)
    return white[0], white[1], black[0], black[1]
