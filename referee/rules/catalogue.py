"""Finds and reads the TOML files of rule books: the shipped ones in specs/, and users' own."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from attrs import field, frozen

from referee.model import french
from referee.model.errors import BookError
from referee.model.inputs import note_input
from referee.model.messages import Citation, Message, Words
from referee.model.names import fold_accents

Table = dict[str, Any]

# Installed, the rule books lie inside the package; in a checkout, beside it.
_PACKAGE = Path(__file__).parent.parent
SPECS = _PACKAGE / "specs" if (_PACKAGE / "specs").is_dir() else _PACKAGE.parent / "specs"
_NOT_INHERITED = ("aliases", "game_type", "detected")
_MOST_BYTES = 1_000_000
_MOST_PARENTS = 50


class Layer(NamedTuple):
    """One file in a chain of rule books that extend each other."""

    file: str
    table: Table
    is_shipped: bool = False


@frozen(slots=False, cache_hash=True)
class Spec:
    """A rule book merged with its parents, as JSON, so that it can be sent and logged.

    `layers` are the files that it came from, its own first. They only serve to locate errors.
    """

    id: str
    text: str = field(repr=False)
    is_shipped: bool = False
    layers: tuple[Layer, ...] = field(default=(), eq=False, repr=False)

    @cached_property
    def table(self) -> Table:
        table: Table = json.loads(self.text)
        return table

    @cached_property
    def fingerprint(self) -> str:
        return sha256(self.text.encode()).hexdigest()[:12]

    def error(self, paths: Sequence[Sequence[str]], problem: str) -> BookError:
        """Returns an error at the first of these key paths that a file has, or else at the last."""
        # A shipped parent is valid by itself, so the fault is in one of the user's own files.
        own = [layer for layer in self.layers if layer.is_shipped == self.is_shipped]
        for path in paths:
            for layer in own:
                if _has_path(layer.table, path):
                    return _make_error(layer.file, path, problem)
        return _make_error(self.layers[0].file if self.layers else self.id, paths[-1], problem)

    def __reduce__(self) -> tuple[Any, ...]:
        return (read_shipped_spec, (self.id,)) if self.is_shipped else (Spec, (self.id, self.text))


@cache
def read_shipped_spec(game: str) -> Spec:
    """Returns a shipped game's rule book, merged with its parents."""
    return _merge_layers(game, _read_shipped_layers(game), is_shipped=True)


def read_user_spec(path: Path) -> Spec:
    """Reads a user's rule book and its parents. Raises `BookError`."""
    return _merge_layers(path.stem, _read_user_layers(path, ()), is_shipped=False)


def names_a_file(name: str) -> bool:
    return name.lower().endswith(".toml")


@cache
def game_ids() -> tuple[str, ...]:
    """Returns the ids of the shipped games, in the order in which they are listed for users."""
    return tuple(
        sorted(_file_names(), key=lambda game: _read_shipped_layers(game)[0].table["order"])
    )


def family_rule_ids(engine: str) -> set[str]:
    """Returns the ids in `[rules]` of all the shipped books of one family, under any option."""
    tables = [read_shipped_spec(game).table for game in game_ids()]
    own = [table for table in tables if table["engine"] == engine]
    parts = [part for table in own for part in (table, *table.get("when", {}).values())]
    return {rule for part in parts for rule in part.get("rules", ())}


def find_game(name: str) -> str | None:
    """Returns the id of the shipped game with this id, name or alias, or None.

    Case and accents are ignored.
    """
    wanted = _slugify(name)
    return wanted if wanted in _file_names() else _index_names().get(wanted)


def find_game_type(number: int) -> str | None:
    """Returns the id of the shipped game with this `GameType` number, or None."""
    # Parsing every book to find one line would take a tenth of the time for one game.
    line = re.compile(rb"^game_type = %d\b" % number, re.MULTILINE)
    return next(
        (path.stem for path in SPECS.glob("*.toml") if line.search(path.read_bytes())), None
    )


def describe_unknown_game(name: str) -> Words:
    """Returns the message for an unknown game, with the nearest known one if any is near."""
    near = get_close_matches(_slugify(name[:40]), _index_names(), 1)
    if not near:
        return Message(
            "there is no game called {name!r}; `referee rules` lists them", name=name[:40]
        )
    return Message(
        "there is no game called {name!r}; did you mean {game}?",
        name=name[:40],
        game=Citation(_index_names()[near[0]]),
    )


def suggest_spelling(wrong: str, known: Iterable[str]) -> str:
    """Suggests the known spelling nearest to a wrong one or, if none is near, lists them all."""
    spellings = list(known)
    near = get_close_matches(wrong[:60].lower().replace("-", "_"), spellings, 1, 0.55)
    return f"did you mean {near[0]!r}?" if near else f"known: {', '.join(spellings) or 'none'}"


