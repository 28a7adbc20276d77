"""The limits of a match, and each engine's clock."""

import math

from attrs import frozen

from referee.model import limits
from referee.model.errors import RefereeError
from referee.notation.clocks import TimeControl, read_time_control

_USUAL_TIME_CONTROL = "10+0.1"
# A record has room for this many moves by each side, and a foul after them.
_MOST_MOVES = limits.PLIES // 2 - 1


@frozen(kw_only=True)
class Conditions:
    """The limits under which a match is played.

    `time_control` is as the tag writes it. With no `control`, `timeout` limits each move.
    """

    time_control: str
    control: TimeControl | None
    depth: int | None
    timeout: float
    max_moves: int


def read_conditions(
    time_control: str | None, depth: int | None, timeout: float, max_moves: int
) -> Conditions:
    """Builds a match's conditions. Raises `RefereeError` for a limit that cannot be played to."""
    if depth is not None and depth < 1:
        raise RefereeError(f"the depth is at least 1, not {depth}")
    if not 0 < timeout < math.inf:
        raise RefereeError(f"the timeout is a number of seconds above 0, not {timeout}")
    if not 1 <= max_moves <= _MOST_MOVES:
        raise RefereeError(f"the limit of moves is from 1 to {_MOST_MOVES:,}, not {max_moves}")
    if time_control is None and depth is None:
        time_control = _USUAL_TIME_CONTROL
    return Conditions(
        time_control="-" if time_control is None else "".join(time_control.split()),
        control=None if time_control is None else _read_playable_control(time_control),
        depth=depth,
        timeout=timeout,
        max_moves=max_moves,
    )


def _read_playable_control(written: str) -> TimeControl:
    control = read_time_control(written)
    if control is None:
        raise RefereeError(
            f"a time control is in seconds, as in 60, 10+0.1 or 40/120, not {written!r}"
        )
    if control.is_hourglass or any(period.delay for period in control.periods):
        raise RefereeError("Hub cannot tell an engine of a delay or an hourglass")
    return control


class Clock:
    """One engine's time, from the move numbered `first_move`. `left` is None if no clock runs.

    Hub adds the increment before each move, so an engine may spend it on that move.
    """

    def __init__(self, conditions: Conditions, first_move: int) -> None:
        self._conditions = conditions
        self._control = control = conditions.control
        self._move = first_move
        self.left: float | None = None
        if control is not None:
            # The opening's moves earn no increment, but may have completed a period.
            self.left = control.periods[0].seconds + sum(map(control.bonus, range(1, first_move)))

    def allowed(self) -> float:
        """Returns how many seconds the next move may take."""
        if self._control is None or self.left is None:
            return self._conditions.timeout
        return self.left + self._control.period(self._move).increment

    def level(self) -> str:
        """Returns the arguments of Hub's `level` for the next move."""
        depth = self._conditions.depth
        arguments = [] if depth is None else [f"depth={depth}"]
        if self._control is not None:
            _, period, last_move = self._control.period_at(self._move)
            if last_move is not None:
                arguments.append(f"moves={last_move - self._move + 1}")
            arguments.append(f"time={self.left:.3f}")
            if period.increment:
                arguments.append(f"inc={period.increment:.3f}")
        return " ".join(arguments)

    def press(self, spent: float) -> None:
        """Charges a move's seconds to the clock, adds any bonus, and goes on to the next move."""
        if self._control is not None:
            self.left = self.allowed() - spent + self._control.bonus(self._move)
        self._move += 1
