"""A line of draughts moves: the fast loop over it, and the slips of notation in it."""

from collections.abc import Sequence
from typing import Any

from referee.games.account import Objection, Ply
from referee.games.draughts.abbreviations import is_the_opponents
from referee.games.draughts.board import Board
from referee.games.draughts.matching import is_step
from referee.games.draughts.spelling import names
from referee.games.draughts.starts import with_colours_swapped
from referee.games.draughts.state import State
from referee.games.draughts.variant import Draughts
from referee.games.pdn_moves import PdnMoves
from referee.games.sequence import WrittenMove
from referee.model.errors import Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message, one_of
from referee.notation.fen import Fen, parse_fen
from referee.notation.written import Line, Written


class DraughtsMoves(PdnMoves):
    def __init__(
        self, game: Draughts, line: Line, is_from_setup: bool, swaps_colours: bool
    ) -> None:
        super().__init__(game, line, is_from_setup)
        self.game = game
        self.swaps_colours = swaps_colours

    def start_at(self, setup: Fen | None, index: int) -> State:
        """The state from which the moves from `index` are played."""
        openings = self.game.openings
        if setup is None and openings.is_fixed:
            return openings.usual
        if setup is not None and self.swaps_colours:
            setup = with_colours_swapped(setup)
        if index < len(self) and self.line.written(index).is_abbreviated:
            for start in openings.possible(setup):
                if self.game.successors(start, self.line.written(index)):
                    return start
        return openings.shown_by(setup, self.line, index)

    def branch(self, line: Line) -> PdnMoves:
        return DraughtsMoves(self.game, line, self.is_from_setup, self.swaps_colours)

    def written(self, index: int, state: Any) -> WrittenMove:
        """The move, with the following plies that are further jumps of the same piece."""
        line = self.line
        written = first = line.written(index)
        width = 1
        while written.sign == "x" and index + width < len(line.moves):
            jump = line.written(index + width)
            if jump.sign != "x" or jump.squares[0] != written.squares[-1]:
                break
            written = Written(written.squares + jump.squares[1:], "x", written.offset)
            width += 1
        if width > 1 and state is not None and not Board(self.game.tables, state).capturers():
            written, width = first, 1
        return WrittenMove(written, str(written), written.offset, width)

    def skim(self, state: Any, index: int, stop: int) -> tuple[Any, int]:
        start: State = state
        board = Board(self.game.tables, start)
        try:
            reached = board.play_plain(self.line, index, stop, self.game.cells)
        except Unreadable as error:
            offset = self.line.written(index + board.ply - start.ply).offset
            raise Unreadable(error.rule, error.message, offset) from None
        return board.state(), reached

    def retrace(self, state: Any, index: int, stop: int) -> list[Any]:
        board, states = Board(self.game.tables, state), []
        for at in range(index, stop):
            board.play_plain(self.line, at, at + 1, self.game.cells)
            states.append(board.state())
        return states

    def remarks(self, ply: Ply, meanings: Sequence[Any]) -> Sequence[Objection]:
        remarks = []
        whole = [move for move in meanings if len(move.squares) == len(ply.move.squares)]
        is_spelled_out = len(whole) == 1 and whole[0] is ply.exact and not ply.move.is_abbreviated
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
        slip = self._slip(ply)
        return remarks if slip is None else [*remarks, slip]

    def _slip(self, ply: Ply) -> Objection | None:
        game, sign, is_capture = self.game, ply.move.sign, ply.exact.sign == "x"
        severity = Severity.NOTE
        if ply.width > 1:
            slip = Message("one capture is written as a ply for each jump")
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

    def goes_on_from(self, state: Any) -> Objection | None:
        if not (self.line.moves and self._is_the_opponents(state, self.line.written(0))):
            return None
        note = Message("this variation goes on from the move before it, and does not replace it")
        return Objection(Severity.NOTE, "notation", note, offset=self.line.offset)

    def excused(self, fault: Objection, index: int) -> Objection:
        """A bare `x` with no capture names no move at all, so it shows no foul."""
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

    def placed(
        self, fen: str, index: int, plies: int, offset: int
    ) -> tuple[Any, Sequence[Objection]]:
        setup = parse_fen(fen)
        shown = self.start_at(setup, index)
        later = State(shown.white, shown.black, shown.kings, shown.turn, shown.runs, plies)
        begun = Board(self.game.tables, later).begin(setup.quiet_plies)
        return begun, uncrowned_men(self.game, later, offset)

    def with_turn(self, state: Any, turn: int, plies: int) -> Any:
        side = turn ^ 1 if self.swaps_colours else turn
        passed = State(state.white, state.black, state.kings, side, state.runs, plies)
        return Board(self.game.tables, passed).begin()


def uncrowned_men(game: Draughts, state: State, offset: int) -> tuple[Objection, ...]:
    """A warning, if a set-up has a man on its far row. The FEN tag has no `offset`."""
    tables = game.tables
    men = (state.white & tables.white.far_row | state.black & tables.black.far_row) & ~state.kings
    if not men:
        return ()
    message = Message(
        "a man on its crowning row stays a man: {squares}", squares=names(game.naming, men)
    )
    tag = "FEN" if offset < 0 else ""
    return (Objection(Severity.WARNING, "notation", message, None, offset, tag),)
