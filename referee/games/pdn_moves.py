"""The moves of a game written as PDN, with its variations, set-ups and missing plies."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any, Final

from referee.games.plies import MoveSequence, Objection, Ply, Skimmed, WrittenMove
from referee.games.protocol import AnyRules
from referee.games.surplus import warn_of_surplus_pieces
from referee.model.errors import GarbledMove, Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Message, ply_count
from referee.notation.fen import Fen, bad_fen, null_move_turn
from referee.notation.pdn.lexicon import parse_move
from referee.notation.pdn.move_numbers import gap_before
from referee.notation.pdn.moves import PASS, Line, Written, code_name
from referee.rules.geometry import Naming

_MOVE_NUMBER: Final = re.compile(r"^\d{1,5}\.(?:\.\.)?")


def parse_pdn_move(text: str) -> Written:
    """Reads one move, which may have a move number and marks like `!?`. Raises `Unreadable`."""
    written = parse_move(_MOVE_NUMBER.sub("", text.strip(), count=1).rstrip("!?*") or text)
    if written is None:
        raise Unreadable("syntax", Message("cannot read {text!r} as a move", text=text[:40]))
    return written


class PdnMoves:
    """The `MoveSequence` of one line of PDN: the main line, or a variation."""

    def __init__(self, rules: AnyRules, line: Line, is_from_setup: bool) -> None:
        self.rules = rules
        self.line = line
        self.is_from_setup = is_from_setup
        self.is_variation = False

    def __len__(self) -> int:
        return len(self.line.moves)

    def written(self, index: int, state: Any) -> WrittenMove:
        written = self.line.written(index)
        if written.is_abbreviated:
            message = Message("cannot read {text!r} as a move", text=str(written))
            raise GarbledMove("syntax", message, written.offset)
        return WrittenMove(written, str(written), written.offset)

    def skim(self, state: Any, index: int, stop: int) -> Skimmed:
        return state, index, 0, ()

    def retrace(self, state: Any, index: int, stop: int) -> list[Any]:
        return []

    def remarks(self, ply: Ply, meanings: Sequence[Any]) -> Sequence[Objection]:
        return ()

    def variations(self) -> Mapping[int, Sequence[MoveSequence]]:
        variations: dict[int, list[MoveSequence]] = {}
        for moves_before, line in self.line.variations:
            branch = self.variation(line)
            branch.is_variation = True
            variations.setdefault(max(0, moves_before - 1), []).append(branch)
        return variations

    def variation(self, line: Line) -> "PdnMoves":
        return PdnMoves(self.rules, line, self.is_from_setup)

    def goes_on_from(self, state: Any) -> Objection | None:
        return None

    def set_ups(self) -> Sequence[int]:
        return [index for index, _, _ in self.line.set_ups]

    def set_up(self, index: int, plies: int, before: Any) -> tuple[Any, Sequence[Objection]]:
        set_ups, state = self.line.set_ups, before
        remarks: Sequence[Objection] = ()
        here = set_ups[bisect_left(set_ups, (index,)) : bisect_left(set_ups, (index + 1,))]
        for _, offset, fen in here:
            turn = null_move_turn(fen)
            try:
                if fen == PASS:
                    state = self.with_other_turn(state, plies)
                elif turn is None:
                    state, remarks = self.place_set_up(fen, index, plies, offset)
                else:
                    state = self.with_turn(state, turn, plies)
            except Unreadable as error:
                raise Unreadable(error.rule, error.message, offset) from None
        return state, [self._remark_on(here), *remarks]

    def _remark_on(self, set_ups: Sequence[tuple[int, int, str]]) -> Objection:
        """Returns the remark on the set-ups at one place.

        The remark is a warning, since a set-up can hide a foul. It is only a note in a variation or
        before the first move.
        """
        index, offset, fen = set_ups[-1]
        message = Message("a set-up replaces the position")
        is_null = fen == PASS or null_move_turn(fen) is not None
        if is_null:
            message = Message("a null move passes the turn")
        if self.is_variation or (index == 0 and len(set_ups) == 1 and not is_null):
            return Objection(Severity.NOTE, "notation", message, offset=offset)
        message = Message("{what}, which is how PDN records an irregularity", what=message)
        return Objection(Severity.WARNING, "position-replaced", message, offset=offset)

    def with_turn(self, state: Any, turn: int, plies: int) -> Any:
        """Returns a state with the same pieces, and White (0) or Black (1) to move."""
        return self.rules.start("WB"[turn] + self.rules.placement(state)[1:])

    def with_other_turn(self, state: Any, plies: int) -> Any:
        """Returns a state with the same pieces, and the other side to move."""
        white = self.with_turn(state, 0, plies)
        is_whites_turn = self.rules.placement(white) == self.rules.placement(state)
        return self.with_turn(state, 1, plies) if is_whites_turn else white

    def place_set_up(
        self, fen: str, index: int, plies: int, offset: int
    ) -> tuple[Any, Sequence[Objection]]:
        """Returns the state that a FEN in mid-game gives, and the warnings on it."""
        state = self.rules.start(fen)
        return state, warn_of_surplus_pieces(self.rules, state, offset)

    def is_out_of_turn(self, ply: Ply, rule: str) -> bool:
        """Returns whether this illegal ply, which breaks `rule`, is the other side's move."""
        return rule == "wrong-turn"

    def excused(self, fault: Objection, index: int) -> Objection:
        if fault.ply is None or not (self.line.gaps or self.line.placeholders):
            return fault
        # Two moves of one piece look like the jumps of one capture if the reply is missing.
        is_out_of_turn = fault.ply.width > 1 or self.is_out_of_turn(fault.ply, fault.rule)
        last = index + fault.ply.width - 1
        hole = gap_before(self.line, self.is_from_setup, last, is_out_of_turn)
        if hole is None:
            return fault
        message = Message(
            "{plies} missing or illegible here; as written, the game fails at {move}: {reason}",
            plies=ply_count(hole.missing),
            move=fault.ply.text,
            reason=fault.message,
        )
        number = max(1, fault.ply.number - (index - hole.last))
        return Objection(
            Severity.ERROR, "illegible-move", message, offset=hole.offset, ply_number=number
        )


def shortest_form(rules: AnyRules, state: Any, exact: Written) -> Written:
    """Shortens a capture to its two ends, unless that would be ambiguous."""
    if len(exact.squares) == 2:
        return exact
    ends = Written([exact.squares[0], exact.squares[-1]], exact.sign)
    return ends if len(rules.successors(state, ends)) == 1 else exact


def rename_squares(move: Written, source: Naming, target: Naming) -> Written:
    """Returns the move in another naming of the squares. A partial or unknown square is kept."""
    codes = [target.codes.get(source.cells[code], code) for code in move.squares]
    return Written(codes, move.sign, move.offset)


def place_fen_pieces(set_up: Fen, naming: Naming) -> tuple[int, int, int]:
    """Returns masks of the FEN's white pieces, black pieces and kings. Raises `Unreadable`."""
    sides, kings = [0, 0], 0
    for side, is_king, code in set_up.pieces:
        cell = naming.cells[code]
        if cell < 0:
            raise bad_fen(
                Message(
                    "the FEN has a piece on {square}, which is not on this board",
                    square=code_name(code),
                )
            )
        if (sides[0] | sides[1]) >> cell & 1:
            raise bad_fen(Message("the FEN lists square {square} twice", square=code_name(code)))
        sides[side] |= 1 << cell
        kings |= is_king << cell
    return sides[0], sides[1], kings
