"""A board with two sides' men, for drawing."""

from referee.games.scene import GridScene, Piece
from referee.games.stepping.state import Men


class MenScene(GridScene):
    def pieces(self, state: Men) -> list[Piece]:
        return self.pieces_on(state.sides)
