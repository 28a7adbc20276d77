"""Tracks repetitions and move counts for the draw rules, as a game goes on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from referee.games.draughts.book import Book, DrawRule, StrongerSide
from referee.games.draughts.state import DrawCounters, Drawn, Visit

if TYPE_CHECKING:
    from mypy_extensions import i64

# The kinds of move, by how much they change. MATERIAL is a capture or a promotion. A count
# restarts on any move of its `reset` kind or higher.
KING_MOVE: Final = 0
SIDESTEP: Final = 1
ADVANCE: Final = 2
MATERIAL: Final = 3
_RESETS: Final = {"progress": SIDESTEP, "material": MATERIAL, "never": MATERIAL + 1}
_FAR_OFF: Final = 1 << 20


class Count:
    """A draw rule that counts plies while the material on the board meets its conditions."""

    def __init__(self, entry: DrawRule, names: list[str]) -> None:
        stronger = entry.against_lone_king or StrongerSide()
        self.rule: str = entry.id
        self.plies: i64 = entry.plies or 0
        self.reset: i64 = _RESETS[entry.reset]
        self.needs_lone_king: bool = entry.against_lone_king is not None
        self.fewest: i64 = stronger.pieces[0]
        self.most: i64 = stronger.pieces[1]
        self.stronger_kings: i64 = stronger.kings
        self.each_kings: i64 = entry.each_side.kings
        self.each_most: i64 = entry.each_side.pieces
        self.total_fewest: i64 = entry.total[0]
        self.total_most: i64 = entry.total[1]
        self.diagonal: str = entry.long_diagonal or ""
        self.outlasts_material: bool = entry.outlasts_material
        self.own_moves: bool = entry.own_moves
        self.unless_capture: bool = entry.unless_capture
        self.unless_winning: bool = entry.unless_winning
        self.unless: i64 = -1 if entry.unless is None else names.index(entry.unless)

    def can_run_without_kings(self) -> bool:
        """Returns whether this count can run out while there are only men on the board.

        A count that each move of a man restarts cannot.
        """
        is_restarted = self.reset == SIDESTEP and self.plies > 0
        return not (self.needs_lone_king or self.each_kings > 0 or is_restarted)

    def fits(self, more: i64, more_kings: i64, fewer: i64, fewer_kings: i64) -> bool:
        """Returns whether the count applies to this material. `more` is the larger side's size."""
        if self.needs_lone_king:
            is_lone_king = fewer == 1 and fewer_kings == 1
            in_range = self.fewest <= more <= self.most
            return is_lone_king and in_range and more_kings >= self.stronger_kings
        return (
            fewer > 0
            and more <= self.each_most
            and min(more_kings, fewer_kings) >= self.each_kings
            and self.total_fewest <= more + fewer <= self.total_most
        )

    def length(self, own: int, enemy: int, played: i64) -> i64:
        """Returns how many plies the count lasts. `own` is to move, after `played` plies of it.

        A count of `own_moves` ends on the stronger side's last move, which may be a ply sooner.
        """
        if not self.own_moves:
            return self.plies
        opener = enemy if played % 2 else own
        return self.plies - 1 if opener & (opener - 1) else self.plies

    def is_placed(self, stronger: int, lone_king: int, diagonal: int, is_running: bool) -> bool:
        """Returns whether the pieces stand on the long diagonal as the rule requires."""
        if self.diagonal == "stronger-side":
            return is_running or stronger & diagonal != 0
        is_shared = self.diagonal == "lone-king-alone" and stronger & diagonal != 0
        return lone_king & diagonal != 0 and not is_shared


class DrawRules:
    """A variant's draw rules, in the form that the fast loop needs."""

    def __init__(self, book: Book, long_diagonal: int) -> None:
        entries = dict(book.draws)
        repetition = entries.pop("repetition", None)
        self.occurrences: i64 = 0 if repetition is None else repetition.occurrences or 0
        self.counts: list[Count] = [Count(entry, list(entries)) for entry in entries.values()]
        self.long_diagonal: int = long_diagonal
        self.exist: bool = self.occurrences > 0 or len(self.counts) > 0
        self.count_men: bool = any(count.can_run_without_kings() for count in self.counts)


