"""Builds a checked `RuleBook` from a `Spec` and a choice of options."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, lru_cache, partial
from itertools import islice, product
from types import MappingProxyType
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
from attrs import evolve
from cattrs import BaseValidationError, Converter
from cattrs.gen import make_dict_structure_fn

from referee.rules.book import Flaw, RuleBook
from referee.rules.catalogue import Spec, Table, family_rule_ids, merge_tables, suggest_spelling

Value = TypeVar("Value")
Hook = Callable[[Any, Any], Any]
_KINDS = {bool: "true or false", int: "a whole number", str: "text in quotes"}
# The loader fills these fields in, so no hint offers them.
FILLED_IN = ("id", "key", "spec", "chosen", "rebuild")
Chosen = tuple[tuple[str, str], ...]
# At most so many combinations of options are checked on loading; the rest when they are chosen.
_MOST_COMBINATIONS = 64


class BadValue(Exception):
    """What is wrong with a value, and the path of keys that leads to it."""

    def __init__(self, path: tuple[str, ...], problem: str) -> None:
        super().__init__(path, problem)
        self.path = path
        self.problem = problem


@attrs.frozen
class Given:
    """A value that does not come from the file, and is taken as it is."""

    value: object


def engine_of(spec: Spec, engines: Collection[str]) -> str:
    """Returns the name of the book's engine. Raises `BookError` unless it is one of `engines`."""
    engine = spec.table.get("engine")
    if engine is None:
        raise spec.error([["engine"]], "is missing; a book has an engine, or `extends` a game")
    if not isinstance(engine, str) or engine not in engines:
        raise spec.error(
            [["engine"]], f"cannot be {engine!r}; {suggest_spelling(str(engine), engines)}"
        )
    return engine


def build_default_book(schema: type[RuleBook], spec: Spec) -> RuleBook:
    """Returns the book with each option at its first value. Raises `BookError`."""
    return build_book(
        schema, spec, tuple((key, values[0]) for key, values in _read_option_values(spec).items())
    )


def build_checked_book(schema: type[RuleBook], spec: Spec) -> RuleBook:
    """Returns the default book.

    Raises `BookError` if it or another choice of options is invalid.
    """
    offered = _read_option_values(spec)
    settings = [f"{key}={value}" for key, values in offered.items() for value in values]
    when = spec.table.get("when", {})
    if not isinstance(when, dict):
        raise spec.error([["when"]], 'must be a table, as in [when."majority=on"]')
    for setting, changes in when.items():
        if setting not in settings:
            raise spec.error(
                [["when", setting]], f"no such option; {suggest_spelling(setting, settings)}"
            )
        if not isinstance(changes, dict):
            raise spec.error([["when", setting]], "must be a table")
        for key in ("engine", "options", "when"):
            if key in changes:
                raise spec.error([["when", setting, key]], "cannot depend on an option")
    book = build_default_book(schema, spec)
    list(book.other_options())
    for values in islice(product(*offered.values()), _MOST_COMBINATIONS):
        book.with_options(dict(zip(offered, values, strict=True)))
    return book


def _build(schema: type[RuleBook], spec: Spec, chosen: Chosen) -> RuleBook:
    table = {key: value for key, value in spec.table.items() if key != "when"}
    settings = [f"{key}={value}" for key, value in chosen]
    for setting in settings:
        table = merge_tables(table, spec.table.get("when", {}).get(setting, {}))
    try:
        _refuse_filled_in(table, ())
        written_rules = table.get("rules", {})
        for name in (*schema.RULE_TABLES, "options"):
            if isinstance(table.get(name), dict):
                table[name] = _fill_entries(name, table[name], table.get("source", ""))
        table |= {
            "id": spec.id,
            "spec": Given(spec),
            "chosen": dict(chosen),
            "rebuild": Given(partial(build_book, schema, spec)),
        }
        book = convert_table(table, schema)
        _refuse_enforced(book, [rule for rule in written_rules if rule not in book.rules])
    except BadValue as bad:
        paths = [("when", setting, *bad.path) for setting in reversed(settings)]
        raise spec.error([*paths, bad.path], bad.problem) from None
    rules = {
        rule: entry for name in schema.RULE_TABLES for rule, entry in getattr(book, name).items()
    }
    return evolve(book, rules=MappingProxyType(rules))


_cached_build: Callable[..., RuleBook] = lru_cache(maxsize=4096)(_build)


def build_book(schema: type[RuleBook], spec: Spec, chosen: Chosen) -> RuleBook:
    """Returns the book under these options. It is the same object each time, to key a cache."""
    return _cached_build(schema, spec, chosen)


def _fill_entries(name: str, entries: Table, source: object) -> Table:
    """Returns the rules or options that apply, each with its name and its source filled in."""
    named = {}
    for key, entry in entries.items():
        if not isinstance(entry, dict):
            raise BadValue((name, key), 'must be a table, as in { statement = "..." }')
        _refuse_filled_in(entry, (name, key))
        fields = {"source": source, **entry, "key" if name == "options" else "id": key}
        applies = True if name == "options" else fields.pop("applies", True)
        if not isinstance(applies, bool):
            raise BadValue((name, key, "applies"), "must be true or false")
        if applies:
            named[key] = fields
    return named


