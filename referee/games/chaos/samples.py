"""Games of Chaos for `verify` to try."""

from collections.abc import Iterator
from random import Random

from referee.games.chaos.book import Book
from referee.games.sampling import Sample, player_tags, samples_from_play
from referee.notation.movelist import listing


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    return player_tags(book, random) | {"Pieces": str(random.randint(*book.pieces))}


def _at_the_gates(book: Book, random: Random) -> dict[str, str]:
    """Pieces of every colour in and before the first player's territory."""
    tags, pieces = player_tags(book, random), book.pieces[0]
    names, naming = tags["Players"].split(), book.board.naming()
    depths = book.seated(len(names))[0].depths
    nearest = sorted(depths, key=lambda cell: -depths[cell] + random.random())
    cells = iter(random.sample(nearest[: pieces * len(names) + 6], pieces * len(names)))
    herds = ([naming.name(next(cells)) for _ in range(pieces)] for _ in names)
    return tags | {"Pieces": str(pieces), "Position": listing(names, herds)}


def samples(book: Book, random: Random) -> Iterator[Sample]:
    return samples_from_play(book, random, _at_the_gates)


def aims(book: Book) -> list[str]:
    return [
        "game-over",
        "wrong-turn",
        "no-piece",
        "piece-home",
        "no-backward",
        "no-sideways",
        "reclaim-required",
        "pass-not-allowed",
        "bad-challenge",
        "wrong-colour",
        "illegal-move",
        "win",
    ]
