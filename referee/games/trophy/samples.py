"""Trophy races for `verify` to try. Most are on a short track, where horses meet."""

from collections.abc import Iterator
from random import Random

from referee.games.sampling import Sample, Sampler, player_tags, samples_from_play
from referee.games.trophy.book import Book, TrophyState
from referee.games.trophy.engine import TrophyRace


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    tags = player_tags(book, random)
    if random.random() < 0.8:
        tags |= {"Track": "16", "Laps": random.choice("112")}
    if random.random() < 0.6:
        tags["Overtaking"] = "2, 3, 4, 7"
    return tags


def _set_up_short_track(book: Book, random: Random) -> dict[str, str]:
    return player_tags(book, random) | {"Track": "8", "Laps": "1", "Overtaking": "3"}


def samples(book: Book, random: Random) -> Iterator[Sample]:
    for rules, state, text in samples_from_play(book, random):
        yield rules, state, text
        if random.random() < 0.2:
            # A horse that stays where it is, or goes its whole throw whatever is in the way.
            assert isinstance(rules, TrophyRace)
            start, die = random.choice([1, *rules.on_track(state)]), random.randint(1, 6)
            end = random.choice((start, (start + die - 1) % rules.track + 1))
            yield rules, state, f"{rules.players[state.turn]} {die} {start}-{end}"


def aims(book: Book) -> list[str]:
    return [
        "game-over",
        "wrong-turn",
        "bad-die",
        "no-piece",
        "pass-not-allowed",
        "no-overtaking",
        "wrong-square",
        "illegal-move",
        "win",
    ]


def distance_to_win(race: TrophyRace, state: TrophyState) -> float:
    """Estimates the distance to a win, by how far the horses have come."""
    return -sum(state.run)


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    return {"track": ("track",), "laps": ("track",)}


SAMPLER = Sampler(
    aims=aims,
    stated_in=stated_in,
    distance_to_win=distance_to_win,
    tags=sample_tags,
    set_ups=[_set_up_short_track],
    samples=samples,
)
