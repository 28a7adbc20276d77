"""`verify`: all the checks and proofs of one rule book, and of its engine."""

from collections.abc import Iterator

from referee.analysis.engine_proofs import prove_engine
from referee.analysis.playability import check_playability
from referee.analysis.stale_rules import find_stale_rules
from referee.analysis.verify import WARNING, PropertyResult, verify
from referee.rules.book import RuleBook


def verify_book(
    book: RuleBook, samples: int, seed: int, seconds: float
) -> Iterator[PropertyResult]:
    """Checks that the game works, then the engine's code, and then the rules' properties.

    Each question gets so many `seconds`.
    """
    for warning in find_stale_rules(book):
        yield PropertyResult(
            game=book.id,
            kind="wording",
            property="A rule is restated when its trait is changed",
            result=WARNING,
            expected="restated",
            detail=warning,
        )
    yield from check_playability(book, seed, seconds)
    yield from prove_engine(book, seconds)
    yield from verify(book, samples, seed, seconds)
