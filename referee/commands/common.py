"""What the commands share: options, the output, errors and exit codes."""

import functools
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Annotated, Any, Literal, ParamSpec, cast

import typer

from referee.batch.chunks import pick_game
from referee.batch.sources import Inputs
from referee.batch.workers import WorkerError
from referee.commands import (
    CLOSED_PIPE,
    ILLEGAL,
    INTERNAL_ERROR,
    INTERRUPTED,
    UNJUDGED,
    USAGE_ERROR,
)
from referee.commands.language import add_language_option, chosen_language
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.judging.tally import Tally
from referee.log.database import default_path, named_path
from referee.model.errors import LogError, RefereeError, Unreadable
from referee.model.kinds import Severity, Status
from referee.model.language import in_language
from referee.notation.transcript import Transcript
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


class Sink:
    """Standard output or a file. A failure to write names it."""

    def __init__(self, stream: IO[Any], name: str) -> None:
        self.stream = stream
        self.name = name
        wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.colour = wants_colour and stream.isatty()

    def write(self, data: str | bytes) -> None:
        try:
            self.stream.write(data)
            self.stream.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise RefereeError(f"cannot write to {self.name}: {error.strerror}") from None


@contextmanager
def output_to(path: Path | None, is_data: bool = False, is_binary: bool = False) -> Iterator[Sink]:
    """Data formats are UTF-8 whatever the locale, and their line ends are left as they are."""
    if path is None or str(path) == "-":
        if is_data and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        yield Sink(sys.stdout.buffer if is_binary else sys.stdout, "standard output")
        return
    try:
        stream = path.open("wb") if is_binary else path.open("w", encoding="utf-8", newline="")
    except OSError as error:
        raise RefereeError(f"cannot write to {path}: {error.strerror}") from None
    try:
        yield Sink(stream, str(path))
    finally:
        with suppress(OSError):  # Every write was flushed, so it has been reported.
            stream.close()


def show(text: str) -> None:
    Sink(sys.stdout, "standard output").write(text)


def protect(inputs: Inputs, *targets: Path | None) -> None:
    """Refuses to write over an input, or to write two things to one file."""
    seen: set[str] = set()
    for target in filter(None, targets):
        if inputs.holds(target):
            raise RefereeError(f"{target} is an input, and is never overwritten")
        real = os.path.normcase(os.path.realpath(target))
        if real in seen and not _is_device(target):
            raise RefereeError(f"{target} is named for two different outputs")
        seen.add(real)


def _is_device(path: Path) -> bool:
    is_null = str(path).lower() == os.devnull.lower()
    return is_null or path.is_char_device() or os.path.abspath(path).startswith("/dev/")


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


def one_game(inputs: Inputs, index: int | None, settings: Settings) -> Judgement:
    if inputs.missing:
        raise inputs.missing[0]
    with closing(inputs.sources()) as sources:
        origin, record = pick_game(sources, index, settings.encoding, inputs.paths[0], "--index")
    transcript = Transcript(record, annotated=True)
    return judge(transcript, settings, Prefix(origin.prefix), origin.label, history=True)
