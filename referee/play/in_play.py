"""The states of a game that is played move by move. The public `Game` wraps them."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from referee.games.plies import WrittenMove
from referee.games.protocol import AnyRules, Ending
from referee.games.replay import object_to_move
from referee.judging.findings import make_finding
from referee.model.errors import AmbiguousMove, IllegalMove
from referee.model.kinds import Form, OutcomeKind
from referee.rules.book import RuleBook

# A branch is a start, with the state that the moves have led to from it.
Branch = tuple[Any, Any]


class GameInPlay:
    """The moves of a game in progress, and its states after each of them.

    Where the rules leave the start open, every start is followed until the moves show which it was.
    """

    def __init__(self, rules: AnyRules, tags: Mapping[str, str], starts: Sequence[Any]) -> None:
        self.rules = rules
        self.tags = tags
        self.moves: list[str] = []
        self.branches: list[list[Branch]] = [[(start, start) for start in starts]]

    @property
    def book(self) -> RuleBook:
        return self.rules.book

    def state(self) -> Any:
        """Returns the likeliest present state, or None if hidden facts leave it open."""
        return self.branches[-1][0][1]

    def start(self) -> str | None:
        """Returns the position that a transcript must give if the start was open, or else None.

        A move list needs none, because its first line shows who opened.
        """
        is_open = len(self.branches[0]) > 1 and self.book.FORM is Form.PDN
        return self.rules.position(self.branches[-1][0][0]) if is_open else None

    def legal_moves(self) -> list[str]:
        rules, branches = self.rules, self.branches[-1]
        if len(branches) == 1:
            return rules.spelled_moves(branches[0][1])
        turn = rules.turn(branches[0][1])
        states = [state for _, state in branches if rules.turn(state) == turn]
        return list(dict.fromkeys([text for s in states for text in rules.spelled_moves(s)]))

    def push(self, text: str) -> None:
        """Plays a move. Raises `IllegalMove`, `AmbiguousMove` or `Unreadable`."""
        rules, branches = self.rules, self.branches[-1]
        after = rules.play_spelled(branches[0][1], text) if len(branches) == 1 else None
        if after is not None:
            self.moves.append(text)
            self.branches.append([(branches[0][0], after)])
            return
        move = rules.parse(text)
        spelled = ""
        following: list[Branch] = []
        for start, state in branches:
            successors = rules.successors(state, move)
            if len(successors) > 1:
                successors = self._pick_whole_route(state, move, text, successors)
            if successors:
                exact, after = successors[0]
                spelled = spelled or rules.spell(state, exact)
                following.append((start, after))
        if not following:
            self._refuse(move, text)
        self.moves.append(spelled)
        self.branches.append(following)

    def restore(self, moves: Sequence[str]) -> None:
        """Plays moves that are known to be legal."""
        for text in moves:
            self.push(text)

    def pop(self) -> str:
        self.branches.pop()
        return self.moves.pop()

    def ending(self, claim_draw: bool) -> Ending | None:
        """Returns how the game has ended, if it has. `claim_draw` counts a claimable draw too."""
        rules, state = self.rules, self.state()
        end = rules.ending(state) or rules.first_draw(state)
        if end is None or not end.needs_claim:
            return end
        # A draw that takes a claim is lost by playing on, so only the present position counts.
        for test in rules.draw_tests(state):
            if test.is_met and (claim_draw or not test.needs_claim):
                return Ending(OutcomeKind.DRAW, None, test.rule, test.words, test.needs_claim)
        return None

    def copy(self) -> "GameInPlay":
        in_play = GameInPlay(self.rules, self.tags, ())
        in_play.moves, in_play.branches = self.moves.copy(), self.branches.copy()
        return in_play

    def _pick_whole_route(
        self, state: Any, move: Any, text: str, successors: Sequence[tuple[Any, Any]]
    ) -> list[tuple[Any, Any]]:
        """Returns the one successor whose whole route is written, or raises `AmbiguousMove`."""
        whole = [pair for pair in successors if self.rules.is_exact(move, pair[0])]
        if len(whole) != 1:
            raise AmbiguousMove(text, spell_in_order(self.rules, state, [m for m, _ in successors]))
        return whole

    def _refuse(self, move: Any, text: str) -> NoReturn:
        """Finds the rule that the move breaks, and raises `IllegalMove` with it."""
        written = WrittenMove(move, text, 0)
        fouls = [
            object_to_move(self.rules, s, written, len(self.moves)) for _, s in self.branches[-1]
        ]
        # Prefer the objection from a start in which the mover does have that piece.
        foul = next((f for f in fouls if f.rule not in ("no-piece", "wrong-turn")), fouls[0])
        raise IllegalMove(make_finding(self.rules, foul))


def spell_in_order(rules: AnyRules, state: Any, moves: Sequence[Any]) -> list[str]:
    """Returns the spellings of these moves, in the order in which the legal moves are listed."""
    places = {text: place for place, text in enumerate(rules.spelled_moves(state))}
    spelled = [rules.spell(state, move) for move in moves]
    return sorted(spelled, key=lambda text: places.get(text, len(places)))
