"""An adjudication, as text and as a page."""

import textwrap

from referee.dispute.adjudication import Adjudication
from referee.games.scene import scene_of
from referee.report.diagram import diagram
from referee.report.formats import Style
from referee.report.html import report_closing, report_opening, view_element
from referee.report.positions import View
from referee.report.terminal import painted, safe
from referee.report.text import finding_lines, game_text
from referee.report.views import finding_details, ruled_view, verdict_view

_FACTS = ("Event", "Site", "Date", "Round")


def ruling_text(case: Adjudication, colour: bool) -> str:
    judgement = case.judgement
    verdict = judgement.verdict()
    lines = [
        game_text(Style("text", colour=colour), verdict, judgement.record, judgement).rstrip(),
        "",
    ]
    if judgement.replay is not None:
        game = judgement.replay.rules
        for later in case.irregularities[1:]:
            known = game, later.objection
            lines += [
                *finding_lines(verdict.file, later.finding, judgement.record, known, colour),
                "",
            ]
        if case.claim is not None or not case.irregularities:
            state = judgement.replay.final if case.claim is None else case.claim.state
            lines += [
                f"     {line}".rstrip() for line in diagram(scene_of(game), state, (), colour)
            ]
            lines += [safe(f"   = position: {game.placement(state)}"), ""]

    lines.append(painted("Ruling", "bold", colour))
    for label, text in _rows(case):
        lines += textwrap.wrap(
            safe(text),
            100,
            initial_indent=f"  {label:<12}",
            subsequent_indent=" " * 14,
            break_on_hyphens=False,
        )
    return "\n".join(lines) + "\n"


def _rows(case: Adjudication) -> list[tuple[str, str]]:
    verdict, ruling = case.judgement.verdict(), case.ruling()
    items = [(tag, verdict.tags[tag]) for tag in _FACTS if verdict.tags.get(tag, "?").strip("?- ")]
    if ruling["remedy"] is not None:
        items.append(("Remedy", "{statement} ({source})".format(**ruling["remedy"])))
    items += [(f"Ply {item.finding.ply}", item.decision) for item in case.irregularities]
    if case.claim is not None:
        items.append(("Claim", f"{ruling['claim']}: {case.claim.reason}"))
        items += [
            ("", f"{test['rule']}: {test['words']} ({test['source']})")
            for test in ruling["claim_details"]["rules"]
        ]
    items.append(("Result", f"{ruling['result'] or 'none'}. {ruling['result_reason']}"))
    items.append(("Transcript", f"SHA-256 {ruling['transcript_sha256']}"))
    items.append(("Ruled by", f"referee {ruling['version']}"))
    return items


def ruling_view(case: Adjudication) -> View:
    judgement = case.judgement
    view = verdict_view(judgement.verdict(), judgement.record, judgement) | {
        "ruling": case.ruling()
    }
    view["sheet"] = _rows(case)
    faults = [item.objection for item in case.irregularities]
    view["later"] = [
        finding_details(item.finding, judgement.record, judgement, item.objection)
        for item in case.irregularities[1:]
    ]
    return view | ruled_view(judgement, case.history, case.last, faults)


def ruling_page(case: Adjudication) -> str:
    return (
        report_opening(ruling_text(case, False))
        + view_element(ruling_view(case))
        + report_closing()
    )
