"""`referee verify`."""

from collections.abc import Iterator

from referee.analysis.playability import playability
from referee.analysis.stale_rules import stale_rules
from referee.analysis.verify import WARNING, PropertyResult, verify
from referee.rules.book import RuleBook


def verify_book(
    book: RuleBook, samples: int, seed: int, seconds: float
) -> Iterator[PropertyResult]:
    """Whether the game works, and then its properties. Each question gets so many `seconds`."""
    for warning in stale_rules(book):
        yield PropertyResult(
            game=book.id,
            property="A rule is restated when its trait is changed",
            result=WARNING,
            expected="restated",
            detail=warning,
        )
    yield from playability(book, seed, seconds)
    yield from verify(book, samples, seed, seconds)
