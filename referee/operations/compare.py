"""`compare`: where the two score sheets of one game differ, and the game that they give."""

from collections.abc import Mapping
from typing import NamedTuple

from referee.judging.detection import FileStart
from referee.judging.judgement import Judgement
from referee.judging.settings import GameName, make_settings
from referee.judging.submissions import Submission, pick_game
from referee.model.deadline import OutOfTime, time_limit
from referee.model.errors import RefereeError
from referee.model.kinds import Prove
from referee.model.limits import LEAST_JUDGING_SECONDS, SEARCH_SECONDS
from referee.model.messages import Message, Series
from referee.model.repairs import Comparison
from referee.notation.files.records import Record
from referee.notation.files.sources import TextInput
from referee.repairs.two_sheets.compare import compare_sheets


class Compared(NamedTuple):
    """A comparison, both sheets' judgements, and the `merged` game if they give a legal one."""

    comparison: Comparison
    a: Judgement
    b: Judgement
    merged: Judgement | None


def compare(
    a: str | bytes,
    b: str | bytes,
    *,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    encoding: str | None = None,
    timeout: float = SEARCH_SECONDS,
) -> Comparison:
    """Returns where two score sheets of one game differ, as `referee compare` finds it.

    Raises `RefereeError` for a wrong argument, if a sheet cannot be read or holds several games,
    if the two cannot be of one game, or if the time is too short to replay them.
    """
    if not timeout >= 0:
        raise RefereeError("timeout is at least 0 seconds")
    settings = make_settings(game, options, encoding=encoding)
    first, second = (pick_game(TextInput(text), None, settings) for text in (a, b))
    return compare_games(first, second, timeout).comparison


def compare_games(first: Submission, second: Submission, seconds: float) -> Compared:
    """Compares two sheets. Raises as `compare` does.

    Judging each sheet, and the search, may each take so many `seconds`.
    """
    a, b = _judge_sheet(first, seconds), _judge_sheet(second, seconds)
    try:
        with time_limit(seconds, reserve=LEAST_JUDGING_SECONDS):
            comparison = compare_sheets(a, b)
    except OutOfTime:
        raise RefereeError(
            Message("the sheets could not be compared in {seconds:g} seconds", seconds=seconds)
        ) from None
    merged = None
    if comparison.text is not None:
        game = Submission(Record(comparison.text), first.settings, FileStart(), first.file)
        merged = game.proving(Prove.NONE).judged_within(seconds)
    return Compared(comparison, a, b, merged)


def _judge_sheet(sheet: Submission, seconds: float) -> Judgement:
    """Judges one sheet. Raises `RefereeError` if it is past a limit, as the search would be."""
    judgement = sheet.judged_within(seconds)
    for finding in judgement.findings():
        if finding.rule == "limit":
            place = f"{sheet.file}:{finding.line}:{finding.column}:"
            raise RefereeError(Series((place, finding.words or finding.message)))
    return judgement
