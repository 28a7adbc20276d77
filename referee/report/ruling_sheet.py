"""A ruling, as text and as a page. Its words are the ruling's own; the case gives the boards."""

import textwrap
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from referee.games.scene import scene_of
from referee.model.messages import Message, shown
from referee.model.ruling import Ruling
from referee.notation.files.records import Record
from referee.report.diagram import diagram
from referee.report.html.frames import PlayedLine
from referee.report.html.page import report_closing, report_opening, view_element
from referee.report.html.positions import View, route_views
from referee.report.html.views import finding_details, played_view, verdict_view, why_no_board
from referee.report.terminal import painted, safe, width
from referee.report.text import Style, finding_lines, game_text
from referee.rulings.adjudication import Adjudication
from referee.rulings.issuing import ruling_of


class RulingSheet(NamedTuple):
    """A ruling on a record. One from the log has no `case` if today's ruling would differ."""

    ruling: Ruling
    record: Record
    case: Adjudication | None


def ruling_sheet(case: Adjudication) -> RulingSheet:
    return RulingSheet(ruling_of(case), case.judgement.record, case)


def sheet_rows(ruling: Ruling) -> list[list[str]]:
    return [["" if label is None else shown(label), shown(text)] for label, text in ruling.sheet]


def ruling_text(ruled: RulingSheet, colour: bool) -> str:
    ruling, record, case = ruled
    judgement = None if case is None else case.judgement
    verdict, rules = ruling.verdict, None if judgement is None else judgement.rules
    style = Style("text", colour=colour)
    lines = [game_text(style, verdict, record, judgement).rstrip(), ""]
    for place, later in list(enumerate(ruling.irregularities))[1:]:
        known = (rules, case.offences[place].objection) if case and rules else None
        lines += finding_lines(
            verdict.file, later.finding, record, known, colour, verdict.numbering
        )
        lines.append("")
    if case is not None and (case.claim is not None or not case.offences):
        lines += _position(case, colour)
    lines.append(painted(shown(Message("Ruling")), "bold", colour))
    rows = sheet_rows(ruling)
    indent = max((width(label) for label, _ in rows), default=0) + 4
    for label, text in rows:
        lines += textwrap.wrap(
            safe(text),
            100,
            initial_indent=f"  {label}".ljust(indent),
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )
    return "\n".join(lines) + "\n"


def _position(case: Adjudication, colour: bool) -> list[str]:
    """The position of the claim, with the announced move marked; or else the last one."""
    if case.last is None:
        return []
    rules, claim = case.last.rules, case.claim
    scene, state = scene_of(rules), case.last.final if claim is None else claim.state
    announced = claim and claim.draw and claim.draw.announced
    marked = (
        [s for route in scene.routes_of(state, announced) for s in route.squares]
        if announced
        else []
    )
    lines = [f"     {line}".rstrip() for line in diagram(scene, state, marked, colour)]
    helps = [Message("position: {position}", position=rules.placement(state))]
    if announced:
        helps.append(Message("announced: {move}", move=case.asked.move))
    return [*lines, *(safe(f"   = {shown(words)}") for words in helps), ""]


def ruling_view(ruled: RulingSheet) -> View:
    ruling, record, case = ruled
    verdict, judgement = ruling.verdict, None if case is None else case.judgement
    view = verdict_view(verdict, record, judgement)
    view |= {"ruling": ruling.to_dict()["ruling"], "sheet": sheet_rows(ruling)}
    faults = [] if case is None else [offence.objection for offence in case.offences]
    numbering = verdict.numbering if judgement is None else judgement.numbering()
    rules = None if judgement is None else judgement.rules
    view["later"] = [
        finding_details(item.finding, record, numbering, rules, fault)
        for item, fault in zip_longest(ruling.irregularities[1:], faults[1:])
    ]
    if case is None:
        reason = Message(
            "There is no board: this ruling is shown as it was given, "
            "and today's replay of the game would rule otherwise."
        )
        return view | {"no_board": shown(reason)}
    if case.judgement.replay is None or case.last is None:
        return view | {"no_board": shown(why_no_board(verdict, case.judgement))}
    # The board follows the game past the fouls that stand.
    course = PlayedLine(case.history, case.last, [*case.judgement.objections, *faults])
    view |= played_view(case.judgement, verdict, case.judgement.replay, course)
    claim = case.claim
    if claim is not None:
        announced = claim.draw and claim.draw.announced
        routes = scene_of(case.last.rules).routes_of(claim.state, announced) if announced else []
        view["claim"] = {"ply": claim.plies, "move": case.asked.move, "routes": route_views(routes)}
    return view


def ruling_page(rulings: Iterable[RulingSheet]) -> str:
    rulings = list(rulings)
    as_text = "\n".join(ruling_text(ruled, False) for ruled in rulings)
    elements = "".join(view_element(ruling_view(ruled)) for ruled in rulings)
    return report_opening(as_text) + elements + report_closing()
