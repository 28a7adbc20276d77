"""Draughts positions written as FEN.

>>> parse_fen("B:W31,K28:B1").pieces[1]
FenPiece(side=0, is_king=True, code=28)
"""

import re
from functools import lru_cache
from typing import NamedTuple

from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, Words
from referee.model.patterns import pattern
from referee.notation.characters import DASHES
from referee.notation.pdn.lexicon import squares_of
from referee.notation.pdn.moves import FIRST_ALGEBRAIC

_ITEM = pattern(rf"(k?)(\d{{1,2}}|[a-l](?:1[0-2]|[1-9]))(?:[{DASHES}]k?(\d{{1,2}}))?")
# Fields that online sites add: `H48`, `F70`, or one that starts with `+`.
_COUNTER = pattern(r"([hf])(\d{1,5})|\+\d+.*")
_NULL_MOVE = pattern(r"\s*+([wb])\s*+:\s*+:[\s.]*+", re.IGNORECASE)
_KING_RUN = pattern(r"(\d{1,2}|[a-l](?:1[0-2]|[1-9]))=(\d{1,3})")
_KING_RUNS = pattern(rf"q{_KING_RUN.pattern}(?:,{_KING_RUN.pattern})?")
# lidraughts' form, as in `+0+347`: for each side a count, and then the square of its king.
_SITE_KING_RUNS = pattern(r"\+(0|[1-3]\d{0,2})\+(0|[1-3]\d{0,2})")
_LONGEST_CACHED_ITEM = 8


class FenPiece(NamedTuple):
    """A piece that a FEN lists.

    `side` is 0 for White and 1 for Black. `code` is its square, as in `pdn/moves.py`.
    """

    side: int
    is_king: bool
    code: int


class Fen(NamedTuple):
    """A position as it is written, not yet checked against a board.

    `turn` is 0 for White, 1 for Black, and None for `?`. `king_runs` has a king's square and its
    quiet moves in a row, as in the field `Q47=2,4=1`. `quiet_plies` have been counted toward a draw
    (`H48`), and `move_number` is that of the next move (`F70`).
    """

    turn: int | None
    pieces: tuple[FenPiece, ...]
    king_runs: tuple[tuple[int, int], ...] = ()
    quiet_plies: int = 0
    move_number: int = 1

    @property
    def is_algebraic(self) -> bool:
        return bool(self.pieces) and self.pieces[0].code >= FIRST_ALGEBRAIC


def bad_fen(message: Words) -> Unreadable:
    return Unreadable("bad-position", message, tag="FEN")


def parse_fen(text: str) -> Fen:
    """Returns the position that a FEN gives. Raises `Unreadable` if the text is no FEN."""
    turn, *fields = (field.strip() for field in text.lower().strip().rstrip(". ").split(":"))
    if turn not in ("w", "b", "?") or not fields:
        raise bad_fen(
            Message(
                "a FEN starts with the side to move, as in W:W31-50:B1-20, not {text!r}",
                text=text[:40],
            )
        )
    pieces: list[FenPiece] = []
    runs: list[tuple[int, int]] = []
    listed: set[int] = set()
    counters = {"h": 0, "f": 1}
    for field in fields:
        if _KING_RUNS.fullmatch(field):
            runs = [(squares_of(square)[0], int(run)) for square, run in _KING_RUN.findall(field)]
            continue
        sited = _SITE_KING_RUNS.fullmatch(field)
        if sited is not None:
            runs = [(int(run[1:]), int(run[0])) for run in sited.groups() if run[1:]]
            continue
        counter = _COUNTER.fullmatch(field)
        if counter is not None and counter[1]:
            counters[counter[1]] = int(counter[2])
        if not field or counter is not None:
            continue
        if field[0] not in "wb":
            raise bad_fen(
                Message(
                    "each list of pieces in a FEN starts with W or B, not {text!r}", text=field[:20]
                )
            )
        owner = "wb".index(field[0])
        if owner in listed:
            message = Message("the FEN has two lists of pieces for {side}", side=field[0].upper())
            raise bad_fen(message)
        listed.add(owner)
        for item in field[1:].split(","):
            read = _parse_pieces if len(item) > _LONGEST_CACHED_ITEM else _cached_pieces
            pieces += read(owner, item)
            if len(pieces) > limits.FEN_PIECES:
                raise bad_fen(Message("the FEN lists more pieces than any board has squares"))
    side = None if turn == "?" else "wb".index(turn)
    return Fen(
        side, tuple(pieces), tuple(runs), min(counters["h"], limits.PLIES), max(1, counters["f"])
    )


def null_move_turn(text: str) -> int | None:
    """Returns the side to move after a null move such as `B::`, or None for any other FEN."""
    match = _NULL_MOVE.fullmatch(text)
    return None if match is None else "wb".index(match[1].lower())


def apply_setup(position: str, setup: str) -> str:
    """Returns the FEN after a set-up in mid-game: the set-up itself, unless it is a null move."""
    turn = null_move_turn(setup)
    if turn is None:
        return setup
    fields = [field for field in position.split(":")[1:] if not _COUNTER.match(field.lower())]
    return ":".join(["WB"[turn], *fields])


def _parse_pieces(side: int, item: str) -> tuple[FenPiece, ...]:
    """Returns the pieces in one item of a list, such as `31`, `k28` or `k46-47`."""
    item = item.strip()
    if not item:
        return ()
    match = _ITEM.fullmatch(re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", item))
    if match is None:
        raise bad_fen(
            Message(
                "cannot read {text!r} in the FEN as a square or a range of squares", text=item[:20]
            )
        )
    first = squares_of(match[2])[0]
    last = int(match[3]) if match[3] else first
    if last < first:
        raise bad_fen(Message("the range {range} in the FEN runs backward", range=item[:20]))
    return tuple(FenPiece(side, bool(match[1]), code) for code in range(first, last + 1))


_cached_pieces = lru_cache(maxsize=2048)(_parse_pieces)
