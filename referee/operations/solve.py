"""`solve`: what follows from a position, with best play or by the dice."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from referee.analysis.solve import solve_states
from referee.judging.settings import GameName
from referee.model.deadline import OutOfTime, time_limit
from referee.model.errors import RefereeError
from referee.model.messages import Message
from referee.model.solution import SOLVE_SECONDS, Solution, cannot_tell
from referee.play.game import Game, possible_states


def solve(
    game: GameName | Game,
    position: str | None = None,
    *,
    options: Mapping[str, str] | None = None,
    players: Sequence[str] | None = None,
    tags: Mapping[str, str] | None = None,
    timeout: float = SOLVE_SECONDS,
) -> Solution:
    """Returns who wins by force, or the odds of a race, as `referee solve` finds them.

    The arguments are those of `Game`, or else a `Game` itself. A position that cannot be solved, or
    not within `timeout` seconds, gives a solution that is not `exact`. Raises `RefereeError` for a
    wrong argument.
    """
    if not timeout >= 0:
        raise RefereeError("timeout is at least 0 seconds")
    if not isinstance(game, Game):
        game = Game(game, position, options, players, tags)
    elif (position, options, players, tags) != (None, None, None, None):
        raise RefereeError("a Game has its own position, options, players and tags")
    rules, states = possible_states(game)
    try:
        with time_limit(timeout):
            solution = solve_states(rules, states)
    except OutOfTime:
        why = Message("the time ran out after {seconds:g} seconds", seconds=timeout)
        solution = cannot_tell(why)
    return evolve(solution, game=game.id, options=game.options, position=game.position)
