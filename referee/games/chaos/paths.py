"""Where one player can move a piece, on one Chaos table."""

from itertools import pairwise

from referee.games.chaos.book import Book, Seat, Table
from referee.model.messages import Message, and_list
from referee.rules.geometry import cells_of


class Paths:
    """The steps and jumps open to `player`. `hurdles` are the pieces that may be jumped."""

    def __init__(self, book: Book, seats: tuple[Seat, ...], table: Table, player: int) -> None:
        naming = book.board.naming()
        self.options = book.chosen
        self.name = naming.name
        self.grid = naming.grid
        self.seat = seat = seats[player]
        self.own = table.colours[player]
        self.occupied = table.occupied
        self.home = sum(p & s.territory for p, s in zip(table.colours, seats, strict=True))
        self.jumps = (seat.forward, *seat.diagonals)
        self.steps = self.jumps if self.options["diagonal-step"] == "yes" else (seat.forward,)
        self.hurdles = self.occupied & ~(0 if self.options["jump-over"] == "any" else self.own)

    def _free(self, cells: list[int]) -> list[int]:
        return [cell for cell in cells if cell >= 0 and not self.occupied >> cell & 1]

    def _neighbours(self, cell: int, ways: tuple[int, ...]) -> list[int]:
        return [near for way in ways if (near := self.grid.step(cell, way)) >= 0]

    def landings(self, cell: int) -> dict[int, list[int]]:
        """Returns each square that jumps can reach, with the landings of a shortest chain."""
        found: dict[int, list[int]] = {}
        frontier = [cell]
        for at in frontier:
            for way in self.jumps:
                over = self.grid.step(at, way)
                if over >= 0 and self.hurdles >> over & 1:
                    for landing in self._free([self.grid.step(over, way)]):
                        if landing not in found:
                            found[landing] = [*found.get(at, ()), landing]
                            frontier.append(landing)
        return found

    def route(self, path: list[int]) -> list[int] | None:
        """Returns every square on which the piece lands, or None if no move takes that path."""
        if len(path) == 2 and path[1] in self.beside(path[0]):
            return path
        if self.why_not_forward(path):
            return None
        legs = (self.landings(start).get(end, [end]) for start, end in pairwise(path))
        return [path[0], *(landing for leg in legs for landing in leg)]

    def forward(self, cell: int) -> set[int]:
        if self.home >> cell & 1:
            return set()
        return {*self._free(self._neighbours(cell, self.steps)), *self.landings(cell)}

    def sideways(self, cell: int) -> list[int]:
        return self.beside(cell) if self.blockers(cell) and not self.home >> cell & 1 else []

    def beside(self, cell: int) -> list[int]:
        return self._free(self._neighbours(cell, self.seat.sideways))

    def movable(self, pieces: int) -> int:
        """Returns those of the pieces that can move forward."""
        return sum(1 << cell for cell in cells_of(pieces) if self.forward(cell))

    def ways_in(self, cell: int) -> list[int]:
        """Returns the territory's squares that must be blocked before this piece goes sideways."""
        ways = (self.seat.forward,) if self.options["sideways"] == "ahead-blocked" else self.steps
        return [near for near in self._neighbours(cell, ways) if self.seat.territory >> near & 1]

    def blockers(self, cell: int) -> list[int]:
        """Returns the cells of the pieces that keep this one out, or none if it has a way in."""
        ways_in = self.ways_in(cell) if self.seat.threshold >> cell & 1 else []
        ignored = 0 if self.options["sideways"] == "any-blocker" else self.own
        return [] if self._free(ways_in) else [near for near in ways_in if not ignored >> near & 1]

    def why_not_sideways(self, path: list[int]) -> Message:
        start, end = path[0], path[-1]
        if not self.seat.threshold >> start & 1:
            return Message(
                "a piece moves sideways only from the line in front of the mover's territory"
            )
        if len(path) > 2 or end not in self._neighbours(start, self.seat.sideways):
            return Message("a sideways move is one step")
        if open_ways := self._free(self.ways_in(start)):
            squares = and_list(sorted(map(self.name, open_ways)))
            return Message("the way in was open, at {squares}", squares=squares)
        if not self.blockers(start):
            return Message("no other player's piece keeps this one out of the territory")
        return Message("{square} is occupied", square=self.name(end))

    def why_not_forward(self, path: list[int]) -> Message | None:
        """Returns why the path is neither a step nor a chain of jumps, or None if it is one."""
        if len(path) == 2 and path[1] in self.forward(path[0]):
            return None
        for start, end in pairwise(path):
            if end not in self.landings(start):
                return self._why_no_jump(start, end, len(path) > 2)
        return None

    def _why_no_jump(self, start: int, end: int, is_in_chain: bool) -> Message:
        name = self.name
        way = self.grid.direction(start, end)
        distance = self.grid.ray(start, way).index(end) + 1 if way >= 0 else 0
        if self.occupied >> end & 1:
            return Message("{square} is occupied", square=name(end))
        if distance == 1 and is_in_chain:
            leg = f"{name(start)}-{name(end)}"
            return Message(
                "{leg} is a step, and steps do not mix with jumps or other steps", leg=leg
            )
        if distance == 1:
            return Message("a step goes straight forward, not diagonally")
        if distance == 2:
            over = self.grid.step(start, way)
            if self.occupied >> over & 1:
                return Message(
                    "the piece on {square} is the mover's, and may not be jumped", square=name(over)
                )
            return Message("there is nothing to jump on {square}", square=name(over))
        return Message(
            "no chain of jumps leads from {start} to {end}", start=name(start), end=name(end)
        )
