"""Claims of a draw."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from referee.games.protocol import AnyRules, DrawTest
from referee.model.errors import AmbiguousMove, RefereeError, Unreadable
from referee.model.messages import Citation, Message, Moment, Series, Words, one_of


@frozen
class DrawClaim:
    """`announced` is the move `move`, as it was read. The `tests` are of the position after it."""

    ply: int
    move: str | None
    announced: Any
    reason: Words
    tests: tuple[DrawTest, ...] = ()

    @property
    def is_upheld(self) -> bool:
        return any(test.is_met for test in self.tests)


def judge_draw_claim(rules: AnyRules, state: Any, plies: int, move: str | None) -> DrawClaim:
    """A claim made in this state, when so many plies have been played."""
    announced = None
    if move is not None:
        try:
            announced = rules.parse(move)
            successors = rules.successors(state, announced)
        except Unreadable as error:
            raise RefereeError(
                Message("the announced move: {reason}", reason=error.message)
            ) from None
        if not successors:
            reason = Message(
                "the announced move {move} is not legal: {reason}.",
                move=move,
                reason=rules.foul(state, announced).message,
            )
            return DrawClaim(plies, move, announced, reason)
        if len(successors) > 1 and not rules.is_exact(announced, successors[0][0]):
            raise AmbiguousMove(move, [rules.spell(state, exact) for exact, _ in successors])
        announced, state = successors[0]
    end = rules.ending(state)
    if end is not None:
        reason = Message("the game is over: {detail}.", detail=end.detail)
        return DrawClaim(plies, move, announced, reason)
    tests = tuple(rules.draw_tests(state))
    return DrawClaim(plies, move, announced, _reason(rules, state, tests, move is None), tests)


def _reason(rules: AnyRules, state: Any, tests: Sequence[DrawTest], may_announce: bool) -> Words:
    book = rules.book
    met = next((book.rules[test.rule] for test in tests if test.is_met), None)
    if met is not None:
        doubt = () if met.confirmed else (Message("That rule is unconfirmed."),)
        return Series((Citation(met.statement), *doubt))
    if not book.has_draws:
        return Message("no rule that draws a game of {game} is known.", game=book.id)
    won = next((test for test in tests if test.winning_line), None)
    if won is not None:
        return Message(
            "the count has run out, but the stronger side has a winning position: {line}.",
            line=" ".join(won.winning_line),
        )
    sentences = [Message("no draw rule is met.")]
    passed = rules.first_draw(state)
    if passed is not None:
        moment = Moment(passed.ply or 0)
        sentences.append(
            Message("One was {moment} ({rule}), but play went on.", moment=moment, rule=passed.rule)
        )
    drawing = [
        rules.spell(state, move)
        for move in (rules.legal_moves(state) if may_announce else ())
        if any(test.is_met for test in rules.draw_tests(rules.successors(state, move)[0][1]))
    ]
    if drawing:
        sentences.append(Message("Announcing {moves} would meet one.", moves=one_of(drawing)))
    return Series(tuple(sentences))
