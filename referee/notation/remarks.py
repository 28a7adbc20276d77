"""What the reader had to interpret or pass over."""

from referee.model.kinds import Severity
from referee.model.messages import Message, Words

_QUOTED = 40


class Remark:
    def __init__(
        self, severity: Severity, message: Words, offset: int, rule: str = "notation"
    ) -> None:
        self.severity = severity
        self.message = message
        self.offset = offset
        self.rule = rule


def text_among_moves(text: str, offset: int) -> Remark:
    message = Message("skipped {text!r}, which is taken for a remark", text=_excerpt(text))
    return Remark(Severity.WARNING, message, offset, "text-skipped")


def text_after_moves(text: str, offset: int, has_result: bool) -> Remark:
    if has_result:
        return Remark(Severity.NOTE, Message("skipped the text after the last move"), offset)
    message = Message("skipped {text!r}, where the next move would stand", text=_excerpt(text))
    return Remark(Severity.WARNING, message, offset, "text-skipped")


def _excerpt(text: str) -> str:
    words = " ".join(text[: 10 * _QUOTED].split())
    return words if len(words) <= _QUOTED else words[:_QUOTED] + "…"
