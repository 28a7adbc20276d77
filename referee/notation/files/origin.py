"""Where games come from."""

from collections.abc import Iterator

from attrs import Factory, define

from referee.model.limits import DETECTION_PREFIX
from referee.notation.files.records import Record

STDIN = "-"


@define(eq=False)
class Origin:
    """One text with games in it: a file, a member of an archive, or what came through a pipe.

    `label` is its path as given, and `location` the same wherever the command is run. `holder` is
    the file on disk that it is in, or `STDIN` if it cannot be read again. `first_games` are the
    texts from which a variant is detected. `visit` counts its earlier turns in the same run.
    """

    label: str
    location: str
    first_games: tuple[str, ...] = ()
    holder: str = STDIN
    visit: int = 0
    # Set on resuming: how many games the log has as they stand, and whether it has others too.
    kept: int = 0
    has_stale: bool = False
    log_id: int | None = None


@define
class Excerpt:
    """Some games of one origin. It has none if they are all in the log already."""

    origin: Origin
    records: list[Record] = Factory(list)


def leading(records: Iterator[Record]) -> list[Record]:
    """Takes a file's first games, from which its variant is detected."""
    first, size = [], 0
    for record in records:
        first.append(record)
        size += len(record.text) + 1
        if size >= DETECTION_PREFIX:
            break
    return first


def printable_path(path: str) -> str:
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
