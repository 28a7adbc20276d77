"""Builds all that the Board tab shows of a score sheet: its rows, its verdict and the board."""

from typing import Any

from attrs import evolve

from referee.games.plies import Objection
from referee.games.protocol import AnyRules
from referee.games.scene import scene_of
from referee.judging.findings import describe_player, make_finding, offset_of
from referee.model.deadline import OutOfTime, time_limit
from referee.model.errors import RefereeError, Unreadable
from referee.model.messages import Message, Series, Words, ply_count, shown, side_name
from referee.model.numbering import Numbering
from referee.model.verdict import Finding
from referee.play.following import FollowedSheet, follow_sheet
from referee.play.in_play import GameInPlay
from referee.play.sheet import ScoreSheet
from referee.report.html.frames import allowed_routes, played_routes
from referee.report.html.positions import position_view, route_views
from referee.report.html.rule_names import page_text
from referee.report.html.views import finding_details
from referee.web.desk.downloads import sheet_name

Json = dict[str, Any]
_ROUTES_SECONDS = 2.0


def sheet_view(sheet: ScoreSheet, index: int) -> Json:
    """Returns the Board tab's view of a sheet.

    The board has the position before the box at `index`, or as near to it as it can follow.
    """
    board, judgement = follow_sheet(sheet), sheet.judgement
    numbering = _numbering(sheet, board)
    findings = _describe_findings(sheet, board, numbering)
    fault = next((each for each in findings if each["is_fault"]), None)
    plies = judgement.replay.plies if judgement.replay else 0
    return {
        "file": {"name": sheet_name(sheet.book), "text": sheet.transcript()},
        "status": judgement.status,
        "summary": fault["summary"] if fault else shown(ply_count(plies)),
        "findings": findings,
        "columns": [shown(side_name(side)) for side in numbering.columns],
        "boxes": [_describe_box(sheet, board, numbering, at) for at in range(len(sheet.boxes) + 1)],
        "index": index,
        "place": shown(numbering.place(index + 1, _side_at(sheet, board, index))),
        "stop": board.stop if board else 0,
        **(
            _describe_board(sheet, board, index, numbering)
            if board
            else _describe_empty_board(sheet)
        ),
    }


def _numbering(sheet: ScoreSheet, board: FollowedSheet | None) -> Numbering:
    """Returns the sheet's numbering, with the first column for the side that really opened."""
    numbering, first = sheet.numbering, board.plies.get(0) if board else None
    if not (numbering.columns and first and first.exact):
        return numbering
    is_as_usual = first.player == numbering.columns[numbering.column(1)]
    return numbering if is_as_usual else evolve(numbering, columns=numbering.columns[::-1])


def _side_at(sheet: ScoreSheet, board: FollowedSheet | None, index: int) -> str | None:
    return board.side_at(index) if board and sheet.is_pdn else None


def _describe_box(
    sheet: ScoreSheet, board: FollowedSheet | None, numbering: Numbering, index: int
) -> Json:
    """Returns the move number, column and text of a box, or of the empty one after the last."""
    side = _side_at(sheet, board, index)
    return {
        "number": numbering.move_number(index + 1),
        "column": numbering.columns.index(side) if side else numbering.column(index + 1),
        "parts": sheet.parts_of(index)[:3] if index < len(sheet.boxes) else None,
    }


def _describe_findings(
    sheet: ScoreSheet, board: FollowedSheet | None, numbering: Numbering
) -> list[Json]:
    """Returns the judge's findings, and then the other fouls that the board has met."""
    judgement, rules = sheet.judgement, board.rules if board else None
    findings = [
        _describe_finding(sheet, rules, finding, objection, numbering)
        for finding, objection in zip(judgement.findings(), judgement.objections, strict=True)
    ]
    judged = {finding["index"] for finding in findings if finding["is_fault"]}
    others = [foul for index, foul in board.fouls.items() if index not in judged] if board else []
    return findings + [
        _describe_finding(sheet, rules, make_finding(rules, o), o, numbering) for o in others
    ]


