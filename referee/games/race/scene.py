"""A race's track, for drawing."""

from referee.games.race.rules import Race
from referee.games.race.state import RaceState, Throw
from referee.games.scene import Piece, Scene, Square, snake
from referee.model.messages import Message, Series


class RaceScene(Scene):
    def __init__(self, rules: Race) -> None:
        super().__init__(rules)
        layout = rules.layout
        effects = (
            ("z", layout.lose_turn, Message("lose a turn")),
            ("+", layout.throw_again, Message("throw again")),
            ("#", (*layout.exits, *layout.held), Message("held")),
            ("x", layout.eliminated, Message("out")),
        )
        marks = {square: f">{end}" for square, end in layout.leaps.items()}
        marks |= {square: sign for sign, squares, _ in effects for square in squares}
        signs = [(">", tuple(layout.leaps), Message("leads to")), *effects]
        used = tuple(Series((sign, words)) for sign, squares, words in signs if squares)
        self.legend = Series(used, ", ") if used else None
        self.squares = [
            Square(str(square), *place, str(square), marks.get(square, ""))
            for square, place in enumerate(snake(layout.goal + 1, 10))
        ]

    def pieces(self, state: RaceState) -> list[Piece]:
        return [Piece(str(square), player) for player, square in enumerate(state.squares)]

    def paths(self, state: RaceState, move: Throw) -> list[list[str]]:
        start = state.squares[move.player]
        return [[str(start), str(start + move.die if move.rest is None else move.rest)]]


scene = RaceScene
