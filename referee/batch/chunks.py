"""Cuts the input into chunks of games, each of which can be sent to another process."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from referee.model.limits import DETECTION_PREFIX
from referee.notation.files.origin import Excerpt, Origin
from referee.notation.files.records import Reader, Record
from referee.notation.files.sources import Source, open_source

_FIRST_GAMES = 24
_MOST_GAMES = 1000
_CHARACTERS = 2_000_000
_SECONDS = 0.25

Chunk = list[Excerpt]
Skipper = Callable[[Origin, Iterator[Record]], Iterator[Record]]


class Pace:
    """The number of games in a chunk, kept low while games are slow so that results keep coming."""

    def __init__(self) -> None:
        self.games = _FIRST_GAMES

    def learn(self, games: int, seconds: float) -> None:
        """Sets the size of the next chunks from the time that these games took."""
        if games:
            in_time = int(games * _SECONDS / max(seconds, 1e-6))
            self.games = max(1, min(in_time, _MOST_GAMES))


def count_games(chunk: Chunk) -> int:
    return sum(len(excerpt.records) for excerpt in chunk)


def split_chunk(chunk: Chunk, games: int) -> tuple[Chunk, Chunk]:
    """Returns the first `games` games of the chunk, and the rest."""
    for place, excerpt in enumerate(chunk):
        if len(excerpt.records) > games:
            head = [Excerpt(excerpt.origin, excerpt.records[:games])] if games else []
            tail = Excerpt(excerpt.origin, excerpt.records[games:])
            return chunk[:place] + head, [tail, *chunk[place + 1 :]]
        games -= len(excerpt.records)
    return chunk, []


def _open_live_source(
    source: Source, encoding: str | None
) -> tuple[Origin, Iterator[Record | None]]:
    """Opens a pipe as `open_source` does, with a None among the records wherever it pauses.

    The origin's first games, from which a variant is detected, are those that have arrived so far.
    """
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
            origin.first_games += (record.text,)
            size += len(record.text) + 1
            if size >= DETECTION_PREFIX:
                break
        yield from chain(held, records)

    return origin, arrivals()


def cut_into_chunks(
    sources: Iterable[Source],
    encoding: str | None,
    pace: Pace,
    originals: bool = False,
    skip: Skipper | None = None,
    is_live: bool = False,
) -> Iterator[Chunk]:
    """Yields the sources' games in chunks of the size that `pace` sets.

    Every source is in some chunk, even if `skip` leaves none of its games. If the run `is_live`, an
    empty chunk says that a pipe has nothing more for now.
    """
    visits: Counter[str] = Counter()
    chunk: Chunk = []
    games = size = 0
    for source in sources:
        visit = visits[source.location]
        visits[source.location] += 1
        if is_live and skip is None and source.stream.take_as_it_arrives():
            origin, arrivals = _open_live_source(source, encoding)
            origin.visit = visit
        else:
            origin, records = open_source(source, encoding, originals)
            origin.visit = visit
            arrivals = records if skip is None else skip(origin, records)
        chunk.append(excerpt := Excerpt(origin))
        for record in arrivals:
            if record is None:
                yield from (chunk, []) if chunk else ([],)
                chunk, games, size = [], 0, 0
                continue
            if not chunk:
                chunk.append(excerpt := Excerpt(origin))
            excerpt.records.append(record)
            games += 1
            size += len(record.text)
            if games >= pace.games or size >= _CHARACTERS:
                yield chunk
                chunk, games, size = [], 0, 0
        if origin.kept:
            size += sum(map(len, origin.first_games))
        if size >= _CHARACTERS:
            yield chunk
            chunk, games, size = [], 0, 0
    if chunk:
        yield chunk
