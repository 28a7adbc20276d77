"""Opens a verdict log, in whatever format an earlier release left it."""

import errno
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from referee.log import schema
from referee.model.errors import LogError
from referee.model.inputs import note_input
from referee.model.names import mentions

if TYPE_CHECKING:
    from sqlite_utils import Database

LARGEST_ID = 2**63 - 1
_WAIT_SECONDS = 120
_CACHE_KIB = 4_000
_PAGE_BYTES = 32_768
_MOST_MARKS = 400
_MAPPED_BYTES = 2**31 - 2**16
_CANNOT_WRITE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


def default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("referee", appauthor=False) / "verdicts.db"


def named_path(option: Path | None) -> Path | None:
    """The log that the user named, by an option or by REFEREE_DB."""
    variable = os.environ.get("REFEREE_DB")
    return option or (Path(variable).expanduser() if variable else None)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _require_writable(path: Path) -> None:
    # Not by opening it: closing any descriptor of a file drops this process's locks on it.
    if not os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids):
        raise PermissionError(errno.EACCES, "it is write-protected")


class Log:
    """Without `create` it must exist, and if it cannot be written, it is opened for reading."""

    def __init__(self, path: Path, create: bool = True) -> None:
        self.path = path
        self._copy: tempfile.TemporaryDirectory[str] | None = None
        with self.guarded():
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.exists():
                raise LogError(f"there is no verdict log at {path}; `referee check` starts one")
            try:
                if path.exists():
                    # SQLite would open a protected log, and leave two protected files beside it.
                    _require_writable(path)
                self._open(str(path))
            except sqlite3.OperationalError as error:
                if create or error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
                    raise
                self._open_for_reading()
            except PermissionError:
                if create:
                    raise
                self._open_for_reading()
            note_input(path)
            if not create:
                # A query wants a little from many large pages, which it need not copy.
                self.connection.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")

    def _open(self, name: str, is_uri: bool = False) -> None:
        self.connection = sqlite3.connect(name, _WAIT_SECONDS, isolation_level=None, uri=is_uri)
        try:
            self.connection.create_function("mentions", 2, mentions, deterministic=True)
            self._prepare()
        except BaseException:
            self.connection.close()
            raise

    def _open_for_reading(self) -> None:
        """SQLite makes two files beside a log that it reads, unless the log is immutable.

        A log that must be migrated first, or whose last writes are still in the write-ahead file,
        is read from a copy.
        """
        path = self.path.resolve()
        unmerged = path.with_name(f"{path.name}-wal")
        if not unmerged.exists():
            with suppress(sqlite3.OperationalError):
                self._open(f"{path.as_uri()}?immutable=1", is_uri=True)
                return
        self._copy = tempfile.TemporaryDirectory(prefix="referee-")
        for file in filter(Path.exists, (path, unmerged)):
            shutil.copyfile(file, Path(self._copy.name, file.name))
        self._open(str(Path(self._copy.name, path.name)))
        self.connection.execute("PRAGMA query_only = ON")

    @cached_property
    def db(self) -> "Database":
        """For queries and rulings. It is slow to import, so `check` writes without it."""
        from sqlite_utils import Database

        return Database(self.connection, execute_plugins=False)

    def __enter__(self) -> "Log":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()
        if self._copy is not None:
            self._copy.cleanup()

    def offer(self, name: str, function: Callable[[Any], Any]) -> None:
        """Lets SQL call a function of one argument."""
        self.db.register_function(function, deterministic=True, name=name)

    def rows(
        self, sql: str, values: dict[str, Any] | Sequence[object] = ()
    ) -> Iterator[dict[str, Any]]:
        with self.guarded():
            yield from self.db.query(sql, values)

    def insert_rows(self, head: str, row: str, values: list[Any], tail: str = "") -> None:
        """`values` fill one `row` of marks after another. Many rows a statement are quicker."""
        width = row.count("?")
        step = _MOST_MARKS // width * width
        for start in range(0, len(values), step):
            group = values[start : start + step]
            rows = ", ".join([f"({row})"] * (len(group) // width))
            self.connection.execute(f"{head} VALUES {rows} {tail}", group)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            reason = getattr(error, "strerror", None) or error
            raise LogError(f"cannot use the log {self.path}: {reason}") from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.guarded(), self._begun():
            yield

    @contextmanager
    def _begun(self) -> Iterator[None]:
        self.connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.connection.commit()
        finally:
            self.connection.rollback()

    def _format(self) -> int:
        """Raises, before anything is written, if the file is not a log that we can read."""
        version, owner, tables = self.connection.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if owner != schema.APPLICATION_ID and (tables or version or owner):
            raise LogError(f"{self.path} is a database, but not a verdict log")
        if version > len(schema.MIGRATIONS):
            raise LogError(
                f"the log {self.path} has format {version}, from a newer referee "
                f"(this one reads up to {len(schema.MIGRATIONS)}); upgrade referee to use it"
            )
        return int(version)

    def _prepare(self) -> None:
        is_behind = self._format() < len(schema.MIGRATIONS)
        if is_behind:
            self.connection.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
            self._enable_wal()
        self.connection.execute("PRAGMA synchronous = NORMAL")
        self.connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        if not is_behind:
            return
        with self._begun():
            # Another run may have migrated it while this one waited for the lock.
            for script in schema.MIGRATIONS[self._format() :]:
                for statement in script.split(";\n"):
                    self.connection.execute(statement)
            self.connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self.connection.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")

    def _enable_wal(self) -> None:
        # SQLite does not wait for the lock that this needs, when two runs make one log at once.
        give_up = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                self.connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if (
                    error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY
                    or time.monotonic() > give_up
                ):
                    raise
                time.sleep(0.02)
