"""The rules that the two-sided games without captures share. A side with no move is skipped."""

from abc import abstractmethod

from referee.games.pdn_moves import PdnMoves, parse_pdn_move
from referee.games.plain import PlainRules
from referee.games.plies import Interpretation
from referee.games.protocol import Diagram, Foul
from referee.games.scoring import ByScore
from referee.games.stepping.book import SIDES, Men, SteppingBook
from referee.games.surplus import warn_of_surplus_pieces
from referee.model.messages import Message, side_name
from referee.notation.fen import Fen, parse_fen
from referee.notation.pdn.moves import FIRST_ALGEBRAIC, Line, Written, code_name
from referee.notation.transcript import Transcript
from referee.rules.geometry import Naming, cells_of


class SteppingRules(PlainRules[Men, Written]):
    players: tuple[str, ...] = SIDES
    naming: Naming

    def __init__(self, book: SteppingBook) -> None:
        self.book = book
        self.scoring = ByScore(book.results)
        self.grid = book.board.grid
        self.naming = book.board.naming()

    @abstractmethod
    def usual_start(self, line: Line | None = None) -> Men:
        """Returns the start without a FEN. If there are several, it is the one that fits `line`."""

    @abstractmethod
    def placed(self, fen: Fen) -> Men: ...

    @abstractmethod
    def targets(self, state: Men, side: int, cell: int) -> set[int]: ...

    @abstractmethod
    def problem(self, state: Men, side: int, path: list[int]) -> Message | None:
        """Returns why this side's man cannot take the path, or None if it can."""

    def route(self, state: Men, path: list[int]) -> list[int]:
        """Returns every square on which a man lands along a legal path."""
        return path

    def start(self, position: str | None = None) -> Men:
        return self.usual_start() if position is None else self.placed(parse_fen(position))

    def interpretations(self, transcript: Transcript) -> list[Interpretation]:
        fen, line = transcript.start_position(), transcript.movetext().main
        start = self.usual_start(line) if fen is None else self.placed(fen)
        warnings = warn_of_surplus_pieces(self, start, -1)
        return [Interpretation(self, start, PdnMoves(self, line, fen is not None), warnings)]

    def parse(self, text: str) -> Written:
        return parse_pdn_move(text)

    def spell(self, state: Men, move: Written) -> str:
        return "-".join(self.naming.name(cell) for cell in self.cells(move))

    def cells(self, move: Written) -> list[int]:
        lowest = FIRST_ALGEBRAIC if self.naming.algebraic else 0
        return [self.naming.cells[code] if code >= lowest else -1 for code in move.squares]

    def can_move(self, state: Men, side: int) -> bool:
        return any(self.targets(state, side, cell) for cell in cells_of(state.sides[side]))

    def movers(self, state: Men) -> list[int]:
        if state.turn is None:
            return [0, 1]
        return [state.turn if self.can_move(state, state.turn) else 1 - state.turn]

    def turn(self, state: Men) -> str | None:
        return None if state.turn is None or self.ending(state) else SIDES[self.movers(state)[0]]

    def mover(self, state: Men, move: Written) -> str | None:
        if state.turn is not None:
            return SIDES[self.movers(state)[0]]
        cell = self.cells(move)[0]
        owners = (SIDES[side] for side in (0, 1) if cell >= 0 and state.sides[side] >> cell & 1)
        return next(owners, None)

    def play(self, state: Men, move: Written) -> Men:
        path, square = self.cells(move), code_name(move.squares[0])
        start = path[0]
        if start >= 0 and not state.occupied >> start & 1:
            message = Message("there is no piece on {square}", square=square)
            raise Foul("no-piece", message, self.spelled_moves(state))
        side = state.sides[1] >> max(start, 0) & 1
        if start >= 0 and side not in self.movers(state):
            message = Message(
                "it is {mover}'s turn, but the piece on {square} is {owner}'s",
                mover=side_name(SIDES[1 - side]),
                square=square,
                owner=side_name(SIDES[side]),
            )
            raise Foul("wrong-turn", message, self.spelled_moves(state))
        if -1 in path:
            missing = code_name(move.squares[path.index(-1)])
            message = Message("{square} is not a playing square of this board", square=missing)
            raise Foul("illegal-move", message, self.spelled_moves(state))
        if problem := self.problem(state, side, path):
            # All the legal moves are given, with those of this piece first.
            legal = sorted(self.choices(state), key=lambda other: self.cells(other)[0] != start)
            raise Foul("illegal-move", problem, self.spelled(state, legal))
        moved = state.sides[side] ^ 1 << start ^ 1 << path[-1]
        return Men((state.sides[0], moved) if side else (moved, state.sides[1]), 1 - side)

    def _moves(self, state: Men, side: int, men: int) -> list[Written]:
        codes = self.naming.codes
        return [
            Written([codes[start], end], "-")
            for start in self.naming.in_order(men)
            for end in sorted(codes[cell] for cell in self.targets(state, side, start))
        ]

    def choices(self, state: Men) -> list[Written]:
        sides = self.movers(state)
        return [move for side in sides for move in self._moves(state, side, state.sides[side])]

    def _fen(self, state: Men, turn: int | None) -> str:
        naming = self.naming
        white, black = (",".join(map(naming.name, naming.in_order(men))) for men in state.sides)
        return f"{'?' if turn is None else 'WB'[turn]}:W{white}:B{black}"

    def placement(self, state: Men) -> str:
        return self._fen(state, None if state.turn is None else self.movers(state)[0])

    def diagram(self, state: Men) -> Diagram:
        return state.sides[0], state.sides[1], 0, (self.movers(state) or (0,))[0]

    def position(self, state: Men) -> str:
        return self._fen(state, state.turn)
