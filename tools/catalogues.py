"""Brings the catalogues in referee/locale/ up to date with the source, and lists what they lack."""

import sys
import tomllib
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from string import Formatter

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from referee.model.language import CATALOGUES, ENGLISH, LANGUAGES

ROOT = Path(__file__).resolve().parent.parent
KEYWORDS = {
    "python": {"Message": None, "Plural": (1, 2)},
    "javascript": {"t": None, "plural": (1, 2)},
}
HEADER = """\
# Referee in {name}. The translations are model-written, and no federation has reviewed them.
# A rule book's own text, from a .toml file, is no template: its braces are plain."""


def extracted():
    """Every message of the Python, the pages' JavaScript and the shipped rule books."""
    template = Catalog()
    for method, pattern in (("python", "*.py"), ("javascript", "*.js")):
        for path in sorted((ROOT / "referee").rglob(pattern)):
            options = {"template_string": True, "parse_template_string": True}
            with redirect_stderr(StringIO()):  # Babel warns of every f-string among the arguments.
                found = extract_from_file(method, path, KEYWORDS[method], (), options)
            for _, message, _, _ in found:
                template.add(message, locations=[(path.relative_to(ROOT).as_posix(), None)])
    for path in sorted((ROOT / "specs").rglob("*.toml")):
        if path.parent.name != "examples":
            for text in cited(tomllib.loads(path.read_text("utf-8"))):
                template.add(text, locations=[(path.relative_to(ROOT).as_posix(), None)])
    return template


def cited(table):
    for key, value in table.items():
        if key == "articles":
            yield from value.values()
        elif isinstance(value, dict):
            yield from cited(value)
        elif key in ("name", "statement", "source"):
            yield value


def read(language):
    path = CATALOGUES / f"{language}.po"
    if not path.exists():
        return Catalog(locale=language)
    with path.open("rb") as file:
        return read_po(file, locale=language)


def write(catalogue):
    catalogue.header_comment = HEADER.format(name=catalogue.locale.english_name)
    catalogue.project, catalogue.version, catalogue.fuzzy = "referee", "", False
    catalogue.last_translator = catalogue.language_team = catalogue.msgid_bugs_address = "none"
    catalogue.revision_date = catalogue.creation_date
    with (CATALOGUES / f"{catalogue.locale}.po").open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def placeholders(template):
    """Each one with its conversion and format, so that a translation cannot change those."""
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


def problems(catalogue, template):
    for wanted in filter(lambda message: message.id, template):
        found = catalogue.get(wanted.id)
        english = wanted.id[-1] if wanted.pluralizable else wanted.id
        strings = () if found is None else found.string if found.pluralizable else (found.string,)
        forms = catalogue.num_plurals if wanted.pluralizable else 1
        if len(strings) != forms or not all(strings) or found.fuzzy:
            yield f"not translated: {english!r}"
        elif not all(file.endswith(".toml") for file, _ in wanted.locations):
            try:
                differs = any(placeholders(text) != placeholders(english) for text in strings)
            except ValueError:
                differs = True
            if differs:
                yield f"the placeholders differ: {english!r}"
        if found is not None and is_for_pages(found) != is_for_pages(wanted):
            yield f"its places are out of date: {english!r}"
    yield from (f"no longer used: {m.id!r}" for m in catalogue if m.id and m.id not in template)


def is_for_pages(message):
    return any(file.endswith(".js") for file, _ in message.locations)


def main():
    template, count = extracted(), 0
    for language in LANGUAGES:
        if language != ENGLISH:
            catalogue = read(language)
            catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
            write(catalogue)
            for problem in problems(read(language), template):
                print(f"{language}: {problem}")
                count += 1
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
