"""Irregular moves that the opponent let stand, and the game as it went on from them."""

from attrs import evolve, frozen

from referee.games.account import Objection, Ply, Replay
from referee.games.replay import replay_from
from referee.games.sequence import Setup
from referee.model.kinds import Fate


@frozen
class Continuation:
    """Each irregularity with what became of it, and the replay up to the last."""

    last: Replay
    history: tuple[Ply, ...]
    irregularities: tuple[tuple[Objection, Fate], ...]


def play_on(replay: Replay) -> Continuation:
    rules, moves = replay.rules, replay.moves
    setup = Setup(rules, replay.start, moves)
    history: list[Ply] = []
    irregularities: list[tuple[Objection, Fate]] = []
    states, index = [replay.start], 0
    while True:
        readings = replay_from(setup, states, index, len(history), True)
        last, fault = readings[0], readings[0].fault
        history += last.history
        if fault is None:
            break
        ply = fault.ply
        if ply is None or fault.rule == "game-over":
            irregularities.append((fault, Fate.UNKNOWN if ply is None else Fate.TOO_LATE))
            break
        index = last.reached + ply.width
        if not any(rules.carried_out(r.final, ply.move, None) for r in readings):
            irregularities.append((fault, Fate.IMPOSSIBLE))
            break
        reply = moves.written(index, None).move if index < len(moves) else None
        states = [after for r in readings for after in rules.carried_out(r.final, ply.move, reply)]
        if reply is None or not states:
            irregularities.append((fault, Fate.OPEN))
            break
        opponent = rules.mover(states[0], reply)
        ply = evolve(ply, player=next(player for player in rules.players if player != opponent))
        irregularities.append((evolve(fault, ply=ply), Fate.STANDS))
        history.append(evolve(ply, after=states[0]))
    return Continuation(last, tuple(history), tuple(irregularities))
