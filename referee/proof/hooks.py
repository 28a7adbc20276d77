"""What each family's formal statement, `proof/NAME`, must offer, and how it is loaded."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any, Protocol, TypeVar, cast

from referee.proof.puzzles import Puzzle
from referee.proof.statement import Property, Statement
from referee.proof.survey import Survey
from referee.rules.book import RuleBook

OwnBook = TypeVar("OwnBook", bound=RuleBook, contravariant=True)
Maker = TypeVar("Maker", bound=Callable[..., Statement])


class FormalHooks(Protocol[OwnBook]):
    """The formal statement of any family."""

    @property
    def statement(self) -> Callable[[OwnBook, Any], Statement]:
        """The function that makes a book's statement, given the `equipment` of a game's `Rules`."""

    def properties(self, book: OwnBook, /) -> Iterable[Property]: ...

    def surveys(self, book: OwnBook, /) -> Iterable[Survey]: ...


class PuzzleHooks(Protocol[OwnBook]):
    """The formal statement of a family whose transcripts may leave out facts."""

    @property
    def puzzle(self) -> Callable[[OwnBook, Any, Any, Sequence[Any]], Puzzle]:
        """The function that makes a puzzle from a book, the equipment, the start and the moves."""


def formal_hooks(book: RuleBook) -> FormalHooks[RuleBook]:
    """Imports and returns the module that has the formal statement of the book's family."""
    return import_module(f"referee.proof.{book.engine}")


def puzzle_hooks(book: RuleBook) -> PuzzleHooks[RuleBook]:
    return import_module(f"referee.proof.{book.engine}")


def keep_latest(count: int) -> Callable[[Maker], Maker]:
    """Returns an `lru_cache` for a `statement` that leaves its signature for mypy to check."""
    return cast("Callable[[Maker], Maker]", lru_cache(maxsize=count))
