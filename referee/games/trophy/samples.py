"""Trophy races for `verify` to try. Most are on a short track, where horses meet."""

from random import Random

from referee.games.sampling import player_tags, samples_from_play
from referee.games.trophy.book import Book


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    tags = player_tags(book, random)
    if random.random() < 0.8:
        tags |= {"Track": "16", "Laps": random.choice("112")}
    if random.random() < 0.6:
        tags["Overtaking"] = "2, 3, 4, 7"
    return tags


samples = samples_from_play