def merge_tables(base: Table, changes: Table) -> Table:
    """Returns a copy of `base` with the `changes`. Tables within them are merged too."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merge_tables(base[key], value) if both_tables else value
    return result


def _merge_layers(game: str, layers: tuple[Layer, ...], is_shipped: bool) -> Spec:
    table: Table = {}
    for layer in reversed(layers):
        left_out = [*_NOT_INHERITED, *_list_left_out(layer, table)]
        own = {key: v for key, v in layer.table.items() if key not in ("extends", "without")}
        table = merge_tables({key: v for key, v in table.items() if key not in left_out}, own)
    table["name"] = layers[0].table.get("name", game)
    return Spec(game, json.dumps(table, default=str), is_shipped, layers)


def _list_left_out(layer: Layer, inherited: Table) -> list[str]:
    """Returns the inherited keys that the layer's `without` removes."""
    keys = layer.table.get("without", [])
    if not isinstance(keys, list) or not all(isinstance(key, str) for key in keys):
        raise _make_error(layer.file, ["without"], 'must be a list of keys, as in ["draws"]')
    for key in keys:
        if key not in inherited:
            problem = f"the parent has no {key!r}; {suggest_spelling(key, inherited)}"
            raise _make_error(layer.file, ["without"], problem)
    return keys


@cache
def _read_shipped_layers(name: str) -> tuple[Layer, ...]:
    layer = _read_layer(SPECS / f"{name}.toml", f"specs/{name}.toml")._replace(is_shipped=True)
    parent = layer.table.get("extends")
    return (layer,) if parent is None else (layer, *_read_shipped_layers(parent))


def _read_user_layers(path: Path, children: tuple[str, ...]) -> tuple[Layer, ...]:
    """Reads a user's file and its parents. `children` are the files that extend it."""
    note_input(path)
    layer = _read_layer(path, str(path))
    parent = layer.table.get("extends")
    if parent is None:
        return (layer,)
    if not isinstance(parent, str):
        raise _make_error(
            layer.file, ["extends"], "must be a game's id or a file's path, in quotes"
        )
    shipped = [*game_ids(), *(f"common/{file.stem}" for file in SPECS.glob("common/*.toml"))]
    if parent in shipped:
        return layer, *_read_shipped_layers(parent)
    beside = path.parent / (parent if names_a_file(parent) else f"{parent}.toml")
    if not os.path.isfile(beside):
        neighbours = [file.name for file in path.parent.glob("*.toml") if file != path]
        known = neighbours if names_a_file(parent) and neighbours else shipped
        problem = f"there is no rule book {parent!r}; {suggest_spelling(parent, known)}"
        raise _make_error(layer.file, ["extends"], problem)
    chain = (*children, os.path.realpath(path))
    if os.path.realpath(beside) in chain:
        cycle = " -> ".join(os.path.basename(file) for file in (*chain, str(beside)))
        raise _make_error(
            layer.file, ["extends"], f"the books extend each other in a cycle: {cycle}"
        )
    if len(chain) > _MOST_PARENTS:
        raise _make_error(layer.file, ["extends"], f"a book has at most {_MOST_PARENTS} parents")
    return layer, *_read_user_layers(beside, chain)


def _read_layer(path: Path, label: str) -> Layer:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise BookError(f"{label}: a rule book has at most {_MOST_BYTES:,} bytes")
        return Layer(label, tomllib.loads(data.decode("utf-8-sig")))
    except OSError as error:
        raise BookError(f"{label}: cannot read the rule book: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise BookError(f"{label}: byte {error.start} is not UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise BookError(f"{label}: this is not TOML: {error}") from None


def _has_path(table: object, path: Sequence[str]) -> bool:
    for key in path:
        if not isinstance(table, dict) or key not in table:
            return False
        table = table[key]
    return True


def _make_error(file: str, path: Sequence[str], problem: str) -> BookError:
    keys = (key if re.fullmatch(r"[\w-]+", key) else json.dumps(key) for key in path)
    return BookError(f"{file}: {'.'.join(keys)}: {problem}")


@cache
def _file_names() -> frozenset[str]:
    return frozenset(path.stem for path in SPECS.glob("*.toml"))


@cache
def _index_names() -> dict[str, str]:
    """Returns the id of each shipped game, under each of its names."""
    names: dict[str, str] = {}
    for game in game_ids():
        own = _read_shipped_layers(game)[0].table
        for name in (game, own["name"], french.GAMES.get(game, game), *own.get("aliases", ())):
            names.setdefault(_slugify(name), game)
    return names


def _slugify(name: str) -> str:
    """Returns the name in small letters and dashes, without accents or a French article."""
    slug = "-".join(re.findall(r"[^\W_]+", fold_accents(name)))
    return re.sub(r"^(?:l|la|le|les)-", "", slug)
