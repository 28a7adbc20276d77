"""The rule books in specs/, with their options applied."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from attrs import frozen

from referee.model.errors import Unreadable

Table = dict[str, Any]

# Installed, the rule books lie inside the package; in a checkout, beside it.
_PACKAGE = Path(__file__).parent.parent
SPECS = _PACKAGE / "specs" if (_PACKAGE / "specs").is_dir() else _PACKAGE.parent / "specs"
_OWN_KEYS = ("aliases", "game_type", "detected")


@frozen
class Rule:
    id: str
    statement: str
    source: str
    confirmed: bool = True


@frozen
class Option:
    key: str
    values: tuple[str, ...]
    statement: str
    source: str
    confirmed: bool = True


@frozen(eq=False)
class RuleBook:
    """One game under one choice of options. Each choice is made once, so it can key a cache."""

    id: str
    name: str
    engine: str
    spec: Table
    rules: Mapping[str, Rule]
    choices: Mapping[str, Option]
    options: Mapping[str, str]

    @property
    def is_move_list(self) -> bool:
        return bool(self.spec.get("move_list"))

    @property
    def chosen(self) -> Mapping[str, str]:
        return self.options

    @property
    def fingerprint(self) -> str:
        """Changes whenever the rule book does."""
        return sha256(json.dumps(self.spec, sort_keys=True).encode()).hexdigest()[:12]

    def source(self, rule: str) -> str | None:
        return self.rules[rule].source if rule in self.rules else None

    def with_options(self, options: Mapping[str, str]) -> "RuleBook":
        chosen = dict(self.options)
        for key, value in options.items():
            if key not in self.choices:
                known = ", ".join(self.choices) or "none"
                raise Unreadable(
                    "unknown-game",
                    f"{self.id} has no option {key!r} (it has: {known})",
                    tag="Options",
                )
            if value not in self.choices[key].values:
                values = " or ".join(self.choices[key].values)
                raise Unreadable(
                    "unknown-game", f"option {key} is {values}, not {value!r}", tag="Options"
                )
            chosen[key] = value
        return _build(self.id, tuple(chosen.items()))

    def other_readings(self) -> Iterator[tuple[Option, str, "RuleBook"]]:
        """The rule book under each single change of option."""
        for key, option in self.choices.items():
            for value in option.values:
                if value != self.options[key]:
                    yield option, f"{key}={value}", self.with_options({key: value})


@cache
def rule_book(game: str) -> RuleBook:
    options = _spec(game).get("options", {})
    return _build(game, tuple((key, option["values"][0]) for key, option in options.items()))


@cache
def game_ids() -> tuple[str, ...]:
    return tuple(sorted(_file_names(), key=lambda game: _spec(game)["order"]))


def find_game(name: str) -> str | None:
    """The id of the game with this id, name or alias, whatever the case and accents."""
    wanted = _slug(name)
    if wanted in _file_names():
        return wanted
    for game in game_ids():
        spec = _spec(game)
        if wanted in map(_slug, (spec["name"], *spec.get("aliases", ()))):
            return game
    return None


def find_game_type(number: int) -> str | None:
    return next((game for game in game_ids() if _spec(game).get("game_type") == number), None)


def parse_options(text: str) -> dict[str, str]:
    """`majority=on, half=down` as a table."""
    options = {}
    for item in re.split(r"[,;\s]+", re.sub(r"\s*=\s*", "=", text.strip().lower())):
        key, equals, value = item.partition("=")
        if item and not (key and equals and value):
            raise Unreadable(
                "unknown-game", f"an option is written KEY=VALUE, not {item!r}", tag="Options"
            )
        if item:
            options[key] = value
    return options


@cache
def _build(game: str, options: tuple[tuple[str, str], ...]) -> RuleBook:
    spec = _spec(game)
    for key, value in options:
        spec = _merged(spec, spec.get("when", {}).get(f"{key}={value}", {}))
    rules = {
        name: Rule(
            name,
            entry["statement"],
            entry.get("source", spec["source"]),
            entry.get("confirmed", True),
        )
        for name, entry in (spec["rules"] | spec.get("draws", {})).items()
        if entry.get("applies", True)
    }
    choices = {
        key: Option(
            key,
            tuple(entry["values"]),
            entry["statement"],
            entry.get("source", spec["source"]),
            entry.get("confirmed", True),
        )
        for key, entry in spec.get("options", {}).items()
    }
    return RuleBook(game, spec["name"], spec["engine"], spec, rules, choices, dict(options))


@cache
def _spec(name: str) -> Table:
    spec = tomllib.loads((SPECS / f"{name}.toml").read_text("utf-8"))
    if "extends" not in spec:
        return spec
    left_out = (*_OWN_KEYS, *spec.get("without", ()), "without")
    base = {key: value for key, value in _spec(spec["extends"]).items() if key not in left_out}
    return _merged(base, spec)


@cache
def _file_names() -> frozenset[str]:
    return frozenset(path.stem for path in SPECS.glob("*.toml"))


def _merged(base: Table, changes: Table) -> Table:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged


def _slug(name: str) -> str:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
    )
    return "-".join(re.findall(r"[^\W_]+", letters.lower()))
