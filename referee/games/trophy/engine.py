"""The engine of the trophy race.

Each horse runs its laps from its own corner and back to it, by the throw of one die. It may pass
only a horse that stands on a marked square, and otherwise stops behind it. Horses never share a
square. Two players have two horses each, and more players have one. The first with every horse in
wins.

If the tags do not give the marked squares, any square may be one.
"""

import re
from collections.abc import Mapping

from referee.games.movelist import FACES, ListRules, excuse_bare_dice, require_dice
from referee.games.plies import Interpretation, Objection
from referee.games.protocol import Ending, Foul
from referee.games.trophy.book import (
    KEYWORDS,
    LAPS,
    TRACKS,
    Book,
    Circuit,
    TrophyState,
    TrophyThrow,
)
from referee.games.turns import replace_item
from referee.model.messages import Message, one_of, or_list
from referee.notation.movelist import (
    PASS,
    Clauses,
    ListLine,
    bad_position,
    format_listing,
    turn_clause,
)
from referee.notation.roster import numbers_in, parse_number, read_number_tag
from referee.notation.transcript import Transcript

_LINE = re.compile(rf"(\d+)(?:,? (?:{PASS}|(\d+)(?:->|-)(\d+)))?")
_FORMS = or_list(["`red 4 1-5`", "`red 3 pass`"])


