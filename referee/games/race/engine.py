"""The engine of the races: goose, and ladders.

Each player throws in turn and moves one piece by the dice. The first to land exactly on the goal
wins; a throw that overshoots counts back. The square landed on may have one effect, such as a leap,
a lost turn or another throw.

The layout of effects comes from the rule book or the tags. If neither gives it, `RaceWithoutLayout`
checks what it can, and Z3 asks whether any layout explains the game.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations_with_replacement, product, takewhile
from typing import ClassVar

from referee.games.movelist import (
    FACES,
    HidingRules,
    ListRules,
    as_incomplete,
    count_back,
    no_such_face,
    require_dice,
)
from referee.games.plies import Interpretation, Objection, Ply
from referee.games.protocol import Ending, Foul
from referee.games.race.book import (
    KEYWORDS,
    LAYOUT_TAGS,
    Book,
    Layout,
    RaceCourse,
    RaceState,
    Throw,
)
from referee.games.turns import Turns, replace_item
from referee.model.errors import Unreadable
from referee.model.kinds import OutcomeKind, Severity
from referee.model.messages import Message, Plural, and_list, or_list
from referee.notation.movelist import (
    LOSES_TURN,
    Clauses,
    ListLine,
    bad_position,
    format_listing,
    lost_clause,
    players_clause,
    turn_clause,
)
from referee.notation.roster import fold_text, list_items, numbers_in, parse_number
from referee.notation.transcript import Transcript

# By the number of dice.
_LINES = {
    1: re.compile(rf"(\d+)(?:->(\d+))?|{LOSES_TURN}"),
    2: re.compile(rf"(\d+\+\d+)(?:->(\d+))?|{LOSES_TURN}"),
}
_FORMS = {1: or_list(["`ann 4`", "`ann 4 -> 12`"]), 2: or_list(["`ann 3+4`", "`ann 3+4 -> 12`"])}


def path_of(layout: Layout, square: int, dice: tuple[int, ...]) -> list[int]:
    """Returns the squares that a throw counts, from the piece's own to the one it lands on."""
    pips = sum(dice)
    if pips not in layout.exits.get(square, [pips]):
        return [square]
    if square == 0 and tuple(sorted(dice)) in layout.first_throws:
        return [square, layout.first_throws[tuple(sorted(dice))]]
    counted = square + pips
    while count_back(counted, layout.goal) in layout.geese:
        counted += pips
    last = min(counted, 2 * layout.goal)
    return [count_back(step, layout.goal) for step in range(square, last + 1)]


def landing_of(layout: Layout, square: int, dice: tuple[int, ...]) -> int | None:
    """Returns the square whose effect the piece takes, or None if it may not leave its own."""
    path = path_of(layout, square, dice)
    return path[-1] if len(path) > 1 else None


def rest_of(layout: Layout, square: int, dice: tuple[int, ...]) -> int:
    """Returns the square on which the piece ends, after any leap."""
    landing = landing_of(layout, square, dice)
    return square if landing is None else layout.leaps.get(landing, landing)


def explain_landing(layout: Layout, square: int, dice: tuple[int, ...]) -> Message:
    """Explains where this throw leads."""
    landing, rest = landing_of(layout, square, dice), rest_of(layout, square, dice)
    if landing is None:
        exits = or_list(layout.exits[square])
        return Message("a piece leaves {square} only on a {dice}", square=square, dice=exits)
    facts = {"square": square, "throw": "+".join(map(str, dice)), "landing": landing}
    if square == 0 and tuple(sorted(dice)) in layout.first_throws:
        lands = Message("from the start a {throw} goes to {landing}", **facts)
    elif count_back(square + sum(dice), layout.goal) in layout.geese:
        lands = Message("from {square} a {throw}, by way of a goose, lands on {landing}", **facts)
    elif square + sum(dice) > layout.goal:
        lands = Message("from {square} a {throw}, counting back, lands on {landing}", **facts)
    else:
        lands = Message("from {square} a {throw} lands on {landing}", **facts)
    if rest == landing:
        return lands
    return Message("{lands}, which leads to {rest}", lands=lands, rest=rest)


