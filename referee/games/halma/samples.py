"""Games of Halma for `verify` to try."""

from functools import lru_cache
from math import dist
from random import Random

from referee.games.halma.book import Book
from referee.games.halma.engine import Halma
from referee.games.sampling import Sampler
from referee.games.stepping.book import Men
from referee.rules.geometry import LINES, Grid, cells_of


def _set_up_near_corners(book: Book, random: Random) -> dict[str, str]:
    """Makes a set-up with two men a side, each in or next to the corner that it must reach."""
    grid = book.board.grid

    def near(corner: int) -> int:
        cell = random.choice(cells_of(corner))
        return max(cell, grid.step(cell, random.choice(LINES["diagonal"])))

    white, black = ([near(corner), near(corner)] for corner in book.corner_masks()[::-1])
    return _fen(book, white, black, random)


def _set_up_full_board(book: Book, random: Random) -> dict[str, str]:
    """Makes a set-up with one free square, or none."""
    cells = list(book.board.grid.places)
    cells = random.sample(cells, len(cells) - random.randrange(2))
    return _fen(book, cells[::2], cells[1::2], random)


def _fen(book: Book, white: list[int], black: list[int], random: Random) -> dict[str, str]:
    first, second = (",".join(map(book.board.naming().name, men)) for men in (white, black))
    return {"FEN": f"{random.choice('WB')}:W{first}:B{second}"}


def aims(book: Book) -> list[str]:
    return ["game-over", "wrong-turn", "no-piece", "illegal-move", "win", "deadlock"]


def distance_to_win(halma: Halma, state: Men) -> float:
    """Returns how far all the men are from the far ends of the corners that they must reach."""
    goals = halma.corners[::-1]
    return sum(
        _distances(halma.grid, goal)[cell]
        for men, goal in zip(state.sides, goals, strict=True)
        for cell in cells_of(men)
    )


@lru_cache(maxsize=16)
def _distances(grid: Grid, corner: int) -> dict[int, float]:
    """Returns each cell's distance from the corner's tip. A cell outside the corner counts more."""
    places, middle = grid.places, ((grid.files - 1) / 2, (grid.ranks - 1) / 2)
    tip = max((places[cell] for cell in cells_of(corner)), key=lambda place: dist(place, middle))
    return {cell: dist(place, tip) + (not corner >> cell & 1) for cell, place in places.items()}


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    return {"corners.white": ("set-up",), "corners.black": ("set-up",)}


SAMPLER = Sampler(
    aims=aims,
    stated_in=stated_in,
    distance_to_win=distance_to_win,
    set_ups=[_set_up_near_corners, _set_up_full_board],
)
