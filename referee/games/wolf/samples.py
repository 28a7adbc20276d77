"""Games of wolf and sheep for `verify` to try."""

from random import Random

from referee.games.sampling import samples_from_play
from referee.games.wolf.book import Book


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    return {"Game": book.id}


samples = samples_from_play
