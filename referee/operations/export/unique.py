"""`--unique`: holds the games back until it is known which are copies or versions of others."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.judging.copies import CopyFinder, Link, group_links
from referee.judging.identity import Conflict
from referee.model.messages import and_list
from referee.operations.export.task import ExportedGame
from referee.operations.export.waiting import WaitingGames


class Sifted(NamedTuple):
    """One game, once its copies are known. A `dispute` says why it cannot be published."""

    game: ExportedGame
    is_copy: bool = False
    dispute: str = ""


class UniqueGames:
    """Collects every legal game, and then says which to keep.

    Two versions of one pairing are disputed. With `strict`, so are copies with different results.
    """

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._disputing = {Conflict.MOVES, Conflict.RESULT} if strict else {Conflict.MOVES}
        self._finder = CopyFinder()
        self._games = WaitingGames[ExportedGame]()
        self._ruled: set[int] = set()
        self._links: list[Link] = []

    def close(self) -> None:
        self._finder.close()
        self._games.close()

    def add(self, game: ExportedGame) -> None:
        assert game.identity is not None
        self._games.add(game._replace(identity=None))
        # A copy that would be rejected for its warning gives way to one that is as long.
        is_last_choice = self._strict and game.doubts and not game.is_ruled
        identity = game.identity._replace(fullness=-1) if is_last_choice else game.identity
        self._finder.add(self._games.count, identity)
        if game.is_ruled:
            self._ruled.add(self._games.count)

    def sift(self) -> Iterator[Sifted]:
        """Yields the games in order, except that the disputed ones come last, side by side."""
        self._finder.find()
        # A longer copy must not take the place of the record that has the ruling.
        overruled = [
            link._replace(conflicts=(Conflict.RESULT,))
            for link in (self._finder.copies() if self._ruled else ())
            if link.number in self._ruled and link.other not in self._ruled
        ]
        self._links = [*self._finder.disagreements(), *overruled]
        disputes = group_links(link for link in self._links if self._is_dispute(link))
        disputed = {number for group in disputes for number in group}
        spared = {link.number for link in overruled}
        copies = (link.number for link in self._finder.copies() if link.number not in spared)
        next_copy = next(copies, None)
        for number, game in enumerate(self._games, 1):
            if number not in disputed:
                yield Sifted(game, is_copy=number == next_copy)
            if number == next_copy:
                next_copy = next(copies, None)
        for group in disputes:
            games = list(map(self._games.get, group))
            dispute = f"{and_list([game.place for game in games[:5]])} are versions of one game"
            yield from (Sifted(game, dispute=dispute) for game in games)

    def disagreements(self) -> Iterator[tuple[str, tuple[Conflict, ...]]]:
        """After `sift`, yields a sentence on each two games that may be one, and its conflicts."""
        for link in self._links:
            why = f"have the same moves, but disagree on the {and_list(link.conflicts)}"
            if Conflict.MOVES in link.conflicts:
                why = "are one pairing, but their moves differ"
            elif Conflict.OCCASION in link.conflicts:
                why = "have the same moves, but are of two occasions"
            one, other = (self._games.get(number).place for number in link[:2])
            if self._is_dispute(link):
                yield f"{one} and {other} {why}; neither is exported", ()
            else:
                yield f"{one} and {other} {why}; both are kept", link.conflicts

    def _is_dispute(self, link: Link) -> bool:
        return Conflict.PLAYERS not in link.conflicts and not self._disputing.isdisjoint(
            link.conflicts
        )
