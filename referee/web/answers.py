"""The API's answers, for the OpenAPI description. A test holds real answers to them."""

from collections.abc import Mapping
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import attrs
from pydantic import Field, create_model

from referee.model import repairs, verdict
from referee.model.kinds import (
    Basis,
    ClaimKind,
    ClaimResult,
    Fate,
    OpponentsChoice,
    RulingState,
    Status,
)
from referee.tournaments.event import MeetingKind
from referee.tournaments.regulations import TeamStep, TieBreak
from referee.web.requests import Strict


@cache
def _mirror(value: type) -> Any:
    """The JSON of one of the library's values. A field that is never compared is internal."""
    hints = get_type_hints(value)
    fields: dict[str, Any] = {
        field.name: (_json_type(hints[field.name]), ...)
        for field in attrs.fields(value)
        if field.eq
    }
    return create_model(value.__name__, __base__=Strict, __doc__=value.__doc__, **fields)


def _json_type(hint: Any) -> Any:
    origin, arguments = get_origin(hint), [_json_type(part) for part in get_args(hint)]
    sequence: Any = list
    table: Any = dict
    if origin is tuple:
        return sequence[arguments[0]]
    if origin is Mapping:
        return table[str, arguments[1]]
    if origin is UnionType:
        return reduce(or_, arguments)
    return _mirror(hint) if isinstance(hint, type) and attrs.has(hint) else hint


Verdict: Any = _mirror(verdict.Verdict)
Finding: Any = _mirror(verdict.Finding)
Outcome: Any = _mirror(verdict.Outcome)
Proof: Any = _mirror(verdict.Proof)
Edit: Any = _mirror(repairs.Edit)


class Problem(Strict):
    detail: str


class FieldProblems(Strict):
    detail: list[dict[str, Any]] = Field(description="Each has `loc`, the field, and `msg`.")


class Played(Strict):
    """The game after the move, or before it if it is not accepted."""

    accepted: bool
    finding: Finding | None
    position: str | None
    turn: str | None
    moves: list[str]
    legal_moves: list[str]
    outcome: Outcome | None
    transcript: str


class Remedy(Strict):
    statement: str
    source: str


class Irregularity(Finding):  # type: ignore[misc]
    stands: bool
    fate: Fate
    decision: str


class ClaimRule(Strict):
    rule: str
    met: bool
    value: int
    needed: int
    lacking: int
    plies: list[int]
    winning_line: list[str]
    words: str
    source: str | None
    confirmed: bool


class Claim(Strict):
    kind: ClaimKind
    by: str | None
    ply: int
    move: str | None
    reason: str
    rules: list[ClaimRule]
    fallen: str | None = Field(None, description="In a claim on time: whose flag fell.")
    fell_at: int | None = None


class SetUp(Strict):
    ply: int
    kind: str
    move: str | None
    rule: str | None
    words: str


class OtherEdition(Strict):
    option: str
    result: str | None
    claim: ClaimResult | None


class LogEntry(Strict):
    id: int
    fingerprint: str
    conflicts_with: list[int]
    withdrawn_by: str | None
    ruled: str
    state: RulingState
    replaces: list[int]
    replaced_by: int | None
    withdrawn: str | None
    withdrawal_reason: str | None
    in_force: list[int]


class OwnBook(Strict):
    file: str
    fingerprint: str


class Ruling(Strict):
    transcript_sha256: str
    version: str
    rule_book: OwnBook | None = None
    remedy: Remedy | None
    irregularities: list[Irregularity]
    set_ups: list[SetUp]
    plies: int
    result: str | None
    result_basis: Basis
    result_reason: str
    winner: str | None
    winner_name: str | None
    claim: ClaimResult | None
    claim_details: Claim | None
    claim_proof: Proof | None
    choice: OpponentsChoice | None
    arbiter: str | None
    other_editions: list[OtherEdition]
    logged: LogEntry | None


class Adjudicated(Verdict):  # type: ignore[misc]
    ruling: Ruling