def _refuse_enforced(book: RuleBook, removed: list[str]) -> None:
    """Checks the rules that `applies = false` removed.

    Raises `BadValue` if one is still enforced.
    """
    for rule in removed:
        switch = book.switches().get(rule)
        if switch is None and rule in family_rule_ids(book.engine):
            remedy = "no key switches it off, but you may restate it"
        elif switch is not None and not switch.is_off:
            remedy = f"to switch it off, set {switch.setting}"
        else:
            continue
        problem = f"cannot be false, because the engine still enforces this rule; {remedy}"
        raise BadValue(("rules", rule, "applies"), problem)


def _refuse_filled_in(table: Table, path: tuple[str, ...]) -> None:
    for key in FILLED_IN:
        if key in table:
            raise BadValue(
                (*path, key), "unknown key; the name of the file or the table gives this"
            )


def _read_option_values(spec: Spec) -> dict[str, list[str]]:
    options = spec.table.get("options", {})
    if not isinstance(options, dict):
        raise spec.error([["options"]], "must be a table, as in [options.majority]")
    offered = {}
    for key, option in options.items():
        values = option.get("values") if isinstance(option, dict) else None
        if not (isinstance(values, list) and values and all(isinstance(v, str) for v in values)):
            problem = 'must list the values, the default first, as in ["off", "on"]'
            raise spec.error([["options", key, "values"]], problem)
        offered[key] = values
    return offered


# The functions below convert tables to typed values, with cattrs.


def convert_table(table: object, kind: type[Value]) -> Value:
    """Converts a table to this type. Raises `BadValue` for the first thing that is wrong."""
    try:
        return _converter().structure(table, kind)
    except (BaseValidationError, Flaw) as error:
        raise _find_bad_value(error) from None


def _find_bad_value(error: BaseException) -> BadValue:
    """Returns the first fault in an error from cattrs, with the path of keys that leads to it."""
    names = tuple(note.name for note in getattr(error, "__notes__", ()) if hasattr(note, "name"))
    if isinstance(error, BaseValidationError):
        inner = _find_bad_value(error.exceptions[0])
        return BadValue(names + inner.path, inner.problem)
    if isinstance(error, Flaw):
        return BadValue((*names, *filter(None, error.key.split("."))), error.problem)
    if isinstance(error, BadValue):
        return BadValue(names + error.path, error.problem)
    raise error


@cache
def _converter() -> Converter:
    converter = Converter(detailed_validation=True)
    for kind in _KINDS:
        converter.register_structure_hook(kind, _convert_scalar)
    hooks: dict[object, Hook] = {
        Literal: _convert_literal,
        tuple: _convert_list,
        Mapping: _convert_mapping,
        Callable: _unwrap_given,
    }
    converter.register_structure_hook_factory(
        lambda kind: get_origin(kind) in hooks, lambda kind: hooks[get_origin(kind)]
    )
    converter.register_structure_hook_factory(attrs.has, _make_class_hook)
    return converter


def _unwrap_given(value: Given, _: Any) -> object:
    return value.value


def _convert_scalar(value: object, kind: type) -> object:
    if type(value) is not kind:
        raise BadValue((), f"must be {_KINDS[kind]}, not {_describe_value(value)}")
    return value


def _convert_literal(value: object, kind: Any) -> object:
    known = get_args(kind)
    if value not in known:
        raise BadValue(
            (),
            f"cannot be {_describe_value(value)}; {suggest_spelling(str(value), map(str, known))}",
        )
    return value


def _convert_list(value: object, kind: Any) -> tuple[object, ...]:
    if not isinstance(value, list):
        raise BadValue((), f"must be a list in [brackets], not {_describe_value(value)}")
    kinds = get_args(kind)
    if kinds[-1] is Ellipsis:
        kinds = kinds[:1] * len(value)
    if len(kinds) != len(value):
        raise BadValue((), f"must list {len(kinds)} values, not {len(value)}")
    return tuple(map(convert_table, value, kinds))


def _convert_mapping(value: object, kind: Any) -> Mapping[object, object]:
    key_kind, value_kind = get_args(kind)
    entries = {}
    for key, entry in _require_table(value).items():
        if key_kind is int and not (key.isascii() and key.isdecimal() and len(key) < 10):
            raise BadValue((key,), "the keys of this table are numbers")
        try:
            name = int(key) if key_kind is int else convert_table(key, key_kind)
            entries[name] = convert_table(entry, value_kind)
        except BadValue as bad:
            raise BadValue((key, *bad.path), bad.problem) from None
    return MappingProxyType(entries)


def _make_class_hook(kind: type) -> Hook:
    """Returns the hook that builds an attrs class, and refuses unknown and missing keys."""
    fields = {field.name: field for field in attrs.fields(kind) if field.init}

    @cache
    def build() -> Hook:
        return make_dict_structure_fn(kind, _converter())

    def hook(value: object, _: Any) -> object:
        if isinstance(value, Given):
            return value.value
        table = _require_table(value)
        for key in table:
            if key not in fields:
                known = [name for name in fields if name not in FILLED_IN]
                raise BadValue((key,), f"unknown key; {suggest_spelling(key, known)}")
        for name, field in fields.items():
            if name not in table and field.default is attrs.NOTHING:
                raise BadValue((name,), "is missing")
        return build()(table, kind)

    return hook


def _require_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadValue((), f"must be a table, not {_describe_value(value)}")
    return value


def _describe_value(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return str(value).lower() if isinstance(value, bool) else repr(value)[:60]
