"""Evaluates a formula whose variables all have values, which Z3's rewriter does with no search.

Each call into Z3 is slow. So this uses Z3's C functions instead of its Python objects, and packs
many values into each bit-vector that goes in or comes out.
"""

import threading
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from referee.proof.smt import BOOL, INT, Definition, Facts, Theory, equal, if_

_KEPT: Final = 64
_PACKED_BITS: Final = 1024
_local = threading.local()


class _Field(NamedTuple):
    """A term's bits within a packed bit-vector. An integer is not packed, and has `width` 0."""

    term: str
    sort: str
    low: int
    width: int


class Evaluator:
    """Evaluates fixed terms of one theory. Use it only in the thread that made it."""

    def __init__(self, theory: Theory, terms: Sequence[str]) -> None:
        import z3

        if not hasattr(_local, "context"):
            _local.context = z3.Context()
        self._z3, self._context = z3, _local.context
        self._inputs, self._outputs = (
            _group_fields(theory, theory.inputs),
            _group_fields(theory, terms),
        )
        names = [f"the-input-{number}" for number in range(len(self._inputs))]
        lines = [*map(str, theory.shared)]
        for name, pack in zip(names, self._inputs, strict=True):
            lines.append(f"(declare-const {name} {_write_sort(pack)})")
            lines += [str(Definition(f.term, f.sort, _extract_field(name, f))) for f in pack]
        lines += map(str, theory.definitions)
        lines.append(_write_row("the-inputs", self._inputs, names))
        lines.append(
            _write_row("the-terms", self._outputs, [_pack_terms(pack) for pack in self._outputs])
        )
        text = _rewrite_intersections("\n".join(lines), theory.width)
        declared, self._row = z3.parse_smt2_string(text, ctx=self._context)
        self._constants = [(constant.decl(), constant.sort()) for constant in declared.children()]

    def values(self, facts: Facts) -> list[int]:
        """Returns each term's value. A variable that `facts` does not give is zero, or false."""
        numbers = [_pack_values(pack, facts) for pack in self._inputs]
        values: list[int] = []
        for pack, number in zip(self._outputs, self._evaluate_packs(numbers), strict=True):
            for _, sort, low, width in pack:
                value = number >> low & (1 << width) - 1 if width else number
                values.append(value == 1 if sort == BOOL else value)
        return values

    def _evaluate_packs(self, numbers: Sequence[int]) -> list[int]:
        z3, context = self._z3, self._context.ref()
        model = z3.Z3_mk_model(context)
        z3.Z3_model_inc_ref(context, model)
        try:
            for (declaration, sort), number in zip(self._constants, numbers, strict=True):
                numeral = z3.Z3_mk_numeral(context, str(number), sort.ast)
                z3.Z3_add_const_interp(context, model, declaration.ast, numeral)
            found = (z3.Ast * 1)()
            if not z3.Z3_model_eval(context, model, self._row.ast, False, found):
                raise ValueError("Z3 could not evaluate a formula")
            row = found[0]
            z3.Z3_inc_ref(context, row)
            try:
                terms = (z3.Z3_get_app_arg(context, row, at) for at in range(len(self._outputs)))
                return [int(z3.Z3_get_numeral_string(context, term)) for term in terms]
            finally:
                z3.Z3_dec_ref(context, row)
        finally:
            z3.Z3_model_dec_ref(context, model)


def _rewrite_intersections(text: str, width: int) -> str:
    """Writes each `bvand` of sets of squares by De Morgan's law.

    Z3 would do the same at every evaluation, which takes a quarter of its time.
    """
    sort, definitions = f"(_ BitVec {width})", []
    for sets in ("ab", "abc", "abcd") if width else ():
        parameters = " ".join(f"({name} {sort})" for name in sets)
        complements = " ".join(f"(bvnot {name})" for name in sets)
        definitions.append(Definition("in-all", sort, f"(bvnot (bvor {complements}))", parameters))
    return "\n".join([*map(str, definitions), text.replace("(bvand ", "(in-all ")])


def _group_fields(theory: Theory, terms: Sequence[str]) -> list[list[_Field]]:
    """Groups the terms into packs, each of which is one bit-vector or one integer."""
    packs: list[list[_Field]] = []
    used = _PACKED_BITS
    for term in terms:
        sort = theory.sorts.get(term, BOOL)
        width = 0 if sort == INT else 1 if sort == BOOL else theory.width_of(term)
        if not width or used + width > _PACKED_BITS:
            packs.append([])
            used = 0
        packs[-1].append(_Field(term, sort, used, width))
        used += width or _PACKED_BITS
    return packs


def _pack_values(pack: Sequence[_Field], facts: Facts) -> int:
    number = 0
    for term, _, low, width in pack:
        value = facts.get(term, 0)
        if width and value >> width:
            raise ValueError(f"{term} cannot hold {value}")
        number |= value << low
    return number


def _write_sort(pack: Sequence[_Field]) -> str:
    return f"(_ BitVec {pack[-1].low + pack[-1].width})" if pack[-1].width else INT


def _extract_field(name: str, field: _Field) -> str:
    if not field.width:
        return name
    part = f"((_ extract {field.low + field.width - 1} {field.low}) {name})"
    return equal(part, "#b1") if field.sort == BOOL else part


def _pack_terms(pack: Sequence[_Field]) -> str:
    parts = [if_(f.term, "#b1", "#b0") if f.sort == BOOL else f.term for f in reversed(pack)]
    return f"(concat {' '.join(parts)})" if len(parts) > 1 else parts[0]


def _write_row(name: str, packs: Sequence[Sequence[_Field]], terms: Sequence[str]) -> str:
    """Wraps the terms in an uninterpreted predicate, so that one call parses or evaluates all."""
    sorts = " ".join(map(_write_sort, packs))
    return f"(declare-fun {name} ({sorts}) Bool) (assert ({name} {' '.join(terms)}))"


def get_evaluator(theory: Theory, terms: tuple[str, ...]) -> Evaluator:
    """Returns this thread's evaluator for these terms. The latest ones are kept for reuse."""
    kept: dict[Any, Evaluator] = _local.__dict__.setdefault("evaluators", {})
    found = kept.pop((theory, terms), None)
    if found is None:
        found = Evaluator(theory, terms)
    kept[theory, terms] = found
    if len(kept) > _KEPT:
        del kept[next(iter(kept))]
    return found


def evaluate(theory: Theory, facts: Facts, *terms: str) -> list[int]:
    """Returns the value of each term, when the theory's variables have these values."""
    return get_evaluator(theory, terms).values(facts)