class TrophyRace(ListRules[TrophyState, TrophyThrow]):
    KEYWORDS = KEYWORDS

    def __init__(self, book: Book, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        self.track = read_number_tag(tags, "Track", book.track, *TRACKS)
        if self.track % 4:
            message = Message("a track of {track} does not have four equal sides", track=self.track)
            raise bad_position(message, "Track")
        self.distance = self.track * read_number_tag(tags, "Laps", book.laps, *LAPS)
        self.marked = frozenset(numbers_in(tags, "Overtaking")) if "Overtaking" in tags else None
        for square in self.marked or ():
            self._check_square(square, "Overtaking")
        players = len(self.players)
        self.owners = tuple(horse % players for horse in range(4 if players == 2 else players))
        self.corners = [horse * self.track // 4 + 1 for horse in range(len(self.owners))]
        self._herds = [range(player, len(self.owners), players) for player in range(players)]
        self.equipment: Circuit = Circuit(self.track, self.distance, self.owners, self.marked)

    def read_position(self, clauses: Clauses) -> TrophyState:
        run, herd = [0] * len(self.owners), len(self._herds[0])
        for player, squares in clauses.placed(herd).items():
            for horse, square in zip(self._herds[player], squares, strict=False):
                self._check_square(square, "Position")
                run[horse] = (square - self.corners[horse]) % self.track
        for player, counts in clauses.numbers("laps", herd).items():
            for horse, laps in zip(self._herds[player], counts, strict=False):
                run[horse] += laps * self.track
        if max(run) > self.distance:
            raise bad_position(Message("a horse that has run every lap is written on its corner"))
        squares = [self.square(h, gone) for h, gone in enumerate(run) if gone < self.distance]
        for square in squares:
            if squares.count(square) > 1:
                message = Message(
                    "two horses stand on {square}; an unlisted one is on its corner", square=square
                )
                raise bad_position(message)
        return TrophyState(tuple(run), clauses.turn())

    def _check_square(self, square: int, tag: str) -> None:
        if not 1 <= square <= self.track:
            message = Message(
                "squares run from 1 to {last}, so there is no {square}",
                last=self.track,
                square=square,
            )
            raise bad_position(message, tag)

    def placement(self, state: TrophyState) -> str:
        def place(horse: int) -> str:
            gone = state.run[horse]
            lap = f" (lap {gone // self.track + 1})" if gone >= self.track else ""
            return "in" if gone == self.distance else f"{self.square(horse, gone)}{lap}"

        return format_listing(self.players, (map(place, herd) for herd in self._herds))

    def write_position(self, state: TrophyState) -> list[str]:
        squares = ([self.square(h, state.run[h]) for h in herd] for herd in self._herds)
        parts = [format_listing(self.players, squares), *turn_clause(self.players, state.turn)]
        if max(state.run) >= self.track:
            laps = ([state.run[horse] // self.track for horse in herd] for herd in self._herds)
            parts.append(f"laps {format_listing(self.players, laps)}")
        return parts

    def square(self, horse: int, gone: int) -> int:
        return (self.corners[horse] - 1 + gone) % self.track + 1

    def on_track(self, state: TrophyState) -> dict[int, int]:
        """Returns the horse on each occupied square."""
        running = enumerate(state.run)
        return {self.square(h, gone): h for h, gone in running if gone < self.distance}

    def read(self, entry: ListLine) -> TrophyThrow:
        match = _LINE.fullmatch(entry.words)
        if match is None:
            raise entry.unreadable(_FORMS)
        die, *leg = (parse_number(digits, entry.offset) for digits in match.groups() if digits)
        is_bare = entry.words == match[1]
        return TrophyThrow(entry.player, die, (leg[0], leg[1]) if leg else None, is_bare)

    def excused(self, fault: Objection) -> Objection:
        return excuse_bare_dice(fault)

    def event(self, move: TrophyThrow) -> str:
        return f"{move.die} {_write_use(move)}"

    def throw(self, move: TrophyThrow) -> tuple[int, ...]:
        return (move.die,)

    def _stops(self, state: TrophyState, horse: int, die: int) -> tuple[list[int], int | None]:
        """Returns the distances that a horse may go, and how far off a blocking horse is."""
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

    def _uses(self, state: TrophyState, die: int) -> list[TrophyThrow]:
        legs: list[tuple[int, int] | None] = []
        may_pass = True
        for start, horse in self.on_track(state).items():
            if self.owners[horse] == state.turn:
                stops = sorted(set(self._stops(state, horse, die)[0]))
                legs += [(start, self.square(horse, state.run[horse] + s)) for s in stops if s]
                may_pass &= 0 in stops
        if may_pass:
            legs.append(None)
        return [TrophyThrow(state.turn, die, leg) for leg in legs]

    def play(self, state: TrophyState, move: TrophyThrow) -> TrophyState:
        if move.player != state.turn:
            raise self.out_of_turn(move.player, state.turn)
        require_dice([move.die])
        try:
            run = self._run_after(state, move)
        except Foul as foul:
            foul.legal = tuple(self.spelled(state, self._uses(state, move.die)))
            raise
        return TrophyState(run, (state.turn + 1) % len(self.players))

    def _run_after(self, state: TrophyState, move: TrophyThrow) -> tuple[int, ...]:
        if move.leg is None:
            uses = self._uses(state, move.die)
            if move not in uses:
                message = Message(
                    "the throw could be used: {uses}",
                    uses=one_of([_write_use(use) for use in uses]),
                )
                raise Foul("pass-not-allowed", message)
            return state.run
        start, end = move.leg
        horse = self.on_track(state).get(start)
        if horse is None or self.owners[horse] != state.turn:
            name = self.players[state.turn]
            message = Message("{player} has no horse on {square}", player=name, square=start)
            raise Foul("no-piece", message)
        stops, wall = self._stops(state, horse, move.die)
        steps = (end - start) % self.track if 1 <= end <= self.track else -1
        if steps not in stops:
            rests = or_list(sorted({self.square(horse, state.run[horse] + s) for s in stops}))
            if wall is not None and wall < steps <= max(FACES):
                message = Message(
                    "the horse on {blocker} is not on a marked square: this one stops on {rests}",
                    blocker=self.square(horse, state.run[horse] + wall),
                    rests=rests,
                )
                raise Foul("no-overtaking", message)
            message = Message(
                "from {start} a {die} ends on {rests}, not {end}",
                start=start,
                die=move.die,
                rests=rests,
                end=end,
            )
            if stops[-1] < move.die and state.run[horse] + stops[-1] < self.distance:
                message = Message(
                    "{reason}: the horse on {blocker} is in the way",
                    reason=message,
                    blocker=self.square(horse, state.run[horse] + (wall or move.die)),
                )
            raise Foul("wrong-square", message)
        if steps == 0:
            message = Message("{move} changes nothing: it is no move", move=_write_use(move))
            raise Foul("illegal-move", message)
        return replace_item(state.run, horse, state.run[horse] + steps)

    def ending(self, state: TrophyState) -> Ending | None:
        for player, herd in enumerate(self._herds):
            if all(state.run[horse] == self.distance for horse in herd):
                name = self.players[player]
                return self.win(player, Message("{player} has every horse in", player=name))
        return None

    def due(self, state: TrophyState) -> int:
        return state.turn

    def choices(self, state: TrophyState) -> list[TrophyThrow]:
        return [use for die in FACES for use in self._uses(state, die)]


def _write_use(move: TrophyThrow) -> str:
    return "pass" if move.leg is None else f"{move.leg[0]}-{move.leg[1]}"


def interpretations(book: Book, transcript: Transcript) -> list[Interpretation]:
    return TrophyRace(book, transcript.tags).interpretations(transcript)
