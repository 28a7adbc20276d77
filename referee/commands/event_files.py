"""A file for each event."""

import re
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from referee.commands.common import Sink
from referee.model.errors import RefereeError

_OPEN_FILES = 64
_NAME_CHARACTERS = 60
_WORD = re.compile(r"[^\W_]+")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class EventFiles:
    """Names are made of the event's letters and digits, so they are safe on any system.

    `protect` raises for a path that must not be written.
    """

    def __init__(self, folder: Path, protect: Callable[[Path], None]) -> None:
        self.folder = folder
        self.paths: dict[str, Path] = {}
        self._protect = protect
        self._names: set[str] = set()
        self._open: OrderedDict[Path, Sink] = OrderedDict()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RefereeError(f"cannot make the folder {folder}: {error.strerror}") from None

    def write(self, event: str, text: str) -> None:
        words = _WORD.findall(event)
        key = " ".join(words).casefold()
        is_new = key not in self.paths
        if is_new:
            self.paths[key] = self._new_path(words)
        self._sink(self.paths[key], "w" if is_new else "a").write(text)

    def close(self) -> None:
        while self._open:
            self._close_oldest()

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

    def _sink(self, path: Path, mode: str) -> Sink:
        if path not in self._open:
            if len(self._open) >= _OPEN_FILES:
                self._close_oldest()
            try:
                self._open[path] = Sink(path.open(mode, encoding="utf-8", newline=""), str(path))
            except OSError as error:
                raise RefereeError(f"cannot write to {path}: {error.strerror}") from None
        self._open.move_to_end(path)
        return self._open[path]

    def _close_oldest(self) -> None:
        with suppress(OSError):  # Every write was flushed, so it has been reported.
            self._open.popitem(last=False)[1].stream.close()
