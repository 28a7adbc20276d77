"""The Board tab's requests. The page keeps the score sheet, and sends all of it each time."""

from contextlib import suppress
from textwrap import shorten
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from referee.games.registry import rule_book
from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.kinds import Form
from referee.model.messages import Citation, Message, shown
from referee.notation.pdn.tags import standard_name
from referee.play.following import follow_sheet, with_passes
from referee.play.renaming import rename_players
from referee.play.sheet import ScoreSheet
from referee.play.writing import Cursor, write_on_sheet
from referee.rules.book import MoveListBook, RuleBook
from referee.rules.catalogue import game_ids
from referee.web.desk.sheet_view import sheet_view
from referee.web.requests import GameId, Posted

Json = dict[str, Any]
_LONGEST_QUOTE = 200


def _one_line(text: str) -> str:
    return " ".join(text.split())


Line = Annotated[str, AfterValidator(_one_line)]
TagName = Annotated[str, Field(pattern=r"^[^\[\]\"{}\r\n]{1,60}$"), AfterValidator(standard_name)]


class SheetRequest(Posted):
    """A score sheet as the Board tab sends it."""

    game: GameId
    options: dict[str, str] = Field(default_factory=dict)
    position: Line = ""
    tags: dict[TagName, str] = Field(default_factory=dict)
    moves: list[Line] = Field([], max_length=limits.PLIES)

    def score_sheet(self) -> ScoreSheet:
        book = rule_book(self.game)
        boxes = tuple(self.moves)
        return with_passes(ScoreSheet(book, self.options, self.position, self.tags, boxes))


class EntryRequest(SheetRequest):
    """A score sheet, with what the user is doing to it.

    `typed` goes in place of the move at `picked`, or before it if it `inserts`, or else after the
    last one. `tries` are moves that the page may offer there, if they are legal. `names` are new
    names for the players of a move list.
    """

    picked: int | None = Field(None, ge=0)
    inserts: bool = False
    typed: str = ""
    tries: list[str] = Field([], max_length=200)
    names: list[Line] = Field([], max_length=limits.PLAYERS)

    def cursor(self) -> Cursor:
        if self.picked is None or self.picked >= len(self.moves):
            return Cursor(len(self.moves))
        return Cursor(self.picked, not self.inserts)


def describe_games() -> list[Json]:
    """Describes each game that the page offers: its name, form, seats and options."""
    return [_describe_game(rule_book(game)) for game in game_ids()]


def _describe_game(book: RuleBook) -> Json:
    return {
        "id": book.id,
        "name": shown(Citation(book.name)),
        "is_pdn": book.FORM is Form.PDN,
        "has_captures": any(rule.startswith("capture-") for rule in book.rules),
        "seats": (book.fewest, book.most) if isinstance(book, MoveListBook) else None,
        "options": [
            {
                "key": key,
                "name": shown(Citation(key)),
                "values": [
                    (value, shown(Citation(f"{key}={value}")).partition("=")[2])
                    for value in option.values
                ],
                "statement": shown(Citation(option.statement)),
            }
            for key, option in book.options.items()
        ],
    }


def fields_of(written: ScoreSheet) -> Json:
    """Returns a score sheet as the fields of a `SheetRequest`, for the page to keep."""
    return {
        "game": written.book.id,
        "options": written.options,
        "position": written.position,
        "tags": written.tags,
        "moves": written.boxes,
    }


def show_sheet(asked: EntryRequest) -> Json:
    return sheet_view(asked.score_sheet(), asked.cursor().at)


def write_typed(asked: EntryRequest) -> Json:
    """Writes the typed text, and returns the new sheet, its cursor, and notes on what changed."""
    written, cursor, replaced, left_out = write_on_sheet(
        asked.score_sheet(), asked.typed, asked.cursor()
    )
    changes = [
        Message(
            "Replaced {was} by {now} at {place}.",
            was=was,
            now=written.parts_of(index).move,
            place=written.numbering.place(index + 1),
        )
        for index, was in replaced.items()
    ]
    if left_out:
        text = "; ".join(shorten(part, _LONGEST_QUOTE, placeholder="…") for part in left_out)
        changes.append(Message("Left out, as the sheet has no place for it: {text}", text=text))
    return {
        "sheet": fields_of(written),
        "picked": cursor.at if cursor.at < len(written.boxes) else None,
        "changes": [shown(change) for change in changes],
    }


def rename_on_sheet(asked: EntryRequest) -> Json:
    return fields_of(rename_players(asked.score_sheet(), asked.names))


def check_tries(asked: EntryRequest) -> list[Json]:
    """Says of each try whether it is legal, and whether it names every square of a legal route.

    The list of legal moves has one route for each result, but a piece may be clicked along any.
    """
    board = follow_sheet(asked.score_sheet())
    state = board and board.in_play(min(asked.cursor().at, board.stop)).state()

    def check(text: str) -> Json:
        meanings = []
        if board and state:
            with suppress(Unreadable):
                move = board.rules.parse(text)
                successors = board.rules.successors(state, move)
                meanings = [board.rules.is_exact(move, exact) for exact, _ in successors]
        return {"is_legal": bool(meanings), "is_whole": any(meanings)}

    return [check(text) for text in asked.tries]


# These run in the workers for moves, and need no log.
MOVE_JOBS = {
    "sheet": show_sheet,
    "sheet-write": write_typed,
    "sheet-tries": check_tries,
    "sheet-rename": rename_on_sheet,
}
