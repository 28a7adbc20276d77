"""Finds the players of Chaos who can never again move a piece of their own.

Any player may move any piece that is not home, so "never" means: for as long as nobody else moves
one of that player's pieces.
"""

from collections.abc import Sequence

from referee.games.chaos.book import Book, Table
from referee.games.chaos.paths import Paths
from referee.games.plies import Objection
from referee.model.kinds import Severity
from referee.model.messages import Message, and_list
from referee.rules.geometry import cells_of


def note_stalled_players(book: Book, table: Table, players: Sequence[str]) -> list[Objection]:
    """Returns a note for each stalled player, which suggests `sideways=any-blocker` if it helps."""
    naming, notes = book.board.naming(), []
    for player, name in enumerate(players):
        stuck = find_stuck_pieces(book, table, player)
        if not stuck:
            continue
        message = Message(
            "{player} is stuck on {squares} for good, unless another player moves a piece from "
            "there, which is legal",
            player=name,
            squares=and_list(map(naming.name, naming.in_order(stuck))),
        )
        if "any-blocker" in book.options["sideways"].values and not find_stuck_pieces(
            book.with_options({"sideways": "any-blocker"}), table, player
        ):
            message = Message(
                "{stall}. Or the players may agree on the option sideways=any-blocker, by which a "
                "piece may also step sideways past its own colour",
                stall=message,
            )
        notes.append(Objection(Severity.NOTE, "stalled", message))
    return notes


def find_stuck_pieces(book: Book, table: Table, player: int) -> int:
    """Returns the player's pieces that are not home if none can ever move again, or else 0.

    Only the pieces that are home, and the player's own, are sure to stay. Any other square may come
    to be free, or to hold a piece that can be jumped.
    """
    seats, doubtful = (
        book.seated(len(table.colours)),
        table.unknown | _find_undoable_piece(book, table),
    )
    own = table.colours[player] & ~doubtful
    if own.bit_count() * len(seats) < table.occupied.bit_count():
        # One of the player's pieces may be somewhere else.
        return 0
    staying = [
        pieces & s.territory & ~doubtful for pieces, s in zip(table.colours, seats, strict=True)
    ]
    staying[player] = own
    paths = Paths(book, seats, Table(tuple(staying), table.turns), player)
    paths.hurdles |= ~paths.occupied
    out = own & ~paths.home
    return 0 if any(paths.forward(cell) or paths.sideways(cell) for cell in cells_of(out)) else out


def _find_undoable_piece(book: Book, table: Table) -> int:
    """Returns the piece that a challenge could still send back, as a mask."""
    last = table.last
    if last is None or book.chosen["challenged-piece"] != "origin":
        return 0
    return 1 << last.end & ~table.colours[last.player]
