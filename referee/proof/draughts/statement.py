"""The formal statement of draughts: it picks the theory by which Z3 judges each move.

>>> from referee.games.draughts.engine import standard_draughts
>>> from referee.games.registry import rule_book
>>> from referee.proof.answers import answer_move
>>> rules = standard_draughts(rule_book("international"))
>>> formal = statement(rules.book, rules.equipment)
>>> position = formal.facts(rules.start("W:W28,45:B23"))
>>> answer = answer_move(formal.cases(position, rules.parse("45-40")))
>>> answer.core, formal.witness(answer.case)
(('capture-required',), '28x19')

The cheapest theory is tried first: a piece with only one route (`given_route.py`), then each listed
route (`routes.py`), then a search of all chains of jumps (`chains.py`). Where capturing is
optional, a move that is written as a step and can be one is that step, even if a capture has the
same ends.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Final

from referee.games.draughts.book import Book
from referee.games.draughts.state import SIDES, WHITE, Equipment, State
from referee.notation.fen import Fen, parse_fen
from referee.notation.pdn.moves import Written, codes_named, is_partial
from referee.proof.draughts.chains import ChainSearch
from referee.proof.draughts.draws import POSITION, draw_theory
from referee.proof.draughts.given_route import (
    PLAIN_JUMPS,
    plain_theory,
    steered_theory,
    step_theory,
)
from referee.proof.draughts.moves import by_hand_theory, name_written_squares
from referee.proof.draughts.position import count, position_theory
from referee.proof.draughts.routes import Routes, list_routes
from referee.proof.hooks import keep_latest
from referee.proof.smt import (
    NOWHERE,
    Facts,
    Theory,
    among,
    cell_mask,
    equal,
    following,
    square,
    squares,
    union,
)
from referee.proof.statement import Case, Statement
from referee.rules.geometry import cells_of

_PREMISE: Final = "illegal-move"
_WAIVED: Final = ("capture-incomplete", "capture-majority", "capture-required", "king-move-limit")
_SHORTEST_MEMORY: Final = 2


class DraughtsStatement(Statement):
    def __init__(self, book: Book, equipment: Equipment) -> None:
        self.book = book
        self.equipment = equipment
        self.naming = equipment.naming
        self._last_routes: tuple[Facts, Routes | None] = {}, None

    @cached_property
    def positions(self) -> Theory:
        return position_theory(self.book, self.naming, "position")

    def facts(self, state: State) -> Facts:
        facts = {"white": state.white, "black": state.black, "kings": state.kings}
        facts["white-to-move"] = state.turn == WHITE
        for side in range(len(SIDES)) if self.book.traits.king_move_limit else ():
            king, moves = state.run_of(side)
            facts[f"{SIDES[side]}.busy-king"] = cell_mask(king)
            facts[f"{SIDES[side]}.quiet-moves"] = moves
        return facts

    def set_up(self, position: str | None, tags: Mapping[str, str]) -> Sequence[str]:
        return (
            self._claim_usual_start() if position is None else self._claim_fen(parse_fen(position))
        )

    def _claim_usual_start(self) -> list[str]:
        traits, grid, ranks = self.book.traits, self.naming.grid, self.book.board.home_ranks
        white = grid.rank_mask(*(rank - 1 for rank in ranks))
        black = grid.rank_mask(*(grid.ranks - rank for rank in ranks))
        blacks = [1 << cell for cell in cells_of(black)] if traits.lone_black_man else [black]
        claims = [
            equal("white", squares(self.naming, white)),
            among("black", (squares(self.naming, men) for men in blacks)),
            equal("kings", NOWHERE),
        ]
        if not traits.either_may_open:
            claims.append(equal("white-to-move", self.equipment.opener == WHITE))
        return claims

    def _claim_fen(self, fen: Fen) -> list[str]:
        def named(code: int) -> str:
            return square(self.naming, self.naming.cells[code])

        swap = int(self.equipment.swaps_colours)
        claims = [equal("kings", union(*(named(p.code) for p in fen.pieces if p.is_king)))]
        if fen.turn is not None:
            claims.append(equal("white-to-move", fen.turn ^ swap == WHITE))
        for side, name in enumerate(SIDES):
            own = [named(piece.code) for piece in fen.pieces if piece.side ^ swap == side]
            claims.append(equal(name, union(*own)))
            if self.book.traits.king_move_limit:
                runs = [(named(code), n) for code, n in fen.king_runs if n and named(code) in own]
                king, moves = runs[0] if runs else (NOWHERE, 0)
                claims.append(equal(f"{name}.busy-king", king))
                claims.append(equal(f"{name}.quiet-moves", count(moves)))
        return claims

    def cases(self, position: Facts, move: Written) -> Iterator[Case]:
        vias = self._count_vias(move)
        is_written_as_step = not (vias or move.sign == "x" or move.is_abbreviated)
        if is_written_as_step and not self.book.traits.capture_required:
            yield self._make_case(step_theory(self.book, self.naming), position, move)
        if vias < PLAIN_JUMPS and not move.is_bare_capture:
            yield self._make_case(plain_theory(self.book, self.naming, vias), position, move)
        if not move.is_bare_capture:
            yield from self._make_route_cases(position, move)
        search = ChainSearch(self.book, self.naming, position)
        with search.open_deep_solver(vias, False) as (theory, solver):
            best = search.find_best(theory, solver) if self.book.traits.precedence else None
        rival = dict.fromkeys(theory.rivals, 0) if best is None else best.as_rival(theory)
        yield self._make_case(theory, position, move)._replace(rival=rival)

    def _make_route_cases(self, position: Facts, move: Written) -> Iterator[Case]:
        """Yields the move as a case over the position's listed routes, if they can be listed."""
        found = self._find_routes(position)
        if found is None or not found.routes:
            return
        theory = steered_theory(self.book, self.naming, self._count_vias(move), found.depth)
        case = self._make_case(theory, position, move)
        first, second, *others = (
            sum(case.options.get(name) or [case.move[name]])
            for name in name_written_squares(self._count_vias(move))
        )
        # A path ends on its last square, and Hub's form on its second.
        ends = second | others[-1] if others else second
        near = (
            route.steering
            for route in found.routes
            if route.capture.start & first and any(j.landings & ends for j in route.capture.jumps)
        )
        options = {**case.options, "route": sorted({0, *near})}
        yield case._replace(
            options=options, rival={"best-rank": found.best().rank}, stands_alone=False
        )

    def _find_routes(self, position: Facts, capturers: int | None = None) -> Routes | None:
        """Returns a position's routes.

        The last are kept, since a foul's witness needs them again.
        """
        known = self._last_routes
        if known[0] != position:
            known = position, list_routes(self.book, self.naming, position, capturers)
            self._last_routes = known
        return known[1]

    def witness(self, case: Case) -> str | None:
        """Returns a capture that no other outranks, as text, or None if there is no capture."""
        found = self._find_routes(case.position, case.hints.get("capturers"))
        if found is not None:
            return found.best().capture.spell_path(self.naming) if found.routes else None
        search = ChainSearch(self.book, self.naming, case.position)
        with search.open_deep_solver(0, False) as (theory, solver):
            best = search.find_best(theory, solver, is_canonical=True)
        return None if best is None else best.spell_path(self.naming)

    def carried_out(self, position: Facts, move: Written) -> Iterator[Case]:
        """Yields the ways in which an illegal move can stand: as a move of the rules, or by hand.

        A move out of turn clears the kings' counts, and may be answered by either side.
        """
        is_out_of_turn = dict.fromkeys(position, 0) | {name: position[name] for name in POSITION}
        is_out_of_turn["white-to-move"] = not position["white-to-move"]
        vias = self._count_vias(move)
        for start, given in ((position, {"keeps-turn": False}), (is_out_of_turn, {})):
            with ChainSearch(self.book, self.naming, start).open_deep_solver(vias, True) as found:
                case = self._make_case(found[0], start, move)
            rival = dict.fromkeys(case.theory.rivals, 0)
            waived = _WAIVED if start is position else ("game-over", *_WAIVED)
            yield case._replace(move={**case.move, **given}, rival=rival, waived=waived)
            case = self._make_case(by_hand_theory(self.book, self.naming, vias), start, move)
            yield case._replace(move={**case.move, **given, "lifts": move.sign == "x"})

    def read_first_counts(self, position: str | None) -> Facts:
        return {} if position is None else {"carried": parse_fen(position).quiet_plies}

    def draws(self, counts: Facts, before: Facts | None, after: Facts) -> Iterator[Case]:
        if self.book.draws:
            positions = {name: (before or after)[name] for name in POSITION}
            positions |= {following(name): after[name] for name in POSITION}
            memory = _SHORTEST_MEMORY
            while counts.get(f"earlier.{memory}"):
                memory *= 4
            yield Case(draw_theory(self.book, self.naming, memory), counts, positions)

    def _count_vias(self, move: Written) -> int:
        """Counts the squares written between the move's ends, up to the size of the board."""
        return min(len(move.squares) - 2, len(self.naming.grid.places))

    def _make_case(self, theory: Theory, position: Facts, move: Written) -> Case:
        cells, values, options = self.naming.cells, {"is-bare": int(move.is_bare_capture)}, {}
        codes = [*move.squares[: self._count_vias(move) + 1], move.squares[-1]]
        for name, code in zip(name_written_squares(len(codes) - 2), codes, strict=True):
            if is_partial(code):
                named = {cell_mask(cells[whole]) for whole in codes_named(code)}
                options[name] = sorted(named - {0}) or [0]
            else:
                values[name] = cell_mask(cells[code])
        return Case(
            theory,
            position,
            values,
            options=options,
            premise=_PREMISE,
            is_abbreviated=move.is_abbreviated,
        )


@keep_latest(256)
def statement(book: Book, equipment: Equipment) -> DraughtsStatement:
    return DraughtsStatement(book, equipment)
