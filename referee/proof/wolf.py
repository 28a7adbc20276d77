"""Wolf and sheep, stated formally."""

from collections.abc import Iterator

from referee.games.wolf.book import Book
from referee.proof.hooks import keep_latest
from referee.proof.smt import (
    BOOL,
    Theory,
    all_of,
    any_of,
    at_most_one,
    common,
    equal,
    go,
    if_,
    meets,
    not_,
    some,
    union,
    within,
)
from referee.proof.statement import Property, claim_not_backward
from referee.proof.stepping import SteppingStatement
from referee.proof.survey import Survey
from referee.rules.geometry import DIRECTIONS, LINES


class WolfStatement(SteppingStatement):
    def _add_endings(self, t: Theory) -> None:
        t.require(all_of(some("black"), at_most_one("black")))
        t.define("white-can-move", BOOL, some(_find_targets("white", False)))
        t.define("black-can-move", BOOL, some(_find_targets("black", True)))
        is_due = any_of(not_("white-is-next"), not_("white-can-move"))
        t.add_ending("wolf-through", meets("black", t.mask(self.naming.grid.rank_mask(0))), 1)
        t.add_ending("wolf-encircled", all_of(is_due, not_("black-can-move")), 0)

    def _claim_move(self, t: Theory, path: list[str], men: int | None) -> str:
        targets = if_(
            meets("from", "black"), _find_targets("from", True), _find_targets("from", False)
        )
        return meets("to", targets) if len(path) == 2 else "false"

    def _claim_usual_start(self, t: Theory) -> list[str]:
        grid = self.naming.grid
        fold, lairs = (t.mask(grid.rank_mask(rank)) for rank in (0, grid.ranks - 1))
        return [equal("white", fold), within("black", lairs)]


def _find_targets(pieces: str, is_wolf: bool) -> str:
    ways = [way for way in LINES["diagonal"] if is_wolf or DIRECTIONS[way][1] == 1]
    return common(union(*(go(way, pieces) for way in ways)), "free")


@keep_latest(16)
def statement(book: Book, equipment: None) -> WolfStatement:
    return WolfStatement(book)


def surveys(book: Book) -> Iterator[Survey]:
    yield statement(book, None).build_survey()


def properties(book: Book) -> Iterator[Property]:
    t = statement(book, None).moves(2)
    forward = claim_not_backward(t, book.board.naming(), True)
    yield Property("A sheep never moves backward", t, meets("from", "white"), forward)
    yield Property("No move ends on another piece", t, "true", not_(meets("to", "occupied")))
