"""Describes a draughts board, its pieces and its moves for drawing."""

from referee.games.draughts.engine import Draughts
from referee.games.draughts.fouls import find_attempted_move
from referee.games.draughts.state import State
from referee.games.scene import KING, DrawnPiece, GridScene, Route
from referee.model.messages import Message, Words
from referee.notation.pdn.moves import Written
from referee.rules.geometry import cells_of


class DraughtsScene(GridScene):
    def __init__(self, rules: Draughts) -> None:
        super().__init__(rules)
        self.game = rules

    def pieces(self, state: State) -> list[DrawnPiece]:
        return self.pieces_on((state.white, state.black), state.kings)

    def kinds(self) -> list[tuple[DrawnPiece, Words]]:
        return [
            (DrawnPiece("", 0), Message("White man")),
            (DrawnPiece("", 0, KING), Message("White king")),
            (DrawnPiece("", 1), Message("Black man")),
            (DrawnPiece("", 1, KING), Message("Black king")),
        ]

    def routes(self, before: State, exact: Written, after: State) -> list[Route]:
        path = self.keys(self.naming.cells[code] for code in exact.squares)
        return [Route(path, self.keys(cells_of(before.enemy & ~after.own)))]

    def attempt(self, state: State, move: Written) -> list[Route]:
        whole = self.game.meant(state, move) or move
        cells = [self.naming.cells[code] for code in whole.squares]
        meant = find_attempted_move(self.game.tables, state, cells)
        if meant is None:
            return self.as_written(cells)
        return [Route(self.keys([meant.start, *meant.landings]), self.keys(meant.victims))]


scene = DraughtsScene
