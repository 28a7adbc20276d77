"""Halma, stated formally."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from referee.games.halma.book import Book
from referee.proof.properties import Property, square_in
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Theory,
    all_of,
    any_of,
    common,
    equal,
    go,
    meets,
    not_,
    some,
    squares,
    union,
    within,
    without,
)
from referee.proof.solver import Solver
from referee.proof.stepping import SteppingStatement
from referee.rules.geometry import LINES


class HalmaStatement(SteppingStatement):
    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.ways = LINES[book.chosen["directions"]]
        self.corners = dict(zip(("white", "black"), book.corner_masks(), strict=True))

    def _define(self, t: Theory, path: list[str]) -> None:
        naming, ways = self.naming, self.ways
        men = f"(men {SQUARES}) (others {SQUARES})"
        steps = union(*(go(way, "men") for way in ways))
        jumps = union(*(go(way, common(go(way, "men"), "others")) for way in ways))
        t.define("steps", SQUARES, without(steps, "others"), men)
        t.define("jumps", SQUARES, without(jumps, "others"), men)
        endings = []
        for side, other in (("white", "black"), ("black", "white")):
            moves = union(f"(steps {side} occupied)", f"(jumps {side} occupied)")
            t.define(f"{side}-can-move", BOOL, some(moves))
            corner = self.corners[other]
            endings.append(all_of(some(side), within(side, squares(naming, corner))))
        is_stuck = not_(any_of("white-can-move", "black-can-move"))
        t.define("is-over", BOOL, any_of(*endings, is_stuck))

        t.comment("Jumps keep to every other file and rank, so no chain needs more squares.")
        t.define("standing", SQUARES, without("occupied", "from"))
        longest = ((naming.grid.files + 1) // 2) * ((naming.grid.ranks + 1) // 2)
        legs = []
        for leg, (start, end) in enumerate(pairwise(path), 1):
            reached = t.result(f"leg{leg}.1", SQUARES, f"(jumps {start} standing)")
            for number in range(2, longest + 1):
                further = union(reached, f"(jumps {reached} standing)")
                reached = t.result(f"leg{leg}.{number}", SQUARES, further)
            legs.append(meets(end, reached))
        is_step = meets("to", "(steps from standing)") if len(path) == 2 else "false"
        t.define(
            "is-a-move", BOOL, all_of(not_(meets("from", "to")), any_of(is_step, all_of(*legs)))
        )


@lru_cache(maxsize=16)
def statement(book: Book, equipment: None) -> HalmaStatement:
    return HalmaStatement(book)


def properties(book: Book) -> Iterator[Property]:
    t, naming = statement(book, None).theory(2), book.board.naming()
    places = naming.grid.places
    dark = t.mask(sum(1 << cell for cell in places if sum(places[cell]) % 2 == 0))

    def straight_step(solver: Solver) -> str:
        white, black = (
            ",".join(map(naming.name, naming.in_order(solver.value(s)))) for s in ("white", "black")
        )
        move = "-".join(square_in(naming, solver, end) for end in ("from", "to"))
        return f'[FEN "W:W{white}:B{black}"]\n\n1. {move} *'

    keeps = equal(meets("from", dark), meets("to", dark))
    words = "A man keeps the colour of its square"
    if book.chosen["directions"] == "all":
        premise = all_of("white-is-next", equal("white", "from"), some("black"))
        yield Property(words, t, premise, keeps, example=straight_step)
    else:
        yield Property(words, t, "true", keeps)
    yield Property("No move ends on another man", t, "true", not_(meets("to", "occupied")))
