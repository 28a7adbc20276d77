"""Logged games that have the same start and moves."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, groupby, islice
from operator import itemgetter

from referee.judging.identity import Facts, are_copies
from referee.log.database import Log
from referee.log.queries import GAME_FIELDS, Filter, Row

# A game is compared with at most this many others, which keeps the work linear.
_RIVALS = 64
_SAID = itemgetter("white", "black", "players", "recorded_result")
_facts = lru_cache(maxsize=4096)(Facts.of)


def duplicates(log: Log, chosen: Filter) -> Iterator[Row]:
    """Legal games, each with the number of its `group`, and in `conflict` what it disagrees on."""
    where, values = chosen.where(log)
    counted = "newest_verdicts" if chosen.run is None else "verdicts"
    sql = f"""
        SELECT first AS "group", {GAME_FIELDS}
        FROM (
            SELECT moves_digest, min(id) AS first FROM {counted}
            WHERE moves_digest IS NOT NULL GROUP BY 1 HAVING count(*) > 1
        ) AS twice
        JOIN all_games g USING (moves_digest)
        WHERE {where} ORDER BY first, g.game, g.plies, g.id
    """
    numbers = count(1)
    for _, same in groupby(log.rows(sql, values), itemgetter("group", "game", "plies")):
        for group in _groups(list(same)):
            number = next(numbers)
            marks = _marks([facts for _, facts in group])
            for row, facts in group:
                row["group"], row["conflict"] = number, marks[facts]
                yield row


def _groups(rows: list[Row]) -> list[list[tuple[Row, Facts]]]:
    """Games with the same moves are one group, unless they are short and by different players."""
    games = [(row, _facts(*_SAID(row))) for row in rows]
    plies = rows[0]["plies"]
    groups: dict[tuple[str, str], list[tuple[Row, Facts]]] = {}
    for row, facts in games:
        key = facts.white, facts.black
        if key not in groups:
            rivals = islice(groups.items(), _RIVALS)
            fits = (k for k, group in rivals if are_copies(plies, facts.conflicts(group[0][1])))
            key = next(fits, key)
        groups.setdefault(key, []).append((row, facts))
    return [group for group in groups.values() if len(group) > 1]


def _marks(group: list[Facts]) -> dict[Facts, str | None]:
    marks: dict[Facts, str | None] = dict.fromkeys(group)
    rivals = list(islice(marks, _RIVALS))
    for facts in marks if len(marks) > 1 else ():
        found = {conflict for rival in rivals for conflict in facts.conflicts(rival)}
        marks[facts] = " ".join(sorted(found)) or None
    return marks
