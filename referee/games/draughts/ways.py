"""The ways in which a transcript may have named the squares and the sides."""

import re
from functools import lru_cache
from typing import NamedTuple

from referee.games.account import Objection
from referee.games.draughts.book import Book
from referee.games.draughts.state import BLACK, SIDES, WHITE
from referee.games.draughts.variant import Draughts, draughts, standard_draughts
from referee.model.errors import Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Citation, Message, Words, side_name
from referee.rules.book import type_number
from referee.rules.geometry import naming

_LONG_FORM = re.compile(r"\d+,([WB]),(\d{1,3}),(\d{1,3})(?:,([ANS])([0-3])(?:,([01]))?)?")


class Way(NamedTuple):
    """`swaps_colours` is for a FEN that calls the opener White where the rule book says Black."""

    game: Draughts
    remarks: tuple[Objection, ...] = ()
    swaps_colours: bool = False


@lru_cache(maxsize=1024)
def ways(
    book: Book, game_type: str, is_algebraic: bool | None, has_fen: bool, is_given: bool
) -> list[Way]:
    """Each way to try, the likeliest first, with a note for the verdict if it is the one.

    If the user has given the game, a broken GameType is passed over.
    """
    usual = standard_draughts(book, is_algebraic)
    is_about_this_game = type_number(game_type) == book.type_number
    try:
        tagged = _as_tagged(usual, game_type) if is_about_this_game else usual
    except Unreadable as error:
        if not is_given:
            raise
        broken = _noted(Message("passed over the GameType tag: {reason}", reason=error.message))
        untagged = ways(book, "", is_algebraic, has_fen, is_given)
        return [way._replace(remarks=broken + way.remarks) for way in untagged]
    if tagged is not usual:
        note = Message(
            "the moves use the usual squares and opener, not those of GameType {tag}", tag=game_type
        )
        return [Way(tagged), Way(usual, _noted(note))]
    found = [Way(usual)]
    names, opener = usual.naming, book.board.algebraic_opener
    if is_algebraic and opener is not None:
        note = Message("{side} opens this game", side=side_name(opener))
        found.append(Way(draughts(book, names, SIDES.index(opener)), _noted(note)))
    if is_algebraic and has_fen and names.square_a1 != 0:
        turned = naming(names.grid, names.square_one ^ 3, names.square_a1, True)
        note = Message("the FEN calls the side on ranks 1-3 White; here that side is Black")
        found.append(Way(draughts(book, turned, usual.opener, True), _noted(note), True))
    return found


def _noted(note: Words) -> tuple[Objection, ...]:
    return (Objection(Severity.NOTE, "notation", note, tag="GameType"),)


def _as_tagged(usual: Draughts, game_type: str) -> Draughts:
    """The board as the long form of GameType gives it, seen from the opener's seat."""
    if "," not in game_type:
        return usual
    match = _LONG_FORM.fullmatch(re.sub(r"\s", "", game_type.upper()).rstrip(","))
    if match is None:
        message = Message(
            "cannot read the GameType {tag!r}; it looks like 20,W,10,10,N2,0", tag=game_type[:40]
        )
        raise Unreadable("unknown-game", message, tag="GameType")
    names, grid = usual.naming, usual.naming.grid
    if (int(match[2]), int(match[3])) != (grid.files, grid.ranks):
        message = Message(
            "{game} on a board of {files} by {ranks} is not a known game",
            game=Citation(usual.book.name),
            files=match[2],
            ranks=match[3],
        )
        raise Unreadable("unknown-game", message, tag="GameType")
    opener = WHITE if match[1] == "W" else BLACK
    square_one, square_a1 = names.square_one, names.square_a1
    if match[4]:
        corner = int(match[5]) ^ (3 if opener == BLACK else 0)
        if match[6] and grid.chequered and (match[6] == "1") != (grid.squares == "light"):
            corner ^= 1  # The mirror image of the usual board: the rules are the same.
        square_one, square_a1 = (corner, square_a1) if match[4] == "N" else (square_one, corner)
    return draughts(usual.book, naming(grid, square_one, square_a1, names.algebraic), opener)
