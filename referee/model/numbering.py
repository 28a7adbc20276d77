"""Places in a game as people count them: "move 14, White", as on the score sheet."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import TypeVar, cast

from attrs import evolve, frozen

from referee.model.messages import Message, Moment, Series, Words, side_name
from referee.model.patterns import pattern

Part = TypeVar("Part")
_PLACE = pattern(r"(?:move )?(\d{1,5})(\.\.\.|[ ,.]*(?:[a-z]+)?)")


@frozen
class Numbering:
    """Converts between plies, counted from 1, and the move numbers of a score sheet.

    A slot is a box on the sheet, two to a move number, counted from 0 at move 1. `columns` are the
    sides in the sheet's order; a move list has none, and numbers its lines. `restarts` has the ply
    and the slot of each move that is not in the next one, as after a set-up or a pass.
    """

    first_slot: int = 0
    columns: tuple[str, ...] = ()
    restarts: tuple[tuple[int, int], ...] = ()

    def slot(self, ply: int) -> int:
        """Returns the slot on the score sheet of a ply."""
        count = bisect_left(self.restarts, (ply + 1,))
        first, slot = self.restarts[count - 1] if count else (1, self.first_slot)
        return slot + ply - first

    def move_number(self, ply: int) -> int:
        return self.slot(ply) // 2 + 1 if self.columns else self.slot(ply) + 1

    def move_numbers(self, plies: int) -> list[int]:
        """Returns the move number of each ply from 1 to `plies`."""
        if self.restarts or not self.columns:
            return [self.move_number(ply) for ply in range(1, plies + 1)]
        return [slot // 2 + 1 for slot in range(self.first_slot, self.first_slot + plies)]

    def column(self, ply: int) -> int:
        return self.slot(ply) % 2 if self.columns else 0

    def place(self, ply: int, player: str | None = None) -> Words:
        """Returns the words for a ply's place. `player` is who made it, if that is known."""
        if self.columns:
            side = side_name(player or self.columns[self.column(ply)])
            return name_place(self.move_number(ply), side)
        return name_place(self.move_number(ply), player)

    def after(self, plies: int) -> Words:
        """Returns the words for the point after so many plies, as in "after move 14, White"."""
        if plies == 0:
            return Message("at the start")
        # Not "after {place}": Russian must decline "move", and cannot do so inside a placeholder.
        number = self.move_number(plies)
        if not self.columns:
            return Message("after move {number}", number=number)
        side = side_name(self.columns[self.column(plies)])
        return Message("after move {number}, {player}", number=number, player=side)

    def placed(self, words: Part) -> Part:
        """Returns the same words, with each `Moment` in them as this sheet numbers it."""
        if isinstance(words, Moment):
            return cast(Part, self.after(words.plies))
        if isinstance(words, Series):
            return cast(Part, evolve(words, parts=tuple(map(self.placed, words.parts))))
        if isinstance(words, Message):
            arguments = {name: self.placed(value) for name, value in words.arguments}
            return cast(Part, Message(words.template, **arguments))
        return words

    def ply_of(self, text: str) -> int:
        """Returns the ply that `14, White`, `14w` or `14...` names. Raises `ValueError`."""
        match = _PLACE.fullmatch(" ".join(text.lower().split()))
        word = "" if match is None else match[2].strip(" ,.")
        columns = [at for at, side in enumerate(self.columns) if word and side.startswith(word)]
        if match is not None and match[2] == "..." and self.columns:
            columns = [1]
        if match is not None and not (self.columns or word or self.restarts):
            return int(match[1])
        if match is None or not (columns if self.columns else not word):
            form = '"14, White" or 14b' if self.columns else "14"
            raise ValueError(f"a move of this game is named as in {form}, not {text[:40]!r}")
        row = int(match[1]) - 1
        plies = list(self._plies_in(2 * row + columns[0] if columns else row))
        if not plies:
            raise ValueError(f"the score sheet has no move {text[:40]}")
        return plies[-1]

    def _plies_in(self, wanted: int) -> Iterator[int]:
        for first, slot in ((1, self.first_slot), *self.restarts):
            if wanted >= slot and self.slot(first + wanted - slot) == wanted:
                yield first + wanted - slot


def name_place(number: int, player: Words | str | None) -> Words:
    """Returns the words for a move's place, such as "move 14, White"."""
    if player is None:
        return Message("move {number}", number=number)
    return Message("move {number}, {player}", number=number, player=player)


def has_moment(words: object) -> bool:
    """Returns whether the words contain a `Moment`, which `Numbering.placed` would replace."""
    if isinstance(words, Message):
        return any(map(has_moment, dict(words.arguments).values()))
    if isinstance(words, Series):
        return any(map(has_moment, words.parts))
    return isinstance(words, Moment)