class Race(ListRules[RaceState, Throw]):
    KEYWORDS: ClassVar[tuple[str, ...]] = KEYWORDS

    def __init__(self, book: Book, tags: Mapping[str, str], layout: Layout) -> None:
        super().__init__(book, tags)
        self.layout = layout
        self.dice = book.dice
        self.last_player_wins = book.last_player_wins
        self.everyone = range(len(self.players))
        self._opening = {"Opening": tags.get("Opening", "")} if book.opening_throw else {}
        self.equipment: RaceCourse = RaceCourse(self.layout, len(self.players))

    def starts(self, position: str | None = None) -> Sequence[RaceState]:
        """Returns the start, or one for each player if the opening throw is not recorded."""
        start = self.start(position)
        if not self._opening or start.openers or (position or "").strip():
            return [start]
        return [RaceState(start.squares, Turns(p, start.turns.lost)) for p in self.everyone]

    def read_position(self, clauses: Clauses) -> RaceState:
        placed, out = clauses.placed(1), clauses.players("out")
        squares = tuple(placed.get(player, [0])[0] for player in self.everyone)
        for player, square in enumerate(squares):
            self._check_resting(square, player in out)
        openers = clauses.players("opens") if placed else self._highest_throwers()
        freed = clauses.players("freed")
        for square in (squares[player] for player in freed):
            if square not in self.layout.until_relieved:
                raise bad_position(Message("nobody waits to be freed on {square}", square=square))
        turns = Turns(openers[0] if openers else clauses.turn(), clauses.lost())
        return RaceState(squares, turns, openers, freed)

    def _check_resting(self, square: int, is_out: bool) -> None:
        layout = self.layout
        if square > layout.goal:
            message = Message(
                "there is no square {square}: the last is {goal}", square=square, goal=layout.goal
            )
        elif square in layout.leaps and square not in layout.leaps.values():
            message = Message(
                "no piece rests on {square}: it leads to {end}",
                square=square,
                end=layout.leaps[square],
            )
        elif square in layout.geese and square not in layout.leaps.values():
            message = Message("no piece rests on {square}: it is a goose", square=square)
        elif square in layout.eliminated and not is_out:
            message = Message(
                "no piece rests on {square}: its player is out of the game", square=square
            )
        elif is_out and square not in layout.eliminated:
            message = Message("square {square} puts nobody out of the game", square=square)
        else:
            return
        raise bad_position(message)

    def _highest_throwers(self) -> tuple[int, ...]:
        by_player = self.roster.numbers(self._opening, "Opening", 1)
        throws = {player: dice[0] for player, dice in by_player.items()}
        for die in throws.values():
            if die not in FACES:
                raise bad_position(no_such_face(die), "Opening")
        return tuple(sorted(p for p, die in throws.items() if die == max(throws.values())))

    def placement(self, state: RaceState) -> str:
        return format_listing(self.players, ([square] for square in state.squares))

    def write_position(self, state: RaceState) -> list[str]:
        out = [p for p in self.everyone if state.squares[p] in self.layout.eliminated]
        return [
            self.placement(state),
            *turn_clause(self.players, 0 if state.openers else state.turns.next),
            *lost_clause(self.players, state.turns.lost),
            *players_clause("freed", self.players, state.freed),
            *players_clause("opens", self.players, state.openers),
            *players_clause("out", self.players, out),
        ]

    def read(self, entry: ListLine) -> Throw:
        match = _LINES[self.dice].fullmatch(entry.words)
        if match is None:
            raise entry.unreadable(_FORMS[self.dice])
        dice = tuple(parse_number(die, entry.offset) for die in re.findall(r"\d+", match[1] or ""))
        return Throw(entry.player, dice, parse_number(match[2], entry.offset) if match[2] else None)

    def event(self, move: Throw) -> str:
        dice = "+".join(map(str, move.dice)) or "pass"
        return dice if move.rest is None else f"{dice} -> {move.rest}"

    def throw(self, move: Throw) -> tuple[int, ...]:
        return move.dice

    def completed(self, move: Throw, before: RaceState, after: RaceState) -> Throw:
        return Throw(move.player, move.dice, after.squares[move.player])

    def may_be_lost_turn(self, move: Throw) -> bool:
        return not move.dice

    def lost_turns(self, state: RaceState, players: Iterable[int]) -> int:
        if self.ending(state):
            return 0
        # `in` consumes the iterator, so the players must come in order, though some may be omitted.
        skipped = state.turns.passed_over(lambda player: self._is_playing(state, player))
        return len(list(takewhile(lambda player: player in skipped, players)))

    def excused(self, fault: Objection) -> Objection:
        if fault.rule != "pass-not-allowed" or fault.ply is None:
            return fault
        square = fault.ply.before.squares[fault.ply.move.player]
        if square not in self.layout.exits:
            return fault
        message = Message("a piece may leave {square}, so this line needs its throw", square=square)
        return as_incomplete(fault, message)

    def take_back(self, state: RaceState, move: Throw) -> Sequence[RaceState]:
        layout, player, here = self.layout, move.player, state.squares[move.player]
        if move.rest != here or not move.dice or not set(move.dice) <= set(FACES):
            return ()
        if rest_of(layout, here, move.dice) == here:
            return ()  # The throw leaves the piece where it is, so the position may well be right.
        passed = {*layout.leaps, *layout.geese, *layout.eliminated} - {*layout.leaps.values()}
        turns = Turns(player, replace_item(state.turns.lost, player, 0))
        return [
            RaceState(replace_item(state.squares, player, square), turns, freed=state.freed)
            for square in range(layout.goal)
            if square not in (*passed, here) and rest_of(layout, square, move.dice) == here
        ]

    def _is_playing(self, state: RaceState, player: int) -> bool:
        square = state.squares[player]
        if square in self.layout.held:
            others = state.squares[:player] + state.squares[player + 1 :]
            return all(other > square for other in others if other not in self.layout.eliminated)
        if square in self.layout.until_relieved:
            return player in state.freed
        return square not in self.layout.eliminated

    def _turn(self, state: RaceState, claimant: int = -1) -> tuple[int, Turns]:
        turns = Turns(claimant, state.turns.lost) if claimant in state.openers else state.turns
        return turns.take(lambda player: self._is_playing(state, player))

    def movers(self, state: RaceState) -> list[int]:
        return sorted({self._turn(state, claimant)[0] for claimant in state.openers or [-1]})

    def due(self, state: RaceState) -> int | None:
        movers = self.movers(state)
        return movers[0] if len(movers) == 1 else None

    def check_throw(self, move: Throw) -> None:
        if not move.dice:
            name = self.players[move.player]
            message = Message("{player} has lost no turn, and must throw", player=name)
            raise Foul("pass-not-allowed", message)
        require_dice(move.dice)

    def play(self, state: RaceState, move: Throw) -> RaceState:
        layout, player, square = self.layout, move.player, state.squares[move.player]
        mover, turns = self._turn(state, player)
        if player != mover:
            raise self.out_of_turn(player, mover, self._why_not(state, player, mover))
        self.check_throw(move)
        landing, rest = landing_of(layout, square, move.dice), rest_of(layout, square, move.dice)
        if move.rest not in (None, rest):
            message = Message(
                "{reason}, so it rests on {rest}, not {written}",
                reason=explain_landing(layout, square, move.dice),
                rest=rest,
                written=move.rest,
            )
            raise Foul("wrong-square", message, [self.spell(state, Throw(player, move.dice, rest))])
        if landing in layout.lose_turn:
            turns = turns.after_lost_turn(player)
        elif landing in layout.throw_again:
            turns = Turns(player, turns.lost)
        freed = set(state.freed)
        if rest in layout.until_relieved:
            freed |= {other for other in self.everyone if state.squares[other] == rest}
        return RaceState(
            replace_item(state.squares, player, rest), turns, freed=tuple(sorted(freed - {player}))
        )

    def _why_not(self, state: RaceState, player: int, mover: int) -> Message | None:
        """Says which square or throw gives the turn to `mover` and not to `player`, if one does."""
        facts = {"player": self.players[player], "square": state.squares[player]}
        if state.squares[player] in self.layout.eliminated:
            return Message("{player} was eliminated on {square}", **facts)
        if state.squares[player] in self.layout.until_relieved and player not in state.freed:
            return Message("{player} waits on {square} until another comes there", **facts)
        if not self._is_playing(state, player):
            return Message("{player} is held on {square} until all the others have passed", **facts)
        if state.turns.lost[player]:
            return Message("{player} lost a turn on {square}", **facts)
        square = state.squares[mover]
        # A piece that a leap has carried to a square does not take its effect.
        if square in self.layout.throw_again and square not in self.layout.leaps.values():
            name = self.players[mover]
            return Message("{player} throws again on {square}", player=name, square=square)
        return Message("the highest opening throw starts") if state.openers else None

    def ending(self, state: RaceState) -> Ending | None:
        goal = self.layout.goal
        if goal in state.squares:
            winner = state.squares.index(goal)
            detail = Message("{player} reached {goal}", player=self.players[winner], goal=goal)
            return self.win(winner, detail)
        if self.last_player_wins:
            left = [p for p in self.everyone if state.squares[p] not in self.layout.eliminated]
            if len(left) == 1:
                detail = Message("{player} is the last player left", player=self.players[left[0]])
                return self.win(left[0], detail)
        if not any(self._is_playing(state, player) for player in self.everyone):
            return Ending(OutcomeKind.DEADLOCK, None, "deadlock", Message("nobody can move again"))
        return None

    def choices(self, state: RaceState) -> list[Throw]:
        return [
            Throw(player, dice, rest_of(self.layout, state.squares[player], dice))
            for player in self.movers(state)
            for dice in combinations_with_replacement(FACES, self.dice)
        ]


