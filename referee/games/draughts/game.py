"""A draughts variant, seen as one transcript writes it."""

from functools import cache

from referee.games.draughts.board import Board
from referee.games.draughts.captures import Move
from referee.games.draughts.diagnosis import diagnose
from referee.games.draughts.matching import meanings
from referee.games.draughts.spelling import fen, spell_all
from referee.games.draughts.tables import BLACK, SIDES, WHITE, tables_of
from referee.games.pieces import placed
from referee.games.protocol import End
from referee.model.errors import Unreadable
from referee.model.messages import and_list
from referee.notation.fen import Fen
from referee.notation.written import Line, Written
from referee.rules.book import RuleBook
from referee.rules.geometry import Naming, naming_of


class Draughts:
    """`swaps_colours` is for a FEN that calls the opener White where the rule book says Black."""

    def __init__(
        self, book: RuleBook, naming: Naming, opener: int, swaps_colours: bool = False
    ) -> None:
        self.book = book
        self.naming = naming
        self.opener = opener
        self.swaps_colours = swaps_colours
        self.tables = tables = tables_of(book)
        traits = book.spec["traits"]
        self.either_may_open: bool = traits.get("either_may_open", False)
        self.has_lone_man: bool = traits.get("lone_black_man", False)
        self.has_fixed_start = not (self.either_may_open or self.has_lone_man)
        self.captures_with_dash = book.spec["board"]["capture_sign"] == "-"
        self.initial = Board(tables, tables.white.home, tables.black.home, 0, opener).begin()

    def start(self, setup: Fen | None, line: Line | None = None, index: int = 0) -> Board:
        """The position from which `line` is played, from its move `index`."""
        if setup is None and self.has_fixed_start:
            return self.initial
        starts = [] if line is None else self._starts(line, index)
        white, black, kings = self.initial.white, self.initial.black, 0
        turn = None if self.either_may_open else self.opener
        if setup is not None:
            white, black, kings = placed(setup, self.naming)
            turn = setup.turn
            if self.swaps_colours:
                white, black, turn = black, white, None if turn is None else turn ^ 1
            self._check(white, black, kings)
        elif self.has_lone_man:
            homes = [cell for cell in starts if black >> cell & 1]
            black = 1 << (homes[0] if homes else self.naming.cells[3])
        if turn is None:
            first = 1 << starts[0] if starts else 0
            turn = WHITE if first & white else BLACK if first & black else self.opener
        return Board(self.tables, white, black, kings, turn).begin()

    def _starts(self, line: Line, index: int) -> list[int]:
        indexes = range(index, min(index + 2, len(line.moves)))
        cells = [self.naming.cells[line.written(at).squares[0]] for at in indexes]
        return [cell for cell in cells if cell >= 0]

    def _check(self, white: int, black: int, kings: int) -> None:
        if self.tables.first_king_wins and white & kings and black & kings:
            message = "both sides have a king, but the first king ends this game"
            raise Unreadable("bad-position", message, tag="FEN")

    def meanings(self, board: Board, written: Written) -> list[Move]:
        return meanings(board, [self.naming.cells[code] for code in written.squares])

    def play(self, state: Board, event: Written) -> Board:
        moves = self.meanings(state, event)
        if not moves:
            raise diagnose(state, self.naming, event, self.end(state))
        return state.after(moves[0])

    def end(self, state: Board) -> End | None:
        """The win on the board, if any. A draw does not stop play: see `draw`."""
        if not state.is_over():
            return None
        goal = self.tables.goal
        if goal == "first-king" and state.kings:
            winner = SIDES[WHITE if state.white & state.kings else BLACK]
            return End("win", winner, "first-king", detail=f"{winner.title()} has the first king")
        mover = SIDES[state.turn]
        mover_wins = goal == "first-without-a-move" or (
            goal == "first-without-pieces" and not state.own
        )
        rule, lack = ("blocked", "no legal move") if state.own else ("no-pieces", "no piece left")
        winner = mover if mover_wins else SIDES[state.turn ^ 1]
        return End("win", winner, rule, detail=f"{mover.title()} has {lack}")

    def draw(self, state: Board) -> End | None:
        """The first draw that has arisen, at the ply `state.drawn_at`."""
        if state.drawn_at < 0:
            return None
        rule = state.drawn_by
        if rule == "repetition":
            detail = f"the same position stood after plies {and_list(state.drawn_plies)}"
        else:
            detail = f"the count ran from ply {state.drawn_plies[0]} to ply {state.drawn_at}"
        return End("draw", None, rule, self.book.spec["draws"][rule].get("claim", False), detail)

    def mover(self, state: Board) -> str:
        return SIDES[state.turn]

    def position(self, state: Board) -> str:
        return fen(self.naming, state)

    def legal(self, state: Board) -> list[str]:
        return [] if state.is_over() else spell_all(self.naming, state.legal_moves())


draughts = cache(Draughts)


def standard_draughts(book: RuleBook, algebraic: bool | None = None) -> Draughts:
    opener = SIDES.index(book.spec["traits"]["opener"])
    return draughts(book, naming_of(book.spec["board"], algebraic), opener)
