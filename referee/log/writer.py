"""Writes one run into the log. What is committed is always whole games, in input order.

Writing a game a second time changes nothing, so a run can be resumed while it is still running.
"""

import json
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import itemgetter

from referee.judging.judgement import Judgement, Tally
from referee.judging.settings import Settings
from referee.log.database import LARGEST_ID, Log, now
from referee.log.rows import VERDICT_VALUES, Context, Rows, text_key
from referee.model.kinds import GameSource
from referee.notation.files.origin import STDIN, Excerpt, Origin, location_of
from referee.notation.files.records import Record
from referee.version import VERSION

_NAMED = (GameSource.OPTION, GameSource.TAG)
_BATCH_GAMES = 10_000
_BATCH_CHARACTERS = 12_000_000
_BATCH_SECONDS = 1.0
_CONTEXT = "game, game_source, candidates, options, rule_book, encoding"

Pending = tuple[Sequence[Excerpt], Rows]
# A file, how many games it has now, and those of them that have been judged anew.
Revision = tuple[Origin, int, Sequence[Judgement]]


def first_games_key(origin: Origin) -> bytes:
    """Returns a hash of the file's first games, from which an untagged variant is detected."""
    return text_key("\0".join(origin.first_games))


def pass_over_logged(
    log: Log, run: int, origin: Origin, records: Iterator[Record], tally: Tally
) -> Iterator[Record]:
    """Skips the records whose logged verdicts still hold, and returns the rest.

    The skipped games are counted in `tally`. The log is not changed here: the writer removes stale
    verdicts when it comes to this origin.
    """
    sql = log.connection.execute
    with log.guarded():
        source = sql(
            "SELECT id, prefix FROM sources WHERE run = ? AND location = ? AND visit = ?",
            [run, origin.location, origin.visit],
        ).fetchone()
        if source is None:
            return records
        origin.log_id, logged_prefix = source
        # An untagged game's variant is detected from the first games of its file.
        detects_the_same = logged_prefix == first_games_key(origin)
        logged = sql(
            "SELECT number, hash, game_source, is_cut_short, status, plies FROM verdicts v"
            " JOIN contexts c ON c.id = v.context WHERE source = ? ORDER BY number",
            [origin.log_id],
        )
        for number, key, game_source, was_cut_short, status, plies in logged:
            record = next(records, None)
            if (
                record is None
                or (number, key) != (record.index, text_key(record.text))
                or was_cut_short != (record.failure is not None)
                or not (detects_the_same or game_source in _NAMED)
            ):
                origin.has_stale = True
                records = records if record is None else chain([record], records)
                break
            origin.kept += 1
            tally.statuses[status] += 1
            tally.plies += plies
        logged.close()
        tally.findings.update(
            sql(
                "SELECT severity, rule FROM verdicts v JOIN finding_log f ON f.verdict = v.id"
                " WHERE v.source = ? AND number <= ?",
                [origin.log_id, origin.kept],
            )
        )
    return records


