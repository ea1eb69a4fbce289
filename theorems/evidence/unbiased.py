"""Turning a formula with expectations into one whose mean over draws is the same.

E[X] becomes X. A product of expectations, such as a squared bias or a variance, becomes a product
over independent copies of the experiment.
"""

from __future__ import annotations

from functools import reduce
from typing import Any

from theorems.language import operators as ops
from theorems.language.substitution import has_conditioning, random_symbols, substitute, walk
from theorems.language.symbols import free_symbols
from theorems.language.terms import Node, Number, Symbol, Term, make
from theorems.language.words import Indicator
from theorems.support.errors import NotEvaluable

_LINEAR = (ops.ADD, ops.SUB, ops.NEG, ops.SUM, ops.ARRAY, ops.TRANSPOSE, ops.TRACE)


def has_average(node: Node) -> bool:
    return any(inner.op.sort == "average" for inner, _ in walk(node))


def copy_name(name: str, copy: int) -> str:
    return f"{name}__{copy}" if copy else name


def estimator(term: Term, copy: int | None = None, unused: int = 0) -> tuple[Term, int]:
    """An unbiased estimator of the term, and the first copy that it leaves unused.

    Random symbols outside any inner E belong to `copy`; inner ones use copies from `unused` on.
    """
    if not has_average(term):
        return _in_copy(term, copy), unused
    match term.unpacked:
        case ops.E, inner:
            return estimator(_towered(inner), unused, unused + 1)
        case ops.PROB, event if not has_average(event):
            return _in_copy(Indicator(event), unused), unused + 1
        case ops.VAR | ops.COV, *sides if not any(map(has_average, sides)):
            a, b = (_in_copy(s, unused) - _in_copy(s, unused + 1) for s in (sides[0], sides[-1]))
            return a * b / 2, unused + 2
        case ops.MUL | ops.MATMUL, left, right:
            left, unused = estimator(left, copy, unused)
            right, unused = estimator(right, copy, unused)
            return make(term.op, left, right), unused
        case ops.POW, base, Number() as power if power.value in range(1, 9):
            return estimator(reduce(lambda a, b: a * b, [base] * int(power.value)), copy, unused)
        case ops.NORM2, vector if len(vector.shape) == 1:
            return estimator(vector @ vector, copy, unused)
        case op, first, *rest if op in _LINEAR or (
            op in (ops.DIV, ops.ENTRY) and not any(map(has_average, rest))
        ):
            parts = [estimator(arg, copy, unused) for arg in (first, *rest)]
            return make(op, *(part for part, _ in parts)), max(used for _, used in parts)
    raise NotEvaluable(
        f"'{term}' is not a polynomial in expectations, so draws give no unbiased estimate of it. "
        "Define it as a symbol and give that its exact value, or choose other parts with only=."
    )


def _towered(term: Term, factors: tuple[Term, ...] = ()) -> Term:
    """A term of the same mean. A conditional mean is averaged out where its factors are known."""
    match term.unpacked:
        case ops.E_GIVEN | ops.PROB_GIVEN, inner, condition:
            if not any(random_symbols(factor, condition.members) for factor in factors):
                return _towered(Indicator(inner) if inner.op.is_formula else inner, factors)
        case ops.ADD | ops.SUB | ops.NEG | ops.SUM, *parts:
            return make(term.op, *(_towered(part, factors) for part in parts))
        case ops.MUL | ops.DIV, left, right if not has_conditioning(right):
            return make(term.op, _towered(left, (*factors, right)), right)
        case ops.MUL, left, right:
            return left * _towered(right, (*factors, left))
    return term


def _in_copy(term: Any, copy: int | None) -> Term:
    if copy is None and random_symbols(term):
        raise NotEvaluable(f"'{term}' is random, but is compared with an expectation.")
    random: list[Symbol] = [symbol for symbol in free_symbols(term) if not symbol.fixed]
    return substitute(term, {s: s.changed(name=copy_name(s.name, copy or 0)) for s in random})
