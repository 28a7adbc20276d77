"""Moves as they are written, before any board gives them a meaning.

For speed, a move is packed into one int: the codes of its first and last squares, some flags,
and its offset in the game's text. The code of a numbered square is its number.
A partial code names several squares: the file `c` of `cd4`, or any square for a bare `x`.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, Final, NamedTuple

from referee.model import limits
from referee.model.patterns import pattern

if TYPE_CHECKING:
    from mypy_extensions import i64

FIRST_ALGEBRAIC: Final = 128
FILE_STRIDE: Final = 16
ANY_RANK: Final = 15
ANY_SQUARE: Final = 127
CODES: Final = 512
CODE_MASK: Final = 511
END_SHIFT: Final = 9
CAPTURE_SIGN: Final = 1 << 18
NO_SIGN: Final = 1 << 19
HAS_PATH: Final = 1 << 20
OFFSET_SHIFT: Final = 21
# The FEN of a null move that does not say whose turn comes next, as `--` does not.
PASS: Final = "?::"
# A move to or from square 0, but not a score such as 2-0 or 0-10.
MOVE_WITH_ZERO: Final = pattern(
    r"0(?:(?<![\w./-]0)(?:x\d|-(?!10)(?:[4-9]|\d\d))|(?:(?<=\dx0)|(?<=[4-9]-0))(?!\d))"
)


def algebraic_code(file: int, rank: int) -> int:
    """Returns the code of a square such as `c3`, from its file and rank counted from 0."""
    return FIRST_ALGEBRAIC + file * FILE_STRIDE + rank


def is_file(code: int) -> bool:
    return code >= FIRST_ALGEBRAIC and code % FILE_STRIDE == ANY_RANK


def is_partial(code: int) -> bool:
    """Returns whether the code names several squares: a whole file, or any square."""
    return code == ANY_SQUARE or is_file(code)


def codes_named(code: int) -> range:
    """Returns the codes of all squares, on the board or off it, that a code may stand for."""
    if code == ANY_SQUARE:
        return range(1, ANY_SQUARE)
    return range(code - ANY_RANK, code) if is_partial(code) else range(code, code + 1)


def code_name(code: int) -> str:
    """Returns a code as it is written: a square, a file, or nothing for any square."""
    if code == ANY_SQUARE:
        return ""
    if code < FIRST_ALGEBRAIC:
        return str(code)
    file, rank = divmod(code - FIRST_ALGEBRAIC, FILE_STRIDE)
    letter = chr(ord("a") + file)
    return letter if rank == ANY_RANK else f"{letter}{rank + 1}"


def pack_move(start: int, end: int, flags: int, offset: int) -> int:
    return start | end << END_SHIFT | flags | offset << OFFSET_SHIFT


class Written:
    """One move, unpacked. `sign` is `-`, `x`, or empty as in `3228`.

    Moves are equal if they are written alike, wherever they stand.
    """

    def __init__(self, squares: list[int], sign: str, offset: int = 0) -> None:
        self.squares = squares
        self.sign = sign
        self.offset = offset

    @property
    def is_abbreviated(self) -> bool:
        """Whether the first square is partial. The last is partial only in a bare `x`."""
        return is_partial(self.squares[0])

    @property
    def is_numeric(self) -> bool:
        return self.squares[0] < ANY_SQUARE

    @property
    def is_bare_capture(self) -> bool:
        return self.squares[0] == ANY_SQUARE

    def __str__(self) -> str:
        first, *others = [code_name(code) for code in self.squares]
        if self.is_abbreviated and not self.sign:
            return first + "-".join(others)
        return (self.sign or "-").join([first, *others])

    def __repr__(self) -> str:
        return f"Written({self.squares}, {self.sign!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Written):
            return False
        return self.squares == other.squares and self.sign == other.sign

    def __hash__(self) -> int:
        return hash((tuple(self.squares), self.sign))

    def __reduce__(self) -> tuple[type[Written], tuple[list[int], str, int]]:
        return Written, (self.squares, self.sign, self.offset)


def may_be_jump(start: int, end: int) -> bool:
    """Returns whether these squares are further apart than neighbours are, on every board."""
    if start < FIRST_ALGEBRAIC:
        return not 3 <= abs(start - end) <= 6
    files = abs(start // FILE_STRIDE - end // FILE_STRIDE)
    return max(files, abs(start % FILE_STRIDE - end % FILE_STRIDE)) > 1


def goes_on_jumping(first: Written, second: Written) -> bool:
    """Returns whether two moves are written like the jumps of one capture, as `22x33 33x24` is."""
    if first.squares[-1] != second.squares[0] or second.is_bare_capture:
        return False
    if first.sign != second.sign or len(first.squares) >= limits.PATH_SQUARES:
        return False
    return first.sign == "x" or all(
        may_be_jump(move.squares[-2], move.squares[-1]) for move in (first, second)
    )


class Gap:
    """A jump in the move numbers, between the moves with the indexes `first` and `last`.

    `missing` is how many plies are not written there. It is negative if the numbers go back.
    """

    def __init__(self, first: int, last: int, missing: int, offset: int) -> None:
        self.first = first
        self.last = last
        self.missing = missing
        self.offset = offset


class Line:
    """The main line or a variation.

    `moves` are packed, and `paths` has the squares between their ends, by index. In `variations`,
    `set_ups`, `placeholders` and `annotations`, each tuple starts with how many moves precede it.
    """

    def __init__(self, offset: int, keeps_numbers: bool = False) -> None:
        self.offset = offset
        self.end = offset
        # The offset and the slot of each move number, if they are kept.
        self.numbers: list[tuple[int, int]] | None = [] if keeps_numbers else None
        self.moves: list[int] = []
        self.paths: dict[int, list[int]] = {}
        self.variations: list[tuple[int, Line]] = []
        self.set_ups: list[tuple[int, int, str]] = []
        self.placeholders: list[tuple[int, int]] = []
        self.annotations: list[tuple[int, int, str]] = []
        self.gaps: list[Gap] = []
        # How many plies come before this line's first move, going by the latest move number.
        self.slot = 0
        # The index of the move that the latest number stands before, or -1.
        self.numbered = -1
        # The offset of the prose that ends the line, or -1. No move may follow it.
        self.prose = -1

    def append(self, written: Written) -> None:
        squares = written.squares
        flags = CAPTURE_SIGN if written.sign == "x" else 0 if written.sign else NO_SIGN
        if len(squares) > 2:
            flags |= HAS_PATH
            self.paths[len(self.moves)] = squares[1:-1]
        self.moves.append(pack_move(squares[0], squares[-1], flags, written.offset))

    def add_number(self, number: i64, half: i64, offset: i64) -> None:
        """Records a move number. `half` is 1 if it stands before a reply, as `4...` does."""
        count: i64 = len(self.moves)
        slot = 2 * (number - 1) + half - count
        if self.numbers is not None:
            self.numbers.append((offset, max(0, slot + count)))
        if self.numbered < 0:
            if slot > 0:
                self.gaps.append(Gap(-1, 0, slot, offset))
        elif slot != self.slot:
            self.gaps.append(Gap(self.numbered, count, slot - self.slot, offset))
        self.slot = slot
        self.numbered = count

    def take_back(self, offset: int) -> None:
        """Removes the moves, numbers and marks from this offset on."""
        while self.moves and self.moves[-1] >> OFFSET_SHIFT >= offset:
            self.moves.pop()
            self.paths.pop(len(self.moves), None)
        while self.numbers and self.numbers[-1][0] >= offset:
            self.numbers.pop()
        while self.gaps and self.gaps[-1].offset >= offset:
            self.slot -= self.gaps.pop().missing
        while self.annotations and self.annotations[-1][1] >= offset:
            self.annotations.pop()
        while self.placeholders and self.placeholders[-1][1] >= offset:
            self.placeholders.pop()

    def due_before(self, offset: int) -> int:
        """Returns the ply, counted from 0, that the move numbers make due at this offset."""
        count = bisect_left(self.moves, offset << OFFSET_SHIFT)
        due = self.slot + count
        for gap in reversed(self.gaps):
            if gap.offset < offset:
                break
            due -= gap.missing
        return due

    def written(self, index: int) -> Written:
        """Returns the move at this index, unpacked."""
        move = self.moves[index]
        between = self.paths[index] if move & HAS_PATH else []
        squares = [move & CODE_MASK, *between, move >> END_SHIFT & CODE_MASK]
        sign = "x" if move & CAPTURE_SIGN else "" if move & NO_SIGN else "-"
        return Written(squares, sign, move >> OFFSET_SHIFT)

    def is_algebraic(self) -> bool:
        return len(self.moves) > 0 and self.moves[0] & CODE_MASK >= FIRST_ALGEBRAIC


class FromZero(NamedTuple):
    """A numbering of the squares from 0.

    `reversed_row` is the length of a row if rows run against the usual direction, and otherwise 0.
    """

    reversed_row: int

    def usual(self, code: int) -> int:
        """Returns the usual number of a square."""
        if code >= FIRST_ALGEBRAIC or is_partial(code):
            return code
        if self.reversed_row == 0:
            return code + 1
        row, place = divmod(code, self.reversed_row)
        return (row + 1) * self.reversed_row - place

    def renumber(self, line: Line) -> None:
        """Gives the squares of a line and of its variations their usual numbers, in place."""
        for index, move in enumerate(line.moves):
            start, end = move & CODE_MASK, move >> END_SHIFT & CODE_MASK
            rest = move >> 2 * END_SHIFT << 2 * END_SHIFT
            line.moves[index] = rest | self.usual(end) << END_SHIFT | self.usual(start)
        line.paths = {index: list(map(self.usual, path)) for index, path in line.paths.items()}
        for _, variation in line.variations:
            self.renumber(variation)


FROM_ZERO: Final = tuple(FromZero(row) for row in (0, 4, 5, 6))
