"""Turns a position in which two books may differ into an example that the judge confirms."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from referee.analysis.surveys import rules_of, tags_of
from referee.games.protocol import AnyRules
from referee.judging.judge import judge_text
from referee.model.deadline import check_time
from referee.model.diff import Example, ExampleKind, Side
from referee.model.errors import Unreadable
from referee.model.kinds import Prove, Status
from referee.model.messages import Citation
from referee.play.texts import plain_transcript
from referee.proof.smt import Facts
from referee.proof.survey import Size, Survey
from referee.rules.book import RuleBook

# A lost turn shows on the third ply: the move, the other player's, and the one that is lost.
_PLIES_TO_SHOW_AN_EFFECT = 3
_LINES_WEIGHED = 12


class Direction(NamedTuple):
    """One half of a comparison: what the book `ours` allows and `theirs` does not.

    `side` says whether `ours` is book `a` or book `b`.
    """

    side: Side
    ours: RuleBook
    theirs: RuleBook


class Candidate(NamedTuple):
    """The moves of a game that may show a difference, and its result if that matters."""

    moves: tuple[str, ...]
    result: str | None = None


def find_example(
    direction: Direction,
    kind: ExampleKind,
    surveys: tuple[Survey, Survey],
    size: Size,
    facts: Facts,
) -> Example | None:
    """Returns an example of this kind from the position, or None if the engine finds none."""
    books = direction.ours, direction.theirs
    tags = {**surveys[1].tags, **tags_of(books[0], surveys[0]), **size.tags}
    try:
        ours, theirs = (rules_of(book, surveys[0], tags) for book in books)
        state = surveys[0].state_of(facts)
        # Only one of the books may keep a count that the other's position would leave out.
        position = max(ours.position(state), theirs.position(state), key=len)
        starts = ours.start(position), theirs.start(position)
    except Unreadable:
        return None
    tags[direction.ours.FORM.position_tag] = position

    def write_transcript(line: Candidate) -> str:
        result = {} if line.result is None else {"Result": line.result}
        return plain_transcript(tags | result, line.moves) + "\n"

    def measure_clutter(line: Candidate) -> tuple[int, int]:
        """Counts a game's moves and findings, since any note distracts from the difference."""
        return len(line.moves), len(
            judge_text(write_transcript(line), books[0], Prove.NONE).objections
        )

    for line in sorted(
        islice(_LINES[kind](ours, theirs, *starts), _LINES_WEIGHED), key=measure_clutter
    ):
        allowed, refused = (judge_text(write_transcript(line), book) for book in books)
        # An option that is unconfirmed leaves the game undecided, where it would be illegal.
        is_doubtful = any(o.rule == "unconfirmed-rule" for o in refused.objections)
        is_refused = refused.status is (Status.UNDECIDED if is_doubtful else Status.ILLEGAL)
        if allowed.status is Status.LEGAL and is_refused:
            fault = next(finding for finding in refused.findings() if finding.severity.is_fault)
            return Example(
                legal_in=direction.side,
                kind=kind,
                position=position,
                move=line.moves[0],
                rule=fault.rule,
                transcript=write_transcript(line),
                pieces=size.pieces,
                is_smallest=False,
                reason=fault.words or Citation(fault.message),
            )
    return None


def _try_moves(
    ours: AnyRules, theirs: AnyRules, our_state: Any, their_state: Any
) -> Iterator[tuple[str, Any, list[Any]]]:
    """Yields each of our moves, our state after it, and the states that it gives in their book."""
    for move in ours.legal_moves(our_state):
        check_time()
        text, after = ours.spell(our_state, move), ours.successors(our_state, move)[0][1]
        yield text, after, [state for _, state in theirs.successors(their_state, move)]


def _find_refused(ours: AnyRules, theirs: AnyRules, *states: Any) -> Iterator[Candidate]:
    """Yields each of our moves that their book refuses."""
    return (
        Candidate((text,)) for text, _, reached in _try_moves(ours, theirs, *states) if not reached
    )


def _find_diverging(ours: AnyRules, theirs: AnyRules, *states: Any) -> Iterator[Candidate]:
    """Yields games in which their book reaches another position or ending, and refuses a move."""
    branches: list[tuple[tuple[str, ...], Any]] = [((), states)]
    for played, before in branches:
        for text, after, reached in _try_moves(ours, theirs, *before):
            moves = (*played, text)
            if not reached:
                yield from [Candidate(moves)] if played else []
            elif len(moves) < _PLIES_TO_SHOW_AN_EFFECT and (
                after not in reached or theirs.ending(after)
            ):
                branches.append((moves, (after, reached[0])))


def _find_other_winners(ours: AnyRules, theirs: AnyRules, *states: Any) -> Iterator[Candidate]:
    """Yields each of our moves after which the two books name different winners."""
    for text, after, reached in _try_moves(ours, theirs, *states):
        our_end, their_end = ours.ending(after), theirs.ending(reached[0]) if reached else None
        if our_end and their_end and our_end.winner != their_end.winner:
            yield Candidate((text,), ours.scoring.token(our_end.winner))


_LINES = {"move": _find_refused, "effect": _find_diverging, "result": _find_other_winners}
