"""The entries of a transcript: all that a game's text holds beside its tags, in the order written.

PDN, JSON and move lists give the same entries. `Transcript.entries` makes them.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from referee.model.kinds import Kind
from referee.notation.pdn.moves import Written


class EntryKind(Kind):
    """What an entry is: a move, a gap, a comment and so on."""

    MOVE = "move"
    # The place of a move that is missing, or that cannot be read.
    GAP = "gap"
    # A sign on the move before it, such as `!?` or `$1`.
    MARK = "mark"
    COMMENT = "comment"
    VARIATION = "variation"
    SET_UP = "set-up"
    RESULT = "result"
    PASSED_OVER = "passed over"


class Label(NamedTuple):
    """A move number as it is written, right or wrong. `column` is 1 for a reply, as in `4...`."""

    start: int
    number: int
    column: int


class Entry(NamedTuple):
    """One thing in a game's text. It spans `record.text[start:end]`, and `text` is its spelling.

    `text` differs from the span only in JSON, where it has no quotes or escapes. A gap that only
    the move numbers show has an empty span, and may stand for several `plies`.
    """

    kind: EntryKind
    start: int
    end: int
    text: str
    # The place of a move or a gap on the score sheet. In a move list, `side` is the player's name.
    number: int = 0
    column: int = 0
    side: str = ""
    label: Label | None = None
    plies: int = 1
    # A PDN move. A capture that is written one jump to a token is one entry, with all its squares.
    move: Written | None = None
    # A set-up's FEN, a result's usual spelling, or the standard spelling of a line of a move list.
    value: str = ""
    # What a variation holds, or the tokens of a capture that is written one jump to a token.
    entries: tuple["Entry", ...] = ()

    @property
    def is_ply(self) -> bool:
        """Whether this is a move or a gap, which both have a place on the score sheet."""
        return self.kind in (EntryKind.MOVE, EntryKind.GAP)


class Replacement(NamedTuple):
    """New text for a span of a game's text. An empty span makes it an insertion."""

    start: int
    end: int
    text: str


def replace_spans(text: str, replacements: Iterable[Replacement]) -> str:
    """Returns the text with these spans replaced. They must not overlap."""
    pieces, at = [], 0
    for start, end, new in sorted(replacements, key=lambda each: (each.start, each.end)):
        pieces += [text[at:start], new]
        at = end
    return "".join([*pieces, text[at:]])


def with_illegible_squares(entries: list[Entry], offsets: set[int]) -> list[Entry]:
    """Returns the entries with one gap for each move at these offsets and a `?` that touches it."""
    joined: list[Entry] = []
    for entry in entries:
        last = joined[-1] if joined and joined[-1].end == entry.start else None
        move, sign = (last, entry) if entry.text == "?" else (entry, last)
        if last and move and sign and sign.text == "?" and move.move and move.start in offsets:
            text = last.text + entry.text
            joined[-1] = move._replace(
                kind=EntryKind.GAP, start=last.start, end=entry.end, text=text, move=None
            )
        else:
            joined.append(entry)
    return joined


def walk_entries(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Yields the entries, and after each variation all that it holds."""
    for entry in entries:
        yield entry
        if entry.kind is EntryKind.VARIATION:
            yield from walk_entries(entry.entries)
