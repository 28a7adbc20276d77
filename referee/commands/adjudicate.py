"""`referee adjudicate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from referee.commands import common, flags
from referee.judging.judgement import Tally
from referee.judging.settings import make_settings
from referee.model.errors import RefereeError
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import game_count
from referee.notation.files.sources import Inputs
from referee.report.formats import json_line
from referee.report.output import output_to, protect_inputs, require_writable

if TYPE_CHECKING:
    from referee.report.ruling_sheet import RulingSheet

Format = Annotated[Literal["text", "jsonl", "html"], typer.Option(help="The output format.")]
_CLAIM, _ARBITER = "A claim", "The arbiter's part"


def _make_text_option(help: str, metavar: str, panel: str) -> object:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=panel)


def adjudicate(
    file: flags.File,
    index: flags.Index = None,
    every_game: Annotated[
        bool, typer.Option("--all", help="Rule on every game of the file that needs it.")
    ] = False,
    claim: Annotated[
        Literal["draw", "time"] | None,
        typer.Option(
            help="Rule on a claim of a draw, or of a win on time.", rich_help_panel=_CLAIM
        ),
    ] = None,
    after: Annotated[
        str | None,
        _make_text_option('The claim follows this move: "14, White", or 14w.', "MOVE", _CLAIM),
    ] = None,
    ply: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="The claim follows so many plies. Default: the end of the game.",
            rich_help_panel=_CLAIM,
        ),
    ] = None,
    move: Annotated[
        str | None,
        _make_text_option(
            "A move announced with the claim, or one to certify in place of the foul.",
            "MOVE",
            _CLAIM,
        ),
    ] = None,
    by: Annotated[
        str | None, _make_text_option("Who claims: a side or a name.", "PLAYER", _CLAIM)
    ] = None,
    choice: Annotated[
        Literal["stands", "corrected"] | None,
        typer.Option(
            help="Whether the opponent lets an illegal move stand.", rich_help_panel=_ARBITER
        ),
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
        str | None,
        _make_text_option(
            "The arbiter's decision, such as 0-2. It needs --reason.", "RESULT", _ARBITER
        ),
    ] = None,
    reason: Annotated[
        str | None, _make_text_option("The reason for the decision.", "TEXT", _ARBITER)
    ] = None,
    arbiter: Annotated[
        str | None, _make_text_option("The arbiter's name.", "NAME", _ARBITER)
    ] = None,
    certificate: Annotated[
        Path | None,
        typer.Option(metavar="FILE.smt2", help="Write a proof that any SMT solver can check."),
    ] = None,
    one_position: Annotated[
        bool, typer.Option("--one-position", help="Leave the earlier moves out of the certificate.")
    ] = False,
    format: Format = "text",
    output: flags.Output = None,
    game: flags.Game = None,
    option: flags.Options = None,
    prove: Annotated[
        Literal["violations", "all", "none"],
        typer.Option(help="Z3 follows the whole game, unless this is none."),
    ] = "violations",
    proof_timeout: flags.ProofTimeout = PROOF_SECONDS,
    strict: flags.Strict = False,
    ignore: flags.Ignore = None,
    encoding: flags.Encoding = None,
    db: flags.Db = None,
    no_log: Annotated[
        bool, typer.Option("--no-log", help="Do not log the ruling, and ignore the logged ones.")
    ] = False,
) -> int:
    """Give the full ruling on a game: the remedy, a claim, and the result that stands."""
    from referee.log.logbook import Logbook
    from referee.operations.adjudicate import CertificateRequest, rule_on_all, rule_on_game_at
    from referee.operations.log import find_unmatched_rulings
    from referee.rulings.request import RulingRequest

    trial = move if claim is None and certificate is not None else None
    request = RulingRequest(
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
    if every_game and (request != RulingRequest(arbiter=arbiter) or index or certificate):
        raise RefereeError("--all goes with --arbiter, but not with what is asked of one game")
    options = common.parse_option_flags(option)
    settings = make_settings(game, options, prove, ignore or (), encoding, proof_timeout)
    inputs, log, tally = Inputs([file]), common.log_path(db, no_log), Tally()
    protect_inputs(output, certificate, log)
    # A decision that is logged is in force, so a typo in these must show before that.
    require_writable(output, certificate)
    if every_game:
        rulings, games = rule_on_all(inputs, settings, request, Logbook(log))
        common.say(f"{len(rulings):,} of {game_count(games)} needed a ruling")
    else:
        certify = None if certificate is None else CertificateRequest(trial, one_position)
        rulings = [
            rule_on_game_at(inputs, index, settings, request, Logbook(log), certify, "--index")
        ]
    log_error = next(filter(None, (sheet.log_error for sheet in rulings)), None)
    is_log_unusable = common.report_log_error(log_error, db)
    write_rulings(rulings, format, output)
    if certificate is not None:
        _write_certificate(rulings[0].certificate, certificate)
    for adjudication in filter(None, (sheet.adjudication for sheet in rulings)):
        tally.count(adjudication.judgement)
    for unmatched in find_unmatched_rulings(Logbook(log), inputs, settings):
        unmatched.report(tally, common.say)
    return common.exit_code(tally, strict, is_log_unusable)


def _write_certificate(text: str | None, path: Path) -> None:
    if text is None:
        common.say(
            "no certificate is written: there is no illegal move or claim of a draw to prove"
        )
        return
    with output_to(path, is_data=True) as out:
        out.write(text)


def write_rulings(rulings: Iterable["RulingSheet"], format: str, output: Path | None) -> None:
    from referee.report.ruling_sheet import ruling_page, ruling_text

    with output_to(output, format != "text") as out:
        if format == "html":
            out.write(ruling_page(rulings))
            return
        for place, ruled in enumerate(rulings):
            if format == "jsonl":
                out.write(json_line(ruled.ruling.to_dict()))
            else:
                out.write(("\n" if place else "") + ruling_text(ruled, out.colour))
