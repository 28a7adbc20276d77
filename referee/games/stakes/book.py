"""The rule book of the stake game."""

from collections.abc import Mapping
from typing import ClassVar, Final

from attrs import frozen

from referee.rules.book import require_between
from referee.rules.players import MoveListBook

MOST_TOKENS: Final = 1_000_000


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
