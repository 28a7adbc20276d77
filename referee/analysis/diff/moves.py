"""Asks whether one book allows every move of another: Z3 proves it, or finds where it does not."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice

from attrs import evolve

from referee.analysis.diff.examples import Direction, find_example
from referee.analysis.surveys import surveys_of
from referee.model.deadline import OutOfTime
from referee.model.diff import Example, ExampleKind, Inclusion
from referee.proof.comparison import MoveComparison
from referee.proof.smt import Facts, all_of, not_
from referee.proof.survey import Size, Survey
from referee.rules.book import RuleBook

Pair = tuple[Survey, Survey]
# How many positions of one size Z3 may suggest, before it is asked for larger ones.
_TRIES = 4
# With so few pieces, to look for an example is quicker than to ask whether there is any.
_FEW_PIECES = 3
_ANY_SIZE = Size(None, "true")


def pair_surveys(a: RuleBook, b: RuleBook) -> list[Pair]:
    """Pairs the two books' surveys on a board that they share. Returns [] if there is none."""
    if a.engine != b.engine:
        return []
    theirs = {(survey.board, survey.players): survey for survey in surveys_of(b)}
    pairs = [(s, theirs[key]) for s in surveys_of(a) if (key := (s.board, s.players)) in theirs]
    return [pair for pair in pairs if pair[0].board == pairs[0][0].board]


class Shape:
    """One shape of move under both books. Each theory is built when it is first needed."""

    def __init__(self, surveys: Pair, number: int) -> None:
        self.surveys = surveys
        self._number = number
        self._by_pieces: dict[int | None, MoveComparison] = {}
        self.may_differ = cache(self._may_differ)

    @cached_property
    def anywhere(self) -> MoveComparison:
        """The comparison that covers positions of every size."""
        ours, theirs = self.surveys
        return MoveComparison(ours, theirs, ours.moves[self._number], theirs.moves[self._number])

    def compare_at_size(self, size: Size) -> MoveComparison:
        """Returns the comparison for positions of this size, by smaller theories if possible."""
        ours, theirs = self.surveys
        their_moves = next((s.moves for s in theirs.sizes if s.pieces == size.pieces), None)
        if size.moves is None or their_moves is None:
            return self.anywhere
        if size.pieces not in self._by_pieces:
            self._by_pieces[size.pieces] = MoveComparison(ours, theirs, size.moves(), their_moves())
        return self._by_pieces[size.pieces]

    def _may_differ(self, kind: ExampleKind) -> bool:
        return self.anywhere.find(self.anywhere.claims[kind]) is not None


def prove_inclusion(
    direction: Direction, pairs: Sequence[Pair]
) -> tuple[Inclusion, Example | None]:
    """Decides whether their book allows all our moves, to the same effect.

    Returns `proved`, `no` or `unknown`, and an example if one is found. Running out of time gives
    `unknown`. Unless the answer is `no`, the example is of a game that the books give to different
    players.
    """
    answer: Inclusion = "unknown"
    shapes = [Shape(pair, number) for pair in pairs for number in range(len(pair[0].moves))]
    with suppress(OutOfTime):
        refused = _find_smallest(direction, "move", shapes)
        if example := refused or _find_smallest(direction, "effect", shapes):
            return "no", example
        may_differ = any(shape.may_differ("move") or shape.may_differ("effect") for shape in shapes)
        # With no legal move in the merged theory, Z3 would prove anything.
        if not may_differ and any(shape.anywhere.find("true") for shape in shapes):
            answer = "proved"
        return answer, _find_smallest(direction, "result", shapes)
    return answer, None


def _find_smallest(
    direction: Direction, kind: ExampleKind, shapes: Sequence[Shape]
) -> Example | None:
    """Returns an example of this kind from the smallest positions that give one, or None."""
    places = [(size, shape) for shape in shapes for size in shape.surveys[0].sizes]
    places.sort(key=lambda place: place[0].pieces or 0)
    # Z3 has ruled out every position with fewer pieces than this.
    fewest = None
    for size, shape in [*places, *((_ANY_SIZE, shape) for shape in shapes)]:
        is_quick = size.pieces is not None and size.pieces <= _FEW_PIECES
        if not is_quick and not shape.may_differ(kind):
            continue
        for facts in islice(_suggest_positions(shape, size, kind), _TRIES):
            fewest = size.pieces if fewest is None else fewest
            # The text of a move that they refuse may be their short form of another.
            kinds: Sequence[ExampleKind] = ("move", "effect") if kind == "move" else (kind,)
            examples = (find_example(direction, k, shape.surveys, size, facts) for k in kinds)
            if example := next(filter(None, examples), None):
                is_smallest = example.kind == kind and fewest is not None and size.pieces == fewest
                return evolve(example, is_smallest=is_smallest)
    return None


def _suggest_positions(shape: Shape, size: Size, kind: ExampleKind) -> Iterator[Facts]:
    """Yields positions in which the books may differ, each as simple as it can be."""
    comparison = shape.compare_at_size(size)
    claim, narrowed = comparison.claims[kind], size.claim
    facts = comparison.find(claim, narrowed)
    if facts is None:
        return
    for wish in comparison.plain:
        wished = all_of(narrowed, wish)
        # The position at hand may do, and that is much quicker to ask.
        as_it_is = comparison.find(all_of(claim, comparison.claim_position(facts)), wished)
        if plainer := as_it_is or comparison.find(claim, wished):
            facts, narrowed = plainer, wished
    while facts is not None:
        yield facts
        claim = all_of(claim, not_(comparison.claim_position(facts)))
        facts = comparison.find(claim, narrowed)
