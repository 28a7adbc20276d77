"""The rule book of a race, and the types of its positions and moves."""

from collections.abc import Mapping
from typing import Final

from attrs import field, frozen

from referee.games.turns import Turns
from referee.model import limits
from referee.rules.book import NOTHING, MoveListBook, Switch, require, require_between

LAYOUT_TAGS = ("Ladders", "Tortoises", "Rabbits")
# The words that start a clause of a position.
KEYWORDS: Final = ("turn", "lost", "out", "freed", "opens")


@frozen
class Layout:
    """The effects of a board's squares.

    `leaps` maps a square to the one that it leads to, and `exits` to the throws that leave it.
    `first_throws` maps dice, in rising order, to the square that they lead to from the start.
    """

    goal: int
    leaps: Mapping[int, int] = field(factory=dict, hash=False)
    lose_turn: tuple[int, ...] = ()
    throw_again: tuple[int, ...] = ()
    exits: Mapping[int, tuple[int, ...]] = field(factory=dict, hash=False)
    held: tuple[int, ...] = ()
    eliminated: tuple[int, ...] = ()
    geese: tuple[int, ...] = ()
    until_relieved: tuple[int, ...] = ()
    first_throws: Mapping[tuple[int, ...], int] = field(factory=dict, hash=False)


@frozen(kw_only=True)
class FirstThrow:
    dice: tuple[int, ...]
    to: int


@frozen(kw_only=True)
class Squares:
    """A layout as a rule book gives it.

    To cancel an effect of the book that it extends, it gives a `move` of 0, or lists every throw in
    `leave_only_on`.
    """

    move: Mapping[int, int] = NOTHING
    lose_turn: tuple[int, ...] = ()
    throw_again: tuple[int, ...] = ()
    leave_only_on: Mapping[int, tuple[int, ...]] = NOTHING
    held: tuple[int, ...] = ()
    eliminated: tuple[int, ...] = ()
    geese: tuple[int, ...] = ()
    until_relieved: tuple[int, ...] = ()
    first_throws: tuple[FirstThrow, ...] = ()

    def layout(self, goal: int, totals: range) -> Layout:
        return Layout(
            goal,
            {square: square + steps for square, steps in self.move.items() if steps},
            self.lose_turn,
            self.throw_again,
            {s: dice for s, dice in self.leave_only_on.items() if set(dice) != set(totals)},
            self.held,
            self.eliminated,
            self.geese,
            self.until_relieved,
            {tuple(sorted(throw.dice)): throw.to for throw in self.first_throws},
        )


@frozen(kw_only=True, eq=False)
class Book(MoveListBook):
    """The rule book of a race. Without `squares`, a transcript's tags may give the layout."""

    goal: int
    dice: int = 1
    opening_throw: bool = False
    last_player_wins: bool = False
    squares: Squares | None = None

    def check(self) -> None:
        self.check_players(2, limits.PLAYERS)
        require_between(self.dice, 1, 2, "dice")
        require_between(self.goal, self.totals.stop, 999, "goal")
        layout = self.layout
        if layout is None:
            require(self.dice == 1, "dice", "must be 1 in a book without [squares]")
            return
        effects = {
            "move": layout.leaps,
            "lose_turn": layout.lose_turn,
            "throw_again": layout.throw_again,
            "leave_only_on": layout.exits,
            "held": layout.held,
            "eliminated": layout.eliminated,
            "geese": layout.geese,
            "until_relieved": layout.until_relieved,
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
            problem = f"must list throws from {self.totals[0]} to {self.totals[-1]}"
            require(dice and set(dice) <= set(self.totals), key, problem)
        for dice, end in layout.first_throws.items():
            is_throw = len(dice) == self.dice and set(dice) <= set(range(1, 7))
            require(is_throw, "squares.first_throws", f"has {list(dice)}, which is no throw")
            problem = f"leads to {end}, which is off the board or has an effect"
            is_plain = 1 <= end <= self.goal and end not in first_effect
            require(is_plain, "squares.first_throws", problem)

    def switches(self) -> dict[str, Switch]:
        squares = self.squares or Squares()
        can_stall = bool(squares.held or squares.eliminated or squares.until_relieved)
        return super().switches() | {
            "deadlock": Switch(not can_stall, "squares.held, eliminated and until_relieved to []"),
            "inconsistent-board": Switch(self.squares is not None, "the layout in [squares]"),
        }

    @property
    def totals(self) -> range:
        """The sums that the dice can show."""
        return range(self.dice, 6 * self.dice + 1)

    @property
    def layout(self) -> Layout | None:
        return None if self.squares is None else self.squares.layout(self.goal, self.totals)

    def is_layout_lost(self, tags: Mapping[str, str]) -> bool:
        return self.squares is None and not any(tag in tags for tag in LAYOUT_TAGS)

    def is_partial(self, tags: Mapping[str, str]) -> bool:
        return self.partial or self.is_layout_lost(tags)


@frozen
class RaceCourse:
    """The equipment of one game, as its rule book and tags give it."""

    layout: Layout
    players: int


@frozen
class Throw:
    """One line of a game: a throw, or a lost turn if it has no `dice`.

    `rest` is the square on which the piece ends, if the line gives it.
    """

    player: int
    dice: tuple[int, ...]
    rest: int | None


@frozen
class RaceState:
    """Each player's square, and the order of play.

    `openers` are the players who may start, until one has. If the layout is lost, they are those
    who have not yet thrown, and `turns.next` is who threw last. `freed` are the players on an
    `until_relieved` square whom another has relieved.
    """

    squares: tuple[int, ...]
    turns: Turns
    openers: tuple[int, ...] = ()
    freed: tuple[int, ...] = ()
