"""A lenient reading never hides a foul.

The readers note every passage that they pass over, except comments in braces and variations. If a
move in one could be the game's next move, and would be a foul, the game is not legal.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from referee.games.plies import Objection, Replay, WrittenMove
from referee.games.protocol import AnyRules
from referee.games.replay import objection_to
from referee.judging.replaying import attempt, replay_under
from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message
from referee.notation.mentions import Mention, mentions
from referee.notation.movelist import with_events_restored
from referee.notation.pdn.moves import is_partial
from referee.notation.transcript import Transcript

# The fouls of a move that does not start from a piece of the side to move.
_NOT_THE_MOVERS = ("no-piece", "wrong-turn", "game-over")
# A remark's later moves are tried in the positions that its latest moves lead to.
_MOST_POSITIONS = 12
_MOST_REPLAYS = 100


def hidden_foul(transcript: Transcript, replay: Replay, seconds: float) -> Objection | None:
    """An error for the first foul that passed-over text may hold, in a game with no other fault."""
    is_list = transcript.parsed is None
    fouls = (_in_list if is_list else _in_pdn)(transcript, replay, seconds)
    foul = next(fouls, None)
    if foul is None or foul.ply is None:
        return None
    message = Message(
        "{move} was passed over as a remark, but if it was played it is a foul: {reason}. "
        "Write it as a move, or put the remark in {{braces}}",
        move=foul.ply.text,
        reason=foul.message,
    )
    return Objection(
        Severity.ERROR, "move-skipped", message, offset=foul.ply.offset, ply_number=foul.ply.number
    )


def _in_list(transcript: Transcript, replay: Replay, seconds: float) -> Iterator[Objection]:
    """Replays the list up to each run of passed-over events, with those events played."""
    book, is_event = replay.rules.book, partial(_is_event, replay.rules)
    texts = with_events_restored(transcript.header, transcript.list_passed_over, is_event)
    for text in islice(texts, _MOST_REPLAYS):
        restored = Transcript(transcript.record)
        restored.header.text, restored.header.body = text, 0
        played = attempt(restored, book, seconds)
        if played is not None and played.fault is not None and played.fault.ply is not None:
            yield played.fault
    if next(texts, None) is not None:
        raise _too_many(_MOST_REPLAYS)


def _too_many(most: int) -> Unreadable:
    message = Message("over {most} remarks read as moves: put them in {{braces}}", most=most)
    return Unreadable("limit", message)


def _is_event(rules: AnyRules, line: str) -> bool:
    try:
        rules.parse(line)
    except Unreadable:
        return False
    return True


class _Position(NamedTuple):
    """A position that a remark may speak of, and the ply that is due there by the move numbers.

    It `is_ahead` if the game has reached it, or would by playing the remark's moves.
    """

    state: Any
    plies: int
    due: int
    is_ahead: bool


def _in_pdn(transcript: Transcript, replay: Replay, seconds: float) -> Iterator[Objection]:
    by_place = mentions(transcript)
    if not by_place:
        return
    if sum(map(len, by_place.values())) > limits.PLIES:
        raise _too_many(limits.PLIES)
    main, rules = transcript.movetext().main, replay.rules
    if len(replay.history) < replay.plies:
        replay = replay_under(transcript, rules.book, True, seconds)
    history, result_at = replay.history, transcript.movetext().terminator_offset
    offsets = [ply.offset for ply in history]
    for mentioned in by_place.values():
        at = mentioned[0].move.offset
        plies = bisect_left(offsets, at)
        is_last = plies == len(history)
        state = replay.final if is_last else history[plies].before
        # The numbers before a remark and those after it differ if they jump there.
        dues = {main.due_before(at), main.due_before(at if is_last else offsets[plies])}
        positions = [_Position(state, plies, due, True) for due in sorted(dues)]
        if plies > 0:
            positions.append(_Position(history[plies - 1].before, plies - 1, min(dues) - 1, False))
        moves = [each for each in mentioned if _may_be_move(replay.rules, each, result_at)]
        yield from _unexplained(replay.rules, moves, positions)


def _unexplained(
    rules: AnyRules, mentioned: Sequence[Mention], known: list[_Position]
) -> Iterator[Objection]:
    """The fouls among the mentions at one place.

    A mention is no foul if it is legal where the remark may mean it: as the next move, in place of
    the last move, or after the remark's earlier moves.
    """
    reached: list[_Position] = []
    for mention in mentioned:
        move = mention.move
        positions = [*reached, *known]
        meant = [each for each in positions if mention.ply in (None, each.due)]
        ahead = [each for each in meant if each.is_ahead]
        if mention.ply is not None and ahead and not mention.goes_on:
            meant = ahead
        # Some sheets number a reply as `4.`, and not as `4...`.
        elif mention.ply is not None and not ahead:
            ahead = [each for each in known if each.is_ahead and each.due == mention.ply + 1]
            meant += ahead if mention.ply % 2 == 0 else []
        after = [
            _Position(state, each.plies + 1, each.due + 1, each.is_ahead)
            for each in meant
            for _, state in rules.successors(each.state, move)
        ]
        if after:
            reached = [*after, *reached][:_MOST_POSITIONS]
            continue
        written = WrittenMove(move, str(move), move.offset)
        for each in ahead:
            foul = objection_to(rules, each.state, written, each.plies)
            is_claimed = mention.ply == each.due or (mention.is_bare and mention.ply is None)
            if is_claimed or foul.rule not in _NOT_THE_MOVERS:
                yield foul


def _may_be_move(rules: AnyRules, mention: Mention, result_at: int) -> bool:
    """After the result, two numbers are a score unless they are on one diagonal or one file."""
    move, naming = mention.move, rules.naming
    assert naming is not None
    if not all(is_partial(code) or naming.cells[code] >= 0 for code in move.squares):
        return False
    is_in_sentence = mention.ply is None and not mention.is_bare
    if not (0 <= result_at < move.offset and is_in_sentence and move.is_numeric):
        return True
    start, end = (naming.grid.places[naming.cells[code]] for code in move.squares[:2])
    files, ranks = abs(start[0] - end[0]), abs(start[1] - end[1])
    return move.sign == "x" or (ranks > 0 and files in (0, ranks))