class RaceWithoutLayout(Race, HidingRules[RaceState, Throw]):
    """A race whose layout is lost. Each line is trusted on where its piece ends."""

    KEYWORDS = ("last", "thrown")
    has_hidden_facts = True

    def __init__(self, book: Book, tags: Mapping[str, str]) -> None:
        super().__init__(book, tags, Layout(book.goal))
        self._book, self._tags = book, dict(tags)

    def rules_in_world(self, equipment: RaceCourse) -> Race:
        return Race(self._book, self._tags, equipment.layout)

    def read_position(self, clauses: Clauses) -> RaceState:
        known = super().read_position(clauses)
        last, thrown = clauses.players("last"), clauses.players("thrown")
        if len(last) > 1 or (thrown and not last):
            raise bad_position(Message("the position must name the one player who threw last"))
        waiting = tuple(player for player in self.everyone if player not in (*last, *thrown))
        turns = Turns(last[0], known.turns.lost) if last else known.turns
        return RaceState(known.squares, turns, waiting)

    def write_position(self, state: RaceState) -> list[str]:
        thrown = [player for player in self.everyone if player not in state.openers]
        last = [player for player in thrown if player == state.turns.next]
        return [
            self.placement(state),
            *players_clause("last", self.players, last),
            *players_clause("thrown", self.players, [p for p in thrown if p not in last]),
        ]

    def read(self, entry: ListLine) -> Throw:
        throw = super().read(entry)
        if throw.dice and throw.rest is None:
            message = Message(
                "with no layout in the tags, each line needs its square: `ann 4 -> 14`"
            )
            raise Unreadable("syntax", message, entry.offset)
        return throw

    def lost_turns(self, state: RaceState, players: Iterable[int]) -> int:
        if self.ending(state):
            return 0
        return len(list(takewhile(lambda player: player not in state.openers, players)))

    def movers(self, state: RaceState) -> list[int]:
        """Returns the last mover, and the players after up to the first who has not thrown.

        A player who has not thrown cannot have lost a turn, and so cannot be skipped.
        """
        movers = []
        for step in self.everyone:
            movers.append((state.turns.next + step) % len(self.players))
            if movers[-1] in state.openers:
                break
        return movers

    def play(self, state: RaceState, move: Throw) -> RaceState:
        movers = self.movers(state)
        if move.player not in movers:
            why = Message("{player} has not thrown", player=self.players[movers[-1]])
            raise self.out_of_turn(move.player, movers[-1], why)
        self.check_throw(move)
        squares = replace_item(state.squares, move.player, move.rest or 0)
        waiting = tuple(player for player in state.openers if player != move.player)
        return RaceState(squares, Turns(move.player, state.turns.lost), waiting)

    def assumptions(self, plies: Sequence[Ply]) -> Sequence[Objection]:
        """Returns a warning that names the ladders for which the lines are the only evidence."""
        climbs: dict[str, Ply] = {}
        for ply in plies:
            landing = landing_of(self.layout, ply.before.squares[ply.move.player], ply.move.dice)
            if landing != ply.move.rest:
                climbs.setdefault(f"{landing}-{ply.move.rest}", ply)
        if not climbs:
            return ()
        message = Message(
            "no board is given, so this takes on trust {count}: {ladders}. "
            'Give the board, as in [Ladders "4-14, 40-22"]',
            count=Plural("{count} ladder", "{count} ladders", len(climbs)),
            ladders=and_list(climbs),
        )
        ply, last = next(iter(climbs.values())), plies[-1]
        if last.move.rest == self.layout.goal and last in climbs.values():
            ply = last
            message = Message(
                "{player} wins only if the last ladder exists, so no winner is named; {reason}",
                player=ply.player,
                reason=message,
            )
        return [Objection(Severity.WARNING, "assumed-ladder", message, ply)]

    def list_conceivable_moves(self, state: RaceState) -> list[Throw]:
        rests = range(1, self.layout.goal + 1)
        return [
            Throw(p, (die,), rest) for p, die, rest in product(self.movers(state), FACES, rests)
        ]


