"""Runs the source of an engine's functions on symbolic values, and so on all positions at once.

At a test that depends on the position it follows both branches, and merges their values where they
meet again. It knows only the part of Python that the engines' inner loops use. Anything else raises
`NotUnderstood`, if some position might reach it.
"""

import ast
import builtins
import operator
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import reduce
from itertools import takewhile
from typing import Any, Final, NamedTuple

from referee.model.deadline import check_time
from referee.theorems.circuit import FALSE, TRUE
from referee.theorems.source import Function, Sources, local_names
from referee.theorems.values import (
    UNTRACKED,
    Algebra,
    Bits,
    NotUnderstood,
    Operator,
    Symbolic,
    build_boolean,
    build_integer,
    is_boolean,
)

_OPERATORS: Final[Mapping[type, Operator]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: operator.mod,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_MOST_TURNS: Final = 300


class Instance(Symbolic):
    """An object that the interpreted code has made. Each `RunState` keeps its attributes."""

    def __init__(self, kind: type) -> None:
        self.kind = kind


class Method(NamedTuple):
    function: Function
    receiver: Any


class Call(NamedTuple):
    """A call in progress, with its arguments by name."""

    function: Function
    arguments: Mapping[str, Any]


class RunState:
    """The state of the run in the positions where all the wires of `conditions` are true."""

    def __init__(
        self,
        conditions: tuple[int, ...],
        variables: dict[str, Any],
        attributes: dict[tuple[Instance, str], Any],
    ) -> None:
        self.conditions = conditions
        self.variables = variables
        self.attributes = attributes

    def given(self, wire: int) -> "RunState":
        return RunState((*self.conditions, wire), self.variables.copy(), self.attributes.copy())

    def split(self, wire: int) -> "tuple[RunState | None, RunState | None]":
        """Returns the branches where a wire is true and false. None stands for no position."""
        if wire in (TRUE, FALSE):
            return (self, None) if wire == TRUE else (None, self)
        return self.given(wire), self.given(wire ^ 1)


# The branches that have left a block early, under the type of the statement that they left by.
Exits = dict[type, RunState | None]


class Interpreter:
    """One run of some of an engine's code.

    The run does not follow the functions and attributes that are named in `untracked`, nor a call
    that `is_too_deep` for the stack that it tops. Afterwards, `goes_too_deep` is the wire for the
    positions that make such a call, and `raises` for those that raise an exception. The results
    hold in all other positions.
    """

    def __init__(
        self,
        algebra: Algebra,
        untracked: Collection[str] = (),
        is_too_deep: Callable[[Sequence[Call]], bool] = lambda _: False,
    ) -> None:
        self.raises = self.goes_too_deep = FALSE
        self._algebra = algebra
        self._untracked = untracked
        self._is_too_deep = is_too_deep
        self._sources = Sources()
        self._stack: list[Call] = []
        self._root = RunState((), {}, {})

    def call(self, function: Any, *arguments: Any) -> Any:
        """Runs a function, a class or a method that `attribute` gave, and returns its result."""
        return self._call(self._root, function, arguments)

    def attribute(self, owner: Any, name: str) -> Any:
        """Reads an attribute as the calls so far have left it, or finds a method."""
        return self._attribute(self._root, owner, name)

    def _call(self, branch: RunState, callee: Any, arguments: Sequence[Any]) -> Any:
        if callee in (len, range):
            return callee(*arguments)
        if isinstance(callee, Method):
            return self._run(branch, callee.function, [callee.receiver, *arguments])
        if isinstance(callee, type):
            made = Instance(callee)
            self._call(branch, self._attribute(branch, made, "__init__"), arguments)
            return made
        return self._run(branch, self._sources.function(callee), arguments)

    def _run(self, branch: RunState, function: Function, arguments: Sequence[Any]) -> Any:
        """Runs a function's body, once for each value of any symbolic Boolean argument."""
        place = next((at for at, value in enumerate(arguments) if is_boolean(value)), None)
        if place is not None:
            before, after = arguments[:place], arguments[place + 1 :]
            return self._choose(
                branch,
                self._algebra.truth(arguments[place]),
                lambda inner: self._run(inner, function, [*before, True, *after]),
                lambda inner: self._run(inner, function, [*before, False, *after]),
            )
        call = Call(function, self._bind(branch, function, arguments))
        if self._is_too_deep([*self._stack, call]):
            reached = self._algebra.every(branch.conditions)
            self.goes_too_deep = self._algebra.either(self.goes_too_deep, reached)
            return UNTRACKED
        self._stack.append(call)
        exits: Exits = {}
        inner = RunState(branch.conditions, {**call.arguments, "return": None}, branch.attributes)
        ended = self._join(self._run_block(inner, function.tree.body, exits), exits.get(ast.Return))
        self._stack.pop()
        if ended is None:
            return UNTRACKED
        branch.attributes = ended.attributes
        return ended.variables["return"]

    def _bind(
        self, branch: RunState, function: Function, arguments: Sequence[Any]
    ) -> dict[str, Any]:
        """Names the arguments of a call, and adds the defaults."""
        tree, signature = function.tree, function.tree.args
        missing = len(signature.args) - len(arguments)
        is_wrapped = tree.decorator_list and not function.is_property
        has_others = signature.posonlyargs or signature.kwonlyargs or signature.vararg
        if (
            is_wrapped
            or has_others
            or signature.kwarg
            or not 0 <= missing <= len(signature.defaults)
        ):
            raise NotUnderstood(f"the call of {tree.name} is not a plain one")
        self._stack.append(Call(function, {}))
        defaults = signature.defaults[len(signature.defaults) - missing :]
        values = [*arguments, *(self._evaluate(RunState((), {}, {}), node) for node in defaults)]
        self._stack.pop()
        return {part.arg: value for part, value in zip(signature.args, values, strict=True)}

    def _run_block(
        self, branch: RunState | None, body: list[ast.stmt], exits: Exits
    ) -> RunState | None:
        """Runs statements, and returns the branch that comes to their end, if any does."""
        for statement in body:
            if branch is None:
                break
            module = self._stack[-1].function.module
            try:
                branch = self._execute(branch, statement, exits)
            except (NotUnderstood, TypeError, AttributeError, ValueError) as error:
                if isinstance(error, NotUnderstood) and error.__cause__:
                    raise  # It has its place already.
                raise NotUnderstood(f"{module}, line {statement.lineno}: {error}") from error
        return branch

    def _execute(self, branch: RunState, statement: ast.stmt, exits: Exits) -> RunState | None:
        match statement:
            case ast.AnnAssign(value=None):
                pass
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(branch, target, self._evaluate(branch, value))
            case ast.AugAssign(target, sign, value):
                old = self._evaluate(branch, target)
                if not isinstance(old, int | Symbolic):
                    raise NotUnderstood("an object is changed in place")
                new = self._apply(branch, sign, old, self._evaluate(branch, value))
                self._assign(branch, target, new)
            case ast.Expr(value):
                self._evaluate(branch, value)
            case ast.If(test, body, orelse):
                yes, no = branch.split(self._test(branch, test))
                yes = self._run_block(yes, body, exits)
                return self._join(yes, self._run_block(no, orelse, exits))
            case ast.While(orelse=[]) | ast.For(orelse=[]):
                return self._run_loop(branch, statement, exits)
            case ast.Return() | ast.Break() | ast.Continue():
                if isinstance(statement, ast.Return) and statement.value is not None:
                    branch.variables["return"] = self._evaluate(branch, statement.value)
                exits[type(statement)] = self._join(branch, exits.get(type(statement)))
                return None
            case ast.Raise():
                self._note_raise(branch, TRUE)
                return None
            case _:
                raise NotUnderstood(f"`{ast.unparse(statement).splitlines()[0]}` is not known")
        return branch

    def _assign(self, branch: RunState, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                branch.variables[name] = value
            case ast.Tuple(parts):
                for part, item in zip(parts, value, strict=True):
                    self._assign(branch, part, item)
            case ast.Attribute(at, name) if type(owner := self._evaluate(branch, at)) is Instance:
                if name not in self._untracked:
                    branch.attributes[owner, name] = value
            case _:
                raise NotUnderstood(f"`{ast.unparse(target)}` is changed in place")

    def _run_loop(
        self, entry: RunState, loop: ast.While | ast.For, exits: Exits
    ) -> RunState | None:
        inner: Exits = {}
        conditions = entry.conditions

        def turn(branch: RunState | None) -> RunState | None:
            check_time()
            ended = self._run_block(branch, loop.body, inner)
            return self._join(ended, inner.pop(ast.Continue, None))

        branch: RunState | None = entry
        if isinstance(loop, ast.For):
            for item in self._evaluate(entry, loop.iter):
                if branch is not None:
                    self._assign(branch, loop.target, item)
                    branch = turn(branch)
        elif isinstance(loop.test, ast.Name) and isinstance(self._evaluate(entry, loop.test), Bits):
            branch = self._drain(entry, loop.test.id, turn)
        else:
            branch = self._repeat(entry, loop.test, turn)
        branch = self._join(branch, inner.get(ast.Break))
        if ast.Return in inner:
            exits[ast.Return] = self._join(inner[ast.Return], exits.get(ast.Return))
        elif branch is not None:
            branch.conditions = conditions
        return branch

    def _repeat(
        self,
        branch: RunState | None,
        test: ast.expr,
        turn: Callable[[RunState | None], RunState | None],
    ) -> RunState | None:
        """Runs a `while` loop until no position is left in it."""
        ended: list[RunState | None] = []
        while branch is not None:
            if len(ended) > _MOST_TURNS:
                raise NotUnderstood("the loop may never end")
            goes_on, stops = branch.split(self._test(branch, test))
            ended.append(stops)
            branch = turn(goes_on)
        return reduce(self._join, reversed(ended))

    def _drain(
        self, branch: RunState | None, name: str, turn: Callable[[RunState | None], RunState | None]
    ) -> RunState | None:
        """Runs `while mask:` with one turn for each bit. A turn must clear the highest bit."""
        width = sys.maxsize
        while branch is not None:
            *wires, sign = self._algebra.wires_of(branch.variables[name])
            if sign != FALSE or len(wires) >= width:
                raise NotUnderstood("the loop does not clear the highest bit of its mask")
            if not wires:
                break
            width = len(wires)
            is_set, is_clear = branch.split(wires[-1])
            for part, highest in (is_set, TRUE), (is_clear, FALSE):
                if part is not None:
                    part.variables[name] = build_integer([*wires[:-1], highest, FALSE])
            branch = self._join(turn(is_set), is_clear)
        return branch

    def _join(self, first: RunState | None, second: RunState | None) -> RunState | None:
        """Merges two branches that share no position. A name that only one has is dropped."""
        if first is None or second is None:
            return first or second
        algebra, pairs = self._algebra, zip(first.conditions, second.conditions, strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        is_first, is_second = (algebra.every(b.conditions[shared:]) for b in (first, second))

        def merge_values(ours: dict[Any, Any], theirs: dict[Any, Any]) -> dict[Any, Any]:
            names = (name for name in ours if name in theirs)
            return {name: algebra.merge(is_first, ours[name], theirs[name]) for name in names}

        is_either = algebra.either(is_first, is_second)
        return RunState(
            first.conditions[:shared] + (() if is_either == TRUE else (is_either,)),
            merge_values(first.variables, second.variables),
            merge_values(first.attributes, second.attributes),
        )

    def _choose(
        self,
        branch: RunState,
        wire: int,
        then: Callable[[RunState], Any],
        otherwise: Callable[[RunState], Any],
    ) -> Any:
        """Evaluates `then` where a wire is true, and `otherwise` where it is false."""
        yes, no = branch.split(wire)
        if yes is None or no is None:
            return otherwise(branch) if yes is None else then(branch)
        value = self._algebra.merge(wire, then(yes), otherwise(no))
        branch.attributes = (self._join(yes, no) or branch).attributes
        return value

    def _test(self, branch: RunState, node: ast.expr) -> int:
        """Returns the wire for the truth of an expression."""
        if isinstance(node, ast.BoolOp):
            return self._algebra.truth(self._short_circuit(branch, node.op, node.values, True))
        return self._algebra.truth(self._evaluate(branch, node))

    def _short_circuit(
        self, branch: RunState, sign: ast.boolop, operands: list[ast.expr], is_test: bool
    ) -> Any:
        """Evaluates `and` or `or`. If it `is_test`, only the truth of the result is kept."""
        first, *rest = operands
        value = (
            build_boolean(self._test(branch, first)) if is_test else self._evaluate(branch, first)
        )
        if not rest:
            return value
        return self._choose(
            branch,
            self._algebra.truth(value) ^ isinstance(sign, ast.Or),
            lambda inner: self._short_circuit(inner, sign, rest, is_test),
            lambda _: value,
        )

    def _evaluate(self, branch: RunState, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._look_up(branch, name)
            case ast.Attribute(ast.Call(ast.Name("super"), []), name):
                return self._find_inherited(name)
            case ast.Attribute(owner, name):
                return self._attribute(branch, self._evaluate(branch, owner), name)
            case ast.Tuple(items):
                return tuple(self._evaluate(branch, item) for item in items)
            case ast.Subscript(left, right):
                operands = self._evaluate(branch, left), self._evaluate(branch, right)
                return self._operate(branch, operator.getitem, *operands)
            case ast.BinOp(left, sign, right):
                operands = self._evaluate(branch, left), self._evaluate(branch, right)
                return self._apply(branch, sign, *operands)
            case ast.UnaryOp(ast.Not(), operand):
                return build_boolean(self._test(branch, operand) ^ 1)
            case ast.UnaryOp(ast.USub(), operand):
                return self._operate(branch, operator.sub, 0, self._evaluate(branch, operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return self._operate(branch, operator.xor, -1, self._evaluate(branch, operand))
            case ast.BoolOp(joint, values):
                return self._short_circuit(branch, joint, values, False)
            case ast.Compare(left, [ast.Is() | ast.IsNot() as identity], [ast.Constant(None)]):
                is_none = self._algebra.is_none(self._evaluate(branch, left))
                return build_boolean(is_none ^ isinstance(identity, ast.IsNot))
            case ast.Compare(left, signs, rights):
                return self._compare(branch, self._evaluate(branch, left), signs, rights)
            case ast.IfExp(test, then, otherwise):
                return self._choose(
                    branch,
                    self._test(branch, test),
                    lambda inner: self._evaluate(inner, then),
                    lambda inner: self._evaluate(inner, otherwise),
                )
            case ast.Call(ast.Attribute(owner, "bit_length"), []):
                return self._algebra.bit_length(self._evaluate(branch, owner))
            case ast.Call(function, arguments, []):
                callee = self._evaluate(branch, function)
                if callee is not UNTRACKED:
                    values = [self._evaluate(branch, argument) for argument in arguments]
                    return self._call(branch, callee, values)
                # Its arguments are passed over too, which is safe only if they call nothing.
                if not any(isinstance(n, ast.Call) for part in arguments for n in ast.walk(part)):
                    return UNTRACKED
        raise NotUnderstood(f"`{ast.unparse(node)}` is not known")

    def _compare(
        self, branch: RunState, left: Any, signs: list[ast.cmpop], rights: list[ast.expr]
    ) -> Any:
        """Evaluates a comparison, or a chain of them, which stops at the first that fails."""
        right = self._evaluate(branch, rights[0])
        holds = self._apply(branch, signs[0], left, right)
        if len(signs) == 1:
            return holds
        return self._choose(
            branch,
            self._algebra.truth(holds),
            lambda inner: self._compare(inner, right, signs[1:], rights[1:]),
            lambda _: False,
        )

    def _look_up(self, branch: RunState, name: str) -> Any:
        if name in branch.variables:
            return branch.variables[name]
        if name in self._untracked:
            return UNTRACKED
        function = self._stack[-1].function
        if name in local_names(function.tree):
            raise NotUnderstood(f"`{name}` may have no value")
        module = sys.modules[function.module]
        return getattr(module if hasattr(module, name) else builtins, name)

    def _attribute(self, branch: RunState, owner: Any, name: str) -> Any:
        if owner is UNTRACKED or name in self._untracked:
            return UNTRACKED
        is_made = isinstance(owner, Instance)
        if is_made and (owner, name) in branch.attributes:
            return branch.attributes[owner, name]
        method = self._sources.method((owner.kind if is_made else type(owner)).__mro__, name)
        if method is not None:
            return (
                self._run(branch, method, [owner]) if method.is_property else Method(method, owner)
            )
        if isinstance(owner, Symbolic):
            raise NotUnderstood(f"the attribute `{name}` may have no value")
        return getattr(owner, name)

    def _find_inherited(self, name: str) -> Method:
        """Finds the method that `super().NAME` means."""
        call = self._stack[-1]
        receiver = call.arguments["self"]
        classes = receiver.kind.__mro__
        method = self._sources.method(classes[classes.index(call.function.owner) + 1 :], name)
        if method is None:
            raise NotUnderstood(f"`super().{name}` is not a method of the engine")
        return Method(method, receiver)

    def _apply(self, branch: RunState, sign: ast.AST, left: Any, right: Any) -> Any:
        if type(sign) not in _OPERATORS:
            raise NotUnderstood(f"the operator {type(sign).__name__} is not known")
        return self._operate(branch, _OPERATORS[type(sign)], left, right)

    def _operate(self, branch: RunState, operation: Operator, left: Any, right: Any) -> Any:
        result, raises = self._algebra.apply(operation, left, right)
        if raises != FALSE:
            self._note_raise(branch, raises)
        return result

    def _note_raise(self, branch: RunState, wire: int) -> None:
        reached = self._algebra.every((*branch.conditions, wire))
        self.raises = self._algebra.either(self.raises, reached)
