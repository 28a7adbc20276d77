"""The types that the replay takes, such as `MoveSequence`, and returns, such as `Replay`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from attrs import frozen

from referee.games.protocol import AnyRules, Ending, Foul
from referee.model.errors import Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Words
from referee.model.verdict import Proof
from referee.notation.transcript import Transcript


@frozen
class Ply:
    """One written move in its position.

    `move` is as written, and `exact` is the meaning that was played. `exact` and `after` are None
    if the move is illegal.
    """

    number: int
    offset: int
    text: str
    player: str | None
    move: Any
    before: Any
    after: Any = None
    exact: Any = None
    # How many written moves it spans: some programs write each jump as one.
    width: int = 1


class Objection(NamedTuple):
    """A finding, before it has a line, a source or a proof."""

    severity: Severity
    rule: str
    message: Words
    ply: Ply | None = None
    offset: int = -1
    tag: str = ""
    ply_number: int | None = None
    legal: tuple[str, ...] = ()
    clause: str = ""
    legal_under: tuple[str, ...] = ()
    proof: Proof | None = None
    # The offsets of lines that contradict each other.
    conflict: tuple[int, ...] = ()

    @property
    def needs_proof(self) -> bool:
        """Whether this objects to a move or to the result, and Z3 has yet to check it."""
        is_provable = self.severity is Severity.VIOLATION or self.rule == "sideways-exception"
        return is_provable and self.proof is None

    @classmethod
    def to_foul(cls, foul: Foul, ply: Ply) -> "Objection":
        return cls(
            Severity.VIOLATION, foul.rule, foul.message, ply, legal=foul.legal, clause=foul.clause
        )


# A stretch that the fast loop played: the number of plies and the state before it, its
# `MoveSequence`, and the indexes at which it starts and stops.
Skim = tuple[int, Any, Any, int, int]
# The state and the index at which the fast loop stopped, how many plies it played, and its remarks.
Skimmed = tuple[Any, int, int, Sequence[Objection]]


class Guess(NamedTuple):
    """A choice that the record does not settle, such as its variant or who opened.

    `rivals` replays the game with the choice made in each other way. It is None if those ways
    cannot be tried, and then no foul is sure. `doubt` is the finding to give if the verdict depends
    on the choice: it names the guess, and says how to settle it. An error takes the place of a
    foul, and a warning stands beside it. If there is a `note`, and only one rival is rid of the
    foul, then that rival stands, with the note. `reading` is its transcript, if that differs.
    """

    doubt: Objection
    rivals: Callable[[], Iterable["Replay"]] | None
    note: Objection | None = None
    reading: Transcript | None = None


class Replay(NamedTuple):
    """The account of one branch of a replay.

    `fault` is what stopped it, and `reached` the index of the written move at which it stopped.
    `history` has the plies that were played one by one, and `skims` the stretches that the fast
    loop played. Where facts are hidden, `is_final_certain` says whether every world that explains
    the game ends in `final`. After a fault, the first branch has the `other_finals` of the rest.
    """

    rules: AnyRules
    moves: "MoveSequence"
    start: Any
    final: Any
    plies: int
    reached: int
    end: Ending | None
    digest: int
    fault: Objection | None = None
    remarks: tuple[Objection, ...] = ()
    history: tuple[Ply, ...] = ()
    variation_plies: tuple[Ply, ...] = ()
    skims: tuple[Skim, ...] = ()
    forced_colours: Mapping[str, str] | None = None
    is_final_certain: bool = True
    other_finals: tuple[Any, ...] = ()
    guesses: tuple[Guess, ...] = ()
    broken_tag: Unreadable | None = None

    @property
    def end_ply(self) -> int:
        """The ply at which the game ended, or else the last one that was played."""
        return self.plies if self.end is None or self.end.ply is None else self.end.ply


class WrittenMove(NamedTuple):
    """A move as a transcript gives it. `width` is how many entries of the sequence it spans."""

    move: Any
    text: str
    offset: int
    width: int = 1


class MoveSequence(Protocol):
    """The written moves of the main line or of a variation, as the replay asks for them."""

    def __len__(self) -> int: ...

    def written(self, index: int, state: Any) -> WrittenMove:
        """Returns the move at `index`. Its width may depend on the state, which may be None."""

    def skim(self, state: Any, index: int, stop: int) -> Skimmed:
        """Runs the fast loop, which plays on while each move is legal, plain and unambiguous.

        A family without a fast loop stops at once.
        """

    def retrace(self, state: Any, index: int, stop: int) -> list[Any]:
        """Returns the state after each move of a stretch that `skim` has played."""

    def remarks(self, ply: Ply, meanings: Sequence[Any]) -> Sequence[Objection]:
        """Returns the remarks on a legal ply, whose written move could be any of `meanings`."""

    def variations(self) -> Mapping[int, Sequence["MoveSequence"]]:
        """Returns each variation, under the index of the move that it replaces."""

    def goes_on_from(self, state: Any) -> Objection | None:
        """Returns a note if this variation follows the move in `state`, and does not replace it."""

    def set_ups(self) -> Sequence[int]:
        """Returns the indexes of the moves before which a set-up replaces the position."""

    def set_up(self, index: int, plies: int, before: Any) -> tuple[Any, Sequence[Objection]]:
        """Returns the state that the set-up at `index` gives, and the remarks on it.

        `plies` have been played so far, and led to `before`.
        """

    def excused(self, fault: Objection, index: int) -> Objection:
        """Turns a foul into an error about missing plies, if those can explain it."""


class Interpretation(NamedTuple):
    """One way to take a transcript: the rules, the start and the moves.

    `replays` is the result of `replay`, if the family has had to make that already. `broken_tag` is
    the error in a tag that was ignored, which only naming the game excuses.
    """

    rules: AnyRules
    start: Any
    moves: MoveSequence
    remarks: tuple[Objection, ...] = ()
    replays: Sequence[Replay] = ()
    guesses: tuple[Guess, ...] = ()
    broken_tag: Unreadable | None = None
