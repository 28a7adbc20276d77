"""Joins a page's JavaScript modules into one inline script, since `file://` cannot import."""

import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const|class) (\w+))", re.MULTILINE)


@cache
def bundle(entry: Path) -> str:
    """Each module follows those it imports, in a scope of its own. Its exports are shared."""
    modules: dict[Path, str] = {}

    def visit(path: Path) -> None:
        if path in modules:
            return
        source = path.read_text("utf-8")
        for imported in _IMPORT.findall(source):
            visit((path.parent / imported).resolve())
        modules[path] = _scoped(source)

    visit(entry.resolve())
    return '"use strict";\n' + "".join(modules.values())


def _scoped(source: str) -> str:
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub("", source))
    return f"const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();\n"
