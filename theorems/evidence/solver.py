"""A formula over all numbers, decided on one exact world by z3. Only its "no such values" is believed."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import z3
from flint import fmpq

from theorems.evidence.axes import TOP, Scope, spread
from theorems.evidence.balls import Balls
from theorems.evidence.entrywise import Entrywise
from theorems.evidence.evaluate import Evaluator, Look
from theorems.evidence.given import Given
from theorems.evidence.numbers import Array, Bound, Value
from theorems.language import operators as ops
from theorems.language.operators import Operator
from theorems.language.substitution import random_symbols
from theorems.language.symbols import free_symbols
from theorems.language.terms import Formula, Symbol, Term
from theorems.language.words import ForAll, Not
from theorems.support.errors import NotEvaluable, WorldError

#: z3's own count of work, which is the same on every machine.
MAX_EFFORT = 400_000
#: For a world that is only to show that the assumptions can hold. Another will do as well, and
#: the last half of the effort can take five times as long as the first.
_BRIEF_EFFORT = MAX_EFFORT // 2
#: Milliseconds, in case z3 overlooks that limit. It is some fifty times what the limit takes.
_BACKSTOP = 20_000
_MAX_OPERATIONS = 20_000
_MAX_DEGREE = 12


def _is_known(x: Any) -> bool:
    return not isinstance(x, z3.ExprRef)


def _is_infinite(x: Any) -> bool:
    return isinstance(x, float)


class Formulas(Entrywise):
    """Fractions, ±∞ and truth values, and z3's expressions where a variable over all numbers enters."""

    def __init__(self, exact: Balls) -> None:
        # A context of its own keeps earlier questions from changing how z3 searches.
        super().__init__("the solver", _MAX_OPERATIONS)
        self.context, self._exact = z3.Context(), exact
        self._plus, self._times, self._both = _plus, _times, _both

    def real(self, x: Any) -> Any:
        if _is_infinite(x):
            raise NotEvaluable("The solver's own numbers are finite.")
        return z3.RealVal(str(x), self.context) if _is_known(x) else x

    def _if(self, condition: Any, x: Any, y: Any) -> Any:
        if _is_known(condition):
            return x if condition else y
        return z3.If(condition, self.real(x), self.real(y))

    def _opaque(self, name: str, *values: Value) -> Value:
        """What holds for every function in its place holds for this one."""
        sorts = [z3.RealSort(self.context)] * (len(values) + 1)
        function = z3.Function(name, *sorts)
        return self._values(lambda *reals: function(*map(self.real, reals)), *values)

    def constant(self, number: Fraction) -> Value:
        return Value(np.array([number], dtype=object))

    def given(self, given: Given) -> Value:
        array, bound = self._exact.given(given)
        if bound.rounded or np.isnan(given.floats).any():
            raise NotEvaluable("The solver takes fractions alone.")

        def known(x: Any) -> Fraction | float:
            return Fraction(int(x.p), int(x.q)) if isinstance(x, fmpq) else float(x)

        return Value(np.frompyfunc(known, 1, 1)(array), Bound(integer=bound.integer))

    def pi(self) -> Value:
        return Value(np.array([z3.Real("pi", self.context)], dtype=object))

    def divide(self, a: Value, b: Value) -> Value:
        def quotient(x: Any, y: Any) -> Any:
            return _times(x, 1 / y) if _is_known(y) and y else self.real(x) / self.real(y)

        return self._values(quotient, a, b)

    def whole_power(self, a: Value, count: int) -> Value:
        if count > _MAX_DEGREE:
            return self._opaque("power", a, self.constant(Fraction(count)))
        return self._values(
            lambda x: math.prod([x] * (count - 1), start=x) if count else Fraction(1), a
        )

    def power(self, a: Value, b: Value) -> Value:
        (exponent, *others) = b.array.flat
        if not others and _is_known(exponent) and exponent.denominator == 1 and exponent > 0:
            return self.whole_power(a, int(exponent))
        return self._opaque("power", a, b)

    def exp(self, a: Value) -> Value:
        return self._opaque("exp", a)

    def log(self, a: Value) -> Value:
        return self._opaque("log", a)

    def normal_cdf(self, a: Value) -> Value:
        return self._opaque("normal_cdf", a)

    def sqrt(self, a: Value) -> Value:
        def root(x: Any) -> Any:
            guess = (
                Fraction(math.isqrt(abs(x.numerator)), math.isqrt(x.denominator))
                if _is_known(x)
                else None
            )
            return (
                guess
                if guess is not None and guess**2 == x
                else self.real(x) ** self.real(Fraction(1, 2))
            )

        return self._values(root, a)

    def _larger(self, x: Any, y: Any) -> Any:
        return self._if(_compared(operator.ge, x, y), x, y)

    def absolute(self, a: Value) -> Value:
        return self._values(lambda x: self._if(x >= 0, x, -x), a)

    def compare(self, op: Operator, a: Value, b: Value, lenient: bool) -> Array:
        return self._each(partial(_compared, getattr(operator, op.name)), a.array, b.array)

    def indicator(self, truth: Array) -> Value:
        return Value(self._each(lambda holds: self._if(holds, Fraction(1), Fraction(0)), truth))

    def choose(self, indicator: Value, a: Value, b: Value) -> Value:
        def chosen(i: Any, x: Any, y: Any) -> Any:
            return self._if(i if _is_known(i) else i.arg(0), x, y)

        return self._values(chosen, indicator, a, b)

    def machine(self, a: Value) -> tuple[Array, bool]:
        if not all(map(_is_known, a.array.flat)):
            raise NotEvaluable("The solver cannot look into a table or a program.")
        return a.array.astype(float), True

    def comparable(self, values: list[Value]) -> tuple[list[Array], bool]:
        return [self.machine(value)[0] for value in values], False

    def decided(self, holds: Array) -> Array:
        return holds.astype(object)

    def denied(self, truth: Array) -> Array:
        return self._each(lambda holds: not holds if _is_known(holds) else z3.Not(holds), truth)

    def for_all(self, truth: Array, listed: Value) -> Array:
        variables = list(listed.array.flat)
        return self._each(lambda t: t if _is_known(t) else z3.ForAll(variables, t), truth[0])


