"""A position of the stake game, and a line of its transcript."""

from attrs import frozen


@frozen
class Bet:
    """`action` is `stake`, `raise`, `fold` or `call`; `count` has the tokens as recorded."""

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
