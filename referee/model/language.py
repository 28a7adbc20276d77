"""The reader's language, and its gettext catalogue. English needs none, and loads nothing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from gettext import NullTranslations

    from babel.messages import Catalog

ENGLISH: Final = "en"
# Each language's name for itself, and its thousands separator.
LANGUAGES: Final = {"en": "English", "fr": "Français", "nl": "Nederlands", "ru": "Русский"}
THOUSANDS: Final = {"en": ",", "fr": "\u202f", "nl": ".", "ru": "\u00a0"}
CATALOGUES: Final = Path(__file__).parent.parent / "locale"

_language: ContextVar[str] = ContextVar("language", default=ENGLISH)


def current_language() -> str:
    return _language.get()


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """Makes this the reader's language for the block."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def language_of(name: str) -> str | None:
    """Returns the language for a name such as `fr`, `FR`, `fr-BE` or `fr_FR.UTF-8`, or None."""
    code = re.split(r"[-_.@]", name.strip().lower())[0]
    return code if code in LANGUAGES else None


def preferred_language(accept_language: str) -> str:
    """Returns the first known language of an Accept-Language header, or else English."""
    found = (language_of(item.partition(";")[0]) for item in accept_language.split(","))
    return next(filter(None, found), ENGLISH)


@cache
def load_catalogue(language: str) -> "Catalog":
    from babel.messages.pofile import read_po

    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return read_po(file, locale=language)


@cache
def load_translations(language: str) -> "NullTranslations":
    """Returns the catalogue, compiled in memory so that a clone needs no build step."""
    from gettext import GNUTranslations
    from io import BytesIO

    from babel.messages.mofile import write_mo

    compiled = BytesIO()
    write_mo(compiled, load_catalogue(language))
    compiled.seek(0)
    return GNUTranslations(compiled)
