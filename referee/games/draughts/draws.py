"""Repetitions and move counts, kept as a game goes on."""

from typing import Any, Final

from referee.rulebook import RuleBook

# What a move did. A count starts again on anything from its own level up.
KING_MOVE: Final = 0
SIDESTEP: Final = 1
ADVANCE: Final = 2
MATERIAL: Final = 3
_RESETS: Final = {"progress": SIDESTEP, "material": MATERIAL, "never": MATERIAL + 1}
_ANY: Final = 999


class Count:
    """A draw after so many plies, while the material is as the rule book says."""

    def __init__(self, rule: str, entry: dict[str, Any], names: list[str]) -> None:
        self.rule: str = rule
        self.plies: int = entry["plies"]
        self.reset: int = _RESETS[entry.get("reset", "never")]
        stronger = entry.get("against_lone_king", {})
        self.needs_lone_king: bool = bool(stronger)
        self.fewest: int = stronger.get("pieces", [0, _ANY])[0]
        self.most: int = stronger.get("pieces", [0, _ANY])[1]
        self.stronger_kings: int = stronger.get("kings", 0)
        self.each_kings: int = entry.get("each_side", {}).get("kings", 0)
        self.each_most: int = entry.get("each_side", {}).get("pieces", _ANY)
        self.total_fewest: int = entry.get("total", [0, _ANY])[0]
        self.total_most: int = entry.get("total", [0, _ANY])[1]
        self.diagonal: str = entry.get("long_diagonal", "")
        self.outlasts_material: bool = entry.get("outlasts_material", False)
        self.unless_capture: bool = entry.get("unless_capture", False)
        self.unless: int = names.index(entry["unless"]) if "unless" in entry else -1

    def fits(self, more: int, more_kings: int, fewer: int, fewer_kings: int) -> bool:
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
        self.occurrences: int = entries.pop("repetition", {}).get("occurrences", 0)
        self.counts: list[Count] = [Count(r, entry, list(entries)) for r, entry in entries.items()]
        self.long_diagonal: int = long_diagonal
        self.exist: bool = self.occurrences > 0 or len(self.counts) > 0


class Clock:
    """`since` has the ply at which each count began, or -1; `seen` each position's plies."""

    def __init__(self, rules: DrawRules) -> None:
        self.rules = rules
        self.since: list[int] = [-1] * len(rules.counts)
        self.seen: dict[int, tuple[int, ...]] = {}
        self.repeats: tuple[int, ...] = ()
        self._fitting = -1

    def copy(self) -> "Clock":
        clock = Clock(self.rules)
        clock.since = self.since.copy()
        clock.seen = self.seen.copy()
        clock.repeats = self.repeats
        clock._fitting = self._fitting
        return clock

    def see(self, position: int, ply: int) -> bool:
        """Note a position. Has it now occurred often enough?"""
        self.repeats = (*self.seen.get(position, ()), ply)
        self.seen[position] = self.repeats
        return len(self.repeats) >= self.rules.occurrences

    def forget(self) -> None:
        """No earlier position can come again."""
        if self.seen:
            self.seen = {}
            self.repeats = ()

    def count(self, white: int, black: int, kings: int, ply: int, change: int) -> int:
        """Bring the counts up to this ply. Gives the index of one that has run out, or -1."""
        counts = self.rules.counts
        if change == MATERIAL or self._fitting < 0:
            self._fitting = self._fit(white, black, kings)
        run_out = -1
        for index in range(len(counts)):
            count = counts[index]
            since = self.since[index]
            runs = self._fitting >> index & 1 == 1
            if runs and count.diagonal != "":
                lone_king = white if white & (white - 1) == 0 else black
                stronger = (white | black) ^ lone_king
                runs = count.is_placed(stronger, lone_king, self.rules.long_diagonal, since >= 0)
            if not runs or (count.unless >= 0 and self.since[count.unless] >= 0):
                if since >= 0:
                    self.since[index] = -1
                continue
            if since < 0 or change >= count.reset:
                self.since[index] = since = ply
            if run_out < 0 and ply - since >= count.plies:
                run_out = index
        return run_out

    def _fit(self, white: int, black: int, kings: int) -> int:
        more, fewer = (white, black) if _size(white) >= _size(black) else (black, white)
        more_count, fewer_count = _size(more), _size(fewer)
        more_kings, fewer_kings = _size(more & kings), _size(fewer & kings)
        fitting = 0
        for index in range(len(self.rules.counts)):
            count = self.rules.counts[index]
            if count.fits(more_count, more_kings, fewer_count, fewer_kings) or (
                count.outlasts_material and self.since[index] >= 0 and more_kings * fewer_kings > 0
            ):
                fitting |= 1 << index
        return fitting


def _size(pieces: int) -> int:
    size = 0
    while pieces:
        pieces &= pieces - 1
        size += 1
    return size
