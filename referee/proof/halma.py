"""Halma, stated formally."""

from collections.abc import Iterator
from itertools import pairwise

from referee.games.halma.book import Book
from referee.proof.hooks import keep_latest
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Theory,
    all_of,
    any_of,
    common,
    equal,
    first_of,
    go,
    if_,
    meets,
    not_,
    some,
    squares,
    union,
    within,
    without,
)
from referee.proof.solver import Solver
from referee.proof.statement import Property, read_square
from referee.proof.stepping import SteppingStatement
from referee.proof.survey import Survey
from referee.rules.geometry import LINES

# Before these jumps of a chain, the formula checks whether it has already arrived.
_EARLY_EXITS = (2, 5)


class HalmaStatement(SteppingStatement):
    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.ways = LINES[book.chosen["directions"]]
        self.corners = [squares(self.naming, mask) for mask in book.corner_masks()]

    def _step_once(self, men: str, others: str) -> str:
        return without(union(*(go(way, men) for way in self.ways)), others)

    def _jump_once(self, men: str, others: str) -> str:
        return without(union(*(go(w, common(go(w, men), others)) for w in self.ways)), others)

    def _add_endings(self, t: Theory) -> None:
        for side, goal in zip(("white", "black"), self.corners[::-1], strict=True):
            can_step, can_jump = (
                some(go_by(side, "occupied")) for go_by in (self._step_once, self._jump_once)
            )
            t.define(f"{side}-can-move", BOOL, if_(can_step, "true", can_jump))
            t.define(f"{side}-is-in", BOOL, all_of(some(side), within(side, goal)))
        t.comment("If a set-up has both sides in, the one that moved last has won.")
        t.add_ending("win", all_of("white-is-in", not_("white-is-next")), 0)
        t.add_ending("win", "black-is-in", 1)
        t.add_ending("win", "white-is-in", 0)
        t.add_ending("deadlock", not_(any_of("white-can-move", "black-can-move")), None)

    def _claim_move(self, t: Theory, path: list[str], men: int | None) -> str:
        t.comment("Jumps keep to every other file and rank, so no chain needs more squares.")
        t.define("standing", SQUARES, without("occupied", "from"))
        grid = self.naming.grid
        longest = ((grid.files + 1) // 2) * ((grid.ranks + 1) // 2)
        if men is not None:
            # A shortest chain crosses each other man at most twice, once on each diagonal.
            longest = min(longest, 2 * (men - 1))
        legs = []
        for leg, (start, end) in enumerate(pairwise(path), 1):
            reached = t.define_result(f"leg{leg}.1", SQUARES, self._jump_once(start, "standing"))
            arrivals = []
            for number in range(2, longest + 1):
                further = without(union(reached, self._jump_once(reached, "standing")), "standing")
                if number in _EARLY_EXITS:
                    # Most chains are short, and the later squares then need no working out.
                    arrivals.append(meets(end, reached))
                reached = t.define_result(f"leg{leg}.{number}", SQUARES, further)
            legs.append(first_of(((early, "true") for early in arrivals), meets(end, reached)))
        is_step = meets("to", self._step_once("from", "standing")) if len(path) == 2 else "false"
        return all_of(not_(meets("from", "to")), if_(is_step, "true", all_of(*legs)))

    def _claim_usual_start(self, t: Theory) -> list[str]:
        return [equal("white", self.corners[0]), equal("black", self.corners[1])]


@keep_latest(16)
def statement(book: Book, equipment: None) -> HalmaStatement:
    return HalmaStatement(book)


def surveys(book: Book) -> Iterator[Survey]:
    yield statement(book, None).build_survey()


def properties(book: Book) -> Iterator[Property]:
    t, naming = statement(book, None).moves(2), book.board.naming()
    places = naming.grid.places
    dark = t.mask(sum(1 << cell for cell in places if sum(places[cell]) % 2 == 0))

    def write_straight_step(solver: Solver) -> str:
        white, black = (
            ",".join(map(naming.name, naming.in_order(solver.value(s)))) for s in ("white", "black")
        )
        move = "-".join(read_square(naming, solver, end) for end in ("from", "to"))
        return f'[FEN "W:W{white}:B{black}"]\n\n1. {move} *'

    keeps = equal(meets("from", dark), meets("to", dark))
    words = "A man keeps the colour of its square"
    if book.chosen["directions"] == "all":
        premise = all_of("white-is-next", equal("white", "from"), some("black"))
        yield Property(words, t, premise, keeps, example=write_straight_step)
    else:
        yield Property(words, t, "true", keeps)
    yield Property("No move ends on another man", t, "true", not_(meets("to", "occupied")))
