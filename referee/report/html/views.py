"""Describes one game as the page shows it: the verdict in words, the board, and the moves."""

from collections.abc import Mapping

from attrs import evolve

from referee.games.plies import Objection, Replay
from referee.games.protocol import AnyRules
from referee.games.scene import RuledOut, scene_of
from referee.judging.judge import replay_with_history
from referee.judging.judgement import Judgement
from referee.judging.winners import describe_result
from referee.model.kinds import GameSource, Severity, Status
from referee.model.messages import (
    Citation,
    Message,
    Plural,
    Series,
    Words,
    id_list,
    shown,
    side_name,
)
from referee.model.numbering import Numbering
from referee.model.verdict import Finding, Verdict
from referee.notation.files.records import Record
from referee.report.csv import sides
from referee.report.html.frames import Frames, PlayedLine, is_about_refused_ply
from referee.report.html.positions import View, board_view, compact_view
from referee.report.html.rule_names import page_text
from referee.report.text import excerpt, outcome_words, place_words, proof_answer
from referee.rules.book import RuleBook


def verdict_view(verdict: Verdict, record: Record, judgement: Judgement | None) -> View:
    """Describes a verdict in words, with no board. A verdict from the log has no judgement."""
    if verdict.numbering is None and judgement is not None:
        verdict = evolve(verdict, numbering=judgement.numbering())
    objections = [None] * len(verdict.findings) if judgement is None else judgement.objections
    pairs = zip(verdict.findings, objections, strict=True)
    rules = None if judgement is None else judgement.rules
    game = verdict.game if rules is None else rules.book
    return {
        "verdict": verdict.to_dict(),
        "names": _names(verdict, rules),
        "results": results_view(verdict.result, verdict.recorded_result, verdict.tags, game),
        "headline": page_text(_headline(verdict)),
        "facts": [
            [shown(label), page_text(text)] for label, text in _facts(verdict, rules) if text
        ],
        "details": [finding_details(f, record, verdict.numbering, rules, o) for f, o in pairs],
    }


def _names(verdict: Verdict, rules: AnyRules | None) -> str:
    players = verdict.tags.get("Players")
    if players and rules and rules.book.move_list:
        players = " – ".join(rules.players)
    return players_text(*sides(verdict), players)


def players_text(white: str | None, black: str | None, players: str | None) -> str:
    """Returns `White – Black`, or else the names of a move list's players."""
    return f"{white or '?'} – {black or '?'}" if white or black else players or ""


def results_view(
    result: str | None, recorded: str | None, tags: Mapping[str, str], game: RuleBook | str | None
) -> View:
    """Returns the result that stands and the recorded one, as a list of games words them."""
    return {
        "result_text": result_text(result, tags, game),
        "recorded_text": result_text(recorded, tags, game),
    }


def result_text(
    result: str | None, tags: Mapping[str, str], game: RuleBook | str | None
) -> str | None:
    """Returns a result with its winner, or None for no result. `game` is a book or its id."""
    return shown(describe_result(result, tags, game)) if result and result.strip("*") else None


def finding_details(
    finding: Finding,
    record: Record,
    numbering: Numbering | None,
    rules: AnyRules | None,
    objection: Objection | None,
) -> View:
    """Returns what a finding's card shows: its message, place, rule, source and proof."""
    rule = rules.book.rules.get(objection.clause or finding.rule) if rules and objection else None
    if objection is not None and objection.ply is not None:
        # A ruling's finding names the offender, who may have moved in the other side's place.
        finding = evolve(finding, player=objection.ply.player)
    place = None if finding.ply is None else place_words(finding, finding.ply, numbering)
    return compact_view(
        message=page_text(finding.words or finding.message),
        place=place and shown(place),
        offset=objection and (objection.offset if objection.ply is None else objection.ply.offset),
        is_foul=(objection and is_about_refused_ply(objection)) or None,
        excerpt=None if place else excerpt(record, finding),
        statement=rule and shown(Citation(rule.statement)),
        source=finding.source and shown(Citation(finding.source)),
        legal_under=shown(id_list(finding.legal_under)),
        proof=finding.proof and page_text(proof_answer(finding)),
    )


