"""The engine of dada.

Players throw two dice. A double six may enter a horse from the stable, and then throws again.
Otherwise one horse moves by the sum, or two by a die each. A horse may not pass another, and stops
behind it; one that is landed on exactly goes back to its stable.

After a lap, each horse must end exactly on the highest of its owner's numbered squares that is
still to fill, and counts back if it overshoots. The first to place every horse wins.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations_with_replacement, permutations, product

from attrs import evolve

from referee.games.dada.book import (
    KEYWORDS,
    TRACKS,
    Book,
    DadaEquipment,
    DadaState,
    DadaThrow,
    Herds,
    track_parts,
)
from referee.games.movelist import FACES, ListRules, count_back, excuse_bare_dice, require_dice
from referee.games.plies import Interpretation, Objection
from referee.games.protocol import Ending, Foul
from referee.games.turns import replace_item
from referee.model.messages import Message, one_of, or_list
from referee.notation.movelist import (
    ENTER,
    PASS,
    Clauses,
    ListLine,
    bad_position,
    format_listing,
    turn_clause,
)
from referee.notation.roster import parse_number, read_number_tag
from referee.notation.transcript import Transcript

_LEG = r"\d+(?:->|-)\d+"
_LINE = re.compile(rf"\d+\+\d+(,? (?:({ENTER})|{PASS}|{_LEG}(?:(?:,? | et | and ){_LEG})?))?")
_FORMS = or_list(["`red 6+6 enter`", "`red 3+4 1-8`", "`red 2+5 8-10 20-25`", "`red 2+5 pass`"])
_PRECEDENCE = ("no-piece", "no-overtaking", "wrong-square", "illegal-move")


def read_throw(entry: ListLine) -> DadaThrow:
    match = _LINE.fullmatch(entry.words)
    if match is None:
        raise entry.unreadable(_FORMS)
    first, second, *squares = (
        parse_number(n, entry.offset) for n in re.findall(r"\d+", entry.words)
    )
    legs = tuple(zip(squares[::2], squares[1::2], strict=True))
    action = "move" if legs else "enter" if match[2] else "pass"
    return DadaThrow(entry.player, (first, second), action, legs, is_bare=match[1] is None)


def write_use(move: DadaThrow) -> str:
    """Returns the part of a move's line that follows the dice."""
    return " ".join(f"{start}-{end}" for start, end in move.legs) or move.action


class Track:
    """The squares of one game, and how a horse moves along them."""

    def __init__(self, book: Book, field: DadaEquipment) -> None:
        self.length = field.track
        self.last = field.track + book.numbered_squares
        stretch = field.track // track_parts(field.players)
        self.starts = [player * stretch for player in range(field.players)]
        self._bumps_own = book.chosen["own-horse"] == "bumped"

    def spot(self, player: int, square: int) -> tuple[int, int]:
        """Returns a key for a square that is the same from whichever start it is counted."""
        if square > self.length:
            return player, square
        return -1, (self.starts[player] + square - 1) % self.length

    def target(self, herd: tuple[int, ...]) -> int:
        """Returns the square on which this player's next horse must end."""
        target = self.last
        while target in herd:
            target -= 1
        return target

    def _occupant(self, herds: Herds, player: int, square: int) -> tuple[int, int] | None:
        if square > self.length:
            return (player, square) if square in herds[player] else None
        for owner, herd in enumerate(herds):
            counted = (square - 1 + self.starts[player] - self.starts[owner]) % self.length + 1
            if counted in herd:
                return owner, counted
        return None

    def walk(self, herds: Herds, player: int, start: int, pips: int) -> tuple[list[int], int]:
        """Returns the squares that a throw counts, and how many the horse goes before a block."""
        target = self.target(herds[player])
        path = [count_back(start + step, target) for step in range(1, pips + 1)]
        for gone, square in enumerate(path):
            if square < 1:
                return path[:gone], gone
            other = None if square == start else self._occupant(herds, player, square)
            if other is not None:
                bumps = gone == pips - 1 and (other[0] != player or self._bumps_own)
                return path, pips if bumps else gone
        return path, pips

    def rest(self, herds: Herds, player: int, start: int, pips: int) -> int:
        """Returns the square on which the horse stops."""
        path, gone = self.walk(herds, player, start, pips)
        return path[gone - 1] if gone else start

    def moved(self, herds: Herds, player: int, start: int, end: int) -> Herds:
        """Returns the horses after one has gone to `end`, and sent back any that stood there."""
        herds = replace_item(
            herds, player, tuple(horse for horse in herds[player] if horse != start)
        )
        bumped = self._occupant(herds, player, end)
        if bumped is not None:
            owner, square = bumped
            herds = replace_item(herds, owner, tuple(h for h in herds[owner] if h != square))
        return replace_item(herds, player, tuple(sorted((*herds[player], end))))


