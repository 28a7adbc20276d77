"""Cuts the input into chunks of work that need nothing but themselves."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from attrs import Factory, define

from referee.batch.sources import Source
from referee.judging.settings import Settings
from referee.model.errors import RefereeError
from referee.model.limits import DETECTION_PREFIX
from referee.model.messages import game_count
from referee.notation.records import Reader, Record

_GAMES = 1000
_GAMES_IF_ALL_PROVED = 2
_CHARACTERS = 2_000_000


@define(eq=False)
class Origin:
    """One source of a run. `log_id` is its row in the log, once it has one."""

    label: str
    location: str
    prefix: tuple[str, ...] = ()
    log_id: int | None = None


@define
class Piece:
    origin: Origin
    records: list[Record] = Factory(list)


Chunk = list[Piece]
Skipper = Callable[[Origin, Iterator[Record]], Iterator[Record]]


def characters_in(chunk: Chunk) -> int:
    return sum([len(record.text) for piece in chunk for record in piece.records])


def leading(records: Iterator[Record]) -> list[Record]:
    """Takes the records that make up a file's prefix."""
    first, size = [], 0
    for record in records:
        first.append(record)
        size += len(record.text) + 1
        if size >= DETECTION_PREFIX:
            break
    return first


def opened(
    source: Source, encoding: str | None, originals: bool = False
) -> tuple[Origin, Iterator[Record]]:
    """A source's records, and with them the prefix from which its variant is detected."""
    records = Reader(source.stream, encoding, originals).records()
    first = leading(records)
    prefix = tuple(record.text for record in first)
    return Origin(source.label, source.location, prefix), chain(first, records)


def pick_game(
    sources: Iterable[Source], index: int | None, encoding: str | None, name: str
) -> tuple[Origin, Record]:
    """The game at `index`. With no index, there must be just one."""
    first, count = None, 0
    for source in sources:
        origin, records = opened(source, encoding)
        for record in records:
            count += 1
            first = first or (origin, record)
            if count == index:
                return origin, record
    if first is not None and index is None and count == 1:
        return first
    advice = "say which with --index" if index is None else f"there is no game {index}"
    raise RefereeError(f"{name} holds {game_count(count)}: {advice}")


def chunks(
    sources: Iterable[Source],
    settings: Settings,
    originals: bool = False,
    skip: Skipper | None = None,
) -> Iterator[Chunk]:
    most = _GAMES_IF_ALL_PROVED if settings.prove == "all" else _GAMES
    chunk: Chunk = []
    games = size = 0
    for source in sources:
        origin, records = opened(source, settings.encoding, originals)
        piece = None
        for record in records if skip is None else skip(origin, records):
            if piece is None:
                piece = Piece(origin)
                chunk.append(piece)
            piece.records.append(record)
            games += 1
            size += len(record.text)
            if games >= most or size >= _CHARACTERS:
                yield chunk
                chunk, piece, games, size = [], None, 0, 0
    if chunk:
        yield chunk
