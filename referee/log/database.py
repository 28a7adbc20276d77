"""Opens a verdict log, in whatever format an earlier release left it.

`log/writer.py` writes to an open `Log`, and `log/queries.py` reads from it.

>>> import referee
>>> with tempfile.TemporaryDirectory() as folder:
...     games, path = Path(folder, "games.pdn"), Path(folder, "verdicts.db")
...     _ = games.write_text('[GameType "20"] 1. 32-28 19-23 2. 37-32 *')
...     verdicts = list(referee.check(games, db=path))
...     with Log(path, create=False) as log:
...         list(log.rows("SELECT status, rule, plies FROM games"))
[{'status': 'illegal', 'rule': 'capture-required', 'plies': 2}]
"""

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
from referee.model.names import matches_query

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
    """Returns the log that the user named, by an option or by REFEREE_DB, or else None."""
    variable = os.environ.get("REFEREE_DB")
    return option or (Path(variable).expanduser() if variable else None)


def now() -> str:
    """Returns the current time in UTC, as the log writes it."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _is_writable(path: Path) -> bool:
    # The file is not opened, because closing any descriptor of it drops this process's locks on it.
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _has_write_ahead_mode(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(_WAL_BYTE + 1)[_WAL_BYTE:] == b"\x02"


def _make_temporary_file(stack: ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="referee-")), "log.db")


class Log:
    """An open verdict log. It waits up to `wait` seconds for a lock.

    Without `create`, the log must exist, and is only read unless `changes` is set. The log has a
    rollback journal, because with a write-ahead log SQLite up to 3.51.2 can lose commits when two
    processes write at once.
    """

    def __init__(
        self, path: Path, create: bool = True, changes: bool = False, wait: float = WAIT_SECONDS
    ) -> None:
        self.path, self._wait = path, wait
        self._function_names: set[str] = set()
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
            self.connection.create_function("mentions", 2, matches_query, deterministic=True)
            self.connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            self._closing = stack.pop_all()

    def _connect(self, path: Path, mode: str, stack: ExitStack) -> None:
        """Opens a database. Raises `LogError` before writing if it is neither a log nor empty."""
        uri = f"{path.absolute().as_uri()}?mode={mode}"
        self.connection = sqlite3.connect(uri, self._wait, isolation_level=None, uri=True)
        stack.callback(self.connection.close)
        self._read_format()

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
            copy = _make_temporary_file(stack)
            for ending in ("", "-wal", "-journal"):
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{self.path.resolve()}{ending}", f"{copy}{ending}")
            self._connect(copy, "rw", stack)
        elif self._read_format() < len(schema.MIGRATIONS):
            original = self.connection
            self._connect(_make_temporary_file(stack), "rwc", stack)
            original.backup(self.connection)
            original.close()
        self._migrate()
        self.connection.execute("PRAGMA query_only = ON")
        # A query wants a little from many large pages, which it need not copy.
        self.connection.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")

    def _open_in_place(self, stack: ExitStack) -> bool:
        """Opens the log where it is. Returns False if that would change something protected."""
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
        """The log as a sqlite-utils database, for queries and rulings.

        That library is slow to import, so `check` writes without it.
        """
        from sqlite_utils import Database

        return Database(self.connection, execute_plugins=False)

    def __enter__(self) -> "Log":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.close()

    def add_function(self, name: str, function: Callable[[Any], Any]) -> None:
        """Registers a function of one argument under this name, so that SQL can call it."""
        if name not in self._function_names:  # SQLite cannot replace a function during a query.
            self.connection.create_function(name, 1, function, deterministic=True)
            self._function_names.add(name)

    def rows(
        self, sql: str, values: dict[str, Any] | Sequence[object] = ()
    ) -> Iterator[dict[str, Any]]:
        """Yields each row of a query as a dictionary. Raises `LogError`."""
        with self.guarded():
            yield from self.db.query(sql, values)

    def insert_rows(self, head: str, row: str, values: list[Any], tail: str = "") -> None:
        """Runs `head VALUES (row), ... tail`, with `values` filling one `row` after another.

        Each statement takes many rows, because that is quicker.
        """
        width = row.count("?")
        step = _MOST_MARKS // width * width
        for start in range(0, len(values), step):
            group = values[start : start + step]
            rows = ", ".join([f"({row})"] * (len(group) // width))
            self.connection.execute(f"{head} VALUES {rows} {tail}", group)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turns an error of SQLite or of the file system in the block into a `LogError`."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            reason = getattr(error, "strerror", None) or error
            raise LogError(f"cannot use the log {self.path}: {reason}") from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commits the block's changes together, or none of them. Raises `LogError`."""
        with self.guarded(), self._begin_transaction():
            yield

    @contextmanager
    def _begin_transaction(self) -> Iterator[None]:
        self.connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.connection.commit()
        finally:
            self.connection.rollback()

    def _read_format(self) -> int:
        """Returns the log's format. Raises `LogError` unless this version can read the log."""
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
        """Brings the log up to the current format, in one transaction."""
        if self._read_format() == len(schema.MIGRATIONS):
            return
        self.connection.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        with self._begin_transaction():
            # Another run may have migrated it while this one waited for the lock.
            for script in schema.MIGRATIONS[self._read_format() :]:
                for statement in script.split(";\n"):
                    self.connection.execute(statement)
            self.connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self.connection.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
