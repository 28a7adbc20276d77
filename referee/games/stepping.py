"""The two-sided games without captures, written as PDN. A side with no move is skipped."""

from abc import ABC, abstractmethod

from attrs import frozen

from referee.games.draughts.tables import SIDES
from referee.games.protocol import End, Foul
from referee.notation.fen import Fen
from referee.notation.written import FIRST_ALGEBRAIC, Line, Written, code_name
from referee.rules.book import RuleBook
from referee.rules.geometry import cells_of, naming_of


@frozen
class Men:
    """White's and Black's men as masks. `turn` is None while either side may open."""

    sides: tuple[int, int]
    turn: int | None

    @property
    def occupied(self) -> int:
        return self.sides[0] | self.sides[1]


class SteppingGame(ABC):
    def __init__(self, book: RuleBook) -> None:
        self.book = book
        self.naming = naming_of(book.spec["board"])
        self.grid = self.naming.grid

    @abstractmethod
    def start(self, setup: Fen | None, line: Line | None = None) -> Men: ...

    @abstractmethod
    def targets(self, state: Men, side: int, cell: int) -> set[int]: ...

    @abstractmethod
    def problem(self, state: Men, side: int, path: list[int]) -> str:
        """What is wrong with the path of one of this side's men. Empty if nothing."""

    @abstractmethod
    def end(self, state: Men) -> End | None: ...

    def cells(self, written: Written) -> list[int]:
        lowest = FIRST_ALGEBRAIC if self.naming.algebraic else 0
        return [self.naming.cells[code] if code >= lowest else -1 for code in written.squares]

    def can_move(self, state: Men, side: int) -> bool:
        return any(self.targets(state, side, cell) for cell in cells_of(state.sides[side]))

    def movers(self, state: Men) -> list[int]:
        if state.turn is None:
            return [0, 1]
        return [state.turn if self.can_move(state, state.turn) else 1 - state.turn]

    def play(self, state: Men, event: Written) -> Men:
        end = self.end(state)
        if end is not None:
            raise Foul("game-over", f"the game was already over: {end.detail}")
        path, name = self.cells(event), code_name(event.squares[0])
        start = path[0]
        if start >= 0 and not state.occupied >> start & 1:
            raise Foul("no-piece", f"there is no piece on {name}", self.legal(state))
        side = state.sides[1] >> max(start, 0) & 1
        if start >= 0 and side not in self.movers(state):
            mover, other = SIDES[1 - side].title(), SIDES[side].title()
            message = f"it is {mover}'s turn, but the piece on {name} is {other}'s"
            raise Foul("wrong-turn", message, self.legal(state))
        if -1 in path:
            missing = code_name(event.squares[path.index(-1)])
            raise Foul("illegal-move", f"{missing} is not a playing square of this board")
        if problem := self.problem(state, side, path):
            raise Foul("illegal-move", problem, self._moves(state, side, 1 << start))
        moved = state.sides[side] ^ 1 << start ^ 1 << path[-1]
        return Men((state.sides[0], moved) if side else (moved, state.sides[1]), 1 - side)

    def _moves(self, state: Men, side: int, men: int) -> list[str]:
        naming = self.naming
        return [
            f"{naming.name(start)}-{naming.name(end)}"
            for start in naming.in_order(men)
            for end in sorted(self.targets(state, side, start), key=naming.codes.__getitem__)
        ]

    def legal(self, state: Men) -> list[str]:
        sides = [] if self.end(state) else self.movers(state)
        return [move for side in sides for move in self._moves(state, side, state.sides[side])]

    def mover(self, state: Men) -> str | None:
        return None if state.turn is None else SIDES[self.movers(state)[0]]

    def position(self, state: Men) -> str:
        white, black = (
            ",".join(map(self.naming.name, self.naming.in_order(s))) for s in state.sides
        )
        return f"{'?' if state.turn is None else 'WB'[self.movers(state)[0]]}:W{white}:B{black}"
