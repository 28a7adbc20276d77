"""The tokens of the stake game, for drawing."""

from referee.games.scene import NOBODY, DrawnPiece, Scene, Square
from referee.games.stakes.book import StakesState
from referee.games.stakes.engine import Stakes
from referee.model.messages import Message, Words, and_list


class StakesScene(Scene):
    legend = Message("The pot is above, the open stake below, and each player's tokens aside.")

    def __init__(self, rules: Stakes) -> None:
        super().__init__(rules)
        self.tokens = rules.tokens
        self.squares = [
            Square("0", 0, 1, "", owner=0),
            Square("pot", 2, 0, Message("pot")),
            Square("stake", 2, 2, Message("stake")),
            Square("1", 4, 1, "", owner=1),
        ]

    def pieces(self, state: StakesState) -> list[DrawnPiece]:
        pieces = [DrawnPiece(str(p), p, text=str(held)) for p, held in enumerate(state.held)]
        pieces.append(DrawnPiece("pot", NOBODY, text=str(self.tokens - sum(state.held))))
        return pieces + [DrawnPiece("stake", state.bidder, text=str(n)) for n in state.named[-1:]]

    def notes(self, state: StakesState) -> list[Words]:
        if len(state.named) < 2:
            return []
        return [Message("Named in this round: {stakes}.", stakes=and_list(state.named))]


scene = StakesScene