class Repair(Strict):
    edits: list[Edit]
    slips: list[str]
    text: str = Field(description="The repaired game, with each edit noted in a comment.")


class Repaired(Verdict):  # type: ignore[misc]
    repairs: list[Repair]
    repair_count: int
    unique: bool | None
    timed_out: bool
    fitting_plies: int
    may_have_been_played: bool


class Difference(Strict):
    ply: int | None
    place: str
    a: str | None
    b: str | None
    legal: list[Literal["a", "b"]]
    taken: Literal["a", "b"] | None
    plies: int


class Compared(Strict):
    a: Verdict
    b: Verdict
    differences: list[Difference]
    merged: list[str] | None
    unique: bool
    failure: str | None
    exhaustive: bool
    warnings: list[str]
    text: str | None = Field(description="The merged game's transcript.")


class AppliedRuling(Strict):
    id: int
    fingerprint: str
    ruled: str
    arbiter: str | None
    moved: bool = Field(description="It was given on another text of the game.")


class EventGame(Strict):
    file: str
    index: int
    round: str
    players: list[str]
    status: Status
    recorded_result: str | None
    result: str | None
    ruling: AppliedRuling | None


class ExplainedGame(EventGame):
    reason: str


class EventFinding(Strict):
    rule: str
    message: str
    games: list[EventGame]


class Meeting(Strict):
    round: str
    board: str | None
    kind: MeetingKind
    opponents: list[str]
    points: float | None
    game_points: float | None = Field(None, description="Only with `by_match`.")


class Standing(Strict):
    rank: int
    player: str
    games: int
    points: float
    game_points: float | None = Field(None, description="Only with `by_match`.")
    tie_breaks: dict[str, float]
    tie_break_steps: dict[str, list[float]]
    crosstable: list[Meeting]


class TeamMeeting(Strict):
    round: str
    kind: MeetingKind
    opponents: list[str]
    match_points: float | None
    board_points: float
    conceded: float = Field(description="The other team's board points.")


class TeamStanding(Strict):
    rank: int
    team: str
    matches: int
    match_points: float
    board_points: float
    tie_breaks: dict[str, float]
    tie_break_steps: dict[str, list[float]]
    crosstable: list[TeamMeeting]


class MatchBoard(Strict):
    board: int
    kind: MeetingKind
    players: list[str]
    points: list[float] | None
    games: list[EventGame]


class TeamMatch(Strict):
    round: str
    teams: list[str]
    kind: MeetingKind
    board_points: list[float]
    match_points: list[float] | None = Field(description="Null until every board has a result.")
    boards: list[MatchBoard]


class Points(Strict):
    win: float
    draw: float
    loss: float


class Event(Strict):
    event: str
    records: int
    dates: list[str]
    points: Points
    game_points: Points | None
    tie_breaks: list[TieBreak]
    graded: bool = Field(description="Each game scores what its result says.")
    match_points: Points | None
    team_order: list[TeamStep | TieBreak]
    arbiter: str | None
    lacks_games: bool
    remarks: list[str]
    teams: list[TeamStanding]
    matches: list[TeamMatch]
    standings: list[Standing]
    rulings: list[EventGame]
    changes: list[ExplainedGame]
    uncounted: list[ExplainedGame]
    findings: list[EventFinding]


class _Logged(Strict):
    id: int
    file: str
    index: int
    game: str | None
    white: str | None
    black: str | None
    players: str | None
    event: str | None
    date: str | None
    round: str | None
    result: str | None
    hash: str


class LoggedGame(_Logged):
    ruling: int | None
    run: int
    status: Status
    rule: str | None
    plies: int
    recorded_result: str | None
    checked: str


class LoggedRuling(_Logged):
    fingerprint: str
    conflicts_with: list[int]
    withdrawn_by: str | None
    ruled: str
    claim: str | None
    arbiter: str | None
    state: RulingState
    replaced_by: int | None
    withdrawn: str | None
    withdrawal_reason: str | None
