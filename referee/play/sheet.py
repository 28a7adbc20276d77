"""A score sheet that is being copied: a game in which an illegal move may be kept as played."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from referee.games.protocol import AnyRules
from referee.model.errors import IllegalMove, Unreadable, UnreadableMove
from referee.model.kinds import Form
from referee.model.numbering import Numbering
from referee.notation.header import Header
from referee.play.game import Game
from referee.play.in_play import GameInPlay
from referee.play.texts import plain_transcript


class EnteredMove(NamedTuple):
    move: str
    is_foul: bool = False


class ScoreSheet:
    """After a foul it follows the pieces as they were moved, and leaves the remedy to a ruling.

    If the foul cannot be carried out, the moves after it are written down unchecked. `game` ends
    before the first foul. `last_move` is the state before the last move followed, and that move.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.in_play: GameInPlay = game._in_play
        self.entries: list[EnteredMove] = []
        self.is_followed = True
        self.last_move: tuple[Any, str] | None = None

    @property
    def rules(self) -> AnyRules:
        return self.in_play.rules

    @property
    def numbering(self) -> Numbering:
        rules = self.rules
        if rules.book.FORM is not Form.PDN:
            return Numbering()
        start, _ = self.game._in_play.branches[-1][0]
        first, slot = rules.turn(start), rules.first_slot(start)
        if first is None and self.entries:
            first = rules.mover(start, rules.parse(self.entries[0].move))
        sides = sorted(rules.players, key=lambda side: side != first)
        return Numbering(slot, tuple(reversed(sides) if slot else sides))

    def write(self, move: str) -> None:
        """Raises as `Game.push` does, and then changes nothing."""
        try:
            if self.is_followed:
                before = self.in_play.state()
                self.in_play.push(move)
                move = self.in_play.moves[-1]
                self.last_move = before, move
            else:
                self.rules.parse(move)
        except Unreadable as error:
            raise UnreadableMove(error.message) from None
        self.entries.append(EnteredMove(move))

    def copy_out(self, moves: Sequence[str]) -> None:
        """Writes them all, and keeps the illegal ones."""
        for move in moves:
            try:
                self.write(move)
            except IllegalMove:
                self._keep(move)

    def rows(self) -> list[tuple[int, list[EnteredMove | None]]]:
        """Each move number with its entries. None fills the first column if Black begins."""
        numbering = self.numbering
        numbered = groupby(enumerate(self.entries, 1), lambda e: numbering.move_number(e[0]))
        rows: list[tuple[int, list[EnteredMove | None]]] = [
            (number, [entry for _, entry in entries]) for number, entries in numbered
        ]
        if rows and numbering.column(1):
            rows[0][1].insert(0, None)
        return rows

    def transcript(self) -> str:
        """With the fouls, and with the result as it was entered, even if that is wrong."""
        legal, result = self.game.transcript(), self.game._in_play.tags.get("Result")
        if result is None and not any(entry.is_foul for entry in self.entries):
            return legal
        tags = Header(legal).tags | ({} if result is None else {"Result": result})
        lines = [entry.move for entry in self.entries]
        if self.numbering.columns:
            lines = [*(_numbered(*row) for row in self.rows()), "*"]
        return plain_transcript(tags, lines) + "\n"

    def _keep(self, move: str) -> None:
        before = self.in_play.state()
        after = (
            () if before is None else self.rules.carried_out(before, self.rules.parse(move), None)
        )
        self.entries.append(EnteredMove(move, is_foul=True))
        self.last_move = before, move
        if after and self.rules.ending(before) is None:
            self.in_play = GameInPlay(self.rules, self.in_play.tags, after)
        else:
            self.is_followed = False


def _numbered(number: int, entries: list[EnteredMove | None]) -> str:
    dots = "..." if entries[0] is None else "."
    return " ".join([f"{number}{dots}", *(entry.move for entry in entries if entry)])
