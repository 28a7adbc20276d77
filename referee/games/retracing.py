"""The states that a game went through, even where its replay skimmed them."""

from typing import Any

from referee.games.account import Replay


def states_of(replay: Replay) -> list[Any]:
    """The start, then the state after each ply of the main line and after each set-up in it."""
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
