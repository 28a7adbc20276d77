"""Opens a verdict log, in whatever format an earlier release left it."""

import errno
import os
import random
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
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
WAIT_SECONDS = 120
# This byte of SQLite's header is 2 in write-ahead mode, which formats 1 to 3 used.
_WAL_BYTE = 18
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


def _is_writable(path: Path) -> bool:
    # Not by opening it: closing any descriptor of a file drops this process's locks on it.
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _has_write_ahead_mode(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(_WAL_BYTE + 1)[_WAL_BYTE:] == b"\x02"


def _temporary_file(stack: ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="referee-")), "log.db")


class Log:
    """An open verdict log. It waits up to `wait` seconds for a lock.

    Without `create` the log must exist, and is only read and left as it is, unless it `changes`.
    It has a rollback journal, because with a write-ahead log SQLite up to 3.51.2 can lose commits
    when two processes write at once.
    """

    def __init__(
        self, path: Path, create: bool = True, changes: bool = False, wait: float = WAIT_SECONDS
    ) -> None:
        self.path, self._wait = path, wait
        self._offered: set[str] = set()
        with self.guarded(), ExitStack() as stack:
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.exists():
                raise LogError(f"there is no verdict log at {path}; `referee check` starts one")
            if create or changes:
                self._open_for_writing(stack)
            else:
                self._open_for_reading(stack)
            note_input(path)
            self.connection.create_function("mentions", 2, mentions, deterministic=True)
            self.connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            self._closing = stack.pop_all()

    def _connect(self, path: Path, mode: str, stack: ExitStack) -> None:
        """Opens a database. Raises, before anything is written, unless it is a log or empty."""
        uri = f"{path.absolute().as_uri()}?mode={mode}"
        self.connection = sqlite3.connect(uri, self._wait, isolation_level=None, uri=True)
        stack.callback(self.connection.close)
        self._format()

    def _open_for_writing(self, stack: ExitStack) -> None:
        if self.path.exists() and not _is_writable(self.path):
            raise PermissionError(errno.EACCES, "it is write-protected")
        give_up = time.monotonic() + self._wait
        while True:
            try:
                self._connect(self.path, "rwc", stack)
                self.connection.execute("PRAGMA journal_mode = DELETE")
                break
            except sqlite3.OperationalError as error:
                # To leave write-ahead mode, SQLite needs the log to itself, and does not wait.
                is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() > give_up:
                    raise
                stack.close()
                time.sleep(random.uniform(0, 0.05))
        self._migrate()

    def _open_for_reading(self, stack: ExitStack) -> None:
        """Opens the log itself or, if it would have to be changed first, a temporary copy."""
        if not self._open_in_place(stack):
            copy = _temporary_file(stack)
            for ending in ("", "-wal", "-journal"):
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{self.path.resolve()}{ending}", f"{copy}{ending}")
            self._connect(copy, "rw", stack)
        elif self._format() < len(schema.MIGRATIONS):
            original = self.connection
            self._connect(_temporary_file(stack), "rwc", stack)
            original.backup(self.connection)
            original.close()
        self._migrate()
        self.connection.execute("PRAGMA query_only = ON")
        # A query wants a little from many large pages, which it need not copy.
        self.connection.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")

    def _open_in_place(self, stack: ExitStack) -> bool:
        """Returns False if reading would need a change to a protected file or folder."""
        has_unmerged = Path(f"{self.path.resolve()}-wal").exists()
        if not (has_unmerged or _is_writable(self.path)) and _has_write_ahead_mode(self.path):
            return False  # SQLite would leave two protected files beside it.
        try:
            # Only `rw` can undo the half-written commit of a killed run, and tidy up after itself.
            self._connect(self.path, "ro" if has_unmerged else "rw", stack)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
                raise
            return False
        return True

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
        self._closing.close()

    def offer(self, name: str, function: Callable[[Any], Any]) -> None:
        """Lets SQL call a function of one argument."""
        if name not in self._offered:  # SQLite cannot replace a function during a query.
            self.connection.create_function(name, 1, function, deterministic=True)
            self._offered.add(name)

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
        """Gives the log's format. Raises `LogError` if it is not a log that we can read."""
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

    def _migrate(self) -> None:
        if self._format() == len(schema.MIGRATIONS):
            return
        self.connection.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        with self._begun():
            # Another run may have migrated it while this one waited for the lock.
            for script in schema.MIGRATIONS[self._format() :]:
                for statement in script.split(";\n"):
                    self.connection.execute(statement)
            self.connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self.connection.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
