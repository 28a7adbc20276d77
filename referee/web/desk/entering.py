"""A game that is being entered on the board."""

from typing import Annotated, Any

from attrs import evolve
from pydantic import AfterValidator, Field

from referee.games.registry import rule_book
from referee.judging.findings import who
from referee.model.deadline import OutOfTime, time_limit
from referee.model.errors import IllegalMove, RefereeError, Unreadable
from referee.model.kinds import Form
from referee.model.messages import Citation, Message, Words, shown, side_name
from referee.model.verdict import Finding
from referee.operations.play import REFUSALS, Refusal, refusal_finding
from referee.play.game import Game
from referee.play.sheet import ScoreSheet
from referee.report.html.positions import position_view, routes_view
from referee.rules.catalogue import game_ids
from referee.web.requests import GameId, Posted

Json = dict[str, Any]
_MOST_ARROWS = 3
_ROUTES_SECONDS = 2.0


def _one_line(move: str) -> str:
    return " ".join(move.split())


Move = Annotated[str, Field(max_length=600), AfterValidator(_one_line)]


class Entering(Posted):
    """An illegal move among `moves` has been kept as played."""

    game: GameId
    options: dict[str, str] = Field(default_factory=dict)
    position: str | None = None
    tags: dict[str, str] = Field(default_factory=dict)
    moves: list[Move] = Field([], max_length=10_000)
    move: Move | None = None


def games() -> list[Json]:
    return [
        {
            "id": book.id,
            "name": shown(Citation(book.name)),
            "is_pdn": book.FORM is Form.PDN,
            "has_captures": any(rule.startswith("capture-") for rule in book.rules),
            "options": [
                {
                    "key": key,
                    "values": option.values,
                    "statement": shown(Citation(option.statement)),
                }
                for key, option in book.options.items()
            ],
        }
        for book in map(rule_book, game_ids())
    ]


def sheet(asked: Entering) -> Json:
    written, refused = _copied(asked), None
    if asked.move is not None:
        try:
            written.write(asked.move)
        except REFUSALS as error:
            refused = _refusal(written, asked.move, error)
    in_play = written.in_play
    try:
        state, legal = in_play.state(), in_play.legal_moves() if written.is_followed else []
    except Unreadable as error:
        raise RefereeError(error.message) from None
    arrows = []
    if written.last_move is not None:
        is_foul = written.entries[-1].is_foul or not written.is_followed
        arrows = _arrows(written, *written.last_move, "foul" if is_foul else "move")
    remark = _remark(written)
    return {
        "moves": [entry.move for entry in written.entries],
        "columns": [shown(side_name(side)) for side in written.numbering.columns],
        "rows": [
            {"number": number, "lines": [entry and entry._asdict() for entry in entries]}
            for number, entries in written.rows()
        ],
        "is_followed": written.is_followed,
        "legal_moves": legal,
        "picture": None if state is None else _picture(written, state, legal),
        "arrows": arrows,
        "remark": remark and shown(remark),
        "refused": refused,
    }


def sheet_file(asked: Entering) -> Json:
    written = _copied(asked)
    ending = ".pdn" if written.rules.book.FORM is Form.PDN else ".txt"
    return {"name": asked.game + ending, "text": written.transcript()}


def _copied(asked: Entering) -> ScoreSheet:
    written = ScoreSheet(Game(asked.game, asked.position, asked.options, tags=asked.tags))
    written.copy_out(asked.moves)
    return written


def _picture(written: ScoreSheet, state: Any, legal: list[str]) -> Json:
    """A made-up position can have too many captures to trace. Clicks are then sent as written."""
    try:
        with time_limit(_ROUTES_SECONDS):
            return position_view(written.rules, state, legal, written.in_play.tags)
    except OutOfTime:
        return position_view(written.rules, state, [], written.in_play.tags)


def _refusal(written: ScoreSheet, move: str, error: Refusal) -> Json:
    ply, state = len(written.entries) + 1, written.in_play.state()
    finding = evolve(refusal_finding(error, move, ply, None), ply=ply, move=move)
    return {
        "finding": finding.to_dict(),
        "details": _details(written, finding, ply),
        "can_keep": isinstance(error, IllegalMove),
        "arrows": [
            *_arrows(written, state, move, "foul"),
            *(
                arrow
                for allowed in (finding.legal if len(finding.legal) <= _MOST_ARROWS else ())
                for arrow in _arrows(written, state, allowed, "allowed")
            ),
        ],
    }


def _details(written: ScoreSheet, finding: Finding, ply: int) -> Json:
    rule = written.rules.book.rules.get(finding.rule)
    is_cited = rule is not None and rule.source == finding.source
    return {
        "message": shown(finding.words or finding.message),
        "place": shown(written.numbering.place(ply, finding.player)),
        "statement": shown(Citation(rule.statement)) if rule and is_cited else None,
        "source": finding.source and shown(Citation(finding.source)),
    }


def _arrows(written: ScoreSheet, state: Any, move: str, role: str) -> list[Json]:
    routes = [] if state is None else routes_view(written.rules, state, move)
    return [{"route": route, "role": role} for route in routes]


def _remark(written: ScoreSheet) -> Words | None:
    if not written.is_followed:
        return Message(
            "The illegal move is kept, but the board cannot follow the game past it. "
            "Further moves are written down unchecked."
        )
    end = written.in_play.ending(claim_draw=True)
    if end is None:
        return None
    reason = written.numbering.placed(end.detail)
    if end.needs_claim:
        return Message("A draw can be claimed: {reason}.", reason=reason)
    if end.winner is None:
        return Message("The game is drawn: {reason}.", reason=reason)
    winner = who(end.winner, written.in_play.tags, written.rules.book)
    return Message("{winner} wins: {reason}.", winner=winner, reason=reason)


# These run in the workers for moves, and need no log.
MOVE_JOBS = {"sheet": sheet, "sheet-file": sheet_file}
