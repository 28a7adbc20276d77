"""Makes submissions from the input. A submission is all that one game is judged from."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from attrs import evolve

from referee.judging.detection import FileStart
from referee.judging.judge import explain_game, judge, replay_game
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.model.deadline import time_limit
from referee.model.errors import RefereeError
from referee.model.kinds import Prove
from referee.model.limits import LEAST_JUDGING_SECONDS
from referee.model.messages import game_count
from referee.notation.files.origin import STDIN
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs, open_source
from referee.notation.transcript import Transcript


class Submission(NamedTuple):
    """All that one game is judged from, whether it comes from a file, a request or the log.

    `file` is a label for people. `location` tells its file from all others, and is empty for a
    pasted text or a pipe. If it is None, the label is the file's path.
    """

    record: Record
    settings: Settings
    file_start: FileStart
    file: str
    location: str | None = None

    def replayed(self, in_full: bool = True) -> Judgement:
        """Runs the first stage of `judged`, which is enough for the status, moves and result."""
        transcript = Transcript(self.record, annotated=in_full)
        return replay_game(transcript, self.settings, self.file_start, self.file, history=in_full)

    def explained(self) -> Judgement:
        """Runs the first two stages of `judged`. A ruling runs the third itself."""
        return explain_game(self.replayed())

    def judged(self, in_full: bool = True) -> Judgement:
        """Judges the game. `in_full` keeps every ply and comment, for a ruling or a page."""
        transcript = Transcript(self.record, annotated=in_full)
        return judge(transcript, self.settings, self.file_start, self.file, history=in_full)

    def judged_within(self, seconds: float, in_full: bool = True) -> Judgement:
        """Judges the game in a time that the engine and Z3 share.

        If the engine runs out of time, the verdict has the error `limit`.
        """
        seconds = max(seconds, LEAST_JUDGING_SECONDS)
        settings = evolve(self.settings, proof_seconds=min(seconds, self.settings.proof_seconds))
        with time_limit(seconds):
            return self._replace(settings=settings).judged(in_full)

    def proving(self, prove: Prove) -> "Submission":
        """Returns the same submission with another setting for `prove`."""
        return self._replace(settings=evolve(self.settings, prove=prove))


def iter_submissions(inputs: Inputs, settings: Settings) -> Iterator[Submission]:
    """Yields every game of the input, in order. Raises `RefereeError` if a path is missing."""
    inputs.require_all()
    with closing(inputs.sources()) as sources:
        for source in sources:
            origin, records = open_source(source, settings.encoding)
            file_start = FileStart(origin.first_games)
            location = "" if origin.holder == STDIN else origin.location
            for record in records:
                yield Submission(record, settings, file_start, origin.label, location)


def pick_game(
    inputs: Inputs, index: int | None, settings: Settings, option: str = "index"
) -> Submission:
    """Returns the game at `index`, counted from 1. With no index, there must be just one game.

    Raises `RefereeError` otherwise. `option` is what the user calls the index.
    """
    first, count = None, 0
    for count, game in enumerate(iter_submissions(inputs, settings), 1):
        if count == index:
            return game
        first = first or game
    if first is not None and index is None and count == 1:
        return first
    advice = f"say which with {option}" if index is None else f"there is no game {index}"
    raise RefereeError(f"{inputs.name} holds {game_count(count)}: {advice}")
