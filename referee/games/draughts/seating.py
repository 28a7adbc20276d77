"""The ways in which a transcript may have named the squares and the sides."""

import re
from functools import lru_cache

from referee.games.draughts.game import Draughts, draughts, standard_draughts
from referee.games.draughts.tables import BLACK, SIDES, WHITE
from referee.model.errors import Unreadable
from referee.rules.book import RuleBook
from referee.rules.geometry import naming

_LONG_FORM = re.compile(r"\d+,([WB]),(\d{1,3}),(\d{1,3})(?:,([ANS])([0-3])(?:,([01]))?)?")


@lru_cache(maxsize=1024)
def seatings(
    book: RuleBook, game_type: str, algebraic: bool | None, has_fen: bool
) -> list[tuple[Draughts, str]]:
    """Each way to try, the likeliest first, with a note for the verdict if it is the one."""
    usual = standard_draughts(book, algebraic)
    tagged = _as_tagged(usual, game_type)
    if tagged is not usual:
        note = f"the moves use the usual squares and opener, not those of GameType {game_type}"
        return [(tagged, ""), (usual, note)]
    ways = [(usual, "")]
    board, names = book.spec["board"], usual.naming
    if algebraic and "algebraic_opener" in board:
        opener = SIDES.index(board["algebraic_opener"])
        ways.append((draughts(book, names, opener), f"{SIDES[opener].title()} opens this game"))
    if algebraic and has_fen and names.square_a1 != 0:
        turned = naming(names.grid, names.square_one ^ 3, names.square_a1, True)
        note = "the FEN calls the side on ranks 1-3 White; here that side is Black"
        ways.append((draughts(book, turned, usual.opener, True), note))
    return ways


def _as_tagged(usual: Draughts, game_type: str) -> Draughts:
    """The board as the long form of GameType gives it, seen from the opener's seat."""
    if "," not in game_type:
        return usual
    match = _LONG_FORM.fullmatch(re.sub(r"\s", "", game_type.upper()).rstrip(","))
    if match is None:
        message = f"cannot read the GameType {game_type[:40]!r}; it looks like 20,W,10,10,N2,0"
        raise Unreadable("unknown-game", message, tag="GameType")
    names, grid = usual.naming, usual.naming.grid
    if (int(match[2]), int(match[3])) != (grid.files, grid.ranks):
        message = f"{usual.book.name} on a board of {match[2]} by {match[3]} is not a known game"
        raise Unreadable("unknown-game", message, tag="GameType")
    opener = WHITE if match[1] == "W" else BLACK
    square_one, square_a1 = names.square_one, names.square_a1
    if match[4]:
        corner = int(match[5]) ^ (3 if opener == BLACK else 0)
        if match[6] and grid.chequered and (match[6] == "1") != (grid.squares == "light"):
            corner ^= 1  # The mirror image of the usual board: the rules are the same.
        square_one, square_a1 = (corner, square_a1) if match[4] == "N" else (square_one, corner)
    return draughts(usual.book, naming(grid, square_one, square_a1, names.algebraic), opener)
