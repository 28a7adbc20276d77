"""Writes one run into the log. What is committed is always whole games, in input order."""

import json
import os
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from operator import itemgetter

from attrs import asdict

from referee.batch.chunks import Chunk, Origin, characters_in
from referee.batch.sources import STDIN, printable_path
from referee.judging.settings import Settings
from referee.log.database import Log
from referee.log.rows import HASH_BYTES, VERDICT_VALUES, Context, Rows, transcript_hash
from referee.notation.records import Record
from referee.version import VERSION

_BATCH_GAMES = 10_000
_BATCH_CHARACTERS = 12_000_000
_BATCH_SECONDS = 1.0
_CONTEXT = "game, game_source, candidates, options, rule_book, encoding"


class RunWriter:
    """With `resume`, goes on with the latest run of the same paths and settings, if any."""

    def __init__(
        self, log: Log, paths: list[str], settings: Settings, resume: bool = False
    ) -> None:
        self.log = log
        self._pending: list[tuple[Chunk, Rows]] = []
        self._games = self._characters = 0
        self._written_at = time.monotonic()
        self._visits: Counter[str] = Counter()
        places = [
            path if path == STDIN else printable_path(os.path.abspath(path)) for path in paths
        ]
        chosen = asdict(settings)
        chosen["options"] = dict(settings.options)
        identity = [VERSION, json.dumps(places, ensure_ascii=False), json.dumps(chosen)]
        with log.transaction():
            earlier = log.connection.execute(
                "SELECT max(id) FROM run_log WHERE version = ? AND paths = ? AND settings = ?",
                identity,
            ).fetchone()[0]
            self.is_resumed = resume and earlier is not None
            if self.is_resumed:
                self.run = int(earlier)
                log.connection.execute("UPDATE run_log SET finished = NULL WHERE id = ?", [earlier])
            else:
                self.run = self._insert(
                    "run_log (started, version, paths, settings)", _now(), *identity
                )

    def _insert(self, table: str, *values: object) -> int:
        marks = ", ".join("?" * len(values))
        cursor = self.log.connection.execute(f"INSERT INTO {table} VALUES ({marks})", values)
        return cursor.lastrowid or 0

    def unlogged(self, origin: Origin, records: Iterator[Record]) -> tuple[Iterator[Record], int]:
        """What is left once the games logged just as they now stand are passed over."""
        sql = self.log.connection.execute
        visit = self._visits[origin.location]
        self._visits[origin.location] += 1
        with self.log.guarded():
            found = sql(
                "SELECT id FROM sources WHERE run = ? AND location = ?"
                " ORDER BY id LIMIT 1 OFFSET ?",
                [self.run, origin.location, visit],
            ).fetchone()
            if found is None:
                return records, 0
            source, kept = found[0], 0
            logged = sql("SELECT hash FROM verdicts WHERE source = ? ORDER BY number", [source])
            for record in records:
                row = logged.fetchone()
                if row is None or row[0] != transcript_hash(record.text)[:HASH_BYTES]:
                    records = chain([record], records)
                    break
                kept += 1
            logged.close()
        with self.log.transaction():
            stale = "FROM verdicts WHERE source = ? AND number > ?"
            sql(f"DELETE FROM finding_log WHERE verdict IN (SELECT id {stale})", [source, kept])
            sql(f"DELETE {stale}", [source, kept])
        origin.log_id = source
        return records, kept

    def add(self, chunk: Chunk, rows: Rows) -> None:
        self._pending.append((chunk, rows))
        self._games += len(rows.verdicts)
        self._characters += characters_in(chunk)
        is_due = time.monotonic() - self._written_at > _BATCH_SECONDS
        if is_due or self._games >= _BATCH_GAMES or self._characters >= _BATCH_CHARACTERS:
            self.flush()

    def flush(self, is_finished: bool = False) -> None:
        pending, self._pending = self._pending, []
        self._games = self._characters = 0
        with self.log.transaction():
            self._write_transcripts(pending)
            for chunk, rows in pending:
                self._write(chunk, rows)
            if is_finished:
                finish = "UPDATE run_log SET finished = ? WHERE id = ?"
                self.log.connection.execute(finish, [_now(), self.run])
        self._written_at = time.monotonic()

    def _write_transcripts(self, pending: list[tuple[Chunk, Rows]]) -> None:
        transcripts: list[tuple[bytes, str, str]] = []
        for chunk, rows in pending:
            texts = [record.text for piece in chunk for record in piece.records]
            transcripts += zip(rows.hashes, rows.tags, texts, strict=True)
        # In hash order, a batch visits each page of the index once, so a small cache is enough.
        transcripts.sort(key=itemgetter(0))
        self.log.connection.executemany(
            "INSERT OR IGNORE INTO transcripts VALUES (?, ?, ?)", transcripts
        )

    def _write(self, chunk: Chunk, rows: Rows) -> None:
        connection = self.log.connection
        first = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM verdicts").fetchone()[0]
        contexts = [self._context(context) for context in rows.contexts]
        sources: list[int] = []
        for piece in chunk:
            origin = piece.origin
            if origin.log_id is None:
                table = "sources (run, file, location)"
                origin.log_id = self._insert(table, self.run, origin.label, origin.location)
            sources += [origin.log_id] * len(piece.records)
        hashes = list(map(bytearray, rows.hashes))  # sqlite3 binds these faster than bytes.
        connection.executemany(
            f"INSERT INTO verdicts VALUES ({VERDICT_VALUES})",
            rows.for_log(first, sources, hashes, contexts),
        )
        if rows.findings:
            marks = ", ".join("?" * len(rows.findings[0]))
            findings = ((first + place, *values) for place, *values in rows.findings)
            connection.executemany(f"INSERT INTO finding_log VALUES (NULL, {marks})", findings)

    def _context(self, context: Context) -> int:
        find = f"SELECT id FROM contexts WHERE ({_CONTEXT}) = (?, ?, ?, ?, ?, ?)"
        found = self.log.connection.execute(find, context).fetchone()
        return int(found[0]) if found else self._insert(f"contexts ({_CONTEXT})", *context)


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
