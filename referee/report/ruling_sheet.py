"""Writes a ruling as text and as a page, with boards drawn from its replay."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from attrs import evolve

from referee.games.scene import scene_of
from referee.judging.winners import describe_result
from referee.model.errors import LogError
from referee.model.messages import Message, Series, Words, shown
from referee.model.ruling import Ruling
from referee.notation.files.records import Record
from referee.report.diagram import draw_diagram
from referee.report.html.frames import PlayedLine
from referee.report.html.page import report_closing, report_opening, view_element
from referee.report.html.positions import View, route_views
from referee.report.html.rule_names import page_text
from referee.report.html.views import (
    explain_no_board,
    finding_details,
    played_view,
    result_text,
    verdict_view,
)
from referee.report.terminal import escape_controls, paint_text, width
from referee.report.text import Style, finding_lines, game_text
from referee.rules.book import RuleBook
from referee.rulings.adjudication import Adjudication
from referee.rulings.history import describe_state, is_outdated
from referee.rulings.in_force import InForce
from referee.rulings.issuing import ruling_of


class RulingSheet(NamedTuple):
    """A ruling, with what is needed to show it: its record, its replay, and its game's rulings.

    A ruling from the log has no adjudication if today's would differ. One that has just been given
    may have the `log_error` that kept it out of the log, and the `certificate` that was asked for.
    """

    ruling: Ruling
    record: Record
    adjudication: Adjudication | None
    in_force: InForce
    log_error: LogError | None = None
    certificate: str | None = None


def ruling_sheet(adjudication: Adjudication) -> RulingSheet:
    record, in_force = adjudication.judgement.record, adjudication.in_force
    return RulingSheet(ruling_of(adjudication), record, adjudication, in_force)


def sheet_rows(ruling: Ruling, worded: Callable[[object], str] = shown) -> list[list[str]]:
    """Returns the label and the text of each row of a ruling. `worded` makes the texts."""
    return [["" if label is None else shown(label), worded(text)] for label, text in ruling.sheet]


def ruling_text(sheet: RulingSheet, colour: bool) -> str:
    """Returns a ruling for the terminal: the verdict, each later foul, a board, and the rows."""
    ruling, record, adjudication = sheet.ruling, sheet.record, sheet.adjudication
    judgement = None if adjudication is None else adjudication.judgement
    verdict, rules = ruling.verdict, None if judgement is None else judgement.rules
    style = Style("text", colour=colour)
    lines = [game_text(style, verdict, record, judgement).rstrip(), ""]
    for place, later in list(enumerate(ruling.irregularities))[1:]:
        known = (rules, adjudication.offences[place].objection) if adjudication and rules else None
        # A finding is placed by its player, and an intruder's move stands in the other's place.
        side = adjudication.offences[place].player if adjudication else later.finding.player
        placed = evolve(later.finding, player=side)
        lines += finding_lines(verdict.file, placed, record, known, colour, verdict.numbering)
        lines.append("")
    if adjudication is not None and (adjudication.claim is not None or not adjudication.offences):
        lines += _position(adjudication, colour)
    lines.append(paint_text(shown(Message("Ruling")), "bold", colour))
    return "\n".join([*lines, rows_text(ruling)])


def rows_text(ruling: Ruling) -> str:
    """Returns the ruling's rows as text, without the findings and the boards."""
    rows, lines = sheet_rows(ruling), []
    indent = max((width(label) for label, _ in rows), default=0) + 4
    for label, text in rows:
        lines += textwrap.wrap(
            escape_controls(text),
            100,
            initial_indent=f"  {label}".ljust(indent),
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )
    return "\n".join(lines) + "\n"


