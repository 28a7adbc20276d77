"""The draughts engine, for every variant.

Men step forward and capture by jumping. A capture goes on while it can. A man that reaches the far
row becomes a king. A side that cannot move loses. The rule book's `Traits` give the rest: the lines
of play, flying kings, the duty to capture, which capture takes precedence, and other goals.

`Draughts` is the `Rules`, and `DraughtsMoves` a transcript's moves for the replay.
`interpretations`, at the end, lists the ways in which a transcript may name its squares.

>>> from referee.games.registry import rule_book
>>> engine = standard_draughts(rule_book("international"))
>>> state = engine.start("W:W28,37:B5,23")
>>> engine.spelled_moves(state)
['28x19']
>>> [(meaning, after)] = engine.successors(state, engine.parse("28x19"))
>>> engine.position(after)
'B:W19,37:B5'
>>> engine.foul(state, engine.parse("37-32")).rule
'capture-required'
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple

from referee.games.draughts.board import Board, perft, play_move
from referee.games.draughts.book import Book
from referee.games.draughts.draw_tests import describe_draw, list_draw_tests
from referee.games.draughts.fouls import carry_out_foul, diagnose_move
from referee.games.draughts.legal_moves import MoveLister
from referee.games.draughts.matching import (
    begins_a_capture,
    find_meanings,
    guess_full_form,
    is_step,
    is_the_opponents,
    join_jumps,
    list_full_forms,
    may_list_victims,
)
from referee.games.draughts.spelling import (
    drop_duplicate_routes,
    name_squares,
    speller_of,
    write_in_full,
)
from referee.games.draughts.starts import Starts, swap_colours
from referee.games.draughts.state import BLACK, SIDES, WHITE, Equipment, State
from referee.games.draughts.tables import Tables, tables_of
from referee.games.pdn_moves import PdnMoves, parse_pdn_move
from referee.games.plies import Interpretation, Objection, Ply, Replay, Skimmed, WrittenMove
from referee.games.protocol import Diagram, DrawTest, Ending, Foul, Rules
from referee.games.replay import replay
from referee.games.scoring import ByScore
from referee.games.surplus import warn_of_surplus_pieces
from referee.model.errors import Unreadable
from referee.model.kinds import OutcomeKind, Severity
from referee.model.messages import Citation, Message, Words, one_of, side_name
from referee.notation.fen import Fen, parse_fen
from referee.notation.pdn.moves import CODE_MASK, Line, Written
from referee.notation.sites import is_interrupted, is_lost_on_time, is_playstrategy
from referee.notation.transcript import Transcript
from referee.rules.book import MOST_NUMBERED, read_type_number
from referee.rules.geometry import CORNERS, Naming, naming

_MOST_PARSED: Final = 20_000
_JUMP_BY_JUMP: Final = Message("one capture is written as a ply for each jump")
_LONG_FORM = re.compile(r"\d+,([WB]),(\d{1,3}),(\d{1,3})(?:,([ANS])([0-3])(?:,([01]))?)?")


class Draughts(Rules[State, Written]):
    """The engine for one variant, with one naming of its squares and one side that opens."""

    def __init__(
        self, book: Book, naming: Naming, opener: int, swaps_colours: bool = False
    ) -> None:
        self.book: Book = book
        self.naming: Naming = naming
        self.equipment: Equipment = Equipment(naming, opener, swaps_colours)
        self.opener: Final = opener
        self.players = SIDES
        self.scoring = ByScore(book.results)
        self.tables: Final = tables_of(book)
        self.cells: Final = naming.cells
        self.openings: Final = Starts(book, naming, opener)
        self._speller = speller_of(naming)
        self._listing: MoveLister | None = None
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

    def turn(self, state: State) -> str | None:
        return None if Board(self.tables, state).is_over() else SIDES[state.turn]

    def mover(self, state: State, move: Written) -> str | None:
        return SIDES[state.turn]

    def legal_moves(self, state: State) -> Sequence[Written]:
        board = Board(self.tables, state)
        moves = [] if board.is_over() else drop_duplicate_routes(self.naming, board.legal_moves())
        return [write_in_full(self.naming, move) for move in moves]

    def spelled_moves(self, state: State) -> list[str]:
        return self._move_lister().moves(state)

    def play_spelled(self, state: State, text: str) -> State | None:
        return self._move_lister().after(state, text)

    def _move_lister(self) -> MoveLister:
        if self._listing is None:
            self._listing = MoveLister(self.tables, self.naming)
        return self._listing

    def successors(self, state: State, move: Written) -> Sequence[tuple[Written, State]]:
        board = Board(self.tables, state)
        wholes = list_full_forms(board, self.naming, move) if move.is_abbreviated else [move]
        moves = [
            m for w in wholes for m in find_meanings(board, [self.cells[c] for c in w.squares])
        ]
        if len(moves) > 1 and move.sign != "x" and not move.is_abbreviated:
            # A step has no other spelling, while a capture with the same ends can give its path.
            moves = [m for m in moves if not m.taken] or moves
        return [(write_in_full(self.naming, m), play_move(self.tables, state, m)) for m in moves]

    def is_exact(self, move: Written, meaning: Written) -> bool:
        if move.sign == "x" and meaning.sign != "x":
            return False
        # The squares need not be equal: a king's landing may be written anywhere on its line.
        return len(move.squares) == len(meaning.squares) and not move.is_abbreviated

    def foul(self, state: State, move: Written) -> Foul:
        board = Board(self.tables, state)
        return diagnose_move(
            board, self.naming, move, self._find_win(state) if board.is_over() else None
        )

    def ending(self, state: State) -> Ending | None:
        # Problem books have blank diagrams, which nobody has won.
        if not (state.white or state.black) or not Board(self.tables, state).is_over():
            return None
        return self._find_win(state)

    def _find_win(self, state: State) -> Ending:
        if self.tables.first_king_wins and state.kings:
            cause = "first-king", WHITE if state.white & state.kings else BLACK
        else:
            cause = "blocked" if state.own else "no-pieces", state.turn
        if cause not in self._wins:
            self._wins[cause] = _make_win(cause[0], cause[1], self.tables.winner(state))
        return self._wins[cause]

    def first_draw(self, state: State) -> Ending | None:
        counters = state.counters
        if counters is None or counters.drawn is None:
            return None
        return describe_draw(self.book, counters.drawn)

    def draw_tests(self, state: State) -> Sequence[DrawTest]:
        return list_draw_tests(self.book, self.naming, Board(self.tables, state))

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
        return (
            [] if whole is None else carry_out_foul(self.tables, self.naming, state, whole, reply)
        )

    def meant(self, state: State, move: Written) -> Written | None:
        """Returns the move with its start square filled in, legal or not. None if no piece fits."""
        if not move.is_abbreviated:
            return move
        board = Board(self.tables, state)
        if move.is_bare_capture:
            return next(iter(list_full_forms(board, self.naming, move)), None)
        return guess_full_form(board, self.naming, move)

    def digest(self, states: Sequence[State]) -> int:
        return states[-1].digest

    def tags(self) -> dict[str, str]:
        """Returns the GameType tag, in its short form if the squares and opener are as usual."""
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


def _make_win(rule: str, side: int, winner: int) -> Ending:
    """Returns the ending of a win by `rule`. `side` has the first king, or cannot move."""
    name = side_name(SIDES[side])
    if rule == "first-king":
        detail = Message("{side} has the first king", side=name)
    elif rule == "blocked":
        detail = Message("{side} has no legal move", side=name)
    else:
        detail = Message("{side} has no piece left", side=name)
    return Ending(OutcomeKind.WIN, SIDES[winner], rule, detail)


@lru_cache(maxsize=1024)
def draughts(book: Book, naming: Naming, opener: int, swaps_colours: bool = False) -> Draughts:
    """Returns the cached engine for this rule book, naming of the squares and opener."""
    return Draughts(book, naming, opener, swaps_colours)


def standard_draughts(book: Book, is_algebraic: bool | None = None) -> Draughts:
    """Returns the engine with the rule book's own naming of the squares and its own opener."""
    return draughts(book, book.board.naming(is_algebraic), SIDES.index(book.traits.opener))


