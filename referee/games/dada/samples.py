"""Games of dada for `verify` to try, on a short track where horses meet."""

from random import Random

from referee.games.dada.book import Book
from referee.games.sampling import player_tags, samples_from_play


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    horses = min(random.randint(2, 3), book.numbered_squares)
    position = "red 2 15, blue 3 17" if horses > 1 else "red 15, blue 3"
    return player_tags(book, random) | {"Track": "16", "Horses": str(horses), "Position": position}


samples = samples_from_play
