"""A rule book's files and a choice of options, made into a checked `RuleBook`."""

from collections.abc import Callable, Collection
from functools import lru_cache, partial
from itertools import islice, product
from types import MappingProxyType

from attrs import evolve

from referee.rules.book import RuleBook
from referee.rules.catalogue import Spec, Table, hint, merged
from referee.rules.structuring import FILLED_IN, Given, Misfit, structured

Chosen = tuple[tuple[str, str], ...]
# Beyond this, a book's options are checked one at a time, and the others when they are chosen.
_MOST_COMBINATIONS = 64


def engine_of(spec: Spec, engines: Collection[str]) -> str:
    engine = spec.table.get("engine")
    if engine is None:
        raise spec.error([["engine"]], "is missing; a book has an engine, or `extends` a game")
    if not isinstance(engine, str) or engine not in engines:
        raise spec.error([["engine"]], f"cannot be {engine!r}; {hint(str(engine), engines)}")
    return engine


def default_book(schema: type[RuleBook], spec: Spec) -> RuleBook:
    return build(schema, spec, tuple((key, values[0]) for key, values in _offered(spec).items()))


def checked_book(schema: type[RuleBook], spec: Spec) -> RuleBook:
    """The default book, once it is known that no choice of options spoils it."""
    offered = _offered(spec)
    settings = [f"{key}={value}" for key, values in offered.items() for value in values]
    when = spec.table.get("when", {})
    if not isinstance(when, dict):
        raise spec.error([["when"]], 'must be a table, as in [when."majority=on"]')
    for setting, changes in when.items():
        if setting not in settings:
            raise spec.error([["when", setting]], f"no such option; {hint(setting, settings)}")
        if not isinstance(changes, dict):
            raise spec.error([["when", setting]], "must be a table")
        for key in ("engine", "options", "when"):
            if key in changes:
                raise spec.error([["when", setting, key]], "cannot depend on an option")
    book = default_book(schema, spec)
    list(book.other_readings())
    for values in islice(product(*offered.values()), _MOST_COMBINATIONS):
        book.with_options(dict(zip(offered, values, strict=True)))
    return book


def _build(schema: type[RuleBook], spec: Spec, chosen: Chosen) -> RuleBook:
    table = {key: value for key, value in spec.table.items() if key != "when"}
    settings = [f"{key}={value}" for key, value in chosen]
    for setting in settings:
        table = merged(table, spec.table.get("when", {}).get(setting, {}))
    try:
        _refuse_filled_in(table, ())
        for name in (*schema.RULE_TABLES, "options"):
            if isinstance(table.get(name), dict):
                table[name] = _entries(name, table[name], table.get("source", ""))
        table |= {
            "id": spec.id,
            "spec": Given(spec),
            "chosen": dict(chosen),
            "rebuild": Given(partial(build, schema, spec)),
        }
        book = structured(table, schema)
    except Misfit as misfit:
        paths = [("when", setting, *misfit.path) for setting in reversed(settings)]
        raise spec.error([*paths, misfit.path], misfit.problem) from None
    rules = {
        rule: entry for name in schema.RULE_TABLES for rule, entry in getattr(book, name).items()
    }
    return evolve(book, rules=MappingProxyType(rules))


_built: Callable[..., RuleBook] = lru_cache(maxsize=4096)(_build)


def build(schema: type[RuleBook], spec: Spec, chosen: Chosen) -> RuleBook:
    """The same book each time, so that what is worked out from it can be cached."""
    return _built(schema, spec, chosen)


def _entries(name: str, entries: Table, source: object) -> Table:
    """Each entry that applies, with its own name in it, and the book's source if it has none."""
    named = {}
    for key, entry in entries.items():
        if not isinstance(entry, dict):
            raise Misfit((name, key), 'must be a table, as in { statement = "..." }')
        _refuse_filled_in(entry, (name, key))
        fields = {"source": source, **entry, "key" if name == "options" else "id": key}
        applies = True if name == "options" else fields.pop("applies", True)
        if not isinstance(applies, bool):
            raise Misfit((name, key, "applies"), "must be true or false")
        if applies:
            named[key] = fields
    return named


def _refuse_filled_in(table: Table, path: tuple[str, ...]) -> None:
    for key in FILLED_IN:
        if key in table:
            raise Misfit((*path, key), "unknown key; the name of the file or the table gives this")


def _offered(spec: Spec) -> dict[str, list[str]]:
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
