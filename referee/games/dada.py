"""Le jeu de dada: horses, two dice, and no overtaking."""

import re
from collections.abc import Iterator, Mapping
from itertools import permutations, product

from attrs import frozen

from referee.games.listed import FACES, ListGame, bad_position, counted_back, replaced, require_dice
from referee.games.protocol import End, Foul
from referee.model.messages import one_of
from referee.notation.movelist import Entry
from referee.notation.roster import number, setting
from referee.rules.book import RuleBook

_LINE = re.compile(r"(\d+)\+(\d+),? (enter|pass|\d+(?:->|-)\d+(?:,? \d+(?:->|-)\d+)?)")
_ORDER = ("no-piece", "no-overtaking", "wrong-square", "illegal-move")

Herds = tuple[tuple[int, ...], ...]


@frozen
class DadaThrow:
    """`action` is `enter`, `pass` or `move`."""

    player: int
    dice: tuple[int, int]
    action: str
    legs: tuple[tuple[int, int], ...] = ()


@frozen
class DadaState:
    """Each player's horses that are out of the stable, counted from that player's start."""

    herds: Herds
    turn: int
    has_entered: bool = False


class Dada(ListGame[DadaState, DadaThrow]):
    def __init__(self, book: RuleBook, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        self.track = setting(tags, "Track", book.spec["track"], 4, 400)
        numbered = book.spec["numbered_squares"]
        self.horses = setting(tags, "Horses", book.spec["horses"], 1, numbered)
        self.last: int = self.track + numbered
        parts = 2 if len(self.players) == 2 else 4
        if self.track % parts:
            raise bad_position(f"a track of {self.track} does not divide into {parts}", "Track")
        self.starts = [player * self.track // parts for player in range(len(self.players))]
        placed = self.roster.numbers(tags, "Position", self.horses)
        herds = tuple(tuple(sorted(placed.get(p, ()))) for p in range(len(self.players)))
        seen = set()
        for player, square in ((p, square) for p, herd in enumerate(herds) for square in herd):
            if not 1 <= square <= self.last:
                raise bad_position(f"squares run from 1 to {self.last}, so there is no {square}")
            if self.spot(player, square) in seen:
                raise bad_position(f"two horses stand on {self.players[player]}'s {square}")
            seen.add(self.spot(player, square))
        self.start = DadaState(herds, 0)
        self.require_unfinished()

    def spot(self, player: int, square: int) -> tuple[int, int]:
        """The same value for the same square, whoever counts it."""
        if square > self.track:
            return player, square
        return -1, (self.starts[player] + square - 1) % self.track

    def read(self, entry: Entry) -> DadaThrow:
        match = _LINE.fullmatch(entry.words)
        if match is None:
            raise entry.unreadable(
                "`red 6+6 enter`, `red 3+4 1-8`, `red 2+5 8-10 20-25` or `red 2+5 pass`"
            )
        first, second, *squares = (number(n, entry.offset) for n in re.findall(r"\d+", entry.words))
        legs = tuple(zip(squares[::2], squares[1::2], strict=True))
        return DadaThrow(entry.player, (first, second), "move" if legs else match[3], legs)

    def _target(self, herd: tuple[int, ...]) -> int:
        target = self.last
        while target in herd:
            target -= 1
        return target

    def _occupant(self, herds: Herds, player: int, square: int) -> tuple[int, int] | None:
        spot = self.spot(player, square)
        horses = ((owner, horse) for owner, herd in enumerate(herds) for horse in herd)
        return next((found for found in horses if self.spot(*found) == spot), None)

    def _walk(self, herds: Herds, player: int, start: int, pips: int) -> tuple[list[int], int]:
        """The squares counted, and how many of them the horse really goes."""
        target = self._target(herds[player])
        path = [counted_back(start + step, target) for step in range(1, pips + 1)]
        for gone, square in enumerate(path):
            if square < 1:
                return path[:gone], gone
            other = None if square == start else self._occupant(herds, player, square)
            if other is not None:
                may_bump = other[0] != player or self.book.options["own-horse"] == "bumped"
                return path, gone + (gone == pips - 1 and may_bump)
        return path, pips

    def _rest(self, herds: Herds, player: int, start: int, pips: int) -> int:
        path, gone = self._walk(herds, player, start, pips)
        return path[gone - 1] if gone else start

    def _moved(self, herds: Herds, player: int, start: int, end: int) -> Herds:
        herds = replaced(herds, player, tuple(horse for horse in herds[player] if horse != start))
        bumped = self._occupant(herds, player, end)
        if bumped is not None:
            owner, square = bumped
            herds = replaced(
                herds, owner, tuple(horse for horse in herds[owner] if horse != square)
            )
        return replaced(herds, player, tuple(sorted((*herds[player], end))))

    def _is_tied_to_entrant(self, state: DadaState) -> bool:
        return state.has_entered and self.book.options["after-entry"] == "same-horse"

    def _entry_problem(self, state: DadaState) -> str:
        herd = state.herds[state.turn]
        if len(herd) == self.horses:
            return "the stable is empty"
        return "one's own horse stands on the first square" if 1 in herd else ""

    def _uses(self, state: DadaState, dice: tuple[int, int]) -> Iterator[str]:
        herds, player = state.herds, state.turn
        if dice == (6, 6) and not self._entry_problem(state):
            yield "enter"
        target = self._target(herds[player])
        horses = (
            [1] if self._is_tied_to_entrant(state) else [h for h in herds[player] if h < target]
        )
        for horse in horses:
            if (rest := self._rest(herds, player, horse, sum(dice))) != horse:
                yield f"{horse}-{rest}"
        for (first, second), pips in product(permutations(horses, 2), {dice, dice[::-1]}):
            rest = self._rest(herds, player, first, pips[0])
            if rest not in (first, second):
                later = self._rest(self._moved(herds, player, first, rest), player, second, pips[1])
                if later != second:
                    yield f"{first}-{rest} {second}-{later}"

    def _lines(self, state: DadaState, dice: tuple[int, int]) -> list[str]:
        uses = sorted(set(self._uses(state, dice))) or ["pass"]
        return [f"{self.players[state.turn]} {dice[0]}+{dice[1]} {use}" for use in uses]

    def move(self, state: DadaState, event: DadaThrow) -> DadaState:
        again = f"{self.players[state.turn]} throws again after entering" * state.has_entered
        self.require_turn(event.player, state.turn, again)
        require_dice(event.dice)
        try:
            herds = self._use(state, event)
        except Foul as foul:
            foul.legal = tuple(self._lines(state, event.dice))
            raise
        if event.action == "enter":
            return DadaState(herds, state.turn, has_entered=True)
        return DadaState(herds, (state.turn + 1) % len(self.players))

    def _use(self, state: DadaState, event: DadaThrow) -> Herds:
        if event.action == "pass":
            uses = sorted(set(self._uses(state, event.dice)))
            if uses:
                raise Foul("pass-not-allowed", f"the throw could be used: {one_of(uses)}")
            return state.herds
        if event.action == "enter":
            if event.dice != (6, 6):
                raise Foul("double-six-required", "a horse leaves the stable only on a double six")
            if problem := self._entry_problem(state):
                raise Foul("illegal-move", f"no horse can enter: {problem}")
            return self._moved(state.herds, state.turn, 0, 1)
        shares = [(sum(event.dice),)] if len(event.legs) == 1 else [event.dice, event.dice[::-1]]
        herds, fouls = min(
            (self._try(state, event, pips) for pips in shares), key=lambda tried: len(tried[1])
        )
        if fouls:
            raise min(fouls, key=lambda foul: _ORDER.index(foul.rule))
        return herds

    def _try(
        self, state: DadaState, event: DadaThrow, shares: tuple[int, ...]
    ) -> tuple[Herds, list[Foul]]:
        """The legs played with the dice in one order, and all that is wrong with them."""
        herds, player = state.herds, state.turn
        fouls: list[Foul] = []
        if self._is_tied_to_entrant(state) and [start for start, _ in event.legs] != [1]:
            message = "the horse that has just entered must advance by the whole throw"
            fouls.append(Foul("illegal-move", message, clause="after-entry"))
        moved = -1
        for (start, end), pips in zip(event.legs, shares, strict=True):
            if start not in herds[player]:
                message = f"{self.players[player]} has no horse on {start}"
                return herds, [*fouls, Foul("no-piece", message)]
            if start == moved or start > self._target(herds[player]):
                problem = (
                    "has already taken one die" if start == moved else "is placed, out of play"
                )
                return herds, [*fouls, Foul("illegal-move", f"the horse on {start} {problem}")]
            moved = self._rest(herds, player, start, pips)
            if end != moved:
                fouls.append(self._misplaced(herds, player, start, end, pips))
            elif end == start:
                fouls.append(Foul("illegal-move", f"{start}-{end} changes nothing: it is no move"))
            herds = self._moved(herds, player, start, moved)
        return herds, fouls

    def _misplaced(self, herds: Herds, player: int, start: int, end: int, pips: int) -> Foul:
        path, gone = self._walk(herds, player, start, pips)
        rest = path[gone - 1] if gone else start
        if gone < len(path):
            blocker = path[gone]
            if end in path[gone + 1 :] or (start < blocker < end and gone + 1 < pips):
                message = f"the horse may not pass the one on {blocker}: it stops on {rest}"
                return Foul("no-overtaking", message)
        return Foul("wrong-square", f"from {start} a count of {pips} ends on {rest}, not {end}")

    def end(self, state: DadaState) -> End | None:
        for player, herd in enumerate(state.herds):
            if self._target(herd) == self.last - self.horses:
                return self.win(player, "has placed every horse")
        return None

    def mover(self, state: DadaState) -> str | None:
        return self.players[state.turn]

    def position(self, state: DadaState) -> str:
        herds = zip(self.players, state.herds, strict=True)
        return ", ".join(" ".join([name, *map(str, herd)]) for name, herd in herds)

    def choices(self, state: DadaState) -> list[str]:
        throws = [(low, high) for low in FACES for high in FACES if low <= high]
        return [line for dice in throws for line in self._lines(state, dice)]
