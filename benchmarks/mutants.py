"""Draws small bugs at random for mutation.py, with the operators of cosmic-ray."""

import random
from collections import defaultdict
from typing import NamedTuple

import parso
from cosmic_ray.ast import ast_nodes
from cosmic_ray.mutating import mutate_code
from cosmic_ray.operators.operator import Operator
from cosmic_ray.operators.provider import OperatorProvider

PACKAGES = ("notation", "games", "judging", "rulings", "tournaments", "repairs", "log")
# These draw a board, feed `verify` or answer `solve`. They decide no verdict.
NOT_DECIDING = ("scene.py", "samples.py", "solving.py", "odds.py")
# Swapping `is` with `==` changes nothing for an enum, which is what the source compares so.
SAME_MEANING = ("_Eq_Is", "_Is_Eq", "_NotEq_IsNot", "_IsNot_NotEq")


class Mutant(NamedTuple):
    """One changed line of a file, with the file's whole new source."""

    path: str
    line: int
    source: str


class DropCall(Operator):
    """Drops a statement that is only a call, which none of cosmic-ray's operators does."""

    def mutation_positions(self, node):
        if node.type == "simple_stmt" and node.children[0].type == "atom_expr":
            yield node.start_pos, node.end_pos

    def mutate(self, node, index):
        node.children[0] = parso.parse(f"{node.get_first_leaf().prefix}pass")
        return node

    @classmethod
    def examples(cls):
        return ()


def _operators():
    provider = OperatorProvider()
    kinds = [provider[name] for name in provider if not name.endswith(SAME_MEANING)]
    return [kind() for kind in (*kinds, DropCall) if not kind.arguments()]


def source_paths(root):
    files = (file for name in PACKAGES for file in (root / "referee" / name).rglob("*.py"))
    return sorted(str(file.relative_to(root)) for file in files if file.name not in NOT_DECIDING)


def draw_mutants(root, seed):
    """Yields mutants, each of another line. Every line that has a mutant is equally likely.

    In the line, each place is equally likely, and then each change of that place.
    """
    chance, operators = random.Random(seed), _operators()
    sources = {path: (root / path).read_text("utf-8") for path in source_paths(root)}
    lines = [(path, n + 1) for path, source in sources.items() for n in range(source.count("\n"))]
    chance.shuffle(lines)
    trees = {}
    for path, line in lines:
        if path not in trees:
            trees[path] = list(ast_nodes(parso.parse(sources[path])))
        changes = _changes_by_column(trees[path], line, operators)
        if not changes:
            continue
        operator, node, index = chance.choice(changes[chance.choice(sorted(changes))])
        earlier = trees[path][: next(n for n, other in enumerate(trees[path]) if other is node)]
        index += sum(len(list(operator.mutation_positions(other))) for other in earlier)
        source = mutate_code(sources[path], operator, index)
        if _compiles(source):
            yield Mutant(path, line, source)


def _changes_by_column(nodes, line, operators):
    changes = defaultdict(list)
    for node in nodes:
        if node.start_pos[0] <= line <= node.end_pos[0] and not _is_in_annotation(node):
            for operator in operators:
                for index, (start, _) in enumerate(operator.mutation_positions(node)):
                    if start[0] == line:
                        changes[start[1]].append((operator, node, index))
    return changes


def _is_in_annotation(node):
    while parent := node.parent:
        is_type = parent.type in ("tfpdef", "annassign") and node.get_previous_sibling() == ":"
        if is_type or (parent.type == "funcdef" and node is parent.annotation):
            return True
        node = parent
    return False


def _compiles(source):
    try:
        compile(source, "mutant", "exec")
    except SyntaxError:
        return False
    return True
