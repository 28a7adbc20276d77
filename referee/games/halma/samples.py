"""Games of Halma for `verify` to try."""

from random import Random

from referee.games.halma.book import Book
from referee.games.sampling import samples_from_play


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    return {"Game": book.id}


samples = samples_from_play
