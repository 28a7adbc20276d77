"""Games of dada for `verify` to try, on a short track where horses meet."""

from collections.abc import Iterator
from random import Random

from referee.games.dada.book import Book, DadaState
from referee.games.dada.engine import Dada
from referee.games.sampling import Sample, Sampler, player_tags, samples_from_play


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    horses = min(random.randint(2, 3), book.numbered_squares)
    position = "red 2 15, blue 3 17" if horses > 1 else "red 15, blue 3"
    return player_tags(book, random) | {"Track": "16", "Horses": str(horses), "Position": position}


def _set_up_one_horse(book: Book, random: Random) -> dict[str, str]:
    return player_tags(book, random) | {"Track": "8", "Horses": "1", "Position": "red 8, blue 7"}


def samples(book: Book, random: Random) -> Iterator[Sample]:
    for rules, state, text in samples_from_play(book, random):
        yield rules, state, text
        if random.random() < 0.2:
            # An entry, or a horse that goes its whole throw whatever is in the way.
            start = random.choice([1, *state.herds[state.turn]])
            use = random.choice(("enter", f"{start}-{start + 12}"))
            yield rules, state, f"{rules.players[state.turn]} 6+6 {use}"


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
        "double-six-required",
        "win",
    ]


def distance_to_win(dada: Dada, state: DadaState) -> float:
    """Estimates the distance to a win, by how far the first player's horses have come."""
    return -sum(state.herds[0])


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    return {"track": ("track", "win"), "numbered_squares": ("track", "win")}


SAMPLER = Sampler(
    aims=aims,
    stated_in=stated_in,
    distance_to_win=distance_to_win,
    tags=sample_tags,
    set_ups=[_set_up_one_horse],
    samples=samples,
)
