"""The rule book of wolf and sheep. The sheep fill the first rank, whatever the board."""

from attrs import frozen

from referee.games.stepping.book import SteppingBook
from referee.rules.book import require


@frozen(kw_only=True, eq=False)
class Book(SteppingBook):
    def check(self) -> None:
        require(self.board.grid.chequered, "board.squares", "must be dark or light in this game")