def _far_parts(x: Any, y: Any) -> tuple[float, float]:
    """Beside ±∞, every finite number acts as 0 does."""
    return x if _is_infinite(x) else 0, y if _is_infinite(y) else 0


def _compared(relation: Callable[[Any, Any], Any], x: Any, y: Any) -> Any:
    return relation(*far) if any(far := _far_parts(x, y)) else relation(x, y)


def _plus(x: Any, y: Any) -> Any:
    if any(far := _far_parts(x, y)):
        if math.isnan(sum(far)):
            raise NotEvaluable("∞ − ∞ has no value.")
        return sum(far)
    return y if _is_known(x) and not x else x if _is_known(y) and not y else x + y


def _times(x: Any, y: Any) -> Any:
    if any(_far_parts(x, y)):
        if not all(_is_known(factor) and factor for factor in (x, y)):
            raise NotEvaluable("The solver scales ∞ only by a number of known sign.")
        return math.inf if (x > 0) == (y > 0) else -math.inf
    x, y = (y, x) if _is_known(y) else (x, y)
    return x if _is_known(x) and not x else y if _is_known(x) and x == 1 else x * y


def _both(x: Any, y: Any) -> Any:
    x, y = (y, x) if _is_known(y) else (x, y)
    return (y if x else False) if _is_known(x) else z3.And(x, y)


class _OverAllNumbers(Look):
    numbers: Formulas

    def term(self, term: Term, scope: Scope = TOP) -> Value:
        if term.op in (ops.SUP, ops.INF) and term.args[0].is_unconfined:
            return self._attained(term, scope)
        return super().term(term, scope)

    def _attained(self, extremum: Term, scope: Scope) -> Value:
        """Its value among the listed points, if no other point does better."""
        (variable, body), by = extremum.args, self.numbers
        outer = (scope.bound[v].array for v in free_symbols(extremum).intersection(scope.bound))
        if not all(_is_known(x) for values in outer for x in values.flat):
            raise NotEvaluable(f"'{extremum}' depends on a variable over all numbers.")
        turned = by.negative if extremum.op is ops.INF else lambda value: value

        def at(points: Value) -> Value:
            inner = scope.binding({variable: points})
            axes = inner.depth + 1 + len(body.shape)
            return turned(self.term(body, inner).map(spread, len(points.array), axes))

        anywhere, best = at(self.choices(variable)), by.largest(at(super().choices(variable)))
        for holds in _distinct(by.compare(ops.LE, anywhere, best, False)):
            if _values_against(holds, TOP, by.context) is not None:
                raise NotEvaluable(f"'{extremum}' may not be attained at a listed point.")
        return turned(best)

    def choices(self, variable: Symbol) -> Value:
        if variable.over is not None and self.values.is_sampled(variable):
            raise NotEvaluable("The solver cannot look into a test of membership.")
        if not variable.is_unconfined:
            return super().choices(variable)
        unknowns = np.empty((1, *self.values.shape(variable)), dtype=object)
        for at in np.ndindex(unknowns.shape):
            unknowns[at] = z3.FreshReal("v", self.numbers.context)
        return Value(unknowns)


