"""The rule book of the stake game, and the types of its positions and moves."""

from collections.abc import Mapping
from typing import ClassVar, Final

from attrs import frozen

from referee.rules.book import MoveListBook, require_between

MOST_TOKENS: Final = 1_000_000
ACTIONS: Final = ("stake", "raise", "fold", "call")
# The words that start a clause of a position.
KEYWORDS: Final = ("bids",)


@frozen(kw_only=True, eq=False)
class Book(MoveListBook):
    ENGINE_OPTIONS: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "half": ("up", "down"),
        "fold": ("last", "first"),
    }

    pot: int

    def check(self) -> None:
        self.check_players(2, 2)
        require_between(self.pot, 1, MOST_TOKENS, "pot")


@frozen
class Bet:
    """One line of a game. `action` is one of `ACTIONS`; `count` has the tokens, if written."""

    player: int
    action: str
    amount: int = 0
    loser: int | None = None
    count: tuple[int | None, ...] = (None, None)


@frozen
class StakesState:
    """A position: the tokens `held`, and the stakes `named` in this round, last by `bidder`."""

    held: tuple[int, ...]
    named: tuple[int, ...] = ()
    bidder: int = 0
