"""The library's functions for one disputed game."""

from collections.abc import Mapping

from referee.batch.picking import judge_one
from referee.judging.settings import GameName, checked_settings
from referee.model.comparison import Comparison
from referee.model.errors import RefereeError
from referee.model.repairs import Repairs


def repair(
    text: str | bytes,
    *,
    index: int | None = None,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    encoding: str | None = None,
    timeout: float = 10.0,
    limit: int = 10,
) -> Repairs:
    """The fewest corrections that make a game legal, as `referee repair` finds them."""
    from referee.dispute.repair import find_repairs

    if not timeout >= 0 or limit < 1:
        raise RefereeError("timeout is at least 0 seconds, and limit at least 1")
    settings = checked_settings(game, options, encoding=encoding)
    return find_repairs(judge_one(text, settings, index), timeout, limit)


def compare(
    a: str | bytes,
    b: str | bytes,
    *,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    encoding: str | None = None,
    timeout: float = 10.0,
) -> Comparison:
    """Where two score sheets of one game differ, as `referee compare` finds it."""
    from referee.dispute.compare import compare_sheets

    if not timeout >= 0:
        raise RefereeError("timeout is at least 0 seconds")
    settings = checked_settings(game, options, encoding=encoding)
    return compare_sheets(judge_one(a, settings, None), judge_one(b, settings, None), timeout)
