"""A move list's position: the pieces, and then clauses, as in `ann 6, bob 2; turn bob`."""

from collections.abc import Iterable, Sequence

from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, Words
from referee.notation.roster import Roster, folded

TAG = "Position"


def bad_position(message: Words, tag: str = TAG) -> Unreadable:
    return Unreadable("bad-position", message, tag=tag)


class Clauses:
    """A clause starts with `over` or one of the game's `keywords`. The rest is the `pieces`."""

    def __init__(self, text: str, roster: Roster, keywords: Sequence[str]) -> None:
        self.roster = roster
        self._clauses: dict[str, str] = {}
        first, *parts = text.split(";")
        pieces = [first]
        for part in parts:
            keyword, _, rest = folded(part).rstrip(".").partition(" ")
            is_number = rest[:1].isdigit() and roster.leading(rest) is None
            names_a_player = is_number and roster.find(keyword) is not None
            if keyword not in (*keywords, "over") or names_a_player:
                pieces.append(part)
            elif keyword in self._clauses:
                raise bad_position(Message("the position has {word!r} twice", word=keyword))
            else:
                self._clauses[keyword] = rest
        self.pieces = ";".join(pieces)

    def text(self, keyword: str) -> str | None:
        return self._clauses.get(keyword)

    def has(self, keyword: str) -> bool:
        """For a clause of one word."""
        if self._clauses.get(keyword):
            raise bad_position(Message("nothing follows {word!r} in a position", word=keyword))
        return keyword in self._clauses

    def players(self, keyword: str) -> tuple[int, ...]:
        text = self._clauses.get(keyword)
        return () if text is None else tuple(sorted(set(map(self.named, text.split(",")))))

    def named(self, name: str) -> int:
        player = self.roster.find(name)
        if player is None:
            raise bad_position(self.roster.stranger(name))
        return player

    def numbers(self, keyword: str, most: int) -> dict[int, list[int]]:
        return self.roster.numbers({TAG: self._clauses.get(keyword, "")}, TAG, most)

    def placed(self, most: int, may_be_bare: bool = False) -> dict[int, list[int]]:
        """Each player's squares or tokens. A bare name stands for a player with none."""
        parts = self.pieces.split(",")
        if may_be_bare and most == 1:
            parts = [part for part in parts if self.roster.find(part) is None]
        return self.roster.numbers({TAG: ",".join(parts)}, TAG, most)

    def turn(self) -> int:
        return self.named(self._clauses["turn"]) if "turn" in self._clauses else 0

    def lost(self) -> tuple[int, ...]:
        turns_lost = self.numbers("lost", 1)
        lost = tuple(turns_lost.get(player, [0])[0] for player in range(len(self.roster)))
        if max(lost) > limits.PLIES:
            raise bad_position(Message("nobody loses over {most:,} turns", most=limits.PLIES))
        return lost


def listing(names: Sequence[str], values: Iterable[Iterable[object]]) -> str:
    """Each player with their values: `red 8 20, blue`."""
    pairs = zip(names, values, strict=True)
    return ", ".join(" ".join([name, *map(str, own)]) for name, own in pairs)


def players_clause(keyword: str, names: Sequence[str], players: Sequence[int]) -> list[str]:
    return [f"{keyword} {', '.join(names[player] for player in players)}"] if players else []


def turn_clause(names: Sequence[str], turn: int) -> list[str]:
    return [f"turn {names[turn]}"] if turn else []


def lost_clause(names: Sequence[str], counts: Sequence[int]) -> list[str]:
    lost = [f"{name} {count}" for name, count in zip(names, counts, strict=True) if count]
    return [f"lost {', '.join(lost)}"] if lost else []
