"""Where output goes: standard output or a file, and never over an input."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from referee.model.errors import RefereeError
from referee.notation.files.sources import Inputs


class Sink:
    """Standard output or a file. A failed write raises a `RefereeError` that names it."""

    def __init__(self, stream: IO[Any], name: str) -> None:
        self.stream = stream
        self.name = name
        wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.colour = wants_colour and stream.isatty()

    def write(self, data: str | bytes) -> None:
        try:
            self.stream.write(data)
            self.stream.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise RefereeError(f"cannot write to {self.name}: {error.strerror}") from None


@contextmanager
def output_to(path: Path | None, is_data: bool = False, is_binary: bool = False) -> Iterator[Sink]:
    """Opens the file, or standard output for None or `-`. Raises `RefereeError` if it cannot.

    With `is_data`, standard output too is UTF-8 whatever the locale, with line ends left alone.
    """
    if path is None or str(path) == "-":
        if is_data and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        yield Sink(sys.stdout.buffer if is_binary else sys.stdout, "standard output")
        return
    try:
        stream = path.open("wb") if is_binary else path.open("w", encoding="utf-8", newline="")
    except OSError as error:
        raise RefereeError(f"cannot write to {path}: {error.strerror}") from None
    try:
        yield Sink(stream, str(path))
    finally:
        with suppress(OSError):  # Every write was flushed, so it has been reported.
            stream.close()


def protect(inputs: Inputs, *targets: Path | None) -> None:
    """Raises `RefereeError` if a target is an input, or two targets are one file."""
    seen: set[str] = set()
    for target in filter(None, targets):
        if inputs.holds(target):
            raise RefereeError(f"{target} is an input, and is never overwritten")
        real = os.path.normcase(os.path.realpath(target))
        if real in seen and not _is_device(target):
            raise RefereeError(f"{target} is named for two different outputs")
        seen.add(real)


def _is_device(path: Path) -> bool:
    is_null = str(path).lower() == os.devnull.lower()
    return is_null or path.is_char_device() or os.path.abspath(path).startswith("/dev/")
