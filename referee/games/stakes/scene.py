"""The tokens of the stake game, for drawing."""

from referee.games.scene import NOBODY, Piece, Scene, Square
from referee.games.stakes.engine import Stakes
from referee.games.stakes.state import StakesState
from referee.model.messages import Message


class StakesScene(Scene):
    def __init__(self, rules: Stakes) -> None:
        super().__init__(rules)
        self.tokens = rules.tokens
        self.squares = [
            Square("0", 0, 1, rules.players[0][:8], owner=0),
            Square("pot", 2, 0, "pot"),
            Square("stake", 2, 2, "stake"),
            Square("1", 4, 1, rules.players[1][:8], owner=1),
        ]
        self.legend = Message("the pot is above, and the open stake below")

    def pieces(self, state: StakesState) -> list[Piece]:
        pieces = [Piece(str(p), p, text=str(held)) for p, held in enumerate(state.held)]
        pieces.append(Piece("pot", NOBODY, text=str(self.tokens - sum(state.held))))
        return pieces + [Piece("stake", state.bidder, text=str(n)) for n in state.named[-1:]]


scene = StakesScene
