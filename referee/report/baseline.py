"""A baseline: the file of known findings, which `check` neither shows nor fails on."""

import json
import os
from collections import Counter
from hashlib import sha256
from pathlib import Path, PurePath
from typing import NamedTuple

from attrs import evolve

from referee.judging.judgement import Tally
from referee.model.errors import RefereeError, Unreadable
from referee.model.inputs import note_input
from referee.model.kinds import Severity, Status
from referee.model.messages import Message, Words
from referee.model.verdict import Finding, Verdict
from referee.notation.entries import EntryKind
from referee.notation.files.origin import STDIN, Origin, printable_path
from referee.notation.files.records import Record
from referee.notation.pdn.lexicon import LINE_BREAK
from referee.notation.transcript import Transcript
from referee.report.output import rewrite_input
from referee.report.terminal import UNSAFE
from referee.report.text import players_of

_HASH_DIGITS = 16


class _Key(NamedTuple):
    """The identity of a finding. It has no place in the file, so that a game can move.

    `nth` tells apart a game's findings that are otherwise alike.
    """

    text: str
    severity: str
    rule: str
    ply: int | None
    nth: int


class Baseline:
    """The findings in a baseline file, and those that one run has met.

    With `updates`, the file need not exist, every finding counts as known, and `write` stores them.
    Raises `RefereeError` if the file cannot be read, or is no baseline.
    """

    def __init__(self, path: Path, updates: bool = False) -> None:
        self.path = path
        self.updates = updates
        self._data = b"" if updates and not path.exists() else _read_baseline(path)
        # These hold the file's lines and those of this run's findings, by key and by game file.
        self._stored = _parse_lines(self._data.decode("utf-8-sig", "replace"), path)
        self._met: dict[tuple[_Key, str], str] = {}
        self._known = {key for key, _ in self._stored}
        self._checked_files: set[str] = set()
        self._known_count = self._new_count = 0
        self._excused = Tally()

    def note_checked(self, origin: Origin) -> None:
        """Notes that the run reads this source, so that its unmet findings count as gone."""
        self._checked_files.add(self._name_file(origin))

    def without_known(self, verdict: Verdict, record: Record, origin: Origin) -> Verdict:
        """Counts the game's findings, and returns its verdict with only the new ones."""
        if not verdict.findings:
            return verdict
        text, file, new = _hash_game(record), self._name_file(origin), []
        alike: Counter[tuple[str, str, int | None]] = Counter()
        for finding in verdict.findings:
            if finding.rule == "internal-error":  # A bug in referee is no fact about the game.
                new.append(finding)
                continue
            kind = finding.severity.value, finding.rule, finding.ply
            alike[kind] += 1
            key = _Key(text, *kind, alike[kind])
            self._met[key, file] = _write_line(key, file, verdict, finding)
            is_known = key in self._known
            self._known_count += is_known
            self._new_count += not is_known
            if is_known or self.updates:
                self._excused.findings[finding.severity, finding.rule] += 1
            else:
                new.append(finding)
        if len(new) == len(verdict.findings):
            return verdict
        self._excused.statuses[verdict.status] += 1
        self._excused.statuses[_worst_status(new)] -= 1
        return evolve(verdict, findings=tuple(new))

    def discount(self, tally: Tally) -> Tally:
        """Returns the totals as they would be if the games did not have their known findings."""
        statuses = tally.statuses.copy()
        statuses.subtract(self._excused.statuses)
        return Tally(+statuses, tally.findings - self._excused.findings, tally.plies)

    def summary(self) -> Words:
        """Returns the line that counts the known, the new and the vanished findings."""
        met = {key for key, _ in self._met}
        gone = {key for key, file in self._stored if key not in met and self._is_outdated(file)}
        counts = {"known": self._known_count, "new": self._new_count, "gone": len(gone)}
        if self.updates:
            return Message(
                "baseline updated: {known:,} known, {new:,} added, {gone:,} gone", **counts
            )
        return Message("baseline: {known:,} known, {new:,} new, {gone:,} gone", **counts)

    def write(self) -> None:
        """Stores this run's findings, and keeps those of the files that it did not check."""
        kept = [line for (_, file), line in self._stored.items() if not self._is_outdated(file)]
        lines = sorted([*kept, *self._met.values()])
        rewrite_input(self.path, self._data, "".join(f"{line}\n" for line in lines).encode())

    def _is_outdated(self, file: str) -> bool:
        """Returns whether this run replaces a file's findings: it was checked, or is gone."""
        return file in self._checked_files or not (self.path.parent / file).exists()

    def _name_file(self, origin: Origin) -> str:
        """Returns the path from the baseline to a source's file, the same in every checkout."""
        if origin.holder == STDIN:
            return STDIN
        try:
            path = os.path.relpath(origin.holder, printable_path(os.path.abspath(self.path.parent)))
        except ValueError:  # It is on another drive.
            path = origin.holder
        return PurePath(path).as_posix()


def _worst_status(findings: list[Finding]) -> Status:
    """Returns a status that gives the exit code which these findings deserve."""
    severities = {finding.severity for finding in findings}
    if Severity.VIOLATION in severities:
        return Status.ILLEGAL
    return Status.UNDECIDED if Severity.ERROR in severities else Status.LEGAL


def _hash_game(record: Record) -> str:
    """Hashes a game without its line ends or the headings around it, which change as it moves."""
    transcript = Transcript(record)
    text = record.text[transcript.header.start : _end_of_game(transcript)] or record.text
    lines = (line.rstrip() for line in text.replace("\ufeff", "").splitlines())
    return sha256("\n".join(lines).encode()).hexdigest()[:_HASH_DIGITS]


def _end_of_game(transcript: Transcript) -> int | None:
    """Returns where the game ends if only a heading for later games follows its result."""
    try:
        entries = [] if transcript.header.is_json else transcript.entries()
    except Unreadable:
        return None
    for entry in reversed(entries):
        if entry.kind is EntryKind.RESULT:
            line_break = LINE_BREAK.search(transcript.record.text, entry.end)
            return None if line_break is None else line_break.start()
        if entry.kind not in (EntryKind.PASSED_OVER, EntryKind.COMMENT) or entry.text[:1] == "{":
            break
    return None


def _write_line(key: _Key, file: str, verdict: Verdict, finding: Finding) -> str:
    """Returns a finding's line. The players and the move are only for whoever reviews the file."""
    fields = {"file": file, "players": players_of(verdict), **key._asdict(), "move": finding.move}
    line = json.dumps(fields, ensure_ascii=False)
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def _read_baseline(path: Path) -> bytes:
    note_input(path)
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise RefereeError(f"there is no baseline {path}; --update-baseline writes it") from None
    except OSError as error:
        raise RefereeError(f"{path}: cannot read the baseline: {error.strerror}") from None


def _parse_lines(text: str, path: Path) -> dict[tuple[_Key, str], str]:
    """Returns a baseline's lines by key and game file. Raises `RefereeError` for a bad line."""
    lines = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            continue
        try:
            fields = json.loads(line)
            lines[_Key(*(fields[name] for name in _Key._fields)), str(fields["file"])] = line
        except (ValueError, LookupError, TypeError, RecursionError):
            raise RefereeError(f"{path}:{number}: this is not a line of a baseline") from None
    return lines
