"""Repetitions and move counts, kept as a game goes on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from referee.rules.book import RuleBook

if TYPE_CHECKING:
    from mypy_extensions import i64

# What a move did. A count starts again on anything from its own level up.
KING_MOVE: Final = 0
SIDESTEP: Final = 1
ADVANCE: Final = 2
MATERIAL: Final = 3
_RESETS: Final = {"progress": SIDESTEP, "material": MATERIAL, "never": MATERIAL + 1}
_ANY: Final = 999
_MANY: Final = 9


class Count:
    """A draw after so many plies, while the material is as the rule book says."""

    def __init__(self, rule: str, entry: dict[str, Any], names: list[str]) -> None:
        self.rule: str = rule
        self.plies: i64 = entry["plies"]
        self.reset: i64 = _RESETS[entry.get("reset", "never")]
        stronger = entry.get("against_lone_king", {})
        self.needs_lone_king: bool = bool(stronger)
        self.fewest: i64 = stronger.get("pieces", [0, _ANY])[0]
        self.most: i64 = stronger.get("pieces", [0, _ANY])[1]
        self.stronger_kings: i64 = stronger.get("kings", 0)
        self.each_kings: i64 = entry.get("each_side", {}).get("kings", 0)
        self.each_most: i64 = entry.get("each_side", {}).get("pieces", _ANY)
        self.total_fewest: i64 = entry.get("total", [0, _ANY])[0]
        self.total_most: i64 = entry.get("total", [0, _ANY])[1]
        self.diagonal: str = entry.get("long_diagonal", "")
        self.outlasts_material: bool = entry.get("outlasts_material", False)
        self.unless_capture: bool = entry.get("unless_capture", False)
        self.unless: i64 = names.index(entry["unless"]) if "unless" in entry else -1

    def fits(self, more: i64, more_kings: i64, fewer: i64, fewer_kings: i64) -> bool:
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

    def is_placed(self, stronger: int, lone_king: int, diagonal: int, is_running: bool) -> bool:
        if self.diagonal == "stronger-side":
            return is_running or stronger & diagonal != 0
        is_shared = self.diagonal == "lone-king-alone" and stronger & diagonal != 0
        return lone_king & diagonal != 0 and not is_shared


class DrawRules:
    def __init__(self, book: RuleBook, long_diagonal: int) -> None:
        entries = {rule: e for rule, e in book.spec.get("draws", {}).items() if rule in book.rules}
        self.occurrences: i64 = entries.pop("repetition", {}).get("occurrences", 0)
        self.counts: list[Count] = [Count(r, entry, list(entries)) for r, entry in entries.items()]
        self.long_diagonal: int = long_diagonal
        self.exist: bool = self.occurrences > 0 or len(self.counts) > 0


class Clock:
    """The positions since the last move that cannot be undone, and where each count began."""

    def __init__(self, rules: DrawRules) -> None:
        self.rules = rules
        # Three masks a ply: the mover's pieces, the other side's, and the kings.
        self.seen: list[int] = []
        self._began: list[int] = [-1] * len(rules.counts)
        self._progress: i64 = 0
        self._material: i64 = 0
        self._fitting: i64 = -1
        # No count can run out, or start, before this ply unless the material changes.
        self._due: i64 = 0

    def copy(self) -> Clock:
        clock = Clock(self.rules)
        clock.seen, clock._began = self.seen.copy(), self._began.copy()
        clock._progress, clock._material = self._progress, self._material
        clock._fitting, clock._due = self._fitting, self._due
        return clock

    def see(self, own: int, enemy: int, kings: int) -> None:
        self.seen.append(own)
        self.seen.append(enemy)
        self.seen.append(kings)

    def forget(self) -> None:
        if self.seen:
            self.seen = []

    def repeats(self, ply: i64) -> list[int]:
        """The plies after which the present position has stood, this one last."""
        seen = self.seen
        plies: list[int] = [ply]
        last: i64 = len(seen) - 3
        at = last - 6
        while at >= 0:
            is_alike = seen[at] == seen[last] and seen[at + 1] == seen[last + 1]
            if is_alike and seen[at + 2] == seen[last + 2]:
                plies.insert(0, ply - (last - at) // 3)
            at -= 6
        return plies

    def since(self, index: i64) -> i64:
        """The ply from which a count runs, or -1."""
        began: i64 = self._began[index]
        reset = self.rules.counts[index].reset
        if began < 0 or reset > MATERIAL:
            return began
        restart = self._material if reset == MATERIAL else self._progress
        return restart if restart > began else began

    def count(self, own: int, enemy: int, kings: int, ply: i64, change: i64) -> i64:
        """Bring the counts up to this ply. Gives the index of one that has run out, or -1."""
        if change != KING_MOVE:
            self._progress = ply
        if change == MATERIAL or self._fitting < 0:
            self._material = ply
            self._fitting = self._fit(own, enemy, kings)
        elif ply < self._due:
            return -1
        counts = self.rules.counts
        run_out: i64 = -1
        self._due = ply + _ANY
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
                due = self.since(index) + count.plies
                self._due = due if due < self._due else self._due
                if run_out < 0 and ply >= due:
                    run_out = index
        return run_out

    def _fit(self, own: int, enemy: int, kings: int) -> i64:
        more, more_kings = _size(own), _size(own & kings)
        fewer, fewer_kings = _size(enemy), _size(enemy & kings)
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


def _size(pieces: int) -> i64:
    """The number of pieces, as far as any count cares."""
    size: i64 = 0
    while pieces and size < _MANY:
        pieces &= pieces - 1
        size += 1
    return size
