"""`--lang`, which every command takes."""

import inspect
import os
from collections.abc import Callable
from typing import Annotated, Any

import typer

from referee.model.errors import RefereeError
from referee.model.language import ENGLISH, LANGUAGES, language_of
from referee.model.messages import or_list

Lang = Annotated[
    str | None,
    typer.Option(
        metavar="|".join(LANGUAGES), help="The output's language. Default: REFEREE_LANG, else en."
    ),
]


def chosen_language(flag: str | None) -> str:
    """Returns the language that the user asked for, or English.

    The system's locale plays no part, so that a script's output is the same everywhere.
    """
    name = flag or os.environ.get("REFEREE_LANG") or ENGLISH
    language = language_of(name)
    if language is None:
        raise RefereeError(
            f"{'--lang' if flag else 'REFEREE_LANG'} is {or_list(LANGUAGES)}, not {name!r}"
        )
    return language


def add_language_option(wrapper: Callable[..., Any], command: Callable[..., Any]) -> None:
    """Adds `--lang` to the parameters that typer sees for a command."""
    signature = inspect.signature(command, eval_str=True)
    lang = inspect.Parameter("lang", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Lang)
    parameters = [*signature.parameters.values(), lang]
    wrapper.__dict__["__signature__"] = signature.replace(parameters=parameters)
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
