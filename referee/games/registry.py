"""The families of games. This is the only place that knows which ones there are.

A family called NAME is the folder `games/NAME` and the formal statement `proof/NAME`:

- `book.Book`: the schema of its rule books
- `engine.interpretations(book, transcript)`: its interpretations, the likeliest first
- `scene.scene(rules)`: its board, for drawing
- `samples.sample_tags(book, random)`, `samples.samples(book, random)`: what `verify` tries
- `samples.aims(book)`: the ids of the fouls and endings that those samples should reach
- `samples.sample_games(book, random)`, if it has draws or a fast replay: whole games for `verify`
- `solving.solve(rules, state)`, if any of its positions can be solved: a `Solution`
- `samples.distance_to_win(rules, state)`: a guess that guides the search for a won game; perhaps
  also `distance_to_stuck`, and `is_stuck` if a game can be stuck while pieces can still move
- `samples.stated_in(book)`: for each dotted key of a book, the rules that put it into words
- in the formal statement, `statement(book, equipment)`, `properties(book)` and `surveys(book)`
- `theorems(book)` in `theorems/NAME.py`, if anything is proved of the engine's own code

Each module is loaded when it is first needed.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Final

from attrs import frozen

from referee.games.plies import Interpretation, require_sound_tags
from referee.games.protocol import AnyRules
from referee.notation.files.records import Record
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook
from referee.rules.catalogue import Spec, game_ids, shipped_spec
from referee.rules.loading import checked_book, default_book, engine_of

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


@frozen(slots=False)
class Family:
    name: str

    def module(self, part: str) -> ModuleType:
        return import_module(f"referee.games.{self.name}.{part}")

    def has(self, part: str) -> bool:
        return find_spec(f"referee.games.{self.name}.{part}") is not None

    def formal_statement(self) -> ModuleType:
        return import_module(f"referee.proof.{self.name}")

    def engine_theorems(self) -> ModuleType | None:
        """Returns the module of theorems about this family's engine, if it has any."""
        name = f"referee.theorems.{self.name}"
        return import_module(name) if find_spec(name) else None


def family_of(book: RuleBook) -> Family:
    return Family(book.engine)


@lru_cache(maxsize=256)
def book_of(spec: Spec) -> RuleBook:
    """The rule book with its default options. A user's is checked under every option."""
    schema = Family(engine_of(spec, FAMILIES)).module("book").Book
    return default_book(schema, spec) if spec.is_shipped else checked_book(schema, spec)


@cache
def rule_book(game: str) -> RuleBook:
    """A shipped rule book, by its id."""
    return book_of(shipped_spec(game))


@cache
def siblings(engine: str) -> tuple[RuleBook, ...]:
    """The shipped rule books of one family."""
    return tuple(rule_book(g) for g in game_ids() if shipped_spec(g).table["engine"] == engine)


@cache
def _interpretations_of(engine: str) -> Callable[[RuleBook, Transcript], list[Interpretation]]:
    found: Callable[[RuleBook, Transcript], list[Interpretation]] = (
        Family(engine).module("engine").interpretations
    )
    return found


def interpretations(book: RuleBook, transcript: Transcript) -> list[Interpretation]:
    return _interpretations_of(book.engine)(book, transcript)


def blank_interpretation(book: RuleBook, tags: Mapping[str, str]) -> Interpretation:
    """The rules and start of a game that has these tags and no moves. Raises `Unreadable`."""
    transcript = Transcript(Record(""))
    transcript.tags.update(tags)
    likeliest = interpretations(book, transcript)[0]
    require_sound_tags(likeliest.remarks)
    return likeliest


def rules_for(book: RuleBook, tags: Mapping[str, str]) -> AnyRules:
    return blank_interpretation(book, tags).rules
