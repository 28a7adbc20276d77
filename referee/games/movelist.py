"""The base of the engines whose games are written as move lists, with one line for each move."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, takewhile
from typing import Any, ClassVar, Protocol, TypeVar

from referee.games.plain import PlainRules
from referee.games.plies import (
    Interpretation,
    MoveSequence,
    Objection,
    Ply,
    Replay,
    Skimmed,
    WrittenMove,
)
from referee.games.protocol import Ending, Foul, State
from referee.games.scoring import ByName
from referee.model.errors import Unreadable
from referee.model.kinds import OutcomeKind, Severity
from referee.model.messages import Citation, Message, Words
from referee.notation.entries import Entry
from referee.notation.movelist import (
    POSITION_TAG,
    Clauses,
    ListLine,
    bad_position,
    format_listing,
    read_line,
    turn_clause,
)
from referee.notation.roster import Roster
from referee.notation.transcript import Transcript
from referee.rules.book import MoveListBook

FACES = range(1, 7)
# The first and the last square of each route in an event, such as `8-10` or `d7-d5-d3`.
_ROUTE_ENDS = r"(\w+)(?:-\w+)*-(\w+)"


class ByPlayer(Protocol):
    @property
    def player(self) -> int: ...


Line = TypeVar("Line", bound=ByPlayer)


class ListRules(PlainRules[State, Line]):
    """The engine of a game whose lines start with a player's name."""

    # The words that start a clause of this game's positions, besides `over`.
    KEYWORDS: ClassVar[tuple[str, ...]]

    def __init__(self, book: MoveListBook, tags: Mapping[str, str]) -> None:
        self.book = book
        self.roster = Roster(tags, Citation(book.id), book.fewest, book.most)
        self.players = self.roster.names
        self.scoring = ByName(self.roster)

    @abstractmethod
    def read(self, entry: ListLine) -> Line:
        """Returns the move in one line of the list. Raises `Unreadable`."""

    @abstractmethod
    def event(self, move: Line) -> str:
        """Returns the part of a move's line that follows the player's name."""

    @abstractmethod
    def due(self, state: State) -> int | None:
        """Returns who is to move in a game that is not over, or None if several may."""

    @abstractmethod
    def read_position(self, clauses: Clauses) -> State: ...

    @abstractmethod
    def write_position(self, state: State) -> list[str]:
        """Writes the pieces, and a clause for each other part of the state that is not usual."""

    def notes(self, ply: Ply) -> Sequence[Objection]:
        """Returns the notes to give on a legal move."""
        return ()

    def closing_notes(self, state: State) -> Sequence[Objection]:
        """Returns the notes to give on the position in which a legal game stops."""
        return ()

    def may_be_lost_turn(self, move: Line) -> bool:
        """Returns whether this line could record a turn that its player had to miss."""
        return False

    def lost_turns(self, state: State, players: Iterable[int]) -> int:
        """Returns how many of `players`, from the first, now miss a turn in that order."""
        return 0

    def excused(self, fault: Objection) -> Objection:
        """Turns a foul into a syntax error if its line may just be incomplete."""
        return fault

    def take_back(self, state: State, move: Line) -> Sequence[State]:
        """Returns the states before the move, if its pieces already stand where it ends.

        Raises `Unreadable` if that is no position of the game.
        """
        routes = re.findall(_ROUTE_ENDS, self.event(move))
        pieces, *clauses = self.write_position(state)
        squares = self.roster.values(pieces)
        own = squares.get(move.player, [])
        for start, end in reversed(routes):
            if start in own or end not in own:
                return ()
            own[own.index(end)] = start
        pieces = format_listing([self.players[player] for player in squares], squares.values())
        kept = [clause for clause in clauses if not clause.startswith(("turn ", "last ", "found "))]
        position = "; ".join([pieces, *turn_clause(self.players, move.player), *kept])
        return [self.start(position)] if routes else ()

    def start(self, position: str | None = None) -> State:
        clauses = Clauses(position or "", self.roster, self.KEYWORDS)
        state = self.read_position(clauses)
        end = self.ending(state)
        if end is not None and not clauses.has("over"):
            raise bad_position(Message("the game is already over: {detail}", detail=end.detail))
        if end is None and clauses.has("over") and not self.has_hidden_facts:
            raise bad_position(Message("the position says that the game is over, but it is not"))
        return state

    def position(self, state: State) -> str:
        parts = self.write_position(state)
        return "; ".join([*parts, "over"] if self.ending(state) else parts)

    def parse(self, text: str) -> Line:
        entry = read_line(text, self.roster)
        if entry is None:
            raise Unreadable("syntax", self.roster.stranger(text))
        return self.read(entry)

    def spell(self, state: State, move: Line) -> str:
        return f"{self.players[move.player]} {self.event(move)}"

    def turn(self, state: State) -> str | None:
        player = None if self.ending(state) else self.due(state)
        return None if player is None else self.players[player]

    def mover(self, state: State, move: Line) -> str | None:
        return self.players[move.player]

    def out_of_turn(self, player: int, mover: int, why: Words | None = None) -> Foul:
        """Returns the foul of `player`, who has moved when it was the turn of `mover`."""
        names = {"mover": self.players[mover], "player": self.players[player]}
        if why is None:
            return Foul("wrong-turn", Message("it is {mover}'s turn, not {player}'s", **names))
        message = Message("it is {mover}'s turn, not {player}'s ({why})", why=why, **names)
        return Foul("wrong-turn", message)

    def win(self, player: int, detail: Words) -> Ending:
        """Returns the ending in which this player wins."""
        return Ending(OutcomeKind.WIN, self.players[player], "win", detail)

    def interpretations(self, transcript: Transcript) -> list[Interpretation]:
        """Returns the one interpretation of a move list. Raises `Unreadable` for a bad line."""
        starts = self.starts(transcript.tags.get(POSITION_TAG))
        written = transcript.move_list()
        if written.failure is not None:
            raise written.failure
        lines = [WrittenMove(self.read(line), line.text, line.offset) for line in written.lines]
        start = starts[0]
        notes = () if lines or self.has_hidden_facts else tuple(self.closing_notes(start))
        for other in starts[1:] if lines else ():
            if self.due(other) == lines[0].move.player:
                message = Message(
                    "{player} moves first, and so is taken to have won the opening throw. "
                    "An Opening tag can give the throws",
                    player=self.turn(other),
                )
                start = other
                notes = (Objection(Severity.NOTE, "set-up", message, offset=lines[0].offset),)
        sat_out = ListMoves(self, lines).lost_turns(0, start)
        return [Interpretation(self, start, ListMoves(self, lines[sat_out:]), notes)]


