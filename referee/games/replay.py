"""Replays the games in which every move has one meaning."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from referee.games.draughts.tables import SIDES
from referee.games.lines import as_illegible, in_variation, setup_at, variations_by_move
from referee.games.listed import ListGame
from referee.games.protocol import Foul, Objection, Ply, Replay
from referee.games.stepping import Men, SteppingGame
from referee.notation.fen import Fen
from referee.notation.movelist import Entry
from referee.notation.written import Line


def replay_entries(
    game: ListGame[Any, Any], start: Any, entries: Iterable[tuple[Entry, Any]]
) -> Replay:
    result = Replay(game, start, start, 0)
    for entry, event in entries:
        player = game.players[entry.player]
        ply = Ply(result.plies + 1, entry.offset, entry.text, player, event, result.final)
        if not _accept(result, ply):
            break
        result.remarks += game.notes(ply)
    return _concluded(result)


def replay_moves(game: SteppingGame, setup: Fen | None, line: Line) -> Replay:
    result = _follow(game, game.start(setup, line), 0, line)
    if result.fault is not None:
        result.fault = as_illegible(result.fault, line, setup is not None, result.plies)
    return _concluded(result)


def _follow(game: SteppingGame, start: Men, played: int, line: Line) -> Replay:
    result = Replay(game, start, start, played)
    variations = variations_by_move(line)
    setups = {index: (offset, text) for index, offset, text in line.setups}
    for index in range(len(line.moves) + 1):
        if index in setups:
            result.final, note = setup_at(game.start, *setups[index])
            result.remarks.append(note)
        for variation in variations.get(index, ()):
            branch = _follow(game, result.final, result.plies, variation)
            result.remarks += branch.remarks + [in_variation(f) for f in [branch.fault] if f]
        if index < len(line.moves):
            written, state = line.written(index), result.final
            cell = game.cells(written)[0]
            owners = [SIDES[s] for s in (0, 1) if cell >= 0 and state.sides[s] >> cell & 1]
            player = game.mover(state) or (owners[0] if owners else None)
            ply = Ply(result.plies + 1, written.offset, str(written), player, written, state)
            if not _accept(result, ply):
                break
    return result


def _accept(result: Replay, ply: Ply) -> bool:
    try:
        ply.after = result.game.play(ply.before, ply.event)
    except Foul as foul:
        result.fault = Objection.to_foul(foul, ply)
        return False
    result.history.append(ply)
    result.final, result.plies = ply.after, ply.number
    return True


def _concluded(result: Replay) -> Replay:
    result.end, result.end_ply = result.game.end(result.final), result.plies
    result.digest = _digest(result.start, result.history)
    return result


def _digest(start: object, history: list[Ply]) -> int:
    """Stands for the positions that the game went through, whatever the players are called."""
    states = repr([start, *(ply.after for ply in history)])
    return int.from_bytes(blake2b(states.encode(), digest_size=8).digest()) >> 2
