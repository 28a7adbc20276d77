"""Wolf and sheep."""

from referee.games.pieces import placed
from referee.games.protocol import End
from referee.games.stepping import Men, SteppingGame
from referee.notation.fen import Fen, bad_fen
from referee.notation.written import Line
from referee.rules.book import RuleBook
from referee.rules.geometry import DIRECTIONS, LINES

SHEEP, WOLF = 0, 1


class WolfAndSheep(SteppingGame):
    def __init__(self, book: RuleBook) -> None:
        super().__init__(book)
        self.fold = self.grid.rank_mask(0)
        self.lair = self.grid.rank_mask(self.grid.ranks - 1)

    def start(self, setup: Fen | None, line: Line | None = None) -> Men:
        if setup is not None:
            sheep, wolf, kings = placed(setup, self.naming)
            if wolf.bit_count() != 1:
                raise bad_fen(f"there is one wolf (Black), but the FEN has {wolf.bit_count()}")
            if sheep.bit_count() > self.fold.bit_count() or sheep & kings:
                raise bad_fen("there are at most five sheep (White), and none is a king")
            return Men((sheep, wolf), setup.turn)
        opening = [] if line is None else [line.written(at) for at in range(len(line.moves[:3]))]
        starts = [self.cells(move)[0] for move in opening]
        lairs = [cell for cell in starts if cell >= 0 and self.lair >> cell & 1]
        return Men((self.fold, 1 << (lairs[0] if lairs else self.naming.cells[3])), None)

    def targets(self, state: Men, side: int, cell: int) -> set[int]:
        ways = [way for way in LINES["diagonal"] if side == WOLF or DIRECTIONS[way][1] > 0]
        near = (self.grid.step(cell, way) for way in ways)
        return {target for target in near if target >= 0 and not state.occupied >> target & 1}

    def problem(self, state: Men, side: int, path: list[int]) -> str:
        start, end = path[0], path[-1]
        if len(path) > 2 or end not in (self.grid.step(start, way) for way in LINES["diagonal"]):
            return "a move is one diagonal step, and nothing is ever captured"
        if state.occupied >> end & 1:
            return f"{self.naming.name(end)} is occupied"
        return "" if end in self.targets(state, side, start) else "a sheep may not move backward"

    def end(self, state: Men) -> End | None:
        if state.sides[WOLF] & self.fold:
            return End("win", "black", "wolf-through", detail="the wolf has reached the fold")
        is_wolfs_turn = state.turn == WOLF or not self.can_move(state, SHEEP)
        if is_wolfs_turn and not self.can_move(state, WOLF):
            return End("win", "white", "wolf-encircled", detail="the wolf cannot move")
        return None
