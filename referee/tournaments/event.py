"""A tournament's games, standings and findings, as frozen values."""

from typing import Any

from attrs import frozen

from referee.judging.identity import Identity
from referee.model.kinds import Status
from referee.model.messages import Words, shown


@frozen(kw_only=True)
class Pairing:
    """What a tournament knows of one record. `players` and `points` are in the order of the score.

    `points` is empty if no result stands, and `change` says why the result is not the recorded one.
    `identity` is None if the moves cannot be read.
    `agreed_after` is how many moves each side made before a draw that the board does not explain.
    """

    file: str
    index: int
    event: str
    round: str
    players: tuple[str, ...]
    status: Status
    recorded: str | None
    result: str | None = None
    points: tuple[float, ...] = ()
    change: Words | None = None
    identity: Identity | None = None
    agreed_after: int | None = None
    min_draw_moves: int = 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "index": self.index,
            "round": self.round,
            "players": list(self.players),
            "status": self.status,
            "recorded_result": self.recorded,
            "result": self.result,
        }


@frozen
class EventFinding:
    rule: str
    message: Words
    games: tuple[Pairing, ...]

    def to_dict(self) -> dict[str, Any]:
        games = [game.to_dict() for game in self.games]
        return {"rule": self.rule, "message": shown(self.message), "games": games}


@frozen
class Meeting:
    """One game of one player. `points` is None if no result stands."""

    round: str
    opponents: tuple[str, ...]
    points: float | None


@frozen
class Standing:
    """Players with equal points share a `rank`. `games` counts those with a result."""

    rank: int
    player: str
    games: int
    points: float
    meetings: tuple[Meeting, ...]

    def to_dict(self) -> dict[str, Any]:
        meetings = [
            {"round": m.round, "opponents": list(m.opponents), "points": m.points}
            for m in self.meetings
        ]
        totals = {"player": self.player, "games": self.games, "points": self.points}
        return {"rank": self.rank, **totals, "crosstable": meetings}


@frozen
class Event:
    """One event's standings and findings.

    `changes` are the games whose result is not as recorded, and `uncounted` those that give nobody
    points, each with the reason.
    """

    name: str
    records: int
    standings: tuple[Standing, ...]
    changes: tuple[tuple[Pairing, Words], ...]
    uncounted: tuple[tuple[Pairing, Words], ...]
    findings: tuple[EventFinding, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "event": self.name,
            "records": self.records,
            "standings": [standing.to_dict() for standing in self.standings],
            "changes": [game.to_dict() | {"reason": shown(why)} for game, why in self.changes],
            "uncounted": [game.to_dict() | {"reason": shown(why)} for game, why in self.uncounted],
            "findings": [finding.to_dict() for finding in self.findings],
        }
