"""How one horse goes round a dada track."""

from referee.games.dada.book import Book, track_parts
from referee.games.dada.state import Field, Herds
from referee.games.dice import counted_back
from referee.games.turns import replaced


class Track:
    def __init__(self, book: Book, field: Field) -> None:
        self.length = field.track
        self.last = field.track + book.numbered_squares
        stretch = field.track // track_parts(field.players)
        self.starts = [player * stretch for player in range(field.players)]
        self._bumps_own = book.chosen["own-horse"] == "bumped"

    def spot(self, player: int, square: int) -> tuple[int, int]:
        """A square's identity, which is the same from every player's start."""
        if square > self.length:
            return player, square
        return -1, (self.starts[player] + square - 1) % self.length

    def target(self, herd: tuple[int, ...]) -> int:
        """Where the herd's next horse must end."""
        target = self.last
        while target in herd:
            target -= 1
        return target

    def _occupant(self, herds: Herds, player: int, square: int) -> tuple[int, int] | None:
        if square > self.length:
            return (player, square) if square in herds[player] else None
        for owner, herd in enumerate(herds):
            counted = (square - 1 + self.starts[player] - self.starts[owner]) % self.length + 1
            if counted in herd:
                return owner, counted
        return None

    def walk(self, herds: Herds, player: int, start: int, pips: int) -> tuple[list[int], int]:
        """The squares counted, and how many of them the horse really goes."""
        target = self.target(herds[player])
        path = [counted_back(start + step, target) for step in range(1, pips + 1)]
        for gone, square in enumerate(path):
            if square < 1:
                return path[:gone], gone
            other = None if square == start else self._occupant(herds, player, square)
            if other is not None:
                bumps = gone == pips - 1 and (other[0] != player or self._bumps_own)
                return path, pips if bumps else gone
        return path, pips

    def rest(self, herds: Herds, player: int, start: int, pips: int) -> int:
        path, gone = self.walk(herds, player, start, pips)
        return path[gone - 1] if gone else start

    def moved(self, herds: Herds, player: int, start: int, end: int) -> Herds:
        """The herds after a horse has gone to `end`, and bumped any that stood there."""
        herds = replaced(herds, player, tuple(horse for horse in herds[player] if horse != start))
        bumped = self._occupant(herds, player, end)
        if bumped is not None:
            owner, square = bumped
            herds = replaced(herds, owner, tuple(h for h in herds[owner] if h != square))
        return replaced(herds, player, tuple(sorted((*herds[player], end))))
