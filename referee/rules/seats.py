"""The four seats of the Chaos board. Geometry, not logic."""

from attrs import frozen

from referee.notation.lexicon import squares_of
from referee.rules.book import RuleBook
from referee.rules.geometry import DIRECTIONS, Naming, naming_of


@frozen
class Seat:
    """`forward` is a direction, `diagonals` the two beside it, `sideways` the two across."""

    forward: int
    diagonals: tuple[int, ...]
    sideways: tuple[int, ...]
    start: tuple[int, ...]
    territory: int
    threshold: int
    depths: dict[int, int]


def seats_of(book: RuleBook, players: int) -> list[Seat]:
    naming = naming_of(book.spec["board"])
    names = book.spec["seating"][str(players)]
    return [_seat(naming, **book.spec["seats"][name]) for name in names]


def _seat(naming: Naming, forward: list[int], start: str, territory: str) -> Seat:
    def progress(files: int, ranks: int) -> int:
        return files * forward[0] + ranks * forward[1]

    def cells(squares: str) -> tuple[int, ...]:
        return tuple(naming.cells[code] for code in squares_of(squares))

    depths = {cell: progress(*place) for cell, place in naming.grid.places.items()}
    goal = max(depths.values())
    return Seat(
        DIRECTIONS.index((forward[0], forward[1])),
        tuple(way for way in range(4) if progress(*DIRECTIONS[way]) > 0),
        tuple(way for way in range(4, 8) if progress(*DIRECTIONS[way]) == 0),
        cells(start),
        sum(1 << cell for cell in cells(territory)),
        sum(1 << cell for cell, depth in depths.items() if depth == goal - 1),
        depths,
    )
