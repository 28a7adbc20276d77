"""Models of the API's answers, for its OpenAPI description. A test checks real answers by them."""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pydantic import Field, create_model
from pydantic.fields import FieldInfo

from referee.model import repairs, ruling, verdict
from referee.model.json_values import JsonValue, json_keys
from referee.model.kinds import ClaimKind, ClaimResult, RulingState, Status
from referee.model.messages import Words
from referee.tournaments import event, regulations
from referee.web.requests import Strict

# This maps each type to the one that the JSON has in its place. Only the desk's scratch log has ids
# that are texts.
_JSON_TYPES: dict[Any, Any] = {
    Words: str,
    Words | None: str | None,
    ruling.RulingId: int,
    ruling.RulingId | None: int | None,
}


def _describe(kind: Any, name: str = "", doc: str | None = None, /, **own: Any) -> Any:
    """Makes and returns the model of a library type. Later models use it wherever that type occurs.

    `own` has a key's type or its `Field`, or both, where the API says more than the library. None
    leaves the key out.
    """
    if issubclass(kind, JsonValue):
        hints = {key.name: key.type for key in json_keys(kind)}
    else:
        hints = get_type_hints(kind)
    base = _json_type(hints.pop("*", Strict))
    fields: dict[str, Any] = {key: _json_type(hint) for key, hint in hints.items()}
    for key, given in own.items():
        fields[key] = (fields[key], given) if isinstance(given, FieldInfo) else given
    fields = {key: field for key, field in fields.items() if field is not None}
    _JSON_TYPES[kind] = create_model(name or kind.__name__, __base__=base, __doc__=doc, **fields)
    return _JSON_TYPES[kind]


def _json_type(hint: Any) -> Any:
    """Returns the type that a value with this annotation has in JSON."""
    if hint in _JSON_TYPES:
        return _JSON_TYPES[hint]
    origin, arguments = get_origin(hint), [_json_type(part) for part in get_args(hint)]
    if origin in (tuple, list):
        return GenericAlias(list, arguments[0])
    if origin in (Mapping, dict):
        return GenericAlias(dict, (str, arguments[1]))
    if origin is UnionType:
        return reduce(or_, arguments)
    return hint


def _describe_field(description: str, default: Any = ...) -> Any:
    return Field(default, description=description)


_describe(verdict.Proof, "Proof", verdict.Proof.__doc__)
Finding: Any = _describe(verdict.Finding, "Finding", verdict.Finding.__doc__)
Outcome: Any = _describe(verdict.Outcome, "Outcome", verdict.Outcome.__doc__)
Verdict: Any = _describe(verdict.Verdict, "Verdict", verdict.Verdict.__doc__)

_describe(ruling.OwnBook)
_describe(ruling.CitedRemedy, "Remedy")
_describe(ruling.Irregularity)
_describe(ruling.ExplainedSetUp, "SetUp")
_describe(ruling.ClaimCount, "ClaimRule")
_describe(
    ruling.ClaimDetails,
    "Claim",
    kind=ClaimKind,
    fallen=_describe_field("In a claim on time: whose flag fell.", None),
    fell_at=Field(None),
)
_describe(ruling.OtherEdition, claim=ClaimResult | None)
_describe(ruling.LogEntry)
Ruling = _describe(ruling.Ruling, verdict=None, rule_book=Field(None))
Adjudicated = create_model("Adjudicated", __base__=Verdict, ruling=Ruling)

_Sheet = Literal["a", "b"]
_describe(repairs.Edit, "Edit", repairs.Edit.__doc__)
_describe(
    repairs.Repair,
    text=(str, _describe_field("The repaired game, with each edit noted in a comment.")),
)
Repaired = _describe(repairs.Repairs, "Repaired")
_describe(repairs.Difference, legal=list[_Sheet], taken=_Sheet | None)
Compared = _describe(
    repairs.Comparison,
    "Compared",
    text=(str | None, _describe_field("The merged game's transcript.")),
)

_BY_MATCH = _describe_field("Only with `by_match`.", None)
_describe(regulations.Points)
_describe(event.AppliedRuling, moved=_describe_field("It was given on another text of the game."))
_describe(event.Pairing, "EventGame")
_describe(event.ExplainedGame)
_describe(event.EventFinding)
_describe(event.Meeting, game_points=_BY_MATCH)
_describe(event.Standing, game_points=_BY_MATCH)
_describe(
    event.TeamMeeting,
    board_points=float,
    conceded=(float, _describe_field("The other team's board points.")),
)
_describe(event.TeamStanding)
_describe(event.TeamBoard, "MatchBoard")
_describe(event.TeamMatch, match_points=_describe_field("Null until every board has a result."))
Event = _describe(event.Event, graded=_describe_field("Each game scores what its result says."))


class Problem(Strict):
    detail: str


class FieldProblems(Strict):
    detail: list[dict[str, Any]] = Field(description="Each has `loc`, the field, and `msg`.")


class PlayAnswer(Strict):
    """The game after the move, or before it if it is not accepted."""

    accepted: bool
    finding: Finding | None
    position: str | None
    turn: str | None
    moves: list[str]
    legal_moves: list[str]
    outcome: Outcome | None
    transcript: str


class _LoggedRow(Strict):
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


class LoggedGame(_LoggedRow):
    ruling: int | None
    run: int
    status: Status
    rule: str | None
    plies: int
    recorded_result: str | None
    checked: str


class LoggedRuling(_LoggedRow):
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
