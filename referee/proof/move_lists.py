"""What the formal statements of the games written as move lists share."""

from collections.abc import Mapping, Sequence

from referee.model import limits
from referee.notation.movelist import Clauses
from referee.notation.roster import Roster
from referee.proof.smt import BOOL, Theory, all_of, bits, equal, first_of, if_

NUMBER = "(_ BitVec 16)"


def read_set_up(position: str | None, tags: Mapping[str, str], keywords: Sequence[str]) -> Clauses:
    """Reads the text of a set-up into its clauses."""
    return Clauses(position or "", Roster(tags, "", 1, limits.PLAYERS), keywords)


def claim_values(t: Theory, values: Mapping[str, int]) -> list[str]:
    """Returns, for each variable, the claim that it has its value."""
    return [equal(name, t.write_value(name, value)) for name, value in values.items()]


def lesser(first: str, second: str) -> str:
    return f"(ite (< {first} {second}) {first} {second})"


def greater(first: str, second: str) -> str:
    return f"(ite (> {first} {second}) {first} {second})"


def number(value: int) -> str:
    """Returns a value as a term of the sort `NUMBER`."""
    return bits(value, 16)


def plus_one_if(condition: str, count: str) -> str:
    return if_(condition, f"(bvadd {count} {number(1)})", count)


def take_turn(
    t: Theory, name: str, player: int, first: str, lost: list[str]
) -> tuple[str, list[str]]:
    """Returns the claim that it is this player's turn, and everyone's lost turns after it.

    The order goes on from `first`. It goes round once for each turn that the player has lost, and
    once more up to the player. Everyone else must have a lost turn for each time that it passes
    them.
    """
    size = len(lost)
    is_due, remaining = [], []
    for other, own_losses in enumerate(lost):
        starts = (s for s in range(size) if (other - s) % size < (player - s) % size)
        comes_first = first_of(((equal(first, number(s)), "true") for s in starts), "false")
        passed = plus_one_if(comes_first, lost[player])
        covers = f"(bvuge {own_losses} {passed})"
        is_due.append(covers)
        left = if_(covers, f"(bvsub {own_losses} {passed})", number(0))
        remaining.append(t.define(f"{name}lost{other}.left", NUMBER, left))
    return t.define(f"{name}is-due", BOOL, all_of(*is_due)), remaining
