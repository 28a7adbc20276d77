"""Stake games for `verify` to try."""

from referee.games.sampling import Sampler
from referee.games.stakes.book import Book, StakesState
from referee.games.stakes.engine import Stakes


def aims(book: Book) -> list[str]:
    return ["game-over", "wrong-turn", "bad-raise", "wrong-count", "illegal-move", "win"]


def distance_to_win(stakes: Stakes, state: StakesState) -> float:
    """Returns the tokens that the nearest loser has still to take, less the open stake."""
    return stakes.tokens - max(state.held) - max(state.named, default=0)


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    return {"pot": ("tokens",)}


SAMPLER = Sampler(aims=aims, stated_in=stated_in, distance_to_win=distance_to_win)
