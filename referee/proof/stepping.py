"""What the formal statements of wolf and sheep and of Halma share."""

from abc import ABC, abstractmethod
from functools import cache

from referee.games.stepping.book import SteppingBook
from referee.games.stepping.state import Men
from referee.notation.written import FIRST_ALGEBRAIC, Written
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Case,
    Theory,
    all_of,
    any_of,
    facts,
    implies,
    meets,
    not_,
    path_names,
    square,
    squares,
    union,
    within,
    without,
)
from referee.proof.solver import Deadline


class SteppingStatement(ABC):
    def __init__(self, book: SteppingBook) -> None:
        self.naming = book.board.naming()
        self.theory = cache(self._theory)

    @abstractmethod
    def _define(self, t: Theory, path: list[str]) -> None:
        """Define `white-can-move`, `black-can-move`, `is-over` and `is-a-move`."""

    def _theory(self, length: int) -> Theory:
        """The rules, for a move written with so many squares."""
        t = Theory("QF_BV")
        t.board(self.naming)
        t.comment("The position. Before the first move, both sides may be next.")
        for side in ("white", "black"):
            t.variable(side, SQUARES)
            t.variable(f"{side}-is-next", BOOL)
        t.define("occupied", SQUARES, union("white", "black"))
        t.define("free", SQUARES, without("board", "occupied"))
        t.require(all_of(not_(meets("white", "black")), within("occupied", "board")))
        t.comment("The written move.")
        self._define(t, [t.one_square(name) for name in path_names(length)])
        t.comment("The rules. A side that cannot move is skipped.")
        turns = []
        for side, other in (("white", "black"), ("black", "white")):
            mine = all_of(f"{side}-is-next", any_of(f"{side}-can-move", f"{other}-is-next"))
            handed = all_of(f"{other}-is-next", not_(f"{other}-can-move"))
            turns.append(implies(meets("from", side), any_of(mine, handed)))
        t.rule("game-over", not_("is-over"))
        t.rule("wrong-turn", all_of(*turns))
        t.rule("no-piece", not_(meets("from", "free")))
        t.rule("illegal-move", "is-a-move")
        return t

    def case(self, state: Men, move: Written, deadline: Deadline, in_full: bool) -> Case:
        naming = self.naming
        position = {
            "white": squares(naming, state.sides[0]),
            "black": squares(naming, state.sides[1]),
        }
        turn = {"white-is-next": state.turn != 1, "black-is-next": state.turn != 0}
        lowest = FIRST_ALGEBRAIC if naming.algebraic else 0
        path = [square(naming, naming.cells[c] if c >= lowest else -1) for c in move.squares]
        line = dict(zip(path_names(len(path)), path, strict=True))
        return Case(self.theory(len(path)), facts({**position, **turn}), facts({**line}))