def _position(adjudication: Adjudication, colour: bool) -> list[str]:
    """Draws the position of the claim, with the announced move marked, or else the last position.

    A record with no moves and the usual start has nothing to show.
    """
    if adjudication.last is None:
        return []
    rules, claim = adjudication.last.rules, adjudication.claim
    scene, state = scene_of(rules), adjudication.last.final if claim is None else claim.state
    if claim is None and not adjudication.last.plies and state in rules.starts():
        return []
    announced = claim and claim.draw and claim.draw.announced
    marked = (
        [s for route in scene.routes_of(state, announced) for s in route.squares]
        if announced
        else []
    )
    lines = [f"     {line}".rstrip() for line in draw_diagram(scene, state, marked, colour)]
    helps = [Message("position: {position}", position=rules.placement(state))]
    if announced:
        helps.append(Message("announced: {move}", move=adjudication.request.move))
    return [*lines, *(escape_controls(f"   = {shown(words)}") for words in helps), ""]


def ruling_view(sheet: RulingSheet) -> View:
    """Describes a ruling for the page: its verdict, its rows, and a board if it has a replay."""
    ruling, record, adjudication = sheet.ruling, sheet.record, sheet.adjudication
    verdict, judgement = ruling.verdict, None if adjudication is None else adjudication.judgement
    view = verdict_view(verdict, record, judgement)
    game = verdict.game if judgement is None else judgement.book
    view |= {
        "ruling": ruling.to_dict()["ruling"],
        "sheet": sheet_rows(ruling, page_text),
        "result_text": result_text(ruling.result, verdict.tags, game),
        "gist": page_text(Series(tuple(_gist(sheet, game)))),
    }
    faults = (
        [] if adjudication is None else [offence.objection for offence in adjudication.offences]
    )
    numbering = verdict.numbering if judgement is None else judgement.numbering()
    rules = None if judgement is None else judgement.rules
    view["later"] = [
        finding_details(item.finding, record, numbering, rules, fault)
        for item, fault in zip_longest(ruling.irregularities[1:], faults[1:])
    ]
    if adjudication is None:
        reason = Message(
            "There is no board: this ruling is shown as it was given, "
            "and today's replay of the game would rule otherwise."
        )
        return view | {"no_board": shown(reason)}
    if adjudication.judgement.replay is None or adjudication.last is None:
        return view | {"no_board": shown(explain_no_board(verdict, adjudication.judgement))}
    # The board follows the game past the fouls that stand.
    played = PlayedLine(
        adjudication.history, adjudication.last, [*adjudication.judgement.objections, *faults]
    )
    view |= played_view(adjudication.judgement, verdict, adjudication.judgement.replay, played)
    claim = adjudication.claim
    if claim is not None:
        announced = claim.draw and claim.draw.announced
        routes = (
            scene_of(adjudication.last.rules).routes_of(claim.state, announced) if announced else []
        )
        view["claim"] = {
            "ply": claim.plies,
            "move": adjudication.request.move,
            "routes": route_views(routes),
            "is_overruled": claim.result is not None
            and claim.result.winner != adjudication.result.winner,
        }
    return view


def _gist(sheet: RulingSheet, game: RuleBook | str | None) -> Iterator[Words]:
    """Yields the lines under a printed ruling's title: its number, its result and its state."""
    ruling, in_force = sheet.ruling, sheet.in_force
    if ruling.logged is not None:
        yield Message("Ruling {id}.", id=ruling.logged.id)
    if ruling.result is None:
        yield Message("No result.")
    else:
        result = describe_result(ruling.result, ruling.verdict.tags, game)
        yield Message("Result: {result}.", result=result)
    for given in in_force.history:
        if ruling.logged is not None and given.id == ruling.logged.id:
            yield from describe_state(given, in_force) if is_outdated(given, in_force) else ()


def ruling_page(rulings: Iterable[RulingSheet]) -> str:
    """Returns an offline page of these rulings, with their text for a browser without scripts."""
    rulings = list(rulings)
    as_text = "\n".join(ruling_text(sheet, False) for sheet in rulings)
    elements = "".join(view_element(ruling_view(sheet)) for sheet in rulings)
    return report_opening(as_text) + elements + report_closing()
