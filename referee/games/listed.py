"""What the games written as move lists share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from attrs import frozen

from referee.games.protocol import End, Foul, Objection, Ply
from referee.model import limits
from referee.model.errors import Unreadable
from referee.notation.movelist import Entry
from referee.notation.roster import Roster
from referee.rules.book import RuleBook

State = TypeVar("State")
Event = TypeVar("Event")
FACES = range(1, 7)


class ListGame(ABC, Generic[State, Event]):
    start: State

    def __init__(self, book: RuleBook, tags: Mapping[str, str]) -> None:
        self.book = book
        fewest, *most = book.spec["players"]
        self.roster = Roster(tags, book.id, fewest, most[0] if most else limits.PLAYERS)
        self.players = self.roster.names

    @abstractmethod
    def read(self, entry: Entry) -> Event: ...

    @abstractmethod
    def move(self, state: State, event: Event) -> State:
        """`play`, in a game that is not over."""

    @abstractmethod
    def end(self, state: State) -> End | None: ...

    @abstractmethod
    def mover(self, state: State) -> str | None: ...

    @abstractmethod
    def position(self, state: State) -> str: ...

    @abstractmethod
    def choices(self, state: State) -> list[str]:
        """`legal`, in a game that is not over."""

    def play(self, state: State, event: Event) -> State:
        end = self.end(state)
        if end is not None:
            raise Foul("game-over", f"the game was already over: {end.detail}")
        return self.move(state, event)

    def legal(self, state: State) -> list[str]:
        return [] if self.end(state) else self.choices(state)

    def notes(self, ply: Ply) -> list[Objection]:
        """What is worth saying of a legal move."""
        return []

    def require_turn(self, player: int, mover: int, why: str = "") -> None:
        if player != mover:
            message = f"it is {self.players[mover]}'s turn, not {self.players[player]}'s"
            raise Foul("wrong-turn", f"{message} ({why})" if why else message)

    def require_unfinished(self) -> None:
        end = self.end(self.start)
        if end is not None:
            raise bad_position(f"the game is already over: {end.detail}")

    def win(self, player: int, detail: str) -> End:
        return End("win", self.players[player], "win", detail=f"{self.players[player]} {detail}")


@frozen
class Turns:
    """Who is next in the order, and how many turns each player has lost and not yet missed."""

    next: int
    lost: tuple[int, ...]

    def take(self, is_playing: Callable[[int], bool] = lambda _: True) -> tuple[int, "Turns"]:
        """The player to move, and the order after that turn. Someone must be playing."""
        player, lost = self.next, list(self.lost)
        while not is_playing(player) or lost[player]:
            lost[player] -= is_playing(player)
            player = (player + 1) % len(lost)
        return player, Turns((player + 1) % len(lost), tuple(lost))

    def losing(self, player: int) -> "Turns":
        return Turns(self.next, replaced(self.lost, player, self.lost[player] + 1))


Item = TypeVar("Item")


def replaced(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])


def counted_back(square: int, target: int) -> int:
    return square if square <= target else 2 * target - square


def require_dice(dice: Sequence[int]) -> None:
    for die in dice:
        if die not in FACES:
            raise Foul("bad-die", f"a die shows 1 to 6, not {die}")


def bad_position(message: str, tag: str = "Position") -> Unreadable:
    return Unreadable("bad-position", message, tag=tag)
