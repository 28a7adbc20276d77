"""The engine of the stake game.

Either player opens a round with a stake. The other folds, calls, or raises to a multiple of it.
After a call, the loser takes the stake in penalty tokens. Folding costs a player their own earlier
bid, or half the opening stake if they made none. Tokens come from the pot, and then from the
opponent. Whoever holds them all loses.
"""

import re
from collections.abc import Mapping
from itertools import pairwise

from attrs import evolve

from referee.games.movelist import ListRules
from referee.games.plies import Interpretation
from referee.games.protocol import Ending, Foul
from referee.games.stakes.book import ACTIONS, KEYWORDS, MOST_TOKENS, Bet, Book, StakesState
from referee.model import limits
from referee.model.messages import Message, or_list
from referee.notation.movelist import (
    CALL,
    FOLD,
    LOSER,
    RAISE,
    STAKE,
    TIE,
    Clauses,
    ListLine,
    bad_position,
    format_listing,
)
from referee.notation.roster import UNKNOWN, parse_number, read_number_tag, restore_case
from referee.notation.transcript import Transcript

_LINE = re.compile(
    rf"(?:(?:(?P<stake>{STAKE})|(?P<raise>{RAISE})) (?P<amount>\d+)|(?P<fold>{FOLD})"
    rf"|(?P<call>{CALL}),? (?:{TIE}|{LOSER} ?:? (?P<loser>.+?)))(?:->(?P<count>.+))?"
)
_FORMS = or_list(
    ["`ann stake 4`", "`bob raise 8`", "`ann fold -> ann 4, bob 0`", "`bob call loser ann`"]
)
_NOTHING_TO_ANSWER = {
    "raise": Message("there is no stake to raise: a round opens with one"),
    "fold": Message("there is no stake to fold: a round opens with one"),
    "call": Message("there is no stake to call: a round opens with one"),
}
# Each raise at least doubles the stake.
_MOST_BIDS = (10**limits.NUMBER_DIGITS).bit_length()


