"""A game's board as squares, pieces and routes, for the terminal and the page to draw."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from referee.games.protocol import AnyRules, OwnRules
from referee.games.registry import family_module
from referee.games.turns import Turns
from referee.model.errors import Unreadable
from referee.model.messages import Message, Series, Words, side_name
from referee.rules.geometry import cells_of

NOBODY = -1
KING, WOLF = "king", "wolf"
# For the piece that starts on each square: after how many plies it cannot be each player's.
RuledOut = Mapping[str, Mapping[int, int]]


class Square(NamedTuple):
    """A square to draw. `mark` is a sign for its effect, and `owner` the player who owns it."""

    key: str
    x: int
    y: int
    label: str | Words
    mark: str = ""
    owner: int = NOBODY


class DrawnPiece(NamedTuple):
    """A piece to draw. `figure` is `KING` or `WOLF`; `text` is on it, and `badge` beside it."""

    square: str
    owner: int
    figure: str = ""
    text: str = ""
    badge: str = ""


class Route(NamedTuple):
    """The squares that one piece passes, starting with its own. Squares may repeat.

    `leads_to` is where the last square sends it, as a ladder does. `is_written` marks an impossible
    route, which is drawn just as it was written.
    """

    squares: tuple[str, ...]
    taken: tuple[str, ...] = ()
    leads_to: str = ""
    is_written: bool = False


class Picture(NamedTuple):
    """One position to draw: its pieces, and notes on what they do not show."""

    pieces: list[DrawnPiece]
    notes: list[Words]


class Scene(ABC):
    """A family's board, for drawing. `y` runs down the page.

    With `is_named`, the board has letters and numbers along its edges.
    """

    squares: list[Square]
    legend: Words | None = None
    # What the frames and badges mean. Only a page draws those.
    page_legend: Words | None = None
    is_named = False
    # What each side is, if the sides are not alike.
    roles: tuple[Words, ...] = ()
    # Each player's numbers for the squares, if each counts from a start of their own.
    labels: Sequence[Sequence[str]] = ()

    def __init__(self, rules: AnyRules) -> None:
        self.rules = rules
        self.owners = rules.players

    @abstractmethod
    def pieces(self, state: Any) -> list[DrawnPiece]: ...

    def notes(self, state: Any) -> list[Words]:
        """Returns facts about the position that its pieces do not show, such as lost turns."""
        return []

    def pictures(self, states: Iterable[Any], ruled_out: RuledOut) -> Iterator[Picture]:
        """Yields a picture of each state of a game, with the hidden facts that were known then."""
        return (Picture(self.pieces(state), self.notes(state)) for state in states)

    def kinds(self) -> list[tuple[DrawnPiece, Words]]:
        """Returns each kind of piece, with its name, for setting up a diagram by clicks."""
        return []

    def routes(self, before: Any, exact: Any, after: Any) -> list[Route]:
        """Returns the route of each piece that a legal move moves."""
        return self.attempt(before, exact)

    def attempt(self, state: Any, move: Any) -> list[Route]:
        """Returns the routes of a move that need not be legal."""
        return []

    def routes_of(self, state: Any, move: Any) -> list[Route]:
        for exact, after in self.rules.successors(state, move):
            return self.routes(state, exact, after)
        return self.attempt(state, move)

    def spelled_routes(self, state: Any, text: str) -> list[Route]:
        try:
            return self.routes_of(state, self.rules.parse(text))
        except Unreadable:
            return []

    def lost_turns(self, turns: Turns) -> list[Words]:
        losers = (name for name, lost in zip(self.owners, turns.lost, strict=True) if lost)
        return [Message("{player} has a turn to miss.", player=name) for name in losers]

    @property
    def is_two_sided(self) -> bool:
        return self.owners == ("white", "black")

    def whole_legend(self) -> tuple[Words, ...]:
        return tuple(words for words in (self.page_legend, self.legend) if words is not None)

    def letters(self) -> list[str]:
        """Returns a different letter for each player: their initial, if the initials differ."""
        initials = [name[0].upper() for name in self.owners]
        if len(set(initials)) == len(initials) and all(map(_is_letter, initials)):
            return initials
        return [chr(ord("A") + place % 26) + "'" * (place // 26) for place in range(len(initials))]


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text.isalpha()


class GridScene(Scene):
    """A board of files and ranks. `homes` has a mask of the cells that belong to each player."""

    def __init__(self, rules: AnyRules, homes: Sequence[int] = ()) -> None:
        super().__init__(rules)
        assert rules.naming is not None
        self.naming = naming = rules.naming
        self.is_named = naming.algebraic
        grid, corner = naming.grid, naming.square_a1 if self.is_named else 0
        owners = {cell: owner for owner, home in enumerate(homes) for cell in cells_of(home)}
        self.squares = [
            Square(
                naming.name(cell),
                grid.files - 1 - file if corner & 1 else file,
                rank if corner & 2 else grid.ranks - 1 - rank,
                naming.name(cell),
                owner=owners.get(cell, NOBODY),
            )
            for cell, (file, rank) in grid.places.items()
        ]

    def kinds(self) -> list[tuple[DrawnPiece, Words]]:
        names = map(side_name, self.owners) if self.is_two_sided else self.owners
        return [(DrawnPiece("", owner), Series((name,))) for owner, name in enumerate(names)]

    def pieces_on(self, masks: Sequence[int], kings: int = 0) -> list[DrawnPiece]:
        """Returns the pieces to draw, given a mask of each player's cells."""
        return [
            DrawnPiece(self.naming.name(cell), owner, KING if kings >> cell & 1 else "")
            for owner, mask in enumerate(masks)
            for cell in cells_of(mask)
        ]

    def keys(self, cells: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.naming.name(cell) for cell in cells if cell >= 0)

    def as_written(self, cells: Iterable[int]) -> list[Route]:
        squares = self.keys(cells)
        return [Route(squares, is_written=True)] if squares else []


class SceneHooks(Protocol[OwnRules]):
    """The protocol of a family's `scene.py`."""

    @property
    def scene(self) -> Callable[[OwnRules], Scene]: ...


@lru_cache(maxsize=16)
def scene_of(rules: AnyRules) -> Scene:
    hooks: SceneHooks[AnyRules] = family_module(rules.book.engine, "scene")
    return hooks.scene(rules)


def lay_out_snake(count: int, across: int) -> list[tuple[int, int]]:
    """Returns the coordinates of a track that winds up the page."""
    places = [divmod(index, across) for index in range(count)]
    return [(across - 1 - x if row % 2 else x, places[-1][0] - row) for row, x in places]


def lay_out_ring(count: int) -> list[tuple[int, int]]:
    """Returns the coordinates of a closed track: round a square, if it fits on one."""
    side = count // 4
    if count % 4 or side > 16:
        return lay_out_snake(count, 15)
    edge = range(side)
    return [
        *((x, 0) for x in edge),
        *((side, y) for y in edge),
        *((side - x, side) for x in edge),
        *((0, side - y) for y in edge),
    ]
