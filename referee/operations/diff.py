"""`diff`: how two rule books differ, in their settings and in the moves that they allow."""

from collections.abc import Mapping

from attrs import evolve

from referee.analysis.diff.examples import Direction
from referee.analysis.diff.moves import pair_surveys, prove_inclusion
from referee.analysis.diff.settings import find_changed_settings
from referee.analysis.surveys import bound_of
from referee.judging.settings import GameName, named_book, plain_options
from referee.model.deadline import time_limit
from referee.model.diff import DIFF_SECONDS, Diff
from referee.model.errors import RefereeError
from referee.rules.book import RuleBook, options_text


def diff(
    a: GameName,
    b: GameName,
    *,
    options_a: Mapping[str, str] | None = None,
    options_b: Mapping[str, str] | None = None,
    timeout: float = DIFF_SECONDS,
) -> Diff:
    """Returns how two rule books differ. Each is a game's id, or the path of a `.toml` file.

    What is not settled within `timeout` seconds is `unknown`. Raises `RefereeError` if a book or an
    option is wrong.
    """
    first, second = named_book(a, plain_options(options_a)), named_book(b, plain_options(options_b))
    return diff_books(first, second, timeout)


def diff_books(a: RuleBook, b: RuleBook, seconds: float) -> Diff:
    """Returns how two loaded books differ. What takes over so many `seconds` is `unknown`."""
    if not seconds > 0:
        raise RefereeError("the time limit must be more than 0 seconds")
    difference = Diff(a=_label_book(a), b=_label_book(b), settings=find_changed_settings(a, b))
    pairs = pair_surveys(a, b)
    if not pairs:
        return difference
    with time_limit(seconds):
        with time_limit(seconds / 2):
            a_in_b, only_in_a = prove_inclusion(Direction("a", a, b), pairs)
        b_in_a, only_in_b = prove_inclusion(Direction("b", b, a), [(y, x) for x, y in pairs])
    return evolve(
        difference,
        examples=tuple(example for example in (only_in_a, only_in_b) if example),
        a_in_b=a_in_b,
        b_in_a=b_in_a,
        bound=bound_of(a, [survey for pair in pairs for survey in pair]),
    )


def _label_book(book: RuleBook) -> str:
    options = options_text(book.list_changed_options())
    return f"{book.id} ({options})" if options else book.id
