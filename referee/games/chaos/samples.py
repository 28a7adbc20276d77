"""Games of Chaos for `verify` to try."""

from random import Random

from referee.games.chaos.book import Book, Table
from referee.games.chaos.engine import Chaos
from referee.games.sampling import Sampler, player_tags
from referee.notation.movelist import format_listing
from referee.rules.geometry import cells_of


def sample_tags(book: Book, random: Random) -> dict[str, str]:
    return player_tags(book, random) | {"Pieces": str(random.randint(*book.pieces))}


def _set_up_at_territory(book: Book, random: Random) -> dict[str, str]:
    """Makes a set-up with pieces of every colour in and before the first player's territory."""
    tags, pieces = player_tags(book, random), book.pieces[0]
    names, naming = tags["Players"].split(), book.board.naming()
    depths = book.seated(len(names))[0].depths
    nearest = sorted(depths, key=lambda cell: -depths[cell] + random.random())
    cells = iter(random.sample(nearest[: pieces * len(names) + 6], pieces * len(names)))
    herds = ([naming.name(next(cells)) for _ in range(pieces)] for _ in names)
    return tags | {"Pieces": str(pieces), "Position": format_listing(names, herds)}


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


def distance_to_win(chaos: Chaos, table: Table) -> float:
    """Returns how many lines all the pieces have still to cross."""
    return sum(
        max(seat.depths.values()) - seat.depths[cell] or 1
        for pieces, seat in zip(table.colours, chaos.seats, strict=True)
        for cell in cells_of(pieces & ~seat.territory)
    )


def distance_to_stuck(chaos: Chaos, table: Table) -> float:
    """Estimates how far the game is from being stuck, which happens just short of a win."""
    return distance_to_win(chaos, table) + _own_moves(chaos, table)


def is_stuck(chaos: Chaos, table: Table) -> bool:
    """Returns whether nobody can move a piece of their own, so that all may pass for ever."""
    return chaos.ending(table) is None and not _own_moves(chaos, table)


def _own_moves(chaos: Chaos, table: Table) -> int:
    everyone = (chaos.paths(table, player) for player in range(len(chaos.seats)))
    return sum(
        len([*paths.forward(cell), *paths.sideways(cell)])
        for paths in everyone
        for cell in cells_of(paths.own)
    )


def stated_in(book: Book) -> dict[str, tuple[str, ...]]:
    return {"board.files": ("board",), "board.ranks": ("board",), "board.squares": ("board",)}


SAMPLER = Sampler(
    aims=aims,
    stated_in=stated_in,
    distance_to_win=distance_to_win,
    distance_to_stuck=distance_to_stuck,
    is_stuck=is_stuck,
    tags=sample_tags,
    set_ups=[_set_up_at_territory],
)
