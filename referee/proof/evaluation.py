"""Z3 on a formula whose variables all have values: its rewriter decides that with no search.

This calls Z3's C functions, since its Python objects would cost more than the work itself.
"""

import threading
from collections.abc import Sequence
from typing import Any

from referee.proof.smt import BOOL, Facts, Theory

_KEPT = 64
_local = threading.local()


class Evaluator:
    """Some terms of one theory, each given with its sort. It may not leave its thread."""

    def __init__(self, theory: Theory, terms: Sequence[tuple[str, str]]) -> None:
        import z3

        if not hasattr(_local, "context"):
            _local.context = z3.Context()
        self._z3, self._context = z3, _local.context
        self._is_boolean = [sort == BOOL for _, sort in terms]
        inputs = [(name, theory.sorts[name]) for name in theory.inputs]
        lines = [
            *map(str, theory.shared),
            *(f"(declare-const {name} {sort})" for name, sort in inputs),
            *map(str, theory.definitions),
            _row("the-inputs", inputs),
            _row("the-terms", terms),
        ]
        declared, self._row = z3.parse_smt2_string("\n".join(lines), ctx=self._context)
        self._inputs = {
            name: (constant.decl(), constant.sort(), sort == BOOL)
            for (name, sort), constant in zip(inputs, declared.children(), strict=True)
        }
        self._truths = z3.BoolVal(False, self._context), z3.BoolVal(True, self._context)

    def values(self, facts: Facts) -> list[int]:
        """The value of each term. A variable that `facts` does not give is zero, or false."""
        z3, context = self._z3, self._context.ref()
        model = z3.Z3_mk_model(context)
        z3.Z3_model_inc_ref(context, model)
        try:
            for name, (declaration, sort, is_boolean) in self._inputs.items():
                value = int(facts.get(name, 0))
                if is_boolean:
                    term = self._truths[value].ast
                else:
                    term = z3.Z3_mk_numeral(context, str(value), sort.ast)
                z3.Z3_add_const_interp(context, model, declaration.ast, term)
            found = (z3.Ast * 1)()
            if not z3.Z3_model_eval(context, model, self._row.ast, False, found):
                raise ValueError("Z3 could not evaluate a formula")
            row = found[0]
            z3.Z3_inc_ref(context, row)
            try:
                return [self._value(context, row, at) for at in range(len(self._is_boolean))]
            finally:
                z3.Z3_dec_ref(context, row)
        finally:
            z3.Z3_model_dec_ref(context, model)

    def _value(self, context: Any, row: Any, at: int) -> int:
        z3 = self._z3
        term = z3.Z3_get_app_arg(context, row, at)
        if not self._is_boolean[at]:
            return int(z3.Z3_get_numeral_string(context, term))
        truth = z3.Z3_get_bool_value(context, term)
        if truth == z3.Z3_L_UNDEF:
            raise ValueError(f"Z3 finds no value for {z3.Z3_ast_to_string(context, term)[:200]}")
        return bool(truth == z3.Z3_L_TRUE)


def _row(name: str, terms: Sequence[tuple[str, str]]) -> str:
    """A predicate with no meaning, which carries the terms through the parser and the rewriter."""
    sorts, arguments = " ".join(sort for _, sort in terms), " ".join(term for term, _ in terms)
    return f"(declare-fun {name} ({sorts}) Bool) (assert ({name} {arguments}))"


def evaluator(theory: Theory, terms: tuple[str, ...]) -> Evaluator:
    """This thread's evaluator for some names of the theory, or claims in its words."""
    kept: dict[Any, Evaluator] = _local.__dict__.setdefault("evaluators", {})
    found = kept.pop((theory, terms), None)
    if found is None:
        found = Evaluator(theory, [(term, theory.sorts.get(term, BOOL)) for term in terms])
    kept[theory, terms] = found
    if len(kept) > _KEPT:
        del kept[next(iter(kept))]
    return found


def evaluate(theory: Theory, facts: Facts, *terms: str) -> list[int]:
    return evaluator(theory, terms).values(facts)
