"""Watches files that are being written, and judges each game that is new or has changed."""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from attrs import Factory, define

from referee.batch.chunks import opened
from referee.batch.sources import Inputs, Source
from referee.batch.unfinished import finished_part
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.log.origin import Origin
from referee.log.rows import text_key
from referee.model.kinds import GameSource
from referee.notation.records import Record
from referee.notation.transcript import Transcript

# A file is read once it has stopped changing, or has gone on changing for this long.
_PATIENCE_SECONDS = 0.8

Stamp = tuple[int, int, int]


class Update(NamedTuple):
    """The file has so many `games` now. Unless it `is_news`, these have only moved within it."""

    origin: Origin
    games: int
    judgements: list[Judgement]
    is_news: bool


class _Seen(NamedTuple):
    key: bytes
    line: int
    column: int
    # The variant, if it was detected, as the rest of the file may then change it.
    detected: str | None


@define
class _File:
    """`told` has the text last reported for each index, even if a rewrite has it missing."""

    seen: dict[int, _Seen] = Factory(dict)
    told: dict[int, bytes] = Factory(dict)
    prefix: tuple[str, ...] = ()


class Follower:
    def __init__(self, paths: list[str], settings: Settings) -> None:
        self._paths = paths
        self._settings = settings
        self._read: dict[str, Stamp] = {}
        self._changing: dict[str, tuple[Stamp, float]] = {}
        self._files: dict[str, _File] = {}

    def updates(self, outputs: set[str]) -> Iterator[Update]:
        """What has happened since the last call. `outputs` are real paths that are never read."""
        for path in Inputs(self._paths).files:
            if os.path.realpath(path) not in outputs and self._is_due(path):
                for source in Inputs([path]).sources():
                    yield from self._compare(source)

    def _is_due(self, path: str) -> bool:
        try:
            status = os.stat(path)
        except OSError:
            return False  # It is being replaced.
        stamp, now = (status.st_mtime_ns, status.st_size, status.st_ino), time.monotonic()
        if os.path.isdir(path) or not status.st_size or stamp == self._read.get(path):
            return False
        earlier, since = self._changing.pop(path, (None, now))
        if stamp != earlier and now - since < _PATIENCE_SECONDS:
            self._changing[path] = stamp, since
            return False
        self._read[path] = stamp
        return True

    def _compare(self, source: Source) -> Iterator[Update]:
        origin, all_records = opened(source, self._settings.encoding)
        records, prefix = list(all_records), Prefix(origin.prefix)
        file = self._files.setdefault(origin.location, _File())
        known = {seen.key for seen in file.seen.values()}
        moved = []
        for record in records:
            judgement = None
            if record is records[-1]:
                whole = self._judged(record, prefix, origin)
                finished = finished_part(whole, source.stream.ending)
                if finished is None:
                    records.pop()
                    break
                judgement, record = whole if finished is record else None, finished
            key, seen = text_key(record.text), file.seen.get(record.index)
            is_new = key not in known and key != file.told.get(record.index)
            if is_new or (seen and seen.detected and origin.prefix != file.prefix):
                judgement = judgement or self._judged(record, prefix, origin)
                now = _note(file, judgement)
                if now != seen:
                    is_news = is_new or seen is None or now.detected != seen.detected
                    yield Update(origin, len(records), [judgement], is_news)
            elif seen is None or seen[:3] != (key, record.line, record.column):
                moved.append(record)
        judgements = [self._judged(record, prefix, origin) for record in moved]
        for judgement in judgements:
            _note(file, judgement)
        file.prefix = origin.prefix
        file.seen = {index: seen for index, seen in file.seen.items() if index <= len(records)}
        yield Update(origin, len(records), judgements, False)

    def _judged(self, record: Record, prefix: Prefix, origin: Origin) -> Judgement:
        return judge(Transcript(record), self._settings, prefix, origin.label)


def _note(file: _File, judgement: Judgement) -> _Seen:
    record, choice = judgement.record, judgement.choice
    detected = choice.book.id if choice and choice.source is GameSource.DETECTED else None
    seen = _Seen(text_key(record.text), record.line, record.column, detected)
    file.seen[record.index], file.told[record.index] = seen, seen.key
    return seen
