"""Writes to standard output, or to a file that replaces the old one only when it is whole."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from referee.model.errors import RefereeError
from referee.model.inputs import is_input
from referee.notation.files.sources import Inputs


class Sink:
    """Standard output or a file. A failed write raises a `RefereeError` that names it."""

    def __init__(self, stream: IO[Any], name: str) -> None:
        self.stream = stream
        self.name = name
        wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.colour = wants_colour and stream.isatty()

    def write(self, data: str | bytes) -> None:
        with _writing(self.name):
            self.stream.write(data)
            self.stream.flush()


class OutputFile:
    """An output file, written under a hidden name beside `path` until `finish` puts it there.

    A device or a pipe cannot be replaced, so it is written directly. Every method but `discard`
    raises `RefereeError` if the file cannot be written, or if it is an input of the running
    command. An input is replaced only if its `old_bytes` are given, and it still has them.
    """

    def __init__(self, path: Path, is_binary: bool = False, old_bytes: bytes | None = None) -> None:
        self._path = path
        self._old_bytes = old_bytes
        self._is_binary = is_binary
        # Through a link, it is the file that is replaced, and not the link.
        self._target = Path(os.path.realpath(path))
        self._draft: Path | None = None
        self._stream: IO[Any] | None = None
        with _writing(path):
            if _is_device(path):
                self._stream = self._open_stream(path, "w")
                return
            if old_bytes is None:
                protect_inputs(path)
            if self._target.exists():
                # Replacing needs no right to the old file, but a protected one is to be left alone.
                self._target.open("ab").close()
            draft = self._target.with_name(f".referee-{os.urandom(6).hex()}.part")
            self._stream, self._draft = self._open_stream(draft, "x"), draft
            with suppress(OSError):  # There is no old file, or no modes on this disk.
                shutil.copymode(self._target, draft)

    def sink(self) -> Sink:
        """Returns the `Sink` that writes to the file, which is opened again after a `pause`."""
        if self._stream is None:
            with _writing(self._path):
                self._stream = self._open_stream(self._draft or self._path, "a")
        return Sink(self._stream, str(self._path))

    def pause(self) -> None:
        """Frees the file's descriptor until the next `sink`."""
        if self._stream is not None:
            with suppress(OSError):  # Every write was flushed, so it has been reported.
                self._stream.close()
            self._stream = None

    def finish(self) -> None:
        """Puts the file in place. A later `sink` adds to it."""
        if self._draft is not None:
            with _writing(self._path):
                os.fsync(self.sink().stream.fileno())
                self.pause()
                self._require_replaceable()
                os.replace(self._draft, self._target)
            self._draft = None

    def discard(self) -> None:
        """Closes the file. Unless it was finished, the old file stays as it was."""
        self.pause()
        if self._draft is not None:
            self._draft.unlink(missing_ok=True)

    def _require_replaceable(self) -> None:
        """Checks the old file, and raises `RefereeError` if it is an input or has changed."""
        if self._old_bytes is None:
            protect_inputs(self._path)
        elif self._old_bytes != (self._target.read_bytes() if self._target.exists() else b""):
            raise RefereeError(f"{self._path} has changed meanwhile, so it is left as it is")

    def _open_stream(self, path: Path, mode: str) -> IO[Any]:
        if self._is_binary:
            return path.open(mode + "b")
        return path.open(mode, encoding="utf-8", newline="")


class _Streaming(Sink):
    """A file that takes the old one's place with its first text, and then goes on growing."""

    def __init__(self, file: OutputFile, path: Path) -> None:
        super().__init__(file.sink().stream, str(path))
        self._file: OutputFile | None = file

    def write(self, data: str | bytes) -> None:
        super().write(data)
        if data and self._file is not None:
            self._file.finish()
            self.stream, self._file = self._file.sink().stream, None


@contextmanager
def output_to(
    path: Path | None, is_data: bool = False, is_binary: bool = False, streams: bool = False
) -> Iterator[Sink]:
    """Opens a `Sink` for a file, or for standard output if `path` is None or `-`.

    The file replaces the old one when the block ends well or, if it `streams`, at the first write.

    Data formats are UTF-8 whatever the locale, and their line ends are left as they are.
    """
    if path is None or str(path) == "-":
        if is_data and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        yield Sink(sys.stdout.buffer if is_binary else sys.stdout, "standard output")
        return
    file = OutputFile(path, is_binary)
    try:
        yield _Streaming(file, path) if streams else file.sink()
        file.finish()
    finally:
        file.discard()


def rewrite_input(path: Path, old_bytes: bytes, new_bytes: bytes) -> None:
    """Replaces a file that was read. Raises `RefereeError` if it no longer has the `old_bytes`."""
    file = OutputFile(path, is_binary=True, old_bytes=old_bytes)
    try:
        file.sink().write(new_bytes)
        file.finish()
    finally:
        file.discard()


def require_writable(*paths: Path | None) -> None:
    """Checks early that each file can be written, and raises `RefereeError` if one cannot."""
    for path in paths:
        if path is not None and str(path) != "-" and not _is_device(path):
            OutputFile(path).discard()


def protect_inputs(*outputs: Path | None) -> None:
    """Checks that no output is an input or is named twice, and raises `RefereeError` if one is.

    `OutputFile` refuses an input by itself. A command calls this to fail before it does any work.
    """
    seen: set[str] = set()
    for output in filter(None, outputs):
        if is_input(output) and str(output) != "-":
            raise RefereeError(f"{output} is an input, and is never overwritten")
        real = os.path.normcase(os.path.realpath(output))
        if real in seen and not _is_device(output):
            raise RefereeError(f"{output} is named for two different outputs")
        seen.add(real)


def keep_if_input_is_missing(inputs: Inputs, *outputs: Path | None) -> None:
    """Protects existing outputs by raising `RefereeError` if an input could not be read."""
    for output in filter(None, outputs if inputs.missing else ()):
        if output.is_file() and not _is_device(output):
            raise RefereeError(f"{output} is left as it is, because an input cannot be read")


@contextmanager
def _writing(name: object) -> Iterator[None]:
    """Turns an `OSError` into a `RefereeError` that names the output. A broken pipe passes."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RefereeError(f"cannot write to {name}: {error.strerror}") from None


def _is_device(path: Path) -> bool:
    """Returns whether the path is a device, a pipe, or a name such as `/dev/stdout`.

    Such a name counts whatever file the shell has put behind it.
    """
    if str(path).lower() == os.devnull.lower() or path.is_char_device() or path.is_fifo():
        return True
    return os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