def read_layout(tags: Mapping[str, str], goal: int) -> Layout:
    """Returns the layout that the tags give. Raises `Unreadable`."""
    ladders = _read_ladders(tags.get("Ladders", ""), goal)
    tortoises, rabbits = numbers_in(tags, "Tortoises"), numbers_in(tags, "Rabbits")
    seen: set[int] = set()
    marked = ([start for start, _ in set(ladders)], set(tortoises), set(rabbits))
    for tag, squares in zip(LAYOUT_TAGS, marked, strict=True):
        for square in sorted(squares):
            if not 1 <= square < goal:
                message = Message(
                    "only squares 1 to {last} can have an effect, not {square}",
                    last=goal - 1,
                    square=square,
                )
                raise bad_position(message, tag)
            if square in seen:
                raise bad_position(Message("square {square} has two effects", square=square), tag)
            seen.add(square)
    return Layout(goal, dict(ladders), tuple(tortoises), tuple(rabbits))


def _read_ladders(text: str, goal: int) -> list[tuple[int, int]]:
    ladders = []
    for item in list_items(re.sub(r" ?(?:->|-) ?| (?:[aà]|vers) ", "-", fold_text(text))):
        match = re.fullmatch(r"(\d+)-(\d+)", item)
        if match is None:
            message = Message("a ladder is written 4-14, not {text!r}", text=item[:20])
            raise Unreadable("syntax", message, tag="Ladders")
        start, end = parse_number(match[1], tag="Ladders"), parse_number(match[2], tag="Ladders")
        if start == end or not 1 <= end <= goal:
            message = Message(
                "the ladder {ladder} must lead to another square from 1 to {goal}",
                ladder=item,
                goal=goal,
            )
            raise bad_position(message, "Ladders")
        ladders.append((start, end))
    return ladders


def interpretations(book: Book, transcript: Transcript) -> list[Interpretation]:
    tags = transcript.tags
    if book.is_layout_lost(tags):
        return RaceWithoutLayout(book, tags).interpretations(transcript)
    return Race(book, tags, book.layout or read_layout(tags, book.goal)).interpretations(transcript)
