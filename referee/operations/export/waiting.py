"""Holds games that cannot be written yet in a temporary database, so that memory stays flat."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Generic, TypeVar, cast

from referee.judging.copies import report_full_disk

Game = TypeVar("Game")


class WaitingGames(Generic[Game]):
    """Keeps games under their numbers, which count from 1."""

    def __init__(self) -> None:
        self.count = 0
        self._db = sqlite3.connect("")
        self._db.executescript(
            "PRAGMA journal_mode = OFF; CREATE TABLE games (id INTEGER PRIMARY KEY, game BLOB)"
        )

    def close(self) -> None:
        self._db.close()

    def add(self, game: Game) -> None:
        self.count += 1
        with report_full_disk():
            self._db.execute("INSERT INTO games VALUES (?, ?)", (self.count, pickle.dumps(game)))

    def get(self, number: int) -> Game:
        (data,) = self._db.execute("SELECT game FROM games WHERE id = ?", [number]).fetchone()
        return cast(Game, pickle.loads(data))

    def __iter__(self) -> Iterator[Game]:
        for (data,) in self._db.execute("SELECT game FROM games ORDER BY id"):
            yield pickle.loads(data)

    def clear(self) -> None:
        self._db.execute("DELETE FROM games")
        self.count = 0
