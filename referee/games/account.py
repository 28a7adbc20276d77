"""What a replay gives back: its plies, and all that it has to object to."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import frozen

from referee.games.protocol import AnyRules, Ending, Foul
from referee.model.kinds import Severity
from referee.model.messages import Words
from referee.model.verdict import Proof

if TYPE_CHECKING:
    from referee.games.sequence import MoveSequence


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
