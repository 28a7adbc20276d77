"""Settles a date such as `11.07.2007` by the order that the other dates of its file show.

Only dates with the same separator are evidence, because a file may be joined from several sources.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from referee.model.dates import DateOrder, read_in_each_order
from referee.model.patterns import pattern
from referee.notation.files.records import Record
from referee.notation.header import Header
from referee.report.pdn.tags import DATE_TAGS, keep_original

# Most records have no date with the year last, and this spares reading their tags again.
_YEAR_LAST = pattern(r'" *[0-9?]{1,2}\W{1,3}[0-9?]{1,2}\W{1,3}\d{4}')


class DateEvidence:
    """The orders that the dates of one file show."""

    def __init__(self) -> None:
        self._orders: dict[str, set[DateOrder]] = defaultdict(set)

    def add_date(self, written: str) -> None:
        readings = read_in_each_order(written)
        if readings is not None and len(readings.dates) == 1:
            self._orders[readings.separator].update(readings.dates)

    def add_records(self, records: Iterable[Record]) -> None:
        for record in records:
            if _YEAR_LAST.search(record.text):
                tags = Header(record.text).tags
                for name in DATE_TAGS:
                    self.add_date(tags.get(name, ""))

    def order_of(self, separator: str) -> DateOrder | None:
        """Returns the order of the dates with this separator. None if they show none, or both."""
        orders = self._orders[separator]
        return next(iter(orders)) if len(orders) == 1 else None


def open_separator(tags: Mapping[str, str]) -> str | None:
    """Returns the separator of the game's first date that depends on the order, if it has one."""
    for name in DATE_TAGS:
        readings = read_in_each_order(tags[name]) if name in tags else None
        if readings is not None and len(set(readings.dates.values())) > 1:
            return readings.separator
    return None


def with_dates_in_order(tags: dict[str, str], order: DateOrder) -> dict[str, str]:
    """Returns the tags with their open dates read in this order. The written ones are kept."""
    dated, separator = dict(tags), open_separator(tags)
    for name in DATE_TAGS:
        readings = read_in_each_order(tags.get(name, ""))
        if readings is not None and open_separator({name: tags[name]}) == separator:
            dated[name] = readings.dates[order].pdn()
            keep_original(dated, name, tags[name])
    return dated