def _describe_finding(
    sheet: ScoreSheet,
    rules: AnyRules | None,
    finding: Finding,
    objection: Objection,
    numbering: Numbering,
) -> Json:
    """Describes a finding. Its place is a box, since nobody sees the lines of the transcript."""
    index = sheet.box_at(offset_of(sheet.judgement.transcript, objection))
    finding, reason = evolve(finding, line=None, column=None), finding.words or finding.message
    details = finding_details(finding, sheet.judgement.record, numbering, rules, objection)
    summary: Words = Series((reason,))
    if index is not None:
        place, move = numbering.place(index + 1, finding.player), sheet.parts_of(index).move
        summary = Message("At {place} ({move}): {reason}.", place=place, move=move, reason=reason)
        details["place"] = shown(place)
    return {
        "index": index,
        "is_fault": finding.severity.is_fault,
        "summary": page_text(summary),
        "finding": finding.to_dict(),
        "details": details,
    }


def _describe_board(
    sheet: ScoreSheet, board: FollowedSheet, index: int, numbering: Numbering
) -> Json:
    """Returns the board's part of the view: the position, legal moves, arrows and results."""
    is_followed = index <= board.stop
    try:
        in_play = board.in_play(min(index, board.stop))
        state, legal = in_play.state(), in_play.legal_moves() if is_followed else []
    except Unreadable as error:
        raise RefereeError(error.message) from None
    remark = _describe_ending(in_play, numbering)
    if not is_followed:
        remark = Message(
            "The board stops before {place}. The moves after it are written down unchecked.",
            place=numbering.place(board.stop + 1),
        )
    # At the end of the sheet, the arrow is that of the move that was just made.
    drawn = min(index, board.stop, len(sheet.boxes) - 1)
    return {
        "is_followed": is_followed,
        "legal_moves": legal,
        "position": None if state is None else board.rules.position(state),
        "picture": None if state is None else _describe_position(in_play, state, legal),
        "arrows": _arrows(board, drawn),
        "remark": remark and shown(remark),
        "kinds": [
            {"piece": piece[1:], "name": shown(name)}
            for piece, name in scene_of(board.rules).kinds()
        ],
        "results": _results(in_play),
    }


def _describe_empty_board(sheet: ScoreSheet) -> Json:
    """Returns the view of an empty board, on which an unreadable set-up can be put right."""
    usual = evolve(sheet, position="", boxes=())
    board = follow_sheet(usual)
    view = _describe_board(usual, board, 0, Numbering()) if board else {}
    picture = view.get("picture")
    if picture is not None:
        picture |= {"position": {"pieces": []}, "moves": []}
    nothing = {"is_followed": False, "legal_moves": [], "arrows": [], "remark": None}
    return {"picture": None, "kinds": [], "results": []} | view | nothing | {"position": None}


def _describe_position(in_play: GameInPlay, state: Any, legal: list[str]) -> Json:
    """Returns the view of a position, with the routes of its legal moves if time allows.

    A made-up position can have too many captures to trace. Clicks are then sent as written.
    """
    try:
        with time_limit(_ROUTES_SECONDS):
            return position_view(in_play.rules, state, legal, in_play.tags)
    except OutOfTime:
        return position_view(in_play.rules, state, [], in_play.tags)


def _arrows(board: FollowedSheet, index: int) -> list[Json]:
    """Returns the arrows for the move in a box and, after a foul, for the moves allowed."""
    ply, foul = board.plies.get(index), board.fouls.get(index)
    if ply is None:
        return []
    scene = scene_of(board.rules)
    routes = played_routes(scene, ply)
    allowed = [] if foul is None else allowed_routes(scene, foul, routes)
    return [
        *({"route": route, "role": "foul" if foul else "move"} for route in route_views(routes)),
        *({"route": route, "role": "allowed"} for route in route_views(allowed)),
    ]


def _describe_ending(in_play: GameInPlay, numbering: Numbering) -> Words | None:
    """Returns a sentence on how the game has ended or could be claimed, if there is one."""
    end = in_play.ending(claim_draw=True)
    if end is None:
        return None
    reason = numbering.placed(end.detail)
    if end.needs_claim:
        return Message("A draw can be claimed: {reason}.", reason=reason)
    if end.winner is None:
        return Message("The game is drawn: {reason}.", reason=reason)
    winner = describe_player(end.winner, in_play.tags, in_play.book)
    return Message("{winner} wins: {reason}.", winner=winner, reason=reason)


def _results(in_play: GameInPlay) -> list[tuple[str, str]]:
    """Returns each result as it is written, and in words."""
    scoring = in_play.rules.scoring
    results: dict[str, Words] = {
        scoring.token(side): Message(
            "{player} wins", player=describe_player(side, in_play.tags, in_play.book)
        )
        for side in in_play.rules.players
    }
    results[scoring.token(None)] = Message("a draw")
    return [(token, shown(words)) for token, words in results.items() if token != "*"]
