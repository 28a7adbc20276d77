"""Cuts the input into chunks of work that need nothing but themselves."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from referee.batch.sources import Source
from referee.log.origin import Origin, Piece, leading
from referee.model.errors import RefereeError
from referee.model.limits import DETECTION_PREFIX
from referee.model.messages import game_count
from referee.notation.records import Reader, Record

_FIRST_GAMES = 24
_MOST_GAMES = 1000
_CHARACTERS = 2_000_000
_SECONDS = 0.25

Chunk = list[Piece]
Skipper = Callable[[Origin, Iterator[Record]], Iterator[Record]]


class Pace:
    """How many games make a chunk: few while they are slow, so that results keep coming."""

    def __init__(self) -> None:
        self.games = _FIRST_GAMES

    def learn(self, games: int, seconds: float) -> None:
        if games:
            in_time = int(games * _SECONDS / max(seconds, 1e-6))
            self.games = max(1, min(in_time, _MOST_GAMES))


def games_in(chunk: Chunk) -> int:
    return sum(len(piece.records) for piece in chunk)


def split(chunk: Chunk, games: int) -> tuple[Chunk, Chunk]:
    """So many games, and the rest."""
    for place, piece in enumerate(chunk):
        if len(piece.records) > games:
            head = [Piece(piece.origin, piece.records[:games])] if games else []
            tail = Piece(piece.origin, piece.records[games:])
            return chunk[:place] + head, [tail, *chunk[place + 1 :]]
        games -= len(piece.records)
    return chunk, []


def opened(
    source: Source, encoding: str | None, originals: bool = False
) -> tuple[Origin, Iterator[Record]]:
    """A source's records, and with them the prefix from which its variant is detected."""
    records = Reader(source.stream, encoding, originals).records()
    first = leading(records)
    prefix = tuple(record.text for record in first)
    return Origin(source.label, source.location, prefix, source.holder), chain(first, records)


def _opened_live(source: Source, encoding: str | None) -> tuple[Origin, Iterator[Record | None]]:
    """As `opened`, with None where the writer pauses. The prefix is what has come by then."""
    origin = Origin(source.label, source.location, (), source.holder)

    def arrivals() -> Iterator[Record | None]:
        held: list[Record] = []
        size, records = 0, Reader(source.stream, encoding).arrivals(source.stream.is_idle)
        for record in records:
            if record is None:
                yield from (*held, None)
                held = []
                continue
            held.append(record)
            origin.prefix += (record.text,)
            size += len(record.text) + 1
            if size >= DETECTION_PREFIX:
                break
        yield from chain(held, records)

    return origin, arrivals()


def pick_game(
    sources: Iterable[Source],
    index: int | None,
    encoding: str | None,
    name: str,
    field: str = "index",
) -> tuple[Origin, Record]:
    """The game at `index`. With no index, there must be just one.

    `name` and `field` are what the user calls the input and the index.
    """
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
    advice = f"say which with {field}" if index is None else f"there is no game {index}"
    raise RefereeError(f"{name} holds {game_count(count)}: {advice}")


def chunks(
    sources: Iterable[Source],
    encoding: str | None,
    pace: Pace,
    originals: bool = False,
    skip: Skipper | None = None,
    is_live: bool = False,
) -> Iterator[Chunk]:
    """Every source is in some chunk, even if `skip` leaves none of its games.

    If the run `is_live`, an empty chunk says that a pipe has nothing more for now.
    """
    visits: Counter[str] = Counter()
    chunk: Chunk = []
    games = size = 0
    for source in sources:
        visit = visits[source.location]
        visits[source.location] += 1
        if is_live and skip is None and source.stream.take_as_it_arrives():
            origin, arrivals = _opened_live(source, encoding)
            origin.visit = visit
        else:
            origin, records = opened(source, encoding, originals)
            origin.visit = visit
            arrivals = records if skip is None else skip(origin, records)
        chunk.append(piece := Piece(origin))
        for record in arrivals:
            if record is None:
                yield from (chunk, []) if chunk else ([],)
                chunk, games, size = [], 0, 0
                continue
            if not chunk:
                chunk.append(piece := Piece(origin))
            piece.records.append(record)
            games += 1
            size += len(record.text)
            if games >= pace.games or size >= _CHARACTERS:
                yield chunk
                chunk, games, size = [], 0, 0
        if origin.kept:
            size += sum(map(len, origin.prefix))
        if size >= _CHARACTERS:
            yield chunk
            chunk, games, size = [], 0, 0
    if chunk:
        yield chunk
