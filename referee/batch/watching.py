"""Watches files that are being written, and judges each game that is new or has changed."""

import os
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from attrs import Factory, define

from referee.games.plies import Objection, Replay
from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.log.rows import text_key
from referee.model.kinds import GameSource, Severity, Status
from referee.notation.files.origin import Origin
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs, Source, open_source
from referee.notation.transcript import Transcript

_SQUARE = re.compile(r"[a-z]?\d+|[a-z]")
_ENDS_IN_ONE_DIGIT = re.compile(r"(?<!\w)\d$|x\d$")
# A file is read once it has stopped changing, or has gone on changing for this long.
_PATIENCE_SECONDS = 0.8

Stamp = tuple[int, int, int]


def trim_half_written(judgement: Judgement, ending: bytes) -> Record | None:
    """Returns the record without its half-written end, or None if that leaves nothing.

    `ending` has the last bytes of the file, which show whether its last word and line are over.
    """
    record, text = judgement.record, judgement.record.text
    blanks = ending.replace(b"\0", b"").decode("ascii", "replace")
    blanks = blanks[len(blanks.rstrip()) :]
    is_line_over = "\n" in blanks or "\r" in blanks
    last_line = max(text.rfind("\n"), text.rfind("\r")) + 1
    cut = len(text)
    if text.rfind("{") > text.rfind("}") and not text.startswith("{"):
        cut = text.rfind("{")
    elif not is_line_over and text.rfind("[", last_line) > text.rfind("]", last_line):
        cut = text.rfind("[")
    elif not is_line_over:
        for objection in judgement.objections:
            offset = objection.offset if objection.ply is None else objection.ply.offset
            if offset >= last_line and _may_be_unfinished(
                judgement, objection, text[offset:] + blanks
            ):
                cut = min(cut, last_line if _is_move_list(judgement) else offset)
    has_moves = bool(text[judgement.transcript.header.body : cut].strip())
    if not has_moves and (cut < len(text) or judgement.status is not Status.LEGAL):
        return None  # The tags that it lacks may yet come.
    if cut == len(text):
        return record
    rest = text[:cut].rstrip()
    return Record(rest, record.index, record.line, record.column, record.encoding) if rest else None


def _is_move_list(judgement: Judgement) -> bool:
    """Returns whether the game is a move list, whose moves are over only when their lines are."""
    return judgement.transcript.parsed is None


def _may_be_unfinished(judgement: Judgement, objection: Objection, tail: str) -> bool:
    """Returns whether more text could remove the objection to `tail`, the end of the file."""
    if objection.severity is Severity.NOTE:
        return False
    if _is_move_list(judgement) or tail.count("(") > tail.count(")"):
        return True
    if any(char.isspace() for char in tail):
        return False
    if objection.severity is not Severity.VIOLATION or objection.ply is None:
        return objection.rule != "result-mismatch"
    return bool(_ENDS_IN_ONE_DIGIT.search(tail)) or _begins_a_move(judgement.replay, tail)


def _begins_a_move(replay: Replay | None, word: str) -> bool:
    """Returns whether the word is the beginning of a legal move in the replay's last position."""
    if replay is None:
        return False
    written = "-".join(_SQUARE.findall(word.lower().replace("x", "-")))
    for move in replay.rules.spelled_moves(replay.final):
        squares = _SQUARE.findall(move.replace("x", "-"))
        if any(
            "-".join(form).startswith(written) for form in (squares, squares[:1] + squares[-1:])
        ):
            return True
    return False


class Update(NamedTuple):
    """Newly judged games of a watched file, which now has `games` games in all.

    `is_news` is false if only the games' places in the file changed.
    """

    origin: Origin
    games: int
    judgements: list[Judgement]
    is_news: bool


class _Seen(NamedTuple):
    """A game's text key and place when its file was last read."""

    key: bytes
    line: int
    column: int
    # The variant, if it was detected, as the rest of the file may then change it.
    detected: str | None


@define
class _File:
    """What is remembered of a watched file, by each game's index.

    `reported` has the key of the text last reported at each index, even if it is gone now.
    """

    seen: dict[int, _Seen] = Factory(dict)
    reported: dict[int, bytes] = Factory(dict)
    first_games: tuple[str, ...] = ()


class Watcher:
    """A watch on some paths, which remembers their games so that it can tell what has changed."""

    def __init__(self, paths: list[str], settings: Settings) -> None:
        self._paths = paths
        self._settings = settings
        self._read: dict[str, Stamp] = {}
        self._changing: dict[str, tuple[Stamp, float]] = {}
        self._files: dict[str, _File] = {}

    def updates(self, outputs: set[str]) -> Iterator[Update]:
        """Yields what has changed since the last call. The real paths in `outputs` are not read."""
        for path in Inputs(self._paths).files:
            if os.path.realpath(path) not in outputs and self._is_due(path):
                for source in Inputs([path]).sources():
                    yield from self._find_updates(source)

    def _is_due(self, path: str) -> bool:
        """Returns whether the file has changed, and has now settled or been changing too long."""
        try:
            status = os.stat(path)
        except OSError:
            return False  # The file is being replaced.
        stamp, now = (status.st_mtime_ns, status.st_size, status.st_ino), time.monotonic()
        if os.path.isdir(path) or not status.st_size or stamp == self._read.get(path):
            return False
        earlier, since = self._changing.pop(path, (None, now))
        if stamp != earlier and now - since < _PATIENCE_SECONDS:
            self._changing[path] = stamp, since
            return False
        self._read[path] = stamp
        return True

    def _find_updates(self, source: Source) -> Iterator[Update]:
        """Reads the source, and yields updates for the games that are new, changed or moved."""
        origin, all_records = open_source(source, self._settings.encoding)
        records, file_start = list(all_records), FileStart(origin.first_games)
        file = self._files.setdefault(origin.location, _File())
        known = {seen.key for seen in file.seen.values()}
        moved = []
        for record in records:
            judgement = None
            if record is records[-1]:
                whole = self._judge_record(record, file_start, origin)
                finished = trim_half_written(whole, source.stream.ending)
                if finished is None:
                    records.pop()
                    break
                judgement, record = whole if finished is record else None, finished
            key, seen = text_key(record.text), file.seen.get(record.index)
            is_new = key not in known and key != file.reported.get(record.index)
            if is_new or (seen and seen.detected and origin.first_games != file.first_games):
                judgement = judgement or self._judge_record(record, file_start, origin)
                now = _remember_game(file, judgement)
                if now != seen:
                    is_news = is_new or seen is None or now.detected != seen.detected
                    yield Update(origin, len(records), [judgement], is_news)
            elif seen is None or seen[:3] != (key, record.line, record.column):
                moved.append(record)
        judgements = [self._judge_record(record, file_start, origin) for record in moved]
        for judgement in judgements:
            _remember_game(file, judgement)
        file.first_games = origin.first_games
        file.seen = {index: seen for index, seen in file.seen.items() if index <= len(records)}
        yield Update(origin, len(records), judgements, False)

    def _judge_record(self, record: Record, file_start: FileStart, origin: Origin) -> Judgement:
        return judge(Transcript(record), self._settings, file_start, origin.label)


def _remember_game(file: _File, judgement: Judgement) -> _Seen:
    record, choice = judgement.record, judgement.choice
    detected = choice.book.id if choice and choice.source is GameSource.DETECTED else None
    seen = _Seen(text_key(record.text), record.line, record.column, detected)
    file.seen[record.index], file.reported[record.index] = seen, seen.key
    return seen
