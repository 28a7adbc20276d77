"""A game's board as squares, pieces and arrows, for the terminal and the page to draw."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from referee.games.protocol import AnyRules
from referee.games.registry import family_of
from referee.model.errors import Unreadable
from referee.model.messages import Words
from referee.rules.geometry import cells_of

NOBODY = -1


class Square(NamedTuple):
    """`mark` is a sign for the square's effect, and `owner` the player whose square it is."""

    key: str
    x: int
    y: int
    label: str
    mark: str = ""
    owner: int = NOBODY


class Piece(NamedTuple):
    square: str
    owner: int
    is_king: bool = False
    text: str = ""


class Scene(ABC):
    """`y` runs down the page. A named board has letters and numbers along its edges."""

    squares: list[Square]
    legend: Words | None = None
    is_named = False

    def __init__(self, rules: AnyRules) -> None:
        self.rules = rules
        self.owners = rules.players

    @abstractmethod
    def pieces(self, state: Any) -> list[Piece]: ...

    def paths(self, state: Any, move: Any) -> list[list[str]]:
        """The squares through which the move takes each piece."""
        return []

    def written_paths(self, state: Any, text: str) -> list[list[str]]:
        try:
            return self.paths(state, self.rules.parse(text))
        except Unreadable:
            return []


class GridScene(Scene):
    """`homes` has the owner of each cell that belongs to a player."""

    def __init__(self, rules: AnyRules, homes: Mapping[int, int] | None = None) -> None:
        super().__init__(rules)
        assert rules.naming is not None
        self.naming = naming = rules.naming
        self.is_named = naming.algebraic
        grid, corner = naming.grid, naming.square_a1 if self.is_named else 0
        self.squares = [
            Square(
                naming.name(cell),
                grid.files - 1 - file if corner & 1 else file,
                rank if corner & 2 else grid.ranks - 1 - rank,
                naming.name(cell),
                owner=(homes or {}).get(cell, NOBODY),
            )
            for cell, (file, rank) in grid.places.items()
        ]

    def pieces_on(self, masks: Sequence[int], kings: int = 0) -> list[Piece]:
        """`masks` has each player's cells."""
        return [
            Piece(self.naming.name(cell), owner, bool(kings >> cell & 1))
            for owner, mask in enumerate(masks)
            for cell in cells_of(mask)
        ]

    def path_through(self, codes: Iterable[int]) -> list[list[str]]:
        cells = (self.naming.cells[code] for code in codes)
        return [[self.naming.name(cell) for cell in cells if cell >= 0]]

    def paths(self, state: Any, move: Any) -> list[list[str]]:
        return self.path_through(move.squares)


def scene_of(rules: AnyRules) -> Scene:
    scene: Scene = family_of(rules.book).module("scene").scene(rules)
    return scene


def snake(count: int, across: int) -> list[tuple[int, int]]:
    """Places for a track that winds up the page."""
    places = [divmod(index, across) for index in range(count)]
    return [(across - 1 - x if row % 2 else x, places[-1][0] - row) for row, x in places]


def ring(count: int) -> list[tuple[int, int]]:
    """Places for a closed track: round a square, if it fits on one."""
    side = count // 4
    if count % 4 or side > 16:
        return snake(count, 15)
    edge = range(side)
    return [
        *((x, 0) for x in edge),
        *((side, y) for y in edge),
        *((side - x, side) for x in edge),
        *((0, side - y) for y in edge),
    ]
