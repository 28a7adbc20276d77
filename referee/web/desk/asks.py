"""What the page may ask."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from referee.model.limits import SEARCH_SECONDS
from referee.web.requests import Decisions, GameId, GameRequest, Posted, Text, Timeout


def _one_line(move: str) -> str:
    return " ".join(move.split())


Move = Annotated[str, Field(max_length=600), AfterValidator(_one_line)]


class Opening(GameRequest):
    text: Text
    name: str = Field("-", min_length=1, max_length=255, description="A label. It is not opened.")


class Runs(Posted):
    runs: list[str] = Field([], max_length=1000)


class Tournament(Runs):
    event: str | None = None
    min_draw_moves: int | None = Field(None, ge=0)
    as_event: str | None = None


class Subject(Posted):
    """A logged verdict, or a ruling."""

    kind: Literal["game", "ruling"]
    id: str


class Ruling(Subject, Decisions):
    pass


class Repairing(Subject):
    timeout: Timeout = SEARCH_SECONDS


class Sheets(Posted):
    a: str
    b: str


class Browsing(Posted):
    of: Literal["games", "rulings"] = "games"
    player: str = ""
    event: str = ""
    file: str = ""
    rule: str = ""
    status: str = ""
    offset: int = Field(0, ge=0)


class Entering(Posted):
    """An illegal move among `moves` has been kept as played."""

    game: GameId
    options: dict[str, str] = Field(default_factory=dict)
    position: str | None = None
    tags: dict[str, str] = Field(default_factory=dict)
    moves: list[Move] = Field([], max_length=10_000)
    move: Move | None = None
