"""What numbers that are another library's expressions share: they are worked on one at a time."""

from __future__ import annotations

import contextlib
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from theorems.evidence.numbers import Array, Numbers, Value
from theorems.support.errors import NotEvaluable


class Entrywise(Numbers):
    _plus: Callable[[Any, Any], Any] = staticmethod(operator.add)
    _times: Callable[[Any, Any], Any] = staticmethod(operator.mul)
    _larger: Callable[[Any, Any], Any]
    _both: Callable[[Any, Any], Any]

    def __init__(self, library: str, operations: int) -> None:
        self._library, self._remaining, self.active = library, operations, contextlib.nullcontext

    def _each(self, function: Callable[..., Any], *arrays: Array) -> Array:
        self._remaining -= math.prod(np.broadcast_shapes(*map(np.shape, arrays)))
        if self._remaining < 0:
            raise NotEvaluable(f"This is too large for {self._library}. Take smaller sizes.")
        # The libraries' own floats may leave a flag behind, which NumPy would report as its own.
        with np.errstate(invalid="ignore"):
            return np.frompyfunc(function, len(arrays), 1)(*arrays)

    def _values(self, function: Callable[..., Any], *values: Value) -> Value:
        return Value(self._each(function, *(value.array for value in values)))

    def _reduced(self, function: Callable[..., Any], array: Array) -> Array:
        result = array[0]
        for row in array[1:]:
            result = self._each(function, result, row)
        return result

    def add(self, a: Value, b: Value) -> Value:
        return self._values(self._plus, a, b)

    def multiply(self, a: Value, b: Value) -> Value:
        return self._values(self._times, a, b)

    def larger(self, a: Value, b: Value) -> Value:
        return self._values(self._larger, a, b)

    def total(self, a: Value) -> Value:
        return Value(self._reduced(self._plus, a.array))

    def product(self, a: Value) -> Value:
        return Value(self._reduced(self._times, a.array))

    def largest(self, a: Value) -> Value:
        return Value(self._reduced(self._larger, a.array))

    def matmul(self, a: Value, b: Value) -> Value:
        terms = self.multiply(a.map(np.expand_dims, -1), b.map(np.expand_dims, -3))
        return self.total(terms.map(np.moveaxis, -2, 0))

    def both(self, a: Array, b: Array) -> Array:
        return self._each(self._both, a, b)

    def every(self, truth: Array, axes: int | tuple[int, ...]) -> Array:
        for axis in [axes] if isinstance(axes, int) else [-1] * len(axes):
            truth = self._reduced(self._both, np.moveaxis(truth, axis, 0))
        return truth
