"""What a client may ask. There is no field for a path: the server reads only what is sent."""

from typing import Any, Literal, TypeVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from referee.judging.settings import shipped_book
from referee.model.errors import RefereeError, Unreadable
from referee.rules.book import parse_options


class CheckRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="The transcript: one game or several.")
    game: str | None = Field(None, description="A game's id, whatever the tags say.")
    options: dict[str, str] = Field(default_factory=dict)
    prove: Literal["violations", "all", "none"] = "violations"

    @field_validator("game")
    @classmethod
    def _is_no_path(cls, game: str | None) -> str | None:
        """Only an id gets past here, so no request can make the server open a file."""
        return None if game is None else shipped_book(game).id


class AdjudicateRequest(CheckRequest):
    index: int | None = Field(None, ge=1, description="Which game, if there are several.")
    claim: Literal["draw"] | None = None
    ply: int | None = Field(None, ge=0, description="Plies played when the claim is made.")
    move: str | None = Field(None, description="A move announced with the claim.")


Model = TypeVar("Model", bound=CheckRequest)


async def read_request(request: Request, model: type[Model]) -> tuple[Model, str | bytes]:
    """A JSON body, or a file's own bytes with the rest in the query; and the transcript."""
    body = await request.body()
    try:
        if request.headers.get("content-type", "").lower().startswith("application/json"):
            asked = model.model_validate_json(body)
            return asked, asked.text
        query = request.query_params
        fields = {**query, "text": "", "options": parse_options(query.get("options", ""))}
        return model.model_validate(fields), body
    except ValidationError as error:
        raise RequestValidationError(error.errors(include_input=False)) from None
    except Unreadable as error:
        raise RefereeError(str(error)) from None


def described(model: type[CheckRequest]) -> dict[str, Any]:
    """The OpenAPI description of both kinds of body."""
    schema = model.model_json_schema()
    fields = schema["properties"] | {"options": {"type": "string", "examples": ["majority=on"]}}
    note = "For a body that is the file itself."
    return {
        "parameters": [
            {"name": name, "in": "query", "schema": field, "description": note}
            for name, field in fields.items()
            if name != "text"
        ],
        "requestBody": {
            "required": True,
            "content": {
                "application/json": {"schema": schema},
                "text/plain": {"schema": {"type": "string"}},
                "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
            },
        },
    }
