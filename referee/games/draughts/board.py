"""The engine's scratch board: the moves in a state, and the loop that replays ordinary ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

from referee.games.draughts.captures import NO_PATH, CaptureSearch, Move, capturers
from referee.games.draughts.draws import (
    ADVANCE,
    KING_MOVE,
    MATERIAL,
    SIDESTEP,
    SOLVED_PIECES,
    Count,
    DrawWatch,
)
from referee.games.draughts.men_loop import FLAGS, LANE, MenLoop, mixed_high, mixed_low
from referee.games.draughts.state import NO_RUNS, DrawCounters, Drawn, State
from referee.games.draughts.tables import EDGE, Tables
from referee.notation.pdn.moves import CAPTURE_SIGN, CODE_MASK, END_SHIFT, HAS_PATH, NO_SIGN, Line

if TYPE_CHECKING:
    from mypy_extensions import i64


class Board:
    """A state that can be changed in place. It never leaves this folder.

    `own` are the pieces of the side to move, and `enemy` the others.
    """

    def __init__(self, tables: Tables, state: State) -> None:
        turn = state.turn
        self.tables = tables
        self.own = state.black if turn else state.white
        self.enemy = state.white if turn else state.black
        self.kings = state.kings
        self.turn = turn
        self.ply = state.ply
        # Frisian: the king that each side has been moving, and how many times in a row.
        self.own_king, self.own_run = state.run_of(turn)
        self.enemy_king, self.enemy_run = state.run_of(turn ^ 1)
        self.counts_draws = True
        self._counters: DrawCounters | None = state.counters
        self._watch: DrawWatch | None = None
        self._low: i64 = state.digest & LANE
        self._high: i64 = state.digest >> 31

    @property
    def white(self) -> int:
        return self.enemy if self.turn else self.own

    @property
    def black(self) -> int:
        return self.own if self.turn else self.enemy

    def state(self) -> State:
        runs = NO_RUNS
        if self.tables.king_move_limit and self.turn:
            runs = self.enemy_king, self.enemy_run, self.own_king, self.own_run
        elif self.tables.king_move_limit:
            runs = self.own_king, self.own_run, self.enemy_king, self.enemy_run
        counters = self._counters if self._watch is None else self._watch.counters()
        digest = self._high << 31 | self._low
        return State(
            self.white, self.black, self.kings, self.turn, runs, self.ply, counters, digest
        )

    def begin(self, counted: i64 = 0) -> State:
        """This position as the start of a game, with so many plies `counted` toward a draw."""
        self._counters = self._watch = None
        if self.kings or self.tables.draws_without_kings:
            self._watch_draws(MATERIAL)
            if counted > 0 and self.tables.draws.exist:
                self.watch().carry(counted, self.ply)
                self._watch_counts(KING_MOVE)
        size = self.tables.grid.size
        position = ((self.kings << size | self.enemy) << size | self.own) << 1
        position += 1 if self.turn else 0
        self._low, self._high = position % LANE, position % (LANE - 18)
        return self.state()

    def barred_king(self) -> int:
        """The cell of the king that has used up its quiet moves, or -1."""
        limit = self.tables.king_move_limit
        is_barred = 0 < limit <= self.own_run and self.own & self.kings != self.own
        return self.own_king if is_barred else -1

    def capturers(self) -> int:
        tables = self.tables
        return capturers(tables, tables.side(self.turn), self.own, self.enemy, self.kings)

    def search(self) -> CaptureSearch:
        tables = self.tables
        return CaptureSearch(tables, tables.side(self.turn), self.own, self.enemy, self.kings)

    def targets(self, cell: int) -> int:
        """Where the mover's piece on `cell` could step, were there no duty to capture."""
        tables = self.tables
        free = tables.mask ^ self.own ^ self.enemy
        if not self.kings >> cell & 1:
            return tables.side(self.turn).targets[cell] & free
        targets = 0
        ways = tables.king_steps
        index: i64
        for index in range(len(ways)):
            way: i64 = ways[index]
            target = tables.step[cell * 8 + way]
            while target != EDGE and free >> target & 1:
                targets |= 1 << target
                target = tables.step[target * 8 + way] if tables.kings_fly else EDGE
        return targets

    def step(self, start: int, end: int) -> Move:
        is_king = (self.kings >> start | self.tables.side(self.turn).far_row >> end) & 1 == 1
        return Move(start, [end], [], is_king)

    def legal_moves(self) -> list[Move]:
        """Every step, or every route of every legal capture."""
        pieces = self.capturers()
        if pieces:
            search = self.search()
            routes = search.routes(pieces)
            return [move for move in routes if move.is_complete and move.rank == search.best]
        moves = []
        pieces = self.steppers()
        while pieces:
            start = pieces.bit_length() - 1
            pieces ^= 1 << start
            targets = self.targets(start)
            while targets:
                end = targets.bit_length() - 1
                targets ^= 1 << end
                moves.append(self.step(start, end))
        return moves

    def is_over(self) -> bool:
        if self.tables.first_king_wins and self.kings:
            return True
        pieces = self.steppers()
        while pieces:
            cell = pieces.bit_length() - 1
            pieces ^= 1 << cell
            if self.targets(cell):
                return False
        return self.capturers() == 0

    def steppers(self) -> int:
        """The mover's pieces, less a king that has used up its quiet moves."""
        barred = self.barred_king()
        return self.own if barred < 0 else self.own ^ 1 << barred

    def play_plain(self, line: Line, index: i64, stop: i64, cells: list[int]) -> i64:
        """Play the line's moves from `index` while each is legal, well spelt and has one meaning.

        Gives the index of the first move that needs a closer look, or `stop`.
        """
        tables = self.tables
        moves = line.moves
        while index < stop:
            if tables.suits_men_loop and not self.kings:
                index = self._play_men(moves, index, stop, cells)
                if index == stop:
                    break
            move: i64 = moves[index]
            start = cells[move & CODE_MASK]
            end = cells[move >> END_SHIFT & CODE_MASK]
            own = self.own
            kings = self.kings
            flags = move & FLAGS
            if start < 0 or end < 0 or not own >> start & 1 or flags & NO_SIGN:
                break
            if kings and tables.first_king_wins:
                break
            side = tables.black if self.turn else tables.white
            pieces = capturers(tables, side, own, self.enemy, kings)
            if pieces:
                if not flags & CAPTURE_SIGN:
                    break
                if index + 1 < len(moves) and cells[moves[index + 1] & CODE_MASK] == end:
                    break  # Perhaps one jump of several, each written as a ply.
                path = [cells[code] for code in line.paths[index]] if flags & HAS_PATH else NO_PATH
                search = CaptureSearch(tables, side, own, self.enemy, kings)
                if not search.find(pieces, start, end, path):
                    break
                self.play(start, end, search.taken, search.ends_as_king)
            elif flags:
                break
            elif kings >> start & 1:
                if not self.targets(start) >> end & 1 or start == self.barred_king():
                    break
                self.play(start, end, 0, True)
            elif side.targets[start] >> end & 1 and not (own | self.enemy) >> end & 1:
                self.play(start, end, 0, side.far_row >> end & 1 == 1)
            else:
                break
            index += 1
        return index

    def _play_men(self, moves: list[int], index: i64, stop: i64, cells: list[int]) -> i64:
        men = MenLoop(self.tables, self.own, self.enemy, self._low, self._high)
        reached = men.play(self.turn, moves, index, stop, cells)
        self.own, self.enemy, self._low, self._high = men.own, men.enemy, men.low, men.high
        self.turn ^= (reached - index) & 1
        self.ply += reached - index
        return reached

    def play(self, start: int, end: int, taken: int, ends_as_king: bool) -> None:
        """Carry a move out in place, legal or not."""
        tables = self.tables
        kings = self.kings
        was_king = kings >> start & 1 == 1
        change: i64 = KING_MOVE if was_king else ADVANCE
        if taken or ends_as_king != was_king:
            change = MATERIAL
        elif tables.men_can_return and not was_king and -1 <= end - start <= 1:
            change = SIDESTEP
        if change < ADVANCE and tables.draws.occurrences and self.watch().visits is None:
            self.watch().see(self.own, self.enemy, kings)

        origin = 1 << start
        target = 1 << end
        moved = self.own ^ origin | target
        if kings or ends_as_king:
            self.kings = kings ^ kings & (taken | origin) | (target if ends_as_king else 0)
        if tables.king_move_limit:
            run = self.own_run + 1 if start == self.own_king else 1
            self.own_king, self.own_run = self.enemy_king, self.enemy_run
            if self.own_king >= 0 and taken >> self.own_king & 1:
                self.own_king, self.own_run = -1, 0
            self.enemy_king, self.enemy_run = (end, run) if change == KING_MOVE else (-1, 0)
        self.own = self.enemy ^ taken if taken else self.enemy
        self.enemy = moved
        self.turn ^= 1
        self.ply += 1

        self._low = mixed_low(self._low, start, end, taken % 65521 if taken else 0)
        self._high = mixed_high(self._high, self._low)
        if kings or ends_as_king or tables.draws_without_kings:
            self._watch_draws(change)

    def watch(self) -> DrawWatch:
        if self._watch is None:
            self._watch = DrawWatch(self.tables.draws, self._counters)
        return self._watch

    def _watch_draws(self, change: i64) -> None:
        rules = self.tables.draws
        if not (rules.exist and self.counts_draws):
            return
        watch = self.watch()
        if change >= ADVANCE:
            watch.visits = None
        elif rules.occurrences:
            watch.see(self.own, self.enemy, self.kings)
            if watch.drawn is None and watch.occurrences() >= rules.occurrences:
                watch.drawn = Drawn("repetition", self.ply, tuple(watch.repeats(self.ply)))
        self._watch_counts(change)

    def _watch_counts(self, change: i64) -> None:
        rules, watch = self.tables.draws, self.watch()
        run_out = watch.count(self.own, self.enemy, self.kings, self.ply, change)
        index: i64
        for index in range(len(rules.counts) if run_out else 0):
            count = rules.counts[index]
            if watch.drawn is None and run_out >> index & 1 and not self._is_spared(count):
                is_unsure = (
                    count.unless_winning and (self.own | self.enemy).bit_count() > SOLVED_PIECES
                )
                watch.drawn = Drawn(
                    count.rule, self.ply, (watch.since(index),), watch.carried(index), is_unsure
                )

    def _is_spared(self, count: Count) -> bool:
        """A count has run out. Is this one of the positions in which that is no draw?"""
        if count.unless_capture and self.is_capture_coming():
            return True
        if not count.unless_winning:
            return False
        # The search plays on boards of its own, and so cannot be imported first.
        from referee.games.draughts.forced_wins import is_winning

        return is_winning(self.tables, State(self.white, self.black, self.kings, self.turn))

    def is_capture_coming(self) -> bool:
        """Can the mover capture, or must they give the other side a capture?"""
        if self.capturers():
            return True
        other = self.tables.side(self.turn ^ 1)
        for move in self.legal_moves():
            change = 1 << move.start | 1 << move.end
            kings = self.kings ^ change if self.kings >> move.start & 1 else self.kings
            if not capturers(self.tables, other, self.enemy, self.own ^ change, kings):
                return False
        return True


def played(tables: Tables, state: State, move: Move) -> State:
    """The state after a move, legal or not."""
    board = Board(tables, state)
    board.play(move.start, move.end, move.taken, move.ends_as_king)
    return board.state()


def perft(tables: Tables, state: State, depth: int) -> int:
    """Counts move sequences. Routes with the same ends and victims are one move.

    As in the published figures, a king's quiet moves in a row are not counted.
    """
    if depth == 0:
        return 1
    moves = {(m.start, m.end, m.taken): m for m in Board(tables, state).legal_moves()}
    if depth == 1:
        return len(moves)
    total = 0
    for move in moves.values():
        child = played(tables, state, move)
        if not (tables.first_king_wins and child.kings):
            total += perft(
                tables, State(child.white, child.black, child.kings, child.turn), depth - 1
            )
    return total
