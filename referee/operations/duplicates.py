"""`log duplicates`: the logged games that are copies, or that have the same moves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter, itemgetter

import orjson
from attrs import evolve

from referee.judging.copies import Link, find_links, group_links
from referee.judging.identity import Conflict, Facts, Identity, fullness, identity_of
from referee.log.queries import GAME_COLUMNS, Filter, Queries, Row
from referee.model.kinds import Status
from referee.model.names import name_key

_COLUMNS = (*GAME_COLUMNS, "moves_digest", "tags")
_STATED = itemgetter("tags", "white", "black", "recorded_result")
# Each function returns a fact that tells occasions apart, or nothing if the record lacks it.
_OCCASIONS: tuple[Callable[[Facts], str], ...] = (
    lambda facts: facts.round.partition(".")[0],
    *map(attrgetter, ("day", "game_id", "address")),
)


def list_duplicates(queries: Queries, chosen: Filter) -> Iterator[Row]:
    """Yields a row for each legal game that is a copy of another, or has the same moves.

    A row has the number of its `group`, and in `conflict` what the game disagrees on with others.
    """
    rows, facts = {}, {}
    read_facts = cache(_read_facts)
    for row in queries.games_by_id(_list_candidates(queries, chosen), _COLUMNS):
        rows[row["id"]] = row
        facts[row["id"]] = read_facts(*_STATED(row))
    links = _find_links(queries, rows, facts)
    conflicts = _collect_conflicts(links)
    for group, numbers in enumerate(group_links(links), 1):
        for number in numbers:
            row = rows[number]
            del row["moves_digest"], row["tags"]
            conflict = " ".join(sorted(conflicts.get(number, ()))) or None
            yield {"group": group, **row, "conflict": conflict}


def _collect_conflicts(links: list[Link]) -> dict[int, set[Conflict]]:
    """Returns what each game disagrees on with others. Its copies disagree on the same."""
    conflicts: dict[int, set[Conflict]] = defaultdict(set)
    for link in filter(attrgetter("conflicts"), links):
        conflicts[link.number].update(link.conflicts)
        conflicts[link.other].update(link.conflicts)
    for copies in group_links(link for link in links if conflicts and not link.conflicts):
        conflicts.update(dict.fromkeys(copies, set().union(*(conflicts[n] for n in copies))))
    return conflicts


def _list_candidates(queries: Queries, chosen: Filter) -> list[int]:
    """Returns the ids of the games that have the same moves, or players, as another.

    Games with the same players count only if they differ in length.
    """
    columns = "id", "moves_digest", "plies", "white", "black", "players"
    games = queries.list_values(evolve(chosen, status=Status.LEGAL), columns)
    digests = Counter(map(itemgetter(1), games))
    meetings = [
        (name_key(white), name_key(black)) if white or black else (name_key(players),) * 2
        for _, _, _, white, black, players in games
    ]
    first_plies: dict[tuple[str, ...], int] = {}
    varied = {
        pair
        for game, pair in zip(games, meetings, strict=True)
        if first_plies.setdefault(pair, game[2]) != game[2] and all(pair)
    }
    paired = zip(games, meetings, strict=True)
    return sorted(game[0] for game, pair in paired if digests[game[1]] > 1 or pair in varied)


def _read_facts(tags: str, white: str | None, black: str | None, result: str | None) -> Facts:
    return Facts.of(orjson.loads(tags), white, black, result)


def _find_links(queries: Queries, rows: dict[int, Row], facts: dict[int, Facts]) -> list[Link]:
    """Returns the copies and disagreements. Of equal games, only the first need be compared."""
    firsts: dict[tuple[str, int, Facts], int] = {}
    repeats = []
    for number, row in rows.items():
        first = firsts.setdefault((row["game"], row["moves_digest"], facts[number]), number)
        if first != number:
            repeats.append(Link(number, first))
    distinct = {number: rows[number] for number in firsts.values()}
    return repeats + find_links(_identify_games(queries, distinct, facts))


def _identify_games(
    queries: Queries, rows: dict[int, Row], facts: dict[int, Facts]
) -> Iterator[tuple[int, Identity]]:
    """Yields the id and identity of each game that may be linked to another.

    Replaying is slow, so only the games that may be cut short are replayed.
    """
    digests = Counter(row["moves_digest"] for row in rows.values())
    replayed: dict[int, bytes] = {}
    for number in _find_uneven_games(rows, facts):
        if rows[number]["moves_digest"] not in replayed:
            game = queries.submission(number)
            if identity := identity_of(game.replayed(in_full=False)):
                replayed[rows[number]["moves_digest"]] = identity.positions
    for number, row in rows.items():
        digest = row["moves_digest"]
        if digest in replayed or digests[digest] > 1:
            # Where only equal moves matter, their digest stands for the positions.
            positions = replayed.get(digest) or digest.to_bytes(8, "big")
            said = facts[number]
            yield number, Identity(row["game"], positions, row["plies"], said, fullness(said))


def _find_uneven_games(rows: dict[int, Row], facts: dict[int, Facts]) -> Iterator[int]:
    """Returns the ids of the games that may be a shorter or longer record of another.

    The other has the same players and a different length, and may be of the same occasion.
    """
    meetings: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number in rows:
        said = facts[number]
        if said.white and said.black:
            meetings[said.white, said.black].append(number)
    groups = list(meetings.values())
    for occasion in _OCCASIONS:
        parts: dict[tuple[int, str], list[int]] = defaultdict(list)
        for place, group in enumerate(groups):
            is_always_given = all(occasion(facts[number]) for number in group)
            for number in group:
                parts[place, occasion(facts[number]) if is_always_given else ""].append(number)
        groups = [part for part in parts.values() if len({rows[n]["plies"] for n in part}) > 1]
    return (number for group in groups for number in group)