def _demands(
    formula: Formula, look: Look, scope: Scope, guard: Array
) -> Iterator[tuple[Array, Scope]]:
    """What must hold for all values of the leading variables, which are left free."""
    by = look.numbers
    match formula.unpacked:
        case ops.AND, *parts:
            for part in parts:
                yield from _demands(part, look, scope, guard)
        case ops.FORALL, variable, body:
            yield from _demands(
                body, look, scope.binding({variable: look.choices(variable)}), guard
            )
        case ops.IMPLIES, condition, body:
            yield from _demands(body, look, scope, by.both(guard, look.truth(condition, scope)))
        case _:
            yield by.denied(by.both(guard, by.denied(look.truth(formula, scope)))), scope


def exception(
    formula: Formula, evaluator: Evaluator, *, denied: bool = False, briefly: bool = False
) -> dict[Symbol, Array] | None:
    """Nothing if the formula surely holds, or if `denied` surely fails on some outcome.

    Otherwise values for its leading variables at which it may fail: none, if z3 could not tell.
    """
    if denied and formula.op is ops.EXISTS and not random_symbols(formula):
        return exception(_nowhere(formula), evaluator, briefly=briefly)
    numbers = Formulas(evaluator.exact_numbers())
    look = _OverAllNumbers(evaluator, numbers)
    try:
        if denied:
            demands = [(numbers.denied(numbers.every(look.truth(formula)[None], -1)), TOP)]
        else:
            demands = list(_demands(formula, look, TOP, np.array([True], dtype=object)))
    except (WorldError, z3.Z3Exception, ZeroDivisionError):
        return {}
    effort = _BRIEF_EFFORT if briefly else MAX_EFFORT
    for truth, scope in demands:
        for holds in _distinct(truth):
            if (found := _values_against(holds, scope, numbers.context, effort)) is not None:
                return found
    return None


def _distinct(truth: Array) -> list[Any]:
    return list({t if _is_known(t) else t.get_id(): t for t in truth.flat}.values())


def _nowhere(formula: Formula) -> Formula:
    if formula.op is ops.EXISTS:
        return ForAll(formula.args[0], _nowhere(formula.args[1]))
    return Not(formula)


def _values_against(
    holds: Any, scope: Scope, context: z3.Context, effort: int = MAX_EFFORT
) -> dict[Symbol, Array] | None:
    if _is_known(holds):
        return None if holds else {}
    # z3's default way with products can run far past its limit, so they are left to the second.
    linear = z3.SimpleSolver(ctx=context)
    for method in ("arith.nl", "arith.nl.grobner", "arith.nl.horner"):
        linear.set(method, False)
    polynomial = z3.Then("simplify", "qfnra-nlsat", ctx=context).solver()
    for solver in [linear] if "forall" in z3.Not(holds).sexpr() else [linear, polynomial]:
        solver.set("rlimit", MAX_EFFORT // 8 if solver is linear else effort)
        solver.set("timeout", _BACKSTOP)
        solver.add(z3.Not(holds))
        if (answer := solver.check()) != z3.unknown:
            break
    if answer != z3.sat:
        return None if answer == z3.unsat else {}

    def value(unknown: Any) -> Fraction:
        found = solver.model().eval(unknown, model_completion=True)
        return (found.approx(6) if z3.is_algebraic_value(found) else found).as_fraction()

    return {
        variable: np.frompyfunc(value, 1, 1)(bound.array.ravel()).reshape(
            bound.array.shape[bound.array.ndim - len(variable.shape) :]
        )
        for variable, bound in scope.bound.items()
        if variable.is_unconfined
    }
