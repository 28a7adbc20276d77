"""Collects the clock readings of a record, ply by ply."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Final

from referee.games.plies import Ply, Replay
from referee.judging.findings import numbering_of
from referee.judging.replaying import replay_under
from referee.model.numbering import Numbering
from referee.notation.clocks import MOVER, Commands, TimeControl, read_clock_commands, time_control
from referee.notation.sites import is_broadcast
from referee.notation.transcript import Transcript

OPPONENT: Final = {"white": "black", "black": "white"}
_NO_COMMANDS: Final = Commands(-1)
# With less time than this, no clock leaves out the seconds.
_LEAST_FOR_HOURS: Final = 600


class ClockEntry:
    """The times that are recorded for one ply, whose number on the score sheet is `move`.

    `shown` has the readings after it, by side. The move took `spent` seconds, or at least that long
    if not `is_spent_exact`. `in_minutes` has the sides whose reading leaves out the seconds.
    """

    def __init__(self, ply: int, side: str, move: int, commands: Commands) -> None:
        self.ply: Final = ply
        self.side: Final = side
        self.move: Final = move
        self.offset: Final = commands.offset
        self.elapsed: Final = commands.elapsed
        self.shown: dict[str, float] = commands.left
        if MOVER in self.shown:
            self.shown = {side if key == MOVER else key: left for key, left in self.shown.items()}
        self.has_two_fields: Final = commands.has_two_fields
        self.in_minutes: tuple[str, ...] = ()
        self.spent = commands.elapsed.get("emt")
        self.is_spent_exact = True


class ClockSheet:
    """A game's time controls and clock entries. `opening` has the readings before move 1."""

    def __init__(
        self,
        tags: Mapping[str, str],
        numbering: Numbering,
        opening: Mapping[str, float],
        entries: list[ClockEntry],
    ) -> None:
        self.tags: Final = tags
        self.numbering: Final = numbering
        self.controls: Final = {side: time_control(tags, side) for side in OPPONENT}
        self.opening: Final = opening
        self.entries: Final = entries

    @property
    def has_times(self) -> bool:
        return any(entry.shown or entry.spent is not None for entry in self.entries)

    def next_turn(self, side: str, plies: int) -> int:
        """Returns the ply of that side's first move after so many plies."""
        last = self.entries[plies - 1].side if plies else None
        first = self.numbering.columns[self.numbering.column(1)]
        is_to_move = side == first if last is None else side != last
        return plies + 1 if is_to_move else plies + 2


def read_clock_sheet(
    transcript: Transcript, replay: Replay, history: Sequence[Ply] | None = None
) -> ClockSheet:
    """Returns the clock sheet of a game in PDN.

    `history`, if given, replaces the replay's own plies.
    """
    numbering, commands = numbering_of(transcript, replay), read_clock_commands(transcript)
    turns = _list_turns(transcript, replay, history, numbering)
    moves = numbering.move_numbers(len(turns))
    entries: list[ClockEntry] = []
    written = 0
    for index, (side, width) in enumerate(turns):
        written += width
        entries.append(
            ClockEntry(index + 1, side, moves[index], commands.get(written, _NO_COMMANDS))
        )
    if entries and entries[-1].side == "white" and is_broadcast(transcript.tags):
        # A broadcast that ends on White's move writes a zero for Black's missing clock.
        shown = entries[-1].shown
        entries[-1].shown = {s: left for s, left in shown.items() if (s, left) != ("black", 0)}
    timed = [entry for entry in entries if entry.elapsed]
    for command in ("egt", "mct"):
        totals = [(entry, entry.elapsed[command]) for entry in timed if command in entry.elapsed]
        if totals:
            _derive_move_times(totals, command)
    opening = ClockEntry(0, MOVER, numbering.move_number(1), commands.get(0, _NO_COMMANDS))
    sheet = ClockSheet(transcript.tags, numbering, opening.shown, entries)
    if any(each.has_two_fields for each in commands.values()):
        _read_hours_and_minutes([opening, *entries], sheet.controls)
    return sheet


def _read_hours_and_minutes(
    entries: list[ClockEntry], controls: Mapping[str, TimeControl | None]
) -> None:
    """Takes readings like `1:20` as hours and minutes, if the game's first reading fits as that.

    Many clocks switch to minutes and seconds near the end. So it stops, for each side, at the first
    reading that would be more than the time control gives.
    """

    def may_be_hours(entry: ClockEntry, side: str) -> bool:
        control = controls.get(side)
        if control is None or control.periods[0].seconds < _LEAST_FOR_HOURS:
            return False
        most = control.allowance(entry.move) + control.bonus(entry.move)
        return entry.has_two_fields and (entry.shown[side] - 1) * 60 <= most

    read = [entry for entry in entries if entry.shown and MOVER not in entry.shown]
    if not (read and all(may_be_hours(read[0], side) for side in read[0].shown)):
        return
    for side in OPPONENT:
        for entry in read:
            if side in entry.shown:
                if not may_be_hours(entry, side):
                    break
                entry.shown[side] *= 60
                entry.in_minutes += (side,)


def _list_turns(
    transcript: Transcript, replay: Replay, history: Sequence[Ply] | None, numbering: Numbering
) -> list[tuple[str, int]]:
    """Returns who made each ply, and how many written moves it spans."""
    sides = [numbering.columns[numbering.column(ply)] for ply in (1, 2)]
    if history is None:
        if replay.reached == replay.plies and not replay.moves.set_ups():
            return [(sides[index % 2], 1) for index in range(replay.plies)]
        history = replay.history
        if len(history) < replay.plies:
            history = replay_under(transcript, replay.rules.book, history=True).history
    return [(ply.player or sides[index % 2], ply.width) for index, ply in enumerate(history)]


def _derive_move_times(totals: list[tuple[ClockEntry, float]], command: str) -> None:
    """Turns running totals into the time that each move took, where no `%emt` gives that."""
    by_side = [[pair for pair in totals if pair[0].side == side] for side in OPPONENT]
    if not all(map(_only_rises, by_side)):
        # Some engines write the time of one move as `%egt`. A falling `%mct` is ignored.
        for entry, seconds in totals if command == "egt" else ():
            entry.spent = seconds if entry.spent is None else entry.spent
        return
    # A total that rises with every ply may be that of both players.
    may_be_shared = command == "egt" and all(by_side) and _only_rises(totals)
    for series in [totals] if may_be_shared else by_side:
        before, before_ply = 0.0, 0
        for entry, total in series:
            # `%mct` is a mechanical clock's dial, which may start at any hour. A shared total
            # may include the opponent's moves.
            is_own = before_ply > 0 if command == "mct" else True
            is_own = is_own and (not may_be_shared or entry.ply == before_ply + 1)
            if entry.spent is None and is_own:
                entry.spent, entry.is_spent_exact = total - before, not may_be_shared
            before, before_ply = total, entry.ply


def _only_rises(totals: list[tuple[ClockEntry, float]]) -> bool:
    return all(earlier <= later for (_, earlier), (_, later) in pairwise(totals))
