"""A draughts variant behind the protocol, seen as one transcript writes it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from referee.games.draughts.abbreviations import completions, likeliest
from referee.games.draughts.board import Board, perft, played
from referee.games.draughts.book import Book
from referee.games.draughts.diagnosis import diagnose
from referee.games.draughts.draw_tests import draw_tests, first_draw
from referee.games.draughts.irregular import carried_out
from referee.games.draughts.listing import Listing
from referee.games.draughts.matching import meanings
from referee.games.draughts.spelling import distinct, speller_of, written_in_full
from referee.games.draughts.starts import Starts
from referee.games.draughts.state import BLACK, SIDES, WHITE, Equipment, State
from referee.games.draughts.tables import tables_of
from referee.games.pdn_moves import parse_pdn_move
from referee.games.protocol import Diagram, DrawTest, Ending, Foul
from referee.games.scoring import ByScore
from referee.model.kinds import OutcomeKind
from referee.model.messages import Message, side_name
from referee.notation.fen import parse_fen
from referee.notation.written import Written
from referee.rules.board import MOST_NUMBERED
from referee.rules.geometry import Naming

_MOST_PARSED: Final = 20_000


class Draughts:
    def __init__(
        self, book: Book, naming: Naming, opener: int, swaps_colours: bool = False
    ) -> None:
        self.book: Final = book
        self.naming: Final = naming
        self.equipment: Final = Equipment(naming, opener, swaps_colours)
        self.opener: Final = opener
        self.players: Final[tuple[str, ...]] = SIDES
        self.scoring: Final = ByScore(book.results)
        self.has_hidden_facts: Final = False
        self.tables: Final = tables_of(book)
        self.cells: Final = naming.cells
        self.openings: Final = Starts(book, naming, opener)
        self._speller = speller_of(naming)
        self._listing: Listing | None = None
        self._parsed: dict[str, Written] = {}
        self._wins: dict[tuple[str, int], Ending] = {}

    def start(self, position: str | None = None) -> State:
        return self.starts(position)[0]

    def starts(self, position: str | None = None) -> Sequence[State]:
        return self.openings.possible(None if position is None else parse_fen(position))

    def parse(self, text: str) -> Written:
        written = self._parsed.get(text)
        if written is None:
            written = parse_pdn_move(text)
            if len(self._parsed) < _MOST_PARSED and len(text) < 40:
                self._parsed[text] = written
        return written

    def spell(self, state: State, move: Written) -> str:
        return str(move)

    def turn(self, state: State) -> str | None:
        return None if Board(self.tables, state).is_over() else SIDES[state.turn]

    def mover(self, state: State, move: Written) -> str | None:
        return SIDES[state.turn]

    def throw(self, move: Written) -> tuple[int, ...]:
        return ()

    def legal_moves(self, state: State) -> Sequence[Written]:
        board = Board(self.tables, state)
        moves = [] if board.is_over() else distinct(self.naming, board.legal_moves())
        return [written_in_full(self.naming, move) for move in moves]

    def spelled_moves(self, state: State) -> list[str]:
        return self._move_lister().moves(state)

    def play_spelled(self, state: State, text: str) -> State | None:
        return self._move_lister().after(state, text)

    def _move_lister(self) -> Listing:
        if self._listing is None:
            self._listing = Listing(self.tables, self.naming)
        return self._listing

    def successors(self, state: State, move: Written) -> Sequence[tuple[Written, State]]:
        board = Board(self.tables, state)
        if move.is_abbreviated:
            wholes = completions(board, self.naming, move)
            return [found for whole in wholes for found in self.successors(state, whole)]
        moves = meanings(board, [self.cells[code] for code in move.squares])
        return [(written_in_full(self.naming, m), played(self.tables, state, m)) for m in moves]

    def is_exact(self, move: Written, meaning: Written) -> bool:
        return [self.cells[c] for c in move.squares] == [self.cells[c] for c in meaning.squares]

    def foul(self, state: State, move: Written) -> Foul:
        board = Board(self.tables, state)
        return diagnose(board, self.naming, move, self._win(state) if board.is_over() else None)

    def ending(self, state: State) -> Ending | None:
        # Problem books have blank diagrams, which nobody has won.
        if not (state.white or state.black) or not Board(self.tables, state).is_over():
            return None
        return self._win(state)

    def _win(self, state: State) -> Ending:
        if self.tables.first_king_wins and state.kings:
            cause = "first-king", WHITE if state.white & state.kings else BLACK
        else:
            cause = "blocked" if state.own else "no-pieces", state.turn
        if cause not in self._wins:
            self._wins[cause] = _win_by(cause[0], cause[1], self.tables.goal)
        return self._wins[cause]

    def first_draw(self, state: State) -> Ending | None:
        counters = state.counters
        if counters is None or counters.drawn is None:
            return None
        return first_draw(self.book, counters.drawn)

    def draw_tests(self, state: State) -> Sequence[DrawTest]:
        return draw_tests(self.book, self.naming, Board(self.tables, state))

    def placement(self, state: State) -> str:
        return self._speller.fen(state)

    def diagram(self, state: State) -> Diagram:
        return state.white, state.black, state.kings, state.turn

    def position(self, state: State) -> str:
        fen = self._speller.fen(state)
        if self.tables.king_move_limit:
            fen += self._speller.king_runs(state)
        counters = state.counters
        if counters is not None and counters.carried and counters.carried_at == state.ply:
            fen += f":H{max(counters.carried)}"
        return fen

    def carried_out(self, state: State, move: Written, reply: Written | None) -> Sequence[State]:
        whole = self.meant(state, move)
        return [] if whole is None else carried_out(self.tables, self.naming, state, whole, reply)

    def meant(self, state: State, move: Written) -> Written | None:
        """The move with its first square, legal or not. None if no piece can be meant."""
        if not move.is_abbreviated:
            return move
        board = Board(self.tables, state)
        if move.is_bare_capture:
            return next(iter(completions(board, self.naming, move)), None)
        return likeliest(board, self.naming, move)

    def digest(self, states: Sequence[State]) -> int:
        return states[-1].digest

    def tags(self) -> dict[str, str]:
        """GameType is in its short form if the squares and the opener are the usual ones."""
        usual, names, grid = standard_draughts(self.book), self.naming, self.naming.grid
        number = self.book.type_number
        if names is usual.naming and self.opener == usual.opener:
            return {"GameType": str(number)}
        corner = (names.square_a1 if names.algebraic else names.square_one) ^ 3 * self.opener
        notation = f"{'A' if names.algebraic else 'N'}{corner},{int(grid.squares == 'light')}"
        return {"GameType": f"{number},{'WB'[self.opener]},{grid.files},{grid.ranks},{notation}"}

    def in_notation(self, is_algebraic: bool) -> "Draughts":
        if not is_algebraic and len(self.naming.codes) > MOST_NUMBERED:
            return self
        return draughts(self.book, self.book.board.naming(is_algebraic), self.opener)

    def first_slot(self, state: State) -> int:
        return 0 if state.turn == self.opener else 1

    def perft(self, state: State, depth: int) -> int:
        return perft(self.tables, state, depth)


def _win_by(rule: str, side: int, goal: str) -> Ending:
    """`side` has the first king, or else is to move and cannot."""
    name = side_name(SIDES[side])
    if rule == "first-king":
        detail, wins = Message("{side} has the first king", side=name), True
    elif rule == "blocked":
        detail, wins = (
            Message("{side} has no legal move", side=name),
            goal == "first-without-a-move",
        )
    else:
        detail = Message("{side} has no piece left", side=name)
        wins = goal in ("first-without-a-move", "first-without-pieces")
    return Ending(OutcomeKind.WIN, SIDES[side if wins else side ^ 1], rule, detail)


@lru_cache(maxsize=1024)
def draughts(book: Book, naming: Naming, opener: int, swaps_colours: bool = False) -> Draughts:
    return Draughts(book, naming, opener, swaps_colours)


def standard_draughts(book: Book, is_algebraic: bool | None = None) -> Draughts:
    return draughts(book, book.board.naming(is_algebraic), SIDES.index(book.traits.opener))
