"""Checks that a game works: whether it can start, can be won, and can get stuck.

Each answer is a game from the first move, which the engine finds with all the players helping; or
Z3's proof that there is none; or else "not found".
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from heapq import heappop, heappush
from random import Random
from typing import Any, NamedTuple

from referee.analysis.surveys import bound_of, surveys_of, tags_of
from referee.analysis.verify import NOT_FOUND, PropertyResult
from referee.games.protocol import AnyRules
from referee.games.registry import rules_for
from referee.games.sampling import sampler_of
from referee.model import limits
from referee.model.deadline import OutOfTime, check_time, time_limit
from referee.model.kinds import Form
from referee.play.game import restore_game
from referee.play.texts import PlayedMoves
from referee.proof.reach import Reach
from referee.proof.survey import Survey
from referee.rules.book import RuleBook

SHOWN, IMPOSSIBLE = "shown", "impossible"
# A search gives up after so many positions, so that its answer does not depend on the machine.
_MOST_POSITIONS = 40_000
_MOST_WITHOUT_A_GUIDE = 3_000

Test = Callable[[AnyRules, Any], bool]
Distance = Callable[[Any, Any], float]


class Goal(NamedTuple):
    """A kind of state that a game may reach.

    `is_needed` means that a working game must reach it. `distance` guesses how far a state is from
    one that `is_sought`, to guide the search.
    """

    words: str
    is_sought: Test
    distance: Distance | None
    is_impossible: Callable[[Reach], bool]
    is_needed: bool


def check_playability(book: RuleBook, seed: int, seconds: float) -> Iterator[PropertyResult]:
    """Yields a row for each of the three questions, or only the first if the game cannot start."""
    sampler = sampler_of(book)
    is_stuck, to_stuck = sampler.is_stuck or _is_frozen, sampler.distance_to_stuck
    start = Goal("The game can start", lambda *_: True, None, Reach.has_no_first_move, True)
    answer = _answer_question(book, start, seed, seconds)
    yield answer
    if answer.result == SHOWN:
        for question in (
            Goal("The game can be won", _is_won, sampler.distance_to_win, Reach.is_never_won, True),
            Goal("The game can get stuck", is_stuck, to_stuck, Reach.is_never_stuck, False),
        ):
            yield _answer_question(book, question, seed, seconds)


def _answer_question(book: RuleBook, question: Goal, seed: int, seconds: float) -> PropertyResult:
    """Searches for a game that reaches the goal, and otherwise asks Z3 to prove that none does."""
    surveys = surveys_of(book)
    surveys = [survey for survey in surveys if survey.board == surveys[0].board]
    tags = tags_of(book, surveys[0])
    result, bound, transcript = NOT_FOUND, f"{seconds:g} seconds", None
    with suppress(OutOfTime), time_limit(seconds):
        most = _MOST_POSITIONS if question.distance else _MOST_WITHOUT_A_GUIDE
        moves = _search_moves(rules_for(book, tags), question, most, Random(seed))
        if moves is not None:
            # `transcript` has the game judged, and raises unless it is legal.
            transcript = restore_game(PlayedMoves(book, tags, moves), None).transcript()
            result, bound = SHOWN, "from the first move"
        elif all(question.is_impossible(Reach(s, tags_of(book, s))) for s in surveys):
            result, bound = IMPOSSIBLE, _describe_bound(book, surveys)
        else:
            bound = f"a search of up to {most:,} positions, seed {seed}"
    return PropertyResult(
        game=book.id,
        kind="playability",
        property=question.words,
        result=result,
        expected=SHOWN if question.is_needed else result,
        bound=bound or None,
        transcript=transcript,
    )


def _describe_bound(book: RuleBook, surveys: list[Survey]) -> str:
    """Returns the numbers of players that a move list's proof covers, or "" for other games."""
    return str(bound_of(book, surveys)) if book.FORM is Form.MOVE_LIST else ""


def _search_moves(rules: AnyRules, question: Goal, most: int, random: Random) -> list[str] | None:
    """Returns one or more moves from a start to the goal, by a best-first search, or None."""
    # For each state that was reached: the one before it, the move, and the plies so far.
    reached: dict[Any, tuple[Any, Any, int]] = dict.fromkeys(rules.starts(), (None, None, 0))
    queue = [(0.0, random.random(), start) for start in reached]
    while queue and len(reached) < most:
        *_, state = heappop(queue)
        plies = reached[state][2] + 1
        for move in rules.legal_moves(state) if plies <= limits.PLIES else ():
            check_time()
            after = rules.successors(state, move)[0][1]
            if after in reached:
                continue
            reached[after] = state, move, plies
            if question.is_sought(rules, after):
                return _trace_moves(rules, after, reached)
            if rules.first_draw(after) is None:
                # With no guide, the search goes as deep as it can, like a random game.
                distance = question.distance(rules, after) if question.distance else -plies
                heappush(queue, (distance, random.random(), after))
    return None


def _trace_moves(
    rules: AnyRules, state: Any, reached: dict[Any, tuple[Any, Any, int]]
) -> list[str]:
    moves = []
    for _ in range(reached[state][2]):
        state, move, _ = reached[state]
        moves.append(rules.spell(state, move))
    return moves[::-1]


def _is_won(rules: AnyRules, state: Any) -> bool:
    end = rules.ending(state)
    return end is not None and end.winner is not None


def _is_frozen(rules: AnyRules, state: Any) -> bool:
    """Returns whether nobody has won, and no piece can ever move again."""
    pieces, states = _locate_pieces(rules, state), [state]
    for current in states:
        if _is_won(rules, current):
            return False
        for move in rules.legal_moves(current):
            after = rules.successors(current, move)[0][1]
            if _locate_pieces(rules, after) != pieces:
                return False
            if after not in states:
                states.append(after)
    return True


def _locate_pieces(rules: AnyRules, state: Any) -> object:
    diagram = rules.diagram(state)
    return rules.placement(state) if diagram is None else diagram[:-1]
