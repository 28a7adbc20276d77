"""A tournament's games, standings and findings, as frozen values."""

from collections.abc import Mapping

from attrs import evolve, frozen

from referee.judging.identity import Identity
from referee.model.dates import Date
from referee.model.json_values import JsonValue
from referee.model.kinds import Kind, Status
from referee.model.messages import Words
from referee.model.people import is_somebody
from referee.tournaments.regulations import Fared, Points, Regulations, Step, TieBreak


class MeetingKind(Kind):
    PLAYED = "played"
    FORFEIT = "forfeit"
    BYE = "bye"


@frozen
class AppliedRuling(JsonValue):
    """A logged ruling that is in force on a game. A later ruling has a higher `sequence`.

    `is_moved` is true if the ruling was given on another text of the game.
    """

    id: int | str
    fingerprint: str
    ruled: str
    sequence: int
    arbiter: str | None
    is_moved: bool

    JSON_KEYS = "id, fingerprint, ruled, arbiter, is_moved as moved"


@frozen(kw_only=True)
class Pairing(JsonValue):
    """What a tournament knows of one record. Its tuples have the players in the score's order."""

    file: str
    index: int
    event: str
    round: str
    date: Date
    board: str
    players: tuple[str, ...]
    # Each player's FMJD id and team, or an empty text.
    ids: tuple[str, ...]
    teams: tuple[str, ...]
    kind: MeetingKind
    status: Status
    # Why the game is not legal.
    fault: Words | None
    recorded: str | None
    result: str | None
    # How each player fared, or empty if no result stands.
    fared: tuple[Fared, ...]
    # The result that stands, if a person wrote it. One that the rules give has no score of its own.
    written_score: str
    # The recorded result, if no result stands because it cannot be read.
    unread_result: str | None
    # Why the result is not the recorded one.
    change: Words | None
    # What a search left open about the ending, if no ruling has settled the result.
    question: Words | None
    # The rulings in force. The last is the one that decides the result, if any does.
    rulings: tuple[AppliedRuling, ...]
    # What two arbiters have ruled differently, neither knowing of the other.
    ruling_conflict: Words | None
    # What the record's copies are found by, or None if the moves cannot be read.
    identity: Identity | None
    # How many moves each side made before a draw that the board does not explain.
    agreed_after: int | None
    # These two are the rule book's, but a site has no minimum of moves.
    min_draw_moves: int
    usual_points: Points
    # Whether the game may be from a Swiss on lidraughts, whose export leaves out the byes.
    may_lack_byes: bool
    # The numbers of the deck's openings that the game has. None with no deck, or no moves to show.
    openings: frozenset[int] | None = None
    # The record's reference in the log, if it was read from there.
    reference: str | None = None

    JSON_KEYS = "file, index, round, players, status, recorded as recorded_result, result, ruling"

    @property
    def entrants(self) -> tuple[str, ...]:
        """The players who get a place in the standings: not `?`, and not `BYE`."""
        return tuple(filter(is_somebody, self.players))

    @property
    def ruling(self) -> AppliedRuling | None:
        """The ruling that decides the result, or else the last one in force."""
        return self.rulings[-1] if self.rulings else None

    @property
    def is_nameless(self) -> bool:
        """Whether the record names no player and no team, so that it can give nobody points."""
        return not (self.entrants or any(self.teams))

    @property
    def plies(self) -> int:
        return 0 if self.identity is None else self.identity.plies


@frozen
class ExplainedGame(JsonValue):
    """A game, and the reason why its result is changed or does not count."""

    game: Pairing
    reason: Words

    JSON_KEYS = "*game, reason"


@frozen
class EventFinding(JsonValue):
    """Something in an event that the arbiter must look at, with the games that it concerns.

    `names` are two players or two events that the arbiter may declare to be one. `ruling` is the id
    of an unmatched ruling.
    """

    rule: str
    message: Words
    games: tuple[Pairing, ...]
    names: tuple[str, ...] = ()
    ruling: int | str | None = None

    JSON_KEYS = "rule, message, games"


@frozen(kw_only=True)
class Meeting(JsonValue):
    """One game or one match, as one player or one team sees it.

    `fared` and `points` are None if no result stands. `plus_draws` counts a minus draw as -1. Only
    a match has `game_points`, and those `conceded`. Only a team has `points_by_board`.
    """

    round: str
    board: str | None
    kind: MeetingKind
    opponents: tuple[str, ...]
    fared: Fared | None
    points: float | None
    game_points: float | None = None
    conceded: float | None = None
    games: tuple[Pairing, ...]
    points_by_game: tuple[float | None, ...]
    points_by_board: tuple[tuple[int, float], ...] = ()
    plus_draws: int = 0

    JSON_KEYS = "round, board, kind, opponents, points, game_points?"


@frozen(kw_only=True)
class TeamMeeting(Meeting):
    """A team match, as one of its teams sees it."""

    JSON_KEYS = """
        round, kind, opponents, points as match_points, game_points as board_points, conceded
    """


