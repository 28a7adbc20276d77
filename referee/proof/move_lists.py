"""What the formal statements of the games written as move lists share."""

from collections.abc import Mapping, Sequence

from referee.model import limits
from referee.notation.clauses import Clauses
from referee.notation.roster import Roster
from referee.proof.smt import Theory, equal


def written_position(
    position: str | None, tags: Mapping[str, str], keywords: Sequence[str]
) -> Clauses:
    """The text of a set-up, as the reader takes it apart."""
    return Clauses(position or "", Roster(tags, "", 1, limits.PLAYERS), keywords)


def equalities(t: Theory, values: Mapping[str, int]) -> list[str]:
    return [equal(name, t.written(name, value)) for name, value in values.items()]


def lesser(first: str, second: str) -> str:
    return f"(ite (< {first} {second}) {first} {second})"


def greater(first: str, second: str) -> str:
    return f"(ite (> {first} {second}) {first} {second})"
