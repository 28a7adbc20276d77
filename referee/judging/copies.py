"""Finds the copies among any number of records, which it keeps in a temporary database."""

import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby, takewhile
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from attrs import define

from referee.judging.identity import Conflict, Facts, Identity, are_versions, conflicts_between
from referee.model.errors import RefereeError

# A record is compared with at most this many others, which keeps the work linear.
_RIVALS = 64
_RIVAL_VERSIONS = 8
_FACTS = ", ".join(Facts._fields)
_TABLES = f"""
PRAGMA journal_mode = OFF;
PRAGMA temp_store = FILE;
PRAGMA cache_size = -20000;
CREATE TABLE records (
    id INTEGER PRIMARY KEY, digest, game, positions, plies, fullness, moves, {_FACTS}
);
CREATE TABLE completed (id INTEGER PRIMARY KEY, {_FACTS});
CREATE TABLE dropped (id INTEGER PRIMARY KEY, other INTEGER);
CREATE TABLE conflicts (id INTEGER, other INTEGER, what TEXT, PRIMARY KEY (id, other));
"""
# A site's many games between two players may have the same moves. Its ids keep copies together.
_FULLEST_FIRST = "positions DESC, r.game_id DESC, r.address DESC, fullness DESC, id"
_BY_PLAYERS = f"""
SELECT id, game, positions, plies, x'', {_FACTS} FROM records r
ORDER BY game, white, black, {_FULLEST_FIRST}
"""
_BY_MOVES = f"""
SELECT id, game, positions, plies, x'',
    {", ".join(f"coalesce(c.{f}, r.{f})" for f in Facts._fields)}
FROM records r LEFT JOIN completed c USING (id)
WHERE digest IN (SELECT digest FROM records GROUP BY 1 HAVING count(*) > 1)
    AND id NOT IN (SELECT id FROM dropped)
ORDER BY game, digest, {_FULLEST_FIRST}
"""
_BY_PAIRING = f"""
SELECT id, game, positions, plies, moves, {_FACTS} FROM records
WHERE white != '' AND black != '' AND id NOT IN (SELECT id FROM dropped)
    AND (white, black) IN (SELECT white, black FROM records GROUP BY 1, 2 HAVING count(*) > 1)
ORDER BY game, white, black, round, day, game_id, address, positions
"""
_PLAYERS = attrgetter("identity.game", "identity.facts.white", "identity.facts.black")


class Link(NamedTuple):
    """Two records, by their numbers. With no `conflicts`, `number` is a lesser copy of `other`."""

    number: int
    other: int
    conflicts: tuple[Conflict, ...] = ()


@define
class _Stored:
    number: int
    identity: Identity


