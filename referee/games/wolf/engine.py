"""The engine of wolf and sheep.

White has the sheep, which fill the first rank and step diagonally forward. Black has the wolf,
which starts on the last rank and steps diagonally either way. Nothing is captured. The wolf wins by
reaching the first rank, and the sheep by leaving it no move.
"""

from functools import lru_cache

from referee.games.pdn_moves import place_fen_pieces
from referee.games.plies import Interpretation
from referee.games.protocol import Ending
from referee.games.stepping.book import Men
from referee.games.stepping.engine import SteppingRules
from referee.games.wolf.book import Book
from referee.model.kinds import OutcomeKind
from referee.model.messages import Message
from referee.notation.fen import Fen, bad_fen
from referee.notation.pdn.moves import Line
from referee.notation.transcript import Transcript
from referee.rules.geometry import DIRECTIONS, LINES

SHEEP, WOLF = 0, 1


class WolfAndSheep(SteppingRules):
    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.fold = self.grid.rank_mask(0)
        lairs = self.naming.in_order(self.grid.rank_mask(self.grid.ranks - 1))
        # The middle one is the usual start.
        self.lairs = [lairs.pop(len(lairs) // 2), *lairs]

    def usual_start(self, line: Line | None = None) -> Men:
        opening = [] if line is None else [line.written(at) for at in range(len(line.moves[:3]))]
        starts = (self.cells(move)[0] for move in opening)
        lair = next((cell for cell in starts if cell in self.lairs), self.lairs[0])
        return Men((self.fold, 1 << lair), None)

    def starts(self, position: str | None = None) -> list[Men]:
        if position is not None:
            return [self.start(position)]
        return [Men((self.fold, 1 << lair), None) for lair in self.lairs]

    def placed(self, fen: Fen) -> Men:
        sheep, wolf, kings = place_fen_pieces(fen, self.naming)
        if wolf.bit_count() != 1:
            count = wolf.bit_count()
            raise bad_fen(
                Message("there is one wolf (Black), but the FEN has {count}", count=count)
            )
        most = self.fold.bit_count()
        if sheep.bit_count() > most or sheep & kings:
            message = Message(
                "there are at most {most} sheep (White), and none is a king", most=most
            )
            raise bad_fen(message)
        return Men((sheep, wolf), fen.turn)

    def targets(self, state: Men, side: int, cell: int) -> set[int]:
        ways = [way for way in LINES["diagonal"] if side == WOLF or DIRECTIONS[way][1] > 0]
        near = (self.grid.step(cell, way) for way in ways)
        return {target for target in near if target >= 0 and not state.occupied >> target & 1}

    def problem(self, state: Men, side: int, path: list[int]) -> Message | None:
        start, end = path[0], path[-1]
        if len(path) > 2 or end not in (self.grid.step(start, way) for way in LINES["diagonal"]):
            return Message("a move is one diagonal step, and nothing is ever captured")
        if state.occupied >> end & 1:
            return Message("{square} is occupied", square=self.naming.name(end))
        if end not in self.targets(state, side, start):
            return Message("a sheep may not move backward")
        return None

    def ending(self, state: Men) -> Ending | None:
        if state.sides[WOLF] & self.fold:
            detail = Message("the wolf has reached the fold")
            return Ending(OutcomeKind.WIN, "black", "wolf-through", detail)
        is_wolfs_turn = state.turn == WOLF or not self.can_move(state, SHEEP)
        if is_wolfs_turn and not self.can_move(state, WOLF):
            detail = Message("the wolf cannot move")
            return Ending(OutcomeKind.WIN, "white", "wolf-encircled", detail)
        return None


_rules = lru_cache(maxsize=16)(WolfAndSheep)


def interpretations(book: Book, transcript: Transcript) -> list[Interpretation]:
    return _rules(book).interpretations(transcript)
