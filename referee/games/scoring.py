"""How a game's transcripts say who won."""

from functools import lru_cache
from typing import Final, Protocol

from attrs import frozen

from referee.model.messages import Message, Words
from referee.model.names import fold_accents
from referee.model.patterns import pattern
from referee.notation.results import winner_in_format
from referee.notation.roster import Roster
from referee.rules.book import Results

DRAW: Final = "draw"
BOTH_LOSE: Final = "both lose"
_OTHER: Final = {"white": "black", "black": "white"}
_DRAW_WORDS: Final = (
    *("draw", "tie", "deadlock", "1/2-1/2", "1-1"),
    *("nul", "nulle", "match nul", "partie nulle", "egalite"),
)
_WINS: Final = pattern(r"(?i)\s(?:wins|won|gagne|a gagn[eé])$")


class Scoring(Protocol):
    """How one game's results are read and written."""

    @property
    def order_is_certain(self) -> bool:
        """False where files disagree on whose score comes first."""

    def winner(self, result: str, result_format: str = "") -> str | None:
        """Returns who won: a player, `draw` or `both lose`, or None if it is not understood."""

    def token(self, winner: str | None) -> str:
        """Returns how a win by `winner`, or a draw, is recorded."""

    def not_understood(self, result: str) -> Words: ...


@lru_cache(maxsize=256)
def _side_that_won(result: str, result_format: str, first: str) -> str | None:
    said = winner_in_format(result, result_format)
    return first if said == "first" else _OTHER[first] if said == "second" else said or None


@frozen
class ByScore:
    """Results that are scores, such as `2-0` and `1/2-1/2`."""

    results: Results

    @property
    def order_is_certain(self) -> bool:
        return self.results.order_is_certain

    def winner(self, result: str, result_format: str = "") -> str | None:
        return _side_that_won(result, result_format, self.results.first)

    def token(self, winner: str | None) -> str:
        if winner is None:
            return self.results.draw
        scores = self.results.win.split("-")
        return "-".join(scores if winner == self.results.first else reversed(scores))

    def not_understood(self, result: str) -> Words:
        return Message("the result {result!r} is no score, so it is not checked", result=result)


@frozen
class ByName:
    """Results that are the winner's name."""

    roster: Roster
    order_is_certain: bool = True

    def winner(self, result: str, result_format: str = "") -> str | None:
        words = result.rstrip(".! ")
        for name in (result, words, _WINS.sub("", words)):
            player = self.roster.find(name.rstrip("."))
            if player is not None:
                return self.roster.names[player]
        return DRAW if fold_accents(words) in _DRAW_WORDS else None

    def token(self, winner: str | None) -> str:
        return winner or "*"

    def not_understood(self, result: str) -> Words:
        return Message(
            "the result {result!r} names none of the players, so it is not checked", result=result
        )
