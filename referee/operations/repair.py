"""`repair`: the fewest corrections that make a game legal, for one game or for an archive."""

from collections.abc import Generator, Mapping
from contextlib import closing
from typing import NamedTuple

from attrs import frozen

from referee.batch.run import Plan, Run
from referee.batch.tasks import Task
from referee.batch.workers import Warn
from referee.judging.detection import FileStart
from referee.judging.judgement import Judgement
from referee.judging.settings import GameName, Settings, make_settings
from referee.judging.submissions import Submission, pick_game
from referee.model.errors import RefereeError
from referee.model.kinds import Status
from referee.model.limits import SEARCH_SECONDS
from referee.model.repairs import Repair, Repairs
from referee.notation.files.records import Record
from referee.notation.files.sources import TextInput
from referee.notation.transcript import Transcript
from referee.repairs.draft import judge_rewritten
from referee.repairs.one_sheet import find_repairs
from referee.report.pdn.game import write_pdn


def repair(
    text: str | bytes,
    *,
    index: int | None = None,
    game: GameName | None = None,
    options: Mapping[str, str] | None = None,
    encoding: str | None = None,
    timeout: float = SEARCH_SECONDS,
    limit: int = 10,
) -> Repairs:
    """Returns the fewest corrections that make a game legal, as `referee repair` finds them.

    Raises `RefereeError` for a wrong argument, or if `index` picks no game.
    """
    if not timeout >= 0 or limit < 1:
        raise RefereeError("timeout is at least 0 seconds, and limit at least 1")
    settings = make_settings(game, options, encoding=encoding)
    return repair_game(pick_game(TextInput(text), index, settings), timeout, limit)[1]


def repair_game(game: Submission, seconds: float, most: int) -> tuple[Judgement, Repairs]:
    """Judges a game as it is written, and finds its repairs. Each of the two gets `seconds`."""
    judgement = game.judged_within(seconds)
    return judgement, find_repairs(judgement, seconds, most)


def apply_repair(judgement: Judgement, chosen: Repair) -> Judgement:
    """Returns the judgement of the game with this repair applied."""
    return judge_rewritten(judgement, chosen.text)


class RepairedGame(NamedTuple):
    """What `repair` found for one game of an archive.

    `text` is the clean game, if it was asked for and the game is legal or has a repair.
    """

    repairs: Repairs
    text: str | None

    @property
    def is_mended(self) -> bool:
        """Whether the game is legal, or has a repair for a move that was not really played."""
        found = self.repairs
        has_repair = bool(found.repairs) and not found.may_have_been_played
        return has_repair or found.verdict.status is Status.LEGAL


@frozen(kw_only=True)
class RepairTask(Task[RepairedGame]):
    """The task that judges each game of an archive and finds its repairs, as `repair_game` does."""

    # `replay` runs every stage, because they share one time limit.
    LATER_STAGES = ()

    seconds: float
    most: int
    writes: bool

    def replay(
        self, transcript: Transcript, settings: Settings, file_start: FileStart, file: str
    ) -> Judgement:
        game = Submission(transcript.record, settings, file_start, file)
        return game.judged_within(self.seconds, in_full=False)

    def result(self, judgement: Judgement) -> RepairedGame:
        found = RepairedGame(find_repairs(judgement, self.seconds, self.most), None)
        if not (self.writes and found.is_mended):
            return found
        if found.repairs.repairs:
            judgement = apply_repair(judgement, found.repairs.repairs[0])
        return found._replace(text=write_pdn(judgement))


def repair_archive(
    plan: Plan, task: RepairTask, index: int | None, warn: Warn
) -> Generator[tuple[Record, RepairedGame, bool], None, None]:
    """Yields each record, or the one at `index`, with its repairs and whether it is alone."""
    if index is not None:
        game = pick_game(plan.inputs, index, plan.settings, "--index")
        yield game.record, task.result(game.judged_within(task.seconds)), True
        return
    with closing(Run(plan, warn)) as run:
        is_alone = run.has_at_most(1)
        with closing(run.parts(task)) as parts:
            for part in parts:
                for record, found in zip(part.records, part.results, strict=True):
                    assert found is not None
                    yield record, found, is_alone
