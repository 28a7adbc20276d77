"""A race's track, for drawing."""

from referee.games.race.rules import Race
from referee.games.race.state import RaceState, Throw
from referee.games.race.throws import rest_of
from referee.games.scene import Piece, Scene, Square, snake
from referee.model.messages import Message, Series


class RaceScene(Scene):
    def __init__(self, rules: Race) -> None:
        super().__init__(rules)
        self.layout = layout = rules.layout
        effects = (
            ("z", layout.lose_turn, Message("lose a turn")),
            ("+", layout.throw_again, Message("throw again")),
            ("#", (*layout.exits, *layout.held, *layout.until_relieved), Message("held")),
            ("g", layout.geese, Message("goose: go on by the same throw")),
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
        end = rest_of(self.layout, start, move.dice) if move.rest is None else move.rest
        return [[str(start), str(end)]] if move.dice else []


scene = RaceScene
