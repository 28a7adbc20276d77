"""Move lists: one event a line, `[N.] PLAYER EVENT`."""

import re
from typing import NamedTuple

from referee.model import limits
from referee.model.errors import GarbledMove, Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message, Words
from referee.notation.header import Header
from referee.notation.lexicon import SPACE
from referee.notation.roster import Roster, folded
from referee.notation.written import Remark

_HIDDEN = re.compile(r"(?<![^\r\n])[ \t\xa0]*(?:[#%]|```)[^\r\n]*|\{[^{}]*\}|\\r(?![^\r\n])")
_LINE = re.compile(r"[^\r\n]+")
_NUMBER = re.compile(r"\d+ ?[.):] ?(?=\D|$)|\d+\. |[-*•] ")
_EVENT_WORDS = re.compile(r"\d|\b(?:pass|challenge|fold|call|enter|stake|raise|shows)")
_ANNOUNCES_END = re.compile(r"(?:wins|won|has won|gagne|a gagné|resigns)\W*")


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
    prose: Unreadable | None = None
    for line in _LINE.finditer(text):
        indent = SPACE.match(line[0])
        offset = body + line.start() + (indent.end() if indent else 0)
        words = _unnumbered(line[0], roster)
        if words.strip("*-=_ ") == "":
            continue
        entry = read_entry(line[0], roster, offset)
        if entry is not None and not _ANNOUNCES_END.fullmatch(entry.words):
            if prose is not None:
                raise prose
            entries.append(entry)
            continue
        problem = (
            roster.stranger(words)
            if entry is None
            else Message("cannot read {text!r} as an event", text=words)
        )
        prose = prose or Unreadable("syntax", problem, offset)
        if _EVENT_WORDS.search(words):
            raise Unreadable("syntax", problem, offset)
    if len(entries) > limits.PLIES:
        raise Unreadable(
            "limit", Message("the game has more than {most:,} plies", most=limits.PLIES), body
        )
    if prose is None:
        return entries, []
    return entries, [
        Remark(Severity.NOTE, Message("skipped the text after the last move"), prose.offset)
    ]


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
