"""Which logged games a question is about."""

import os
from datetime import date
from typing import Any, Self

from attrs import asdict, frozen

from referee.judging.copies import result_key
from referee.judging.selection import Selection
from referee.log.database import LARGEST_ID, Log
from referee.model.dates import read_date

_DATE = "coalesce(nullif(g.date, ''), json_extract(g.tags, '$.UTCDate'))"
_CLAUSES = {
    "run": "g.run = :run",
    "index": 'g."index" = :index',
    "status": "g.status = :status",
    "game": "g.game = :game",
    "min_plies": "g.plies >= :min_plies",
    "result": "result_key(coalesce(g.result, g.recorded_result)) = :result",
    "rule": "g.id IN (SELECT verdict FROM finding_log WHERE rule = :rule)",
    "file": "(instr(g.file, :file) OR instr(g.location, :file) OR g.location = :location)",
    "event": "mentions(g.event, :event)",
    "since": f"earliest({_DATE}) >= :since",
    "until": f"latest({_DATE}) <= :until",
    "player": "(mentions(g.white, :player) OR mentions(g.black, :player)"
    " OR mentions(g.players, :player))",
}


@frozen
class Filter:
    """It has the fields of a `Selection`, and means the same by them.

    With `run`, verdicts count that newer ones have replaced.
    """

    player: str | None = None
    event: str | None = None
    status: str | None = None
    rule: str | None = None
    file: str | None = None
    game: str | None = None
    run: int | None = None
    index: int | None = None
    since: date | None = None
    until: date | None = None
    result: str | None = None
    min_plies: int = 0

    @classmethod
    def of(cls, selection: Selection, **others: Any) -> Self:
        return cls(**asdict(selection), **others)

    def where(self, log: Log) -> tuple[str, dict[str, Any]]:
        """A condition on the row `g` of `all_games` in this log, and its values."""
        values = {key: _bound(value) for key, value in asdict(self).items() if value is not None}
        used = [clause for key, clause in _CLAUSES.items() if key in values]
        if self.run is None:
            used.append("g.is_newest")
        log.offer("result_key", result_key)
        log.offer("earliest", lambda written: _bound(read_date(written).earliest))
        log.offer("latest", lambda written: _bound(read_date(written).latest))
        return " AND ".join(used), values | {"location": os.path.abspath(self.file or "")}


def _bound(value: object) -> object:
    if isinstance(value, int):
        return max(-1, min(value, LARGEST_ID))
    return value.isoformat() if isinstance(value, date) else value
