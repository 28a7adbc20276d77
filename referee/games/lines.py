"""What the replays of all PDN games share: variations, set-ups and missing plies."""

from collections.abc import Callable
from typing import TypeVar

from attrs import evolve

from referee.games.protocol import Objection
from referee.model.errors import Unreadable
from referee.model.messages import ply_count
from referee.notation.fen import Fen, parse_fen
from referee.notation.numbering import hole_before
from referee.notation.written import Line

State = TypeVar("State")


def variations_by_move(line: Line) -> dict[int, list[Line]]:
    """Each variation, under the index of the move that it replaces."""
    variations: dict[int, list[Line]] = {}
    for moves_before, variation in line.variations:
        variations.setdefault(max(0, moves_before - 1), []).append(variation)
    return variations


def in_variation(fault: Objection) -> Objection:
    message = f"in a variation, {fault.message} ({fault.rule})"
    return evolve(fault, severity="warning", rule="variation-illegal", message=message)


def setup_at(start: Callable[[Fen], State], offset: int, text: str) -> tuple[State, Objection]:
    try:
        state = start(parse_fen(text))
    except Unreadable as error:
        raise Unreadable(error.rule, error.message, offset) from None
    return state, Objection("note", "notation", "a set-up replaces the position", offset=offset)


def as_illegible(fault: Objection, line: Line, from_setup: bool, index: int) -> Objection:
    """The fault itself or, if missing plies can explain it, the error that says so."""
    hole = hole_before(line, from_setup, index, fault.rule == "wrong-turn")
    if hole is None or fault.ply is None:
        return fault
    message = (
        f"{ply_count(hole.missing)} missing or illegible here; as written, "
        f"the game fails at {fault.ply.text}: {fault.message}"
    )
    number = max(1, fault.ply.number - (index - hole.last))
    return Objection("error", "illegible-move", message, offset=hole.offset, ply_number=number)
