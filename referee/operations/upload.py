"""`check` for a text that a client has sent: limited in size, and logged only once."""

from functools import partial
from typing import NamedTuple

from referee.batch.chunks import Pace, cut_into_chunks
from referee.judging.detection import FileStart
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.submissions import Submission
from referee.log.database import Log
from referee.log.logbook import Logbook, Receipt
from referee.log.queries import Queries
from referee.log.rows import Rows
from referee.log.uploads import latest_records, latest_uploads, replace_files, replace_records
from referee.log.writer import RunWriter
from referee.model.errors import RefereeError
from referee.model.language import ENGLISH, in_language
from referee.model.messages import Message
from referee.notation.files.origin import STDIN, Excerpt
from referee.notation.files.sources import TextInput
from referee.operations.replacing import EarlierUpload, Placing, choose_replaced

GAMES = 2000
UNPACKED_CHARACTERS = 20_000_000


class Upload(NamedTuple):
    """The judged games of an upload, and the `receipt` of their run in the log."""

    judgements: list[Judgement]
    receipt: Receipt


def check_upload(
    text: TextInput, settings: Settings, logbook: Logbook, placing: Placing | None = None
) -> Upload:
    """Judges a text's games and logs them, replacing what `choose_replaced` finds.

    Raises `RefereeError` if the text has too many games or characters, and `WouldVanish`.
    """
    excerpts = _cut_into_excerpts(text, settings)
    starts = {excerpt.origin: FileStart(excerpt.origin.first_games) for excerpt in excerpts}
    judgements = [
        Submission(record, settings, starts[each.origin], each.origin.label).judged(in_full=False)
        for each in excerpts
        for record in each.records
    ]
    write = partial(_log_once, excerpts, judgements, settings, placing or Placing(), logbook)
    return Upload(judgements, logbook.keep(write))


def _cut_into_excerpts(text: TextInput, settings: Settings) -> list[Excerpt]:
    """Cuts an upload into records. Raises `RefereeError` if it is too large."""
    excerpts: list[Excerpt] = []
    games = characters = 0
    for chunk in cut_into_chunks(text.sources(), settings.encoding, Pace()):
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
    excerpts: list[Excerpt],
    judgements: list[Judgement],
    settings: Settings,
    placing: Placing,
    logbook: Logbook,
    log: Log,
) -> int:
    """Logs the upload, and returns its run. An earlier run with the same verdicts is reused."""
    queries, is_file = Queries(log), placing.name != STDIN
    with in_language(ENGLISH):
        alike = queries.uploads_like(excerpts[0].origin, settings)
        run = next((r for r in alike if _has_the_same_verdicts(queries, r, judgements)), None)
    if run is not None and is_file:
        return run
    replaced = choose_replaced(queries, logbook.prefix_for(log), judgements, placing)
    if run is None:
        rows = Rows()
        for judgement in judgements:
            rows.add(judgement)
        writer = RunWriter(log, [STDIN], settings)
        writer.add(excerpts, rows)
        writer.flush(is_finished=True)
        run = writer.run
    if is_file or replaced:
        _replace_uploads(log, run, placing.name, replaced)
    return run


def _replace_uploads(log: Log, run: int, name: str, replaced: list[EarlierUpload]) -> None:
    """Makes the run replace the chosen uploads, except those that have changed meanwhile."""
    with log.transaction():
        if name != STDIN:
            runs = latest_uploads(log, name)
            files = [
                each
                for each in replaced
                if each.id in runs and latest_records(log, each.changed) == each.records
            ]
            changed = [number for each in files for number in each.changed]
            replace_files(log, run, [each.id for each in files], changed)
            return
        own, (earlier,) = Queries(log).verdict_ids(run), replaced
        is_unchanged = all(latest_records(log, ids) == ids for ids in (own, earlier.records))
        if is_unchanged and (records := [n for n in earlier.records if n not in own]):
            replace_records(log, run, records)


def _has_the_same_verdicts(queries: Queries, run: int, judgements: list[Judgement]) -> bool:
    ids = queries.verdict_ids(run)
    return len(ids) == len(judgements) and all(
        (record.text, verdict.to_dict()) == (judgement.record.text, judgement.verdict().to_dict())
        for (verdict, record), judgement in zip(map(queries.verdict, ids), judgements, strict=True)
    )
