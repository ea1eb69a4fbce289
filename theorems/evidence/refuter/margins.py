"""Floats whose truth is a margin: positive if true, negative if false, and 0 without a value.

A margin's size says how far its formula is from the opposite, which gives the search a slope.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from theorems.evidence.given import Given
from theorems.evidence.numbers import Array, Numbers, Value
from theorems.language import operators as ops
from theorems.language.operators import Operator

#: The margin of a tie.
LEAST = 0.15


def margin(holds: Array, distance: Array) -> Array:
    size = 1 + LEAST - 1 / (1 + distance)
    return np.where(holds, size, np.fmin(-size, 0.0))


class Margins(Numbers):
    def active(self) -> Any:
        return np.errstate(all="ignore")

    def constant(self, number: Fraction) -> Value:
        return Value(np.array([float(min(max(number, -(10**300)), 10**300))]))  # type: ignore[arg-type]

    def given(self, given: Given) -> Value:
        return Value(given.floats)

    def pi(self) -> Value:
        return Value(np.array([np.pi]))

    def add(self, a: Value, b: Value) -> Value:
        return Value(a.array + b.array)

    def multiply(self, a: Value, b: Value) -> Value:
        return Value(a.array * b.array)

    def divide(self, a: Value, b: Value) -> Value:
        return Value(a.array / np.where(np.abs(b.array) < 1e-12, np.nan, b.array))

    def whole_power(self, a: Value, count: int) -> Value:
        return Value(a.array * a.array if count == 2 else a.array ** float(count))

    def power(self, a: Value, b: Value) -> Value:
        return Value(a.array**b.array)

    def exp(self, a: Value) -> Value:
        return Value(np.exp(a.array))

    def log(self, a: Value) -> Value:
        return Value(np.log(np.where(a.array > 0, a.array, np.nan)))

    def sqrt(self, a: Value) -> Value:
        return Value(np.sqrt(a.array))

    def normal_cdf(self, a: Value) -> Value:
        from scipy.special import ndtr

        return Value(ndtr(a.array))

    def larger(self, a: Value, b: Value) -> Value:
        return Value(np.maximum(a.array, b.array))

    def total(self, a: Value) -> Value:
        # NumPy's own reduction is slow along a short axis that is innermost in memory.
        return Value(sum(a.array[1:], a.array[0]) if len(a.array) < 6 else a.array.sum(axis=0))

    def product(self, a: Value) -> Value:
        return Value(a.array.prod(axis=0))

    def largest(self, a: Value) -> Value:
        return Value(a.array.max(axis=0))

    def matmul(self, a: Value, b: Value) -> Value:
        left, right = a.array, b.array
        terms = [left[..., k, None] * right[..., None, k, :] for k in range(left.shape[-1])]
        return Value(sum(terms[1:], terms[0]))

    def compare(self, op: Operator, a: Value, b: Value, lenient: bool) -> Array:
        gap = a.array - b.array
        if np.isnan(gap.sum()):
            gap = np.where(a.array == b.array, 0.0, gap)
        distance = np.abs(gap)
        slack = 1e-9 * np.minimum(np.abs(a.array), 1e300) + 1e-10
        if op in (ops.EQ, ops.NE):
            truth = margin(distance <= slack, distance)
        else:
            truth = margin(gap <= slack if op in (ops.LE, ops.GT) else gap >= -slack, distance)
        return -truth if op in (ops.NE, ops.GT, ops.LT) else truth

    def indicator(self, truth: Array) -> Value:
        return Value(np.where(truth == 0, np.nan, truth > 0))

    def choose(self, indicator: Value, a: Value, b: Value) -> Value:
        return Value(np.where(indicator.array == 1, a.array, b.array + indicator.array))

    def machine(self, a: Value) -> tuple[Array, bool]:
        return np.fmax(a.array, 0), True

    def decided(self, holds: Array) -> Array:
        return np.where(holds, 1.0, -1.0)

    def both(self, a: Array, b: Array) -> Array:
        return np.minimum(np.minimum(a, b), a + b)

    def denied(self, truth: Array) -> Array:
        return -truth

    def every(self, truth: Array, axes: int | tuple[int, ...]) -> Array:
        if axes == ():
            return truth
        least = truth.min(axis=axes)
        return np.where(least < 0, np.minimum(truth, 0).sum(axis=axes), least)

    def for_all(self, truth: Array, listed: Value) -> Array:
        return self.every(truth, 0)
