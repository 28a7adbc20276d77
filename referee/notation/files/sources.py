"""Opens the sources that paths name: files, folders, archives and standard input."""

import glob
import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZipInfo

from referee.model.errors import RefereeError
from referee.model.inputs import note_input
from referee.model.messages import Citation, Message, Words
from referee.notation.files.decoding import likeliest_encoding, zipped_format
from referee.notation.files.origin import (
    STDIN,
    Origin,
    location_of,
    printable_path,
    take_first_records,
)
from referee.notation.files.records import Reader, Record
from referee.notation.files.stream import Stream, open_compressed, reason_of

_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_UTF_8_FLAG = 0x800
_NAME_ENCODINGS = ("utf-8", "cp437", "cp866", "cp1251")
_SUFFIXES = (".pdn", ".pgn", ".txt", ".json", ".jsonl", ".ndjson", ".zip", ".gz", ".bz2", ".xz")
_OPENS_A_GAME = re.compile(rb'(?:[^\r\n]*[\r\n]+){0,3}?\W{0,8}(?:\[\w+ +"|0?1\. ?\w\w?[-x:]\w)')
_ARCHIVE_ERRORS = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, ValueError)


class Source(NamedTuple):
    """An open file, archive member or pipe. `Origin` explains `label`, `location` and `holder`."""

    label: str
    location: str
    stream: Stream
    holder: str = STDIN
    # Set for text that was given as a `str`, to which `--encoding` does not apply.
    encoding: str | None = None


