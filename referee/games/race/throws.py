"""Where a throw takes a piece, and why."""

from referee.games.dice import counted_back
from referee.games.race.book import Layout
from referee.model.messages import Message, or_list


def path_of(layout: Layout, square: int, dice: tuple[int, ...]) -> list[int]:
    """The squares that the piece counts, from its own to the one whose effect it takes."""
    pips = sum(dice)
    if pips not in layout.exits.get(square, [pips]):
        return [square]
    if square == 0 and tuple(sorted(dice)) in layout.first_throws:
        return [square, layout.first_throws[tuple(sorted(dice))]]
    counted = square + pips
    while counted_back(counted, layout.goal) in layout.geese:
        counted += pips
    last = min(counted, 2 * layout.goal)
    return [counted_back(step, layout.goal) for step in range(square, last + 1)]


def landing_of(layout: Layout, square: int, dice: tuple[int, ...]) -> int | None:
    """The square whose effect the piece takes. None if it may not leave."""
    path = path_of(layout, square, dice)
    return path[-1] if len(path) > 1 else None


def rest_of(layout: Layout, square: int, dice: tuple[int, ...]) -> int:
    landing = landing_of(layout, square, dice)
    return square if landing is None else layout.leaps.get(landing, landing)


def why_there(layout: Layout, square: int, dice: tuple[int, ...]) -> Message:
    landing, rest = landing_of(layout, square, dice), rest_of(layout, square, dice)
    if landing is None:
        exits = or_list(layout.exits[square])
        return Message("a piece leaves {square} only on a {dice}", square=square, dice=exits)
    facts = {"square": square, "throw": "+".join(map(str, dice)), "landing": landing}
    if square == 0 and tuple(sorted(dice)) in layout.first_throws:
        lands = Message("from the start a {throw} goes to {landing}", **facts)
    elif counted_back(square + sum(dice), layout.goal) in layout.geese:
        lands = Message("from {square} a {throw}, by way of a goose, lands on {landing}", **facts)
    elif square + sum(dice) > layout.goal:
        lands = Message("from {square} a {throw}, counting back, lands on {landing}", **facts)
    else:
        lands = Message("from {square} a {throw} lands on {landing}", **facts)
    if rest == landing:
        return lands
    return Message("{lands}, which leads to {rest}", lands=lands, rest=rest)