class DraughtsMoves(PdnMoves):
    """A line of draughts moves for the replay, with the fast loop and the notes on notation."""

    def __init__(
        self, game: Draughts, line: Line, is_from_setup: bool, swaps_colours: bool
    ) -> None:
        super().__init__(game, line, is_from_setup)
        self.game = game
        self.swaps_colours = swaps_colours
        # How many of the line's moves count. A half capture at the end of a game does not.
        self.length = len(line.moves)

    def __len__(self) -> int:
        return self.length

    def start_at(self, set_up: Fen | None, index: int) -> State:
        """Returns the state from which the moves from `index` are played, after any `set_up`."""
        openings = self.game.openings
        if set_up is None and openings.is_fixed:
            return openings.usual
        if set_up is not None and self.swaps_colours:
            set_up = swap_colours(set_up)
        if index < len(self) and self.line.written(index).is_abbreviated:
            for start in openings.possible(set_up):
                if self.game.successors(start, self.line.written(index)):
                    return start
        return openings.shown_by(set_up, self.line, index)

    def variation(self, line: Line) -> PdnMoves:
        return DraughtsMoves(self.game, line, self.is_from_setup, self.swaps_colours)

    def written(self, index: int, state: Any) -> WrittenMove:
        """Returns the move at `index`, joined with any later plies that continue its capture."""
        written, width = join_jumps(self.line, index, self.game.tables, self.game.cells, state)
        return WrittenMove(written, str(written), written.offset, width)

    def skim(self, state: Any, index: int, stop: int) -> Skimmed:
        board = Board(self.game.tables, state)
        earlier = first = board.ply
        notes: list[Objection] = []
        try:
            while True:
                index = board.play_plain(self.line, index, stop, self.game.cells)
                before, first = board.state(), board.ply
                capture, width = self._play_jumps(board, index, stop)
                if capture is None:
                    return before, index, board.ply - earlier, notes
                index, first = index + width, board.ply
                if notes:
                    notes.append(notes[0])  # A verdict shows only the first, and their count.
                else:
                    place = board.ply, capture.offset, str(capture), SIDES[before.turn]
                    ply = Ply(*place, capture, before, board.state(), capture, width)
                    notes.append(Objection(Severity.NOTE, "notation", _JUMP_BY_JUMP, ply))
        except Unreadable as error:
            offset = self.line.written(index + board.ply - first).offset
            raise Unreadable(error.rule, error.message, offset) from None

    def _play_jumps(self, board: Board, index: int, stop: int) -> tuple[Written | None, int]:
        """Gives the fast loop a capture that is written as a move for each jump.

        Returns the capture and how many moves it spans, or None if it needs the careful replay.
        """
        line, cells = self.line, self.game.cells
        # The numbering after a set-up counts the jumps of the plies that were played one by one.
        if index + 1 >= stop or line.set_ups:
            return None, 0
        capture, width = join_jumps(line, index, board.tables, cells, None)
        end, squares = index + width, capture.squares
        may_go_on = end < len(line.moves) and line.moves[end] & CODE_MASK == squares[-1]
        if width == 1 or end > stop or may_go_on:
            return None, 0
        if may_list_victims(board, [cells[code] for code in squares]):
            return None, 0
        joined = Line(0)
        joined.append(capture)
        return (capture, width) if board.play_plain(joined, 0, 1, cells) else (None, 0)

    def retrace(self, state: Any, index: int, stop: int) -> list[Any]:
        board, states = Board(self.game.tables, state), []
        while index < stop:
            reached = board.play_plain(self.line, index, index + 1, self.game.cells)
            index += reached - index or self._play_jumps(board, index, stop)[1]
            states.append(board.state())
        return states

    def remarks(self, ply: Ply, meanings: Sequence[Any]) -> Sequence[Objection]:
        remarks = []
        whole = [move for move in meanings if self.game.is_exact(ply.move, move)]
        is_spelled_out = len(whole) == 1 and whole[0] is ply.exact
        if len(meanings) > 1 and not is_spelled_out:
            routes = tuple([str(move) for move in sorted(meanings, key=lambda move: move.squares)])
            message = Message(
                "this fits {routes}; the game is read with {route}",
                routes=one_of(routes),
                route=str(ply.exact),
            )
            remarks.append(
                Objection(Severity.WARNING, "ambiguous-capture", message, ply, legal=routes)
            )
        slip = self._note_slip(ply)
        return remarks if slip is None else [*remarks, slip]

    def _note_slip(self, ply: Ply) -> Objection | None:
        """Returns a note or a warning if a legal ply is written in an irregular way."""
        game, sign, is_capture = self.game, ply.move.sign, ply.exact.sign == "x"
        severity = Severity.NOTE
        if ply.width > 1:
            slip = _JUMP_BY_JUMP
        elif len(ply.move.squares) > 2 and self._is_in_hubs_form(ply):
            slip = Message("a capture is written in Hub's form: from, to, and the pieces taken")
        elif not sign and not ply.move.is_abbreviated:
            slip = Message("a move is written with no sign between its squares")
        elif sign == "x" and not is_capture:
            slip = Message("a quiet move is written as a capture")
        elif sign == "-" and is_capture and game.book.board.capture_sign != "-":
            slip = Message("a capture is written as a quiet move")
            codes = [ply.exact.squares[0], *ply.move.squares[1:]]
            if is_step(Board(game.tables, ply.before), [game.cells[code] for code in codes]):
                severity = Severity.WARNING
                slip = Message(
                    "a capture is written as a quiet move; "
                    "as a quiet move it would miss the capture"
                )
        else:
            return None
        return Objection(severity, "notation", slip, ply)

    def _is_in_hubs_form(self, ply: Ply) -> bool:
        cells = [self.game.cells[code] for code in ply.move.squares]
        ends_on_second = cells[1] == self.game.cells[ply.exact.squares[-1]]
        return ends_on_second and may_list_victims(Board(self.game.tables, ply.before), cells)

    def goes_on_from(self, state: Any) -> Objection | None:
        if not (self.line.moves and self._is_the_opponents(state, self.line.written(0))):
            return None
        note = Message("this variation goes on from the move before it, and does not replace it")
        return Objection(Severity.NOTE, "notation", note, offset=self.line.offset)

    def excused(self, fault: Objection, index: int) -> Objection:
        """Turns a foul into an error if plies may be missing, or if the move is a bare `x`.

        A bare `x` where there is no capture names no move, so it is illegible.
        """
        ply = fault.ply
        if ply is None or not ply.move.is_bare_capture:
            return super().excused(fault, index)
        return Objection(
            Severity.ERROR,
            "illegible-move",
            fault.message,
            offset=ply.offset,
            ply_number=ply.number,
        )

    def is_out_of_turn(self, ply: Ply, rule: str) -> bool:
        if ply.move.is_abbreviated:
            return self._is_the_opponents(ply.before, ply.move)
        return super().is_out_of_turn(ply, rule)

    def _is_the_opponents(self, state: State, move: Written) -> bool:
        game = self.game
        if move.is_abbreviated:
            return is_the_opponents(state, game.tables, game.naming, move)
        cell = game.cells[move.squares[0]]
        return cell >= 0 and state.enemy >> cell & 1 == 1

    def place_set_up(
        self, fen: str, index: int, plies: int, offset: int
    ) -> tuple[Any, Sequence[Objection]]:
        set_up = parse_fen(fen)
        shown = self.start_at(set_up, index)
        later = State(shown.white, shown.black, shown.kings, shown.turn, shown.runs, plies)
        begun = Board(self.game.tables, later).begin(set_up.quiet_plies)
        return begun, warn_of_set_up(self.game, later, offset)

    def with_turn(self, state: Any, turn: int, plies: int) -> Any:
        side = turn ^ 1 if self.swaps_colours else turn
        passed = State(state.white, state.black, state.kings, side, state.runs, plies)
        return Board(self.game.tables, passed).begin()