class RunWriter:
    """The writer of one run's verdicts, which commits them in batches.

    With `resume`, it goes on with the latest run of the same paths and settings, if there is one.
    """

    def __init__(
        self, log: Log, paths: list[str], settings: Settings, resume: bool = False
    ) -> None:
        self.log = log
        self._sql = log.connection.execute
        self._pending: list[Pending] = []
        self._games = self._characters = 0
        self._written_at = time.monotonic()
        self._origin: Origin | None = None
        self._sources: set[int] = set()
        places = [location_of(path) for path in paths]
        identity = [VERSION, json.dumps(places, ensure_ascii=False), json.dumps(settings.to_dict())]
        same = "SELECT max(id) FROM run_log WHERE version = ? AND paths = ? AND settings = ?"
        with log.transaction():
            earlier = self._sql(same, identity).fetchone()[0] if resume else None
            self.is_resumed = earlier is not None
            if earlier is None:
                table = "run_log (started, version, paths, settings)"
                self.run = self._insert(table, now(), *identity)
            else:
                self.run = int(earlier)
                self._sql("UPDATE run_log SET finished = NULL WHERE id = ?", [earlier])

    def add(self, excerpts: Sequence[Excerpt], rows: Rows) -> None:
        """Queues a chunk's rows, and commits the queue once it is large or old enough."""
        self._pending.append((excerpts, rows))
        self._games += len(rows.verdicts)
        for excerpt in excerpts:
            texts = [record.text for record in excerpt.records] or excerpt.origin.first_games
            self._characters += sum(map(len, texts))
        is_due = time.monotonic() - self._written_at > _BATCH_SECONDS
        if is_due or self._games >= _BATCH_GAMES or self._characters >= _BATCH_CHARACTERS:
            self.flush()

    def flush(self, is_finished: bool = False) -> None:
        """Commits the queued rows. `is_finished` also marks the run as complete."""
        pending, self._pending = self._pending, []
        self._games = self._characters = 0
        with self.log.transaction():
            self._write_transcripts(pending)
            for excerpts, rows in pending:
                self._write_verdicts(excerpts, rows)
            if is_finished:
                self._finish()
        self._written_at = time.monotonic()

    def revise(self, revisions: Sequence[Revision], is_finished: bool = False) -> None:
        """Replaces the verdicts on the games that have changed in their files during the run."""
        with self.log.transaction():
            for origin, games, judgements in revisions:
                source = self._enter_source(origin)
                self._remove_verdicts(source, after=games)
                for judgement in judgements:
                    index = judgement.record.index
                    self._remove_verdicts(source, after=index - 1, until=index)
                pending = _make_pending(origin, judgements)
                self._write_transcripts([pending])
                self._write_verdicts(*pending)
                self._mark_as_last(origin)
            if is_finished:
                self._finish()

    def _finish(self) -> None:
        """Marks the run as complete. A resumed run also drops the sources that are gone."""
        self._mark_as_last(self._origin)
        if self.is_resumed:
            logged = self._sql("SELECT id FROM sources WHERE run = ?", [self.run]).fetchall()
            for deleted in {source for (source,) in logged} - self._sources:
                self._remove_verdicts(deleted, after=0)
                self._sql("DELETE FROM sources WHERE id = ?", [deleted])
        self._sql("UPDATE run_log SET finished = ? WHERE id = ?", [now(), self.run])

    def _write_transcripts(self, pending: list[Pending]) -> None:
        transcripts: list[tuple[bytes, str, str]] = []
        for excerpts, rows in pending:
            texts = [record.text for excerpt in excerpts for record in excerpt.records]
            transcripts += zip(rows.hashes, rows.tags, texts, strict=True)
        # In hash order, a batch visits each page of the index once, so a small cache is enough.
        transcripts.sort(key=itemgetter(0))
        values = list(chain.from_iterable(transcripts))
        self.log.insert_rows("INSERT OR IGNORE INTO transcripts", "?, ?, ?", values)

    def _write_verdicts(self, excerpts: Sequence[Excerpt], rows: Rows) -> None:
        sources: list[int] = []
        for excerpt in excerpts:
            source = self._enter_source(excerpt.origin)
            sources += [source] * len(excerpt.records)
        first = self._sql("SELECT coalesce(max(id), 0) + 1 FROM verdicts").fetchone()[0]
        contexts = [self._store_context(context) for context in rows.contexts]
        hashes = list(map(bytearray, rows.hashes))  # sqlite3 binds these faster than bytes.
        # The whole transaction is undone on an error, so no statement need keep a journal.
        self.log.insert_rows(
            "INSERT OR FAIL INTO verdicts",
            VERDICT_VALUES,
            rows.for_log(first, sources, hashes, contexts),
            "ON CONFLICT (source, number) DO NOTHING",
        )
        if rows.findings:
            # A game that was in the log already has no new verdict, and so gets no findings.
            self.log.insert_rows(
                "INSERT OR FAIL INTO finding_log SELECT NULL, * FROM (",
                ", ".join("?" for _ in rows.findings[0]),
                rows.findings_for_log(first),
                ") WHERE EXISTS (SELECT 1 FROM verdicts WHERE id = column1)",
            )

    def _enter_source(self, origin: Origin) -> int:
        """Returns the origin's id in `sources`, and begins its row if it is not the current one."""
        if origin is not self._origin:
            if self._origin is not None and self._origin.holder != origin.holder:
                self._mark_as_last(self._origin)
            self._origin, origin.log_id = origin, self._begin_source(origin)
            self._sources.add(origin.log_id)
        assert origin.log_id is not None
        return origin.log_id

    def _begin_source(self, origin: Origin) -> int:
        """Makes the origin's row in `sources` the latest for its file, and returns its id."""
        place = [self.run, origin.location, origin.visit]
        # What came through a pipe is a file of its own, which no other replaces.
        holder = f"input {self.run}.{origin.visit}" if origin.holder == STDIN else origin.holder
        self._sql(
            "INSERT INTO sources (run, location, visit, file, holder, prefix, recency)"
            " VALUES (?, ?, ?, ?, ?, ?, (SELECT coalesce(max(recency), 0) + 1 FROM sources))"
            " ON CONFLICT (run, location, visit) DO UPDATE"
            " SET prefix = excluded.prefix, recency = excluded.recency, is_last = 0",
            [*place, origin.label, holder, first_games_key(origin)],
        )
        find = "SELECT id FROM sources WHERE run = ? AND location = ? AND visit = ?"
        source: int = self._sql(find, place).fetchone()[0]
        if origin.has_stale:
            self._remove_verdicts(source, after=origin.kept)
        return source

    def _mark_as_last(self, origin: Origin | None) -> None:
        """Records that the run reached the end of the origin's file with this source."""
        if origin is not None:
            self._sql("UPDATE sources SET is_last = 1 WHERE id = ?", [origin.log_id])

    def _remove_verdicts(self, source: int, after: int, until: int = LARGEST_ID) -> None:
        stale = "FROM verdicts WHERE source = ? AND number > ? AND number <= ?"
        values = [source, after, until]
        self._sql(f"DELETE FROM finding_log WHERE verdict IN (SELECT id {stale})", values)
        self._sql(f"DELETE {stale}", values)

    def _store_context(self, context: Context) -> int:
        """Returns the context's id, and inserts it first if the log lacks it."""
        find = f"SELECT id FROM contexts WHERE ({_CONTEXT}) = (?, ?, ?, ?, ?, ?)"
        found = self._sql(find, context).fetchone()
        return int(found[0]) if found else self._insert(f"contexts ({_CONTEXT})", *context)

    def _insert(self, table: str, *values: object) -> int:
        marks = ", ".join("?" for _ in values)
        return self._sql(f"INSERT INTO {table} VALUES ({marks})", values).lastrowid or 0


def _make_pending(origin: Origin, judgements: Sequence[Judgement]) -> Pending:
    rows = Rows()
    for judgement in judgements:
        rows.add(judgement)
    return [Excerpt(origin, [judgement.record for judgement in judgements])], rows
