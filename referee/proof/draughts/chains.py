"""The rules for any move. A capture is a chain of jumps that the solver chooses, to some depth."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Final

from attrs import evolve

from referee.games.draughts.book import Book
from referee.proof.draughts.jumps import WAY, Jumper, Jumps, way_number
from referee.proof.draughts.moves import claim_path_fits, move_theory, write_rank, write_rules
from referee.proof.draughts.position import write_next
from referee.proof.draughts.routes import PARTS, Capture, build_capture
from referee.proof.smt import (
    BOOL,
    SQUARES,
    Facts,
    Theory,
    all_of,
    any_of,
    at_most_one,
    equal,
    implies,
    meets,
    not_,
    only_if,
    some,
    union,
    within,
)
from referee.proof.solver import Solver, reuse_solver
from referee.rules.geometry import Naming

_SHORT_CHAINS: Final = (3, 6)
_DEEPER: Final = 6


@lru_cache(maxsize=64)
def chain_theory(
    book: Book, naming: Naming, depth: int, vias: int = 0, is_irregular: bool = False
) -> Theory:
    """Builds the theory of any move, for positions where no capture has more than `depth` jumps.

    After a move that `is_irregular`, the same side may be to move again.
    """
    t = move_theory(book, naming, f"{'irregular' if is_irregular else 'move'}-{depth}-deep", vias)
    jumps = Jumps(t, book.traits)
    t.comment("The capture that the written move may be.")
    played = _JumpChain(jumps, "played", depth, "from", "to")
    t.comment("Any capture in the position, to compare with the played one.")
    start = t.add_rival("rival.start", SQUARES)
    end = t.add_rival("rival.end", SQUARES) if not book.traits.king_must_go_on else ""
    _JumpChain(jumps, "rival", depth, start, end)

    t.comment("The written move is read as a step, as that capture, or as neither.")
    t.define("is-capture", BOOL, "played.1.jumps")
    t.require(implies(t.add_variable("is-step", BOOL), all_of("fits-step", not_("is-capture"))))
    paths = zip(played.levels, claim_path_fits(jumps, vias, played.levels), strict=True)
    has_path = any_of(*(all_of(f"{level}.jumps", holds) for level, holds in paths))
    fits = all_of(meets("to", played.piece.at), has_path)
    t.require(any_of(played.is_idle, all_of("played.is-chain", any_of(fits, "played.is-cut"))))
    t.define("taken", SQUARES, played.piece.taken)
    t.applies = not_(any_of("played.is-cut", "rival.is-cut"))
    is_rival = t.define_result("rival.is-capture", BOOL, all_of("rival.is-chain", "rival.complete"))
    is_unbeaten = implies(is_rival, "(bvuge played.rank rival.rank)")
    write_rules(t, book.traits, "played.complete", is_unbeaten)
    keeps_turn = t.add_variable("keeps-turn", BOOL) if is_irregular else "false"
    write_next(t, book, all_of("is-capture", played.piece.is_king), keeps_turn)
    return t


class _JumpChain:
    """A capture whose jumps the solver chooses.

    Making one defines `NAME.is-chain`, `.complete` and `.rank`, and `.is-cut` if it could go on
    beyond `depth`.
    """

    def __init__(self, jumps: Jumps, name: str, depth: int, start: str, end: str) -> None:
        self.jumps, self.t, self.name = jumps, jumps.t, name
        self.levels = [f"{name}.{number}" for number in range(1, depth + 1)]
        t, traits = self.t, jumps.traits
        by_king = t.define(f"{name}.by-king", BOOL, meets(start, "kings"))
        self.piece = Jumper(start, by_king, start)
        self.is_idle = not_(any_of(*(f"{level}.jumps" for level in self.levels)))
        holds, goes_on = [at_most_one(start), within(start, "own"), f"{name}.1.jumps"], []
        for place, level in enumerate(self.levels):
            victims = jumps.define_victims(level, self.piece)
            holds.append(self._add_jump(level, victims))
            goes_on.append(implies(some(union(*victims.values())), f"{level}.jumps"))
            if place:
                holds.append(implies(f"{level}.jumps", f"{self.levels[place - 1]}.jumps"))
        can_go_on = self._can_jump("beyond", self.piece)
        is_complete = all_of(*goes_on, not_(can_go_on))
        if not traits.king_must_go_on:
            is_complete = not_(self._can_jump("end", evolve(self.piece, at=end)))
            if name == "rival":
                is_complete = all_of(is_complete, at_most_one(end), meets(end, self.piece.at))
        is_chain = t.define_result(f"{name}.is-chain", BOOL, all_of(*holds))
        t.define_result(
            f"{name}.is-cut", BOOL, all_of(is_chain, f"{self.levels[-1]}.jumps", can_go_on)
        )
        t.define_result(f"{name}.complete", BOOL, "true" if traits.may_stop_short else is_complete)
        write_rank(t, traits, name, self.levels)

    def _can_jump(self, label: str, piece: Jumper) -> str:
        return some(union(*self.jumps.define_victims(f"{self.name}.{label}", piece).values()))

    def _add_jump(self, level: str, victims: dict[int, str]) -> str:
        """Adds a jump, and returns the claim that the chosen one is possible, or none is chosen."""
        t = self.t
        choose = t.add_rival if self.name == "rival" else t.add_variable
        victim, chosen = choose(f"{level}.victim", SQUARES), choose(f"{level}.way", WAY)
        t.define_result(f"{level}.jumps", BOOL, some(victim))
        goes = {way: equal(chosen, way_number(way)) for way in victims}
        jumped = {way: only_if(goes[way], victim) for way in victims}
        landings = self.jumps.define_landings(level, self.piece, jumped)
        t.define_result(f"{level}.landing", SQUARES, union(*landings.values()))
        self.piece = self.jumps.advance_piece(level, self.piece)
        exposed = union(*(only_if(goes[way], victims[way]) for way in victims))
        return all_of(at_most_one(victim), within(victim, exposed))


class ChainSearch:
    """Z3's search among the captures of one position."""

    def __init__(self, book: Book, naming: Naming, position: Facts) -> None:
        self.book = book
        self.naming = naming
        self.position = position

    @contextmanager
    def open_deep_solver(self, vias: int, is_irregular: bool) -> Iterator[tuple[Theory, Solver]]:
        """Yields the shallowest theory that fits every capture, and a solver with the position."""
        enemy = self.position["black" if self.position["white-to-move"] else "white"]
        deeper = range(_SHORT_CHAINS[-1] + _DEEPER, enemy.bit_count() + _DEEPER + 1, _DEEPER)
        for depth in (*_SHORT_CHAINS, *deeper):
            theory = chain_theory(self.book, self.naming, depth, vias, is_irregular)
            with self._open_solver(theory, depth in _SHORT_CHAINS) as solver:
                if depth >= enemy.bit_count() or not solver.allows("rival.is-cut"):
                    yield theory, solver
                    return

    @contextmanager
    def _open_solver(self, theory: Theory, is_shared: bool) -> Iterator[Solver]:
        # The written move takes no part in this search.
        given = theory.assertions({**self.position, "from": 0})
        if is_shared:
            with reuse_solver(theory, given) as solver:
                yield solver
        else:
            # With the position built in, Z3 searches a maze several times as fast.
            yield Solver(theory.with_assertions(given))

    def find_best(
        self, theory: Theory, solver: Solver, is_canonical: bool = False
    ) -> Capture | None:
        """Returns a capture of the highest rank, or None if there is no capture.

        A shared solver's choice among ties depends on what it was asked before. With `is_canonical`
        the choice is always the same.
        """
        levels = [name[: -len(".way")] for name in theory.rivals if name.endswith(".way")]

        def read_capture() -> Capture:
            values = [solver.value(f"{level}.{part}") for level in levels for part in PARTS]
            capture = build_capture(solver.value("rival.start"), values)
            if "rival.end" in theory.rivals and not self.book.traits.may_stop_short:
                return capture._replace(end=solver.value("rival.end"))
            return capture

        if not solver.allows("rival.is-capture"):
            return None
        is_better = True
        while is_better:
            best, rank = (
                read_capture(),
                theory.write_value("rival.rank", solver.value("rival.rank")),
            )
            with solver.given([f"(assert (bvugt rival.rank {rank}))"]):
                is_better = solver.allows("rival.is-capture", keep_model=True)
        if not is_canonical or len(levels) not in _SHORT_CHAINS:
            return best
        mask = f"(_ bv{{}} {theory.width})"
        solver.add([f"(assert (and rival.is-capture (= rival.rank {rank})))"])
        solver.fix_lowest("rival.start", "bvule", mask)
        for level in levels:
            if not solver.fix_lowest(f"{level}.victim", "bvule", mask):
                break
            solver.fix_lowest(f"{level}.way", "bvule", "(_ bv{} 3)")
        if "rival.end" in theory.rivals:
            solver.fix_lowest("rival.end", "bvule", mask)
        solver.allows()
        return read_capture()