def _headline(verdict: Verdict) -> Words:
    """Returns the sentence under a game's title: its chief fault, or else its length."""
    faults = (found for found in verdict.findings if found.severity.is_fault)
    fault = min(faults, key=lambda found: found.severity is Severity.ERROR, default=None)
    if fault is None:
        return Plural(
            "{count} ply was read and replayed.",
            "{count} plies were read and replayed.",
            verdict.plies,
        )
    reason = fault.words or fault.message
    if fault.ply is not None:
        place = place_words(fault, fault.ply, verdict.numbering)
        if fault.move is None:
            return Message("At {place}: {decision}", place=place, decision=reason)
        return Message(
            "At {place} ({move}): {reason}.", place=place, move=fault.move, reason=reason
        )
    # Only a text that cannot be read is looked up by its line.
    if fault.line is None or fault.severity is Severity.VIOLATION:
        return Series((reason,))
    return Message("At line {line}: {reason}.", line=fault.line, reason=reason)


def _facts(verdict: Verdict, rules: AnyRules | None) -> list[tuple[Words, object]]:
    tags = {name: value for name, value in verdict.tags.items() if value.strip("?.- ")}
    game: object = verdict.game if rules is None else Citation(rules.book.name)
    if verdict.game_source is GameSource.DETECTED:
        game = Message("{game} (detected)", game=game)
    plies: object = None if verdict.game is None else str(verdict.plies)
    if verdict.proved_plies is not None:
        plies = Message("{plies}, {proved} proved", plies=plies, proved=verdict.proved_plies)
    book = verdict.game if rules is None else rules.book
    forced = (verdict.forced_colours or {}).items()
    return [
        (Message("Event"), tags.get("Event")),
        (Message("Site"), tags.get("Site")),
        (Message("Date"), tags.get("Date")),
        (Message("Round"), tags.get("Round")),
        (Message("Rules"), game),
        (Message("Options"), shown(id_list(f"{k}={v}" for k, v in verdict.options.items()))),
        (Message("Time control"), tags.get("TimeControl")),
        (Message("Plies accepted"), plies),
        (Message("Recorded result"), result_text(verdict.recorded_result, verdict.tags, book)),
        (Message("On the board"), verdict.outcome and outcome_words(verdict, verdict.outcome)),
        (Message("Result"), result_text(verdict.result, verdict.tags, book)),
        (Message("Colours forced"), ", ".join(f"{square} {name}" for square, name in forced)),
    ]


def played_view(judgement: Judgement, verdict: Verdict, replay: Replay, played: PlayedLine) -> View:
    """Describes the board and the moves. `replay` is the judgement's, with its history."""
    scene = scene_of(replay.rules)
    board = board_view(scene, sides(verdict))
    ruled_out, doubt = _find_revealed_facts(judgement, replay)
    if doubt is not None:
        board["legend"] = shown(Series((*scene.whole_legend(), doubt)))
    frames = Frames(judgement, replay, played, scene, ruled_out)
    board |= compact_view(
        columns=[shown(side_name(side)) for side in frames.numbering.columns],
        has_clocks=bool(frames.readings) or None,
    )
    return {"board": board, "line": frames.main_line()}


def _find_revealed_facts(judgement: Judgement, replay: Replay) -> tuple[RuledOut, Words | None]:
    """Returns what the play reveals of hidden facts, and a warning if that may be incomplete."""
    if not replay.rules.has_hidden_facts:
        return {}, None
    # Z3 loads only when it is needed.
    from referee.judging.hidden import find_ruled_out

    found = find_ruled_out(judgement.transcript, replay, judgement.settings.proof_seconds)
    if found is None:
        return {}, Message("Z3 ran out of time, so what the play has revealed is not shown.")
    if not replay.is_final_certain:
        return found, Message("The record fits other positions too: this is one of them.")
    return found, None


def game_view(
    verdict: Verdict, record: Record, judgement: Judgement | None, left_out: Words | None = None
) -> View:
    """Describes a verdict with its board and moves. Any `left_out` says why it has no board."""
    view = verdict_view(verdict, record, judgement)
    replay = None if judgement is None or left_out else replay_with_history(judgement)
    if judgement is None or replay is None:
        return view | {"no_board": shown(left_out or explain_no_board(verdict, judgement))}
    played = PlayedLine(replay.history, replay, judgement.objections)
    return view | played_view(judgement, verdict, replay, played)


def explain_no_board(verdict: Verdict, judgement: Judgement | None) -> Words:
    if judgement is None and verdict.game is not None:
        return Message("There is no board: this verdict comes from the log, and was not replayed.")
    if verdict.status is Status.UNREADABLE:
        return Message("There is no board: the transcript could not be read.")
    return Message("There is no board: no move could be replayed, for the reason given below.")
