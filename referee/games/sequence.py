"""A transcript's moves as the replay takes them, whichever way they were written."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from referee.games.account import Objection, Ply
from referee.games.protocol import AnyRules


class WrittenMove(NamedTuple):
    """`width` is how many of the sequence's moves it spans."""

    move: Any
    text: str
    offset: int
    width: int = 1


class MoveSequence(Protocol):
    """The main line or a variation."""

    def __len__(self) -> int: ...

    def written(self, index: int, state: Any) -> WrittenMove:
        """The move at `index`. Its width may depend on the state, which is None if unknown."""

    def skim(self, state: Any, index: int, stop: int) -> tuple[Any, int]:
        """An accelerator: plays on while each move is legal, has one meaning and needs no remark.

        Gives the state and the index reached. It may always stop at once.
        """

    def retrace(self, state: Any, index: int, stop: int) -> list[Any]:
        """The state after each move of a stretch that `skim` has played."""

    def remarks(self, ply: Ply, meanings: Sequence[Any]) -> Sequence[Objection]:
        """What is worth saying of an accepted ply, whose move could be any of `meanings`."""

    def variations(self) -> Mapping[int, Sequence["MoveSequence"]]:
        """Each variation, under the index of the move that it replaces."""

    def goes_on_from(self, state: Any) -> Objection | None:
        """A note, if this variation follows the move played in `state` and does not replace it."""

    def setups(self) -> Sequence[int]:
        """The indexes of the moves before which a set-up replaces the position."""

    def set_up(self, index: int, plies: int, before: Any) -> tuple[Any, Sequence[Objection]]:
        """The state that is set up there, after so many plies led to `before`, and the remarks."""

    def excused(self, fault: Objection, index: int) -> Objection:
        """The fault itself or, if missing plies can explain it, the error that says so."""


class Setup(NamedTuple):
    """One way to read a transcript. A family's `setups` gives them, the likeliest first."""

    rules: AnyRules
    start: Any
    moves: MoveSequence
    remarks: tuple[Objection, ...] = ()
