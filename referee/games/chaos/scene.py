"""A Chaos board, for drawing."""

from referee.games.chaos.engine import Chaos
from referee.games.chaos.state import Action, Table
from referee.games.scene import NOBODY, GridScene, Piece
from referee.rules.geometry import cells_of


class ChaosScene(GridScene):
    def __init__(self, rules: Chaos) -> None:
        seats = enumerate(rules.seats)
        super().__init__(rules, {cell: p for p, seat in seats for cell in cells_of(seat.territory)})

    def pieces(self, state: Table) -> list[Piece]:
        known = self.pieces_on([pieces & ~state.unknown for pieces in state.colours])
        unknown = (self.naming.name(cell) for cell in cells_of(state.unknown))
        return known + [Piece(square, NOBODY, text="?") for square in unknown]

    def paths(self, state: Table, move: Action) -> list[list[str]]:
        return self.path_through(move.path)


scene = ChaosScene
