"""What the arbiter lays down for an event: its points, its tie-breaks, and who is who."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attrs import frozen

from referee.model.errors import RefereeError
from referee.model.kinds import Kind
from referee.model.messages import Message, or_list
from referee.model.names import is_bye, name_key

_MOST_POINTS = 1000


class TieBreak(Kind):
    SOLKOFF = "solkoff"
    SOLKOFF_SHORT = "solkoff-short"
    SOLKOFF_MEDIAN = "solkoff-median"
    SOLKOFF_TRUNCATED = "solkoff-truncated"
    SOLKOFF_PLUS = "solkoff-plus"
    SONNEBORN_BERGER = "sonneborn-berger"
    SHMULYAN = "shmulyan"
    WINS = "wins"
    HEAD_TO_HEAD = "head-to-head"
    BEST_RESULT = "best-result"


class Fared(Kind):
    """How a game or a match ended for one of its players."""

    WON = "won"
    DREW = "drew"
    LOST = "lost"


class Points(NamedTuple):
    win: float
    draw: float
    loss: float

    def of(self, fared: Fared) -> float:
        return {Fared.WON: self.win, Fared.DREW: self.draw, Fared.LOST: self.loss}[fared]


@frozen(kw_only=True)
class Regulations:
    """`checked_regulations` makes these from what the user typed.

    With no `points` or `min_draw_moves`, the rule book's apply. Each of `same_players` has the
    names of one player, of which the first is shown.
    """

    tie_breaks: tuple[TieBreak, ...] = ()
    points: Points | None = None
    by_match: bool = False
    same_players: tuple[tuple[str, ...], ...] = ()
    as_event: str | None = None
    min_draw_moves: int | None = None
    arbiter: str | None = None


def checked_regulations(
    *,
    tie_break: str | Iterable[str] = (),
    points: str | Sequence[float] | None = None,
    by_match: bool = False,
    same_player: str | Iterable[str] = (),
    as_event: str | None = None,
    min_draw_moves: int | None = None,
    arbiter: str | None = None,
) -> Regulations:
    """Takes the options of `referee tournament`. Raises `RefereeError` for a bad one."""
    if min_draw_moves is not None and min_draw_moves < 0:
        raise RefereeError(f"min_draw_moves is at least 0, not {min_draw_moves}")
    equations = same_player.splitlines() if isinstance(same_player, str) else same_player
    return Regulations(
        tie_breaks=_tie_breaks(tie_break if isinstance(tie_break, str) else ",".join(tie_break)),
        points=None if points is None else _points(points),
        by_match=by_match,
        same_players=tuple(_same_player(text) for text in equations if text.strip()),
        as_event=(as_event or "").strip() or None,
        min_draw_moves=min_draw_moves,
        arbiter=(arbiter or "").strip() or None,
    )


def total(points: Iterable[float]) -> float:
    """The sum, rounded so that equal scores compare as equal. A whole number is an `int`."""
    rounded = round(sum(points), 6)
    return int(rounded) if rounded == int(rounded) else rounded


def _tie_breaks(text: str) -> tuple[TieBreak, ...]:
    names = text.lower().replace(",", " ").split()
    for place, name in enumerate(names):
        if name not in list(TieBreak):
            known = or_list(TieBreak)
            raise RefereeError(
                Message("a tie-break is {known}, not {name!r}", known=known, name=name)
            )
        if name in names[:place]:
            raise RefereeError(Message("the tie-break {name} is named twice", name=name))
    return tuple(map(TieBreak, names))


def _points(given: str | Sequence[float]) -> Points:
    text = given if isinstance(given, str) else ",".join(map(str, given))
    problem = Message(
        "give the points for a win, a draw and a loss, from high to low, such as 2,1,0 or "
        "1,0.5,0; not {text!r}",
        text=text,
    )
    try:
        win, draw, loss = map(float, text.replace("1/2", "½").replace("½", ".5").split(","))
    except ValueError:
        raise RefereeError(problem) from None
    if not _MOST_POINTS >= win >= draw >= loss >= -_MOST_POINTS or win == loss:
        raise RefereeError(problem)
    return Points(total([win]), total([draw]), total([loss]))


def _same_player(text: str) -> tuple[str, ...]:
    names = tuple(" ".join(name.split()) for name in text.split("="))
    if len(names) < 2 or not all(name_key(name) and not is_bye(name) for name in names):
        raise RefereeError(
            Message("give the names of one player as NAME=OTHER NAME, not {text!r}", text=text)
        )
    return names
