"""One game between two engines: the clocks are kept, and each move is checked."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import evolve, frozen

from referee.games.protocol import AnyRules
from referee.matches.conditions import Clock, Conditions
from referee.matches.engine import Engine, Rejected
from referee.matches.hub import (
    History,
    HubMove,
    Variant,
    find_legal_move,
    quote_for_record,
    read_move,
    to_hub_move,
)
from referee.matches.openings import Opening
from referee.matches.process import Died, EngineFault, Overdue
from referee.model.errors import RefereeError
from referee.model.match import GameEnding
from referee.model.messages import Message, Plural, Words, one_of, side_name
from referee.play.game import Game

_OPPONENT = {"white": "black", "black": "white"}


class TimedMove(NamedTuple):
    """A move with the mover's time `left`, which is None in the opening or with no clock."""

    text: str
    left: float | None = None


@frozen
class Termination:
    """Why a game stopped. `winner` is None for a draw, and for a game that has no result.

    `stopped_by` is the side whose engine failed or reported an error, and `last_lines` are its own.
    `answer` is the move that was refused, and `foul` is that move as the record is to have it.
    """

    kind: GameEnding
    reason: Words
    winner: str | None = None
    stopped_by: str | None = None
    last_lines: tuple[str, ...] = ()
    answer: str = ""
    foul: str | None = None


class PlayedGame(NamedTuple):
    """A finished game. Its moves include the opening's, and `first_slot` is 1 if Black began."""

    opening: Opening
    first_slot: int
    moves: list[TimedMove]
    end: Termination


def play_game(
    engines: Mapping[str, Engine],
    rules: AnyRules,
    variant: Variant,
    opening: Opening,
    conditions: Conditions,
) -> PlayedGame:
    """Plays one game between running `engines`, by colour. An engine that stops it is killed."""
    table = _GameInProgress(engines, rules, variant, opening, conditions)
    end = table.prepare_engines()
    while end is None:
        end = table.end_by_the_rules() or table.play_turn()
    if end.stopped_by is not None:
        engine = engines[end.stopped_by]
        end = evolve(end, last_lines=engine.last_lines())
        engine.kill()
    return PlayedGame(opening, table.first_slot, table.moves, end)


class _GameInProgress:
    """A game that is being played, with its clocks and the history that the engines are sent."""

    def __init__(
        self,
        engines: Mapping[str, Engine],
        rules: AnyRules,
        variant: Variant,
        opening: Opening,
        conditions: Conditions,
    ) -> None:
        self._engines = engines
        self._conditions = conditions
        self._game = game = opening.start(rules)
        self._variant = variant
        self._history = History(game)
        self.first_slot = int(game.turn == "black")
        self.moves = [TimedMove(move) for move in opening.moves]
        for move in opening.moves:
            self._history.push(move)
        slots = self.first_slot + len(self.moves)
        self._clocks = {
            "white": Clock(conditions, (slots + 1) // 2 + 1),
            "black": Clock(conditions, slots // 2 + 1),
        }

    def prepare_engines(self) -> Termination | None:
        """Waits until both engines are ready. Returns the end of the game if one of them fails."""
        for side, engine in self._engines.items():
            try:
                engine.new_game()
            except Rejected as error:
                return _end_without_result(side, error)
            except EngineFault as fault:
                return _end_with_loss(
                    side, _ending_of(fault), engine.describe_fault(fault, engine.timeout)
                )
        return None

    def end_by_the_rules(self) -> Termination | None:
        """Returns the win or draw that the game has reached, or None. Draws are always claimed."""
        outcome, most = self._game.outcome(claim_draw=True), self._conditions.max_moves
        if outcome is None and len(self.moves) < 2 * most:
            return None
        if outcome is None:
            moves = Plural("{count} move", "{count} moves", most)
            reason = Message("drawn by adjudication, at the limit of {moves}", moves=moves)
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
        allowed = clock.allowed()
        try:
            answer = engine.search(self._history.arguments(), clock.level(), allowed)
            spent = engine.process.elapsed()
            if spent >= allowed:
                raise Overdue
        except Rejected as error:
            return _end_without_result(side, error)
        except EngineFault as fault:
            if isinstance(fault, Overdue) and clock.left is not None:
                cause = Message("it overstepped the {seconds:.3f} s that it had", seconds=allowed)
                return _end_with_loss(side, GameEnding.TIME, cause)
            return _end_with_loss(side, _ending_of(fault), engine.describe_fault(fault, allowed))
        wanted = read_move(answer)
        move = None if wanted is None else find_legal_move(self._game, wanted)
        if move is None:
            return self._refuse(side, answer, wanted)
        self._history.push(move)
        clock.press(spent)
        self.moves.append(TimedMove(move, clock.left))
        return None

    def _refuse(self, side: str, answer: str, wanted: HubMove | None) -> Termination:
        """Ends the game on an answer that is none of the legal moves."""
        if wanted is not None and self._is_legal_in_variant(wanted):
            reason = Message(
                "no result: {side} played {move}, which the rule book forbids but the variant "
                "{variant}, which it was asked to play, allows",
                side=side_name(side),
                move=answer,
                variant=self._variant.name,
            )
            return Termination(GameEnding.OTHER_RULES, reason, stopped_by=side)
        legal = one_of([str(to_hub_move(self._game, move)) for move in self._game.legal_moves])
        cause = Message(
            "it answered {move!r}, and had to play {legal}",
            move=quote_for_record(answer, 60),
            legal=legal,
        )
        return evolve(_end_with_loss(side, GameEnding.BAD_ANSWER, cause), answer=answer)

    def _is_legal_in_variant(self, move: HubMove) -> bool:
        """Returns whether the rules that the engine was asked to play allow the move here."""
        if self._variant.game is None:
            return False
        try:
            return find_legal_move(Game(self._variant.game, self._game.position), move) is not None
        except RefereeError:
            return False  # Those rules have no such position.


def spell_foul(game: PlayedGame) -> list[PlayedGame]:
    """Returns the game once for each way to write a refused answer as a move, the best first."""
    end = game.end
    move = read_move(end.answer)
    if move is None or end.stopped_by is None:
        return []
    cause = Message("it played the illegal move {move}", move=end.answer)
    lost = evolve(
        _end_with_loss(end.stopped_by, GameEnding.ILLEGAL_MOVE, cause), last_lines=end.last_lines
    )
    # The two ends mean the same in PDN as in Hub, so they give the truest account of a foul.
    ends = f"{move.start}{'x' if 'x' in end.answer else '-'}{move.end}"
    return [game._replace(end=evolve(lost, foul=text)) for text in (ends, str(move))]


def _ending_of(fault: EngineFault) -> GameEnding:
    if isinstance(fault, Overdue):
        return GameEnding.HANG
    return GameEnding.CRASH if isinstance(fault, Died) else GameEnding.FLOOD


def _end_without_result(side: str, error: Rejected) -> Termination:
    reason = Message(
        "no result: {side} answered with the error {error!r}",
        side=side_name(side),
        error=str(error),
    )
    return Termination(GameEnding.ENGINE_ERROR, reason, stopped_by=side)


def _end_with_loss(side: str, kind: GameEnding, cause: Words) -> Termination:
    reason = Message("{side} loses: {cause}", side=side_name(side), cause=cause)
    return Termination(kind, reason, _OPPONENT[side], side)
