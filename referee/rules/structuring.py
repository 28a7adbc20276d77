"""TOML tables into attrs values, strictly: nothing is coerced, and no key goes unread."""

from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
from cattrs import BaseValidationError, Converter
from cattrs.gen import make_dict_structure_fn

from referee.rules.book import Flaw
from referee.rules.catalogue import hint

Value = TypeVar("Value")
Hook = Callable[[Any, Any], Any]
_KINDS = {bool: "true or false", int: "a whole number", str: "text in quotes"}
# The loader fills these fields in, so no hint offers them.
FILLED_IN = ("id", "key", "spec", "chosen", "rebuild")


class Misfit(Exception):
    """What is wrong, and the keys that lead to it."""

    def __init__(self, path: tuple[str, ...], problem: str) -> None:
        super().__init__(path, problem)
        self.path = path
        self.problem = problem


@attrs.frozen
class Given:
    """A value that does not come from the file, and is taken as it is."""

    value: object


def structured(table: object, kind: type[Value]) -> Value:
    """Raises `Misfit` for the first thing that is wrong."""
    try:
        return _converter().structure(table, kind)
    except (BaseValidationError, Flaw) as error:
        raise _first_misfit(error) from None


def _first_misfit(error: BaseException) -> Misfit:
    names = tuple(note.name for note in getattr(error, "__notes__", ()) if hasattr(note, "name"))
    if isinstance(error, BaseValidationError):
        inner = _first_misfit(error.exceptions[0])
        return Misfit(names + inner.path, inner.problem)
    if isinstance(error, Flaw):
        return Misfit((*names, *filter(None, error.key.split("."))), error.problem)
    if isinstance(error, Misfit):
        return Misfit(names + error.path, error.problem)
    raise error


@cache
def _converter() -> Converter:
    converter = Converter(detailed_validation=True)
    for kind in _KINDS:
        converter.register_structure_hook(kind, _plain)
    hooks: dict[object, Hook] = {Literal: _one_of, tuple: _list, Mapping: _table, Callable: _given}
    converter.register_structure_hook_factory(
        lambda kind: get_origin(kind) in hooks, lambda kind: hooks[get_origin(kind)]
    )
    converter.register_structure_hook_factory(attrs.has, _class_hook)
    return converter


def _given(value: Given, _: Any) -> object:
    return value.value


def _plain(value: object, kind: type) -> object:
    if type(value) is not kind:
        raise Misfit((), f"must be {_KINDS[kind]}, not {_shown(value)}")
    return value


def _one_of(value: object, kind: Any) -> object:
    known = get_args(kind)
    if value not in known:
        raise Misfit((), f"cannot be {_shown(value)}; {hint(str(value), map(str, known))}")
    return value


def _list(value: object, kind: Any) -> tuple[object, ...]:
    if not isinstance(value, list):
        raise Misfit((), f"must be a list in [brackets], not {_shown(value)}")
    kinds = get_args(kind)
    if kinds[-1] is Ellipsis:
        kinds = kinds[:1] * len(value)
    if len(kinds) != len(value):
        raise Misfit((), f"must list {len(kinds)} values, not {len(value)}")
    return tuple(map(structured, value, kinds))


def _table(value: object, kind: Any) -> Mapping[object, object]:
    key_kind, value_kind = get_args(kind)
    entries = {}
    for key, entry in _as_table(value).items():
        if key_kind is int and not (key.isascii() and key.isdecimal() and len(key) < 10):
            raise Misfit((key,), "the keys of this table are numbers")
        try:
            name = int(key) if key_kind is int else structured(key, key_kind)
            entries[name] = structured(entry, value_kind)
        except Misfit as misfit:
            raise Misfit((key, *misfit.path), misfit.problem) from None
    return MappingProxyType(entries)


def _class_hook(kind: type) -> Hook:
    fields = {field.name: field for field in attrs.fields(kind) if field.init}

    @cache
    def build() -> Hook:
        return make_dict_structure_fn(kind, _converter())

    def hook(value: object, _: Any) -> object:
        if isinstance(value, Given):
            return value.value
        table = _as_table(value)
        for key in table:
            if key not in fields:
                known = [name for name in fields if name not in FILLED_IN]
                raise Misfit((key,), f"unknown key; {hint(key, known)}")
        for name, field in fields.items():
            if name not in table and field.default is attrs.NOTHING:
                raise Misfit((name,), "is missing")
        return build()(table, kind)

    return hook


def _as_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Misfit((), f"must be a table, not {_shown(value)}")
    return value


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return str(value).lower() if isinstance(value, bool) else repr(value)[:60]
