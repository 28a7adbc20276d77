"""A draughts board, for drawing."""

from referee.games.draughts.state import State
from referee.games.scene import GridScene, Piece


class DraughtsScene(GridScene):
    def pieces(self, state: State) -> list[Piece]:
        return self.pieces_on((state.white, state.black), state.kings)


scene = DraughtsScene
