"""`Rules`, the base of every engine. Code outside a family uses only this."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, Generic, TypeVar

from attrs import astuple, frozen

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


class Rules(ABC, Generic[State, Move]):
    """One game, set up as a transcript's tags say. States are immutable and hashable.

    A move is as it was written, and may leave something open: the route of a capture, the square
    after a throw. An exact move leaves nothing open.

    An engine sets `book`, `players` and `scoring`, and writes the abstract methods. The defaults of
    the others suit a game with one start, and with no dice, draws or FEN.
    """

    book: RuleBook
    players: tuple[str, ...]
    scoring: Scoring
    # The names of the squares, if the game is played on a grid.
    naming: Naming | None = None
    # What the tags settle about the board and the pieces, for the formal statement.
    equipment: Hashable = None
    # True if the transcript leaves out facts, so that only Z3 can judge it.
    has_hidden_facts: bool = False

    @abstractmethod
    def start(self, position: str | None = None) -> State:
        """The usual start, or the state that `position` describes. Raises `Unreadable`."""

    @abstractmethod
    def parse(self, text: str) -> Move:
        """Reads one written move. Raises `Unreadable`."""

    @abstractmethod
    def turn(self, state: State) -> str | None:
        """The player to move. None once the game is over, and while several players may move."""

    @abstractmethod
    def legal_moves(self, state: State) -> Sequence[Move]:
        """Exact moves, one for each distinct result; none once the game is over."""

    @abstractmethod
    def successors(self, state: State, move: Move) -> Sequence[tuple[Move, State]]:
        """Each exact move that `move` can mean, with the state after it; none if it is illegal.

        The likeliest comes first.
        """

    @abstractmethod
    def foul(self, state: State, move: Move) -> Foul:
        """Why a move has no successor."""

    @abstractmethod
    def ending(self, state: State) -> Ending | None:
        """The win or deadlock in this state, after which no move is legal."""

    @abstractmethod
    def position(self, state: State) -> str:
        """The whole state, so that `start(position(state)) == state`."""

    def starts(self, position: str | None = None) -> Sequence[State]:
        """Every state that the game may start from, with `start` first."""
        return [self.start(position)]

    def spell(self, state: State, move: Move) -> str:
        """An exact move, as `parse` reads it."""
        return str(move)

    def mover(self, state: State, move: Move) -> str | None:
        """Who is taken to have made this move, legal or not."""
        return self.turn(state)

    def throw(self, move: Move) -> tuple[int, ...]:
        """The dice that the move uses."""
        return ()

    def spelled_moves(self, state: State) -> list[str]:
        """`legal_moves`, each one spelled."""
        return [self.spell(state, move) for move in self.legal_moves(state)]

    def play_spelled(self, state: State, text: str) -> State | None:
        """A short cut to the state after one of `spelled_moves`. None means: use `successors`."""
        return None

    def is_exact(self, move: Move, meaning: Move) -> bool:
        """Does the written `move` spell all of `meaning`, and so rule out its other meanings?"""
        return True

    def first_draw(self, state: State) -> Ending | None:
        """The first draw that arose on the way to this state."""
        return None

    def draw_tests(self, state: State) -> Sequence[DrawTest]:
        """How near this state is to each draw rule that applies to it."""
        return ()

    def placement(self, state: State) -> str:
        """Where the pieces stand, as a finding shows it."""
        return self.position(state)

    def diagram(self, state: State) -> Diagram | None:
        """What a FEN would say; None in a game that has no FEN."""
        return None

    def carried_out(self, state: State, move: Move, reply: Move | None) -> Sequence[State]:
        """The states after an illegal move, if the pieces are simply moved as it says.

        With a `reply`, only those in which that is the opponent's move. There are none in a game
        that lets no illegal move stand.
        """
        return ()

    def tags(self) -> Mapping[str, str]:
        """The tags that a transcript needs, besides the game's name, to get these same rules."""
        return {}

    def in_notation(self, is_algebraic: bool) -> "Rules[State, Move]":
        """The same rules with the squares lettered or numbered, if the game can be written so."""
        return self

    def first_slot(self, state: State) -> int:
        """1 if a score sheet that starts from this state begins in its second column, else 0."""
        return 0

    def perft(self, state: State, depth: int) -> int:
        """The number of sequences of `depth` legal moves from this state."""
        moves = self.legal_moves(state)
        if depth <= 1:
            return len(moves) if depth else 1
        return sum(self.perft(self.successors(state, move)[0][1], depth - 1) for move in moves)

    def digest(self, states: Sequence[Any]) -> int:
        """A 62-bit hash of the game's moves, which does not depend on the players' names.

        `states` has the first state, the last, and those between that were not skimmed.
        """
        values = repr([astuple(state) for state in states])
        return int.from_bytes(blake2b(values.encode(), digest_size=8).digest()) >> 2


AnyRules = Rules[Any, Any]
OwnRules = TypeVar("OwnRules", bound=AnyRules, contravariant=True)
