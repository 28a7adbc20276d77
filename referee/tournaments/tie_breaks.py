"""Ranks players or teams by their points, and then by each tie-break in turn.

An opponent's score is their final points. A bye is a game against a score of 0, and a game with
no result counts for nothing. docs/reference/tournaments.md gives their sources.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, dropwhile, groupby, pairwise, takewhile
from operator import eq, not_
from statistics import fmean
from typing import NamedTuple, TypeVar

from referee.tournaments.event import Meeting, Standing, TeamStanding
from referee.tournaments.meetings import Meetings
from referee.tournaments.regulations import Fared, Step, TeamStep, TieBreak, sum_points

Steps = tuple[float, ...]
Row = TypeVar("Row", bound=Standing)
_SIGN = {Fared.WON: 1, Fared.DREW: 0, Fared.LOST: -1}


class _Result(NamedTuple):
    """One player's result against one opponent, who is None in a bye."""

    opponent: str | None
    their_score: float
    points: float
    fared: Fared


def rank_players(meetings: Meetings, tie_breaks: Sequence[TieBreak]) -> tuple[Standing, ...]:
    """Ranks the players by their points, and then by the tie-breaks."""
    return _make_standings(Standing, meetings, (TeamStep.MATCH_POINTS, *tie_breaks))


def rank_teams(meetings: Meetings, order: Sequence[Step]) -> tuple[TeamStanding, ...]:
    return _make_standings(TeamStanding, meetings, order)


def tie_breaks_in(order: Sequence[Step]) -> list[Step]:
    """Returns the steps other than match points and board points, which always have a column."""
    return [step for step in order if step not in (TeamStep.MATCH_POINTS, TeamStep.BOARD_POINTS)]


def _make_standings(row: type[Row], meetings: Meetings, order: Sequence[Step]) -> tuple[Row, ...]:
    """Ranks the players or teams by each step of `order`, and returns a `row` for each."""
    ranking = _Ranking(meetings)
    figures = {step: ranking.apply(step) for step in order}
    steps = {step.value: figures[step] for step in tie_breaks_in(order)}
    return tuple(
        row(
            rank=ranking.ranks[player],
            player=player,
            games=sum(p is not None for m in meetings[player] for p in m.points_by_game),
            points=ranking.scores[player],
            game_points=_game_points(meetings[player]),
            tie_break_steps={name: by_player[player] for name, by_player in steps.items()},
            meetings=tuple(meetings[player]),
        )
        for level in ranking.levels
        for player in level
    )


def _game_points(meetings: Sequence[Meeting]) -> float | None:
    points = [meeting.game_points for meeting in meetings if meeting.game_points is not None]
    return sum_points(points) if points else None