def warn_of_set_up(game: Draughts, state: State, offset: int) -> tuple[Objection, ...]:
    """Returns warnings on a set-up with too many pieces, or with a man on its crowning row.

    `offset` is -1 for the FEN tag.
    """
    surplus = warn_of_surplus_pieces(game, state, offset)
    tables = game.tables
    men = (state.white & tables.white.far_row | state.black & tables.black.far_row) & ~state.kings
    if not men:
        return surplus
    message = Message(
        "a man on its crowning row stays a man: {squares}", squares=name_squares(game.naming, men)
    )
    tag = "FEN" if offset < 0 else ""
    return (*surplus, Objection(Severity.WARNING, "notation", message, None, offset, tag))


class Convention(NamedTuple):
    """One naming of the squares and choice of opener, with the notes to give if it is used.

    `swaps_colours` is for a FEN that calls the opener White where the rule book says Black.
    """

    game: Draughts
    remarks: tuple[Objection, ...] = ()
    swaps_colours: bool = False
    broken_tag: Unreadable | None = None


@lru_cache(maxsize=1024)
def list_conventions(
    book: Book, game_type: str, is_algebraic: bool | None, has_fen: bool
) -> list[Convention]:
    """Returns the conventions that a transcript with these tags may follow, the likeliest first."""
    usual = standard_draughts(book, is_algebraic)
    is_about_this_game = read_type_number(game_type) == book.type_number
    try:
        tagged = _apply_game_type(usual, game_type) if is_about_this_game else usual
    except Unreadable as error:
        note = Message("passed over the GameType tag: {reason}", reason=error.message)
        broken = Objection(Severity.NOTE, "notation", note, tag="GameType")
        untagged = list_conventions(book, "", is_algebraic, has_fen)
        return [
            each._replace(remarks=(broken, *each.remarks), broken_tag=error) for each in untagged
        ]
    if tagged is not usual:
        note = Message(
            "the moves use the usual squares and opener, not those of GameType {tag}", tag=game_type
        )
        return [Convention(tagged), Convention(usual, _note_game_type(note))]
    found = [Convention(usual)]
    names, opener = usual.naming, book.board.algebraic_opener
    if is_algebraic and opener is not None:
        note = Message("{side} opens this game", side=side_name(opener))
        found.append(Convention(draughts(book, names, SIDES.index(opener)), _note_game_type(note)))
    if is_algebraic and has_fen and names.square_a1 != 0:
        turned = naming(names.grid, names.square_one ^ 3, names.square_a1, True)
        note = Message("the FEN calls the side on ranks 1-3 White; here that side is Black")
        found.append(
            Convention(draughts(book, turned, usual.opener, True), _note_game_type(note), True)
        )
    return found


