"""Follows a game with Z3 from its set-up, and checks each state that the engine claims."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from referee.model.deadline import check_time, spare_seconds, time_limit
from referee.model.messages import Message, Words, and_list
from referee.proof.answers import Answer, answer_move, breaks_rule
from referee.proof.evaluation import evaluate
from referee.proof.smt import End, Facts, Theory, all_of, following
from referee.proof.statement import Case, Statement
from referee.rules.book import NOTHING


class Disagreement(Exception):
    """What Z3 `says` against the engine. `core` has the rules that it finds broken."""

    def __init__(self, says: Words, core: tuple[str, ...] = ()) -> None:
        super().__init__(says)
        self.says = says
        self.core = core


class ProvedSetUp(NamedTuple):
    """A set-up that Z3 has checked: the claims of its text, its position, and its draw counts."""

    claims: Sequence[str]
    position: Facts
    counts: Facts = NOTHING


class ProvedPly(NamedTuple):
    """A ply that Z3 has checked.

    `answers` has an `Answer` for each position that the game may have been in, the engine's first.
    `position` is the one after the move, or None if the move is refused. `is_regular` is false for
    an illegal move that was left to stand.
    """

    text: str
    answers: Sequence[Answer]
    position: Facts | None
    is_regular: bool = True


class Counted(NamedTuple):
    """The draw counts after the first `steps` steps. `met` has the rules that then give a draw."""

    steps: int
    case: Case
    counts: Facts
    met: tuple[str, ...]


class GameProver:
    """Checks a game step by step. A method raises `Disagreement` or `OutOfTime` unless Z3 agrees.

    `possible` has every position that Z3 finds the moves so far can lead to. `position` is the one
    of them that the engine claims.
    """

    def __init__(self, statement: Statement, seconds: float, is_certifying: bool = False) -> None:
        self.statement = statement
        self.is_certifying = is_certifying
        self.seconds = seconds
        self.position: Facts = {}
        self.possible: list[Facts] = []
        self.steps: list[ProvedSetUp | ProvedPly] = []

    def assume(self, state: Any) -> None:
        """Goes on from the engine's position, without checking it."""
        self.position = self.statement.facts(state)
        self.possible = [self.position]

    def set_up(self, state: Any, position: str | None, tags: Mapping[str, str]) -> None:
        """Checks that `state` is the start that the set-up's text and the tags describe."""
        self._check_time()
        self.assume(state)
        theory, claims = self.statement.positions, self.statement.set_up(position, tags)
        if not evaluate(theory, self.position, all_of(*theory.requirements, *claims))[0]:
            raise Disagreement(Message("the game does not start from the engine's position"))
        self.steps.append(
            ProvedSetUp(claims, self.position, self.statement.read_first_counts(position))
        )

    def expect(self, state: Any) -> None:
        """Checks that the moves so far can lead to `state`, and goes on from there."""
        position = self.statement.facts(state)
        if position not in self.possible:
            raise Disagreement(Message("the moves before it lead to another position"))
        self.position = position

    def allow(self, move: Any, after: Any) -> list[Answer]:
        """Checks that the move is legal here and leads to `after`, without playing it."""
        answers = self.answer_in_each_position(move)
        if not answers[0].successors:
            raise _describe_refusal(answers[0])
        if self.statement.facts(after) not in list_reached(answers[:1]):
            raise Disagreement(Message("it leads to another position"))
        return answers

    def play(self, text: str, move: Any, after: Any) -> None:
        """Checks that the move is legal here and leads to `after`, and goes on from there."""
        answers = self.allow(move, after)
        self.position, self.possible = self.statement.facts(after), list_reached(answers)
        self.steps.append(ProvedPly(text, answers, self.position))

    def refuse(self, text: str, move: Any, rule: str) -> ProvedPly:
        """Checks that the move breaks `rule` here, and is illegal in every possible position."""
        answers = self.answer_in_each_position(move)
        if answers[0].successors:
            raise Disagreement(Message("it is legal"))
        with self.limit_time():
            if not breaks_rule(answers[0], rule):
                raise _describe_refusal(answers[0])
        if list_reached(answers):
            raise Disagreement(Message("it is legal under another reading of an earlier move"))
        return ProvedPly(text, answers, None)

    def let_stand(self, text: str, move: Any, after: Any) -> None:
        """Checks that carrying out an illegal move leads to `after`, and goes on from there."""
        position = self.statement.facts(after)
        with self.limit_time():
            for start in self._list_starts():
                for case in self.statement.carried_out(start, move):
                    answer = answer_move([case])
                    if position in [successor.position for successor in answer.successors]:
                        self.position, self.possible = position, [position]
                        self.steps.append(ProvedPly(text, [answer], position, False))
                        return
        raise Disagreement(Message("carrying it out leads to another position"))

    def witness(self, answer: Answer) -> Words | str | None:
        with self.limit_time():
            return self.statement.witness(answer.case)

    def ending(self) -> End | None:
        """Returns the win or the deadlock in the present position, or None."""
        self._check_time()
        theory = self.statement.positions
        is_described, *holds = evaluate(
            theory, self.position, all_of(*theory.requirements), *(end.name for end in theory.ends)
        )
        if not is_described:
            raise Disagreement(Message("the rules allow no such position"))
        return next((end for end, does in zip(theory.ends, holds, strict=True) if does), None)

    def draws(self) -> Iterator[Counted]:
        """Yields the draw counts in each position since they last started afresh."""
        first, start = self._find_restart()
        step = self.steps[first - 1]
        counts = (
            step.counts if isinstance(step, ProvedSetUp) and step.position is start else NOTHING
        )
        before = None
        for steps, position in [(first, start), *self._positions_after(first)]:
            counted = self._count_draws(steps, counts, before, position)
            if counted is None:
                return
            yield counted
            counts, before = counted.counts, position

    def rewind(self, plies: int) -> "GameProver | None":
        """Returns a new prover with only the first `plies` plies, or None if this has fewer."""
        steps = bisect_left(range(1, len(self.steps) + 1), plies, key=self.plies_in) + 1
        if steps > len(self.steps):
            return None
        earlier, last = GameProver(self.statement, self.seconds), self.steps[steps - 1]
        earlier.steps, earlier.position = self.steps[:steps], self._position_after(steps)
        earlier.possible = [earlier.position]
        if isinstance(last, ProvedPly) and last.is_regular:
            earlier.possible = list_reached(last.answers)
        return earlier

    def plies_in(self, steps: int) -> int:
        return sum(isinstance(step, ProvedPly) for step in self.steps[:steps])

    def limit_time(self) -> AbstractContextManager[None]:
        """Returns the time limit for one question to Z3.

        It leaves time over, so that the engine's judgement can still be given if the proof runs
        out.
        """
        return time_limit(min(self.seconds, spare_seconds()))

    def _check_time(self) -> None:
        with self.limit_time():
            check_time()

    def _find_restart(self) -> tuple[int, Facts]:
        """Returns the step and position of the last set-up or move out of turn.

        The draw counts restart there.
        """
        for place in reversed(range(len(self.steps))):
            step = self.steps[place]
            if isinstance(step, ProvedSetUp):
                return place + 1, step.position
            if not step.is_regular and step.position is not None:
                start = step.answers[0].case.position
                if start != self._position_after(place):
                    return place, start
        raise ValueError("the game has no set-up")

    def _position_after(self, steps: int) -> Facts:
        return self.steps[steps - 1].position or {}

    def _positions_after(self, first: int) -> list[tuple[int, Facts]]:
        return [
            (steps, self._position_after(steps)) for steps in range(first + 1, len(self.steps) + 1)
        ]

    def _count_draws(
        self, steps: int, counts: Facts, before: Facts | None, after: Facts
    ) -> Counted | None:
        self._check_time()
        for case in self.statement.draws(counts, before, after):
            theory = case.theory
            applies, *values = evaluate(theory, {**counts, **case.move}, *_list_draw_terms(theory))
            if applies:
                met = (end.rule for end, is_met in zip(theory.ends, values, strict=False) if is_met)
                new_counts = dict(zip(theory.states, values[len(theory.ends) :], strict=True))
                return Counted(steps, case, new_counts, tuple(met))
        return None

    def _list_starts(self) -> list[Facts]:
        return [self.position, *(other for other in self.possible if other != self.position)]

    def answer_in_each_position(self, move: Any) -> list[Answer]:
        """Returns Z3's answer on the move in each possible position, the engine's first."""
        answers = []
        for position in self._list_starts():
            with self.limit_time():
                cases = self.statement.cases(position, move)
                usable = (case for case in cases if case.stands_alone or not self.is_certifying)
                answers.append(answer_move(usable))
        return answers


def list_reached(answers: Sequence[Answer]) -> list[Facts]:
    """Returns each position that any of the answers leads to, once."""
    positions = (successor.position for answer in answers for successor in answer.successors)
    return list({tuple(position.values()): position for position in positions}.values())


def _list_draw_terms(theory: Theory) -> list[str]:
    return [theory.applies, *(end.name for end in theory.ends), *map(following, theory.states)]


def _describe_refusal(answer: Answer) -> Disagreement:
    if not answer.core:
        return Disagreement(Message("the rules allow no such position"))
    return Disagreement(Message("it breaks {rules}", rules=and_list(answer.core)), answer.core)
