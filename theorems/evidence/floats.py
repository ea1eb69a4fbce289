"""The first look: floats, each array with a bound on its error. Where that is too wide, it says so.

Most ties need no second look: sides that are multiples of 1/d, and closer than that, are equal.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from theorems.evidence.given import EPSILON, Given, distinct, largest, read
from theorems.evidence.numbers import (
    MAX_DENOMINATOR,
    NEARLY_FALSE,
    NEARLY_TRUE,
    UNKNOWN,
    Array,
    Bound,
    Numbers,
    Unsure,
    Value,
    either,
)
from theorems.language import operators as ops
from theorems.language.operators import Operator

#: Whether a relation holds where the left side is below, equal to, and above the right.
BY_SIGN = {
    ops.EQ: (False, True, False),
    ops.NE: (True, False, True),
    ops.LE: (True, True, False),
    ops.LT: (True, False, False),
    ops.GE: (False, True, True),
    ops.GT: (False, False, True),
}
_TRUTHS = {op: tuple(map(float, holds)) for op, holds in BY_SIGN.items()}
_TESTS: dict[Operator, np.ufunc] = {
    ops.EQ: np.equal,
    ops.NE: np.not_equal,
    ops.LE: np.less_equal,
    ops.LT: np.less,
    ops.GE: np.greater_equal,
    ops.GT: np.greater,
}
_MAX_DIVISORS = 64
#: Small worlds have few different bounds.
_remembered = lru_cache(maxsize=1 << 12)


def _rounding(size: float, error: float, denominator: int, rounded: bool, steps: int = 1) -> Bound:
    """The bound after so many roundings, of which whole numbers need none."""
    if error or denominator != 1 or size > 2**53:
        error += steps * EPSILON * size
    if math.isnan(size + error):
        size = error = math.inf
    return Bound(size, error, denominator if denominator <= MAX_DENOMINATOR else 0, rounded)


@_remembered
def _sum(a: Bound, b: Bound) -> Bound:
    denominator = math.lcm(a.denominator, b.denominator)
    return _rounding(a.size + b.size, a.error + b.error, denominator, a.rounded or b.rounded)


@_remembered
def _product(a: Bound, b: Bound) -> Bound:
    error = a.size * b.error + b.size * a.error + a.error * b.error
    return _rounding(a.size * b.size, error, a.denominator * b.denominator, a.rounded or b.rounded)


@_remembered
def _sum_of(count: int, a: Bound) -> Bound:
    return _rounding(count * a.size, count * a.error, a.denominator, a.rounded, count)


@_remembered
def _product_of(count: int, a: Bound) -> Bound:
    try:
        size, error = a.size**count, count * (a.size + a.error) ** max(count - 1, 0) * a.error
    except OverflowError:
        size = error = math.inf
    denominator = a.denominator ** min(count, 64)
    return _rounding(size, error, denominator, a.rounded, count + 1)


@_remembered
def _constant(top: int, bottom: int) -> Value:
    array = np.array([top / bottom])
    array.flags.writeable = False
    return Value(array, _rounding(abs(top / bottom), 0.0, bottom, False))


@_remembered
def _reciprocal(whole: int) -> Bound:
    return _rounding(1 / whole, 0.0, whole, False)


def _growth(relative: float) -> float:
    return math.expm1(relative) + 4 * EPSILON if relative < 700 else math.inf


def _on_a_tie(truth: float, gap: Bound) -> float:
    """From a relation's truth for equal sides, that for sides whose gap is within its error."""
    if gap.rounded:
        return NEARLY_TRUE if truth else NEARLY_FALSE
    if gap.error and not gap.pins_value:
        raise Unsure
    return truth


def _has_nan(array: Array) -> bool:
    return bool(np.count_nonzero(np.isnan(array)))


def _matrix_product(a: Array, b: Array) -> Array:
    """One matrix times many columns is one product, where NumPy would work out many small ones."""
    rows, inner = a.shape[-2:]
    if b.size < 1 << 10 or b.shape[-1] > 1 or a.size > rows * inner or a.ndim > b.ndim:
        return a @ b
    return (b.reshape(-1, inner) @ a.reshape(rows, inner).T).reshape(*b.shape[:-2], rows, 1)


def _filled(shape: tuple[int, ...], truth: float) -> Array:
    array = np.empty(shape)
    array.fill(truth)
    return array


