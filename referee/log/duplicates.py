"""Logged games that have the same start and moves."""

from collections.abc import Iterator
from itertools import count, groupby
from operator import itemgetter

from referee.judging.copies import Conflict, Facts, are_copies
from referee.log.database import Log
from referee.log.filters import Filter
from referee.log.queries import LISTED, Row

# A game is held against no more than so many others, which keeps the work linear.
_RIVALS = 64


def duplicates(log: Log, chosen: Filter) -> Iterator[Row]:
    """Legal games, each with the number of its `group`, and in `conflict` what it disagrees on."""
    where, values = chosen.where(log)
    counted = "newest_verdicts" if chosen.run is None else "verdicts"
    sql = f"""
        SELECT {LISTED}, g.moves_digest
        FROM (
            SELECT moves_digest, min(id) AS first FROM {counted}
            WHERE moves_digest IS NOT NULL GROUP BY 1 HAVING count(*) > 1
        ) AS twice
        JOIN verdicts v USING (moves_digest) JOIN all_games g ON g.id = v.id
        WHERE {where} ORDER BY first, g.game, g.plies, g.id
    """
    numbers = count(1)
    for _, same in groupby(log.rows(sql, values), itemgetter("moves_digest", "game", "plies")):
        for group in _groups(list(same)):
            number = next(numbers)
            rivals = list(dict.fromkeys(facts for _, facts in group))[:_RIVALS]
            for row, facts in group:
                found = {conflict for rival in rivals for conflict in facts.conflicts(rival)}
                conflict = " ".join(word for word in Conflict if word in found)
                del row["moves_digest"]
                yield {"group": number, **row, "conflict": conflict or None}


def _groups(rows: list[Row]) -> list[list[tuple[Row, Facts]]]:
    """Games with the same moves are one group, unless they are short and by different players."""
    groups: dict[Facts, list[tuple[Row, Facts]]] = {}
    rivals: list[Facts] = []
    for row in rows:
        facts = Facts.of(row["white"], row["black"], row["players"], row["recorded_result"])
        players = Facts(facts.white, facts.black, "")
        fits = (rival for rival in rivals if are_copies(row["plies"], players.conflicts(rival)))
        key = players if players in groups else next(fits, players)
        if key not in groups and len(rivals) < _RIVALS:
            rivals.append(key)
        groups.setdefault(key, []).append((row, facts))
    return [group for group in groups.values() if len(group) > 1]
