"""Claims of a draw."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from referee.games.account import Ply
from referee.games.protocol import AnyRules, DrawTest
from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import Citation, Message, Series, Words, one_of


@frozen
class DrawClaim:
    """`state` is the position that was judged: after the announced move, if that is legal."""

    ply: int
    move: str | None
    state: Any
    reason: Words
    tests: tuple[DrawTest, ...] = ()

    @property
    def is_upheld(self) -> bool:
        return any(test.is_met for test in self.tests)


def judge_claim(
    rules: AnyRules, start: Any, history: Sequence[Ply], ply: int | None, move: str | None
) -> DrawClaim:
    """A claim made when `ply` plies have been played."""
    ply = len(history) if ply is None else ply
    if not 0 <= ply <= len(history):
        raise RefereeError(f"there is no ply {ply} to claim at: {len(history)} could be replayed")
    state, played = history[ply - 1].after if ply else start, ply
    if move is not None:
        try:
            announced = rules.parse(move)
            successors = rules.successors(state, announced)
        except Unreadable as error:
            raise RefereeError(f"the announced move: {error}") from None
        if not successors:
            reason = Message(
                "the announced move {move} is not legal: {reason}.",
                move=move,
                reason=rules.foul(state, announced).message,
            )
            return DrawClaim(ply, move, state, reason)
        state, played = successors[0][1], ply + 1
    end = rules.ending(state)
    if end is not None:
        return DrawClaim(
            ply, move, state, Message("the game is over: {detail}.", detail=end.detail)
        )
    tests = tuple(rules.draw_tests(state))
    return DrawClaim(ply, move, state, _reason(rules, state, played, tests, move is None), tests)


def _reason(
    rules: AnyRules, state: Any, played: int, tests: Sequence[DrawTest], may_announce: bool
) -> Words:
    book = rules.book
    met = next((book.rules[test.rule] for test in tests if test.is_met), None)
    if met is not None:
        doubt = () if met.confirmed else (Message("That rule is unconfirmed."),)
        return Series((Citation(met.statement), *doubt))
    if not book.has_draws:
        return Message("no rule that draws a game of {game} is known.", game=book.id)
    sentences = [Message("no draw rule is met after ply {ply}.", ply=played)]
    passed = rules.first_draw(state)
    if passed is not None:
        sentences.append(
            Message(
                "One was at ply {ply} ({rule}), but play went on.", ply=passed.ply, rule=passed.rule
            )
        )
    drawing = sorted(
        rules.spell(state, move)
        for move in (rules.legal_moves(state) if may_announce else ())
        if any(test.is_met for test in rules.draw_tests(rules.successors(state, move)[0][1]))
    )
    if drawing:
        sentences.append(Message("Announcing {moves} would meet one.", moves=one_of(drawing)))
    return Series(tuple(sentences))
