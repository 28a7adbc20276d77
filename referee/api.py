"""The library's two functions."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from referee.batch.run import Plan, results
from referee.batch.sources import Inputs, text_source
from referee.batch.tasks import Verdicts
from referee.judging.settings import GameName, checked_settings
from referee.log.origin import STDIN
from referee.model.errors import RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.model.verdict import Verdict

PathLike = str | os.PathLike[str]


def check(
    path: PathLike | Iterable[PathLike],
    *,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    prove: str = "violations",
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    proof_timeout: float = PROOF_SECONDS,
    db: PathLike | None = None,
    jobs: int = 1,
) -> Iterator[Verdict]:
    """A verdict for each game in a file, a folder, a `.zip`, a `.gz`, or several of those.

    The arguments are those of `referee check`. Nothing is logged unless `db` names a log.
    Raises `RefereeError` at once for a wrong argument or a missing file, and after the last
    verdict if the log could not be written.
    """
    settings = checked_settings(game, options, prove, ignore, encoding, proof_timeout)
    if jobs < 1:
        raise RefereeError(f"jobs is at least 1, not {jobs}")
    paths = [os.fspath(p) for p in ([path] if isinstance(path, str | os.PathLike) else path)]
    inputs = Inputs(paths)
    if inputs.missing:
        raise inputs.missing[0]
    plan = Plan(paths=paths, settings=settings, log=None if db is None else Path(db), jobs=jobs)
    return results(Verdicts(), plan, inputs.sources())


def check_text(
    text: str | bytes,
    *,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    prove: str = "violations",
    ignore: Iterable[str] = (),
    encoding: str | None = None,
    proof_timeout: float = PROOF_SECONDS,
    db: PathLike | None = None,
) -> Iterator[Verdict]:
    """As `check`, for a transcript in memory. Its `file` is `-`; `encoding` is for bytes."""
    encoding = "utf-8" if isinstance(text, str) else encoding
    settings = checked_settings(game, options, prove, ignore, encoding, proof_timeout)
    plan = Plan(paths=[STDIN], settings=settings, log=None if db is None else Path(db))
    return results(Verdicts(), plan, [text_source(text, STDIN)])
