"""The `Rules` protocol, which every engine implements. Code outside a family uses only this."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from attrs import frozen

from referee.games.scoring import Scoring
from referee.model.kinds import OutcomeKind
from referee.model.messages import Words
from referee.rules.book import RuleBook
from referee.rules.geometry import Naming

State = TypeVar("State")
Move = TypeVar("Move")
# White's pieces, Black's and the kings, as masks of cells, and 0 or 1 for the side to move.
Diagram = tuple[int, int, int, int]


class Foul(Exception):
    """A move breaks `rule`. `legal` has the moves that could have been played instead.

    `clause` is the entry of the rule book to cite, if that is not `rule` itself.
    """

    def __init__(
        self, rule: str, message: Words, legal: Sequence[str] = (), clause: str = ""
    ) -> None:
        super().__init__(rule, message)
        self.rule = rule
        self.message = message
        self.legal = tuple(legal)
        self.clause = clause or rule


@frozen
class Ending:
    """A win, a draw or a deadlock. `ply` is set for a draw, which play may have gone past.

    A draw `is_open` if a forced win would cancel it, and the search cannot tell whether there is
    one. Such a draw also `needs_claim`, so that it never takes effect by itself.
    """

    kind: OutcomeKind
    winner: str | None
    rule: str
    detail: Words
    needs_claim: bool = False
    ply: int | None = None
    is_open: bool = False


@frozen
class DrawTest:
    """How near a position is to one draw rule: its count stands at `value` of `needed`.

    `plies` are where the count began, or where the position occurred. A count that has run out is
    no draw while the stronger side has a `winning_line`. It `is_open`, and not met, if the search
    cannot tell whether there is one.
    """

    rule: str
    is_met: bool
    value: int
    needed: int
    plies: tuple[int, ...]
    words: Words
    needs_claim: bool
    winning_line: tuple[str, ...] = ()
    is_open: bool = False

    @property
    def has_run_out(self) -> bool:
        return self.is_met or self.is_open or bool(self.winning_line)


class Rules(Protocol[State, Move]):
    """One game, set up as a transcript's tags say. States are immutable and hashable.

    A move is as it was written, and may leave something open: the route of a capture, the square
    after a throw. An exact move leaves nothing open.
    """

    @property
    def book(self) -> RuleBook: ...

    @property
    def players(self) -> tuple[str, ...]: ...

    @property
    def naming(self) -> Naming | None:
        """The names of the squares, if the game is played on a grid."""

    @property
    def scoring(self) -> Scoring: ...

    @property
    def equipment(self) -> Hashable:
        """What the tags settle about the board and the pieces, for the formal statement."""

    @property
    def has_hidden_facts(self) -> bool:
        """True if the transcript leaves out facts, so that only Z3 can judge it."""

    def start(self, position: str | None = None) -> State:
        """The usual start, or the state that `position` describes. Raises `Unreadable`."""

    def starts(self, position: str | None = None) -> Sequence[State]:
        """Every state that the game may start from, with `start` first."""

    def parse(self, text: str) -> Move:
        """Reads one written move. Raises `Unreadable`."""

    def spell(self, state: State, move: Move) -> str:
        """An exact move, as `parse` reads it."""

    def turn(self, state: State) -> str | None:
        """The player to move. None once the game is over, and while several players may move."""

    def mover(self, state: State, move: Move) -> str | None:
        """Who is taken to have made this move, legal or not."""

    def throw(self, move: Move) -> tuple[int, ...]:
        """The dice that the move uses."""

    def legal_moves(self, state: State) -> Sequence[Move]:
        """Exact moves, one for each distinct result; none once the game is over."""

    def spelled_moves(self, state: State) -> list[str]:
        """`legal_moves`, each one spelled."""

    def play_spelled(self, state: State, text: str) -> State | None:
        """A short cut to the state after one of `spelled_moves`. None means: use `successors`."""

    def successors(self, state: State, move: Move) -> Sequence[tuple[Move, State]]:
        """Each exact move that `move` can mean, with the state after it; none if it is illegal.

        The likeliest comes first.
        """

    def is_exact(self, move: Move, meaning: Move) -> bool:
        """Does the written `move` spell all of `meaning`, and so rule out its other meanings?"""

    def foul(self, state: State, move: Move) -> Foul:
        """Why a move has no successor."""

    def ending(self, state: State) -> Ending | None:
        """The win or deadlock in this state, after which no move is legal."""

    def first_draw(self, state: State) -> Ending | None:
        """The first draw that arose on the way to this state."""

    def draw_tests(self, state: State) -> Sequence[DrawTest]:
        """How near this state is to each draw rule that applies to it."""

    def placement(self, state: State) -> str:
        """Where the pieces stand, as a finding shows it."""

    def diagram(self, state: State) -> Diagram | None:
        """What a FEN would say; None in a game that has no FEN."""

    def position(self, state: State) -> str:
        """The whole state, so that `start(position(state)) == state`."""

    def carried_out(self, state: State, move: Move, reply: Move | None) -> Sequence[State]:
        """The states after an illegal move, if the pieces are simply moved as it says.

        With a `reply`, only those in which that is the opponent's move.
        """

    def tags(self) -> Mapping[str, str]:
        """The tags that a transcript needs, besides the game's name, to get these same rules."""

    def in_notation(self, is_algebraic: bool) -> "Rules[State, Move]":
        """The same rules with the squares lettered or numbered, if the game can be written so."""

    def first_slot(self, state: State) -> int:
        """1 if a score sheet that starts from this state begins in its second column, else 0."""

    def perft(self, state: State, depth: int) -> int:
        """The number of sequences of `depth` legal moves from this state."""

    def digest(self, states: Sequence[State]) -> int:
        """A 62-bit hash of the game's moves, which does not depend on the players' names.

        `states` has the first state, the last, and those between that were not skimmed.
        """


AnyRules = Rules[Any, Any]
OwnRules = TypeVar("OwnRules", bound=AnyRules, contravariant=True)
