"""Plays moves on a scratch board, and has the fast loop that replays the ordinary ones."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from referee.games.draughts.captures import NO_PATH, CaptureSearch, Move, capturers
from referee.games.draughts.draws import ADVANCE, KING_MOVE, MATERIAL, SIDESTEP, Count, DrawWatch
from referee.games.draughts.forced_wins import is_exact, is_winning
from referee.games.draughts.position import Position
from referee.games.draughts.state import NO_RUNS, DrawCounters, Drawn, State
from referee.games.draughts.tables import Tables
from referee.notation.pdn.moves import (
    ANY_RANK,
    CAPTURE_SIGN,
    CODE_MASK,
    END_SHIFT,
    HAS_PATH,
    NO_SIGN,
    Line,
    is_file,
)

if TYPE_CHECKING:
    from mypy_extensions import i64

_FLAGS: Final = CAPTURE_SIGN | NO_SIGN | HAS_PATH
# The digest is kept in two halves of 31 bits, so that multiplying one fits in a machine word.
_HALF: Final = (1 << 31) - 1


class Board(Position):
    """A position that is changed in place, with its draw counters and the digest of its moves.

    It never leaves this folder: other code sees only the immutable `State`.
    """

    def __init__(self, tables: Tables, state: State) -> None:
        super().__init__(tables, state)
        self.ply = state.ply
        self._counters: DrawCounters | None = state.counters
        self._watch: DrawWatch | None = None
        self._low: i64 = state.digest & _HALF
        self._high: i64 = state.digest >> 31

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
        """Returns this position as a game's start, with `counted` plies already toward a draw."""
        self._counters = self._watch = None
        if self.kings or self.tables.draws_without_kings:
            self._watch_draws(MATERIAL)
            if counted > 0 and self.tables.draws.exist:
                self.watch().carry(counted, self.ply)
                self._watch_counts(KING_MOVE)
        size = self.tables.grid.size
        position = ((self.kings << size | self.enemy) << size | self.own) << 1
        position += 1 if self.turn else 0
        self._low, self._high = position % _HALF, position % (_HALF - 18)
        return self.state()

    def play_plain(self, line: Line, index: i64, stop: i64, cells: list[int]) -> i64:
        """Runs the fast loop, which plays moves while each is legal, plain and unambiguous.

        Returns the index of the first move that is not, or `stop`. `cells` gives the cell for each
        square's code.
        """
        tables = self.tables
        moves = line.moves
        steps_are_simple = not (tables.draws_without_kings or tables.king_move_limit)
        while index < stop:
            move: i64 = moves[index]
            start = cells[move & CODE_MASK]
            end = cells[move >> END_SHIFT & CODE_MASK]
            own = self.own
            kings = self.kings
            flags = move & _FLAGS
            if end < 0 or (kings and tables.first_king_wins):
                break
            side = tables.black if self.turn else tables.white
            pieces = capturers(tables, side, own, self.enemy, kings)
            if start < 0 and is_file(move & CODE_MASK) and not flags & HAS_PATH:
                if pieces and not tables.capture_required:
                    break  # One piece on the file may step, and another capture.
                start = self._only_start(move & CODE_MASK, end, pieces, cells)
                if flags == NO_SIGN:  # `ec3` may be a step or a capture.
                    flags = CAPTURE_SIGN if pieces else 0
            origin = 0 if start < 0 else own & 1 << start
            if not origin or flags & NO_SIGN:
                break
            if pieces and flags & CAPTURE_SIGN:
                if not tables.capture_required and self.targets(start) >> end & 1:
                    break  # The squares fit a step too.
                if index + 1 < len(moves) and cells[moves[index + 1] & CODE_MASK] == end:
                    break  # The next ply may be a further jump of this capture.
                path = [cells[code] for code in line.paths[index]] if flags & HAS_PATH else NO_PATH
                search = CaptureSearch(tables, side, own, self.enemy, kings)
                if not search.find(pieces, start, end, path):
                    break
                self.play(start, end, search.taken, search.ends_as_king)
            elif flags or (pieces and tables.capture_required):
                break
            elif kings & origin:
                if not self.targets(start) >> end & 1 or start == self.barred_king():
                    break
                self.play(start, end, 0, True)
            else:
                target = 1 << end
                index_of_start: i64 = start  # Compiled code indexes a list faster with an `i64`.
                if not side.targets[index_of_start] & target or (own | self.enemy) & target:
                    break
                if kings or side.far_row & target or not steps_are_simple:
                    self.play(start, end, 0, side.far_row & target != 0)
                else:
                    # Most moves are this one, so it skips what `play` does for kings and draws.
                    self.own = self.enemy
                    self.enemy = own ^ origin ^ target
                    self.turn ^= 1
                    self.ply += 1
                    self._add_to_digest(start, end, 0)
            index += 1
        return index

    def _only_start(self, file: i64, end: int, pieces: int, cells: list[int]) -> int:
        """Returns the cell of the one piece on the file that an abbreviated move can mean, or -1.

        That piece is one of `pieces`, which can capture, or if there are none, one that can step to
        `end`.
        """
        found = self._only_on_file(file, pieces or self.own, -1 if pieces else end, cells)
        if found >= 0 or not pieces:
            return found
        candidates = 0
        for capture in self.legal_captures():
            if capture.end == end:
                candidates |= 1 << capture.start
        return self._only_on_file(file, candidates, -1, cells)

    def _only_on_file(self, file: i64, pieces: int, end: int, cells: list[int]) -> int:
        """Returns the cell of the only one of `pieces` on the file, or -1.

        Unless `end` is -1, only the pieces that can step to `end` count.
        """
        found = -1
        code: i64
        for code in range(file - ANY_RANK, min(file, file - ANY_RANK + self.tables.ranks)):
            cell = cells[code]
            if cell >= 0 and pieces >> cell & 1 and (end < 0 or self.targets(cell) >> end & 1):
                if found >= 0:
                    return -1
                found = cell
        return found

    def play(self, start: int, end: int, taken: int, ends_as_king: bool) -> None:
        """Carries out a move in place, legal or not. `taken` is a mask of the captured pieces."""
        tables = self.tables
        kings = self.kings
        origin = 1 << start
        target = 1 << end
        was_king = kings & origin != 0
        change: i64 = KING_MOVE if was_king else ADVANCE
        if taken or ends_as_king != was_king:
            change = MATERIAL
        elif tables.men_can_return and not was_king and -1 <= end - start <= 1:
            change = SIDESTEP
        if change < ADVANCE and tables.draws.occurrences and self.watch().visits is None:
            self.watch().see(self.own, self.enemy, kings)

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

        self._add_to_digest(start, end, taken % 65521 if taken else 0)
        if kings or ends_as_king or tables.draws_without_kings:
            self._watch_draws(change)

    def _add_to_digest(self, start: i64, end: i64, taken_hash: i64) -> None:
        self._low = (self._low * 1103515245 + start * 128 + end + taken_hash * 16384) & _HALF
        self._high = (self._high * 1000003 + (self._low >> 9)) & _HALF

    def watch(self) -> DrawWatch:
        """Returns the mutable draw counters, which are made when they are first needed."""
        if self._watch is None:
            self._watch = DrawWatch(self.tables.draws, self._counters)
        return self._watch

    def _watch_draws(self, change: i64) -> None:
        """Updates repetitions and move counts after a move, and records the first draw."""
        rules = self.tables.draws
        if not rules.exist:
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
        """Updates the move counts, and records a draw if one of them is the first to run out."""
        rules, watch = self.tables.draws, self.watch()
        run_out = watch.count(self.own, self.enemy, self.kings, self.ply, change)
        index: i64
        for index in range(len(rules.counts) if run_out else 0):
            count = rules.counts[index]
            if watch.drawn is None and run_out >> index & 1 and not self._is_spared(count):
                is_open = count.unless_winning and not is_exact(self.tables, self.state())
                watch.drawn = Drawn(
                    count.rule, self.ply, (watch.since(index),), watch.carried(index), is_open
                )

    def _is_spared(self, count: Count) -> bool:
        """Returns whether an exception keeps this count, which has run out, from being a draw."""
        if count.unless_capture and self.is_capture_coming():
            return True
        return count.unless_winning and is_winning(self.tables, self.state())


def play_move(tables: Tables, state: State, move: Move) -> State:
    """Returns the state after a move, legal or not."""
    board = Board(tables, state)
    board.play(move.start, move.end, move.taken, move.ends_as_king)
    return board.state()


def perft(tables: Tables, state: State, depth: int) -> int:
    """Counts the sequences of `depth` moves. Routes with the same ends and victims are one move.

    The Frisian limit on a king's quiet moves is ignored, as it is in the published figures.
    """
    if depth == 0:
        return 1
    moves = {(m.start, m.end, m.taken): m for m in Board(tables, state).legal_moves()}
    if depth == 1:
        return len(moves)
    total = 0
    for move in moves.values():
        child = play_move(tables, state, move)
        if not (tables.first_king_wins and child.kings):
            total += perft(
                tables, State(child.white, child.black, child.kings, child.turn), depth - 1
            )
    return total
