"""The conditions by which a search selects games: their tags, result and length."""

from collections.abc import Mapping
from datetime import date

from attrs import frozen

from referee.judging.identity import result_key
from referee.model.dates import read_date
from referee.model.errors import RefereeError
from referee.model.names import matches_query
from referee.notation.results import plain_result
from referee.rules.book import date_of

_PLAYER_TAGS = ("White", "Black", "Players", "P1", "P2")


@frozen(kw_only=True)
class Selection:
    """The conditions of a search. A game must meet all that are set. `result` is a `result_key`."""

    player: str | None = None
    event: str | None = None
    since: date | None = None
    until: date | None = None
    result: str | None = None
    min_plies: int = 0

    def takes_tags(self, tags: Mapping[str, str]) -> bool:
        """Returns whether a game with these tags has the event, the date and the player sought."""
        if self.event is not None and not matches_query(tags.get("Event"), self.event):
            return False
        if (self.since or self.until) and not (
            read_date(date_of(tags)).is_within(self.since, self.until)
        ):
            return False
        return self.player is None or any(
            matches_query(tags[tag], self.player) for tag in _PLAYER_TAGS if tag in tags
        )

    def takes_result(self, result: str | None) -> bool:
        return self.result is None or result_key(result) == self.result


def make_selection(
    player: str | None = None,
    event: str | None = None,
    since: str | None = None,
    until: str | None = None,
    result: str | None = None,
    min_plies: int = 0,
) -> Selection:
    """Returns the selection that the user typed.

    Raises `RefereeError` for a bad date or an empty period. A year or a month counts whole: from
    its first day for `since`, to its last for `until`.
    """
    first = None if since is None else _read_period(since)[0]
    last = None if until is None else _read_period(until)[1]
    if first and last and first > last:
        raise RefereeError(f"no date is both since {since} and until {until}")
    return Selection(
        player=player,
        event=event,
        since=first,
        until=last,
        result=None if result is None else result_key(plain_result(result)),
        min_plies=min_plies,
    )


def _read_period(text: str) -> tuple[date, date]:
    found = read_date(text)
    if found.earliest is None or found.latest is None or not found.is_whole:
        raise RefereeError(f"a date is written as 2024, 2024.08 or 2024.08.31, not {text!r}")
    return found.earliest, found.latest
