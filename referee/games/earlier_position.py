"""Recognises a given position that already shows the first move, and works out the one before.

In a quarrel the disputed move has been made, so people copy the table as it stands after it.
"""

from itertools import pairwise
from typing import Any

from referee.games.movelist import ListRules
from referee.games.plies import Objection
from referee.games.protocol import AnyRules, Diagram
from referee.model.errors import Unreadable
from referee.model.messages import Message, Series, Words, one_of
from referee.notation.pdn.moves import Written
from referee.rules.geometry import Grid


def with_earlier_position(rules: AnyRules, foul: Objection) -> Objection:
    """Returns the objection to a first move, with the position before it if that seems meant."""
    assert foul.ply is not None
    state, move = foul.ply.before, foul.ply.move
    try:
        if isinstance(rules, ListRules):
            earlier = [f'"{rules.position(each)}"' for each in rules.take_back(state, move)]
            before = one_of(earlier) if earlier else None
        else:
            before = _take_back_on_grid(rules, state, move)
    except Unreadable:
        return foul  # No game can start from that position.
    if before is None:
        return foul
    message = Message(
        "{reason}; the position seems to be the one after this move. Give the one before: {before}",
        reason=foul.message,
        before=before,
    )
    return foul._replace(message=message)


def _take_back_on_grid(rules: AnyRules, state: Any, move: Written) -> Words | None:
    """Returns the FEN with the piece on the move's last square put back on its first, or None."""
    naming, diagram = rules.naming, rules.diagram(state)
    if naming is None or diagram is None or move.is_abbreviated or state in rules.starts():
        return None
    white, black, kings, turn = diagram
    path = [naming.cells[code] for code in move.squares]
    occupied = white | black
    if min(path) < 0 or occupied >> path[0] & 1 or not occupied >> path[-1] & 1:
        return None
    side, moved = black >> path[-1] & 1, 1 << path[0] | 1 << path[-1]
    victims = _jumped_cells(naming.grid, path) & ~occupied

    def start_with(taken: int, crowned: int) -> Any:
        sides = (white | taken, black ^ moved) if side else (white ^ moved, black | taken)
        return rules.start(_as_fen(rules, (*sides, crowned, side)))

    as_man = kings & ~moved
    as_it_is = kings ^ moved if kings & moved else kings
    for earlier in (start_with(t, k) for t in (0, victims) for k in (as_man, as_it_is)):
        shown = [rules.diagram(after) for _, after in rules.successors(earlier, move)]
        if any(after is not None and after[:3] == diagram[:3] for after in shown):
            return Series((f'"{rules.position(earlier)}"',))
    # The move would be a foul there too, so the piece must be the mover's own to suggest it.
    if side != turn:
        return None
    is_capture = move.sign == "x"
    fen = f'"{rules.position(start_with(victims if is_capture else 0, as_it_is))}"'
    if is_capture and not victims:
        return Message("{position}, with the captured pieces put back", position=fen)
    return Series((fen,))


def _jumped_cells(grid: Grid, path: list[int]) -> int:
    """Returns a mask of the cells that the path jumps over, or 0 unless every jump is short."""
    jumped = 0
    for start, end in pairwise(path):
        way = grid.direction(start, end)
        ray = grid.ray(start, way) if way >= 0 else []
        if end not in ray[1:2]:
            return 0
        jumped |= 1 << ray[0]
    return jumped


def _as_fen(rules: AnyRules, diagram: Diagram) -> str:
    naming, (white, black, kings, turn) = rules.naming, diagram
    assert naming is not None
    listed = [
        ",".join("K" * (kings >> cell & 1) + naming.name(cell) for cell in naming.in_order(pieces))
        for pieces in (white, black)
    ]
    return f"{'WB'[turn]}:W{listed[0]}:B{listed[1]}"
