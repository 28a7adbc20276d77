"""The engine of Halma.

Each side races its men to the opposite corner, and wins when all are in. A move is one step, or a
chain of jumps over men of either side. Nothing is captured. The option `directions` says whether
men move only diagonally or in all eight directions.
"""

from functools import lru_cache
from itertools import pairwise

from referee.games.halma.book import Book
from referee.games.pdn_moves import place_fen_pieces
from referee.games.plies import Interpretation
from referee.games.protocol import Ending
from referee.games.stepping.book import SIDES, Men
from referee.games.stepping.engine import SteppingRules
from referee.model.kinds import OutcomeKind
from referee.model.messages import Message, side_name
from referee.notation.fen import Fen, bad_fen
from referee.notation.pdn.moves import FIRST_ALGEBRAIC, Line
from referee.notation.transcript import Transcript
from referee.rules.geometry import LINES, cells_of


class Halma(SteppingRules):
    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.ways = LINES[book.chosen["directions"]]
        self.corners = book.corner_masks()

    def usual_start(self, line: Line | None = None) -> Men:
        return Men(self.corners, None)

    def placed(self, fen: Fen) -> Men:
        white, black, kings = place_fen_pieces(fen, self.naming)
        if kings or any(piece.code < FIRST_ALGEBRAIC for piece in fen.pieces):
            last = self.naming.name(self.naming.in_order(self.grid.mask)[-1])
            message = Message(
                "Halma has no kings, and its squares are named a1 to {last}", last=last
            )
            raise bad_fen(message)
        return Men((white, black), fen.turn)

    def _steps(self, others: int, cell: int) -> set[int]:
        near = (self.grid.step(cell, way) for way in self.ways)
        return {target for target in near if target >= 0 and not others >> target & 1}

    def _landings(self, others: int, cell: int) -> dict[int, list[int]]:
        """Returns each square that jumps can reach, with the landings of a shortest chain."""
        found: dict[int, list[int]] = {}
        frontier = [cell]
        for at in frontier:
            for way in self.ways:
                over = self.grid.step(at, way)
                landing = self.grid.step(over, way)
                is_jump = landing >= 0 and others >> over & 1 and not others >> landing & 1
                if is_jump and landing not in found:
                    found[landing] = [*found.get(at, ()), landing]
                    frontier.append(landing)
        return found

    def route(self, state: Men, path: list[int]) -> list[int]:
        others = state.occupied ^ 1 << path[0]
        legs = (self._landings(others, start).get(end, [end]) for start, end in pairwise(path))
        return [path[0], *(landing for leg in legs for landing in leg)]

    def targets(self, state: Men, side: int, cell: int) -> set[int]:
        others = state.occupied ^ 1 << cell
        return (self._steps(others, cell) | set(self._landings(others, cell))) - {cell}

    def can_move(self, state: Men, side: int) -> bool:
        can_step = any(self._steps(state.occupied, cell) for cell in cells_of(state.sides[side]))
        return can_step or super().can_move(state, side)

    def problem(self, state: Men, side: int, path: list[int]) -> Message | None:
        others = state.occupied ^ 1 << path[0]
        if path[0] == path[-1]:
            return Message("a move may not end where it began")
        if len(path) == 2 and path[1] in self._steps(others, path[0]):
            return None
        for start, end in pairwise(path):
            if end not in self._landings(others, start):
                return self._why_no_jump(others, start, end)
        return None

    def _why_no_jump(self, others: int, start: int, end: int) -> Message:
        name = self.naming.name
        way = self.grid.direction(start, end)
        distance = self.grid.ray(start, way).index(end) + 1 if way >= 0 else 0
        if others >> end & 1:
            return Message("{square} is occupied", square=name(end))
        if distance in (1, 2) and way not in self.ways:
            return Message("men move along the diagonals only")
        if distance == 1:
            leg = f"{name(start)}-{name(end)}"
            return Message("{leg} is a step, and a step is a whole move", leg=leg)
        if distance == 2:
            over = name(self.grid.step(start, way))
            return Message("there is nothing to jump on {square}", square=over)
        return Message(
            "no chain of jumps leads from {start} to {end}", start=name(start), end=name(end)
        )

    def ending(self, state: Men) -> Ending | None:
        for side in (0, 1) if state.turn == 1 else (1, 0):
            men = state.sides[side]
            if men and not men & ~self.corners[1 - side]:
                detail = Message("{side} has every man in", side=side_name(SIDES[side]))
                return Ending(OutcomeKind.WIN, SIDES[side], "win", detail)
        if not (self.can_move(state, 0) or self.can_move(state, 1)):
            return Ending(OutcomeKind.DEADLOCK, None, "deadlock", Message("neither side can move"))
        return None


_rules = lru_cache(maxsize=16)(Halma)


def interpretations(book: Book, transcript: Transcript) -> list[Interpretation]:
    return _rules(book).interpretations(transcript)
