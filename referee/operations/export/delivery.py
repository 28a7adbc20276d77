"""Where exported games go, for `export` and `log export`, and their counts."""

import re
from collections import Counter, OrderedDict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from attrs import frozen

from referee.batch.workers import Warn
from referee.judging.identity import Conflict
from referee.judging.judgement import Tally
from referee.model.errors import RefereeError
from referee.model.kinds import Status
from referee.model.messages import Plural, and_list, game_count
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs
from referee.operations.export.task import Exported
from referee.operations.export.unique import WaitingGames
from referee.report.output import OutputFile, keep_if_input_is_missing, output_to, protect

_OPEN_FILES = 64
_NAME_CHARACTERS = 60
_WORD = re.compile(r"[^\W_]+")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_GAMES_AT_ONCE = 500


class EventFiles:
    """Names are made of the event's letters and digits, so they are safe on any system.

    `protect` raises for a path that must not be written.
    """

    def __init__(self, folder: Path, protect: Callable[[Path], None]) -> None:
        self.folder = folder
        self.paths: dict[str, Path] = {}
        self._protect = protect
        self._names: set[str] = set()
        self._files: dict[Path, OutputFile] = {}
        self._open: OrderedDict[Path, OutputFile] = OrderedDict()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RefereeError(f"cannot make the folder {folder}: {error.strerror}") from None

    def write(self, event: str, text: str) -> None:
        words = _WORD.findall(event)
        key = " ".join(words).casefold()
        if key not in self.paths:
            path = self.paths[key] = self._new_path(words)
            self._files[path] = OutputFile(path)
        path = self.paths[key]
        self._open[path] = self._files[path]
        self._open.move_to_end(path)
        if len(self._open) > _OPEN_FILES:
            self._open.popitem(last=False)[1].pause()
        self._files[path].sink().write(text)

    def finish(self) -> None:
        """The files take the place of any older ones."""
        for file in self._files.values():
            file.finish()

    def close(self) -> None:
        for file in self._files.values():
            file.discard()

    def _new_path(self, words: list[str]) -> Path:
        stem = name = "-".join(words)[:_NAME_CHARACTERS] or "no-event"
        number = 1
        while name.casefold() in self._names or _RESERVED_ON_WINDOWS.fullmatch(name):
            number += 1
            name = f"{stem}_{number}"
        self._names.add(name.casefold())
        path = self.folder / f"{name}.pdn"
        self._protect(path)
        return path


@frozen(kw_only=True)
class Targets:
    output: Path | None
    rejects: Path | None
    dropped: Path | None
    by_event: Path | None
    is_unique: bool

    def __attrs_post_init__(self) -> None:
        if self.dropped is not None and not self.is_unique:
            raise RefereeError("--dropped goes with --unique")
        if self.by_event is not None and self.output is not None:
            raise RefereeError("--by-event names its own files, so it cannot go with --output")


class Delivery:
    """`tally` counts the games that were selected, and a repaired one as legal."""

    def __init__(self, targets: Targets, inputs: Inputs, stack: ExitStack, warn: Warn) -> None:
        self._warn = warn
        files = targets.output, targets.rejects, targets.dropped
        _protect(inputs, *files)
        self.targets = targets
        self.tally = Tally()
        self._counts: Counter[str] = Counter()
        self._events = self._rejects = self._dropped = self._copies = None
        if targets.by_event is not None:
            events = EventFiles(targets.by_event, lambda path: _protect(inputs, path, *files))
            self._events = stack.enter_context(closing(events))
        self._out = stack.enter_context(output_to(targets.output, is_data=True))
        if targets.rejects is not None:
            self._rejects = stack.enter_context(output_to(targets.rejects, is_binary=True))
        if targets.dropped is not None:
            self._dropped = stack.enter_context(output_to(targets.dropped, is_data=True))
        if targets.is_unique:
            self._copies = stack.enter_context(closing(WaitingGames()))

    def take(self, file: str, records: Sequence[Record], games: Sequence[Exported | None]) -> None:
        ready = []
        for record, game in zip(records, games, strict=True):
            if game is None:
                self._counts["not selected"] += 1
                continue
            self._count(game)
            if game.status != Status.LEGAL:
                self._reject(record)
            elif self._copies is not None and game.identity is not None:
                place = f"game {record.index} of {file}"
                self._copies.add(game.identity, place, game.event, game.text)
            else:
                ready.append((game.event, game.text))
        self._write(ready)

    def finish(self) -> None:
        if self._copies is not None:
            self._write_unique(self._copies)
        if self._events is not None:
            self._events.finish()

    def summary(self) -> str:
        counts, targets = self._counts, self.targets
        parts = [f"exported {game_count(counts['written'])}"]
        if self._events is not None:
            files = Plural("{count} file", "{count} files", len(self._events.paths))
            parts[0] += f" to {files} in {self._events.folder}"
        if counts["repaired"]:
            parts.append(f"{counts['repaired']:,} repaired")
        if targets.is_unique:
            copies = Plural("{count} copy", "{count} copies", counts["dropped"])
            where = f" (in {targets.dropped})" if targets.dropped else ""
            parts.append(f"{copies} dropped{where}")
        if counts["disputed"]:
            parts.append(f"{counts['disputed']:,} kept beside a copy that disagrees")
        if counts["not selected"]:
            parts.append(f"{counts['not selected']:,} not selected")
        rejected = self.tally.statuses.total() - self.tally.statuses[Status.LEGAL]
        if rejected and targets.rejects:
            verb = "is" if rejected == 1 else "are"
            parts.append(f"{rejected:,} not legal {verb} in {targets.rejects}")
        elif rejected == 1:
            parts.append("1 not legal was left out (--rejects FILE keeps it)")
        elif rejected:
            parts.append(f"{rejected:,} not legal were left out (--rejects FILE keeps them)")
        return "; ".join(parts)

    def _count(self, game: Exported) -> None:
        self.tally.statuses[game.status] += 1
        if game.findings:
            self.tally.findings.update(game.findings)
        if game.is_repaired:
            self._counts["repaired"] += 1

    def _reject(self, record: Record) -> None:
        if self._rejects is not None:
            for data in record.original_bytes():
                self._rejects.write(data)

    def _write(self, games: list[tuple[str, str]]) -> None:
        self._counts["written"] += len(games)
        if self._events is None:
            self._out.write("".join([text for _, text in games]))
        else:
            for event, text in games:
                self._events.write(event, text)

    def _write_unique(self, copies: WaitingGames) -> None:
        kept = []
        for event, text, is_kept in copies.sifted():
            if is_kept:
                kept.append((event, text))
            else:
                self._counts["dropped"] += 1
                if self._dropped is not None:
                    self._dropped.write(text)
            if len(kept) >= _GAMES_AT_ONCE:
                self._write(kept)
                kept = []
        self._write(kept)
        for place, other_place, conflicts in copies.disagreements():
            why = "but are of two occasions"
            if Conflict.OCCASION not in conflicts:
                self._counts["disputed"] += 1
                why = f"but disagree on the {and_list(conflicts)}"
            self._warn(f"{place} and {other_place} have the same moves, {why}; both are kept")


def _protect(inputs: Inputs, *outputs: Path | None) -> None:
    protect(inputs, *outputs)
    keep_if_input_is_missing(inputs, *outputs)
