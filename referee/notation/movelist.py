"""Move lists: one event a line, `[N.] PLAYER EVENT`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from referee.model import limits
from referee.model.errors import GarbledMove, Unreadable
from referee.model.messages import Message, Words
from referee.notation.header import Header
from referee.notation.lexicon import SPACE
from referee.notation.remarks import Remark, text_after_moves
from referee.notation.results import SAYS_NOTHING
from referee.notation.roster import Roster, folded

_HIDDEN = re.compile(r"(?<![^\r\n])[ \t\xa0]*(?:[#%]|```)[^\r\n]*|\{[^{}]*\}|\\r(?![^\r\n])")
_LINE = re.compile(r"[^\r\n]+")
_NUMBER = re.compile(r"\d+ ?[.):] ?(?=\D|$)|\d+\. |[-*•] ")
_EVENT_WORDS = re.compile(
    r"\d|\b(?:pass|challenge|fold|call|enter|stake|raise|shows"
    r"|sort|entre\b|d[ée]fi|montre|mise|relance|suit\b|couche)"
)
_ANNOUNCES_END = re.compile(r"(?:wins|won|has won|resigns|gagne|a gagn[ée]|abandonne)\W*")


class Entry(NamedTuple):
    """One line. `words` is what follows the name: lower case, with no blanks around signs."""

    offset: int
    text: str
    player: int
    words: str

    def unreadable(self, forms: Words | str) -> Unreadable:
        if not self.words.strip("?.- ") and self.words:
            return GarbledMove(
                "illegible-move", Message("this line's event is illegible"), self.offset
            )
        message = Message(
            "cannot read {text!r}; a line is written {forms}", text=self.text[:60], forms=forms
        )
        return GarbledMove("syntax", message, self.offset)


def read_entries(header: Header, roster: Roster) -> tuple[list[Entry], list[Remark]]:
    if header.failure is not None:
        raise header.failure
    body = header.body
    text = _HIDDEN.sub(_blanked, header.text[body:])
    brace = re.search(r"[{}]", text)
    if brace is not None:
        problem: Words = (
            Message("this comment is never closed")
            if brace[0] == "{"
            else Message("this }} closes no comment")
        )
        raise Unreadable("syntax", problem, body + brace.start())

    entries: list[Entry] = []
    prose: re.Match[str] | None = None
    for line in _LINE.finditer(text):
        words = _unnumbered(line[0], roster)
        if words.strip("*-=_ ") == "":
            continue
        entry = read_entry(line[0], roster, _offset(line, body))
        if entry is None or _ANNOUNCES_END.fullmatch(entry.words):
            if _EVENT_WORDS.search(words):
                raise _no_event(line, body, roster)
            prose = prose or line
        elif prose is not None:
            raise _no_event(prose, body, roster)
        elif len(entries) == limits.PLIES:
            message = Message("the game has more than {most:,} plies", most=limits.PLIES)
            raise Unreadable("limit", message, body)
        else:
            entries.append(entry)
    if prose is None:
        return entries, []
    has_result = header.tags.get("Result", "").strip() not in SAYS_NOTHING
    return entries, [text_after_moves(prose[0], _offset(prose, body), has_result)]


def _offset(line: re.Match[str], body: int) -> int:
    indent = SPACE.match(line[0])
    return body + line.start() + (indent.end() if indent else 0)


def _no_event(line: re.Match[str], body: int, roster: Roster) -> Unreadable:
    words = _unnumbered(line[0], roster)
    if roster.leading(words) is None:
        return Unreadable("syntax", roster.stranger(words), _offset(line, body))
    message = Message("cannot read {text!r} as an event", text=words[:60])
    return Unreadable("syntax", message, _offset(line, body))


def read_comments(header: Header) -> list[tuple[int, str]]:
    """Each comment among the lines, with its offset."""
    found = _HIDDEN.finditer(header.text[header.body :])
    return [(header.body + m.start(), m[0]) for m in found if m[0].lstrip()[0] in "#%{"]


def without_comments(body: str, is_kept: Callable[[str], bool]) -> str:
    return _HIDDEN.sub(lambda match: match[0] if is_kept(match[0]) else _blanked(match), body)


def read_entry(line: str, roster: Roster, offset: int = 0) -> Entry | None:
    words = _unnumbered(line, roster)
    found = roster.leading(words)
    if found is None:
        return None
    player, event = found
    event = re.sub(r" ?(->|[-+]) ?", r"\1", event).rstrip(";,! ")
    event = event.rstrip(".") or event
    return Entry(offset, f"{roster.names[player]} {event.replace('->', ' -> ')}", player, event)


def _unnumbered(line: str, roster: Roster) -> str:
    words = folded(line)
    number = _NUMBER.match(words)
    if number is None and roster.leading(words) is None:
        number = re.match(r"\d+ ", words)
    return words[number.end() :].lstrip() if number else words


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[0])