class _Ranking:
    """The players from first to last, in `levels`: lists of those who are level so far."""

    def __init__(self, meetings: Meetings) -> None:
        self.scores = {p: sum_points(m.points or 0 for m in met) for p, met in meetings.items()}
        self._meetings = meetings
        self._results = {
            player: [
                _Result(opponent, self.scores.get(opponent or "", 0), m.points, m.fared)
                for m in met
                if m.points is not None and m.fared is not None
                for opponent in m.opponents or (None,)
            ]
            for player, met in meetings.items()
        }
        self._solkoffs = {player: sum_points(self._opponent_scores(player)) for player in meetings}
        self.ranks = dict.fromkeys(meetings, 1)
        self.levels = [sorted(meetings, key=str.casefold)]
        self._boards = sorted(
            {board for met in meetings.values() for m in met for board, _ in m.points_by_board}
        )

    def apply(self, tie_break: Step) -> dict[str, Steps]:
        """Splits each level by the tie-break, from the top down. Returns each player's figures."""
        steps: dict[str, Steps] = {}
        levels = []
        for level in self.levels:
            steps |= self._compute_figures(tie_break, level)
            levels += self._split(level, steps)
        self.levels = levels
        return steps

    def _split(self, level: list[str], steps: Mapping[str, Steps]) -> list[list[str]]:
        """Splits one level by its players' figures, and updates their ranks."""
        ordered = sorted(level, key=steps.__getitem__, reverse=True)
        parts = [list(part) for _, part in groupby(ordered, steps.__getitem__)]
        rank = self.ranks[level[0]] if level else 1
        for part in parts:
            self.ranks.update(dict.fromkeys(part, rank))
            rank += len(part)
        return parts

    def _compute_figures(self, tie_break: Step, level: list[str]) -> dict[str, Steps]:
        """Returns the figures by which the tie-break compares each player of one level."""
        if tie_break is TieBreak.SOLKOFF_TRUNCATED:
            return _trim_figures({player: self._truncated_sums(player) for player in level})
        if tie_break is TeamStep.TOP_BOARDS:
            return _trim_figures({team: self._sums_by_board(team) for team in level})
        if tie_break in (TieBreak.HEAD_TO_HEAD, TieBreak.BEST_RESULT) and len(level) == 1:
            return {level[0]: ()}
        if tie_break is TieBreak.BEST_RESULT:
            return _count_players_below(level, self._results_from_the_top)
        return {player: (sum_points(self._list_terms(tie_break, player)),) for player in level}

    def _list_terms(self, tie_break: Step, player: str) -> Sequence[float]:
        """Returns the player's terms for a tie-break that is a sum."""
        results = self._results[player]
        match tie_break:
            case TeamStep.MATCH_POINTS:
                return [self.scores[player]]
            case TeamStep.BOARD_POINTS:
                return [meeting.game_points or 0 for meeting in self._meetings[player]]
            case TieBreak.PLUS_DRAWS:
                return [meeting.plus_draws for meeting in self._meetings[player]]
            case TieBreak.SOLKOFF:
                return self._opponent_scores(player)
            case TieBreak.SOLKOFF_SHORT:
                return self._opponent_scores(player)[1:]
            case TieBreak.SOLKOFF_MEDIAN:
                return self._opponent_scores(player)[1:-1]
            case TieBreak.SOLKOFF_PLUS:
                return [self._solkoffs.get(result.opponent or "", 0) for result in results]
            case TieBreak.SONNEBORN_BERGER:
                return [result.their_score * result.points for result in results]
            case TieBreak.SHMULYAN:
                return [result.their_score * _SIGN[result.fared] for result in results]
            case TieBreak.WINS:
                return [1 for meeting in self._meetings[player] if meeting.fared is Fared.WON]
            case TieBreak.HEAD_TO_HEAD:
                rank = self.ranks[player]
                return [r.points for r in results if self.ranks.get(r.opponent or "") == rank]
        raise AssertionError(f"{tie_break} is no sum")

    def _opponent_scores(self, player: str) -> list[float]:
        """Returns the scores of the player's opponents, the lowest first."""
        return sorted(result.their_score for result in self._results[player])

    def _sums_by_board(self, team: str) -> Steps:
        """Returns the team's points on board 1, on board 2, and so on."""
        scored = [pair for meeting in self._meetings[team] for pair in meeting.points_by_board]
        return tuple(
            sum_points(p for board, p in scored if board == number) for number in self._boards
        )

    def _truncated_sums(self, player: str) -> Steps:
        """Returns Solkoff less the lowest score, then less the two lowest, and so on down to 0."""
        sums = accumulate(reversed(self._opponent_scores(player)[1:]))
        # All the zeros at the end count as one, so that players with fewer games compare fairly.
        rising = [sum_points([each]) for each in dropwhile(not_, sums)]
        return (*reversed(rising), 0)

    def _results_from_the_top(self, player: str) -> Steps:
        """Returns the mean result against each rank of opponent, from the top down to a bye."""
        by_rank = defaultdict(list)
        for result in self._results[player]:
            by_rank[self.ranks.get(result.opponent or "", len(self.ranks) + 1)].append(
                result.points
            )
        return tuple(sum_points([fmean(by_rank[rank])]) for rank in sorted(by_rank))


def _trim_figures(sums: Mapping[str, Steps]) -> dict[str, Steps]:
    """Cuts each player's sums after the last one that parts them from another player."""
    needed = dict.fromkeys(sorted(set(sums.values())), 1)
    for one, other in pairwise(list(needed)):
        shared = len(list(takewhile(bool, map(eq, one, other))))
        for steps in (one, other):
            needed[steps] = max(needed[steps], shared + 1)
    return {player: steps[: needed[steps]] for player, steps in sums.items()}


def _count_players_below(level: list[str], key: Callable[[str], Steps]) -> dict[str, Steps]:
    """Counts, for each player, the players of the level who have a lower key."""
    keys = {player: key(player) for player in level}
    below: dict[Steps, int] = {}
    for count, steps in enumerate(sorted(keys.values())):
        below.setdefault(steps, count)
    return {player: (below[keys[player]],) for player in level}
