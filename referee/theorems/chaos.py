"""The theorem about the engine of Chaos: it names the statement's rule for every sideways step.

This engine is plain Python that builds lists and messages as it goes. So it is not interpreted:
Python itself runs it on symbolic masks, once for each way that its tests can go.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial, partialmethod
from itertools import product
from traceback import extract_tb
from typing import Any, Final

from referee.games.chaos.book import Action, Book, Table
from referee.games.chaos.engine import Chaos
from referee.games.chaos.paths import Paths
from referee.games.protocol import Foul
from referee.games.turns import Turns
from referee.model.deadline import check_time
from referee.proof.chaos.statement import statement
from referee.proof.smt import NOWHERE, Facts, all_of, any_of, first_of, not_
from referee.proof.survey import has_squares
from referee.theorems.circuit import TRUE
from referee.theorems.theorem import Lemma, Question, Theorem, copy_statement
from referee.theorems.values import Algebra, NotUnderstood, Operator, Symbolic

_NAMES: Final = ("ann", "bob", "cat", "dan")
# The options on which a sideways step depends.
_OPTIONS: Final = ("sideways", "diagonal-step")
# `Chaos.play` and its caller test these before they look at the move.
_EARLIER_RULES: Final = ("game-over", "wrong-turn")
_LEGAL, _RAISES = "legal", "raises"


def theorems(book: Book) -> Iterator[Theorem]:
    """Yields the theorem for each choice of the options that bear on a sideways step."""
    for values in product(*(book.options[key].values for key in _OPTIONS)):
        chosen = dict(zip(_OPTIONS, values, strict=True))
        options = ", ".join(f"{key}={value}" for key, value in chosen.items())
        reading = book.with_options(chosen)
        yield Theorem(
            "The engine names the statement's rule for every sideways step",
            reading,
            f"every seat and table with no piece to reclaim, with {options}",
            partial(_ask_each_seat, reading),
        )


def _ask_each_seat(book: Book) -> Iterator[Question]:
    for players in range(book.fewest, book.most + 1):
        rules = Chaos(book, {"Players": ", ".join(_NAMES[:players])})
        for player in range(players):
            yield _ask_sideways_step(book, rules, player)


def _ask_sideways_step(book: Book, rules: Chaos, player: int) -> Question:
    """Asks whether the engine names the first rule that the statement finds broken, or none."""
    formal = statement(book, rules.equipment).moves(Action(player, "move", (0, 0)))
    theory, renamed, algebra = copy_statement(formal, {"duties": NOWHERE})
    theory.require(renamed(all_of(*formal.requirements, "line.on-board", "line.is-level")))
    says = defaultdict(lambda: "false", _run_engine(rules, player, algebra))
    broken = (
        (not_(renamed(holds)), says[rule])
        for rule, holds in formal.rules.items()
        if rule not in _EARLIER_RULES
    )
    agrees = first_of(broken, says[_LEGAL])
    colours = [f"colour{seat}" for seat in range(len(rules.seats))]
    naming = rules.naming
    # A transcript can give only a table where the colours have equally many pieces.
    sizes = [
        all_of(*(has_squares(pieces, colour, naming) for colour in colours))
        for pieces in range(book.pieces[0], book.pieces[1] + 1)
    ]
    wishes = [renamed(formal.rules["game-over"]), sizes[0], any_of(*sizes)]
    instances = [says[_LEGAL], says["no-sideways"]]
    return Question(
        theory, [Lemma(agrees)], instances, wishes, partial(_write_games, rules, player)
    )


def _run_engine(rules: Chaos, player: int, algebra: Algebra) -> dict[str, str]:
    """Runs the engine on each move along a line. Returns the claim that it gives each ruling."""
    naming, depths, runs = rules.naming, rules.seats[player].depths, _Runs(algebra)
    masks: Any = tuple(
        _Mask(runs, algebra.variable(f"colour{seat}", depths)) for seat in range(len(rules.seats))
    )
    table = Table(masks, Turns(player, (0,) * len(masks)))
    starts, ends = (algebra.cell(name, depths).cases for name in ("from", "to"))

    def rule_on(paths: Paths, start: int, end: int) -> str:
        move = Action(player, "move", (naming.codes[start], naming.codes[end]))
        try:
            rules.check_move(table, move, [start, end], paths, 0)
        except Foul as foul:
            return foul.rule
        except (ArithmeticError, LookupError, StopIteration, ValueError):
            return _RAISES
        return _LEGAL

    every_paths = list(runs.run_each_way(partial(rules.paths, table, player)))
    found: dict[str, int] = defaultdict(int)
    for (paths, assumed), (start, depth) in product(every_paths, depths.items()):
        # Most ends get the same ruling after the same tests, and so can share its gates.
        alike = defaultdict(list)
        for end in (cell for cell in depths if depths[cell] == depth and cell != start):
            for ruling, wires in runs.run_each_way(partial(rule_on, paths, start, end)):
                alike[ruling, algebra.every([*assumed, *wires])].append(ends[end])
        for (ruling, tests), reached in alike.items():
            holds = algebra.every([starts[start], algebra.some(reached), tests])
            found[ruling] = algebra.either(found[ruling], holds)
    return {ruling: algebra.claim(wire) for ruling, wire in found.items()}


def _write_games(rules: Chaos, player: int, found: Facts) -> Iterator[str]:
    colours = tuple(found[f"colour{seat}"] for seat in range(len(rules.seats)))
    table = Table(colours, Turns(player, (0,) * len(colours)))
    path = (rules.naming.codes[found[end].bit_length() - 1] for end in ("from", "to"))
    tags = {
        "Players": ", ".join(rules.players),
        "Pieces": colours[0].bit_count(),
        "Position": "; ".join(rules.write_position(table)),
    }
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    yield f"{header}\n{rules.spell(table, Action(player, 'move', tuple(path)))}"


class _Runs:
    """Runs a function again and again, until each of its symbolic tests has gone both ways."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.apply = cache(algebra.apply)
        self._assumed: list[int] = []
        self._due: list[list[int]] = []

    def run_each_way(self, function: Callable[[], Any]) -> Iterator[tuple[Any, list[int]]]:
        """Yields the result of each run, with the wires that it took to be true."""
        self._due = [[]]
        while self._due:
            self._assumed = self._due.pop()
            try:
                result = function()
            except (TypeError, AttributeError) as error:
                place = extract_tb(error.__traceback__)[-1]
                raise NotUnderstood(f"{place.name}, line {place.lineno}: {error}") from None
            yield result, self._assumed

    def decide(self, wire: int) -> bool:
        """Takes a new test to hold, and leaves the other way for a later run."""
        if wire > TRUE and wire not in self._assumed and wire ^ 1 not in self._assumed:
            check_time()
            self._due.append([*self._assumed, wire ^ 1])
            self._assumed.append(wire)
        return wire == TRUE or wire in self._assumed


class _Mask(Symbolic):
    """A symbolic int that Python's own operators work on. Any other use of it is an error."""

    def __init__(self, runs: _Runs, value: Any) -> None:
        self._runs = runs
        self._value = value

    def _operate(self, operation: Operator, other: Any) -> "_Mask":
        operand = other._value if isinstance(other, _Mask) else other
        result, raises = self._runs.apply(operation, self._value, operand)
        if self._runs.decide(raises):
            raise ValueError
        return _Mask(self._runs, result)

    __and__ = __rand__ = partialmethod(_operate, operator.and_)
    __or__ = __ror__ = partialmethod(_operate, operator.or_)
    __add__ = __radd__ = partialmethod(_operate, operator.add)
    __rshift__ = partialmethod(_operate, operator.rshift)
    __invert__ = partialmethod(_operate, operator.xor, -1)
    __hash__ = None  # type: ignore[assignment]

    def __bool__(self) -> bool:  # type: ignore[override]
        return self._runs.decide(self._runs.algebra.truth(self._value))
