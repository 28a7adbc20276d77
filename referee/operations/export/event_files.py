"""`--by-event`: a folder with a file for each event."""

import re
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

from referee.model.errors import RefereeError
from referee.report.output import OutputFile

_OPEN_FILES = 64
_NAME_CHARACTERS = 60
_WORD = re.compile(r"[^\W_]+")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class EventFiles:
    """A file for each event, named by the event's letters and digits, which are safe anywhere.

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
        """Puts the files in the place of any older ones."""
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
