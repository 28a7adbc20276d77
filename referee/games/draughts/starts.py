"""The positions from which a game of one variant can start."""

from referee.games.draughts.board import Board
from referee.games.draughts.book import Book
from referee.games.draughts.state import BLACK, NO_RUNS, WHITE, Runs, State
from referee.games.draughts.tables import tables_of
from referee.games.pdn_moves import place_fen_pieces
from referee.model.messages import Message
from referee.notation.fen import Fen, bad_fen
from referee.notation.pdn.moves import Line, code_name
from referee.rules.geometry import Naming


class Starts:
    """The starting positions of one variant. `is_fixed` is true if only a FEN can vary them."""

    def __init__(self, book: Book, naming: Naming, opener: int) -> None:
        self._tables = tables = tables_of(book)
        self._naming = naming
        self._opener = opener
        self._either_may_open = book.traits.either_may_open
        self.has_lone_man = book.traits.lone_black_man
        self.is_fixed = not (self._either_may_open or self.has_lone_man)
        self.usual = self._make_start(tables.white.home, tables.black.home, 0, opener, NO_RUNS)

    def possible(self, set_up: Fen | None) -> list[State]:
        """Returns every start that fits the FEN, or a game without one, the usual start first."""
        if set_up is None and self.is_fixed:
            return [self.usual]
        turns = [self._opener, self._opener ^ 1]
        if set_up is None:
            turns = turns if self._either_may_open else turns[:1]
            blacks = self._list_lone_men() if self.has_lone_man else [self.usual.black]
            return [
                self._make_start(self.usual.white, b, 0, t, NO_RUNS) for t in turns for b in blacks
            ]
        white, black, kings = place_fen_pieces(set_up, self._naming)
        if set_up.turn is not None:
            turns = [set_up.turn]
        if self._tables.first_king_wins and white & kings and black & kings:
            raise bad_fen(Message("both sides have a king, but the first king ends this game"))
        runs = self._read_runs(set_up, white & kings, black & kings)
        return [
            self._make_start(white, black, kings, turn, runs, set_up.quiet_plies) for turn in turns
        ]

    def shown_by(self, set_up: Fen | None, line: Line, index: int) -> State:
        """Returns the possible start that fits the line's first moves from `index`."""
        states = self.possible(set_up)
        if len(states) == 1:
            return states[0]
        indexes = range(index, min(index + 2, len(line.moves)))
        cells = [self._naming.cells[line.written(at).squares[0]] for at in indexes]
        cells = [cell for cell in cells if cell >= 0]
        if set_up is None and self.has_lone_man:
            homes = [1 << cell for cell in cells if self.usual.black >> cell & 1]
            black = homes[0] if homes else states[0].black
            states = [state for state in states if state.black == black]
        fitting = [state for state in states if cells and state.own >> cells[0] & 1]
        return (fitting or states)[0]

    def _list_lone_men(self) -> list[int]:
        """Returns a mask for each square on which Black's only man may start.

        The middle of the back row comes first.
        """
        cells = self._naming.in_order(self.usual.black)
        middle = cells[min(2, len(cells) - 1)]
        return [1 << middle, *[1 << cell for cell in cells if cell != middle]]

    def _read_runs(self, set_up: Fen, white_kings: int, black_kings: int) -> Runs:
        """Returns the runs of quiet king moves in a FEN. Raises `Unreadable` for a bad one."""
        runs = [(-1, 0), (-1, 0)]
        for code, run in set_up.king_runs if self._tables.king_move_limit else ():
            cell = self._naming.cells[code]
            side = WHITE if cell >= 0 and white_kings >> cell & 1 else BLACK
            if cell < 0 or not (white_kings | black_kings) >> cell & 1 or runs[side][1]:
                message = Message(
                    "the FEN counts quiet moves on {square}, but may do so for one king a side",
                    square=code_name(code),
                )
                raise bad_fen(message)
            if run:
                runs[side] = cell, run
        return runs[WHITE][0], runs[WHITE][1], runs[BLACK][0], runs[BLACK][1]

    def _make_start(
        self, white: int, black: int, kings: int, turn: int, runs: Runs, counted: int = 0
    ) -> State:
        return Board(self._tables, State(white, black, kings, turn, runs)).begin(counted)


def swap_colours(set_up: Fen) -> Fen:
    pieces = tuple([piece._replace(side=piece.side ^ 1) for piece in set_up.pieces])
    return set_up._replace(turn=None if set_up.turn is None else set_up.turn ^ 1, pieces=pieces)
