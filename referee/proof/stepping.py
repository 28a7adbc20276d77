"""Wolf and sheep, and Halma, stated formally."""

from abc import ABC, abstractmethod
from functools import cache
from itertools import pairwise

from referee.games.stepping import Men
from referee.notation.lexicon import squares_of
from referee.notation.written import FIRST_ALGEBRAIC, Written
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Case,
    Theory,
    all_of,
    any_of,
    common,
    facts,
    go,
    if_,
    implies,
    meets,
    not_,
    path_names,
    some,
    square,
    squares,
    union,
    within,
    without,
)
from referee.proof.solver import Deadline
from referee.rules.book import RuleBook
from referee.rules.geometry import DIRECTIONS, LINES, naming_of


class SteppingStatement(ABC):
    def __init__(self, book: RuleBook) -> None:
        self.book = book
        self.naming = naming_of(book.spec["board"])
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

    def case(self, state: Men, event: Written, deadline: Deadline, in_full: bool) -> Case:
        naming = self.naming
        position = {
            "white": squares(naming, state.sides[0]),
            "black": squares(naming, state.sides[1]),
        }
        turn = {"white-is-next": state.turn != 1, "black-is-next": state.turn != 0}
        lowest = FIRST_ALGEBRAIC if naming.algebraic else 0
        path = [square(naming, naming.cells[c] if c >= lowest else -1) for c in event.squares]
        move = dict(zip(path_names(len(path)), path, strict=True))
        return Case(self.theory(len(path)), facts({**position, **turn}), facts({**move}))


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


class HalmaStatement(SteppingStatement):
    def _define(self, t: Theory, path: list[str]) -> None:
        naming, ways = self.naming, LINES[self.book.options["directions"]]
        men = f"(men {SQUARES}) (others {SQUARES})"
        steps = union(*(go(way, "men") for way in ways))
        jumps = union(*(go(way, common(go(way, "men"), "others")) for way in ways))
        t.define("steps", SQUARES, without(steps, "others"), men)
        t.define("jumps", SQUARES, without(jumps, "others"), men)
        endings = []
        for side, other in (("white", "black"), ("black", "white")):
            moves = union(f"(steps {side} occupied)", f"(jumps {side} occupied)")
            t.define(f"{side}-can-move", BOOL, some(moves))
            corner = sum(1 << naming.cells[c] for c in squares_of(self.book.spec["corners"][other]))
            endings.append(all_of(some(side), within(side, squares(naming, corner))))
        is_stuck = not_(any_of("white-can-move", "black-can-move"))
        t.define("is-over", BOOL, any_of(*endings, is_stuck))

        t.comment("Jumps keep to every other file and rank, so no chain needs more squares.")
        t.define("standing", SQUARES, without("occupied", "from"))
        longest = (naming.grid.files // 2) * (naming.grid.ranks // 2)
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
