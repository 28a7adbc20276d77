"""How one transcript numbers its moves and names its players."""

from collections.abc import Mapping

from referee.games.account import Replay
from referee.model.kinds import Form
from referee.model.messages import Message, Words, side_name
from referee.model.numbering import Numbering
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook

__all__ = ["Numbering", "name_of", "numbering_of", "who"]
_NO_NAME = ("", "?", "-")


def numbering_of(transcript: Transcript, replay: Replay) -> Numbering:
    """After a set-up, a game keeps the numbers that it was written with."""
    rules, moves = replay.rules, replay.moves
    if rules.book.FORM is not Form.PDN:
        return Numbering()
    gaps, setup = transcript.movetext().main.gaps, transcript.setup()
    column = rules.first_slot(replay.start)
    first = _first_mover(replay)
    (second,) = (side for side in rules.players if side != first)
    written = 0
    if setup is not None:
        written = sum(gap.missing for gap in gaps if gap.first < 0)
        if transcript.movetext().main.numbered < 0:
            written = 2 * (setup.move_number - 1)
    numbering = Numbering(
        _in_column(written, column), (second, first) if column else (first, second)
    )
    for index in sorted(set(moves.setups())):
        if index <= replay.reached:
            ply = index + 1 - _extra_jumps(replay, index)
            state = moves.set_up(index, ply - 1, replay.start)[0]
            jump = sum(gap.missing for gap in gaps if gap.first < index <= gap.last)
            slot = _in_column(numbering.slot(ply) + jump, rules.first_slot(state))
            restarts = (*numbering.restarts, (ply, slot))
            numbering = Numbering(numbering.first_slot, numbering.columns, restarts)
    return numbering


def name_of(player: str, tags: Mapping[str, str], book: RuleBook | None) -> str | None:
    """The person who plays a side, if the tags say. P1 is whoever opens."""
    if book is not None and book.FORM is not Form.PDN:
        return player
    is_first = player == ("white" if book is None else book.opener)
    return tags.get(player.title(), tags.get("P1" if is_first else "P2"))


def who(player: str, tags: Mapping[str, str], book: RuleBook) -> Words | str:
    """A player in a sentence: `Fuller (White)`, `White`, or the name in a move list."""
    if book.FORM is not Form.PDN:
        return player
    name = (name_of(player, tags, book) or "").strip()
    if name in _NO_NAME:
        return side_name(player)
    return Message("{name} ({side})", name=name[:100], side=side_name(player))


def _in_column(slot: int, column: int) -> int:
    return max(0, slot) // 2 * 2 + column


def _first_mover(replay: Replay) -> str:
    rules, first = replay.rules, None
    if len(replay.moves):
        first = rules.mover(replay.start, replay.moves.written(0, None).move)
    return first or rules.turn(replay.start) or rules.players[0]


def _extra_jumps(replay: Replay, index: int) -> int:
    """How many of the written moves before `index` only go on with a capture."""
    offset = replay.moves.written(index - 1, None).offset if index else -1
    return sum(ply.width - 1 for ply in replay.history if ply.offset <= offset)