class Inputs:
    """The files that some paths name. Folders are listed now, so a file added later is not read."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self.missing: list[RefereeError] = []
        self.files: list[str] = []
        # The files that do not look like transcripts. The list grows as archives are opened.
        self.skipped: list[str] = []
        for path in _expand_wildcards(paths):
            if os.path.isdir(path):
                self.files += list(self._walk(path)) or [path]
            elif path == STDIN or (os.path.exists(path) and os.access(path, os.R_OK)):
                self.files.append(path)
            else:
                problem = "permission denied" if os.path.exists(path) else "no such file or folder"
                self.missing.append(RefereeError(f"{printable_path(path)}: {problem}"))
        for file in self.files:
            with suppress(OSError, ValueError):  # Standard input may be closed, or no real file.
                note_input(sys.stdin.fileno() if file == STDIN else file)
        self.size = sum(map(_size, self.files))
        self._finished_bytes = self._unpacked_bytes = 0
        self._stream: Stream | None = None
        self._open: IO[bytes] | None = None
        self._kept: dict[str, IO[bytes]] = {}

    @property
    def name(self) -> str:
        """What an error calls the input."""
        return self.paths[0]

    def require_all(self) -> None:
        """Checks that every path exists and can be read, or raises `RefereeError`."""
        if self.missing:
            raise self.missing[0]

    def leave_out(self, path: Path) -> None:
        """Forgets a file that lies among the transcripts, but is known to be something else."""
        real = os.path.realpath(path)
        self.files = [file for file in self.files if os.path.realpath(file) != real]
        self.skipped = [file for file in self.skipped if os.path.realpath(file) != real]

    def fraction_of(self, characters: int) -> float:
        """Estimates what share of the input so many characters are, allowing for compression."""
        raw = self._open
        taken = self._finished_bytes + (
            raw.tell() if raw and not raw.closed and raw.seekable() else 0
        )
        unpacked = self._unpacked_bytes + (self._stream.size if self._stream else 0)
        return min(1.0, characters * taken / max(1, unpacked * self.size))

    def keep_pipes(self, stack: ExitStack) -> None:
        """Copies each pipe to a temporary file, so that `sources` can be read more than once."""
        for file in dict.fromkeys(filter(is_pipe, self.files)):
            try:
                self._kept[file] = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(_open_file(file, stack), self._kept[file])
            except OSError as error:
                raise RefereeError(f"cannot keep a copy of {file}: {reason_of(error)}") from None

    def sources(self) -> Generator[Source, None, None]:
        """Opens each source in turn, and closes it when the next is asked for."""
        self._finished_bytes = self._unpacked_bytes = 0
        for kept in self._kept.values():
            kept.seek(0)
        for file in self.files:
            label = printable_path(file)
            location = location_of(file)
            holder = STDIN if is_pipe(file) else location
            with ExitStack() as stack:
                try:
                    if os.path.isdir(file):
                        os.listdir(file)
                        problem = Message("the folder holds no transcript")
                        yield _unreadable_source(label, location, problem)._replace(holder=holder)
                        continue
                    raw = self._kept.get(file) or _open_file(file, stack)
                except OSError as error:
                    yield _unreadable_source(label, location, Citation(reason_of(error)))._replace(
                        holder=holder
                    )
                    continue
                self._open = raw
                for source in self._unpack(label, location, raw, _size(file) or -1, stack):
                    self._stream = source.stream
                    yield source._replace(holder=holder)
                    self._unpacked_bytes += source.stream.size
                    self._stream = None
            self._finished_bytes += _size(file)

    def _unpack(
        self, label: str, location: str, raw: IO[bytes], size: int, stack: ExitStack
    ) -> Iterator[Source]:
        """Yields the file as one source, or a zip archive as a source for each member."""
        magic = _peek(raw)[:4]
        if (unpacked := open_compressed(raw, magic)) is not None:
            yield Source(label, location, Stream(unpacked, packed_size=size))
        elif magic in _ZIP_MARKS:
            if not raw.seekable():
                spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(raw, spool)
                raw = spool
            yield from self._open_members(label, location, raw)
        else:
            yield Source(label, location, Stream(raw))

    def _open_members(self, label: str, location: str, raw: IO[bytes]) -> Iterator[Source]:
        """Yields a source for each transcript in a zip archive, or one that reports a fault."""
        try:
            archive = zipfile.ZipFile(raw)
        except _ARCHIVE_ERRORS as error:
            problem = Message("cannot open the archive: {reason}", reason=reason_of(error))
            yield _unreadable_source(label, location, problem)
            return
        document = zipped_format(archive.namelist())
        if document is not None:
            yield _unreadable_source(label, location, document)
            return
        is_empty = True
        for member, name in _name_members(archive.infolist()):
            parts = name.replace("\\", "/").split("/")
            if member.is_dir() or "__MACOSX" in parts or parts[-1].startswith("."):
                continue
            inner = f"!{printable_path(name)}"
            try:
                stream = archive.open(member)
                head = _peek(stream)
            except Exception as error:  # Each decompressor raises its own kind.
                is_empty = False
                problem = Message("cannot unpack: {reason}", reason=reason_of(error))
                yield _unreadable_source(label + inner, location + inner, problem)
                continue
            if not _is_transcript(name, head):
                self.skipped.append(label + inner)
                continue
            is_empty = False
            size = max(1, member.compress_size)
            if head.startswith(b"PK\x03\x04"):
                problem = Message(
                    "an archive within an archive is not opened; unpack the outer one"
                )
                yield _unreadable_source(label + inner, location + inner, problem)
            else:
                stream = open_compressed(stream, head) or stream
                yield Source(label + inner, location + inner, Stream(stream, packed_size=size))
        if is_empty:
            yield _unreadable_source(label, location, Message("the archive holds no transcript"))

    def _walk(self, folder: str, above: tuple[str, ...] = ()) -> Iterator[str]:
        """Yields the transcripts in a folder and below. `above` guards against loops of links."""
        real = os.path.realpath(folder)
        if real in above:
            return
        try:
            names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
        except OSError:
            yield folder  # The folder gets a verdict that says why it cannot be read.
            return
        for path in (os.path.join(folder, name) for name in names):
            if os.path.isdir(path):
                yield from self._walk(path, (*above, real))
            elif _is_wanted(path):
                yield path
            else:
                self.skipped.append(printable_path(path))


class TextInput(Inputs):
    """A source in memory. Bytes may be compressed, as a file may. `label` only names it."""

    def __init__(self, text: str | bytes, label: str = STDIN) -> None:
        super().__init__([])
        self.paths = [STDIN]
        self._text = text
        self._label = label

    @property
    def name(self) -> str:
        return "the text"

    def sources(self) -> Generator[Source, None, None]:
        text, label = self._text, self._label
        if isinstance(text, str):
            stream = Stream(io.BytesIO(text.encode("utf-8", "replace")))
            yield Source(label, label, stream, encoding="utf-8")
            return
        with ExitStack() as stack:
            yield from self._unpack(label, label, io.BytesIO(text), len(text), stack)


def open_source(
    source: Source, encoding: str | None, originals: bool = False
) -> tuple[Origin, Iterator[Record]]:
    """Returns a source's origin and its records. With `originals`, each record keeps its bytes."""
    records = Reader(source.stream, source.encoding or encoding, originals).records()
    first = take_first_records(records)
    texts = tuple(record.text for record in first)
    return Origin(source.label, source.location, texts, source.holder), chain(first, records)


