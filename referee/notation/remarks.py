"""Notes and warnings about text that was read leniently or skipped."""

from typing import NamedTuple

from referee.model.kinds import Severity
from referee.model.messages import Message, Words

_MOST_QUOTED = 40


class Remark:
    """A reader's note or warning, at an offset into the game's text."""

    def __init__(
        self, severity: Severity, message: Words, offset: int, rule: str = "notation"
    ) -> None:
        self.severity = severity
        self.message = message
        self.offset = offset
        self.rule = rule


class Passage(NamedTuple):
    """Text that a reader passed over, and that `judging/passed_over.py` searches for a foul.

    `is_aside` is true if its writer set it apart from the moves, as with parentheses.
    """

    start: int
    end: int
    is_aside: bool = False


def remark_on_text_among_moves(text: str, offset: int) -> Remark:
    """Returns the warning that this text between two moves was skipped."""
    message = Message("skipped {text!r}, which is taken for a remark", text=_excerpt(text))
    return Remark(Severity.WARNING, message, offset, "text-skipped")


def remark_on_text_after_moves(text: str, offset: int, has_result: bool) -> Remark:
    """Returns the remark that this text after the last move was skipped.

    That is a warning if the game has no result, since the text may be a move, and otherwise a note.
    """
    if has_result:
        return Remark(Severity.NOTE, Message("skipped the text after the last move"), offset)
    message = Message("skipped {text!r}, where the next move would stand", text=_excerpt(text))
    return Remark(Severity.WARNING, message, offset, "text-skipped")


def _excerpt(text: str) -> str:
    words = " ".join(text[: 10 * _MOST_QUOTED].split())
    return words if len(words) <= _MOST_QUOTED else words[:_MOST_QUOTED] + "…"