class DrawWatch:
    """The mutable form of `DrawCounters`, which a `Board` updates as it plays."""

    def __init__(self, rules: DrawRules, counters: DrawCounters | None) -> None:
        self.rules = rules
        self.visits: Visit | None = None
        self.drawn: Drawn | None = None
        self._progress: i64 = 0
        self._material: i64 = 0
        self._fitting: i64 = -1
        self._due: i64 = 0
        self._carried: tuple[int, ...] = ()
        self._carried_at: i64 = 0
        if counters is None:
            self._began: list[int] = [-1] * len(rules.counts)
        else:
            self._began = list(counters.began)
            self.visits, self.drawn = counters.visits, counters.drawn
            self._progress, self._material = counters.progress, counters.material
            self._fitting, self._due = counters.fitting, counters.due
            self._carried, self._carried_at = counters.carried, counters.carried_at

    def counters(self) -> DrawCounters:
        return DrawCounters(
            self.visits,
            tuple(self._began),
            self._progress,
            self._material,
            self._fitting,
            self._due,
            self.drawn,
            self._carried,
            self._carried_at,
        )

    def see(self, own: int, enemy: int, kings: int) -> None:
        """Records a position, so that its repetitions can be counted."""
        self.visits = Visit(own, enemy, kings, self.visits)

    def occurrences(self) -> i64:
        """Returns how many times the present position has occurred."""
        last = self.visits
        if last is None:
            return 1
        times: i64 = 1
        visit = _two_before(last)
        while visit is not None:
            if _is_alike(visit, last):
                times += 1
            visit = _two_before(visit)
        return times

    def repeats(self, ply: i64) -> list[int]:
        """Returns the plies after which the present position occurred, ending with `ply`."""
        plies: list[int] = [ply]
        last = self.visits
        if last is not None:
            visit = _two_before(last)
            while visit is not None:
                ply -= 2
                if _is_alike(visit, last):
                    plies.append(ply)
                visit = _two_before(visit)
        plies.reverse()
        return plies

    def since(self, index: i64) -> i64:
        """Returns the ply from which the count at `index` runs, or -1 if it is not running."""
        began: i64 = self._began[index]
        reset = self.rules.counts[index].reset
        if began < 0 or reset > MATERIAL:
            return began
        restart = self._material if reset == MATERIAL else self._progress
        return restart if restart > began else began

    def carry(self, plies: i64, ply: i64) -> None:
        """Starts the counts from the number of plies that a FEN gives.

        A FEN has only one number. It goes to the counts of the ending on the board, if any applies,
        and otherwise to the count of king moves.
        """
        counts = self.rules.counts
        plain = [at for at in range(len(counts)) if counts[at].diagonal == ""]
        fitting = [at for at in plain if self._fitting >> at & 1]
        meant = [at for at in fitting if counts[at].reset != SIDESTEP] or fitting
        if meant:
            self._carried = tuple([plies if at in meant else 0 for at in range(len(counts))])
            self._carried_at = self._due = ply

    def carried(self, index: i64) -> i64:
        """Returns the plies that a FEN gave this count, or 0 if the count has started again."""
        if len(self._carried) == 0 or self.since(index) != self._carried_at:
            return 0
        plies: i64 = self._carried[index]
        return plies

    def count(self, own: int, enemy: int, kings: int, ply: i64, change: i64) -> i64:
        """Updates the counts for this ply. Returns a bit for each count that has run out."""
        if change != KING_MOVE:
            self._progress = ply
        if change == MATERIAL or self._fitting < 0:
            self._material = ply
            self._fitting = self._select_counts(own, enemy, kings)
        elif ply < self._due:
            return 0
        counts = self.rules.counts
        run_out: i64 = 0
        self._due = ply + _FAR_OFF
        index: i64
        for index in range(len(counts)):
            count = counts[index]
            is_running = self._began[index] >= 0
            runs = self._fitting >> index & 1 == 1
            if runs and count.diagonal != "":
                self._due = ply
                lone_king = own if own & (own - 1) == 0 else enemy
                stronger = (own | enemy) ^ lone_king
                runs = count.is_placed(stronger, lone_king, self.rules.long_diagonal, is_running)
            runs = runs and (count.unless < 0 or self._began[count.unless] < 0)
            if runs != is_running:
                self._began[index] = ply if runs else -1
            if runs:
                began = self.since(index) - self.carried(index)
                due = began + count.length(own, enemy, ply - began)
                self._due = due if due < self._due else self._due
                if ply >= due:
                    run_out |= 1 << index
        return run_out

    def _select_counts(self, own: int, enemy: int, kings: int) -> i64:
        """Returns a bit for each count that applies to this material."""
        more, more_kings = _count_pieces(own), _count_pieces(own & kings)
        fewer, fewer_kings = _count_pieces(enemy), _count_pieces(enemy & kings)
        if more < fewer:
            more, more_kings, fewer, fewer_kings = fewer, fewer_kings, more, more_kings
        fitting: i64 = 0
        index: i64
        for index in range(len(self.rules.counts)):
            count = self.rules.counts[index]
            lasts = count.outlasts_material and self._began[index] >= 0
            if count.fits(more, more_kings, fewer, fewer_kings) or (
                lasts and more_kings > 0 and fewer_kings > 0
            ):
                fitting |= 1 << index
        return fitting


def _two_before(visit: Visit) -> Visit | None:
    earlier = visit.earlier
    return None if earlier is None else earlier.earlier


def _is_alike(one: Visit, other: Visit) -> bool:
    return one.own == other.own and one.enemy == other.enemy and one.kings == other.kings


def _count_pieces(pieces: int) -> i64:
    size: i64 = 0
    while pieces:
        pieces &= pieces - 1
        size += 1
    return size