@lru_cache(maxsize=256)
def _list_playstrategy_conventions(
    book: Book, is_algebraic: bool | None, has_fen: bool
) -> list[Convention]:
    """Returns the conventions that a game from PlayStrategy may follow, the likeliest first.

    That site has one 8x8 board: a1 is dark, and the opener is on 21 to 32.
    """
    found = list_conventions(book, "", is_algebraic, has_fen)
    usual = found[0].game
    grid = usual.naming.grid
    if grid.squares == "light":
        # The site's board is the mirror image of the book's, and the rules are the same on it.
        mirrored = naming(grid, CORNERS["far-right"], CORNERS["near-right"], usual.naming.algebraic)
        return [Convention(draughts(book, mirrored, usual.opener))]
    if usual.opener == BLACK and not is_algebraic:
        note = _note_game_type(
            Message("the side that opens is on the squares 21 to 32, as on PlayStrategy")
        )
        turned = naming(grid, usual.naming.square_one ^ 3, usual.naming.square_a1, False)
        own = Convention(draughts(book, turned, BLACK, True), note, True)
        if book.board.algebraic_opener is not None:
            own = Convention(draughts(book, usual.naming, WHITE), note)
        found = [*found, own]
    # The site's FEN calls the opener White, so its convention goes first. The book's might fit too,
    # but with the sides swapped.
    return found[::-1] if has_fen else found


