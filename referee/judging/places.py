"""Places in a game as people count them: "move 14, White", as on the score sheet."""

import re

from attrs import frozen

from referee.games.account import Replay
from referee.model.errors import RefereeError
from referee.model.kinds import Form
from referee.model.messages import Message, Words, side_name
from referee.notation.transcript import Transcript

_PLACE = re.compile(r"(?:move )?(\d{1,5})(\.\.\.|[ ,.]*(?:[a-z]+)?)")


@frozen
class Numbering:
    """`first_slot` counts the plies before the first, from the opener's move 1.

    `columns` are the sides in the order of the score sheet. A move list has none: it counts lines.
    """

    first_slot: int = 0
    columns: tuple[str, ...] = ()

    def move_number(self, ply: int) -> int:
        return (self.first_slot + ply - 1) // 2 + 1 if self.columns else ply

    def column(self, ply: int) -> int:
        return (self.first_slot + ply - 1) % 2 if self.columns else 0

    def place(self, ply: int, player: str | None = None) -> Words:
        """The place of a ply, counted from 1. `player` is who made it, if that is known."""
        number = self.move_number(ply)
        if not self.columns:
            if player is None:
                return Message("move {number}", number=number)
            return Message("move {number}, {player}", number=number, player=player)
        side = side_name(player or self.columns[self.column(ply)])
        return Message("move {number}, {player}", number=number, player=side)

    def after(self, plies: int) -> Words:
        """The moment when so many plies have been played."""
        if plies == 0:
            return Message("at the start")
        return Message("after {place}", place=self.place(plies))

    def ply_of(self, text: str) -> int:
        """The ply that `14, White`, `14w` or `14...` names. Raises `RefereeError`."""
        match = _PLACE.fullmatch(" ".join(text.lower().split()))
        word = "" if match is None else match[2].strip(" ,.")
        if match is not None and not self.columns and not word:
            return int(match[1])
        columns = [at for at, side in enumerate(self.columns) if word and side.startswith(word)]
        if match is not None and match[2] == "..." and self.columns:
            columns = [1]
        if match is None or not columns:
            form = '"14, White" or 14b' if self.columns else "14"
            raise RefereeError(f"a move of this game is named as in {form}, not {text[:40]!r}")
        return (int(match[1]) - 1) * 2 + columns[0] - self.first_slot + 1


def numbering_of(transcript: Transcript, replay: Replay) -> Numbering:
    """A game from a set-up keeps the numbers that it was written with."""
    rules = replay.rules
    if rules.book.FORM is not Form.PDN:
        return Numbering()
    slot = rules.first_slot(replay.start)
    first = _first_mover(replay)
    (second,) = (side for side in rules.players if side != first)
    line = transcript.movetext().main
    if transcript.setup() is not None:
        written = [gap.missing for gap in line.gaps if gap.first < 0]
        slot += max(0, sum(written)) // 2 * 2
    return Numbering(slot, (second, first) if slot % 2 else (first, second))


def _first_mover(replay: Replay) -> str:
    rules = replay.rules
    first = None
    if len(replay.moves):
        first = rules.mover(replay.start, replay.moves.written(0, None).move)
    return first or rules.turn(replay.start) or rules.players[0]
