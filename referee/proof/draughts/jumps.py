"""One jump: which pieces can be jumped, and where the jumping piece lands.

Between two jumps, a flying king is treated as standing on all its possible landing squares at once.
Only the last landing is ever chosen, which keeps a search small when a king has many ways to take
the same pieces.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Final

from attrs import frozen

from referee.games.draughts.book import Traits
from referee.proof.smt import (
    BOOL,
    NOWHERE,
    SQUARES,
    Definition,
    Theory,
    all_of,
    any_of,
    bits,
    common,
    compass,
    equal,
    go,
    if_,
    meets,
    not_,
    only_if,
    some,
    union,
    without,
)
from referee.rules.geometry import DIRECTIONS, LINES, Grid

WAY: Final = "(_ BitVec 3)"


@frozen
class Jumper:
    """A capturing piece before a jump, as terms. `came` is the direction of its previous jump."""

    at: str
    is_king: str
    vacated: str = NOWHERE
    taken: str = NOWHERE
    came: str = ""
    may_jump: str = "true"


def way_number(way: int) -> str:
    return bits(way, 3)


def is_ahead(way: int) -> str:
    """Returns the claim that this direction is forward or sideways for the side to move."""
    ranks = DIRECTIONS[way][1]
    return "true" if ranks == 0 else "white-to-move" if ranks > 0 else not_("white-to-move")


def share_slides(t: Theory, grid: Grid) -> None:
    """Adds the function `slide-X` to a theory, for each direction X."""
    t.share("; slide-X gives the squares that are reached from s, that way, over open ones.")
    for way in range(len(DIRECTIONS)):
        reached = NOWHERE
        for _ in range(max(len(grid.ray(cell, way)) for cell in grid.places)):
            step = common(go(way, "s"), "open")
            reached = f"(let ((s {step})) {only_if(some('s'), union('s', reached))})"
        parameters = f"(s {SQUARES}) (open {SQUARES})"
        t.share(Definition(f"slide-{compass(way)}", SQUARES, reached, parameters))


def slide(t: Theory, name: str, way: int, origin: str, free: str, flies: str = "true") -> str:
    """Defines the free squares one way from `origin`: all if it `flies`, or else the first."""
    first = common(go(way, origin), free)
    if flies == "false":
        return t.define(name, SQUARES, first)
    # The equation has just one solution, and a solver finds it sooner than it unrolls the slide.
    equation = equal(name, common(go(way, union(origin, only_if(flies, name))), free))
    value = if_(flies, f"(slide-{compass(way)} {origin} {free})", first)
    return t.define_result(name, SQUARES, value, equation)


class Jumps:
    """Writes the terms for jumps into one theory, by the traits of one variant."""

    def __init__(self, t: Theory, traits: Traits) -> None:
        self.t = t
        self.traits = traits
        self.ways = LINES[traits.capture_lines]
        self.lands_anywhere = traits.kings_fly and traits.kings_land == "anywhere"

    def define_victims(self, name: str, piece: Jumper) -> dict[int, str]:
        """Defines `NAME.free`, and returns the pieces that can be jumped in each direction."""
        t, traits = self.t, self.traits
        lifted = piece.taken if traits.victims_lifted == "at-once" else NOWHERE
        free = t.define(f"{name}.free", SQUARES, union("free", piece.vacated, lifted))
        spared = NOWHERE if traits.men_capture_kings else if_(piece.is_king, NOWHERE, "kings")
        prey = t.define(f"{name}.prey", SQUARES, without("enemy", union(piece.taken, spared)))
        return {
            way: t.define(
                f"{name}.victims-{compass(way)}",
                SQUARES,
                self.find_exposed(name, way, piece, free, prey),
            )
            for way in self.ways
        }

    def find_exposed(self, name: str, way: int, piece: Jumper, free: str, prey: str) -> str:
        """Returns the pieces of `prey` that can be jumped in one direction."""
        traits, origin = self.traits, piece.at
        if traits.kings_fly and piece.is_king != "false":
            run = slide(self.t, f"{name}.run-{compass(way)}", way, piece.at, free)
            origin = if_(piece.is_king, union(origin, run), origin)
        allowed = [piece.may_jump]
        if not traits.men_capture_backward:
            allowed.append(any_of(piece.is_king, is_ahead(way)))
        if piece.came and not traits.may_reverse:
            allowed.append(not_(equal(piece.came, way_number(way ^ 1))))
        return only_if(all_of(*allowed), common(go(way, origin), prey, go(way ^ 1, free)))

    def define_landings(
        self, name: str, piece: Jumper, victims: Mapping[int, str]
    ) -> dict[int, str]:
        """Returns the squares on which the piece may land beyond these victims, by direction."""
        flies = piece.is_king if self.lands_anywhere else "false"
        return {
            way: slide(self.t, f"{name}.beyond-{compass(way)}", way, victim, f"{name}.free", flies)
            for way, victim in victims.items()
        }

    def advance_piece(self, name: str, piece: Jumper) -> Jumper:
        """Returns the piece after the jump, from `NAME.jumps`, `.victim`, `.way` and `.landing`."""
        t, jumps, way = self.t, f"{name}.jumps", f"{name}.way"
        at = t.define(f"{name}.at", SQUARES, if_(jumps, f"{name}.landing", piece.at))
        is_king, may_jump = piece.is_king, "true"
        if self.traits.crowning == "at-once":
            crowned = if_(jumps, any_of(is_king, meets(at, "far-row")), is_king)
            is_king = t.define(f"{name}.is-king", BOOL, crowned)
        elif self.traits.crowning == "ends-move":
            may_jump = any_of(is_king, not_(meets(at, "far-row")))
        taken = t.define(f"{name}.taken", SQUARES, union(piece.taken, f"{name}.victim"))
        came = t.define(f"{name}.came", WAY, if_(jumps, way, piece.came or way))
        return Jumper(at, is_king, piece.vacated, taken, came, may_jump)

    def find_onward_landings(self, levels: Sequence[str]) -> list[str]:
        """Returns, for each jump but the last, the landings from which the next can be made."""
        found = []
        for level, after in pairwise(levels):
            run_ups = (
                slide(
                    self.t,
                    f"{after}.run-up-{compass(way)}",
                    way ^ 1,
                    only_if(equal(f"{after}.way", way_number(way)), f"{after}.victim"),
                    f"{after}.free",
                )
                for way in self.ways
            )
            found.append(common(f"{level}.landing", union(*run_ups)))
        return found
