"""A line of draughts moves: the fast loop over it, and the slips of notation in it."""

from collections.abc import Sequence
from typing import Any

from referee.games.account import Objection, Ply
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
        if len(meanings) > 1 and not (len(whole) == 1 and whole[0] is ply.exact):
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
        elif not sign:
            slip = Message("a move is written with no sign between its squares")
        elif sign == "x" and not is_capture:
            slip = Message("a quiet move is written as a capture")
        elif sign == "-" and is_capture and game.book.board.capture_sign != "-":
            slip = Message("a capture is written as a quiet move")
            if is_step(Board(game.tables, ply.before), [game.cells[c] for c in ply.move.squares]):
                severity = Severity.WARNING
                slip = Message(
                    "a capture is written as a quiet move; "
                    "as a quiet move it would miss the capture"
                )
        else:
            return None
        return Objection(severity, "notation", slip, ply)

    def goes_on_from(self, state: Any) -> Objection | None:
        cell = self.game.cells[self.line.written(0).squares[0]] if self.line.moves else -1
        if cell < 0 or not state.enemy >> cell & 1:
            return None
        note = Message("this variation goes on from the move before it, and does not replace it")
        return Objection(Severity.NOTE, "notation", note, offset=self.line.offset)

    def placed(
        self, fen: str, index: int, plies: int, offset: int
    ) -> tuple[Any, Sequence[Objection]]:
        shown = self.start_at(parse_fen(fen), index)
        later = State(shown.white, shown.black, shown.kings, shown.turn, shown.runs, plies)
        return Board(self.game.tables, later).begin(), uncrowned_men(self.game, later, offset)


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
