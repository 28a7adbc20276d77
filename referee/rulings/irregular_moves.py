"""Decides what becomes of each irregular move, and follows the game past those that stand."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from referee.games.plies import Interpretation, Objection, Ply, Replay
from referee.games.replay import replay_from
from referee.model.kinds import Fate, OpponentsChoice
from referee.model.messages import Message
from referee.rules.book import Remedy, RuleBook
from referee.rulings.request import RulingRequest

# The remedy where a rule book gives none. Like a book's, its texts are plain English strings.
# They are wrapped in `Message` only so that they are collected for translation.
HOUSE_REMEDY = Remedy(
    kind="taken-back",
    statement=str(
        Message("The sources give no remedy. The game goes back to the position before the move.")
    ),
    source=str(Message("House ruling")),
)
PLAYED_PAST = (Fate.STANDS, Fate.PUT_RIGHT)


@frozen
class Offence:
    """An irregular move and its fate. `is_chosen` says that the request decided that fate."""

    objection: Objection
    fate: Fate
    is_chosen: bool = False
    # The record itself says that this move forfeited the game.
    is_recorded: bool = False
    # The side that was not due, if the reply shows that it made the move.
    intruder: str | None = None

    @property
    def player(self) -> str | None:
        """The side in whose place on the sheet the move stands."""
        return None if self.objection.ply is None else self.objection.ply.player

    @property
    def number(self) -> int | None:
        """The number of the offending ply."""
        return (
            self.objection.ply_number if self.objection.ply is None else self.objection.ply.number
        )


@frozen
class Continuation:
    """A game followed past the fouls that stand.

    `history` has the plies that stand. `last` is the replay after the last foul among them.
    """

    last: Replay
    history: tuple[Ply, ...]
    offences: tuple[Offence, ...]


def remedy_for(book: RuleBook, rule: str) -> Remedy:
    """Returns the book's remedy for breaking this rule, or else the house remedy."""
    remedy = book.remedy or HOUSE_REMEDY
    is_covered = remedy.kind != "opponent-chooses-on-captures" or rule.startswith("capture-")
    return remedy if is_covered else HOUSE_REMEDY


def play_on(replay: Replay, request: RulingRequest) -> Continuation:
    """Follows the game past each foul that stands. `replay` has its history, and ends at a foul."""
    interpretation = Interpretation(replay.rules, replay.start, replay.moves)
    last, history = replay, list(replay.history)
    offences: list[Offence] = []
    while last.fault is not None:
        offence, states = _decide_fate(last.fault, last, request, offences)
        offences.append(offence)
        ply = offence.objection.ply
        if ply is None or offence.fate not in PLAYED_PAST:
            break
        history.append(evolve(ply, after=states[0]))
        last = replay_from(interpretation, states, last.reached + ply.width, len(history), True)[0]
        history += last.history
    return Continuation(last, tuple(history), tuple(offences))


def find_first_offence(offences: Sequence[Offence], player: str | None) -> Ply | None:
    """Returns the ply of this player's first offence, or None if they have none."""
    plies = (o.objection.ply for o in offences if (o.intruder or o.player) == player)
    return next((ply for ply in plies if ply is not None), None)


def _decide_fate(
    fault: Objection, replay: Replay, request: RulingRequest, earlier: list[Offence]
) -> tuple[Offence, list[Any]]:
    """Returns the foul with its fate and, if play goes on from it, the states after it."""
    rules, moves, ply = replay.rules, replay.moves, fault.ply
    if fault.rule == "game-over":
        return Offence(fault, Fate.TOO_LATE), []
    kind = remedy_for(rules.book, fault.rule).kind
    if ply is None or kind == "taken-back":
        return Offence(fault, Fate.TAKEN_BACK), []

    def carry_out(reply: Any) -> list[Any]:
        finals = (replay.final, *replay.other_finals)
        return [state for final in finals for state in rules.carried_out(final, ply.move, reply)]

    following, states = replay.reached + ply.width, carry_out(None)
    if states and following in moves.set_ups():
        set_up = moves.set_up(following, ply.number, states[0])[0]
        is_undone = rules.placement(set_up) == rules.placement(ply.before)
        return Offence(fault, Fate.PUT_RIGHT if is_undone else Fate.STANDS), states
    reply = moves.written(following, None).move if following < len(moves) else None
    answered = [] if reply is None else carry_out(reply)
    if answered and kind != "opponent-chooses-on-captures":
        others = [player for player in rules.players if player != ply.player]
        is_out_of_turn = rules.mover(answered[0], reply) == ply.player
        return Offence(fault, Fate.STANDS, intruder=others[0] if is_out_of_turn else None), answered
    if states and request.choice is OpponentsChoice.STANDS:
        return Offence(fault, Fate.STANDS, is_chosen=True), answered or states
    is_chosen = request.choice is OpponentsChoice.CORRECTED
    if not states and (reply is not None or not is_chosen):
        return Offence(fault, Fate.IMPOSSIBLE), []
    if kind == "cautioned-then-forfeits":
        # A request for a ruling on a move with no reply counts as calling that move.
        is_second = request.cautioned or find_first_offence(earlier, ply.player) is not None
        return Offence(fault, Fate.FORFEITS if is_second else Fate.TAKEN_BACK, is_chosen), []
    return Offence(fault, Fate.TAKEN_BACK if is_chosen else Fate.OPEN, is_chosen), []
