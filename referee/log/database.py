"""Opens a verdict log, in whatever format an earlier release left it."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from referee.log import schema
from referee.model.errors import LogError

if TYPE_CHECKING:
    from sqlite_utils import Database

_WAIT_SECONDS = 120
_CACHE_KIB = 4_000
_PAGE_BYTES = 32_768


def default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("referee", appauthor=False) / "verdicts.db"


def named_path(option: Path | None) -> Path | None:
    """The log that the user named, by an option or by REFEREE_DB."""
    variable = os.environ.get("REFEREE_DB")
    return option or (Path(variable).expanduser() if variable else None)


class Log:
    def __init__(self, path: Path, create: bool = True) -> None:
        self.path = path
        with self.guarded():
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.exists():
                raise LogError(f"there is no verdict log at {path}; `referee check` starts one")
            self.connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.connection.close()
                raise

    @cached_property
    def db(self) -> "Database":
        """For the schema and for queries. It is slow to import, so appending does without it."""
        from sqlite_utils import Database

        return Database(self.connection, execute_plugins=False)

    def __enter__(self) -> "Log":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            reason = getattr(error, "strerror", None) or error
            raise LogError(f"cannot use the log {self.path}: {reason}") from None

    def begin(self) -> None:
        self.connection.execute("BEGIN IMMEDIATE")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.guarded():
            self.begin()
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
            self.db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
            self._enable_wal()
        self.connection.execute("PRAGMA synchronous = NORMAL")
        self.connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        if not is_behind:
            return
        with self.transaction():
            # Another run may have migrated it while this one waited for the lock.
            for script in schema.MIGRATIONS[self._format() :]:
                for statement in script.split(";\n"):
                    self.db.execute(statement)
            self.connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self.connection.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")

    def _enable_wal(self) -> None:
        # SQLite does not wait for the lock that this needs, when two runs make one log at once.
        give_up = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                self.db.enable_wal()
                return
            except sqlite3.OperationalError as error:
                if (
                    error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY
                    or time.monotonic() > give_up
                ):
                    raise
                time.sleep(0.02)
