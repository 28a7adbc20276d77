"""What `solve` finds. The keys of `to_dict` are those of `--format jsonl`."""

from collections.abc import Mapping, Sequence
from typing import Final

from attrs import field, frozen

from referee.model.json_values import JsonValue
from referee.model.messages import Message, Words, side_name
from referee.model.verdict import Outcome

SOLVE_SECONDS: Final = 60.0


@frozen(kw_only=True)
class Solution(JsonValue):
    """Who wins from a position, or with what odds. Unless it is `exact`, no `winner` is no answer.

    `winner` wins by force, draw rules aside, and `line` plays that out. `draw` is the first draw
    that a rule gives in the game, up to the end of that line.

    A race has `odds` by player, and the chance that `nobody` wins. Each is within `error` of the
    truth: for certain, or at 95% confidence if some games were `simulated`.
    """

    exact: bool
    words: Words = field(eq=False, repr=False)
    reason: str = field(init=False)
    game: str = ""
    options: Mapping[str, str] = field(factory=dict, hash=False)
    position: str | None = None
    winner: str | None = None
    line: tuple[str, ...] = ()
    draw: Outcome | None = None
    odds: Mapping[str, float] | None = field(default=None, hash=False)
    nobody: float | None = None
    error: float | None = None
    simulated: int | None = None

    JSON_KEYS = """
        game, options, position, winner, exact, line, draw, odds, nobody, error, simulated,
        words as reason
    """

    @reason.default
    def _in_english(self) -> str:
        return str(self.words)


def forced_win(side: str, line: Sequence[str]) -> Solution:
    """Returns the solution in which this side wins by force, along this line."""
    words = Message("{side} wins by force.", side=side_name(side))
    return Solution(exact=True, winner=side, line=tuple(line), words=words)


def cannot_tell(why: Words) -> Solution:
    """Returns the inexact solution that says why the position could not be solved."""
    return Solution(exact=False, words=Message("Cannot tell: {why}.", why=why))


def merge_solutions(solutions: Sequence[Solution]) -> Solution:
    """Returns the solution on which all the possible starts agree, or else an inexact one."""
    first = solutions[0]
    for solution in solutions:
        if not solution.exact:
            return solution
    if any(solution.winner != first.winner for solution in solutions):
        return cannot_tell(Message("it depends on how the game starts, so give a whole position"))
    return first
