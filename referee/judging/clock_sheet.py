"""What a record says of the clocks, set beside the plies that it belongs to."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from attrs import define, frozen

from referee.games.account import Ply, Replay
from referee.judging.places import Numbering, numbering_of
from referee.judging.replaying import replay_under
from referee.notation.clocks import MOVER, Commands, clock_commands
from referee.notation.time_controls import TimeControl, time_control
from referee.notation.transcript import Transcript

OPPONENT = {"white": "black", "black": "white"}


@define
class Entry:
    """One ply. `shown` is each clock that was read after it, and `move` its number on the sheet.

    Unless `is_spent_exact`, the move took `spent` or longer.
    """

    ply: int
    side: str
    move: int
    offset: int
    shown: dict[str, float]
    spent: float | None = None
    is_spent_exact: bool = True


@frozen
class ClockSheet:
    """`opening` is each clock that was read before the first move."""

    tags: Mapping[str, str]
    numbering: Numbering
    controls: Mapping[str, TimeControl | None]
    opening: Mapping[str, float]
    entries: Sequence[Entry]

    @property
    def has_times(self) -> bool:
        return any(entry.shown or entry.spent is not None for entry in self.entries)

    def next_turn(self, side: str, plies: int) -> int:
        """The ply of that side's first move after so many plies."""
        last = self.entries[plies - 1].side if plies else None
        first = self.numbering.columns[self.numbering.column(1)]
        is_to_move = side == first if last is None else side != last
        return plies + 1 if is_to_move else plies + 2


def clock_sheet(
    transcript: Transcript, replay: Replay, history: Sequence[Ply] | None = None
) -> ClockSheet:
    """For a game in PDN. `history` is the plies that stand, if those are not the replay's."""
    numbering, commands = numbering_of(transcript, replay), clock_commands(transcript)
    turns = _turns(transcript, replay, history, numbering)
    entries, elapsed = [], []
    for ply, written in enumerate(accumulate(width for _, width in turns), 1):
        side, found = turns[ply - 1][0], commands.get(written) or Commands(-1)
        shown = {side if key == MOVER else key: left for key, left in found.left.items()}
        move = numbering.move_number(ply)
        entries.append(Entry(ply, side, move, found.offset, shown, found.elapsed.get("emt")))
        elapsed.append(found.elapsed)
    for command in ("egt", "mct"):
        pairs = zip(entries, elapsed, strict=True)
        _spread([(entry, times[command]) for entry, times in pairs if command in times], command)
    opening = commands[0].left if 0 in commands else {}
    controls = {side: time_control(transcript.tags, side) for side in OPPONENT}
    return ClockSheet(transcript.tags, numbering, controls, opening, entries)


def _turns(
    transcript: Transcript, replay: Replay, history: Sequence[Ply] | None, numbering: Numbering
) -> list[tuple[str, int]]:
    """Who made each ply, and how many written moves it spans."""
    sides = [numbering.columns[numbering.column(ply)] for ply in (1, 2)]
    if history is None:
        if replay.reached == replay.plies and not replay.moves.setups():
            return [(sides[index % 2], 1) for index in range(replay.plies)]
        history = replay.history
        if len(history) < replay.plies:
            history = replay_under(transcript, replay.rules.book, history=True).history
    return [(ply.player or sides[index % 2], ply.width) for index, ply in enumerate(history)]


def _spread(totals: list[tuple[Entry, float]], command: str) -> None:
    """Turns running totals into the time that each move took, where no `%emt` gives that."""
    by_side = [[pair for pair in totals if pair[0].side == side] for side in OPPONENT]
    if not all(map(_only_rises, by_side)):
        # Some engines write the time of one move as `%egt`. A dial that goes back says nothing.
        for entry, seconds in totals if command == "egt" else ():
            entry.spent = seconds if entry.spent is None else entry.spent
        return
    # A total that rises with every ply may be that of both players.
    may_be_shared = command == "egt" and all(by_side) and _only_rises(totals)
    for series in [totals] if may_be_shared else by_side:
        before, before_ply = 0.0, 0
        for entry, total in series:
            # A dial may be set to any hour, and a shared total may span the opponent's moves.
            is_own = before_ply > 0 if command == "mct" else True
            is_own = is_own and (not may_be_shared or entry.ply == before_ply + 1)
            if entry.spent is None and is_own:
                entry.spent, entry.is_spent_exact = total - before, not may_be_shared
            before, before_ply = total, entry.ply


def _only_rises(totals: list[tuple[Entry, float]]) -> bool:
    return all(earlier <= later for (_, earlier), (_, later) in pairwise(totals))