@frozen(kw_only=True)
class Standing(JsonValue):
    """One player's row. Those who are level on points and on every tie-break share a `rank`.

    `games` counts those with a result. `tie_break_steps` has the figures that each tie-break
    compared: none if it needs a level player and there was none, and several if it went on.
    """

    rank: int
    player: str
    games: int
    points: float
    game_points: float | None
    tie_break_steps: Mapping[str, tuple[float, ...]]
    meetings: tuple[Meeting, ...]

    JSON_KEYS = """
        rank, player, games, points, game_points?, tie_breaks, tie_break_steps,
        meetings as crosstable
    """

    @property
    def tie_breaks(self) -> dict[str, float]:
        """Each tie-break's value, by its name."""
        return {name: steps[0] if steps else 0 for name, steps in self.tie_break_steps.items()}


@frozen(kw_only=True)
class TeamStanding(Standing):
    """One team's row. Its `meetings` are its matches, and its `games` the boards with a result."""

    meetings: tuple[TeamMeeting, ...]

    JSON_KEYS = """
        rank, team, matches, match_points, board_points, tie_breaks, tie_break_steps,
        meetings as crosstable
    """

    @property
    def team(self) -> str:
        return self.player

    @property
    def match_points(self) -> float:
        return self.points

    @property
    def board_points(self) -> float:
        return self.game_points or 0

    @property
    def matches(self) -> int:
        """The number of the team's matches that count."""
        return sum(meeting.points is not None for meeting in self.meetings)


@frozen(kw_only=True)
class TeamBoard(JsonValue):
    """One board of a team match, with the first team's player first.

    It has several `games` if its players meet more than once. `points` is empty until all of those
    have a result.
    """

    number: int
    kind: MeetingKind
    players: tuple[str, ...]
    points: tuple[float, ...]
    plus_draws: int
    games: tuple[Pairing, ...]

    JSON_KEYS = "number as board, kind, players, _points as points, games"

    @property
    def _points(self) -> tuple[float, ...] | None:
        return self.points or None


@frozen(kw_only=True)
class TeamMatch(JsonValue):
    """The boards that two teams play in one round. In a bye, the second team is `BYE`.

    `fared` and `match_points` are empty until every board has a result.
    """

    round: str
    teams: tuple[str, ...]
    kind: MeetingKind
    boards: tuple[TeamBoard, ...]
    board_points: tuple[float, ...]
    fared: tuple[Fared, ...]
    match_points: tuple[float, ...]

    JSON_KEYS = "round, teams, kind, board_points, _match_points as match_points, boards"

    @property
    def games(self) -> tuple[Pairing, ...]:
        return tuple(game for board in self.boards for game in board.games)

    @property
    def _match_points(self) -> tuple[float, ...] | None:
        return self.match_points or None


@frozen(kw_only=True)
class Event(JsonValue):
    """One event's standings and findings. `teams` and `matches` are empty if it has no teams.

    `changes` are the games whose result is not as recorded, and `uncounted` those that give nobody
    points, each with the reason. `dates` are the first and the last, as far as they are certain.
    `points` are for a game or, if the event is scored by match, for a match; then `game_points` are
    for its games. If the event `is_graded`, a game with a written score gets that score instead.
    `remarks` say how names and rulings were applied.
    """

    name: str
    dates: tuple[str, ...]
    games: tuple[Pairing, ...]
    regulations: Regulations
    points: Points
    game_points: Points | None
    is_graded: bool
    teams: tuple[TeamStanding, ...]
    matches: tuple[TeamMatch, ...]
    standings: tuple[Standing, ...]
    lacks_games: bool
    remarks: tuple[Words, ...]
    changes: tuple[tuple[Pairing, Words], ...]
    uncounted: tuple[tuple[Pairing, Words], ...]
    findings: tuple[EventFinding, ...]

    JSON_KEYS = """
        name as event, records, dates, points, game_points, tie_breaks, is_graded as graded,
        match_points, team_order, arbiter, lacks_games, remarks, teams, matches, standings,
        _ruled as rulings, _changes as changes, _uncounted as uncounted, findings
    """

    @property
    def records(self) -> int:
        return len(self.games)

    @property
    def rulings(self) -> list[tuple[Pairing, AppliedRuling]]:
        """Each ruling in force, once, with a record of its game."""
        found = {ruling.id: (game, ruling) for game in self.games for ruling in game.rulings}
        return list(found.values())

    @property
    def tie_breaks(self) -> tuple[TieBreak, ...]:
        return self.regulations.tie_breaks

    @property
    def match_points(self) -> Points | None:
        return self.regulations.match_points if self.teams else None

    @property
    def team_order(self) -> tuple[Step, ...]:
        return self.regulations.team_order if self.teams else ()

    @property
    def arbiter(self) -> str | None:
        return self.regulations.arbiter

    @property
    def _ruled(self) -> list[Pairing]:
        return [evolve(game, rulings=(ruling,)) for game, ruling in self.rulings]

    @property
    def _changes(self) -> list[ExplainedGame]:
        return [ExplainedGame(game, why) for game, why in self.changes]

    @property
    def _uncounted(self) -> list[ExplainedGame]:
        return [ExplainedGame(game, why) for game, why in self.uncounted]
