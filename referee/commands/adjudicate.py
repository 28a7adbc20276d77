from pathlib import Path
from typing import Annotated, Literal

import typer

from referee.batch.sources import Inputs
from referee.commands import common
from referee.judging.settings import checked_settings
from referee.judging.tally import Tally
from referee.model.errors import RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.report.formats import json_line


def adjudicate(
    file: common.File,
    index: common.Index = None,
    claim: Annotated[Literal["draw"] | None, typer.Option(help="Judge a claim.")] = None,
    ply: Annotated[
        int | None, typer.Option(min=0, help="Plies played when the claim is made. Default: all.")
    ] = None,
    move: Annotated[
        str | None,
        typer.Option(help="A move announced with the claim, or to certify in place of the foul."),
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE.smt2", help="Write the proof as SMT-LIB.")
    ] = None,
    one_position: Annotated[
        bool, typer.Option("--one-position", help="Certify the foul in its position alone.")
    ] = False,
    format: Annotated[
        Literal["text", "jsonl", "html"], typer.Option(help="The output format.")
    ] = "text",
    output: common.Output = None,
    game: common.Game = None,
    option: common.Options = None,
    prove: common.Prove = "violations",
    proof_timeout: common.ProofTimeout = PROOF_SECONDS,
    strict: common.Strict = False,
    ignore: common.Ignore = None,
    encoding: common.Encoding = None,
    no_log: common.NeverLogs = False,
) -> int:
    """Give the full ruling on one game: the remedy, a claim, and the result that stands."""
    from referee.dispute.adjudication import Adjudication
    from referee.dispute.certificate import certificate as certificate_text
    from referee.dispute.certificate import claim_certificate
    from referee.report.ruling_sheet import ruling_page, ruling_text

    if claim is None and (ply is not None or (move is not None and certificate is None)):
        raise RefereeError("--ply and --move go with --claim draw")
    if one_position and (certificate is None or claim is not None):
        raise RefereeError("--one-position goes with --certificate, for a foul and not a claim")
    options = common.option_table(option)
    settings = checked_settings(game, options, prove, ignore or (), encoding, proof_timeout)
    inputs = Inputs([file])
    common.protect(inputs, output, certificate)
    judgement = common.one_game(inputs, index, settings)
    case = Adjudication(judgement)
    if claim is not None:
        case.judge_claim(ply, move)
    judgement, proof = case.judgement, None
    if certificate is not None and case.claim is not None:
        proof = claim_certificate(judgement, case.history, case.claim)
    elif certificate is not None:
        proof = certificate_text(judgement, move, one_position)

    with common.output_to(output, format != "text") as out:
        if format == "text":
            out.write(ruling_text(case, out.colour))
        else:
            out.write(json_line(case.to_dict()) if format == "jsonl" else ruling_page(case))
    if proof:
        with common.output_to(certificate, is_data=True) as out:
            out.write(proof)
    elif certificate is not None:
        common.say("no certificate is written: no move of this game was found to be illegal")
    return common.exit_code(Tally.of(judgement), strict)
