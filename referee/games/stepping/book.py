"""What the rule books of wolf and sheep and of Halma both have."""

from attrs import frozen

from referee.rules.board import BoardShape
from referee.rules.book import Results, RuleBook


@frozen(kw_only=True, eq=False)
class SteppingBook(RuleBook):
    board: BoardShape
    results: Results

    def renames_squares(self, other: RuleBook) -> bool:
        return isinstance(other, SteppingBook) and other.board != self.board
