"""Models of what a client may ask, and their readers. No field is a path on the server."""

from typing import Annotated, Any, Literal, TypeVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from referee.judging.settings import Settings, make_settings, shipped_book
from referee.model import limits
from referee.model.errors import RefereeError, Unreadable
from referee.model.language import ENGLISH, LANGUAGES, language_of
from referee.model.limits import SEARCH_SECONDS
from referee.notation.files.sources import TextInput
from referee.rules.book import parse_options
from referee.rulings.request import RulingRequest
from referee.tournaments.regulations import Regulations, check_regulations

_LONGEST_SEARCH = 60.0


def _shipped_id(game: str) -> str:
    """Returns the id of a shipped game. A path is refused, so no request can open a file."""
    return shipped_book(game).id


Language = Annotated[
    str, Field(pattern=f"^({'|'.join(LANGUAGES)})$", description="Of the words for people.")
]
GameId = Annotated[str, Field(max_length=200), AfterValidator(_shipped_id)]
Text = Annotated[str, Field(description="The transcript: one game or several.")]
Index = Annotated[int | None, Field(ge=1, description="Which game, if there are several.")]
Timeout = Annotated[float, Field(ge=0, le=_LONGEST_SEARCH, description="Seconds to search.")]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Posted(Strict):
    lang: Language = ENGLISH


class GameRequest(Posted):
    game: GameId | None = Field(None, description="A game's id, whatever the tags say.")
    options: dict[str, str] = Field(default_factory=dict)

    def settings(self, prove: str = "violations") -> Settings:
        return make_settings(self.game, self.options, prove)


class CheckRequest(GameRequest):
    text: Text
    prove: Literal["violations", "all", "none"] = "violations"


class Decisions(Strict):
    """The fields of a `RulingRequest`."""

    claim: Literal["draw", "time"] | None = None
    ply: int | None = Field(None, ge=0, description="Plies played when the claim is made.")
    after: str | None = Field(None, description="Or the move that it follows, as `14, White`.")
    move: str | None = Field(None, description="A move announced with the claim.")
    by: str | None = Field(None, description="Who claims: a side or a name.")
    choice: Literal["stands", "corrected"] | None = Field(None, description="The opponent's.")
    cautioned: bool = Field(False, description="The offender has been cautioned in this game.")
    result: str | None = Field(None, description="The arbiter's own result.")
    reason: str | None = Field(None, description="Why the arbiter so decides.")
    arbiter: str | None = None

    def as_request(self) -> RulingRequest:
        return RulingRequest(**self.model_dump(include=set(Decisions.model_fields)))


class AdjudicateRequest(CheckRequest, Decisions):
    index: Index = None


class WithdrawRequest(Posted):
    reason: str | None = Field(None, description="Why the ruling is withdrawn.")
    arbiter: str | None = Field(None, description="Who withdraws it.")


class RepairRequest(GameRequest):
    text: Text
    index: Index = None
    timeout: Timeout = SEARCH_SECONDS
    limit: int = Field(10, ge=1, le=100, description="How many repairs to list.")


class CompareRequest(GameRequest):
    a: str = Field(description="One score sheet.")
    b: str = Field(description="The other sheet of the same game.")
    index: Index = None
    index_b: int | None = Field(None, ge=1, description="Which game of `b`, if another.")
    timeout: Timeout = SEARCH_SECONDS


class EventTerms(Strict):
    """The options of `referee tournament`."""

    tie_break: str | list[str] = Field([], description="Names, in order: `solkoff,wins`.")
    points: str | list[float] | None = Field(None, description="Win, draw and loss: `2,1,0`.")
    by_match: bool = Field(False, description="Score two players' games in a round as one match.")
    same_player: str | list[str] = Field([], description="`A=B`, or several, a line each.")
    exact_names: bool = Field(False, description="Join no names but those of `same_player`.")
    roster: str | None = Field(None, description="The text of a CSV of players and their teams.")
    match_points: str | list[float] | None = Field(None, description="For a team match: `2,1,0`.")
    team_order: str | list[str] = Field([], description="Steps: `match-points,board-points`.")
    as_event: str | None = Field(None, description="Take all the games as this one event.")
    min_draw_moves: int | None = Field(None, ge=0)
    arbiter: str | None = None
    ballot: str | None = Field(None, description="The text of a deck of openings or positions.")

    def regulations(self) -> Regulations:
        terms = set(EventTerms.model_fields) - {"ballot"}
        return check_regulations(**self.model_dump(include=terms))

    def deck(self) -> TextInput | None:
        return None if self.ballot is None else TextInput(self.ballot)


