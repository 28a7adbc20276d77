"""Races for `verify` to try."""

from random import Random

from referee.games.race.book import Book
from referee.games.sampling import player_tags, samples_from_play


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    tags = player_tags(book, random)
    if book.squares is None:
        marked = random.sample(range(1, book.goal), min(12, book.goal - 1))
        ends = [random.choice([s for s in range(1, book.goal) if s != m]) for m in marked[::3]]
        tags["Ladders"] = ", ".join(f"{a}-{b}" for a, b in zip(marked[::3], ends, strict=True))
        tags["Tortoises"] = ", ".join(map(str, marked[1::3]))
        tags["Rabbits"] = ", ".join(map(str, marked[2::3]))
    return tags


samples = samples_from_play
