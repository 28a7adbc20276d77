"""La course au trophée: a lap of the board's rim, with overtaking only at marked squares."""

import re
from collections.abc import Mapping

from attrs import frozen

from referee.games.listed import FACES, ListGame, bad_position, replaced, require_dice
from referee.games.protocol import End, Foul
from referee.model.messages import one_of, or_list
from referee.notation.movelist import Entry
from referee.notation.roster import number, numbers_in, setting
from referee.rules.book import RuleBook

_LINE = re.compile(r"(\d+),? (?:pass|(\d+)(?:->|-)(\d+))")


@frozen
class TrophyThrow:
    player: int
    die: int
    leg: tuple[int, int] | None


@frozen
class TrophyState:
    """How far each horse has run. Horse h starts on corner h, and is player h's in rotation."""

    run: tuple[int, ...]
    turn: int


class TrophyRace(ListGame[TrophyState, TrophyThrow]):
    def __init__(self, book: RuleBook, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        self.track = setting(tags, "Track", book.spec["track"], 8, 400)
        if self.track % 4:
            raise bad_position(f"a track of {self.track} does not have four equal sides", "Track")
        self.distance = self.track * setting(tags, "Laps", book.spec["laps"], 1, 100)
        self.marked = set(numbers_in(tags, "Overtaking")) if "Overtaking" in tags else None
        for square in self.marked or ():
            self._check_square(square, "Overtaking")
        players = len(self.players)
        self.owners = [horse % players for horse in range(4 if players == 2 else players)]
        self.corners = [horse * self.track // 4 + 1 for horse in range(len(self.owners))]
        run = [0] * len(self.owners)
        for player, squares in self.roster.numbers(tags, "Position", len(run) // players).items():
            for horse, square in zip(self._horses(player), squares, strict=False):
                self._check_square(square, "Position")
                run[horse] = (square - self.corners[horse]) % self.track
        self.start = TrophyState(tuple(run), 0)
        squares = [self.square(horse, gone) for horse, gone in enumerate(run)]
        for square in squares:
            if squares.count(square) > 1:
                raise bad_position(
                    f"two horses stand on {square}; an unlisted one is on its corner"
                )

    def _check_square(self, square: int, tag: str) -> None:
        if not 1 <= square <= self.track:
            raise bad_position(f"squares run from 1 to {self.track}, so there is no {square}", tag)

    def _horses(self, player: int) -> list[int]:
        return [horse for horse, owner in enumerate(self.owners) if owner == player]

    def square(self, horse: int, gone: int) -> int:
        return (self.corners[horse] - 1 + gone) % self.track + 1

    def on_track(self, state: TrophyState) -> dict[int, int]:
        """The horse on each occupied square."""
        running = enumerate(state.run)
        return {self.square(h, gone): h for h, gone in running if gone < self.distance}

    def read(self, entry: Entry) -> TrophyThrow:
        match = _LINE.fullmatch(entry.words)
        if match is None:
            raise entry.unreadable("`red 4 1-5` or `red 3 pass`")
        die, *leg = (number(digits, entry.offset) for digits in match.groups() if digits)
        return TrophyThrow(entry.player, die, (leg[0], leg[1]) if leg else None)

    def _stops(self, state: TrophyState, horse: int, die: int) -> tuple[list[int], int | None]:
        """How far the horse may go, and how far off the horse is that it cannot pass."""
        occupied = self.on_track(state)
        stops: list[int] = []
        free = 0
        for step in range(1, die + 1):
            gone = state.run[horse] + step
            if gone == self.distance:
                return [*stops, step], None
            square = self.square(horse, gone)
            if square not in occupied:
                free = step
            elif self.marked is None:
                stops.append(free)
            elif square not in self.marked:
                return [free], step
        return [*stops, free], None

    def _uses(self, state: TrophyState, die: int) -> list[str]:
        uses, may_pass = [], True
        for start, horse in self.on_track(state).items():
            if self.owners[horse] == state.turn:
                stops = sorted(set(self._stops(state, horse, die)[0]))
                uses += [f"{start}-{self.square(horse, state.run[horse] + s)}" for s in stops if s]
                may_pass &= 0 in stops
        return uses + ["pass"] * may_pass

    def _lines(self, state: TrophyState, die: int) -> list[str]:
        return [f"{self.players[state.turn]} {die} {use}" for use in self._uses(state, die)]

    def move(self, state: TrophyState, event: TrophyThrow) -> TrophyState:
        self.require_turn(event.player, state.turn)
        require_dice([event.die])
        following = (state.turn + 1) % len(self.players)
        legal = self._lines(state, event.die)
        if event.leg is None:
            uses = self._uses(state, event.die)
            if "pass" not in uses:
                raise Foul("pass-not-allowed", f"the throw could be used: {one_of(uses)}", legal)
            return TrophyState(state.run, following)

        start, end = event.leg
        horse = self.on_track(state).get(start)
        if horse is None or self.owners[horse] != state.turn:
            raise Foul("no-piece", f"{self.players[state.turn]} has no horse on {start}", legal)
        stops, wall = self._stops(state, horse, event.die)
        steps = (end - start) % self.track if 1 <= end <= self.track else -1
        if steps not in stops:
            rests = or_list(sorted({self.square(horse, state.run[horse] + s) for s in stops}))
            if wall is not None and wall < steps <= max(FACES):
                blocker = self.square(horse, state.run[horse] + wall)
                message = (
                    f"the horse on {blocker} is not on a marked square: this one stops on {rests}"
                )
                raise Foul("no-overtaking", message, legal)
            message = f"from {start} a {event.die} ends on {rests}, not {end}"
            raise Foul("wrong-square", message, legal)
        if steps == 0:
            raise Foul("illegal-move", f"{start}-{end} changes nothing: it is no move", legal)
        return TrophyState(replaced(state.run, horse, state.run[horse] + steps), following)

    def end(self, state: TrophyState) -> End | None:
        for player in range(len(self.players)):
            if all(state.run[horse] == self.distance for horse in self._horses(player)):
                return self.win(player, "has every horse in")
        return None

    def mover(self, state: TrophyState) -> str | None:
        return self.players[state.turn]

    def position(self, state: TrophyState) -> str:
        def place(horse: int) -> str:
            gone = state.run[horse]
            lap = f" (lap {gone // self.track + 1})" if gone >= self.track else ""
            return "in" if gone == self.distance else f"{self.square(horse, gone)}{lap}"

        players = enumerate(self.players)
        return ", ".join(" ".join([name, *map(place, self._horses(p))]) for p, name in players)

    def choices(self, state: TrophyState) -> list[str]:
        return [line for die in FACES for line in self._lines(state, die)]
