"""What the replay takes, a sequence of written moves, and what it gives back."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from attrs import frozen

from referee.games.protocol import AnyRules, Ending, Foul
from referee.model.errors import Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Words
from referee.model.verdict import Proof


@frozen
class Ply:
    """One written move, in its position. `after` and `exact` are None if it is refused."""

    number: int
    offset: int
    text: str
    player: str | None
    move: Any
    before: Any
    after: Any = None
    exact: Any = None
    # How many written moves it spans: some programs write each jump as one.
    width: int = 1


@frozen
class Objection:
    """A finding, before it has a line, a source or a proof."""

    severity: Severity
    rule: str
    message: Words
    ply: Ply | None = None
    offset: int = -1
    tag: str = ""
    ply_number: int | None = None
    legal: tuple[str, ...] = ()
    clause: str = ""
    legal_under: tuple[str, ...] = ()
    proof: Proof | None = None
    # The offsets of lines that contradict each other.
    conflict: tuple[int, ...] = ()
    # The text at `offset` cannot be read, but stands for one move.
    is_garbled_move: bool = False
    # The fault of a tag that was passed over, which is allowed only if the user named the game.
    broken_tag: Unreadable | None = None

    @property
    def needs_proof(self) -> bool:
        """Is this a ruling on one move, or on the result, which Z3 has yet to check?"""
        is_ruling = self.severity is Severity.VIOLATION or self.rule == "sideways-exception"
        return is_ruling and self.proof is None

    @classmethod
    def to_foul(cls, foul: Foul, ply: Ply) -> "Objection":
        return cls(
            Severity.VIOLATION, foul.rule, foul.message, ply, legal=foul.legal, clause=foul.clause
        )


def require_sound_tags(remarks: Sequence[Objection]) -> None:
    """Raises `Unreadable` if one of the remarks passes over a broken tag."""
    for remark in remarks:
        if remark.broken_tag is not None:
            raise remark.broken_tag.with_traceback(None)


# Moves played without a closer look: the plies and the state before them, their `MoveSequence`,
# and where in it they start and stop.
Skim = tuple[int, Any, Any, int, int]


class Replay(NamedTuple):
    """`fault` is what stopped it, at the written move `reached`.

    `history` has every accepted ply only if that was asked for; else `skims` has the rest.
    Where facts are hidden,
    `is_final_certain` says whether every world that explains the game ends in `final`.
    """

    rules: AnyRules
    moves: "MoveSequence"
    start: Any
    final: Any
    plies: int
    reached: int
    end: Ending | None
    digest: int
    fault: Objection | None = None
    remarks: tuple[Objection, ...] = ()
    history: tuple[Ply, ...] = ()
    variation_plies: tuple[Ply, ...] = ()
    skims: tuple[Skim, ...] = ()
    forced_colours: Mapping[str, str] | None = None
    is_final_certain: bool = True

    @property
    def end_ply(self) -> int:
        return self.plies if self.end is None or self.end.ply is None else self.end.ply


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

    def set_ups(self) -> Sequence[int]:
        """The indexes of the moves before which a set-up replaces the position."""

    def set_up(self, index: int, plies: int, before: Any) -> tuple[Any, Sequence[Objection]]:
        """The state that is set up there, after so many plies led to `before`, and the remarks."""

    def excused(self, fault: Objection, index: int) -> Objection:
        """The fault itself or, if missing plies can explain it, the error that says so."""


class Interpretation(NamedTuple):
    """One way to take a transcript: the rules, the start and the moves."""

    rules: AnyRules
    start: Any
    moves: MoveSequence
    remarks: tuple[Objection, ...] = ()
