"""Builds an offline page. Games are embedded as JSON, which the script shows only as text."""

import base64
import hashlib
import html
import json
import re
from functools import cache
from pathlib import Path

from referee.judging.judgement import Judgement
from referee.model.kinds import Severity, Status
from referee.model.language import ENGLISH, current_language, load_catalogue, load_translations
from referee.model.messages import Message, shown
from referee.model.verdict import Verdict
from referee.notation.files.records import Record
from referee.report.html.positions import View
from referee.report.html.rule_names import RULE_NAMES
from referee.report.html.views import game_view

# These counts are enough to meet every plural form of every language here.
_SAMPLE_COUNTS = range(1, 30)
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const|class) (\w+))", re.MULTILINE)
TEMPLATES = Path(__file__).parent.with_name("templates")
# A board costs some kilobytes, so in a big file only the problems and the first games get one.
LEGAL_BOARDS = 1000
_STYLE_SHEETS = ("page.css", "board.css", "print.css")


@cache
def catalogue_element(language: str) -> str:
    """Returns the scripts' translations as a JSON element for words.js, or "" for English."""
    if language == ENGLISH:
        return ""
    from babel import Locale

    form_of, messages = Locale(language).plural_form, dict[str, object]()
    for message in load_catalogue(language):
        if not any(file.endswith(".js") for file, _ in message.locations):
            continue
        if isinstance(message.id, str):
            messages[message.id] = load_translations(language).gettext(message.id)
        else:
            one, many = message.id
            messages[one] = {
                form_of(n): load_translations(language).ngettext(one, many, n)
                for n in _SAMPLE_COUNTS
            }
    data = json.dumps({"language": language, "messages": messages}).replace("<", "\\u003c")
    return f'<script type="application/json" id="catalogue">{data}</script>\n'


def _rule_names_element() -> str:
    names = {rule: shown(name) for rule, name in RULE_NAMES.items()}
    return f'<script type="application/json" id="rule-names">{json.dumps(names)}</script>\n'


@cache
def bundle_scripts(main: Path) -> str:
    """Joins an ES module and all that it imports into one script.

    Each module follows those it imports, in a scope of its own. Its exports are shared.
    """
    modules: dict[Path, str] = {}

    def visit(path: Path) -> None:
        if path in modules:
            return
        source = path.read_text("utf-8")
        for imported in _IMPORT.findall(source):
            visit((path.parent / imported).resolve())
        modules[path] = _wrap_in_scope(source)

    visit(main.resolve())
    return '"use strict";\n' + "".join(modules.values())


def _wrap_in_scope(source: str) -> str:
    """Returns a module's source in a scope of its own, which hands out only its exports."""
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub("", source))
    return f"const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();\n"


def page_opening(title: str, script: str, may_fetch: bool = False, style: str = "") -> str:
    """Returns a page up to the start of its body. `style` is added to the usual style sheets.

    The page may run only `script`, which must also be passed to `page_closing`.
    """
    style = "".join((TEMPLATES / name).read_text("utf-8") for name in _STYLE_SHEETS) + style
    policy = f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}"
    policy += "; img-src data:; base-uri 'none'; form-action 'none'"
    if may_fetch:
        policy += "; connect-src 'self'"
    return (
        f'<!doctype html>\n<html lang="{current_language()}">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n<title>{html.escape(title)}</title>\n'
        f"<style>{style}</style>\n</head>\n<body>\n{catalogue_element(current_language())}"
        f"{_rule_names_element()}"
    )


def page_closing(script: str) -> str:
    return f"<script>{script}</script>\n</body>\n</html>\n"


def _report_script() -> str:
    return bundle_scripts(TEMPLATES / "report.js")


def report_opening(as_text: str = "") -> str:
    """Returns a report up to its first game. A browser without JavaScript shows `as_text`."""
    as_text = as_text or shown(Message("This report needs JavaScript."))
    fallback = f"<noscript><pre>{html.escape(as_text)}</pre></noscript>\n"
    return page_opening("Referee", _report_script()) + fallback + '<main id="report"></main>\n'


def report_closing() -> str:
    return page_closing(_report_script())


def view_element(view: View) -> str:
    """Returns the element that embeds one game's view in a report."""
    data = json.dumps(view, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="game">{data}</script>\n'


def game_element(verdict: Verdict, record: Record, judgement: Judgement | None) -> str:
    """Returns the element for one game. A legal game late in a big file has no board."""
    has_warning = any(finding.severity is Severity.WARNING for finding in verdict.findings)
    left_out = None
    if verdict.status is Status.LEGAL and not has_warning and verdict.index > LEGAL_BOARDS:
        left_out = Message(
            "There is no board: to keep the report small, a legal game without warnings has one "
            "only among the first {most:,} of its file. To see it, run: {command}",
            most=LEGAL_BOARDS,
            command=f"referee adjudicate FILE --index {verdict.index} --format html",
        )
    return view_element(game_view(verdict, record, judgement, left_out))


def _digest(source: str) -> str:
    """Returns the hash by which the page's security policy allows this script or style."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