class Floats(Numbers):
    def __init__(self, tolerance: float, *, are_draws: bool) -> None:
        self._tolerance, self._are_draws = tolerance, are_draws
        #: exp and its kin can round two different values to one float.
        self._may_saturate = False

    def active(self) -> Any:
        return np.errstate(all="ignore", over="raise", under="raise")

    def constant(self, number: Fraction) -> Value:
        top, bottom = number.numerator, number.denominator
        if max(abs(top), bottom) > 2**53:
            return self.given(read([number], "a constant", 0))
        return _constant(top, bottom)

    def given(self, given: Given) -> Value:
        if given.bound.size == math.inf:
            raise Unsure
        return Value(given.floats, given.bound)

    def pi(self) -> Value:
        return Value(np.array([np.pi]), Bound(4.0, 4 * EPSILON, 0))

    def add(self, a: Value, b: Value) -> Value:
        return Value(a.array + b.array, _sum(a.bound, b.bound))

    def subtract(self, a: Value, b: Value) -> Value:
        return Value(a.array - b.array, _sum(a.bound, b.bound))

    def multiply(self, a: Value, b: Value) -> Value:
        return Value(a.array * b.array, _product(a.bound, b.bound))

    def _signed(self, a: Value) -> tuple[Value, float]:
        """The value with true zeros and true signs, and the least that a true non-zero entry can be."""
        if a.bound.error and a.bound.pins_value:
            a = Value(self.machine(a)[0], a.bound._replace(error=EPSILON * a.bound.size))
        if a.array.size == 1 and (size := abs(a.array.item())) > 2 * a.bound.error:
            return a, size - a.bound.error
        sizes = np.abs(a.array)
        is_plain = a.bound.pins_value or a.bound.rounded or not a.bound.error
        least = float(
            np.fmin.reduce(sizes[sizes != 0] if is_plain else sizes.ravel(), initial=np.inf)
        )
        if least > 2 * a.bound.error:
            return a, least - a.bound.error
        if not a.bound.rounded:
            raise Unsure
        return a, 5e-324

    def divide(self, a: Value, b: Value) -> Value:
        is_whole = b.bound.denominator == 1 and not (b.bound.error or b.bound.rounded)
        if is_whole and b.array.size == 1 and 1 <= (top := b.array.item()) <= 2**53:
            return Value(a.array / b.array, _product(a.bound, _reciprocal(int(top))))
        b, least = self._signed(b)
        denominator = 0
        if b.bound.pins_value and a.bound.denominator:
            tops = distinct(np.rint(b.array * b.bound.denominator))
            if len(tops) <= _MAX_DIVISORS:
                denominator = math.lcm(*[int(top) for top in tops if top and math.isfinite(top)])
        inverse = _rounding(1 / least, b.bound.error / least / least, denominator, b.bound.rounded)
        has_zeros = np.count_nonzero(b.array) < b.array.size
        divisor = np.where(b.array == 0, np.nan, b.array) if has_zeros else b.array
        return Value(a.array / divisor, _product(a.bound, inverse))

    def whole_power(self, a: Value, count: int) -> Value:
        if count > 2**53:
            raise Unsure
        return Value(a.array**count, _product_of(count, a.bound))

    def _transcendental(self, array: Array, relative: float, error: float, *of: Value) -> Value:
        self._may_saturate, size = True, largest(array)
        rounded = any(value.bound.rounded for value in of)
        return Value(array, _rounding(size, error + size * _growth(relative), 0, rounded))

    def power(self, a: Value, b: Value) -> Value:
        (a, least), exponent = self._signed(a), self._signed(b)[0]
        if not (exponent.bound.pins_value or exponent.bound.rounded) and np.any(a.array < 0):
            raise Unsure
        logs = max(abs(math.log(least)), abs(math.log(a.bound.size))) if least < math.inf else 0.0
        relative = (b.bound.size + b.bound.error) * a.bound.error / least + b.bound.error * logs
        return self._transcendental(np.power(a.array, exponent.array), relative, 0.0, a, b)

    def exp(self, a: Value) -> Value:
        return self._transcendental(np.exp(a.array), a.bound.error, 0.0, a)

    def log(self, a: Value) -> Value:
        a, least = self._signed(a)
        return self._transcendental(np.log(a.array), 0.0, a.bound.error / least, a)

    def sqrt(self, a: Value) -> Value:
        a, least = self._signed(a)
        error = min(math.sqrt(a.bound.error), a.bound.error / math.sqrt(least))
        return self._transcendental(np.sqrt(a.array), 0.0, error, a)

    def normal_cdf(self, a: Value) -> Value:
        from scipy.special import ndtr

        return self._transcendental(ndtr(a.array), 0.0, a.bound.error + 64 * EPSILON, a)

    def larger(self, a: Value, b: Value) -> Value:
        return Value(np.maximum(a.array, b.array), either(a.bound, b.bound))

    def total(self, a: Value) -> Value:
        bound = _sum_of(len(a.array), a.bound)
        is_integer = a.bound.integer and not bound.error
        return Value(np.add.reduce(a.array), bound._replace(integer=True) if is_integer else bound)

    def product(self, a: Value) -> Value:
        bound = _product_of(len(a.array), a.bound)
        return Value(
            a.array.prod(axis=0), bound._replace(integer=a.bound.integer and not bound.error)
        )

    def largest(self, a: Value) -> Value:
        return Value(a.array.max(axis=0), a.bound)

    def matmul(self, a: Value, b: Value) -> Value:
        return Value(
            _matrix_product(a.array, b.array),
            _sum_of(a.array.shape[-1], _product(a.bound, b.bound)),
        )

    def mean(self, a: Value, weights: Value, rank: int) -> Value:
        count, w = weights.array.shape[-1], weights.bound
        spread = weights.array.reshape(weights.array.shape + (1,) * rank)
        # The weights add up to 1, so their errors count once and not for each outcome.
        error = a.bound.error + a.bound.size * (self._tolerance * w.rounded + EPSILON)
        denominator, rounded = a.bound.denominator * w.denominator, a.bound.rounded or w.rounded
        bound = _rounding(a.bound.size, error, denominator, rounded, count + 1)
        return Value(np.add.reduce(a.array * spread, -1 - rank, keepdims=True), bound)

    def compare(self, op: Operator, a: Value, b: Value, lenient: bool) -> Array:
        bound = _sum(a.bound, b.bound)
        if not (bound.error or bound.rounded or _has_nan(a.array) or _has_nan(b.array)):
            return _TESTS[op](a.array, b.array).astype(float)
        gap = a.array - b.array
        distance, (below, equal, above) = np.abs(gap), _TRUTHS[op]
        widest = np.maximum.reduce(distance, None, initial=0.0)
        if has_gaps := not math.isfinite(widest):
            gap = np.where(a.array == b.array, 0.0, gap)
            distance = np.abs(gap)
        # On draws, an event takes the sides at face value, and so cannot forgive rounding.
        at_face_value = bound.rounded and self._are_draws and not (lenient and equal)
        if widest <= min(bound.error, self._tolerance) and not at_face_value:
            return _filled(gap.shape, _on_a_tie(equal, bound))
        truth = _filled(gap.shape, below) if below == above else np.where(gap > 0, above, below)
        if np.count_nonzero(tied := distance <= bound.error):
            if bound.rounded and np.count_nonzero(tied & (distance > self._tolerance)):
                size = np.maximum(1.0, np.maximum(np.abs(a.array), np.abs(b.array)))
                truth[tied] = np.where(truth[tied], NEARLY_TRUE, NEARLY_FALSE)
                tied &= distance <= self._tolerance * np.where(np.isfinite(size), size, 0.0)
            if at_face_value and np.any(tied if self._may_saturate else tied & (gap != 0)):
                raise Unsure
            truth[tied] = _on_a_tie(equal, bound)
        return np.where(np.isnan(gap), UNKNOWN, truth) if has_gaps else truth

    def indicator(self, truth: Array) -> Value:
        self.note_event(truth)
        return Value(np.where(truth == UNKNOWN, np.nan, truth > UNKNOWN), Bound(1.0))

    def choose(self, indicator: Value, a: Value, b: Value) -> Value:
        array = np.where(indicator.array == 1, a.array, b.array + indicator.array)
        return Value(array, either(a.bound, b.bound))

    def machine(self, a: Value) -> tuple[Array, bool]:
        if a.bound.error and a.bound.pins_value:
            return np.rint(a.array * a.bound.denominator) / a.bound.denominator + 0.0, True
        if a.bound.error and not a.bound.rounded:
            raise Unsure
        return a.array, not a.bound.rounded

    def comparable(self, values: list[Value]) -> tuple[list[Array], bool]:
        bound = values[0].bound
        for value in values[1:]:
            bound = either(bound, value.bound)
        if bound.rounded:
            return [value.array for value in values], True
        return [self.machine(Value(value.array, bound))[0] for value in values], False
