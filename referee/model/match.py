"""A match between two engines, and its score. The field names are the JSON keys."""

import math
from statistics import NormalDist, fmean, pstdev

from attrs import field, frozen

from referee.model.json_values import JsonValue
from referee.model.kinds import Kind
from referee.model.messages import Words, shown
from referee.model.verdict import Verdict

# So many standard errors to either side hold 95% of a normal distribution.
_SPREAD = NormalDist().inv_cdf(0.975)


class GameEnding(Kind):
    """How a game of a match came to its end."""

    BOARD = "board"
    CLAIM = "claim"
    MOVE_LIMIT = "move-limit"
    ILLEGAL_MOVE = "illegal-move"
    BAD_ANSWER = "bad-answer"
    TIME = "time"
    HANG = "hang"
    CRASH = "crash"
    FLOOD = "flood"
    ENGINE_ERROR = "engine-error"
    OTHER_RULES = "other-rules"


@frozen(kw_only=True)
class MatchGame(JsonValue):
    """One game of a match, with its record and its verdict.

    `points` are the first engine's: 1, 0.5 or 0, or None if the game has no result.
    `repeats` is the round of an earlier game with the same colours, start and moves.
    `last_lines` are those of an engine that failed or reported an error.
    """

    round: int
    white: str
    black: str
    points: float | None
    ending: GameEnding
    last_lines: tuple[str, ...]
    repeats: int | None
    pdn: str = field(repr=False)
    verdict: Verdict = field(repr=False)
    # Internal: the reason before it was worded.
    words: Words = field(repr=False)

    JSON_KEYS = """
        round, white, black, result, points, ending, reason, last_lines, repeats, pdn, verdict
    """

    @property
    def result(self) -> str | None:
        """The result that stands, which is the verdict's."""
        return self.verdict.result

    @property
    def reason(self) -> str:
        return shown(self.words)


@frozen(kw_only=True)
class Match(JsonValue):
    """A match: the `games` so far, of those `planned`. Score and Elo are the first engine's."""

    game: str
    engines: tuple[str, str]
    planned: int
    games: tuple[MatchGame, ...] = ()

    JSON_KEYS = """
        game, engines, planned, wins, draws, losses, unfinished, score, elo, elo_error, games
    """

    @property
    def wins(self) -> int:
        return self._points().count(1)

    @property
    def draws(self) -> int:
        return self._points().count(0.5)

    @property
    def losses(self) -> int:
        return self._points().count(0)

    @property
    def unfinished(self) -> int:
        """The number of games with no result, which count for nothing in the score."""
        return len(self.games) - len(self._points())

    @property
    def score(self) -> float | None:
        """The share of the points, from 0 to 1. None if no game has a result."""
        points = self._points()
        return fmean(points) if points else None

    @property
    def elo(self) -> float | None:
        """The Elo difference that the score stands for. None unless both engines have scored."""
        score = self.score
        return None if score is None else _convert_to_elo(score)

    @property
    def elo_error(self) -> float | None:
        """Half the width of the Elo's 95% interval. None if it has no bound, or no width.

        The two games from one opening are not independent, so each whole pair is one sample.
        """
        points = [game.points for game in self.games]
        pairs = zip(points[::2], points[1::2], strict=False)
        scores = [(a + b) / 2 for a, b in pairs if a is not None and b is not None]
        if len(set(scores)) < 2:
            return None
        margin = _SPREAD * pstdev(scores) / math.sqrt(len(scores))
        low, high = _convert_to_elo(fmean(scores) - margin), _convert_to_elo(fmean(scores) + margin)
        return None if low is None or high is None else (high - low) / 2

    def _points(self) -> list[float]:
        return [game.points for game in self.games if game.points is not None]


def _convert_to_elo(score: float) -> float | None:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None