class Dada(ListRules[DadaState, DadaThrow]):
    KEYWORDS = KEYWORDS

    def __init__(self, book: Book, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags)
        length = read_number_tag(tags, "Track", book.track, *TRACKS)
        self.horses = read_number_tag(tags, "Horses", book.horses, 1, book.numbered_squares)
        parts = track_parts(len(self.players))
        if length % parts:
            message = Message(
                "a track of {track} does not divide into {parts}", track=length, parts=parts
            )
            raise bad_position(message, "Track")
        self.track = Track(book, DadaEquipment(length, self.horses, len(self.players)))
        self.equipment: DadaEquipment = DadaEquipment(
            self.track.length, self.horses, len(self.players)
        )

    def read_position(self, clauses: Clauses) -> DadaState:
        placed = clauses.placed(self.horses, may_be_bare=True)
        herds = tuple(tuple(sorted(placed.get(p, ()))) for p in range(len(self.players)))
        seen = set()
        for player, square in ((p, square) for p, herd in enumerate(herds) for square in herd):
            if not 1 <= square <= self.track.last:
                message = Message(
                    "squares run from 1 to {last}, so there is no {square}",
                    last=self.track.last,
                    square=square,
                )
                raise bad_position(message)
            if self.track.spot(player, square) in seen:
                message = Message(
                    "two horses stand on {player}'s {square}",
                    player=self.players[player],
                    square=square,
                )
                raise bad_position(message)
            seen.add(self.track.spot(player, square))
        state = DadaState(herds, clauses.turn(), clauses.has("entered"))
        if state.has_entered and 1 not in herds[state.turn]:
            raise bad_position(Message("a horse that has just entered stands on the mover's 1"))
        return state

    def placement(self, state: DadaState) -> str:
        return format_listing(self.players, state.herds)

    def write_position(self, state: DadaState) -> list[str]:
        parts = [self.placement(state), *turn_clause(self.players, state.turn)]
        return [*parts, "entered"] if state.has_entered else parts

    def read(self, entry: ListLine) -> DadaThrow:
        return read_throw(entry)

    def event(self, move: DadaThrow) -> str:
        return f"{move.dice[0]}+{move.dice[1]} {write_use(move)}"

    def throw(self, move: DadaThrow) -> tuple[int, ...]:
        return move.dice

    def excused(self, fault: Objection) -> Objection:
        return excuse_bare_dice(fault)

    def _must_enter(self, state: DadaState, dice: tuple[int, int]) -> bool:
        is_required = self.book.chosen["entering"] == "required"
        return is_required and dice == (6, 6) and self._why_no_entry(state) is None

    def _is_tied_to_entrant(self, state: DadaState) -> bool:
        return state.has_entered and self.book.chosen["after-entry"] == "same-horse"

    def _why_no_entry(self, state: DadaState) -> Message | None:
        herd = state.herds[state.turn]
        if len(herd) == self.horses:
            return Message("no horse can enter: the stable is empty")
        if 1 in herd:
            return Message("no horse can enter: one's own horse stands on the first square")
        return None

    def _legs(
        self, state: DadaState, dice: tuple[int, int]
    ) -> Iterator[tuple[tuple[int, int], ...]]:
        """Yields each way to move one or two horses with these dice."""
        track, herds, player = self.track, state.herds, state.turn
        target = track.target(herds[player])
        in_play = [horse for horse in herds[player] if horse < target]
        horses = [1] if self._is_tied_to_entrant(state) else in_play
        for horse in horses:
            if (rest := track.rest(herds, player, horse, sum(dice))) != horse:
                yield ((horse, rest),)
        for (first, second), pips in product(permutations(horses, 2), {dice, dice[::-1]}):
            rest = track.rest(herds, player, first, pips[0])
            if rest not in (first, second):
                between = track.moved(herds, player, first, rest)
                is_in_play = second < track.target(between[player])
                if is_in_play and (later := track.rest(between, player, second, pips[1])) != second:
                    yield (first, rest), (second, later)

    def _uses(self, state: DadaState, dice: tuple[int, int]) -> list[DadaThrow]:
        """Returns every legal line with these dice."""
        if self._must_enter(state, dice):
            return [DadaThrow(state.turn, dice, "enter")]
        uses = {DadaThrow(state.turn, dice, "move", legs) for legs in self._legs(state, dice)}
        if dice == (6, 6) and self._why_no_entry(state) is None:
            uses.add(DadaThrow(state.turn, dice, "enter"))
        return sorted(uses, key=write_use) or [DadaThrow(state.turn, dice, "pass")]

    def play(self, state: DadaState, move: DadaThrow) -> DadaState:
        if move.player != state.turn:
            again = Message("{player} throws again after entering", player=self.players[state.turn])
            raise self.out_of_turn(move.player, state.turn, again if state.has_entered else None)
        require_dice(move.dice)
        try:
            herds = self._herds_after(state, move)
        except Foul as foul:
            foul.legal = tuple(self.spelled(state, self._uses(state, move.dice)))
            raise
        if move.action == "enter":
            return DadaState(herds, state.turn, has_entered=True)
        return DadaState(herds, (state.turn + 1) % len(self.players))

    def _herds_after(self, state: DadaState, move: DadaThrow) -> Herds:
        if move.action == "pass":
            uses = self._uses(state, move.dice)
            if move not in uses:
                written = one_of([write_use(use) for use in uses])
                message = Message("the throw could be used: {uses}", uses=written)
                raise Foul("pass-not-allowed", message)
            return state.herds
        if move.action == "enter":
            if move.dice != (6, 6):
                message = Message("a horse leaves the stable only on a double six")
                raise Foul("double-six-required", message)
            if problem := self._why_no_entry(state):
                raise Foul("illegal-move", problem)
            return self.track.moved(state.herds, state.turn, 0, 1)
        herds, fouls = self._try_best(state, move)
        if not fouls:
            return herds
        foul = min(fouls, key=lambda foul: _PRECEDENCE.index(foul.rule))
        if self.is_only_out_of_order(state, move):
            foul.message = Message(
                "{reason}; in the other order, {use}, both moves are legal",
                reason=foul.message,
                use=write_use(evolve(move, legs=move.legs[::-1])),
            )
        raise foul

    def is_only_out_of_order(self, state: DadaState, move: DadaThrow) -> bool:
        """Returns whether this foul would be legal if its two horses moved in the other order."""
        other_order = evolve(move, legs=move.legs[::-1])
        return len(move.legs) == 2 and not self._try_best(state, other_order)[1]

    def _try_best(self, state: DadaState, move: DadaThrow) -> tuple[Herds, list[Foul]]:
        """Plays both horses' moves, giving them the dice in the order that has the fewest fouls."""
        shares = [(sum(move.dice),)] if len(move.legs) == 1 else [move.dice, move.dice[::-1]]
        tries = (self._try(state, move, pips) for pips in shares)
        return min(tries, key=lambda tried: len(tried[1]))

    def _try(
        self, state: DadaState, move: DadaThrow, shares: tuple[int, ...]
    ) -> tuple[Herds, list[Foul]]:
        """Plays the horses' moves with the dice in one order. Returns the result and its fouls."""
        herds, player = state.herds, state.turn
        fouls: list[Foul] = []
        if self._is_tied_to_entrant(state) and [start for start, _ in move.legs] != [1]:
            message = Message("the horse that has just entered must advance by the whole throw")
            fouls.append(Foul("illegal-move", message, clause="after-entry"))
        if self._must_enter(state, move.dice):
            message = Message("a double six must enter a horse, since one can enter")
            fouls.append(Foul("illegal-move", message, clause="entering"))
        moved = -1
        for (start, end), pips in zip(move.legs, shares, strict=True):
            if foul := self._check_horse(herds[player], player, start, moved):
                return herds, [*fouls, foul]
            moved = self.track.rest(herds, player, start, pips)
            if end != moved:
                fouls.append(self._explain_wrong_end(herds, player, start, end, pips))
            elif end == start:
                message = Message("{move} changes nothing: it is no move", move=f"{start}-{end}")
                fouls.append(Foul("illegal-move", message))
            herds = self.track.moved(herds, player, start, moved)
        return herds, fouls

    def _check_horse(
        self, herd: tuple[int, ...], player: int, start: int, moved: int
    ) -> Foul | None:
        if start not in herd:
            name = self.players[player]
            message = Message("{player} has no horse on {square}", player=name, square=start)
            return Foul("no-piece", message)
        if start == moved:
            message = Message("the horse on {square} has already taken one die", square=start)
            return Foul("illegal-move", message)
        if start > self.track.target(herd):
            message = Message("the horse on {square} is placed, out of play", square=start)
            return Foul("illegal-move", message)
        return None

    def _explain_wrong_end(
        self, herds: Herds, player: int, start: int, end: int, pips: int
    ) -> Foul:
        path, gone = self.track.walk(herds, player, start, pips)
        rest = path[gone - 1] if gone else start
        if gone < len(path):
            blocker = path[gone]
            if end in path[gone + 1 :] or (start < blocker < end and gone + 1 < pips):
                message = Message(
                    "the horse may not pass the one on {blocker}: it stops on {rest}",
                    blocker=blocker,
                    rest=rest,
                )
                return Foul("no-overtaking", message)
        message = Message(
            "from {start} a count of {pips} ends on {rest}, not {end}",
            start=start,
            pips=pips,
            rest=rest,
            end=end,
        )
        target = self.track.target(herds[player])
        if gone < len(path):
            message = Message(
                "{reason}: the horse on {blocker} is in the way", reason=message, blocker=path[gone]
            )
        elif start + pips > target:
            message = Message("{reason}: it counts back from {goal}", reason=message, goal=target)
        return Foul("wrong-square", message)

    def ending(self, state: DadaState) -> Ending | None:
        for player, herd in enumerate(state.herds):
            if self.track.target(herd) == self.track.last - self.horses:
                name = self.players[player]
                return self.win(player, Message("{player} has placed every horse", player=name))
        return None

    def due(self, state: DadaState) -> int:
        return state.turn

    def choices(self, state: DadaState) -> list[DadaThrow]:
        by_result: dict[tuple[tuple[int, int], Herds], DadaThrow] = {}
        for low, high in combinations_with_replacement(FACES, 2):
            for use in self._uses(state, (low, high)):
                herds = state.herds
                for start, end in use.legs:
                    herds = self.track.moved(herds, state.turn, start, end)
                by_result.setdefault((use.dice, herds), use)
        return list(by_result.values())


def interpretations(book: Book, transcript: Transcript) -> list[Interpretation]:
    return Dada(book, transcript.tags).interpretations(transcript)
