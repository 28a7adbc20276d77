"""What a formal statement offers for questions about all its positions and moves at once."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import frozen

from referee.model.messages import Plural, Words, or_list
from referee.proof.smt import Facts, Theory, equal
from referee.proof.statement import Statement
from referee.rules.book import NOTHING, MoveListBook
from referee.rules.geometry import Naming


class Size(NamedTuple):
    """A class of positions: those where `claim` holds. They have so many `pieces`, if any count.

    `moves` makes a smaller theory that is enough for them, in a survey that has only one.
    """

    pieces: int | None
    claim: str
    tags: Mapping[str, str] = NOTHING
    moves: Callable[[], Theory] | None = None


@frozen(kw_only=True, eq=False)
class Survey:
    """Every move of one game, with one number of players and one naming of the squares."""

    # Two books can be compared where their surveys have equal boards.
    board: Hashable
    statement: Statement
    # A theory for each shape that a written move can have.
    moves: Sequence[Theory]
    # The engine's state that has these facts: the reverse of `Statement.facts`.
    state_of: Callable[[Facts], Any]
    players: int = 2
    # What a transcript needs besides its players and its position.
    tags: Mapping[str, str] = NOTHING
    # What the theories leave out, apart from other numbers of players.
    bound: Words | None = None
    # A claim that holds in every position in which a game can be going on.
    premise: str = "true"
    # Where to look for an example, the smallest positions first.
    sizes: Sequence[Size] = (Size(None, "true"),)
    # Claims that make an example clearer, the weightiest first. Each is kept if it can be.
    plain: Sequence[str] = ()
    # Values of the rival variables that a proof may need, since it cannot try them all.
    rivals: Sequence[Facts] = ()
    # The claim that nobody can move, if the theory of positions can say so.
    is_stuck: str | None = None
    # The variables that each hold the square of one piece, as a number.
    squares: Sequence[str] = ()


def board_of(naming: Naming) -> Hashable:
    """Returns a key that is equal for two namings if every square is written the same in both."""
    return naming.grid, frozenset(naming.codes.items())


def player_counts(book: MoveListBook, most: int) -> range:
    """Returns the numbers of players to survey: up to `most`, or else the book's fewest."""
    return range(book.fewest, max(book.fewest, min(book.most, most)) + 1)


def describe_players(surveys: Sequence[Survey]) -> Words:
    *others, most = sorted({survey.players for survey in surveys})
    return or_list([*others, Plural("{count} player", "{count} players", most)])


def exactly(count: int, claims: Sequence[str]) -> str:
    """Returns the claim that just so many of the claims hold.

    Only Z3 reads this term, so no certificate may use it.
    """
    return f"((_ pbeq {count} {'1 ' * len(claims)}) {' '.join(claims)})"


def has_squares(count: int, squares: str, naming: Naming) -> str:
    """Returns the claim that a set has just so many squares."""
    return exactly(count, [equal(f"((_ extract {c} {c}) {squares})", "#b1") for c in naming.codes])
