"""Keeps the fullest copy of each game. Games wait in a temporary database, so memory is flat."""

import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, takewhile
from operator import attrgetter
from typing import NamedTuple

from attrs import define

from referee.judging.identity import Conflict, Facts, are_copies
from referee.model.errors import RefereeError

# A record is compared with at most this many others, which keeps the work linear.
_RIVALS = 64
_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA temp_store = FILE;
PRAGMA cache_size = -20000;
CREATE TABLE texts (id INTEGER PRIMARY KEY, place TEXT, event TEXT, text TEXT);
CREATE TABLE games (
    id INTEGER PRIMARY KEY, kind TEXT, digest INTEGER, positions BLOB, plies INTEGER,
    white TEXT, black TEXT, result TEXT, fullness INTEGER
);
CREATE TABLE dropped (id INTEGER PRIMARY KEY);
CREATE TABLE absorbed (id INTEGER PRIMARY KEY, result TEXT);
CREATE TABLE conflicts (id INTEGER, other INTEGER, what TEXT, PRIMARY KEY (id, other));
"""
_BY_PLAYERS = """
SELECT id, kind, digest, positions, plies, white, black, result FROM games
ORDER BY kind, white, black, positions DESC, fullness DESC, id
"""
_BY_MOVES = """
SELECT id, kind, digest, positions, plies, white, black, coalesce(a.result, g.result)
FROM games g LEFT JOIN absorbed a USING (id)
WHERE digest IN (SELECT digest FROM games GROUP BY 1 HAVING count(*) > 1)
    AND id NOT IN (SELECT id FROM dropped)
ORDER BY kind, digest, positions, fullness DESC, id
"""


class Identity(NamedTuple):
    """Only games of one `kind` can be copies. A game that is cut short has the start of the
    other's `positions`, which has a hash of each. Of copies of equal length, the one with the
    greater `fullness` is kept."""

    kind: str
    digest: int
    positions: bytes
    plies: int
    white: str
    black: str
    result: str
    fullness: int


class Disagreement(NamedTuple):
    place: str
    other_place: str
    conflicts: list[Conflict]


@define
class _Stored:
    id: int
    kind: str
    digest: int
    positions: bytes
    plies: int
    facts: Facts


class Copies:
    """Takes every game, and only then can tell which to keep."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript(_TABLES)
        self._count = 0

    def close(self) -> None:
        self._db.close()

    def add(self, identity: Identity, place: str, event: str, text: str) -> None:
        self._count += 1
        with _room():
            sql = self._db.execute
            sql("INSERT INTO texts VALUES (?, ?, ?, ?)", (self._count, place, event, text))
            sql("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (self._count, *identity))

    def sifted(self) -> Iterator[tuple[str, str, bool]]:
        """Each game's event and text, in the order given, and whether it is kept."""
        with _room():
            self._drop_copies_by_the_same_players()
            self._drop_copies_with_the_same_moves()
            yield from self._db.execute(
                "SELECT event, text, id NOT IN (SELECT id FROM dropped) FROM texts ORDER BY id"
            )

    def disagreements(self) -> Iterator[Disagreement]:
        """After `sifted`: the copies that were both kept, because they contradict each other."""
        for place, other_place, what in self._db.execute(
            "SELECT one.place, two.place, what FROM conflicts c JOIN texts one ON one.id = c.id"
            " JOIN texts two ON two.id = c.other ORDER BY c.id, c.other"
        ):
            yield Disagreement(place, other_place, [Conflict(word) for word in what.split()])

    def _drop_copies_by_the_same_players(self) -> None:
        """In this order, a game that is cut short comes just after those that go on from it."""
        stored = self._stored(_BY_PLAYERS)
        for (_, white, black), games in groupby(
            stored, attrgetter("kind", "facts.white", "facts.black")
        ):
            kept: deque[_Stored] = deque(maxlen=_RIVALS)
            for game in games:
                if not self._merge(game, _going_on_from(game, kept, bool(white and black))):
                    kept.appendleft(game)

    def _drop_copies_with_the_same_moves(self) -> None:
        for _, games in groupby(self._stored(_BY_MOVES), attrgetter("kind", "digest", "positions")):
            kept: list[_Stored] = []
            for game in games:
                if not self._merge(game, kept) and len(kept) < _RIVALS:
                    kept.append(game)

    def _merge(self, game: _Stored, rivals: Iterable[_Stored]) -> bool:
        """Drops the game if one of the rivals is a copy that it does not contradict."""
        sql, disputed = self._db.execute, None
        for rival in rivals:
            conflicts = game.facts.conflicts(rival.facts)
            if not conflicts:
                # A third copy must agree with both.
                rival.facts = rival.facts.completed_by(game.facts)
                sql("INSERT INTO dropped VALUES (?)", [game.id])
                sql("REPLACE INTO absorbed VALUES (?, ?)", [rival.id, rival.facts.result])
                return True
            if disputed is None and are_copies(game.plies, conflicts):
                disputed = (*sorted([game.id, rival.id]), " ".join(conflicts))
        if disputed is not None:
            sql("INSERT OR IGNORE INTO conflicts VALUES (?, ?, ?)", disputed)
        return False

    def _stored(self, sql: str) -> Iterator[_Stored]:
        for number, kind, digest, positions, plies, *facts in self._db.execute(sql):
            yield _Stored(number, kind, digest, positions, plies, Facts(*facts))


def _going_on_from(game: _Stored, kept: Iterable[_Stored], is_named: bool) -> Iterator[_Stored]:
    """Without the players' names, a shorter game is no copy of a longer one."""
    if is_named:
        return takewhile(lambda other: other.positions.startswith(game.positions), kept)
    return takewhile(lambda other: other.positions == game.positions, kept)


@contextmanager
def _room() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        advice = "--unique needs about twice the input's size in TMPDIR"
        raise RefereeError(
            f"cannot keep the games in a temporary file: {error}; {advice}"
        ) from None
