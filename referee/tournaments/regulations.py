"""What the arbiter lays down for an event: its points, its tie-breaks, its teams and who is who."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attrs import field, frozen

from referee.model.errors import RefereeError
from referee.model.kinds import Kind
from referee.model.messages import Message, or_list
from referee.model.people import SettledNames, read_settled_names
from referee.tournaments.team_roster import Member, read_roster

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
    PLUS_DRAWS = "plus-draws"


class TeamStep(Kind):
    """The steps by which only teams are ranked. A team's order may have tie-breaks too."""

    MATCH_POINTS = "match-points"
    BOARD_POINTS = "board-points"
    TOP_BOARDS = "top-boards"


Step = TieBreak | TeamStep
TEAM_STEPS: tuple[Step, ...] = (*TeamStep, *TieBreak)
_USUAL_TEAM_ORDER = (TeamStep.MATCH_POINTS, TeamStep.BOARD_POINTS)
STEP_MEANINGS: dict[Step, Message] = {
    TieBreak.SOLKOFF: Message("the sum of the opponents' points"),
    TieBreak.SOLKOFF_SHORT: Message("the opponents' points, without the lowest"),
    TieBreak.SOLKOFF_MEDIAN: Message("the opponents' points, without the lowest and the highest"),
    TieBreak.SOLKOFF_TRUNCATED: Message(
        "the opponents' points, without the lowest, then the two lowest, and so on"
    ),
    TieBreak.SOLKOFF_PLUS: Message("the sum of the opponents' Solkoffs"),
    TieBreak.SONNEBORN_BERGER: Message("each opponent's points times the points taken from them"),
    TieBreak.SHMULYAN: Message("the points of those beaten, less the points of those lost to"),
    TieBreak.WINS: Message("the number of wins"),
    TieBreak.HEAD_TO_HEAD: Message("the points against those who are still level"),
    TieBreak.BEST_RESULT: Message("the result against the highest-placed opponent, then the next"),
    TieBreak.PLUS_DRAWS: Message("plus draws less minus draws"),
    TeamStep.MATCH_POINTS: Message("the points for matches won and drawn"),
    TeamStep.BOARD_POINTS: Message("the points on all boards"),
    TeamStep.TOP_BOARDS: Message("the points on board 1, then on board 2, and so on"),
}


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


_USUAL_MATCH_POINTS = Points(2, 1, 0)


@frozen(kw_only=True)
class Regulations:
    """An event's rules of scoring, which `check_regulations` makes from what the user typed.

    With no `points` or `min_draw_moves`, the rule book's apply. `match_points` and `team_order`
    are for teams. `roster` is empty if none was given.
    """

    tie_breaks: tuple[TieBreak, ...] = ()
    points: Points | None = None
    by_match: bool = False
    settled_names: SettledNames = field(factory=SettledNames)
    exact_names: bool = False
    roster: tuple[Member, ...] = ()
    match_points: Points = _USUAL_MATCH_POINTS
    team_order: tuple[Step, ...] = _USUAL_TEAM_ORDER
    as_event: str | None = None
    min_draw_moves: int | None = None
    arbiter: str | None = None


def check_regulations(
    *,
    tie_break: str | Iterable[str] = (),
    points: str | Sequence[float] | None = None,
    by_match: bool = False,
    same_player: str | Iterable[str] = (),
    exact_names: bool = False,
    roster: str | None = None,
    match_points: str | Sequence[float] | None = None,
    team_order: str | Iterable[str] = (),
    as_event: str | None = None,
    min_draw_moves: int | None = None,
    arbiter: str | None = None,
) -> Regulations:
    """Returns the regulations for the options of `referee tournament`.

    `roster` is the text of the roster's file. Raises `RefereeError` for a bad option.
    """
    if min_draw_moves is not None and min_draw_moves < 0:
        raise RefereeError(f"min_draw_moves is at least 0, not {min_draw_moves}")
    return Regulations(
        tie_breaks=tuple(map(TieBreak, _read_steps(tie_break, tuple(TieBreak)))),
        points=None if points is None else _read_points(points),
        by_match=by_match,
        settled_names=read_settled_names(same_player),
        exact_names=exact_names,
        roster=() if roster is None else read_roster(roster),
        match_points=_USUAL_MATCH_POINTS if match_points is None else _read_points(match_points),
        team_order=_read_team_order(team_order),
        as_event=(as_event or "").strip() or None,
        min_draw_moves=min_draw_moves,
        arbiter=(arbiter or "").strip() or None,
    )


def sum_points(points: Iterable[float]) -> float:
    """Returns the sum, rounded so that equal scores compare equal. A whole number is an `int`."""
    rounded = round(sum(points), 6)
    return int(rounded) if rounded == int(rounded) else rounded


def _read_steps(given: str | Iterable[str], known: Sequence[Step]) -> tuple[Step, ...]:
    text = given if isinstance(given, str) else ",".join(given)
    names = text.lower().replace(",", " ").split()
    steps = {step.value: step for step in known}
    for place, name in enumerate(names):
        if name not in steps:
            raise RefereeError(
                Message("a tie-break is {known}, not {name!r}", known=or_list(known), name=name)
            )
        if name in names[:place]:
            raise RefereeError(Message("the tie-break {name} is named twice", name=name))
    return tuple(steps[name] for name in names)


def _read_team_order(given: str | Iterable[str]) -> tuple[Step, ...]:
    """Reads the steps that rank teams. Unless they begin with points, the usual ones go first."""
    steps = _read_steps(given, TEAM_STEPS)
    if steps and steps[0] in _USUAL_TEAM_ORDER:
        return steps
    usual = _USUAL_TEAM_ORDER[:1] if TeamStep.BOARD_POINTS in steps else _USUAL_TEAM_ORDER
    return tuple(dict.fromkeys((*usual, *steps)))


def _read_points(given: str | Sequence[float]) -> Points:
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
    return Points(sum_points([win]), sum_points([draw]), sum_points([loss]))
