"""A position of the stake game, and a line of its transcript."""

from typing import Final

from attrs import frozen

ACTIONS: Final = ("stake", "raise", "fold", "call")
# The words that start a clause of a position.
KEYWORDS: Final = ("bids",)


@frozen
class Bet:
    """`action` is one of `ACTIONS`; `count` has the tokens as recorded."""

    player: int
    action: str
    amount: int = 0
    loser: int | None = None
    count: tuple[int | None, ...] = (None, None)


@frozen
class StakesState:
    """`named` has the stakes of the open round, the last one named by `bidder`."""

    held: tuple[int, ...]
    named: tuple[int, ...] = ()
    bidder: int = 0
