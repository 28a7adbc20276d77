"""Lists the positions of a replayed game, and searches them for a FEN or a pattern of pieces."""

from functools import lru_cache
from typing import Any, NamedTuple

from referee.games.plies import Replay
from referee.games.protocol import Diagram
from referee.games.registry import rules_for
from referee.model.errors import RefereeError, Unreadable
from referee.notation.fen import Fen, parse_fen
from referee.rules.book import RuleBook
from referee.rules.geometry import Naming


def states_of(replay: Replay) -> list[Any]:
    """Returns the start, and the state after each ply and each set-up of the main line."""
    steps = [(ply.number - 1, ply.before, [ply.after]) for ply in replay.history]
    for plies, state, moves, index, stop in replay.skims:
        steps.append((plies, state, moves.retrace(state, index, stop)))
    states = [replay.start]
    for _, before, following in sorted(steps, key=lambda step: step[0]):
        if before != states[-1]:
            states.append(before)
        states += following
    if replay.final != states[-1]:
        states.append(replay.final)
    return states


class PositionSearch(NamedTuple):
    """A position to look for, or a pattern if `is_exact` is false.

    A pattern allows other pieces anywhere, and either side to move. `is_reversed_too` also looks
    for it with the colours swapped.
    """

    fen: Fen
    is_exact: bool
    is_reversed_too: bool


def has_position(search: PositionSearch, replay: Replay) -> bool:
    """Returns whether the position or pattern occurs in the main line of this game."""
    rules = replay.rules
    sought = (
        [] if rules.diagram(replay.start) is None else _make_sought_diagrams(search, rules.book)
    )
    if not sought:
        return False
    diagram_of = rules.diagram
    for state in states_of(replay):
        diagram = diagram_of(state)
        for wanted in sought:
            if diagram is not None and _matches_diagram(diagram, wanted, search.is_exact):
                return True
    return False


def make_searches(
    position: str | None, pattern: str | None, is_reversed_too: bool
) -> tuple[PositionSearch, ...]:
    """Makes the searches that the user asked for. Raises `RefereeError` if one is malformed."""
    searches = []
    for text, is_exact in ((position, True), (pattern, False)):
        if text is not None:
            searches.append(PositionSearch(_checked_fen(text), is_exact, is_reversed_too))
    if is_reversed_too and not searches:
        raise RefereeError("--reversed goes with --position or --pattern")
    return tuple(searches)


def _checked_fen(text: str) -> Fen:
    try:
        fen = parse_fen(text)
    except Unreadable as error:
        raise RefereeError(str(error)) from None
    if len({piece.code for piece in fen.pieces}) < len(set(fen.pieces)):
        raise RefereeError(f"the FEN {text} has two pieces on one square")
    return fen


def _matches_diagram(diagram: Diagram, wanted: Diagram, is_exact: bool) -> bool:
    white, black, kings, turn = diagram
    its_white, its_black, its_kings, its_turn = wanted
    if is_exact:
        return white == its_white and black == its_black and kings == its_kings and turn == its_turn
    return (
        white & its_white == its_white
        and black & its_black == its_black
        and kings & (its_white | its_black) == its_kings
    )


@lru_cache(maxsize=256)
def _make_sought_diagrams(search: PositionSearch, book: RuleBook) -> list[Diagram]:
    """Returns the diagrams that match the search in this game, or none if the FEN does not fit.

    The FEN uses the game's usual names for the squares, however a transcript numbers them.
    """
    fen, naming = search.fen, rules_for(book, {}).naming
    if naming is None or any(naming.cells[piece.code] < 0 for piece in fen.pieces):
        return []
    turns = [0, 1] if fen.turn is None and search.is_exact else [fen.turn or 0]
    views = [False, True] if search.is_reversed_too else [False]
    return [_diagram(fen, naming, turn, is_reversed) for turn in turns for is_reversed in views]


def _diagram(fen: Fen, naming: Naming, turn: int, is_reversed: bool) -> Diagram:
    """Converts a FEN to a diagram. `is_reversed` swaps the sides and turns the board round."""
    grid, sides, kings = naming.grid, [0, 0], 0
    for piece in fen.pieces:
        cell = naming.cells[piece.code]
        if is_reversed:
            file, rank = grid.places[cell]
            cell = grid.cell(grid.files - 1 - file, grid.ranks - 1 - rank)
        # Turning some boards puts a piece on an unused square. Use a bit that nothing can match.
        bit = 1 << (cell if cell >= 0 else grid.size)
        sides[piece.side] |= bit
        kings |= bit if piece.is_king else 0
    if is_reversed:
        return sides[1], sides[0], kings, 1 - turn
    return sides[0], sides[1], kings, turn
