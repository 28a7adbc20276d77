"""A tournament's games, standings and findings, as frozen values."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from referee.judging.identity import Identity
from referee.model.dates import Date
from referee.model.kinds import Kind, Status
from referee.model.messages import Words, shown
from referee.model.people import is_somebody
from referee.tournaments.regulations import Fared, Points, Regulations


class MeetingKind(Kind):
    PLAYED = "played"
    FORFEIT = "forfeit"
    BYE = "bye"


@frozen
class AppliedRuling:
    """A logged ruling that is in force on a game. A later ruling has a higher `sequence`.

    `is_moved` if it was given on another text of the game.
    """

    id: int | str
    fingerprint: str
    ruled: str
    sequence: int
    arbiter: str | None
    is_moved: bool

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "fingerprint": self.fingerprint,
            "ruled": self.ruled,
            "arbiter": self.arbiter,
            "moved": self.is_moved,
        }


@frozen(kw_only=True)
class Pairing:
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
    # Empty if no result stands.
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
    # None if the moves cannot be read.
    identity: Identity | None
    # How many moves each side made before a draw that the board does not explain.
    agreed_after: int | None
    # These two are the rule book's, but a site has no minimum of moves.
    min_draw_moves: int
    usual_points: Points
    # Whether it may be from a Swiss on lidraughts, whose export leaves out the byes.
    may_lack_byes: bool
    # The numbers of the deck's openings that the game has. None with no deck, or no moves to show.
    openings: frozenset[int] | None = None
    # The record's reference in the log, if it was read from there.
    reference: str | None = None

    @property
    def entrants(self) -> tuple[str, ...]:
        """The players who get a place in the standings: not `?`, and not `BYE`."""
        return tuple(filter(is_somebody, self.players))

    @property
    def ruling(self) -> AppliedRuling | None:
        return self.rulings[-1] if self.rulings else None

    @property
    def is_nameless(self) -> bool:
        """Does the record name no player and no team, so that it can give nobody points?"""
        return not (self.entrants or any(self.teams))

    @property
    def plies(self) -> int:
        return 0 if self.identity is None else self.identity.plies

    def to_dict(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "index": self.index,
            "round": self.round,
            "players": list(self.players),
            "status": self.status,
            "recorded_result": self.recorded,
            "result": self.result,
            "ruling": self.ruling and self.ruling.to_dict(),
        }


@frozen
class EventFinding:
    """`names` are two players or two events that the arbiter may declare to be one.

    `ruling` is the id of an unmatched ruling.
    """

    rule: str
    message: Words
    games: tuple[Pairing, ...]
    names: tuple[str, ...] = ()
    ruling: int | str | None = None

    def to_dict(self) -> dict[str, Any]:
        games = [game.to_dict() for game in self.games]
        return {"rule": self.rule, "message": shown(self.message), "games": games}


@frozen(kw_only=True)
class Meeting:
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

    def to_dict(self) -> dict[str, Any]:
        fields = {
            "round": self.round,
            "board": self.board,
            "kind": self.kind,
            "opponents": list(self.opponents),
            "points": self.points,
        }
        return fields if self.game_points is None else fields | {"game_points": self.game_points}


@frozen(kw_only=True)
class Standing:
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

    @property
    def tie_breaks(self) -> dict[str, float]:
        """Each tie-break's value, by its name."""
        return {name: steps[0] if steps else 0 for name, steps in self.tie_break_steps.items()}

    def to_dict(self) -> dict[str, Any]:
        return {
            "rank": self.rank,
            "player": self.player,
            "games": self.games,
            "points": self.points,
            **({} if self.game_points is None else {"game_points": self.game_points}),
            "tie_breaks": self.tie_breaks,
            "tie_break_steps": {name: list(steps) for name, steps in self.tie_break_steps.items()},
            "crosstable": [meeting.to_dict() for meeting in self.meetings],
        }


