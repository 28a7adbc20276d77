"""What the commands share: the input, the log, errors and exit codes."""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, cast

import typer

from referee.batch.workers import WorkerError
from referee.commands import flags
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
from referee.log.database import Log, default_path, named_path
from referee.model.errors import LogError, RefereeError, Unreadable
from referee.model.inputs import noting_inputs
from referee.model.kinds import Severity, Status
from referee.model.language import in_language
from referee.model.messages import Plural, and_list
from referee.notation.files.sources import Inputs
from referee.report.output import Sink
from referee.report.terminal import escape_controls
from referee.rules.book import parse_options

if TYPE_CHECKING:
    from referee.log.queries import Queries

Arguments = ParamSpec("Arguments")


def say(message: object) -> None:
    """Prints a line on standard error, after `referee:`."""
    with suppress(OSError):
        print(f"referee: {escape_controls(message)}", file=sys.stderr, flush=True)


def command(run: Callable[Arguments, int | None]) -> Callable[Arguments, None]:
    """Wraps a command: adds `--lang`, and turns its result or error into an exit code."""

    @functools.wraps(run)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        lang = cast(str | None, kwargs.pop("lang", None))
        try:
            if "db" in kwargs:
                kwargs["db"] = _require_one_log(cast(list[Path], kwargs["db"] or []))
            with in_language(chosen_language(lang)), noting_inputs():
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
    if "db" in guarded.__annotations__:
        _accept_every_db(guarded)
    return guarded


def _accept_every_db(wrapper: Callable[..., None]) -> None:
    """Makes typer pass on each `--db` that is given."""
    signature = inspect.signature(wrapper)
    parameters = dict(signature.parameters)
    parameters["db"] = parameters["db"].replace(annotation=flags.EveryDb)
    wrapper.__dict__["__signature__"] = signature.replace(parameters=list(parameters.values()))
    wrapper.__annotations__["db"] = flags.EveryDb


def _require_one_log(named: Iterable[Path | None]) -> Path | None:
    """Returns the log that `--db` names. Raises `RefereeError` for two different ones."""
    paths = list(filter(None, named))
    if len(set(map(os.path.abspath, paths))) > 1:
        raise RefereeError(
            f"--db names one log, not {and_list(map(str, paths))}; "
            "`referee log merge` brings the rulings of one into another"
        )
    return paths[0] if paths else None


def parse_option_flags(options: list[str] | None) -> dict[str, str]:
    return parse_options(",".join(options or ()))


def show(text: str) -> None:
    """Writes text to standard output."""
    Sink(sys.stdout, "standard output").write(text)


def log_path(db: Path | None, no_log: bool = False) -> Path | None:
    return None if no_log else named_path(db) or default_path()


def choose_log(context: typer.Context, db: Path | None) -> Path:
    """Returns the log that `--db` names, before or after the subcommand of `referee log`."""
    return named_path(_require_one_log([*(context.obj or ()), db])) or default_path()


@contextmanager
def open_queries(
    context: typer.Context, db: Path | None, changes: bool = False
) -> Iterator["Queries"]:
    """Opens the chosen log, which must exist. It is opened read-only unless `changes` is true."""
    from referee.log.queries import Queries

    with Log(choose_log(context, db), create=False, changes=changes) as log:
        yield Queries(log)


def report_log_error(error: LogError | None, db: Path | None) -> bool:
    """Reports a log's failure, and returns whether that is a usage error.

    A failure of the default log is only a warning.
    """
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
    """Returns the inputs, and reports each missing path. Raises `RefereeError` if all are."""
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
