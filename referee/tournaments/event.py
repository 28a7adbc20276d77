"""A tournament's games, standings and findings, as frozen values."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from referee.judging.identity import Identity
from referee.model.dates import Date
from referee.model.kinds import Kind, Status
from referee.model.messages import Words, shown
from referee.model.names import is_bye, name_key
from referee.tournaments.regulations import Fared, Points, Regulations


class MeetingKind(Kind):
    PLAYED = "played"
    FORFEIT = "forfeit"
    BYE = "bye"


@frozen
class AppliedRuling:
    """The latest logged ruling that is in force on a game.

    `is_moved` if one of those in force was given on another text of the game.
    """

    id: int | str
    ruled: str
    arbiter: str | None
    is_moved: bool

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "ruled": self.ruled, "arbiter": self.arbiter, "moved": self.is_moved}


@frozen(kw_only=True)
class Pairing:
    """What a tournament knows of one record. `players` and `fared` are in the score's order."""

    file: str
    index: int
    event: str
    round: str
    date: Date
    players: tuple[str, ...]
    kind: MeetingKind
    status: Status
    # Why the game is not legal.
    fault: Words | None
    recorded: str | None
    result: str | None
    # Empty if no result stands.
    fared: tuple[Fared, ...]
    # Why the result is not the recorded one.
    change: Words | None
    # What a search left open about the ending, if no ruling has settled the result.
    question: Words | None
    ruling: AppliedRuling | None
    # None if the moves cannot be read.
    identity: Identity | None
    # How many moves each side made before a draw that the board does not explain.
    agreed_after: int | None
    # These two are the rule book's.
    min_draw_moves: int
    usual_points: Points
    # The numbers of the deck's openings that the game has. None with no deck, or no moves to show.
    openings: frozenset[int] | None = None
    # The record's reference in the log, if it was read from there.
    reference: str | None = None

    @property
    def entrants(self) -> tuple[str, ...]:
        """The players who get a place in the standings: not `?`, and not `BYE`."""
        return tuple(name for name in self.players if name_key(name) and not is_bye(name))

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
    """`names` are two players or two events that the arbiter may declare to be one."""

    rule: str
    message: Words
    games: tuple[Pairing, ...]
    names: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        games = [game.to_dict() for game in self.games]
        return {"rule": self.rule, "message": shown(self.message), "games": games}


@frozen(kw_only=True)
class Meeting:
    """One game of one player or, in an event scored by match, one match.

    `fared` and `points` are None if no result stands. Only a match has `game_points`.
    """

    round: str
    board: str | None
    kind: MeetingKind
    opponents: tuple[str, ...]
    fared: Fared | None
    points: float | None
    game_points: float | None = None
    games: tuple[Pairing, ...]
    points_by_game: tuple[float | None, ...]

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
class Event:
    """One event's standings and findings.

    `changes` are the games whose result is not as recorded, and `uncounted` those that give nobody
    points, each with the reason. `dates` are the first and the last, as far as they are certain.
    `points` are for a game or, if the event is scored by match, for a match; then `game_points` are
    for its games. `remarks` say how names and rulings were applied.
    """

    name: str
    dates: tuple[str, ...]
    games: tuple[Pairing, ...]
    regulations: Regulations
    points: Points
    game_points: Points | None
    standings: tuple[Standing, ...]
    lacks_games: bool
    remarks: tuple[Words, ...]
    changes: tuple[tuple[Pairing, Words], ...]
    uncounted: tuple[tuple[Pairing, Words], ...]
    findings: tuple[EventFinding, ...]

    @property
    def records(self) -> int:
        return len(self.games)

    def to_dict(self) -> dict[str, Any]:
        return {
            "event": self.name,
            "records": self.records,
            "dates": list(self.dates),
            "points": self.points._asdict(),
            "game_points": self.game_points and self.game_points._asdict(),
            "tie_breaks": list(self.regulations.tie_breaks),
            "arbiter": self.regulations.arbiter,
            "lacks_games": self.lacks_games,
            "remarks": list(map(shown, self.remarks)),
            "standings": [standing.to_dict() for standing in self.standings],
            "changes": [game.to_dict() | {"reason": shown(why)} for game, why in self.changes],
            "uncounted": [game.to_dict() | {"reason": shown(why)} for game, why in self.uncounted],
            "findings": [finding.to_dict() for finding in self.findings],
        }
