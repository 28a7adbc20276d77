"""Wolf and sheep, stated formally."""

from collections.abc import Iterator
from functools import lru_cache

from referee.games.wolf.book import Book
from referee.proof.properties import Property, never_back
from referee.proof.smt import (
    BOOL,
    Theory,
    all_of,
    any_of,
    common,
    go,
    if_,
    meets,
    not_,
    some,
    union,
)
from referee.proof.stepping import SteppingStatement
from referee.rules.geometry import DIRECTIONS, LINES


class WolfStatement(SteppingStatement):
    def _define(self, t: Theory, path: list[str]) -> None:
        def reach(pieces: str, is_wolf: bool) -> str:
            ways = [way for way in LINES["diagonal"] if is_wolf or DIRECTIONS[way][1] == 1]
            return common(union(*(go(way, pieces) for way in ways)), "free")

        t.define("white-can-move", BOOL, some(reach("white", False)))
        t.define("black-can-move", BOOL, some(reach("black", True)))
        is_due = any_of(not_("white-is-next"), not_("white-can-move"))
        is_through = meets("black", t.mask(self.naming.grid.rank_mask(0)))
        t.define("is-over", BOOL, any_of(is_through, all_of(is_due, not_("black-can-move"))))
        targets = if_(meets("from", "black"), reach("from", True), reach("from", False))
        t.define("is-a-move", BOOL, meets("to", targets) if len(path) == 2 else "false")


@lru_cache(maxsize=16)
def statement(book: Book, equipment: None) -> WolfStatement:
    return WolfStatement(book)


def properties(book: Book) -> Iterator[Property]:
    t = statement(book, None).theory(2)
    forward = never_back(t, book.board.naming(), True)
    yield Property("A sheep never moves backward", t, meets("from", "white"), forward)
    yield Property("No move ends on another piece", t, "true", not_(meets("to", "occupied")))
