"""What every engine offers, and what a replay gives back."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from attrs import Factory, define, frozen

from referee.model.verdict import Proof
from referee.rules.book import RuleBook

State = TypeVar("State")
Event_contra = TypeVar("Event_contra", contravariant=True)


class Foul(Exception):
    """A move breaks `rule`. `clause` is the entry of the rule book to cite, if another."""

    def __init__(
        self, rule: str, message: str, legal: Sequence[str] = (), clause: str = ""
    ) -> None:
        super().__init__(message)
        self.rule = rule
        self.message = message
        self.legal = tuple(legal)
        self.clause = clause or rule


@frozen
class End:
    kind: str
    winner: str | None
    rule: str
    needs_claim: bool = False
    detail: str = ""


class Game(Protocol[State, Event_contra]):
    """One game, set up as a transcript's tags say. States are never changed in place."""

    book: RuleBook

    def play(self, state: State, event: Event_contra) -> State:
        """The state after the event, or raise `Foul`."""

    def end(self, state: State) -> End | None: ...

    def mover(self, state: State) -> str | None: ...

    def position(self, state: State) -> str: ...

    def legal(self, state: State) -> list[str]:
        """Everything that the mover could write next."""


AnyGame = Game[Any, Any]


@define
class Ply:
    """One move of the transcript, in its position. `after` is None if it was refused."""

    number: int
    offset: int
    text: str
    player: str | None
    event: Any
    before: Any
    after: Any = None
    spelled: str = ""
    # How many written moves it spans: some programs write each jump as one.
    width: int = 1


@define
class Objection:
    """A finding, before it has a line, a source or a proof."""

    severity: str
    rule: str
    message: str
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

    @classmethod
    def to_foul(cls, foul: Foul, ply: Ply) -> "Objection":
        return cls("violation", foul.rule, foul.message, ply, legal=foul.legal, clause=foul.clause)


@define
class Replay:
    """`fault` is what stopped it. `history` has every accepted ply only if that was asked for."""

    game: AnyGame
    start: Any
    final: Any
    plies: int
    fault: Objection | None = None
    end: End | None = None
    end_ply: int = 0
    digest: int = 0
    remarks: list[Objection] = Factory(list)
    history: list[Ply] = Factory(list)
    variation_plies: list[Ply] = Factory(list)
    forced_colours: dict[str, str] | None = None
