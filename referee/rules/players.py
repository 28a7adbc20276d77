"""What the rule books of all games written as move lists have."""

from typing import ClassVar

from attrs import frozen

from referee.model import limits
from referee.model.kinds import Form
from referee.rules.book import RuleBook, require


@frozen(kw_only=True, eq=False)
class MoveListBook(RuleBook):
    """`players` has the fewest and, if there is a limit, the most."""

    FORM: ClassVar[Form] = Form.MOVE_LIST

    players: tuple[int, ...]

    @property
    def fewest(self) -> int:
        return self.players[0]

    @property
    def most(self) -> int:
        return self.players[1] if len(self.players) > 1 else limits.PLAYERS

    def check_players(self, fewest: int, most: int) -> None:
        """The bounds are those of the family's engine."""
        require(len(self.players) in (1, 2), "players", "is [fewest] or [fewest, most]")
        problem = f"must be a range within [{fewest}, {most}], not {list(self.players)}"
        require(fewest <= self.fewest <= self.most <= most, "players", problem)
