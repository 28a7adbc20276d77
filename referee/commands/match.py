"""`referee match`."""

import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from referee.commands import common, flags
from referee.commands.exit_codes import ILLEGAL, UNJUDGED, USAGE_ERROR
from referee.model.errors import LogError, RefereeError
from referee.model.kinds import Status
from referee.model.limits import ENGINE_SECONDS, MATCH_MOVES
from referee.model.match import Match
from referee.operations.match import match as play_match
from referee.report.match import latest_game_text, score_text
from referee.report.output import Sink


def match(
    first: Annotated[
        str,
        typer.Argument(
            metavar="ENGINE", help='The command that starts an engine, such as "dame hub".'
        ),
    ],
    second: Annotated[
        str,
        typer.Argument(metavar="ENGINE", help="The other engine. It has Black in the first game."),
    ],
    games: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="How many games. Default: two for each opening."),
    ] = None,
    time_control: Annotated[
        str | None,
        typer.Option(
            metavar="SECONDS",
            help="Such as 60, 10+0.1 or 40/120. Default: 10+0.1, or no clock with --depth.",
        ),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The engines search to this depth.")
    ] = None,
    openings: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="PDN games, or one FEN on each line. Each is played twice."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write each game to this PDN file as it ends."
        ),
    ] = None,
    game: Annotated[
        str, typer.Option(metavar="ID", help="A game's id, or a .toml rule book.")
    ] = "international",
    option: flags.Options = None,
    variant: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The variant to ask the engines for. Default: the game's, or its parent's.",
        ),
    ] = None,
    dir_a: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Run the first engine in this folder.")
    ] = None,
    dir_b: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Run the second engine in this folder.")
    ] = None,
    param_a: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Set a parameter of the first engine."),
    ] = None,
    param_b: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Set a parameter of the second engine."),
    ] = None,
    max_moves: Annotated[
        int,
        typer.Option(
            metavar="N", help="Adjudicate a game as a draw after so many moves by each side."
        ),
    ] = MATCH_MOVES,
    timeout: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            help="How long an engine may take to load, or to move if no clock runs.",
        ),
    ] = ENGINE_SECONDS,
    format: flags.TextOrJson = "text",
    prove: flags.Prove = "violations",
    db: flags.Db = None,
    no_log: flags.NoLog = False,
) -> int:
    """Referee a match between two engines that speak the Hub protocol."""
    is_pdn_printed = str(output) == "-"
    if is_pdn_printed and format == "jsonl":
        raise RefereeError("--output - and --format jsonl cannot share standard output")
    if output is not None and not is_pdn_printed and os.path.isfile(output):
        common.say(f"{output} will be replaced when the first game ends")
    display = _Display(format == "jsonl", is_pdn_printed)
    has_usage_error = False
    try:
        with _treat_signals_as_ctrl_c():
            play_match(
                first,
                second,
                games=games,
                time_control=time_control,
                depth=depth,
                openings=openings,
                game=game,
                options=common.parse_option_flags(option),
                variant=variant,
                dir_a=dir_a,
                dir_b=dir_b,
                params_a=_parse_params(param_a),
                params_b=_parse_params(param_b),
                max_moves=max_moves,
                timeout=timeout,
                prove=prove,
                output=output,
                db=common.log_path(db, no_log),
                progress=display.show_game,
            )
    except LogError as error:
        has_usage_error = common.report_log_error(error, db)
    finally:
        # A match that is cut short has a score too.
        display.show_score()
    return USAGE_ERROR if has_usage_error else display.exit_code()


class _Display:
    """Prints a match's progress and score, on standard error if standard output has data."""

    def __init__(self, is_json: bool, is_pdn_printed: bool) -> None:
        self._is_json = is_json
        self._text = Sink(sys.stdout, "standard output")
        if is_json or is_pdn_printed:
            self._text = Sink(sys.stderr, "standard error")
        self._match: Match | None = None

    def show_game(self, match: Match) -> None:
        self._match = match
        self._text.write(latest_game_text(match))

    def show_score(self) -> None:
        if self._match is not None and self._is_json:
            common.show(json.dumps(self._match.to_dict()) + "\n")
        elif self._match is not None:
            self._text.write("\n" + score_text(self._match))

    def exit_code(self) -> int:
        assert self._match is not None
        statuses = {game.verdict.status for game in self._match.games}
        if Status.ILLEGAL in statuses:
            return ILLEGAL
        return UNJUDGED if statuses - {Status.LEGAL} or self._match.unfinished else 0


def _parse_params(written: list[str] | None) -> dict[str, str]:
    params = {}
    for item in written or ():
        name, equals, value = item.partition("=")
        if not (name and equals):
            raise RefereeError(f"a parameter is written NAME=VALUE, not {item!r}")
        params[name] = value
    return params


@contextmanager
def _treat_signals_as_ctrl_c() -> Iterator[None]:
    """Makes `kill` and a closed terminal act as Ctrl-C does, so that the engines are ended too."""
    # A signal that is ignored, as SIGHUP is under nohup, stays ignored.
    fatal = [
        number
        for number in signal.valid_signals()
        if getattr(number, "name", "") in ("SIGTERM", "SIGHUP", "SIGQUIT")
        and signal.getsignal(number) is signal.SIG_DFL
    ]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
