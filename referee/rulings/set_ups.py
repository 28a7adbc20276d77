"""Explains each set-up in mid-game. PDN records an irregularity as the position after it."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from attrs import frozen

from referee.games.plies import Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.scene import KING, DrawnPiece, scene_of
from referee.model.errors import Unreadable
from referee.model.kinds import SetUpKind
from referee.model.messages import Message, Moment, Series, Words, and_list, side_name

# One move changes two squares, beside those of its victims.
_MOST_CHANGES = 22


@frozen
class SetUp:
    """A set-up after `plies` plies. It may stand for a `move`, which may break a `rule`."""

    plies: int
    kind: SetUpKind
    words: Words
    move: str | None = None
    rule: str | None = None


def explain_set_ups(replay: Replay, history: Sequence[Ply]) -> list[SetUp]:
    """Explains each set-up that follows a ply of `history`."""
    rules, moves = replay.rules, replay.moves
    places = set(moves.set_ups())
    earlier_positions: dict[str, int] = {}
    found, index = [], 0
    for ply in history if places else ():
        earlier_positions[rules.placement(ply.before)] = ply.number - 1
        index += ply.width
        if index in places:
            state = moves.set_up(index, ply.number, ply.after)[0]
            found.append(_explain_set_up(rules, ply.number, ply.after, state, earlier_positions))
    return found


def _explain_set_up(
    rules: AnyRules, plies: int, before: Any, after: Any, earlier_positions: dict[str, int]
) -> SetUp:
    """Finds what leads from the state `before` to the set-up `after`, such as a single move."""
    position = rules.placement(after)
    if position == rules.placement(before):
        return SetUp(plies, SetUpKind.SAME, Message("It changes nothing."))
    for move in rules.legal_moves(before):
        if any(rules.placement(state) == position for _, state in rules.successors(before, move)):
            text = rules.spell(before, move)
            words = Message("It stands for {move}, which is legal, but is not written.", move=text)
            return SetUp(plies, SetUpKind.LEGAL_MOVE, words, text)
    if position in earlier_positions:
        words = Message(
            "It takes the game back to the position {moment}.",
            moment=Moment(earlier_positions[position]),
        )
        return SetUp(plies, SetUpKind.TAKEN_BACK, words)
    scene = scene_of(rules)
    was, now = scene.pieces(before), scene.pieces(after)
    gone, new = [p for p in was if p not in now], [p for p in now if p not in was]
    if not (gone or new):
        words = Message("It moves no piece, and gives the turn to the other side.")
        return SetUp(plies, SetUpKind.TURN, words)
    for text, move in _guess_single_moves(rules, gone, new):
        if any(rules.placement(s) == position for s in rules.carried_out(before, move, None)):
            if rules.successors(before, move):
                continue
            foul = rules.foul(before, move)
            words = Message(
                "It stands for {move}, which breaks {rule}: {reason}.",
                move=text,
                rule=foul.rule,
                reason=foul.message,
            )
            return SetUp(plies, SetUpKind.ILLEGAL_MOVE, words, text, foul.rule)
    return SetUp(plies, SetUpKind.OTHER, _describe_changes(rules, gone, new))


def _guess_single_moves(
    rules: AnyRules, gone: list[DrawnPiece], new: list[DrawnPiece]
) -> Iterator[tuple[str, Any]]:
    """Yields each move, as text and parsed, that could take a piece in `gone` to that in `new`."""
    if len(new) != 1 or len(gone) > _MOST_CHANGES:
        return
    starts = [piece.square for piece in gone if piece.owner == new[0].owner]
    for start, sign in product(starts, "-x"):
        text = f"{start}{sign}{new[0].square}"
        try:
            yield text, rules.parse(text)
        except Unreadable:
            continue


def _describe_changes(rules: AnyRules, gone: list[DrawnPiece], new: list[DrawnPiece]) -> Words:
    sentences = [Message("No single move explains it.")]
    for owner, player in enumerate(rules.players):
        side = side_name(player)
        if lost := _list_squares(gone, owner):
            sentences.append(Message("{side} loses {squares}.", side=side, squares=and_list(lost)))
        if won := _list_squares(new, owner):
            sentences.append(Message("{side} gains {squares}.", side=side, squares=and_list(won)))
    return Series(tuple(sentences))


def _list_squares(pieces: list[DrawnPiece], owner: int) -> list[str]:
    own = sorted((p for p in pieces if p.owner == owner), key=lambda p: (len(p.square), p.square))
    return [f"K{piece.square}" if piece.figure == KING else piece.square for piece in own]
