"""The families of games. This is the only place that knows which ones there are.

A family called NAME is the folder `games/NAME` and the formal statement `proof/NAME`. Each of its
modules is loaded when it is first needed, by a caller that states a protocol for it.
`referee/families.py` has mypy hold every family to those protocols.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Final, Protocol, TypeVar

from referee.games.plies import Interpretation
from referee.games.protocol import AnyRules
from referee.notation.files.records import Record
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook
from referee.rules.catalogue import Spec, game_ids, read_shipped_spec
from referee.rules.loading import build_checked_book, build_default_book, engine_of

FAMILIES: Final = (
    "chaos",
    "dada",
    "draughts",
    "halma",
    "race",
    "stakes",
    "trophy",
    "wolf",
)


Schema = TypeVar("Schema", bound=RuleBook, covariant=True)
OwnBook = TypeVar("OwnBook", bound=RuleBook, contravariant=True)


class BookHooks(Protocol[Schema]):
    """The protocol of a family's `book.py`, whose `Book` is the schema of its rule books."""

    @property
    def Book(self) -> type[Schema]: ...  # noqa: N802


class EngineHooks(Protocol[OwnBook]):
    """The protocol of a family's `engine.py`: a transcript's interpretations, likeliest first."""

    def interpretations(self, book: OwnBook, transcript: Transcript, /) -> list[Interpretation]: ...


@cache
def family_module(family: str, part: str) -> ModuleType:
    """Loads `games/FAMILY/PART.py`."""
    return import_module(f"referee.games.{family}.{part}")


def has_module(family: str, part: str) -> bool:
    return find_spec(f"referee.games.{family}.{part}") is not None


def schema_of(family: str) -> type[RuleBook]:
    hooks: BookHooks[RuleBook] = family_module(family, "book")
    return hooks.Book


@lru_cache(maxsize=256)
def book_of(spec: Spec) -> RuleBook:
    """Builds a rule book with its default options. A user's is checked under every option."""
    schema = schema_of(engine_of(spec, FAMILIES))
    return build_default_book(schema, spec) if spec.is_shipped else build_checked_book(schema, spec)


@cache
def rule_book(game: str) -> RuleBook:
    """Returns the shipped rule book with this id."""
    return book_of(read_shipped_spec(game))


@cache
def list_family_books(engine: str) -> tuple[RuleBook, ...]:
    """Returns the shipped rule books of one family."""
    return tuple(rule_book(g) for g in game_ids() if read_shipped_spec(g).table["engine"] == engine)


def interpretations(book: RuleBook, transcript: Transcript) -> list[Interpretation]:
    hooks: EngineHooks[RuleBook] = family_module(book.engine, "engine")
    return hooks.interpretations(book, transcript)


def blank_interpretation(book: RuleBook, tags: Mapping[str, str]) -> Interpretation:
    """Returns the rules and start of a game with these tags and no moves. Raises `Unreadable`."""
    transcript = Transcript(Record(""))
    transcript.tags.update(tags)
    likeliest = interpretations(book, transcript)[0]
    if likeliest.broken_tag is not None:
        raise likeliest.broken_tag.with_traceback(None)
    return likeliest


def rules_for(book: RuleBook, tags: Mapping[str, str]) -> AnyRules:
    return blank_interpretation(book, tags).rules
