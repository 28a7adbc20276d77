"""Sends each exported game to its file, and counts it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from referee.batch.workers import Warn
from referee.judging.identity import Conflict
from referee.judging.judgement import Tally
from referee.model.errors import RefereeError
from referee.model.kinds import Status
from referee.model.people import SettledNames
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs
from referee.operations.export.dates import DateEvidence
from referee.operations.export.event_files import EventFiles
from referee.operations.export.rejects import reject_heading
from referee.operations.export.request import ExportRequest
from referee.operations.export.summary import Export
from referee.operations.export.task import ExportedGame, Undated
from referee.operations.export.unique import UniqueGames
from referee.operations.export.waiting import WaitingGames
from referee.report.output import (
    OutputFile,
    Sink,
    keep_if_input_is_missing,
    output_to,
    protect_inputs,
)

_GAMES_AT_ONCE = 500


class Delivery:
    """Writes the games of one export to their files, in order, and counts them in `tally`.

    The games go to `sink` if the request names no file, and by default to standard output.
    """

    def __init__(
        self,
        request: ExportRequest,
        inputs: Inputs,
        stack: ExitStack,
        warn: Warn,
        sink: Sink | None = None,
    ) -> None:
        self.tally = Tally()
        # By the names of the fields of `Export`.
        self._counts: Counter[str] = Counter()
        self._request, self._warn = request, warn
        files = request.output, request.rejects, request.dropped
        _protect(inputs, *files)
        self._names_found: set[str] = set()
        self._ready: list[str] = []
        self._undated = stack.enter_context(closing(WaitingGames[ExportedGame | Undated]()))
        self._events = self._file = self._rejects = self._dropped = self._copies = None
        if request.by_event is not None:
            events = EventFiles(request.by_event, lambda path: _protect(inputs, path, *files))
            self._events = stack.enter_context(closing(events))
        if request.output is None or str(request.output) == "-":
            self._out = sink or stack.enter_context(output_to(None, is_data=True))
        else:
            self._file = OutputFile(request.output)
            stack.callback(self._file.discard)
            self._out = self._file.sink()
        if request.rejects is not None:
            self._rejects = stack.enter_context(output_to(request.rejects, is_binary=True))
        if request.dropped is not None:
            self._dropped = stack.enter_context(output_to(request.dropped, is_data=True))
        if request.unique:
            self._copies = stack.enter_context(closing(UniqueGames(request.strict)))

    @property
    def is_waiting_for_dates(self) -> bool:
        return self._undated.count > 0

    def take(
        self, records: Sequence[Record], games: Sequence[ExportedGame | Undated | None]
    ) -> None:
        """Delivers the games. An `Undated` game, and all after it, wait until `end_file`."""
        for record, game in zip(records, games, strict=True):
            if isinstance(game, Undated) or (
                self.is_waiting_for_dates and game is not None and record.spooled is None
            ):
                self._undated.add(game)
            else:
                self._deliver(game, record)
        self._flush()

    def end_file(self, dates: DateEvidence) -> None:
        """Delivers the games that waited for the order of their file's dates."""
        if self.is_waiting_for_dates:
            for game in self._undated:
                if isinstance(game, Undated):
                    self._deliver(game.by_order[dates.order_of(game.separator)])
                else:
                    self._deliver(game)
            self._undated.clear()
            self._flush()

    def finish(self, settled: SettledNames) -> Export:
        """Delivers the rest, and puts the files in place unless there is no game for them.

        Raises `RefereeError` if no game is selected and a file would have been emptied.
        """
        request = self._request
        if self._copies is not None:
            self._deliver_unique(self._copies)
        for name, player in settled.shown_as.items():
            if name != player and name not in self._names_found:
                self._warn(
                    f"no selected game has {name!r} as White or Black, to write as {player!r}"
                )
        full = [
            path for path in (request.output, request.rejects, request.dropped) if _is_full(path)
        ]
        if full and not (self._counts["written"] or self._counts["rejected"]):
            raise RefereeError(f"no game is selected, so {full[0]} is left as it is")
        if request.output in full and not self._counts["written"]:
            self._warn(f"no game can be exported, so {request.output} is left as it is")
        elif self._file is not None:
            self._file.finish()
        if self._events is not None:
            self._events.finish()
            self._counts["event_files"] = len(self._events.paths)
        return Export(tally=self.tally, warnings=(), text="", **self._counts)

    def _deliver(self, game: ExportedGame | None, record: Record | None = None) -> None:
        if game is None:
            self._counts["not_selected"] += 1
            return
        self.tally.statuses[game.status] += 1
        if game.findings:
            self.tally.findings.update(game.findings)
        self._names_found.update(game.names)
        if game.status != Status.LEGAL:
            self._reject(game, game.doubts, record)
        elif self._copies is not None:
            self._copies.add(game)
        else:
            self._write(game)

    def _deliver_unique(self, copies: UniqueGames) -> None:
        for game, is_copy, dispute in copies.sift():
            if dispute:
                self._reject(game, [dispute, *game.doubts])
            elif is_copy:
                self._counts["dropped"] += 1
                if self._dropped is not None:
                    self._dropped.write(game.text)
            else:
                self._write(game)
        self._flush()
        for sentence, conflicts in copies.disagreements():
            self._counts["disputed"] += bool(conflicts) and Conflict.OCCASION not in conflicts
            self._warn(sentence)

    def _write(self, game: ExportedGame) -> None:
        """Writes a legal game, unless it has a warning and the request is strict."""
        if game.doubts and self._request.strict:
            self._name_doubts(game, "; the game is not exported")
            self._reject(game, game.doubts)
            return
        self._counts["written"] += 1
        self._counts["repaired"] += game.is_repaired
        self._counts["ruled"] += game.is_ruled
        if game.doubts:
            self._counts["warned"] += 1
            self._name_doubts(game)
        if self._events is not None:
            self._events.write(game.event, game.text)
            return
        self._ready.append(game.text)
        if len(self._ready) >= _GAMES_AT_ONCE:
            self._flush()

    def _flush(self) -> None:
        if self._ready:
            self._out.write("".join(self._ready))
            self._ready = []

    def _name_doubts(self, game: ExportedGame, outcome: str = "") -> None:
        for doubt in game.doubts:
            self._warn(f"{game.place}: {doubt}{outcome}")

    def _reject(
        self, game: ExportedGame, reasons: Iterable[str], record: Record | None = None
    ) -> None:
        """Writes the game to the rejects. One that is too long for memory comes from its record."""
        self._counts["rejected"] += 1
        self._counts["doubtful"] += game.status == Status.LEGAL
        if self._rejects is None:
            return
        self._rejects.write(reject_heading(game.place, "; ".join(reasons)).encode())
        if record is None or record.spooled is None:
            self._rejects.write(f"{game.recorded}\n\n".encode())
        else:
            for data in record.original_bytes():
                self._rejects.write(data)


def _protect(inputs: Inputs, *outputs: Path | None) -> None:
    protect_inputs(*outputs)
    keep_if_input_is_missing(inputs, *outputs)


def _is_full(path: Path | None) -> bool:
    """Returns whether the path names a file that is not empty."""
    return path is not None and str(path) != "-" and path.is_file() and path.stat().st_size > 0