@frozen(kw_only=True)
class TeamStanding(Standing):
    """One team's row. Its `meetings` are its matches, and its `games` the boards with a result."""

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
        """How many of its matches count."""
        return sum(meeting.points is not None for meeting in self.meetings)

    def to_dict(self) -> dict[str, Any]:
        return {
            "rank": self.rank,
            "team": self.team,
            "matches": self.matches,
            "match_points": self.match_points,
            "board_points": self.board_points,
            "tie_breaks": self.tie_breaks,
            "tie_break_steps": {name: list(steps) for name, steps in self.tie_break_steps.items()},
            "crosstable": [
                {
                    "round": meeting.round,
                    "kind": meeting.kind,
                    "opponents": list(meeting.opponents),
                    "match_points": meeting.points,
                    "board_points": meeting.game_points,
                    "conceded": meeting.conceded,
                }
                for meeting in self.meetings
            ],
        }


@frozen(kw_only=True)
class Board:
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

    def to_dict(self) -> dict[str, Any]:
        return {
            "board": self.number,
            "kind": self.kind,
            "players": list(self.players),
            "points": list(self.points) or None,
            "games": [game.to_dict() for game in self.games],
        }


@frozen(kw_only=True)
class TeamMatch:
    """The boards that two teams play in one round. In a bye, the second team is `BYE`.

    `fared` and `match_points` are empty until every board has a result.
    """

    round: str
    teams: tuple[str, ...]
    kind: MeetingKind
    boards: tuple[Board, ...]
    board_points: tuple[float, ...]
    fared: tuple[Fared, ...]
    match_points: tuple[float, ...]

    @property
    def games(self) -> tuple[Pairing, ...]:
        return tuple(game for board in self.boards for game in board.games)

    def to_dict(self) -> dict[str, Any]:
        return {
            "round": self.round,
            "teams": list(self.teams),
            "kind": self.kind,
            "board_points": list(self.board_points),
            "match_points": list(self.match_points) or None,
            "boards": [board.to_dict() for board in self.boards],
        }


@frozen(kw_only=True)
class Event:
    """One event's standings and findings. `teams` and `matches` are empty if it has no teams.

    `changes` are the games whose result is not as recorded, and `uncounted` those that give nobody
    points, each with the reason. `dates` are the first and the last, as far as they are certain.
    `points` are for a game or, if the event is scored by match, for a match; then `game_points` are
    for its games. If the event `is_graded`, those are only for games with no score of their own.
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

    @property
    def records(self) -> int:
        return len(self.games)

    @property
    def rulings(self) -> list[tuple[Pairing, AppliedRuling]]:
        """Each ruling in force, once, with a record of its game."""
        found = {ruling.id: (game, ruling) for game in self.games for ruling in game.rulings}
        return list(found.values())

    def to_dict(self) -> dict[str, Any]:
        return {
            "event": self.name,
            "records": self.records,
            "dates": list(self.dates),
            "points": self.points._asdict(),
            "game_points": self.game_points and self.game_points._asdict(),
            "tie_breaks": list(self.regulations.tie_breaks),
            "graded": self.is_graded,
            "match_points": self.regulations.match_points._asdict() if self.teams else None,
            "team_order": list(self.regulations.team_order) if self.teams else [],
            "arbiter": self.regulations.arbiter,
            "lacks_games": self.lacks_games,
            "remarks": list(map(shown, self.remarks)),
            "teams": [team.to_dict() for team in self.teams],
            "matches": [match.to_dict() for match in self.matches],
            "standings": [standing.to_dict() for standing in self.standings],
            "rulings": [
                game.to_dict() | {"ruling": ruling.to_dict()} for game, ruling in self.rulings
            ],
            "changes": [game.to_dict() | {"reason": shown(why)} for game, why in self.changes],
            "uncounted": [game.to_dict() | {"reason": shown(why)} for game, why in self.uncounted],
            "findings": [finding.to_dict() for finding in self.findings],
        }
