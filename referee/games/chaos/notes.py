"""What is worth saying of a legal move in Chaos."""

from collections.abc import Sequence

from referee.games.account import Objection, Ply
from referee.games.chaos.paths import Paths
from referee.games.chaos.state import Table
from referee.model.kinds import Severity
from referee.model.messages import Message, and_list
from referee.rules.geometry import Naming


def notes_on(ply: Ply, paths: Paths, naming: Naming, players: Sequence[str]) -> list[Objection]:
    table: Table = ply.before
    start, end = (naming.cells[ply.move.path[at]] for at in (0, -1))
    notes = []
    if not (paths.own | table.unknown) >> start & 1:
        owner = players[table.owner(start)]
        message = Message("the piece is {owner}'s, who may challenge", owner=owner)
        notes.append(Objection(Severity.NOTE, "foreign-piece", message, ply))
    if paths.seat.depths[start] == paths.seat.depths[end]:
        message = _why_sideways(table, paths, start, players)
        notes.append(Objection(Severity.NOTE, "sideways-exception", message, ply))
    return notes


def _why_sideways(table: Table, paths: Paths, start: int, players: Sequence[str]) -> Message:
    ways_in = paths.ways_in(start)
    if any(table.unknown >> cell & 1 for cell in ways_in):
        return Message(
            "sideways is allowed: the way in is blocked at {squares}, not all the mover's",
            squares=and_list(sorted(map(paths.name, ways_in))),
        )
    blockers = sorted(paths.blockers(start))
    return Message(
        "sideways is allowed: the way in is blocked at {squares}",
        squares=and_list(f"{paths.name(cell)} ({players[table.owner(cell)]})" for cell in blockers),
    )
