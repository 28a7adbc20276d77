"""Whether the side that faces a lone king can force a win, for the rules that ask for one.

With three pieces or fewer on the board the answer is exact. With more, the search looks a few
moves ahead, and cannot tell beyond them. No draw rule is applied along the way.
"""

from functools import lru_cache
from typing import Final

from referee.games.draughts.captures import Move
from referee.games.draughts.draws import SOLVED_PIECES
from referee.games.draughts.position import Position
from referee.games.draughts.state import BLACK, WHITE, State
from referee.games.draughts.tables import Tables

HORIZON: Final = 3
Step = tuple[Move, State]


def is_exact(state: State) -> bool:
    return (state.white | state.black).bit_count() <= SOLVED_PIECES


def is_winning(tables: Tables, state: State) -> bool:
    return _winner(tables, state) >= 0


def winning_line(tables: Tables, state: State) -> list[Move]:
    """A quickest forced win against the longest defence. Empty if none is found."""
    side = _winner(tables, state)
    if side < 0:
        return []
    search = _Search(tables, side, _solver(tables, side) if is_exact(state) else None)
    line: list[Move] = []
    while steps := _steps(tables, state):
        horizon = search.distance(state)
        if state.turn == side:
            move, state = next(s for s in steps if search.wins(s[1], max(0, horizon - 1)))
        else:
            move, state = max(steps, key=lambda step: search.distance(step[1]))
        line.append(move)
    return line


@lru_cache(maxsize=4096)
def _winner(tables: Tables, state: State) -> int:
    """The side that can force a win, or -1. With a king each, either may."""
    lone = [side for side, men in enumerate([state.white, state.black]) if men.bit_count() == 1]
    for side in [WHITE, BLACK]:
        if side ^ 1 in lone:
            if is_exact(state):
                if _solver(tables, side).is_won(state):
                    return side
            elif _Search(tables, side, None).wins(state, HORIZON):
                return side
    return -1


class _Search:
    """Searches for a win within a number of the attacker's moves. Forced captures are free.

    With a `solver`, it skips the positions that are not won at any depth.
    """

    def __init__(self, tables: Tables, attacker: int, solver: "_Solver | None") -> None:
        self.tables = tables
        self.attacker = attacker
        self.solver = solver
        self._known: dict[tuple[State, int], bool] = {}

    def distance(self, state: State) -> int:
        """The fewest moves that win. The position must be a won one."""
        moves = 0
        while not self.wins(state, moves):
            moves += 1
        return moves

    def wins(self, state: State, moves: int) -> bool:
        if self.solver is not None and not self.solver.is_won(state):
            return False
        known = self._known.get((state, moves))
        if known is None:
            known = self._known[state, moves] = self._wins(state, moves)
        return known

    def _wins(self, state: State, moves: int) -> bool:
        position, is_attacking = Position(self.tables, state), state.turn == self.attacker
        if position.is_over():
            return not is_attacking
        if is_attacking and moves == 0 and not position.capturers():
            return False
        if not is_attacking and moves == 0 and not position.is_capture_coming():
            return False
        left = max(0, moves - 1) if is_attacking else moves
        for move in position.legal_moves():
            if self.wins(_after(state, move), left) == is_attacking:
                return is_attacking
        return not is_attacking


class _Solver:
    """Decides exactly whether a position is won, by looking for a defence.

    A defence is one safe reply in every position that the attacker can then reach.
    """

    def __init__(self, tables: Tables, attacker: int) -> None:
        self.tables = tables
        self.attacker = attacker
        self.won: set[State] = set()
        self._safe: set[State] = set()

    def is_won(self, root: State) -> bool:
        won, safe = self.won, self._safe
        # Assume each position is safe. When one proves to be won, recheck all that relied on it.
        relying: dict[State, list[State]] = {root: []}
        due = [root]
        while due:
            state = due.pop()
            if state in won or state in safe:
                continue
            following = [after for _, after in _steps(self.tables, state)]
            holding = [after for after in following if after not in won]
            if state.turn == self.attacker:
                is_won = len(holding) < len(following)
            else:
                is_won = not holding
                holding = ([s for s in holding if s in safe or s in relying] or holding)[:1]
            if is_won:
                won.add(state)
                due += relying[state]
                continue
            for after in holding:
                if after not in relying:
                    relying[after] = []
                    due.append(after)
                relying[after].append(state)
        safe.update([state for state in relying if state not in won])
        return root in won


@lru_cache(maxsize=16)
def _solver(tables: Tables, attacker: int) -> _Solver:
    return _Solver(tables, attacker)


def _steps(tables: Tables, state: State) -> list[Step]:
    return [(move, _after(state, move)) for move in Position(tables, state).legal_moves()]


def _after(state: State, move: Move) -> State:
    """The pieces after a move, without the draw counters that `Board.play` would keep."""
    origin, target = 1 << move.start, 1 << move.end
    own, enemy = state.own ^ origin | target, state.enemy ^ move.taken
    kings = state.kings & ~(origin | move.taken) | (target if move.ends_as_king else 0)
    white, black = (enemy, own) if state.turn else (own, enemy)
    return State(white, black, kings, state.turn ^ 1)
