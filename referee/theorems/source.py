"""Finds the source of an engine's functions. A compiled module has its source beside it."""

import ast
from functools import lru_cache
from pathlib import Path
from typing import Any, Final, NamedTuple

from referee.theorems.values import NotUnderstood

INSTALLED_IN: Final = Path(__file__).parents[2]


class Function(NamedTuple):
    """A function's source, with its module's name and, for a method, its class."""

    tree: ast.FunctionDef
    module: str
    owner: type | None = None

    @property
    def is_property(self) -> bool:
        return [ast.unparse(decorator) for decorator in self.tree.decorator_list] == ["property"]


def read_module(module: str) -> str:
    """Returns the source of a module of the project. Raises `NotUnderstood` if it is missing."""
    # Not by the module's `__file__`, in which mypyc may give a folder that does not exist.
    path = INSTALLED_IN / f"{module.replace('.', '/')}.py"
    try:
        return path.read_text("utf-8")
    except OSError as error:
        raise NotUnderstood(f"cannot read {path}: {error.strerror}") from None


@lru_cache(maxsize=256)
def local_names(tree: ast.FunctionDef) -> set[str]:
    """Returns the names that a function assigns to, which hide those of its module."""
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


class Sources:
    """The definitions in the project's modules. Each module is read when it is first needed."""

    def __init__(self) -> None:
        self._definitions: dict[str, dict[str, ast.FunctionDef]] = {}

    def function(self, function: Any) -> Function:
        """Finds a function of a module. Raises `NotUnderstood` unless it is the project's own."""
        module, name = getattr(function, "__module__", ""), getattr(function, "__qualname__", "")
        tree = self._defined_in(module or "").get(name)
        if tree is None:
            raise NotUnderstood(f"{name or function} is not a function of the engine")
        return Function(tree, module)

    def method(self, classes: tuple[type, ...], name: str) -> Function | None:
        """Finds a method or a property in the first of these classes that defines it."""
        for owner in classes:
            if tree := self._defined_in(owner.__module__).get(f"{owner.__name__}.{name}"):
                return Function(tree, owner.__module__, owner)
        return None

    def _defined_in(self, module: str) -> dict[str, ast.FunctionDef]:
        if module not in self._definitions:
            found = {}
            is_ours = module.startswith("referee.")
            for node in ast.parse(read_module(module)).body if is_ours else ():
                if isinstance(node, ast.FunctionDef):
                    found[node.name] = node
                elif isinstance(node, ast.ClassDef):
                    methods = (part for part in node.body if isinstance(part, ast.FunctionDef))
                    found |= {f"{node.name}.{method.name}": method for method in methods}
            self._definitions[module] = found
        return self._definitions[module]
