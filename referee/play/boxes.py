"""Reads a part of a game, such as the text in one box of a score sheet, into entries."""

from functools import lru_cache
from typing import NamedTuple

from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.numbering import Numbering
from referee.notation.entries import Entry, EntryKind
from referee.notation.files.records import Record
from referee.notation.movelist import MoveList
from referee.notation.roster import Roster
from referee.notation.transcript import Transcript

# After a tag, the first words of a text cannot be taken for its title.
_ANY_TAG = '[Event "?"]\n\n'


class BoxParts(NamedTuple):
    """The text of a box: its `move` with any marks, and the asides `before` and `after` that.

    `kind` says what stands in the move's place: a move, a gap, or text that is passed over.
    """

    before: str
    move: str
    after: str
    kind: EntryKind = EntryKind.PASSED_OVER

    def __str__(self) -> str:
        return " ".join(part for part in (self.before, self.move, self.after) if part)


def read_entries(text: str, players: str | None, numbering: Numbering | None = None) -> list[Entry]:
    """Returns the entries of some moves that have no tags, with their spans in `text`.

    `players` is the `Players` tag of a move list, and None for PDN. Raises `Unreadable`.
    """
    if players is not None:
        return MoveList(text, Roster({"Players": players}, "", 1, limits.PLAYERS)).entries
    return list(map(_without_tag, Transcript(Record(_ANY_TAG + text)).entries(numbering)))


def _without_tag(entry: Entry) -> Entry:
    """Returns the entry with the spans that it has in the text after `_ANY_TAG`."""
    shift, label = len(_ANY_TAG), entry.label
    return entry._replace(
        start=entry.start - shift,
        end=entry.end - shift,
        label=label and label._replace(start=label.start - shift),
        entries=tuple(map(_without_tag, entry.entries)),
    )


def read_fragment(text: str, players: str | None = None) -> list[Entry]:
    """Returns the entries of some moves, or none if the text cannot be read at all."""
    try:
        return read_entries(text, players)
    except Unreadable:
        return []


@lru_cache(maxsize=limits.PLIES)
def split_box(text: str, players: str | None) -> BoxParts:
    """Splits a box's text around its move. A text with no move is returned whole as the move."""
    entries = read_fragment(text, players)
    ply = next((entry for entry in entries if entry.is_ply and entry.text), None)
    if ply is None:
        return BoxParts("", text, "")
    end = ply.end
    for entry in entries:
        if entry.kind is EntryKind.MARK and not text[end : entry.start].strip():
            end = max(end, entry.end)
    before, after = text[: ply.start].strip(), text[end:].strip()
    return BoxParts(before, text[ply.start : end], after, ply.kind)
