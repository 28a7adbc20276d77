"""Halma, for two."""

from itertools import pairwise

from referee.games.draughts.tables import SIDES
from referee.games.pieces import placed
from referee.games.protocol import End
from referee.games.stepping import Men, SteppingGame
from referee.notation.fen import Fen, bad_fen
from referee.notation.lexicon import squares_of
from referee.notation.written import FIRST_ALGEBRAIC, Line
from referee.rules.book import RuleBook
from referee.rules.geometry import LINES, cells_of


class Halma(SteppingGame):
    def __init__(self, book: RuleBook) -> None:
        super().__init__(book)
        self.ways = LINES[book.options["directions"]]
        white, black = (squares_of(book.spec["corners"][side]) for side in SIDES)
        self.corners = self._mask(white), self._mask(black)

    def _mask(self, codes: list[int]) -> int:
        return sum(1 << self.naming.cells[code] for code in codes)

    def start(self, setup: Fen | None, line: Line | None = None) -> Men:
        if setup is None:
            return Men(self.corners, None)
        white, black, kings = placed(setup, self.naming)
        if kings or any(piece.code < FIRST_ALGEBRAIC for piece in setup.pieces):
            raise bad_fen("Halma has no kings, and its squares are named a1 to j10")
        return Men((white, black), setup.turn)

    def _steps(self, others: int, cell: int) -> set[int]:
        near = (self.grid.step(cell, way) for way in self.ways)
        return {target for target in near if target >= 0 and not others >> target & 1}

    def _landings(self, others: int, cell: int) -> set[int]:
        found: set[int] = set()
        frontier = [cell]
        while frontier:
            at = frontier.pop()
            for way in self.ways:
                over = self.grid.step(at, way)
                landing = self.grid.step(over, way)
                is_jump = landing >= 0 and others >> over & 1 and not others >> landing & 1
                if is_jump and landing not in found:
                    found.add(landing)
                    frontier.append(landing)
        return found

    def targets(self, state: Men, side: int, cell: int) -> set[int]:
        others = state.occupied ^ 1 << cell
        return (self._steps(others, cell) | self._landings(others, cell)) - {cell}

    def can_move(self, state: Men, side: int) -> bool:
        men = cells_of(state.sides[side])
        return any(self._steps(state.occupied, cell) for cell in men) or super().can_move(
            state, side
        )

    def problem(self, state: Men, side: int, path: list[int]) -> str:
        name = self.naming.name
        others = state.occupied ^ 1 << path[0]
        if path[0] == path[-1]:
            return "a move may not end where it began"
        if len(path) == 2 and path[1] in self._steps(others, path[0]):
            return ""
        for start, end in pairwise(path):
            if end in self._landings(others, start):
                continue
            way = self.grid.direction(start, end)
            distance = self.grid.ray(start, way).index(end) + 1 if way >= 0 else 0
            if others >> end & 1:
                return f"{name(end)} is occupied"
            if distance in (1, 2) and way not in self.ways:
                return "men move along the diagonals only"
            if distance == 1:
                return f"{name(start)}-{name(end)} is a step, and a step is a whole move"
            if distance == 2:
                return f"there is nothing to jump on {name(self.grid.step(start, way))}"
            return f"no chain of jumps leads from {name(start)} to {name(end)}"
        return ""

    def end(self, state: Men) -> End | None:
        for side in (0, 1) if state.turn == 1 else (1, 0):
            men = state.sides[side]
            if men and not men & ~self.corners[1 - side]:
                return End(
                    "win", SIDES[side], "win", detail=f"{SIDES[side].title()} has every man in"
                )
        if not (self.can_move(state, 0) or self.can_move(state, 1)):
            return End("deadlock", None, "deadlock", detail="neither side can move")
        return None
