"""A third kind of number: SymPy's expressions, with its relations as their truth."""

from __future__ import annotations

import math
import operator
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import numpy as np
import sympy

from theorems.evidence.entrywise import Entrywise
from theorems.evidence.given import Given, short_fraction
from theorems.evidence.numbers import Array, Value
from theorems.language import operators as ops
from theorems.language.operators import Operator
from theorems.support.errors import NotEvaluable, WorldError

_MAX_OPERATIONS = 200_000
_RELATIONS = {
    ops.EQ: sympy.Eq,
    ops.NE: sympy.Ne,
    ops.LE: sympy.Le,
    ops.LT: sympy.Lt,
    ops.GE: sympy.Ge,
    ops.GT: sympy.Gt,
}


def expression(number: Any) -> Any:
    number = number.item() if isinstance(number, np.generic) else number
    number = int(number) if isinstance(number, bool) else number
    if isinstance(number, float) and math.isfinite(number):
        return sympy.sympify(short_fraction(float(number)) or number or 0)
    return sympy.sympify(number, strict=True)


@lru_cache(maxsize=1024)
def tidied(value: Any) -> Any:
    """In a form that is short, and whose sign SymPy can often see."""
    if value.is_Atom:
        return value
    if value.has(sympy.erf, sympy.erfc, sympy.exp, sympy.log, sympy.Piecewise):
        return sympy.simplify(value.replace(sympy.erfc, lambda x: 1 - sympy.erf(x)))
    factored = sympy.factor(value)
    if (
        factored.is_nonnegative is None
        and (expanded := sympy.expand(value)).is_nonnegative is not None
    ):
        return expanded
    return factored


def _gap(x: Any, y: Any) -> Any:
    return tidied(x - y) if (x - y).is_rational_function() else x - y


def _larger(x: Any, y: Any) -> Any:
    gap = _gap(x, y)
    return x if gap.is_nonnegative else y if gap.is_nonpositive else sympy.Max(x, y)


def _compared(relation: Any, x: Any, y: Any) -> Any:
    if sympy.nan in (x, y):
        raise WorldError("A comparison has no value here: it meets NaN or divides by zero.")
    is_finite = not (x.is_infinite or y.is_infinite)
    truth = relation(_gap(x, y), 0) if is_finite else None
    return truth if truth in (sympy.true, sympy.false) else relation(x, y)


class Symbolic(Entrywise):
    def __init__(self) -> None:
        super().__init__("SymPy", _MAX_OPERATIONS)
        self._larger, self._both = _larger, sympy.And

    def constant(self, number: Fraction) -> Value:
        return Value(np.array([expression(number)], dtype=object))

    def given(self, given: Given) -> Value:
        entries = given.floats.astype(object) if given.originals is None else given.originals
        return Value(self._each(expression, entries.ravel()).reshape(entries.shape))

    def pi(self) -> Value:
        return Value(np.array([sympy.pi], dtype=object))

    def divide(self, a: Value, b: Value) -> Value:
        return self._values(lambda x, y: sympy.nan if y == 0 else x / y, a, b)

    def whole_power(self, a: Value, count: int) -> Value:
        return self._values(lambda x: x**count, a)

    def absolute(self, a: Value) -> Value:
        return self._values(lambda x: abs(_gap(x, 0)), a)

    def power(self, a: Value, b: Value) -> Value:
        return self._values(operator.pow, a, b)

    def exp(self, a: Value) -> Value:
        return self._values(sympy.exp, a)

    def log(self, a: Value) -> Value:
        return self._values(sympy.log, a)

    def sqrt(self, a: Value) -> Value:
        return self._values(sympy.sqrt, a)

    def normal_cdf(self, a: Value) -> Value:
        return self._values(lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2, a)

    def compare(self, op: Operator, a: Value, b: Value, lenient: bool) -> Array:
        return self._each(partial(_compared, _RELATIONS[op]), a.array, b.array)

    def indicator(self, truth: Array) -> Value:
        return Value(self._each(lambda holds: sympy.Piecewise((1, holds), (0, True)), truth))

    def choose(self, indicator: Value, a: Value, b: Value) -> Value:
        return self._values(
            lambda i, x, y: sympy.Piecewise((x, sympy.Eq(i, 1)), (y, True)), indicator, a, b
        )

    def machine(self, a: Value) -> tuple[Array, bool]:
        if not all(x.is_number for x in a.array.flat):
            raise NotEvaluable("A position, or the argument of a table, must be a number.")
        return a.array.astype(float), True

    def comparable(self, values: list[Value]) -> tuple[list[Array], bool]:
        return [self.machine(value)[0] for value in values], False

    def decided(self, holds: Array) -> Array:
        return self._each(lambda truth: sympy.true if truth else sympy.false, holds)

    def denied(self, truth: Array) -> Array:
        return self._each(sympy.Not, truth)

    def for_all(self, truth: Array, listed: Value) -> Array:
        if all(holds == sympy.false for holds in truth.flat):
            return truth[0]
        raise NotEvaluable("SymPy takes 'for all numbers' only at the head of a formula.")
