"""A board with two sides' men, for drawing."""

from collections.abc import Sequence

from referee.games.scene import DrawnPiece, GridScene, Route
from referee.games.stepping.book import Men
from referee.games.stepping.engine import SteppingRules
from referee.notation.pdn.moves import Written


class MenScene(GridScene):
    def __init__(self, rules: SteppingRules, homes: Sequence[int]) -> None:
        super().__init__(rules, homes)
        self.game = rules

    def pieces(self, state: Men) -> list[DrawnPiece]:
        return self.pieces_on(state.sides)

    def attempt(self, state: Men, move: Written) -> list[Route]:
        path = self.game.cells(move)
        if -1 in path or not state.occupied >> path[0] & 1:
            return self.as_written(path)
        if self.game.problem(state, state.sides[1] >> path[0] & 1, path):
            return self.as_written(path)
        return [Route(self.keys(self.game.route(state, path)))]
