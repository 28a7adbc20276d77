"""`--unique`: games wait in a temporary database until it is known which are copies."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from referee.judging.copies import CopyFinder, temporary_room
from referee.judging.identity import Conflict, Identity


class Disagreement(NamedTuple):
    place: str
    other_place: str
    conflicts: tuple[Conflict, ...]


class WaitingGames:
    def __init__(self) -> None:
        self._finder = CopyFinder()
        self._db = sqlite3.connect("")
        self._db.executescript(
            "PRAGMA journal_mode = OFF;"
            "CREATE TABLE texts (id INTEGER PRIMARY KEY, place TEXT, event TEXT, text TEXT)"
        )
        self._count = 0

    def close(self) -> None:
        self._finder.close()
        self._db.close()

    def add(self, identity: Identity, place: str, event: str, text: str) -> None:
        self._count += 1
        self._finder.add(self._count, identity)
        with temporary_room():
            row = self._count, place, event, text
            self._db.execute("INSERT INTO texts VALUES (?, ?, ?, ?)", row)

    def sifted(self) -> Iterator[tuple[str, str, bool]]:
        """Each game's event and text, in the order given, and whether it is kept."""
        self._finder.find()
        copies = (link.number for link in self._finder.copies())
        next_copy = next(copies, None)
        for number, event, text in self._db.execute(
            "SELECT id, event, text FROM texts ORDER BY id"
        ):
            yield event, text, number != next_copy
            if number == next_copy:
                next_copy = next(copies, None)

    def disagreements(self) -> Iterator[Disagreement]:
        """After `sifted`: the games that are both kept although their moves are the same."""
        for number, other, conflicts in self._finder.disagreements():
            yield Disagreement(self._place(number), self._place(other), conflicts)

    def _place(self, number: int) -> str:
        return str(self._db.execute("SELECT place FROM texts WHERE id = ?", [number]).fetchone()[0])
