"""The board of wolf and sheep, for drawing."""

from referee.games.scene import WOLF, DrawnPiece
from referee.games.stepping.book import Men
from referee.games.stepping.scene import MenScene
from referee.games.wolf.engine import WolfAndSheep
from referee.model.messages import Message, Words


class WolfScene(MenScene):
    legend = Message("Black is the wolf, who wins on reaching the sheep's first row.")
    roles = (Message("the sheep"), Message("the wolf"))

    def __init__(self, rules: WolfAndSheep) -> None:
        super().__init__(rules, (0, rules.fold))

    def pieces(self, state: Men) -> list[DrawnPiece]:
        *sheep, wolf = super().pieces(state)
        return [*sheep, wolf._replace(figure=WOLF)]

    def kinds(self) -> list[tuple[DrawnPiece, Words]]:
        return list(zip((DrawnPiece("", 0), DrawnPiece("", 1, WOLF)), self.roles, strict=True))


scene = WolfScene
