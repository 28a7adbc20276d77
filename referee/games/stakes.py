"""The stake game: two players bet penalty tokens, and whoever holds them all loses."""

import re
from collections.abc import Mapping

from attrs import frozen

from referee.games.listed import ListGame, bad_position
from referee.games.protocol import End, Foul
from referee.notation.movelist import Entry
from referee.notation.roster import UNKNOWN, number, setting
from referee.rules.book import RuleBook

_LINE = re.compile(r"(?:(stake|raise) (\d+)|(fold)|call,? (?:tie|loser:? (.+?)))(?:->(.+))?")
_FORMS = "`ann stake 4`, `bob raise 8`, `ann fold -> ann 4, bob 0` or `bob call loser ann`"


@frozen
class Bet:
    """`action` is `stake`, `raise`, `fold` or `call`; `count` has the tokens as recorded."""

    player: int
    action: str
    amount: int = 0
    loser: int | None = None
    count: tuple[int | None, ...] = (None, None)


@frozen
class StakesState:
    """`named` has the stakes of the open round, the last one named by `bidder`."""

    held: tuple[int, ...]
    named: tuple[int, ...] = ()
    bidder: int = 0


class Stakes(ListGame[StakesState, Bet]):
    def __init__(self, book: RuleBook, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        self.tokens = setting(tags, "Pot", book.spec["pot"], 1, 1_000_000)
        placed = self.roster.numbers(tags, "Position", 1)
        self.start = StakesState(tuple(placed.get(player, [0])[0] for player in (0, 1)))
        if sum(self.start.held) > self.tokens:
            raise bad_position(f"{sum(self.start.held)} tokens are held, of {self.tokens} in all")
        self.require_unfinished()

    def read(self, entry: Entry) -> Bet:
        match = _LINE.fullmatch(entry.words)
        if match is None:
            raise entry.unreadable(_FORMS)
        counts = self.roster.values(match[5] or "", entry.offset)
        if UNKNOWN in counts or any(len(n) != 1 or not n[0].isdecimal() for n in counts.values()):
            raise entry.unreadable(_FORMS)
        return Bet(
            entry.player,
            match[1] or match[3] or "call",
            number(match[2] or "0", entry.offset),
            self.roster.player(match[4], entry.offset) if match[4] else None,
            tuple(number(counts[p][0], entry.offset) if p in counts else None for p in (0, 1)),
        )

    def _fold_cost(self, named: tuple[int, ...]) -> int:
        if len(named) == 1:
            return (named[0] + (self.book.options["half"] == "up")) // 2
        own = named[-2::-2]
        return own[0] if self.book.options["fold"] == "last" else own[-1]

    def _settled(self, state: StakesState, loser: int | None, cost: int) -> StakesState:
        if loser is None:
            return StakesState(state.held)
        held = list(state.held)
        held[loser] = min(self.tokens, held[loser] + cost)
        held[1 - loser] = min(held[1 - loser], self.tokens - held[loser])
        return StakesState(tuple(held))

    def _after(self, state: StakesState, event: Bet) -> StakesState:
        if event.action in ("stake", "raise"):
            return StakesState(state.held, (*state.named, event.amount), event.player)
        if event.action == "fold":
            return self._settled(state, event.player, self._fold_cost(state.named))
        return self._settled(state, event.loser, state.named[-1])

    def move(self, state: StakesState, event: Bet) -> StakesState:
        if state.named:
            self.require_turn(event.player, 1 - state.bidder, "a stake is waiting for an answer")
            stake = state.named[-1]
            if event.action == "stake":
                raise Foul("illegal-move", f"a stake of {stake} is open: fold, call or raise")
            if event.action == "raise" and (event.amount <= stake or event.amount % stake):
                message = f"a raise is to {2 * stake}, {3 * stake} and so on, not to {event.amount}"
                raise Foul("bad-raise", message, self.choices(state))
        elif event.action != "stake":
            raise Foul(
                "illegal-move", f"there is no stake to {event.action}: a round opens with one"
            )
        elif event.amount < 1:
            raise Foul("illegal-move", "a stake is at least 1")
        after = self._after(state, event)
        if any(n not in (None, held) for n, held in zip(event.count, after.held, strict=True)):
            raise Foul("wrong-count", f"the tokens now stand at {self._count(after)}")
        return after

    def _count(self, state: StakesState) -> str:
        return ", ".join(f"{n} {held}" for n, held in zip(self.players, state.held, strict=True))

    def end(self, state: StakesState) -> End | None:
        if self.tokens not in state.held:
            return None
        loser = state.held.index(self.tokens)
        return End("win", self.players[1 - loser], "win", detail=f"{self.players[loser]} holds all")

    def mover(self, state: StakesState) -> str | None:
        return self.players[1 - state.bidder] if state.named else None

    def position(self, state: StakesState) -> str:
        return self._count(state) + (f"; stake {state.named[-1]}" if state.named else "")

    def choices(self, state: StakesState) -> list[str]:
        """There is no highest stake, so only the small ones are listed."""
        if not state.named:
            return [f"{name} stake {amount}" for name in self.players for amount in range(1, 10)]
        player = 1 - state.bidder
        endings = [("fold", Bet(player, "fold")), ("call tie", Bet(player, "call"))]
        for loser, name in enumerate(self.players):
            endings.append((f"call loser {name}", Bet(player, "call", loser=loser)))
        lines = [f"{words} -> {self._count(self._after(state, bet))}" for words, bet in endings]
        lines += [f"raise {times * state.named[-1]}" for times in (2, 3)]
        return [f"{self.players[player]} {line}" for line in lines]
