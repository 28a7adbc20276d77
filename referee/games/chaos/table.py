"""A Chaos position and a line of its transcript."""

import re
from collections.abc import Mapping

from attrs import frozen

from referee.games.listed import Turns, bad_position
from referee.model import limits
from referee.model.errors import Unreadable
from referee.notation.lexicon import squares_of
from referee.notation.movelist import Entry
from referee.notation.roster import UNKNOWN, Roster
from referee.rules.geometry import Naming
from referee.rules.seats import Seat

_SQUARE = r"[a-h][1-8]"
_LINE = re.compile(
    rf"(pass)|(challenge)(?:[,:]? (right|wrong))?"
    rf"|({_SQUARE}(?:(?:->|-| ?[x×] ?)?{_SQUARE})+)(?:,? shows (.+))?"
)
_FORMS = "`red d7-d5-f3`, `red d2-d1 shows blue`, `blue challenge right` or `red pass`"


@frozen
class Action:
    """`kind` is `move`, `pass` or `challenge`. `path` has square codes."""

    player: int
    kind: str
    path: tuple[int, ...] = ()
    shows: int | None = None
    is_right: bool | None = None


@frozen
class LastMove:
    player: int
    start: int
    end: int
    had_duty: bool


@frozen
class Table:
    """Masks of cells: each colour's pieces, those to be reclaimed, those of unrecorded colour.

    `last` is the move that can still be challenged.
    """

    colours: tuple[int, ...]
    turns: Turns
    duties: int = 0
    lids: int = 0
    last: LastMove | None = None

    @property
    def occupied(self) -> int:
        return sum(self.colours)

    def owner(self, cell: int) -> int:
        return next(player for player, pieces in enumerate(self.colours) if pieces >> cell & 1)


def read_action(entry: Entry, roster: Roster) -> Action:
    match = _LINE.fullmatch(entry.words)
    if match is None:
        for square in re.findall(r"(?<![a-z])[a-z]\d+", entry.words):
            if not re.fullmatch(_SQUARE, square):
                message = f"there is no square {square[:9]}: squares run from a1 to h8"
                raise Unreadable("syntax", message, entry.offset)
        raise entry.unreadable(_FORMS)
    if match[4] is None:
        is_right = None if match[3] is None else match[3] == "right"
        return Action(entry.player, match[1] or match[2], is_right=is_right)
    path = tuple(squares_of(match[4]))
    if len(path) > limits.PATH_SQUARES:
        raise Unreadable("limit", f"a move names over {limits.PATH_SQUARES} squares", entry.offset)
    shows = roster.player(match[5], entry.offset) if match[5] else None
    return Action(entry.player, "move", path, shows)


def first_table(
    tags: Mapping[str, str], roster: Roster, naming: Naming, seats: list[Seat], pieces: int
) -> Table:
    """The start. Pieces of unknown colour are in `lids`, and in no colour yet."""
    turns = Turns(0, (0,) * len(seats))
    listed = roster.values(tags.get("Position", ""), tag="Position")
    if not listed:
        return Table(tuple(sum(1 << cell for cell in seat.start[:pieces]) for seat in seats), turns)
    masks = dict.fromkeys([*range(len(seats)), UNKNOWN], 0)
    for player, squares in listed.items():
        for square in squares:
            cell = naming.cells[squares_of(square)[0]] if re.fullmatch(_SQUARE, square) else -1
            if cell < 0:
                raise bad_position(f"there is no square {square}: the board is a1-h8, less corners")
            if sum(masks.values()) >> cell & 1:
                raise bad_position(f"two pieces stand on {square}")
            masks[player] |= 1 << cell
    lids = masks.pop(UNKNOWN)
    for name, mask in zip(roster.names, masks.values(), strict=True):
        if mask.bit_count() > pieces or (mask.bit_count() < pieces and not lids):
            raise bad_position(f"{name} has {mask.bit_count()} pieces, but Pieces is {pieces}")
    total = (sum(masks.values()) | lids).bit_count()
    if total != pieces * len(seats):
        raise bad_position(f"{total} pieces are listed, where there are {pieces * len(seats)}")
    return Table(tuple(masks.values()), turns, lids=lids)
