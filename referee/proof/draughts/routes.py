"""Lists a position's captures by splitting on each jump that Z3 finds open.

Except in a maze, this is many times quicker than a search. Z3 says which jumps there are, where
they land and how each capture ranks: this module only keeps the list of cases still to ask about.
"""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from referee.games.draughts.book import Book
from referee.model.deadline import check_time
from referee.proof.draughts.given_route import (
    PLAIN_JUMPS,
    encode_route,
    name_levels,
    steered_theory,
)
from referee.proof.evaluation import evaluate
from referee.proof.smt import Facts, Theory, compass
from referee.rules.geometry import LINES, Naming, cells_of

_MOST_ROUTES: Final = 1000
PARTS: Final = ("victim", "way", "landing")


class Jump(NamedTuple):
    """One jump of a capture. `landings` are all the squares beyond the victim where it may land."""

    victim: int
    way: int
    landings: int


class Capture(NamedTuple):
    """A whole capture: its jumps, and masks of its start and the squares where it may end."""

    start: int
    jumps: Sequence[Jump]
    end: int

    def as_rival(self, theory: Theory) -> Facts:
        """Returns this capture as values for the theory's rival variables."""
        values = dict.fromkeys(theory.rivals, 0) | {"rival.start": self.start}
        for number, jump in enumerate(self.jumps, 1):
            values |= {f"rival.{number}.victim": jump.victim, f"rival.{number}.way": jump.way}
        if "rival.end" in values:
            values["rival.end"] = self.end
        return values

    def spell_path(self, naming: Naming) -> str:
        ray, path, landings = naming.grid.ray, [], cells_of(self.start)
        for jump in self.jumps:
            victim = jump.victim.bit_length() - 1
            path.append(next(cell for cell in landings if victim in ray(cell, jump.way)))
            landings = [cell for cell in ray(victim, jump.way) if jump.landings >> cell & 1]
        end = next(cell for cell in landings if self.end >> cell & 1)
        return "x".join(map(naming.name, [*path, end]))


class RankedRoute(NamedTuple):
    """A capture with its rank. `steering` is the value of the variable `route` that gives it."""

    capture: Capture
    rank: int
    steering: int


def build_capture(start: int, values: Sequence[int]) -> Capture:
    """Builds a capture from the `PARTS` of each jump. It may end on any of its last landings."""
    size = len(PARTS)
    jumps = [Jump(*values[at : at + size]) for at in range(0, len(values), size) if values[at]]
    return Capture(start, jumps, jumps[-1].landings)


class Routes(NamedTuple):
    """Every capture that goes on as far as it can. None has more than `depth` jumps."""

    routes: Sequence[RankedRoute]
    depth: int

    def best(self) -> RankedRoute:
        """Returns the capture of the highest rank.

        A tie goes to the one with the lowest squares.
        """
        return min(self.routes, key=lambda route: (-route.rank, route.capture))


def list_routes(
    book: Book, naming: Naming, position: Facts, capturers: int | None
) -> Routes | None:
    """Returns the captures of a position, or None if there are too many to list.

    `capturers` are the pieces that have a jump, if Z3 has found them already.
    """
    depth = PLAIN_JUMPS
    if capturers is None:
        (capturers,) = evaluate(steered_theory(book, naming, 0, depth), position, "capturers")
    while True:
        theory = steered_theory(book, naming, 0, depth)
        routes = []
        for route in _follow_routes(
            theory, LINES[book.traits.capture_lines], depth, position, capturers
        ):
            check_time()
            if route is None:
                break
            routes.append(route)
            if len(routes) > _MOST_ROUTES:
                return None
        else:
            return Routes(routes, depth)
        depth *= 2


def _follow_routes(
    theory: Theory, ways: Sequence[int], depth: int, position: Facts, capturers: int
) -> Iterator[RankedRoute | None]:
    """Yields each capture, or None for one that has more than `depth` jumps."""
    parts = [f"{level}.{part}" for level in name_levels(depth) for part in PARTS]
    opens = [f"{level}.open-{compass(way)}" for level in name_levels(depth) for way in ways]
    starts = cells_of(capturers)
    cases: list[tuple[int, list[tuple[int, int]]]] = [(1 << cell, []) for cell in starts]
    while cases:
        start, given = cases.pop()
        steering = encode_route(theory, given)
        values = {**position, "from": start, "route": steering}
        is_too_long, rank, *found = evaluate(
            theory, values, "is-too-long", "played.rank", *parts, *opens
        )
        capture = build_capture(start, found[: len(parts)])
        yield None if is_too_long else RankedRoute(capture, rank, steering)
        taken = [(jump.victim, jump.way) for jump in capture.jumps]
        for at in range(len(given), len(taken)):
            victims = found[len(parts) + at * len(ways) :]
            others = (
                (1 << cell, way)
                for way, mask in zip(ways, victims, strict=False)
                for cell in cells_of(mask)
            )
            cases += [(start, [*taken[:at], other]) for other in others if other != taken[at]]
