"""Finds whether a side can force a win in an ending, and how. No draw rule is applied.

The answer is exact if a tablebase has the position, or if there are at most three pieces on the
board. Otherwise a short search looks for a win against a lone piece, and cannot tell beyond it.
"""

from collections import Counter, deque
from functools import lru_cache
from typing import Final

from referee.games.draughts.captures import Move
from referee.games.draughts.lookahead import list_successors
from referee.games.draughts.position import Position
from referee.games.draughts.state import BLACK, WHITE, State
from referee.games.draughts.tablebase import tablebase_for
from referee.games.draughts.tables import Tables
from referee.model.deadline import check_time

# The search is exhaustive if the board has no more pieces than this.
SOLVED_PIECES: Final = 3
# With more pieces, the search looks ahead this many of the attacker's moves.
HORIZON: Final = 3


def is_exact(tables: Tables, state: State) -> bool:
    """Returns whether every forced win from this position would be found."""
    return _is_small(state) or tablebase_for(tables, state) is not None


def is_winning(tables: Tables, state: State) -> bool:
    """Returns whether a side that faces a lone piece is found to have a forced win."""
    return find_winning_side(tables, state) is not None


def find_winning_side(tables: Tables, state: State) -> int | None:
    """Returns the side that faces a lone piece and can force a win, or None.

    With one piece each, that may be either side.
    """
    for side in [WHITE, BLACK]:
        if _faces_lone_piece(state, side) and can_force_win(tables, state, side):
            return side
    return None


@lru_cache(maxsize=4096)
def can_force_win(tables: Tables, state: State, side: int) -> bool:
    """Returns whether a forced win is found for `side`. False is certain only if `is_exact`."""
    tablebase = tablebase_for(tables, state)
    if tablebase is not None:
        return tablebase.winner(state) == side
    if _is_small(state):
        return _defence_search_for(tables, side).is_won(state)
    return _faces_lone_piece(state, side) and _WinSearch(tables, side, None).wins(state, HORIZON)


def find_winning_line(tables: Tables, state: State, side: int) -> list[Move]:
    """Returns the quickest win against the longest defence, for a side that `can_force_win`."""
    tablebase = tablebase_for(tables, state)
    if tablebase is not None:
        return tablebase.line(state)
    search = _WinSearch(
        tables, side, _defence_search_for(tables, side) if _is_small(state) else None
    )
    line: list[Move] = []
    while following := list_successors(tables, state):
        if state.turn == side:
            left = max(0, search.distance(state) - 1)
            move, state = next(step for step in following if search.wins(step[1], left))
        else:
            move, state = max(following, key=lambda step: search.distance(step[1]))
        line.append(move)
    return line


def _is_small(state: State) -> bool:
    return (state.white | state.black).bit_count() <= SOLVED_PIECES


def _faces_lone_piece(state: State, side: int) -> bool:
    return (state.white if side else state.black).bit_count() == 1


class _WinSearch:
    """A search for a win within a given number of the attacker's moves.

    With a `solver`, it skips the positions that are not won at any depth. Without one, it follows
    forced captures beyond that number.
    """

    def __init__(self, tables: Tables, attacker: int, solver: "_DefenceSearch | None") -> None:
        self.tables = tables
        self.attacker = attacker
        self.solver = solver
        # For each position, the fewest moves that are known to win, and the most known not to.
        self._enough: dict[State, int] = {}
        self._too_few: dict[State, int] = {}

    def distance(self, state: State) -> int:
        """Returns the fewest moves in which the attacker wins. The position must be a won one."""
        moves = 0
        while not self.wins(state, moves):
            moves += 1
        return moves

    def wins(self, state: State, moves: int) -> bool:
        """Returns whether the attacker can force a win within this number of its own moves."""
        if moves <= self._too_few.get(state, -1):
            return False
        if moves >= self._enough.get(state, moves + 1):
            return True
        check_time()
        wins = self._search_for_win(state, moves)
        (self._enough if wins else self._too_few)[state] = moves
        return wins

    def _search_for_win(self, state: State, moves: int) -> bool:
        position, is_attacking = Position(self.tables, state), state.turn == self.attacker
        if position.is_over():
            return self.tables.winner(state) == self.attacker
        if self.solver is not None:
            if (is_attacking and moves == 0) or not self.solver.is_won(state):
                return False
        elif moves == 0:
            is_forced = position.capturers() != 0 if is_attacking else position.is_capture_coming()
            if not is_forced:
                return False
        left = max(0, moves - 1) if is_attacking else moves
        for move, after in list_successors(self.tables, state):
            if is_attacking and moves == 0 and not move.taken:
                continue  # Where a capture may be declined, the search would never end.
            if self.wins(after, left) == is_attacking:
                return is_attacking
        return not is_attacking


class _DefenceSearch:
    """A search that decides exactly whether a position is won, by looking for a defence.

    A defence is one safe reply in every position that the attacker can then reach.
    """

    def __init__(self, tables: Tables, attacker: int) -> None:
        self.tables = tables
        self.attacker = attacker
        self.won: set[State] = set()
        self._safe: set[State] = set()
        # How often the defence has gone to each placing of its pieces.
        self._refuges: Counter[int] = Counter()

    def is_won(self, root: State) -> bool:
        won, safe = self.won, self._safe
        # Assume each position is safe. When one proves to be won, recheck all that relied on it.
        relying: dict[State, list[State]] = {root: []}
        due = deque([root])
        while due and root not in won:
            state = due.popleft()
            if state in won or state in safe:
                continue
            check_time()
            following = [after for _, after in list_successors(self.tables, state)]
            holding = [after for after in following if after not in won]
            if not following:
                is_won = self.tables.winner(state) == self.attacker
            elif state.turn == self.attacker:
                is_won = len(holding) < len(following)
            else:
                is_won = not holding
                known = [s for s in holding if s in safe or s in relying]
                holding = known[:1] or self._pick_reply(holding)
            if is_won:
                won.add(state)
                due.extendleft(relying[state])
                continue
            for after in holding:
                if after not in relying:
                    relying[after] = []
                    due.append(after)
                relying[after].append(state)
        if root in won:
            return True
        safe.update([state for state in relying if state not in won])
        return False

    def _pick_reply(self, replies: list[State]) -> list[State]:
        """Picks the reply whose squares the defence has used most, as a list of one or none.

        A defence that keeps to few squares has few positions to check.
        """
        if not replies:
            return []
        reply = max(replies, key=lambda state: self._refuges[state.enemy])
        self._refuges[reply.enemy] += 1
        return [reply]


@lru_cache(maxsize=16)
def _defence_search_for(tables: Tables, attacker: int) -> _DefenceSearch:
    return _DefenceSearch(tables, attacker)
