from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from referee.batch.chunks import opened
from referee.batch.sources import Inputs
from referee.commands import common
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.settings import Settings, checked_settings
from referee.judging.tally import Tally
from referee.log.database import Log
from referee.model.errors import LogError, RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import game_count
from referee.notation.transcript import Transcript
from referee.report.formats import json_line

if TYPE_CHECKING:
    from referee.dispute.adjudication import Adjudication
    from referee.dispute.asked import Asked
    from referee.report.ruling_sheet import Given

Format = Annotated[Literal["text", "jsonl", "html"], typer.Option(help="The output format.")]
_CLAIM, _ARBITER = "A claim", "The arbiter's part"


def _text(help: str, metavar: str, panel: str) -> object:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=panel)


def adjudicate(
    file: common.File,
    index: common.Index = None,
    every_game: Annotated[
        bool, typer.Option("--all", help="Rule on every game of the file that needs it.")
    ] = False,
    claim: Annotated[
        Literal["draw", "time"] | None, typer.Option(help="Judge a claim.", rich_help_panel=_CLAIM)
    ] = None,
    after: Annotated[
        str | None, _text('The claim follows this move: "14, White", or 14w.', "MOVE", _CLAIM)
    ] = None,
    ply: Annotated[
        int | None,
        typer.Option(
            min=0, help="Or it follows so many plies. Default: all.", rich_help_panel=_CLAIM
        ),
    ] = None,
    move: Annotated[
        str | None,
        _text(
            "A move announced with the claim, or one to certify in place of the foul.",
            "MOVE",
            _CLAIM,
        ),
    ] = None,
    by: Annotated[str | None, _text("Who claims: a side or a name.", "PLAYER", _CLAIM)] = None,
    choice: Annotated[
        Literal["stands", "corrected"] | None,
        typer.Option(help="The opponent's choice on an irregular move.", rich_help_panel=_ARBITER),
    ] = None,
    cautioned: Annotated[
        bool,
        typer.Option(
            "--cautioned",
            help="English draughts: the offender has had a caution in this game.",
            rich_help_panel=_ARBITER,
        ),
    ] = False,
    result: Annotated[
        str | None, _text("The arbiter's own result, with --reason.", "RESULT", _ARBITER)
    ] = None,
    reason: Annotated[str | None, _text("Why the arbiter so decides.", "TEXT", _ARBITER)] = None,
    arbiter: Annotated[str | None, _text("The arbiter's name.", "NAME", _ARBITER)] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE.smt2", help="Write the proof as SMT-LIB.")
    ] = None,
    one_position: Annotated[
        bool, typer.Option("--one-position", help="Certify the foul in its position alone.")
    ] = False,
    format: Format = "text",
    output: common.Output = None,
    game: common.Game = None,
    option: common.Options = None,
    prove: Annotated[
        Literal["violations", "all", "none"],
        typer.Option(help="Z3 follows the whole game, unless this is none."),
    ] = "violations",
    proof_timeout: common.ProofTimeout = PROOF_SECONDS,
    strict: common.Strict = False,
    ignore: common.Ignore = None,
    encoding: common.Encoding = None,
    db: common.Db = None,
    no_log: Annotated[bool, typer.Option("--no-log", help="Do not log the ruling.")] = False,
) -> int:
    """Give the full ruling on a game: the remedy, a claim, and the result that stands."""
    from referee.dispute.adjudication import adjudicate as rule_on
    from referee.dispute.asked import Asked
    from referee.dispute.certificate import case_certificate
    from referee.report.ruling_sheet import given

    trial = move if claim is None and certificate is not None else None
    asked = Asked(
        claim=claim,
        ply=ply,
        after=after,
        move=None if trial else move,
        by=by,
        choice=choice,
        cautioned=cautioned,
        result=result,
        reason=reason,
        arbiter=arbiter,
    )
    if one_position and (certificate is None or claim is not None):
        raise RefereeError("--one-position goes with --certificate, for a foul and not a claim")
    if every_game and (asked != Asked(arbiter=arbiter) or index or certificate):
        raise RefereeError("--all goes with --arbiter, but not with what is asked of one game")
    options = common.option_table(option)
    settings = checked_settings(game, options, prove, ignore or (), encoding, proof_timeout)
    inputs, log, tally = Inputs([file]), common.log_path(db, no_log), Tally()
    common.protect(inputs, output, certificate, log)
    if every_game:
        cases = list(_cases_in(inputs, settings, asked))
    else:
        cases = [rule_on(common.one_game(inputs, index, settings), asked)]
    proof = None if certificate is None else case_certificate(cases[0], trial, one_position)
    is_log_unusable = log is not None and common.report_log_error(_logged(log, cases), db)
    write_rulings(map(given, cases), format, output)
    if proof:
        with common.output_to(certificate, is_data=True) as out:
            out.write(proof)
    elif certificate is not None:
        common.say(
            "no certificate is written: there is no illegal move or claim of a draw to prove"
        )
    for case in cases:
        tally.add(Tally.of(case.judgement))
    return common.exit_code(tally, strict, is_log_unusable)


def write_rulings(rulings: Iterable["Given"], format: str, output: Path | None) -> None:
    from referee.report.ruling_sheet import ruling_page, ruling_text

    with common.output_to(output, format != "text") as out:
        if format == "html":
            out.write(ruling_page(rulings))
            return
        for place, ruled in enumerate(rulings):
            if format == "jsonl":
                out.write(json_line(ruled.ruling.to_dict()))
            else:
                out.write(("\n" if place else "") + ruling_text(ruled, out.colour))


def _cases_in(inputs: Inputs, settings: Settings, asked: "Asked") -> Iterator["Adjudication"]:
    from referee.dispute.adjudication import adjudicate as rule_on
    from referee.dispute.adjudication import needs_ruling

    if inputs.missing:
        raise inputs.missing[0]
    games = needy = 0
    with closing(inputs.sources()) as sources:
        for source in sources:
            origin, records = opened(source, settings.encoding)
            prefix = Prefix(origin.prefix)
            for record in records:
                games += 1
                if needs_ruling(judge(Transcript(record), settings, prefix, origin.label)):
                    needy += 1
                    transcript = Transcript(record, annotated=True)
                    yield rule_on(judge(transcript, settings, prefix, origin.label, True), asked)
    common.say(f"{needy:,} of {game_count(games)} needed a ruling")


def _logged(path: Path, cases: Iterable["Adjudication"]) -> LogError | None:
    from referee.log.kept_rulings import keep_ruling

    try:
        with Log(path) as log:
            for case in cases:
                keep_ruling(log, case)
    except LogError as error:
        return error
    return None
