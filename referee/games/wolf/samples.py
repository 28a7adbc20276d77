"""Games of wolf and sheep for `verify` to try."""

from math import dist
from random import Random

from referee.games.sampling import Sampler
from referee.games.stepping.book import Men
from referee.games.wolf.book import Book
from referee.games.wolf.engine import WOLF, WolfAndSheep


def _set_up_cornered_wolf(book: Book, random: Random) -> dict[str, str]:
    """Makes a set-up with the wolf anywhere, and sheep on most of the squares nearest to it."""
    naming, grid = book.board.naming(), book.board.grid
    wolf = random.choice(list(grid.places))
    nearest = sorted(grid.places, key=lambda cell: dist(grid.places[cell], grid.places[wolf]))
    flock = grid.rank_mask(0).bit_count()
    sheep = ",".join(map(naming.name, random.sample(nearest[1 : flock + 3], flock)))
    return {"FEN": f"{random.choice('WB')}:W{sheep}:B{naming.name(wolf)}"}


def aims(book: Book) -> list[str]:
    return ["game-over", "wrong-turn", "no-piece", "illegal-move", "wolf-through", "wolf-encircled"]


def distance_to_win(game: WolfAndSheep, state: Men) -> float:
    """Returns how many ranks the wolf is from the fold."""
    return game.grid.places[state.sides[WOLF].bit_length() - 1][1]


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    return {"board.files": ("set-up", "wolf-through"), "board.ranks": ("set-up", "wolf-through")}


SAMPLER = Sampler(
    aims=aims, stated_in=stated_in, distance_to_win=distance_to_win, set_ups=[_set_up_cornered_wolf]
)
