"""A Halma board, for drawing."""

from referee.games.halma.engine import Halma
from referee.games.stepping.scene import MenScene
from referee.model.messages import Message


class HalmaScene(MenScene):
    page_legend = Message("Each side must fill the corner that is framed in its colour.")

    def __init__(self, rules: Halma) -> None:
        super().__init__(rules, rules.corners[::-1])


scene = HalmaScene
