"""One game between two engines: the clocks are kept, and each move is checked."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from attrs import evolve, frozen

from referee.games.protocol import AnyRules
from referee.matches.conditions import Clock, Conditions
from referee.matches.hub import Engine, hub_move, hub_position, legal_move, quoted, read_move
from referee.matches.openings import Opening
from referee.matches.process import Died, EngineFault, Overdue
from referee.model.match import GameEnding
from referee.model.messages import Message, Plural, Words, one_of, side_name

_OPPONENT = {"white": "black", "black": "white"}


class TimedMove(NamedTuple):
    """`left` is the mover's time after it. It is None in the opening, and if no clock runs."""

    text: str
    left: float | None = None


@frozen
class Termination:
    """Why a game stopped. `winner` is None for a draw, and for a game that is unfinished.

    If an engine lost by its own fault it is the `offender`, and `last_lines` are what it wrote.
    `answer` is the move that was refused, and `foul` is that move as the record is to have it.
    """

    kind: GameEnding
    reason: Words
    winner: str | None = None
    offender: str | None = None
    last_lines: tuple[str, ...] = ()
    answer: str = ""
    foul: str | None = None


class PlayedGame(NamedTuple):
    """`first_slot` is 1 if Black has the first of the moves, which include the opening's."""

    opening: Opening
    first_slot: int
    moves: list[TimedMove]
    end: Termination


def play_game(
    engines: Mapping[str, Engine], rules: AnyRules, opening: Opening, conditions: Conditions
) -> PlayedGame:
    """`engines` are by colour, and running. One that loses by its own fault is killed."""
    table = _Table(engines, rules, opening, conditions)
    for engine in engines.values():
        engine.new_game()
    end = None
    while end is None:
        end = table.end_by_the_rules() or table.play_turn()
    if end.offender is not None:
        offender = engines[end.offender]
        end = evolve(end, last_lines=offender.last_lines())
        offender.kill()
    return PlayedGame(opening, table.first_slot, table.moves, end)


class _Table:
    """A game in progress, with its clocks and with its moves as the engines are told them."""

    def __init__(
        self,
        engines: Mapping[str, Engine],
        rules: AnyRules,
        opening: Opening,
        conditions: Conditions,
    ) -> None:
        self._engines = engines
        self._conditions = conditions
        self._game = game = opening.start(rules)
        assert game.position is not None
        self._start = hub_position(game.position)
        self.first_slot = int(game.turn == "black")
        self.moves = [TimedMove(move) for move in opening.moves]
        self._hub_moves: list[str] = []
        for move in opening.moves:
            self._hub_moves.append(str(hub_move(game, move)))
            game.push(move)
        slots = self.first_slot + len(self.moves)
        self._clocks = {
            "white": Clock(conditions, (slots + 1) // 2 + 1),
            "black": Clock(conditions, slots // 2 + 1),
        }

    def end_by_the_rules(self) -> Termination | None:
        """A win, a draw, which is claimed if it has to be, or the limit of moves."""
        outcome, most = self._game.outcome(claim_draw=True), self._conditions.max_moves
        if outcome is None and len(self.moves) < 2 * most:
            return None
        if outcome is None:
            moves = Plural("{count} move", "{count} moves", most)
            reason = Message("stopped unfinished, at the limit of {moves}", moves=moves)
            return Termination(GameEnding.MOVE_LIMIT, reason)
        if outcome.winner is not None:
            side = side_name(outcome.winner)
            reason = Message("{side} wins on the board ({rule})", side=side, rule=outcome.rule)
            return Termination(GameEnding.BOARD, reason, outcome.winner)
        if outcome.needs_claim:
            return Termination(
                GameEnding.CLAIM, Message("a draw is claimed ({rule})", rule=outcome.rule)
            )
        return Termination(
            GameEnding.BOARD, Message("drawn by the rules ({rule})", rule=outcome.rule)
        )

    def play_turn(self) -> Termination | None:
        """Asks for a move, and plays it. Returns the end of the game if the engine fails."""
        side = self._game.turn
        assert side is not None
        engine, clock = self._engines[side], self._clocks[side]
        allowed, started = clock.allowed(), time.monotonic()
        try:
            answer = engine.search(self._start, self._hub_moves, clock.level(), allowed)
            spent = time.monotonic() - started
            if spent >= allowed:
                raise Overdue
        except EngineFault as fault:
            if isinstance(fault, Overdue) and clock.left is not None:
                cause = Message("it overstepped the {seconds:.3f} s that it had", seconds=allowed)
                return _lost(side, GameEnding.TIME, cause)
            return _lost(side, _ending_of(fault), engine.fault_words(fault, allowed))
        wanted = read_move(answer)
        move = None if wanted is None else legal_move(self._game, wanted)
        if move is None:
            return self._refusal(side, answer)
        self._game.push(move)
        clock.press(spent)
        self.moves.append(TimedMove(move, clock.left))
        self._hub_moves.append(str(wanted))
        return None

    def _refusal(self, side: str, answer: str) -> Termination:
        """The loss for an answer that is none of the legal moves."""
        legal = one_of([str(hub_move(self._game, move)) for move in self._game.legal_moves])
        cause = Message(
            "it answered {move!r}, and had to play {legal}", move=quoted(answer, 60), legal=legal
        )
        return evolve(_lost(side, GameEnding.BAD_ANSWER, cause), answer=answer)


def as_fouls(game: PlayedGame) -> list[PlayedGame]:
    """Each way to write a refused answer as the game's last move, the best first."""
    end = game.end
    move = read_move(end.answer)
    if move is None or end.offender is None:
        return []
    cause = Message("it played the illegal move {move}", move=end.answer)
    lost = evolve(_lost(end.offender, GameEnding.ILLEGAL_MOVE, cause), last_lines=end.last_lines)
    # The two ends mean the same in PDN as in Hub, so they give the truest account of a foul.
    ends = f"{move.start}{'x' if 'x' in end.answer else '-'}{move.end}"
    return [game._replace(end=evolve(lost, foul=text)) for text in (ends, str(move))]


def _ending_of(fault: EngineFault) -> GameEnding:
    if isinstance(fault, Overdue):
        return GameEnding.HANG
    return GameEnding.CRASH if isinstance(fault, Died) else GameEnding.FLOOD


def _lost(side: str, kind: GameEnding, cause: Words) -> Termination:
    reason = Message("{side} loses: {cause}", side=side_name(side), cause=cause)
    return Termination(kind, reason, _OPPONENT[side], side)
