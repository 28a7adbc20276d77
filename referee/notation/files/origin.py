"""Where a source is, and what a run keeps about it."""

import os
from collections.abc import Iterator

from attrs import Factory, define

from referee.model.limits import DETECTION_PREFIX
from referee.notation.files.records import Record

STDIN = "-"


@define(eq=False)
class Origin:
    """Describes one source: a file, a member of an archive, or a pipe.

    `label` is its path as the user gave it, and `location` its absolute path. `holder` is the file
    on disk that contains it, or `STDIN` if it cannot be read again. `first_games` are the texts
    from which its variant is detected. `visit` is how often this run has read it before.
    """

    label: str
    location: str
    first_games: tuple[str, ...] = ()
    holder: str = STDIN
    visit: int = 0
    # Set on resuming: how many of its games are logged and unchanged, and whether the log also
    # has games that are no longer in it.
    kept: int = 0
    has_stale: bool = False
    log_id: int | None = None


@define
class Excerpt:
    """Some records of one source. The list is empty if they are all in the log already."""

    origin: Origin
    records: list[Record] = Factory(list)


def location_of(file: str) -> str:
    """Returns the name by which the log tells a file from all others."""
    return file if file == STDIN else printable_path(os.path.abspath(file))


def take_first_records(records: Iterator[Record]) -> list[Record]:
    """Takes from the iterator a source's first games, from which its variant is detected."""
    first, size = [], 0
    for record in records:
        first.append(record)
        size += len(record.text) + 1
        if size >= DETECTION_PREFIX:
            break
    return first


def printable_path(path: str) -> str:
    """Returns the path, with an escape such as `\\xff` for each byte that is not UTF-8."""
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
