"""The order of play, with lost turns."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from attrs import frozen

Item = TypeVar("Item")


@frozen
class Turns:
    """The order of play: who is `next`, and how many `lost` turns each player has yet to miss."""

    next: int
    lost: tuple[int, ...]

    def take(self, is_playing: Callable[[int], bool] = lambda _: True) -> tuple[int, "Turns"]:
        """Returns the player to move, and the order after that turn. Someone must be playing."""
        player, lost = self.next, list(self.lost)
        for skipped in self.passed_over(is_playing):
            if is_playing(skipped):
                lost[skipped] -= 1
            player = (skipped + 1) % len(lost)
        return player, Turns((player + 1) % len(lost), tuple(lost))

    def passed_over(self, is_playing: Callable[[int], bool]) -> Iterator[int]:
        """Yields each player who is skipped, in order, before the next turn that is played."""
        player, lost = self.next, list(self.lost)
        while not is_playing(player) or lost[player]:
            yield player
            if is_playing(player):
                lost[player] -= 1
            player = (player + 1) % len(lost)

    def after_lost_turn(self, player: int) -> "Turns":
        """Returns the order after `player` has lost one more turn."""
        return Turns(self.next, replace_item(self.lost, player, self.lost[player] + 1))


def replace_item(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
