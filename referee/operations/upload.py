"""`check` for a text that a client has sent: limited in size, and logged only once."""

from functools import partial
from typing import NamedTuple

from referee.batch.chunks import Pace, chunks
from referee.judging.detection import FileStart
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.submissions import Submission
from referee.log.database import Log
from referee.log.logbook import Logbook, Receipt
from referee.log.queries import Queries
from referee.log.rows import Rows
from referee.log.writer import RunWriter
from referee.model.errors import RefereeError
from referee.model.language import ENGLISH, in_language
from referee.model.messages import Message
from referee.notation.files.origin import STDIN, Excerpt
from referee.notation.files.sources import TextInput

GAMES = 2000
UNPACKED_CHARACTERS = 20_000_000


class Upload(NamedTuple):
    """The `receipt` is that of the run."""

    judgements: list[Judgement]
    receipt: Receipt


def check_upload(
    text: TextInput, settings: Settings, logbook: Logbook, name: str = STDIN
) -> Upload:
    """Raises `RefereeError` if the text has too many games or characters.

    With the `name` of its file, it replaces an earlier upload of that file in the log.
    """
    excerpts = _excerpts(text, settings)
    starts = {excerpt.origin: FileStart(excerpt.origin.first_games) for excerpt in excerpts}
    judgements = [
        Submission(record, settings, starts[each.origin], each.origin.label).judged(in_full=False)
        for each in excerpts
        for record in each.records
    ]
    receipt = logbook.keep(partial(_log_once, excerpts, judgements, settings, name))
    return Upload(judgements, receipt)


def _excerpts(text: TextInput, settings: Settings) -> list[Excerpt]:
    excerpts: list[Excerpt] = []
    games = characters = 0
    for chunk in chunks(text.sources(), settings.encoding, Pace()):
        excerpts += chunk
        sizes = [len(record.text) for excerpt in chunk for record in excerpt.records]
        games, characters = games + len(sizes), characters + sum(sizes)
        if games > GAMES or characters > UNPACKED_CHARACTERS:
            raise RefereeError(
                Message(
                    "at most {games:,} games and {characters:,} characters are judged at once; "
                    "split the file",
                    games=GAMES,
                    characters=UNPACKED_CHARACTERS,
                )
            )
    return excerpts


def _log_once(
    excerpts: list[Excerpt], judgements: list[Judgement], settings: Settings, name: str, log: Log
) -> int:
    """Gives the run, which is an earlier one if that gave the same verdicts on the same text."""
    queries = Queries(log)
    with in_language(ENGLISH):
        for run in queries.uploads_like(excerpts[0].origin, settings):
            if _has_the_same_verdicts(queries, run, judgements):
                return run
    rows = Rows()
    for judgement in judgements:
        rows.add(judgement)
    writer = RunWriter(log, [STDIN], settings)
    writer.add(excerpts, rows)
    writer.flush(is_finished=True)
    if name != STDIN:
        writer.replace_uploads(name)
    return writer.run


def _has_the_same_verdicts(queries: Queries, run: int, judgements: list[Judgement]) -> bool:
    ids = queries.verdict_ids(run)
    return len(ids) == len(judgements) and all(
        (record.text, verdict.to_dict()) == (judgement.record.text, judgement.verdict().to_dict())
        for (verdict, record), judgement in zip(map(queries.verdict, ids), judgements, strict=True)
    )
