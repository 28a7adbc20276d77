"""The settings in which two rule books differ. Names, statements and sources are not settings."""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from referee.rules.book import RuleBook
from referee.rules.loading import FILLED_IN

# These keys describe a game or help to find it, and change no ruling.
_WORDS = ("name", "statement", "source", "articles", "rules", "options")
_CATALOGUE = ("order", "aliases", "game_type", "detected")
_LEFT_OUT = frozenset((*FILLED_IN, *_WORDS, *_CATALOGUE))


def find_changed_settings(a: RuleBook, b: RuleBook) -> dict[str, tuple[Any, Any]]:
    """Returns each dotted key that differs, with its two values. A missing value is None."""
    if a.engine != b.engine:
        return {"engine": (a.engine, b.engine)}
    # An option that only one book offers shows in the settings that it changes.
    shared = [key for key in a.chosen if key in b.chosen]
    first, second = (
        {"options": {key: book.chosen[key] for key in shared}, **_as_table(book)} for book in (a, b)
    )
    return dict(_find_changes((), first, second))


def _find_changes(path: tuple[str, ...], a: Any, b: Any) -> Iterator[tuple[str, tuple[Any, Any]]]:
    if isinstance(a, dict) and isinstance(b, dict):
        for key in a | b:
            yield from _find_changes((*path, key), a.get(key), b.get(key))
    elif a != b:
        yield ".".join(path), (a, b)


def _as_table(value: Any) -> Any:
    """Returns the value as plain tables and lists, without the keys that change no ruling."""
    if attrs.has(type(value)):
        fields = attrs.asdict(value, recurse=False)
        return {key: _as_table(part) for key, part in fields.items() if key not in _LEFT_OUT}
    if isinstance(value, Mapping):
        return {str(key): _as_table(part) for key, part in value.items()}
    return [_as_table(part) for part in value] if isinstance(value, tuple) else value
