"""An illegal move that is neither a step nor a capture, carried out as it is written."""

from functools import lru_cache
from itertools import pairwise

from referee.games.draughts.book import Book
from referee.proof.draughts.moves import move_theory
from referee.proof.draughts.position import write_next
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Theory,
    all_of,
    common,
    compass,
    meets,
    only_if,
    path_names,
    union,
)
from referee.rules.geometry import DIRECTIONS, Naming


@lru_cache(maxsize=64)
def by_hand_theory(book: Book, naming: Naming, vias: int) -> Theory:
    """If it `lifts`, the enemy pieces between its squares are taken."""
    t = move_theory(book, naming, "move-by-hand", vias)
    between = (
        common(f"(slide-{compass(way)} {start} board)", f"(slide-{compass(way ^ 1)} {end} board)")
        for start, end in pairwise(path_names(vias + 2))
        for way in range(len(DIRECTIONS))
    )
    lifts = t.variable("lifts", BOOL)
    t.define("taken", SQUARES, only_if(lifts, common(union(*between), "enemy")))
    t.rule("illegal-move", all_of(meets("from", "own"), meets("to", "free")))
    write_next(t, book, "false", t.variable("keeps-turn", BOOL))
    return t
