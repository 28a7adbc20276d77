"""When two records with the same moves are one game, and what they disagree on."""

from collections.abc import Mapping
from typing import NamedTuple

from referee.model.kinds import Kind
from referee.model.names import may_be_one_person, name_key
from referee.notation.results import meaning

# Different players often repeat a game that is shorter than this.
SHORT_PLIES = 20


class Conflict(Kind):
    PLAYERS = "players"
    RESULT = "result"


class Facts(NamedTuple):
    """A record's players and result, as keys to compare. Each is empty if the record omits it.

    A move list has all its players in both `white` and `black`.
    """

    white: str
    black: str
    result: str

    @classmethod
    def of(
        cls, white: str | None, black: str | None, players: str | None, result: str | None
    ) -> "Facts":
        if players and not (white or black):
            return cls(name_key(players), name_key(players), result_key(result))
        return cls(name_key(white), name_key(black), result_key(result))

    def conflicts(self, other: "Facts") -> list[Conflict]:
        found = []
        if _differ(self.white, other.white) or _differ(self.black, other.black):
            found.append(Conflict.PLAYERS)
        if self.result and other.result and self.result != other.result:
            found.append(Conflict.RESULT)
        return found

    def completed_by(self, other: "Facts") -> "Facts":
        """These facts, with the longer of each name, and the other's result if this has none."""
        white, black = max(self.white, other.white, key=len), max(self.black, other.black, key=len)
        return Facts(white, black, self.result or other.result)


def are_copies(plies: int, conflicts: list[Conflict]) -> bool:
    """Are two records with the same start and moves one game, though they have these conflicts?"""
    return plies >= SHORT_PLIES or Conflict.PLAYERS not in conflicts


def result_key(result: str | None) -> str:
    """Equal for `1-0` and `2-0`, and for `1-1` and `draw`. Empty if there is no result."""
    return meaning(result or "") or name_key(result)


def occasion(tags: Mapping[str, str]) -> str:
    """What tells apart games that have no moves, such as two forfeits."""
    return "|".join(name_key(tags.get(tag)) for tag in ("Event", "Round", "Date"))


def _differ(name: str, other: str) -> bool:
    return bool(name and other) and name != other and not may_be_one_person(name, other)
