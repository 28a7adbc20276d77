"""Claims of a draw."""

from typing import Any

from attrs import Factory, define

from referee.games.draughts.board import Board
from referee.games.draughts.game import Draughts
from referee.games.draughts.spelling import spell
from referee.games.protocol import AnyGame, Foul, Ply
from referee.games.written_moves import event_of
from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import Plural, and_list, one_of, ply_count

Test = dict[str, Any]


@define
class Claim:
    """`state` is the position that was judged: after the announced move, if that is legal."""

    ply: int
    move: str | None
    state: Any
    is_upheld: bool = False
    reason: str = ""
    tests: list[Test] = Factory(list)

    def to_dict(self) -> dict[str, Any]:
        return {"ply": self.ply, "move": self.move, "reason": self.reason, "rules": self.tests}


def judge_claim(
    game: AnyGame, start: Any, history: list[Ply], ply: int | None, move: str | None
) -> Claim:
    """A claim made when `ply` plies have been played."""
    ply = len(history) if ply is None else ply
    if not 0 <= ply <= len(history):
        raise RefereeError(f"there is no ply {ply} to claim at: {len(history)} could be replayed")
    claim = Claim(ply, move, history[ply - 1].after if ply else start)
    if move is not None:
        try:
            claim.state = game.play(claim.state, event_of(game, move))
        except Unreadable as error:
            raise RefereeError(f"--move: {error.message}") from None
        except Foul as foul:
            claim.reason = f"the announced move {move} is not legal: {foul.message}."
            return claim
    end = game.end(claim.state)
    if end is not None:
        claim.reason = f"the game is over: {end.detail}."
    elif not isinstance(game, Draughts) or not game.tables.draws.exist:
        claim.reason = f"no rule that draws a game of {game.book.id} is known."
    else:
        _judge(game, claim)
    return claim


def _judge(game: Draughts, claim: Claim) -> None:
    board: Board = claim.state
    claim.tests = _tests(game, board)
    met = [test for test in claim.tests if test["met"]]
    claim.is_upheld = bool(met)
    if met:
        claim.reason = game.book.rules[met[0]["rule"]].statement
        claim.reason += " That rule is unconfirmed." * (not met[0]["confirmed"])
        return
    claim.reason = f"no draw rule is met after ply {board.ply}."
    if board.drawn_at >= 0:
        claim.reason += f" One was at ply {board.drawn_at} ({board.drawn_by}), but play went on."
    drawing = [
        m for m in board.legal_moves() if any(t["met"] for t in _tests(game, board.after(m)))
    ]
    if drawing and claim.move is None:
        moves = sorted({spell(game.naming, move) for move in drawing})
        claim.reason += f" Announcing {one_of(moves)} would meet one."


def _tests(game: Draughts, board: Board) -> list[Test]:
    rules, clock = game.tables.draws, board.clock
    tests = []

    def add(
        rule: str, value: int, needed: int, words: str, plies: list[int], holds: bool = True
    ) -> None:
        entry = game.book.rules[rule]
        tests.append(
            {
                "rule": rule,
                "met": holds and value >= needed,
                "value": value,
                "needed": needed,
                "lacking": max(0, needed - value),
                "plies": plies,
                "words": words,
                "source": entry.source,
                "confirmed": entry.confirmed,
            }
        )

    if rules.occurrences:
        plies = [board.ply] if clock is None else clock.repeats(board.ply)
        stood = Plural("{count} time", "{count} times", len(plies))
        times = f"{stood} of the {rules.occurrences} needed"
        when = f"{'ply' if len(plies) == 1 else 'plies'} {and_list(plies)}"
        words = f"this position has stood {times}, after {when}"
        add("repetition", len(plies), rules.occurrences, words, plies)
    for index, count in enumerate(rules.counts):
        since = -1 if clock is None else clock.since(index)
        if since < 0 and count.rule != "king-moves":
            continue
        value = board.ply - since if since >= 0 else 0
        lacking = max(0, count.plies - value)
        words = f"the count stands at {value} of {ply_count(count.plies)}"
        words += f", since ply {since}" * (since >= 0)
        words += f"; {ply_count(lacking)} lacking" * (lacking > 0)
        is_calm = not (count.unless_capture and board.is_capture_coming())
        words += ", but a capture is on or cannot be avoided" * (not is_calm)
        add(count.rule, value, count.plies, words, [since] * (since >= 0), is_calm)
    return tests
