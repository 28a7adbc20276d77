"""What the commands share: options, the output, errors and exit codes."""

import functools
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, ParamSpec, cast

import typer

from referee.batch.workers import WorkerError
from referee.commands.exit_codes import (
    CLOSED_PIPE,
    ILLEGAL,
    INTERNAL_ERROR,
    INTERRUPTED,
    UNJUDGED,
    USAGE_ERROR,
)
from referee.commands.language import add_language_option, chosen_language
from referee.judging.judgement import Tally
from referee.log.database import default_path, named_path
from referee.model.errors import LogError, RefereeError, Unreadable
from referee.model.kinds import Severity, Status
from referee.model.language import in_language
from referee.model.messages import Plural, and_list
from referee.notation.files.sources import Inputs
from referee.report.output import Sink
from referee.report.terminal import safe
from referee.rules.book import parse_options

Arguments = ParamSpec("Arguments")

Paths = Annotated[
    list[str], typer.Argument(help="Files, folders, .zip or .gz archives, or - for standard input.")
]
File = Annotated[str, typer.Argument(help="The file that holds the game, or - for standard input.")]
Index = Annotated[int | None, typer.Option(min=1, help="Which game of the file, counted from 1.")]
Game = Annotated[
    str | None,
    typer.Option(
        metavar="ID", help="The game, whatever the tags say: an id, or a .toml rule book."
    ),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="A rule option, whatever the tags say."),
]
Encoding = Annotated[str | None, typer.Option(help="The text encoding, instead of detecting it.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]
Db = Annotated[
    Path | None,
    typer.Option(help="The verdict log. Default: REFEREE_DB, else one in your data folder."),
]
NoLog = Annotated[bool, typer.Option("--no-log", help="Do not log the verdicts.")]
# So that a script can pass the same flag to every command.
NeverLogs = Annotated[
    bool, typer.Option("--no-log", help="Has no effect: this command never logs.")
]
Prove = Annotated[
    Literal["violations", "all", "none"],
    typer.Option(help="What Z3 checks: each violation, every ply, or nothing."),
]
ProofTimeout = Annotated[float, typer.Option(metavar="SECONDS", help="Z3's time for one proof.")]
Strict = Annotated[bool, typer.Option("--strict", help="A warning gives exit code 1.")]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="RULE", help="Leave out the warning or note with this id."),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, help="Processes. Default: all cores, for large input."),
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Judge on this Dask scheduler's workers.")
]
TextOrJson = Annotated[Literal["text", "jsonl"], typer.Option(help="The output format.")]


def say(message: object) -> None:
    with suppress(OSError):
        print(f"referee: {safe(message)}", file=sys.stderr, flush=True)


def command(run: Callable[Arguments, int | None]) -> Callable[Arguments, None]:
    """Turns what a command returns or raises into one line and an exit code, and adds --lang."""

    @functools.wraps(run)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        lang = cast(str | None, kwargs.pop("lang", None))
        try:
            with in_language(chosen_language(lang)):
                code = run(*args, **kwargs) or 0
        except (RefereeError, Unreadable) as error:
            say(error)
            code = USAGE_ERROR
        except WorkerError as error:
            say(f"{error}; --resume goes on from there")
            code = INTERNAL_ERROR
        except BrokenPipeError:
            code = CLOSED_PIPE
        except KeyboardInterrupt:
            code = INTERRUPTED
        try:
            sys.stdout.flush()
        except OSError:
            # Otherwise Python tries again as it exits, and complains.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(code)

    add_language_option(guarded, run)
    return guarded


def option_table(options: list[str] | None) -> dict[str, str]:
    return parse_options(",".join(options or ()))


def show(text: str) -> None:
    Sink(sys.stdout, "standard output").write(text)


def log_path(db: Path | None, no_log: bool = False) -> Path | None:
    return None if no_log else named_path(db) or default_path()


def report_log_error(error: LogError | None, db: Path | None) -> bool:
    """True if it is a usage error. A failure of the default log is only a warning."""
    if error is None:
        return False
    is_named = named_path(db) is not None
    say(error if is_named else f"warning: {error}; the verdicts are not all logged")
    return is_named


def exit_code(tally: Tally, strict: bool = False, has_usage_error: bool = False) -> int:
    if tally.findings[Severity.ERROR, "internal-error"]:
        return INTERNAL_ERROR
    is_warned = strict and any(severity == Severity.WARNING for severity, _ in +tally.findings)
    if has_usage_error:
        return USAGE_ERROR
    if tally.statuses[Status.ILLEGAL] or is_warned:
        return ILLEGAL
    return UNJUDGED if tally.statuses[Status.UNREADABLE] or tally.statuses[Status.UNDECIDED] else 0


def find_inputs(paths: list[str]) -> Inputs:
    """Reports each path that is missing. Raises `RefereeError` if all are."""
    inputs = Inputs(paths)
    for error in inputs.missing[: None if inputs.files else -1]:
        say(error)
    if not inputs.files:
        raise inputs.missing[-1]
    return inputs


def report_skipped(inputs: Inputs) -> None:
    if skipped := inputs.skipped:
        files = Plural("{count} file", "{count} files", len(skipped))
        names = skipped if len(skipped) <= 4 else [*skipped[:3], f"{len(skipped) - 3:,} others"]
        say(f"passed over {files} with no sign of a transcript: {and_list(names)}")
