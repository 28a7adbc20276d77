"""Finds the rules that a user's book quotes from its parent, though it changes their traits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from referee.games.sampling import sampler_of
from referee.model.messages import and_list
from referee.rules.book import Rule, RuleBook
from referee.rules.catalogue import Table


def find_stale_rules(book: RuleBook) -> list[str]:
    """Returns a warning for each rule whose inherited statement predates a change to its traits.

    The options in force are checked, and so is each change of one option.
    """
    books = (book, *(other for _, _, other in book.other_options()))
    return list(dict.fromkeys(warning for each in books for warning in _warn_of_stale_rules(each)))


def _warn_of_stale_rules(book: RuleBook) -> Iterator[str]:
    layers = book.spec.layers[::-1]
    # The tables in the order in which they are merged: the files, and then the options' changes.
    steps = [(layer, layer.table) for layer in layers] + [
        (layer, layer.table.get("when", {}).get(f"{key}={value}", {}))
        for key, value in book.chosen.items()
        for layer in layers
    ]
    tables = [table for _, table in steps]
    keys: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for key, place, rule in _list_stated_keys(book):
        changed = _find_last_change(tables, key, _find_default(book, key))
        stated = _find_last_change(tables, f"{place}.{rule}.statement", None)
        layer, _ = steps[changed]
        if rule in book.rules and 0 <= stated < changed and not layer.is_shipped:
            keys[layer.file, place, rule].append(key)
    for (file, place, rule), changes in keys.items():
        quoted = book.rules[rule].statement
        yield f"{file} changes {and_list(changes)}, but {place}.{rule} still says: {quoted}"


def _list_stated_keys(book: RuleBook) -> Iterator[tuple[str, str, str]]:
    """Yields each key that a rule puts into words, with that rule's table and id."""
    stated_in = sampler_of(book).stated_in(book)
    yield from ((key, "rules", rule) for key, rules in stated_in.items() for rule in rules)
    for place in book.RULE_TABLES:
        for rule, entry in getattr(book, place).items():
            keys = (key for key in attrs.fields_dict(type(entry)) if not hasattr(Rule, key))
            yield from ((f"{place}.{rule}.{key}", place, rule) for key in keys)


def _find_last_change(tables: list[Table], key: str, default: object) -> int:
    """Returns the index of the last table that gives the dotted key a new value, or -1."""
    value, last = default, -1
    for index, table in enumerate(tables):
        given: Any = table
        for name in key.split("."):
            given = given.get(name) if isinstance(given, dict) else None
        if given not in (None, value):
            value, last = given, index
    return last


def _find_default(book: RuleBook, key: str) -> object:
    *path, last = key.split(".")
    owner: Any = book
    for name in path:
        owner = owner.get(name) if isinstance(owner, Mapping) else getattr(owner, name)
    return None if owner is None else attrs.fields_dict(type(owner))[last].default