def _note_game_type(note: Words) -> tuple[Objection, ...]:
    return (Objection(Severity.NOTE, "notation", note, tag="GameType"),)


def _apply_game_type(usual: Draughts, game_type: str) -> Draughts:
    """Returns the engine with the squares and the opener that GameType's long form gives.

    The tag names corners as the opener sees them. Raises `Unreadable` if the tag is malformed or
    gives another size of board.
    """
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
            corner ^= 1  # The board is mirrored, which leaves the rules the same.
        square_one, square_a1 = (corner, square_a1) if match[4] == "N" else (square_one, corner)
    return draughts(usual.book, naming(grid, square_one, square_a1, names.algebraic), opener)


def _find_half_capture(
    replayed: Replay, tables: Tables, cells: list[int], transcript: Transcript
) -> tuple[int, Objection] | None:
    """Finds the first jumps of a legal capture at the end of an interrupted game.

    Returns their index and a note, or None. A site's JSON may record a game in this way.

    A player who wins on time was not the one to move, so that player's half capture is a foul.
    """
    ply = None if replayed.fault is None else replayed.fault.ply
    if ply is None or replayed.reached + ply.width < len(replayed.moves):
        return None
    winner = replayed.rules.scoring.winner(transcript.recorded_result() or "")
    if winner == ply.player and is_lost_on_time(transcript.tags):
        return None
    if not begins_a_capture(Board(tables, ply.before), [cells[code] for code in ply.move.squares]):
        return None
    message = Message(
        "the game ended in the middle of a capture, so {move} is not counted as a move",
        move=ply.text,
    )
    return replayed.reached, Objection(Severity.NOTE, "notation", message, offset=ply.offset)