class Stakes(ListRules[StakesState, Bet]):
    KEYWORDS = KEYWORDS

    def __init__(self, book: Book, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        self.tokens = read_number_tag(tags, "Pot", book.pot, 1, MOST_TOKENS)
        self.equipment: int = self.tokens

    def read_position(self, clauses: Clauses) -> StakesState:
        placed = clauses.placed(1)
        held = tuple(placed.get(player, [0])[0] for player in (0, 1))
        if sum(held) > self.tokens:
            message = Message(
                "{held} tokens are held, of {tokens} in all", held=sum(held), tokens=self.tokens
            )
            raise bad_position(message)
        bids = clauses.numbers("bids", _MOST_BIDS)
        if not bids:
            return StakesState(held)
        (opener, named), *others = bids.items()
        if others or min(named, default=0) < 1 or not all(_is_raise(*p) for p in pairwise(named)):
            message = Message(
                "bids names who opened the round, the stake, and each raise: `bids ann 2 4 12`"
            )
            raise bad_position(message)
        return StakesState(held, tuple(named), (opener + len(named) - 1) % 2)

    def _count(self, held: tuple[int | None, ...]) -> str:
        return format_listing(self.players, ([tokens] for tokens in held))

    def placement(self, state: StakesState) -> str:
        count = self._count(state.held)
        return f"{count}; stake {state.named[-1]}" if state.named else count

    def write_position(self, state: StakesState) -> list[str]:
        if not state.named:
            return [self._count(state.held)]
        opener = self.players[(state.bidder + len(state.named) - 1) % 2]
        return [self._count(state.held), f"bids {format_listing([opener], [state.named])}"]

    def read(self, entry: ListLine) -> Bet:
        match = _LINE.fullmatch(entry.words)
        if match is None:
            raise entry.unreadable(_FORMS)
        count, loser = (restore_case(match[key] or "", entry.written) for key in ("count", "loser"))
        counts = self.roster.values(count, entry.offset)
        if UNKNOWN in counts or any(len(n) != 1 or not n[0].isdecimal() for n in counts.values()):
            raise entry.unreadable(_FORMS)
        return Bet(
            entry.player,
            next(action for action in ACTIONS if match[action]),
            parse_number(match["amount"] or "0", entry.offset),
            self.roster.player(loser, entry.offset) if loser else None,
            tuple(
                parse_number(counts[p][0], entry.offset) if p in counts else None for p in (0, 1)
            ),
        )

    def event(self, move: Bet) -> str:
        if move.action in ("stake", "raise"):
            return f"{move.action} {move.amount}"
        call = "call tie" if move.loser is None else f"call loser {self.players[move.loser]}"
        words = "fold" if move.action == "fold" else call
        return words if None in move.count else f"{words} -> {self._count(move.count)}"

    def completed(self, move: Bet, before: StakesState, after: StakesState) -> Bet:
        return evolve(move, count=(None, None) if after.named else after.held)

    def _fold_cost(self, named: tuple[int, ...]) -> int:
        if len(named) == 1:
            return (named[0] + 1) // 2 if self.book.chosen["half"] == "up" else named[0] // 2
        own = named[-2::-2]
        return own[0] if self.book.chosen["fold"] == "last" else own[-1]

    def _settled(self, state: StakesState, loser: int | None, cost: int) -> StakesState:
        if loser is None:
            return StakesState(state.held)
        held = list(state.held)
        held[loser] = min(self.tokens, held[loser] + cost)
        held[1 - loser] = min(held[1 - loser], self.tokens - held[loser])
        return StakesState(tuple(held))

    def _after(self, state: StakesState, move: Bet) -> StakesState:
        if move.action in ("stake", "raise"):
            return StakesState(state.held, (*state.named, move.amount), move.player)
        if move.action == "fold":
            return self._settled(state, move.player, self._fold_cost(state.named))
        return self._settled(state, move.loser, state.named[-1])

    def play(self, state: StakesState, move: Bet) -> StakesState:
        if state.named:
            self._check_answer(state, move)
        elif move.action != "stake":
            raise Foul("illegal-move", _NOTHING_TO_ANSWER[move.action])
        elif move.amount < 1:
            raise Foul("illegal-move", Message("a stake is at least 1"))
        after = self._after(state, move)
        if any(n not in (None, held) for n, held in zip(move.count, after.held, strict=True)):
            message = Message("the tokens now stand at {count}", count=self._count(after.held))
            raise Foul("wrong-count", message)
        return after

    def _check_answer(self, state: StakesState, move: Bet) -> None:
        stake = state.named[-1]
        if move.player == state.bidder:
            why = Message("a stake is waiting for an answer")
            raise self.out_of_turn(move.player, 1 - state.bidder, why)
        if move.action == "stake":
            message = Message("a stake of {stake} is open: fold, call or raise", stake=stake)
            raise Foul("illegal-move", message)
        if move.action == "raise" and not _is_raise(stake, move.amount):
            message = Message(
                "a raise is to {double}, {triple} and so on, not to {amount}",
                double=2 * stake,
                triple=3 * stake,
                amount=move.amount,
            )
            raise Foul("bad-raise", message, self.spelled_moves(state))

    def ending(self, state: StakesState) -> Ending | None:
        if self.tokens not in state.held:
            return None
        loser = state.held.index(self.tokens)
        return self.win(1 - loser, Message("{player} holds all", player=self.players[loser]))

    def due(self, state: StakesState) -> int | None:
        return 1 - state.bidder if state.named else None

    def choices(self, state: StakesState) -> list[Bet]:
        """Returns the legal bets. There is no highest stake, so only the small ones are listed."""
        if not state.named:
            return [Bet(player, "stake", amount) for player in (0, 1) for amount in range(1, 10)]
        player = 1 - state.bidder
        answers = [Bet(player, "fold"), *(Bet(player, "call", loser=p) for p in (None, 0, 1))]
        raised = (times * state.named[-1] for times in (2, 3))
        return [
            *(self.completed(bet, state, self._after(state, bet)) for bet in answers),
            *(Bet(player, "raise", n) for n in raised if n < 10**limits.NUMBER_DIGITS),
        ]


def _is_raise(stake: int, amount: int) -> bool:
    return amount > stake and amount % stake == 0


def interpretations(book: Book, transcript: Transcript) -> list[Interpretation]:
    return Stakes(book, transcript.tags).interpretations(transcript)
