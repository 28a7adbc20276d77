"""The library's functions for one disputed game."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from referee.batch.picking import judge_one
from referee.judging.settings import GameName, checked_settings
from referee.log.database import Log
from referee.model.comparison import Comparison
from referee.model.errors import RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.model.repairs import Repairs
from referee.model.ruling import Ruling


def adjudicate(
    text: str | bytes,
    *,
    index: int | None = None,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    claim: str | None = None,
    after: str | None = None,
    ply: int | None = None,
    move: str | None = None,
    by: str | None = None,
    choice: str | None = None,
    cautioned: bool = False,
    result: str | None = None,
    reason: str | None = None,
    arbiter: str | None = None,
    prove: str = "violations",
    proof_timeout: float = PROOF_SECONDS,
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    db: str | os.PathLike[str] | None = None,
) -> Ruling:
    """The full ruling on one game, as `referee adjudicate` gives it."""
    from referee.dispute.adjudication import adjudicate as rule_on
    from referee.dispute.asked import Asked
    from referee.dispute.issuing import ruling_of
    from referee.log.kept_rulings import keep_ruling

    asked = Asked(
        claim=claim,
        ply=ply,
        after=after,
        move=move,
        by=by,
        choice=choice,
        cautioned=cautioned,
        result=result,
        reason=reason,
        arbiter=arbiter,
    )
    settings = checked_settings(game, options, prove, ignore, encoding, proof_timeout)
    case = rule_on(judge_one(text, settings, index), asked)
    if db is not None:
        with Log(Path(db)) as log:
            keep_ruling(log, case)
    return ruling_of(case)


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
    from referee.dispute.repair import find_repairs, judged_in_time

    if not timeout >= 0 or limit < 1:
        raise RefereeError("timeout is at least 0 seconds, and limit at least 1")
    settings = checked_settings(game, options, encoding=encoding)
    judgement = judged_in_time(partial(judge_one, text, index=index), settings, timeout)
    return find_repairs(judgement, timeout, limit)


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
