"""Games of Chaos for `verify` to try."""

from random import Random

from referee.games.chaos.book import Book
from referee.games.sampling import player_tags, samples_from_play


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    return player_tags(book, random) | {"Pieces": str(random.randint(*book.pieces))}


samples = samples_from_play
