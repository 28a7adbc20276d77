"""Dates as archives write them, and what is certain about each."""

from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from attrs import evolve, frozen

from referee.model.kinds import Kind
from referee.model.patterns import pattern

_LONGEST = 80
# The start of each month's name in English, French, Dutch, German and Russian.
_MONTHS = (
    "jan|янв",
    "feb|f[eé]v|фев",
    "mar|maa|mrt|mär|мар",
    "apr|avr|апр",
    "may|mai|mei|ма[йя]",
    "jun|juin|июн",
    "jul|juil|июл",
    "aug|ao[uû]|авг",
    "sep|сен",
    "oct|okt|окт",
    "nov|ноя",
    "d[eé]c|dez|дек",
)
_MONTH = pattern(rf"(?:{'|'.join(f'({names})' for names in _MONTHS)})[^\W\d]{{0,6}}")
_TIME = pattern(r"[t ,]\s?\d\d?:\d\d.*")
_COMPACT = pattern(r"(\d{4})(\d\d)(\d\d)")
_ORDINAL = pattern(r"(?<=\d)(?:st|nd|rd|th|er|\s?г)\b")
_YEAR_LAST = pattern(r"([0-9?]{1,2}) ?([^\w?]) ?([0-9?]{1,2})[^\w?]{1,3}([0-9]{4})\W?")
_FIELD = pattern(r"[0-9?]+|[^\W\d_]+")


@frozen
class Date:
    """A date of which parts may be unknown, and are then None.

    The game was played between `earliest` and `latest`, if those are known. `is_whole` is false if
    the text says more than `pdn()` can, and so is worth keeping.
    """

    year: int | None = None
    month: int | None = None
    day: int | None = None
    earliest: date | None = None
    latest: date | None = None
    is_whole: bool = True
    is_impossible: bool = False

    def pdn(self) -> str:
        """Returns the date as `YYYY.MM.DD`, with `?` for what is not known."""
        parts = ((self.year, 4), (self.month, 2), (self.day, 2))
        return ".".join("?" * size if n is None else f"{n:0{size}}" for n, size in parts)

    def is_within(self, since: date | None, until: date | None) -> bool:
        """Returns whether the date is certainly in this period, both ends included."""
        if self.earliest is None or self.latest is None:
            return since is None and until is None
        return (since or date.min) <= self.earliest and self.latest <= (until or date.max)


_NOT_UNDERSTOOD = Date(is_whole=False)


@lru_cache(maxsize=16_384)
def read_date(written: str | None) -> Date:
    """Returns what is certain in a written date or range of dates. No text raises an error.

    `03.04.1999` may be in March or April, so only its year is certain.
    """
    if len(written or "") > _LONGEST:
        return _NOT_UNDERSTOOD
    text, times = _TIME.subn("", (written or "").strip().lower())
    if compact := _COMPACT.fullmatch(text):
        text = ".".join(compact.groups())
    fields = _FIELD.findall(_ORDINAL.sub("", text))
    years = [place for place, field in enumerate(fields) if _is_year(field)]
    if len(years) == 2:
        middle = years[1] if years[0] == 0 else years[0] + 1
        return _span_dates(_read_one_date(fields[:middle]), _read_one_date(fields[middle:]))
    found = _read_one_date(fields)
    return evolve(found, is_whole=False) if times else found


class DateOrder(Kind):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


class Readings(NamedTuple):
    """What a date such as `11.07.2007` is in each order in which it is possible."""

    separator: str
    dates: dict[DateOrder, Date]


@lru_cache(maxsize=16_384)
def read_in_each_order(written: str) -> Readings | None:
    """Returns the readings of a date that is two numbers and then a year. None for any other."""
    found = _YEAR_LAST.fullmatch(_TIME.sub("", written[:_LONGEST].strip().lower()))
    if found is None:
        return None
    first, separator, second, year = found.groups()
    dates = {
        DateOrder.DAY_FIRST: _build_date(year, second, first),
        DateOrder.MONTH_FIRST: _build_date(year, first, second),
    }
    return Readings(separator, {order: d for order, d in dates.items() if not d.is_impossible})


def _is_year(field: str) -> bool:
    return len(field) == 4 and not field.strip("0123456789?")


def _read_one_date(fields: list[str]) -> Date:
    if not "".join(fields).strip("?0"):
        return Date()
    years = [field for field in fields if _is_year(field)]
    if len(years) != 1:
        return _NOT_UNDERSTOOD
    year, rest = years[0], [field for field in fields if field != years[0]]
    names = [field for field in rest if field.isalpha()]
    numbers = [field for field in rest if not field.isalpha()]
    month = _MONTH.fullmatch(names[0]) if len(names) == 1 else None
    if month is not None and len(numbers) <= 1:
        found = _build_date(year, str(month.lastindex), *numbers)
    elif names or len(numbers) > 2 or any(len(number) > 2 for number in numbers):
        found = evolve(_build_date(year), is_whole=False)
    elif fields[0] == year and len(numbers) == 1 and _is_season(year, numbers[0]):
        found = _span_dates(_build_date(year), _build_date(str(int(year) + 1)))
    elif fields[0] == year or len(numbers) < 2:
        found = _build_date(year, *numbers)
    else:
        orders = {_build_date(year, *numbers), _build_date(year, *reversed(numbers))}
        possible = [order for order in orders if not order.is_impossible] or [*orders]
        found = possible[0] if len(possible) == 1 else _span_dates(*possible)
    return found


def _is_season(year: str, rest: str) -> bool:
    """Returns whether `rest` is the next year, as in `1998/99`."""
    return year.isdecimal() and rest.isdecimal() and 12 < int(rest) == (int(year) + 1) % 100


def _build_date(*fields: str) -> Date:
    """Returns the date with this year and, if they are given, month and day."""
    year, month, day, *_ = (*(None if "?" in f else int(f) or None for f in fields), None, None)
    is_whole = all("?" not in field or not field.strip("?") for field in fields)
    try:
        # With no year, a leap year stands in, so that 29 February is possible.
        first = date(year or 2000, month or 1, day or 1)
    except ValueError:
        known = Date() if year is None else _build_date(str(year))
        return evolve(known, is_whole=False, is_impossible=True)
    if year is None:
        return Date(None, month, day, is_whole=is_whole)
    if month is None:
        return Date(year, None, day, date(year, 1, 1), date(year, 12, 31), is_whole)
    if day is not None:
        return Date(year, month, day, first, first, is_whole)
    last = date(year, 12, 31) if month == 12 else date(year, month + 1, 1) - timedelta(days=1)
    return Date(year, month, None, first, last, is_whole)


def _span_dates(one: Date, other: Date) -> Date:
    """Returns the date that has what two dates share, and runs from the first to the last."""
    year = one.year if one.year == other.year else None
    month = one.month if year and one.month == other.month else None
    day = one.day if month and one.day == other.day else None
    is_impossible = one.is_impossible or other.is_impossible
    if not (one.earliest and one.latest and other.earliest and other.latest):
        return Date(year, month, day, None, None, False, is_impossible)
    earliest, latest = min(one.earliest, other.earliest), max(one.latest, other.latest)
    return Date(year, month, day, earliest, latest, False, is_impossible)