class ListMoves:
    """The `MoveSequence` of a move list, which has no variations and no set-ups.

    A line that records a lost turn is not a ply. It is counted in the `width` of the move before.
    """

    def __init__(self, rules: ListRules[Any, Any], lines: Sequence[WrittenMove]) -> None:
        self.rules = rules
        self.lines = lines

    def __len__(self) -> int:
        return len(self.lines)

    def written(self, index: int, state: Any) -> WrittenMove:
        line = self.lines[index]
        if state is None or not self._may_be_lost_turn(index + 1):
            return line
        successors = self.rules.successors(state, line.move)
        return (
            line._replace(width=1 + self.lost_turns(index + 1, successors[0][1]))
            if successors
            else line
        )

    def lost_turns(self, index: int, state: Any) -> int:
        """Returns how many lines from `index` record turns that are lost in this state."""
        run = takewhile(self._may_be_lost_turn, count(index))
        return self.rules.lost_turns(state, (self.lines[at].move.player for at in run))

    def _may_be_lost_turn(self, index: int) -> bool:
        return index < len(self.lines) and self.rules.may_be_lost_turn(self.lines[index].move)

    def skim(self, state: Any, index: int, stop: int) -> Skimmed:
        return state, index, 0, ()

    def retrace(self, state: Any, index: int, stop: int) -> list[Any]:
        return []

    def remarks(self, ply: Ply, meanings: Sequence[Any]) -> Sequence[Objection]:
        notes = self.rules.notes(ply)
        # Where facts are hidden, this state is only that of one world.
        if ply.offset != self.lines[-1].offset or self.rules.has_hidden_facts:
            return notes
        return [*notes, *self.rules.closing_notes(ply.after)]

    def variations(self) -> Mapping[int, Sequence[MoveSequence]]:
        return {}

    def goes_on_from(self, state: Any) -> Objection | None:
        return None

    def set_ups(self) -> Sequence[int]:
        return ()

    def set_up(self, index: int, plies: int, before: Any) -> tuple[Any, Sequence[Objection]]:
        raise IndexError(index)

    def excused(self, fault: Objection, index: int) -> Objection:
        return self.rules.excused(fault)


class HidingRules(ListRules[State, Line]):
    """The engine of a game whose transcripts may leave out facts, which Z3 then supplies.

    One choice of all the hidden facts is called a world.
    """

    @abstractmethod
    def rules_in_world(self, equipment: Any) -> ListRules[State, Line]:
        """Returns the rules that hold in a world with this equipment."""

    @abstractmethod
    def list_conceivable_moves(self, state: State) -> Sequence[Line]:
        """Returns candidates for the next line: at least every one that is legal in some world."""

    def assumptions(self, plies: Sequence[Ply]) -> Sequence[Objection]:
        """Returns warnings on what these legal plies claim, where nothing else bears it out."""
        return ()


def number_by_plies(entries: Iterable[Entry], replay: Replay) -> list[Entry]:
    """Returns the entries, with `plies` set to 0 for each line that records a lost turn."""
    played, moves = {ply.offset for ply in replay.history}, replay.moves
    stop = moves.written(replay.reached, None).offset if replay.reached < len(moves) else None
    return [
        entry._replace(plies=0)
        if entry.is_ply and entry.start not in played and (stop is None or entry.start < stop)
        else entry
        for entry in entries
    ]


def as_incomplete(fault: Objection, message: Words) -> Objection:
    """Replaces a foul with a syntax error, for a line from which something may be missing."""
    assert fault.ply is not None
    return Objection(Severity.ERROR, "syntax", message, offset=fault.ply.offset)


def no_such_face(die: int) -> Message:
    return Message("a die shows 1 to 6, not {die}", die=die)


def require_dice(dice: Sequence[int]) -> None:
    for die in dice:
        if die not in FACES:
            raise Foul("bad-die", no_such_face(die))


def count_back(square: int, target: int) -> int:
    """Returns where a count ends if it bounces back from `target`."""
    return square if square <= target else 2 * target - square


def excuse_bare_dice(fault: Objection) -> Objection:
    """Turns a forbidden pass into a syntax error if its line gives only the dice."""
    if fault.rule != "pass-not-allowed" or fault.ply is None or not fault.ply.move.is_bare:
        return fault
    message = Message("this line gives no move, but {reason}", reason=fault.message)
    return as_incomplete(fault, message)