class TournamentRequest(CheckRequest, EventTerms):
    pass


class PlayRequest(Posted):
    game: GameId
    options: dict[str, str] = Field(default_factory=dict)
    position: str | None = Field(None, description="The start: a FEN, or a Position tag's value.")
    players: list[str] | None = Field(None, description="In playing order, or White and Black.")
    tags: dict[str, str] = Field(default_factory=dict, description="The transcript's tags.")
    moves: list[str] = Field([], max_length=limits.PLIES, description="The moves so far.")
    move: str | None = Field(None, description="The move to rule on.")
    claim_draw: bool = Field(False, description="Also give a draw that could be claimed now.")


class LogQuery(Strict):
    player: str | None = None
    event: str | None = None
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0)


class GamesQuery(LogQuery):
    status: str | None = None
    rule: str | None = None


Model = TypeVar("Model", bound=Posted)


async def read_json(request: Request, model: type[Model]) -> Model:
    """Returns the request's JSON body and its query as one checked model."""
    try:
        fields = from_json(await request.body())
    except ValueError as error:
        raise _validation_error("body", "", f"the body is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise _validation_error("body", "", "the body must be a JSON object")
    query = _read_query(request)
    for name, value in query.items():
        if name in fields and fields[name] != value and str(fields[name]) != value:
            raise _validation_error("query", name, "the body has another value for this field")
    return _validate_fields(request, model, query | fields)


async def read_upload(request: Request, model: type[Model]) -> tuple[Model, str | bytes]:
    """Returns the request's checked fields, and its transcript.

    The body is either JSON, or a file's own bytes with the other fields in the query.
    """
    if request.headers.get("content-type", "").lower().startswith("application/json"):
        asked = await read_json(request, model)
        return asked, dict(asked)["text"]
    query = _read_query(request)
    if "text" in query:
        raise _validation_error("query", "text", "the transcript is the body")
    return _validate_fields(request, model, query | {"text": ""}), await request.body()


def _read_query(request: Request) -> dict[str, Any]:
    query: dict[str, Any] = {}
    for name, value in request.query_params.multi_items():
        if query.setdefault(name, value) != value:
            raise _validation_error("query", name, "this field is given twice")
    try:
        return query | {"options": parse_options(query["options"])} if "options" in query else query
    except Unreadable as error:
        raise RefereeError(str(error)) from None


def language_in(request: Request) -> str:
    """Returns the language that a request has asked for, once it has been read."""
    return str(getattr(request.state, "language", ENGLISH))


def _validate_fields(request: Request, model: type[Model], fields: dict[str, Any]) -> Model:
    request.state.language = language_of(str(fields.get("lang"))) or ENGLISH
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise RequestValidationError(error.errors(include_input=False)[:20]) from None


def _validation_error(part: str, name: str, problem: str) -> RequestValidationError:
    place = [part, name] if name else [part]
    return RequestValidationError([{"type": "value_error", "loc": place, "msg": problem}])


def describe_body(model: type[Strict]) -> dict[str, Any]:
    """Returns the OpenAPI description of a body that `read_json` or `read_upload` reads."""
    schema = model.model_json_schema()
    content = {"application/json": {"schema": schema}}
    if "text" not in model.model_fields:
        return {"requestBody": {"required": True, "content": content}}
    content["text/plain"] = {"schema": {"type": "string"}}
    content["application/octet-stream"] = {"schema": {"type": "string", "format": "binary"}}
    fields = schema["properties"] | {"options": {"type": "string", "examples": ["majority=on"]}}
    return {
        "parameters": [
            {"name": name, "in": "query", "schema": field}
            for name, field in fields.items()
            if name != "text"
        ],
        "requestBody": {"required": True, "content": content},
    }
