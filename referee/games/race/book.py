"""The rule book of a race, and the layout of its squares."""

from collections.abc import Mapping

from attrs import field, frozen

from referee.model import limits
from referee.rules.book import NOTHING, require, require_between
from referee.rules.players import MoveListBook

LAYOUT_TAGS = ("Ladders", "Tortoises", "Rabbits")
_FACES = frozenset(range(1, 7))


@frozen
class Layout:
    """`leaps` has the square that each one leads to, and `exits` the dice that leave it."""

    goal: int
    leaps: Mapping[int, int] = field(factory=dict, hash=False)
    lose_turn: tuple[int, ...] = ()
    throw_again: tuple[int, ...] = ()
    exits: Mapping[int, tuple[int, ...]] = field(factory=dict, hash=False)
    held: tuple[int, ...] = ()
    eliminated: tuple[int, ...] = ()


@frozen(kw_only=True)
class Squares:
    """A `move` of 0, or leaving on any die, cancels what the book extended says of a square."""

    move: Mapping[int, int] = NOTHING
    lose_turn: tuple[int, ...] = ()
    throw_again: tuple[int, ...] = ()
    leave_only_on: Mapping[int, tuple[int, ...]] = NOTHING
    held: tuple[int, ...] = ()
    eliminated: tuple[int, ...] = ()

    def layout(self, goal: int) -> Layout:
        return Layout(
            goal,
            {square: square + steps for square, steps in self.move.items() if steps},
            self.lose_turn,
            self.throw_again,
            {square: dice for square, dice in self.leave_only_on.items() if set(dice) != _FACES},
            self.held,
            self.eliminated,
        )


@frozen(kw_only=True, eq=False)
class Book(MoveListBook):
    """Without `squares`, each transcript gives its layout in tags, or leaves it unknown."""

    goal: int
    opening_throw: bool = False
    squares: Squares | None = None

    def check(self) -> None:
        self.check_players(2, limits.PLAYERS)
        require_between(self.goal, 7, 999, "goal")
        if self.squares is None:
            return
        layout = self.squares.layout(self.goal)
        effects = {
            "move": layout.leaps,
            "lose_turn": layout.lose_turn,
            "throw_again": layout.throw_again,
            "leave_only_on": layout.exits,
            "held": layout.held,
            "eliminated": layout.eliminated,
        }
        first_effect: dict[int, str] = {}
        for key, squares in effects.items():
            for square in squares:
                problem = f"has square {square}, but only 1 to {self.goal - 1} can have an effect"
                require(1 <= square < self.goal, f"squares.{key}", problem)
                other = first_effect.setdefault(square, key)
                problem = f"has square {square}, which is in {other} too: a square has one effect"
                require(other == key, f"squares.{key}", problem)
        for square, end in layout.leaps.items():
            problem = f"leads to {end}, off the board of 0 to {self.goal}"
            require(0 <= end <= self.goal, f"squares.move.{square}", problem)
        for square, dice in layout.exits.items():
            key = f"squares.leave_only_on.{square}"
            require(dice and set(dice) <= _FACES, key, "must list dice from 1 to 6")

    def is_layout_lost(self, tags: Mapping[str, str]) -> bool:
        return self.squares is None and not any(tag in tags for tag in LAYOUT_TAGS)

    def is_partial(self, tags: Mapping[str, str]) -> bool:
        return self.partial or self.is_layout_lost(tags)