def is_packed(file: str) -> bool:
    """Returns whether the file can be read, and is an archive or is compressed."""
    with suppress(OSError), open(file, "rb") as raw:
        magic = _peek(raw)[:4]
        return magic in _ZIP_MARKS or open_compressed(raw, magic) is not None
    return False


def _name_members(members: list[ZipInfo]) -> Iterator[tuple[ZipInfo, str]]:
    """Yields each member with its name. A repeated name is numbered, so that none is hidden."""
    # `zipfile` has decoded the names that lack the UTF-8 flag as CP437.
    unflagged = {
        member: member.orig_filename.encode("cp437")
        for member in members
        if not (member.flag_bits & _UTF_8_FLAG or member.orig_filename.isascii())
    }
    sample = b"\n".join(unflagged.values())
    encoding = (likeliest_encoding(sample, _NAME_ENCODINGS) if sample else None) or "cp437"
    seen: Counter[str] = Counter()
    for member in members:
        raw = unflagged.get(member)
        name = member.filename if raw is None else raw.decode(encoding, "replace")
        seen[name] += 1
        stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
        yield member, name if seen[name] == 1 else f"{stem} ({seen[name]}){dot}{suffix}"


def _expand_wildcards(paths: list[str]) -> list[str]:
    """Expands wildcards on Windows, where the shell does not. An existing path is left alone."""
    if sys.platform != "win32":
        return paths
    found = []
    for path in paths:
        matches = [] if os.path.lexists(path) else sorted(glob.glob(path, recursive=True))
        found += matches or [path]
    return found


def is_pipe(file: str) -> bool:
    return file == STDIN or Path(file).is_fifo()


def _open_file(file: str, stack: ExitStack) -> IO[bytes]:
    return sys.stdin.buffer if file == STDIN else stack.enter_context(open(file, "rb"))


def _is_wanted(path: str) -> bool:
    """Returns whether a file in a folder may be a transcript, by its name or its first bytes."""
    if path.lower().endswith(_SUFFIXES):
        return os.path.isfile(path) or not os.path.exists(path)
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return _is_transcript(path, file.read(1024))
    except OSError:
        return True


def _is_transcript(name: str, head: bytes) -> bool:
    return name.lower().endswith(_SUFFIXES) or bool(_OPENS_A_GAME.match(head.replace(b"\0", b"")))


def _unreadable_source(label: str, location: str, problem: Words) -> Source:
    """Returns a source whose only record reports the problem."""
    return Source(label, location, Stream(io.BytesIO(), problem))


def _peek(raw: IO[bytes]) -> bytes:
    if hasattr(raw, "peek"):
        return bytes(raw.peek(1024)[:1024])
    head = raw.read(1024)
    raw.seek(0)
    return head


def _size(file: str) -> int:
    try:
        return os.stat(sys.stdin.fileno() if file == STDIN else file).st_size
    except (OSError, ValueError):
        return 0