class CopyFinder:
    """Collects all the records, and then finds the copies among them in bounded memory.

    Its methods raise `RefereeError` if there is no room for the temporary database.
    """

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript(_TABLES)

    def close(self) -> None:
        self._db.close()

    def add(self, number: int, identity: Identity) -> None:
        game, positions, plies, facts, fullness, moves = identity
        row = number, crc32(positions), game, positions, plies, fullness, moves, *facts
        with report_full_disk():
            self._db.execute(f"INSERT INTO records VALUES ({_placeholders(row)})", row)

    def find(self) -> None:
        """Compares the records. Call it once, before `copies` and `disagreements`."""
        with report_full_disk():
            self._compare_by_players()
            self._compare_by_moves()
            self._find_versions()

    def copies(self) -> Iterator[Link]:
        """Returns a link for each record that has a fuller copy, in order.

        The fuller record may itself be a copy of another.
        """
        return (Link(*row) for row in self._db.execute("SELECT * FROM dropped ORDER BY id"))

    def disagreements(self) -> Iterator[Link]:
        """Yields the records that are both kept although they may be one game, in order.

        They have the same moves or, with `Conflict.MOVES`, they are two versions of one pairing.
        """
        for number, other, what in self._db.execute("SELECT * FROM conflicts ORDER BY id, other"):
            yield Link(number, other, tuple(map(Conflict, what.split())))

    def _compare_by_players(self) -> None:
        """Drops the copies among the records with the same players.

        The order puts a record that is cut short just after those that go on from it.
        """
        for _, records in groupby(self._stored(_BY_PLAYERS), _PLAYERS):
            kept: deque[_Stored] = deque(maxlen=_RIVALS)
            for record in records:
                if not self._drop_if_copy(record, _find_continuations(record, kept)):
                    kept.appendleft(record)

    def _compare_by_moves(self) -> None:
        """Drops the copies in which a name is shortened or left out."""
        moves = attrgetter("identity.game", "identity.positions")
        for _, records in groupby(self._stored(_BY_MOVES), moves):
            kept: deque[_Stored] = deque(maxlen=_RIVALS)
            for record in records:
                if not self._drop_if_copy(record, kept):
                    kept.appendleft(record)

    def _find_versions(self) -> None:
        """Links the records of one pairing whose moves differ a little."""
        for _, records in groupby(self._stored(_BY_PAIRING), _PLAYERS):
            earlier: deque[_Stored] = deque(maxlen=_RIVAL_VERSIONS)
            for record in records:
                for rival in earlier:
                    if are_versions(record.identity, rival.identity):
                        link = *sorted([record.number, rival.number]), Conflict.MOVES.value
                        self._db.execute("INSERT OR IGNORE INTO conflicts VALUES (?, ?, ?)", link)
                earlier.appendleft(record)

    def _drop_if_copy(self, record: _Stored, rivals: Iterable[_Stored]) -> bool:
        """Drops the record if it copies a rival, and returns whether it does.

        Otherwise it stores the gravest conflict with a rival, if there is one.
        """
        sql, disputes = self._db.execute, []
        for rival in rivals:
            conflicts = conflicts_between(record.identity, rival.identity)
            if conflicts:
                disputes.append((*sorted([record.number, rival.number]), " ".join(conflicts)))
            elif conflicts is not None:
                sql("INSERT INTO dropped VALUES (?, ?)", [record.number, rival.number])
                if rival.identity.facts != record.identity.facts:
                    facts = rival.identity.facts.completed_by(record.identity.facts)
                    rival.identity = rival.identity._replace(facts=facts)
                    row = rival.number, *facts
                    sql(f"REPLACE INTO completed VALUES ({_placeholders(row)})", row)
                return True
        if disputes:
            # One link is enough. Two results for one game matter more than two games alike.
            gravest = min(disputes, key=lambda dispute: dispute[2] != Conflict.RESULT)
            sql("INSERT OR IGNORE INTO conflicts VALUES (?, ?, ?)", gravest)
        return False

    def _stored(self, sql: str) -> Iterator[_Stored]:
        for number, game, positions, plies, moves, *facts in self._db.execute(sql):
            yield _Stored(number, Identity(game, positions, plies, Facts(*facts), moves=moves))


def find_links(identities: Iterable[tuple[int, Identity]]) -> list[Link]:
    """Returns the copies and the disagreements among some numbered records."""
    with closing(CopyFinder()) as finder:
        for number, identity in identities:
            finder.add(number, identity)
        finder.find()
        return [*finder.copies(), *finder.disagreements()]


def group_links(links: Iterable[Link]) -> list[list[int]]:
    """Returns the groups of numbers that these links join, directly or not, all in order."""
    groups: dict[int, list[int]] = {}
    for link in links:
        one, other = (groups.setdefault(number, [number]) for number in link[:2])
        if one is not other:
            small, large = sorted((one, other), key=len)
            large += small
            groups.update(dict.fromkeys(small, large))
    return sorted(sorted(group) for number, group in groups.items() if number == group[0])


@contextmanager
def report_full_disk() -> Iterator[None]:
    """Turns a failure of a temporary database in the block into a `RefereeError` with advice."""
    try:
        yield
    except sqlite3.OperationalError as error:
        advice = "finding copies needs about twice the input's size in TMPDIR"
        raise RefereeError(
            f"cannot keep the games in a temporary file: {error}; {advice}"
        ) from None


def _find_continuations(record: _Stored, kept: Iterable[_Stored]) -> Iterator[_Stored]:
    positions = record.identity.positions
    return takewhile(lambda other: other.identity.positions.startswith(positions), kept)


def _placeholders(row: tuple[object, ...]) -> str:
    return ", ".join("?" * len(row))
