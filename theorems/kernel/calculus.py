"""Derivatives of elementary terms, with the conditions under which they are ones, and Taylor's bound."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from theorems.language import operators as ops
from theorems.language import ranges
from theorems.language.substitution import instantiate, renamed_apart
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Number, Symbol, Term, TermLike, as_term, make
from theorems.language.words import (
    And,
    Cases,
    Exp,
    ForAll,
    Implies,
    Log,
    Ne,
    Or,
    Sqrt,
    Variable,
    pi,
)
from theorems.support.errors import StatementError

_ONE = Number(1)


def _times(a: Term, b: Term) -> Term:
    return b if a == _ONE else a if b == _ONE else a * b


def _plus(a: Term | None, b: Term | None) -> Term | None:
    return b if a is None else a if b is None else a + b


class Derivative:
    """In the direction in which `x` changes. None stands for the derivative of what is without x."""

    def __init__(self, x: Symbol, direction: Term = _ONE) -> None:
        self._x, self._direction = x, direction
        #: Where all of these hold, each term that was given is smooth.
        self.conditions: list[Formula] = []

    def __call__(self, term: Term) -> Term:
        return (
            (0 * term if term.shape else Number(0)) if (slope := self._of(term)) is None else slope  # type: ignore[return-value]
        )

    def _of(self, term: Any) -> Term | None:
        if self._x not in free_symbols(term):
            return None
        if term == self._x:
            return self._direction
        match term.unpacked:
            case ops.ADD | ops.SUB, a, b:
                right = self._of(b)
                return _plus(self._of(a), right if right is None or term.op is ops.ADD else -right)
            case ops.MUL | ops.MATMUL, a, b:
                times, (left, right) = (
                    _times if term.op is ops.MUL else Term.__matmul__,
                    map(self._of, (a, b)),
                )
                return _plus(
                    None if left is None else times(left, b),
                    None if right is None else times(a, right),
                )
            case ops.DIV, a, b:
                left, right = self._of(a), self._of(b)
                self.conditions += [] if right is None else [Ne(b, 0)]
                return _plus(
                    None if left is None else left / b,
                    None if right is None else -(_times(a, right) / b**2),
                )
            case ops.POW, a, b:
                return self._of_power(a, b)
            case ops.NORM2, a if len(a.shape) < 2:
                return 2 * (a @ self(a) if a.shape else a * self(a))
            case ops.NORM2, a:
                return 2 * make(ops.TRACE, a.T @ self(a))
            case ops.SUM | ops.ARRAY, index, body if index not in free_symbols(self._direction):
                inner = Derivative(self._x, self._direction)
                slope = make(term.op, index, inner(body))
                self.conditions += [ForAll(index, condition) for condition in inner.conditions]
                return slope
            case ops.NEG | ops.TRANSPOSE | ops.TRACE | ops.ENTRY, a, *at if all(
                self._x not in free_symbols(p) for p in at
            ):
                return make(term.op, self(a), *at)
            case ops.E, a if self._x.fixed and self._is_polynomial(a):
                return make(ops.E, self(a))
            case op, a if op in _OUTER:
                slope, condition = _OUTER[op](a)
                self.conditions += [] if condition is None else [condition]
                return _times(slope, self(a))
        raise StatementError(
            f"'{term}' is not an elementary function of {self._x}, so it has no derivative here."
        )

    def _of_power(self, base: Term, exponent: Term) -> Term | None:
        if isinstance(exponent, Number) and ranges.is_count(exponent):
            lower = base if exponent.value == 2 else base ** (exponent.value - 1)
            return (
                None
                if not exponent.value
                else self._of(base)
                if exponent.value == 1
                else _times(exponent * lower, self(base))
            )
        if not exponent.is_size:
            self.conditions.append(base > 0)
        left, right = self._of(base), self._of(exponent)
        return _plus(
            None if left is None else _times(exponent * base ** (exponent - 1), left),
            None if right is None else _times(base**exponent * Log(base), right),
        )

    def _is_polynomial(self, term: Any) -> bool:
        """Only then is no limit taken under E."""
        if self._x not in free_symbols(term) or term == self._x:
            return True
        if term.op in (ops.POW, ops.DIV, ops.ENTRY):
            first, *rest = term.args
            is_plain = term.op is not ops.POW or (
                isinstance(rest[0], Number) and ranges.is_count(rest[0])
            )
            return (
                is_plain
                and self._is_polynomial(first)
                and all(self._x not in free_symbols(r) for r in rest)
            )
        return term.op in _POLYNOMIAL and all(map(self._is_polynomial, term.args))


_POLYNOMIAL = (
    ops.ADD,
    ops.SUB,
    ops.NEG,
    ops.MUL,
    ops.MATMUL,
    ops.NORM2,
    ops.SUM,
    ops.ARRAY,
    ops.TRANSPOSE,
    ops.TRACE,
    ops.E,
)
_OUTER: dict[ops.Operator, Callable[[Term], tuple[Term, Formula | None]]] = {
    ops.EXP: lambda a: (Exp(a), None),
    ops.LOG: lambda a: (1 / a, a > 0),  # type: ignore[dict-item, return-value]
    ops.SQRT: lambda a: (1 / (2 * Sqrt(a)), a > 0),  # type: ignore[dict-item, return-value]
    ops.ABS: lambda a: (Cases((1, a > 0), otherwise=-1), Ne(a, 0)),
    ops.NORMAL_CDF: lambda a: (Exp(-(a**2) / 2) / Sqrt(2 * pi), None),
}


def _expanded(f: Callable[[Term], TermLike], a: Term, b: Term, bound: Term, order: int) -> Formula:
    mentioned = free_symbols(as_term(f(Variable("_")))) | free_symbols(a + b + bound)
    x = renamed_apart(Variable("x"), mentioned)
    derivative, terms = Derivative(x), [as_term(f(x))]
    for term in (terms[0], bound):
        if term.extended:
            raise StatementError(f"'{term}' may be infinite, and this law is about real numbers.")
    for _ in range(order):
        terms.append(derivative(terms[-1]))
    between = Or(And(a <= x, x <= b), And(b <= x, x <= a)) if order == 2 else And(a <= x, x <= b)
    conditions = [*dict.fromkeys(derivative.conditions), terms[-1] <= bound]
    value, slope = (instantiate(term, {x: a}) for term in terms[:2])
    rise = bound * (b - a) if order == 1 else slope * (b - a) + bound * (b - a) ** 2 / 2
    smooth = [ForAll(x, Implies(between, condition)) for condition in conditions]
    return Implies(
        And(*[a <= b] * (order == 1), *smooth), instantiate(terms[0], {x: b}) <= value + rise
    )


def mean_value(f: Callable[[Term], TermLike], a: Term, b: Term, bound: Term) -> Formula:
    return _expanded(f, a, b, bound, 1)


def taylor(f: Callable[[Term], TermLike], a: Term, b: Term, bound: Term) -> Formula:
    return _expanded(f, a, b, bound, 2)
