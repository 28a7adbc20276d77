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
    """The error for a move that breaks `rule`. `legal` has the moves that could have been played.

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
    """The engine of one game, set up as a transcript's tags say. Its states are immutable.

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
        """Returns the usual start, or the state that `position` describes. Raises `Unreadable`."""

    @abstractmethod
    def parse(self, text: str) -> Move:
        """Reads one written move. Raises `Unreadable`."""

    @abstractmethod
    def turn(self, state: State) -> str | None:
        """Returns the player to move, or None if the game is over or several players may move."""

    @abstractmethod
    def legal_moves(self, state: State) -> Sequence[Move]:
        """Returns one exact move for each distinct result, or none once the game is over."""

    @abstractmethod
    def successors(self, state: State, move: Move) -> Sequence[tuple[Move, State]]:
        """Returns each exact move that `move` can mean, with the state after it.

        The likeliest comes first. An illegal move has none.
        """

    @abstractmethod
    def foul(self, state: State, move: Move) -> Foul:
        """Returns the rule that an illegal move breaks, and why."""

    @abstractmethod
    def ending(self, state: State) -> Ending | None:
        """Returns the win or deadlock in this state, after which no move is legal, or None."""

    @abstractmethod
    def position(self, state: State) -> str:
        """Writes the whole state as text, so that `start(position(state)) == state`."""

    def starts(self, position: str | None = None) -> Sequence[State]:
        """Returns every state that the game may start from, with `start` first."""
        return [self.start(position)]

    def spell(self, state: State, move: Move) -> str:
        """Writes an exact move as text that `parse` reads."""
        return str(move)

    def mover(self, state: State, move: Move) -> str | None:
        """Returns the player who is taken to have made this move, legal or not."""
        return self.turn(state)

    def throw(self, move: Move) -> tuple[int, ...]:
        """Returns the dice that the move uses."""
        return ()

    def spelled_moves(self, state: State) -> list[str]:
        """Returns the legal moves as text."""
        return [self.spell(state, move) for move in self.legal_moves(state)]

    def play_spelled(self, state: State, text: str) -> State | None:
        """Plays one of `spelled_moves` by a short cut. Returns None if the engine has none."""
        return None

    def is_exact(self, move: Move, meaning: Move) -> bool:
        """Returns whether the written `move` spells all of `meaning`, and rules out any other."""
        return True

    def first_draw(self, state: State) -> Ending | None:
        """Returns the first draw that arose on the way to this state."""
        return None

    def draw_tests(self, state: State) -> Sequence[DrawTest]:
        """Returns how near this state is to each draw rule that applies to it."""
        return ()

    def placement(self, state: State) -> str:
        """Writes where the pieces stand, as a finding shows it."""
        return self.position(state)

    def diagram(self, state: State) -> Diagram | None:
        """Returns the pieces and the turn as masks, or None in a game that has no FEN."""
        return None

    def carried_out(self, state: State, move: Move, reply: Move | None) -> Sequence[State]:
        """Returns the states after an illegal move, if the pieces are simply moved as it says.

        With a `reply`, only those in which that is the opponent's move. There are none in a game
        that lets no illegal move stand.
        """
        return ()

    def tags(self) -> Mapping[str, str]:
        """Returns the tags, besides the game's name, that a transcript needs for these rules."""
        return {}

    def in_notation(self, is_algebraic: bool) -> "Rules[State, Move]":
        """Returns these rules with the squares lettered or numbered, if the game has both."""
        return self

    def first_slot(self, state: State) -> int:
        """Returns the column, 0 or 1, in which a score sheet from this state begins."""
        return 0

    def perft(self, state: State, depth: int) -> int:
        """Returns the number of sequences of `depth` legal moves from this state."""
        moves = self.legal_moves(state)
        if depth <= 1:
            return len(moves) if depth else 1
        return sum(self.perft(self.successors(state, move)[0][1], depth - 1) for move in moves)

    def digest(self, states: Sequence[Any]) -> int:
        """Returns a 62-bit hash of the game's moves, which does not depend on the players' names.

        `states` has the first state, the last, and those between that were not skimmed.
        """
        values = repr([astuple(state) for state in states])
        return int.from_bytes(blake2b(values.encode(), digest_size=8).digest()) >> 2


AnyRules = Rules[Any, Any]
OwnRules = TypeVar("OwnRules", bound=AnyRules, contravariant=True)
