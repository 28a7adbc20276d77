"""Games with hidden facts, which Z3 checks as a whole.

A world is one choice of the hidden facts. A game is legal if some world explains all its lines.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from referee.model.messages import Words
from referee.proof.smt import BOOL, Facts, Theory, all_of, implies
from referee.proof.solver import Solver
from referee.rules.book import NOTHING

SET_UP = "set-up"


class World(NamedTuple):
    """One world that explains the lines, and what all such worlds have in common.

    `final` is Z3's last position in this world, in the form of `Puzzle.facts`, and `winner` a
    player's number. `forced` maps a square to its piece's player, where all worlds agree. `settled`
    is the last state with only the facts on which they all agree, if the game has a use for that.
    """

    equipment: Hashable
    start: Any
    final: Facts = NOTHING
    winner: int | None = None
    forced: Mapping[str, int] | None = None
    is_ending_certain: bool = True
    is_final_certain: bool = True
    settled: Any = None


class PuzzleScript(NamedTuple):
    """A whole game as one question, for a certificate.

    `lines` has each line's Boolean, `last_rules` what each rule asks of the last line, and
    `general_rule` is the puzzle's `RULE`.
    """

    theory: Theory
    lines: Sequence[str]
    last_rules: Mapping[str, str]
    general_rule: str


class Puzzle(ABC):
    """One game as a formula over its hidden facts.

    Assuming the Boolean `lineN` asserts that line N is legal and true. Assuming `set-up` asserts
    what is known before the first line.
    """

    # The rule that a line breaks if it is legal in some world, but in none with the earlier lines.
    RULE: ClassVar[str]

    def __init__(self) -> None:
        self.theory = Theory("QF_BV")
        self.lines: list[str] = []
        self.solver: Solver
        self._rules: list[Mapping[str, str]] = []

    @abstractmethod
    def world(self, explained: int) -> World:
        """Returns a world that explains the first `explained` lines."""

    @abstractmethod
    def facts(self, state: Any) -> Facts:
        """Returns an engine's state as values of the formula's variables."""

    @abstractmethod
    def claim_next_line(self, move: Any) -> str:
        """Returns the claim that this move is legal after the last line. It may add definitions."""

    @abstractmethod
    def describe_unexplained(self, lines: Sequence[Words]) -> Words:
        """Returns the words that no world explains these lines, or the set-up if there are none."""

    def list_distinct_worlds(self) -> Sequence[World]:
        """Returns a world that explains every line, for each look of the last position."""
        return [self.world(len(self.lines))]

    def ruled_out(self) -> dict[str, dict[int, int]]:
        """Returns when each colour became impossible for each unknown piece.

        The result maps the piece's first square, and then a player, to the number of lines after
        which it cannot be theirs. Some world must explain all the lines.
        """
        return {}

    def _add_line(self, rules: Mapping[str, str], *claims: str) -> None:
        """Adds a line. `rules` has what each rule asks of it, in their order of precedence."""
        line = self.theory.add_variable(f"line{len(self.lines) + 1}", BOOL)
        self.theory.require(implies(line, all_of(*rules.values(), *claims)))
        self.lines.append(line)
        self._rules.append(rules)

    def explained(self) -> int:
        """Returns how many lines from the start some world explains, or -1 if no set-up fits."""
        # A solver of its own, so that its models depend on nothing asked before.
        self.solver = Solver(self.theory)
        if self.solver.allows(SET_UP, *self.lines):
            return len(self.lines)
        possible, impossible = -1, len(self.lines)
        while impossible - possible > 1:
            middle = (possible + impossible) // 2
            if self.solver.allows(SET_UP, *self.lines[:middle]):
                possible = middle
            else:
                impossible = middle
        return possible

    def find_certain_fault(self, ply: int) -> str | None:
        """Returns the first rule that this line breaks whatever the hidden facts are, or None."""
        rules = self._rules[ply - 1].items()
        return next((rule for rule, claim in rules if self.solver.find(claim) is None), None)

    def conflict(self, explained: int) -> list[int]:
        """Returns a minimal set of contradictory plies, ending with the first unexplained."""
        *earlier, last = self.lines[: explained + 1]
        is_possible = self.solver.allows(SET_UP, *earlier, last)
        assert not is_possible
        core = self.solver.core()
        needed = self.solver.minimise_core([line for line in earlier if line in core], SET_UP, last)
        return [self.lines.index(line) + 1 for line in [*needed, last]]

    def possible(self, moves: Sequence[Any]) -> list[Any]:
        """Returns those of the moves that some world allows after the last line."""
        known = len(self.theory.lines)
        claims = [self.claim_next_line(move) for move in moves]
        self.solver.add(self.theory.lines[known:])
        allowed = {
            claim: self.solver.find(claim, (), SET_UP, *self.lines) is not None
            for claim in dict.fromkeys(claims)
        }
        return [move for move, claim in zip(moves, claims, strict=True) if allowed[claim]]

    def script(self) -> PuzzleScript:
        return PuzzleScript(self.theory, self.lines, self._rules[-1], self.RULE)
