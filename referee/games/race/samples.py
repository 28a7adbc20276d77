"""Races for `verify` to try."""

from itertools import count
from random import Random

from referee.games.race.book import Book, Layout, RaceState
from referee.games.race.engine import Race
from referee.games.sampling import Sampler, player_tags
from referee.notation.movelist import format_listing


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    tags = player_tags(book, random)
    if book.squares is None:
        marked = random.sample(range(1, book.goal), min(12, book.goal - 1))
        ends = [random.choice([s for s in range(1, book.goal) if s != m]) for m in marked[::3]]
        tags["Ladders"] = ", ".join(f"{a}-{b}" for a, b in zip(marked[::3], ends, strict=True))
        tags["Tortoises"] = ", ".join(map(str, marked[1::3]))
        tags["Rabbits"] = ", ".join(map(str, marked[2::3]))
    return tags


def _set_up_near_hazard(book: Book, random: Random) -> dict[str, str]:
    """Makes a set-up with every piece just short of the goal, or of a square that stops it."""
    tags, layout = sample_tags(book, random), book.layout or Layout(book.goal)
    hazards = [book.goal, *layout.held, *layout.until_relieved, *layout.eliminated]
    squares = (max(0, random.choice(hazards) - random.choice((0, *book.totals))) for _ in count())
    names = tags["Players"].split()
    return tags | {"Position": format_listing(names, ([next(squares)] for _ in names))}


def aims(book: Book) -> list[str]:
    rules = ["game-over", "wrong-turn", "bad-die", "pass-not-allowed", "wrong-square", "win"]
    layout = book.layout or Layout(book.goal)
    can_all_be_out = layout.eliminated and not book.last_player_wins
    can_deadlock = layout.held or can_all_be_out or len(layout.until_relieved) >= book.fewest
    return [*rules, "deadlock"] if can_deadlock else rules


def distance_to_win(race: Race, state: RaceState) -> float:
    return race.layout.goal - max(state.squares)


def distance_to_stuck(race: Race, state: RaceState) -> float:
    """Returns how far the pieces are from squares that can stop them for good."""
    layout = race.layout
    traps = (*layout.held, *layout.until_relieved, *layout.eliminated) or (layout.goal,)
    return sum(min(abs(trap - square) for trap in traps) for square in state.squares)


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    return {
        "goal": ("win",),
        "last_player_wins": ("win",),
        "dice": ("wrong-square",),
        "opening_throw": ("wrong-turn",),
        "squares.move": ("wrong-square",),
        "squares.geese": ("wrong-square",),
        "squares.first_throws": ("wrong-square",),
        "squares.leave_only_on": ("wrong-square",),
        "squares.lose_turn": ("wrong-turn",),
        "squares.throw_again": ("wrong-turn",),
        "squares.held": ("wrong-turn",),
        "squares.until_relieved": ("wrong-turn",),
        "squares.eliminated": ("wrong-turn",),
    }


SAMPLER = Sampler(
    aims=aims,
    stated_in=stated_in,
    distance_to_win=distance_to_win,
    distance_to_stuck=distance_to_stuck,
    tags=sample_tags,
    set_ups=[_set_up_near_hazard],
)
