"""A race's track, for drawing."""

from referee.games.movelist import FACES
from referee.games.race.book import RaceState, Throw
from referee.games.race.engine import Race, path_of, rest_of
from referee.games.scene import DrawnPiece, Route, Scene, Square, lay_out_snake
from referee.model.messages import Message, Series, Words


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
        if rules.has_hidden_facts:
            self.legend = Message("The layout is lost, so no square's effect is marked.")
        self.squares = [
            Square(str(square), *place, str(square), marks.get(square, ""))
            for square, place in enumerate(lay_out_snake(layout.goal + 1, 10))
        ]

    def pieces(self, state: RaceState) -> list[DrawnPiece]:
        return [DrawnPiece(str(square), player) for player, square in enumerate(state.squares)]

    def notes(self, state: RaceState) -> list[Words]:
        return self.lost_turns(state.turns)

    def attempt(self, state: RaceState, move: Throw) -> list[Route]:
        if not move.dice:
            return []
        start = state.squares[move.player]
        if all(die in FACES for die in move.dice):
            path = path_of(self.layout, start, move.dice)
            rest = rest_of(self.layout, start, move.dice)
            # With the layout lost, any other end that the line gives is the square's effect.
            if self.rules.has_hidden_facts and move.rest is not None:
                rest = move.rest
            if move.rest in (None, rest) and rest <= self.layout.goal:
                return [Route(tuple(map(str, path)), (), "" if rest == path[-1] else str(rest))]
        ends = (s for s in (start, move.rest) if s is not None and s <= self.layout.goal)
        return [Route(tuple(map(str, ends)), is_written=True)]


scene = RaceScene