def interpretations(book: Book, transcript: Transcript) -> list[Interpretation]:
    """Returns an interpretation for each convention that the transcript may follow."""
    line, fen = transcript.movetext().main, transcript.start_position()
    game_type = transcript.tags.get("GameType", "")
    found = []
    is_algebraic = transcript.is_algebraic()
    if not game_type and is_playstrategy(transcript.tags):
        possible = _list_playstrategy_conventions(book, is_algebraic, fen is not None)
    else:
        possible = list_conventions(book, game_type, is_algebraic, fen is not None)
    for game, remarks, swaps, broken_tag in possible:
        moves = DraughtsMoves(game, line, fen is not None, swaps)
        start = moves.start_at(fen, 0)
        if fen is not None:
            remarks = warn_of_set_up(game, start, -1) + remarks
        elif game.openings.has_lone_man:
            note = Message(
                "there is no FEN, so Black's man starts on {square}",
                square=name_squares(game.naming, start.black),
            )
            remarks = (Objection(Severity.NOTE, "set-up", note), *remarks)
        replays: Sequence[Replay] = ()
        if is_interrupted(transcript.tags) and line.moves:
            replays = replay(Interpretation(game, start, moves, remarks))
            half = _find_half_capture(replays[0], game.tables, game.cells, transcript)
            if half is not None:
                moves.length, remarks, replays = half[0], (*remarks, half[1]), ()
        found.append(Interpretation(game, start, moves, remarks, replays, (), broken_tag))
    return found
