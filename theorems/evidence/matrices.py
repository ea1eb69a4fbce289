"""The inverse and the rank in any kind of number, by the Faddeev–LeVerrier recursion.

It needs no pivot, and so no comparison, and divides by the determinant alone.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from theorems.evidence.axes import widened
from theorems.evidence.given import read
from theorems.evidence.numbers import Bound, Value
from theorems.language import operators as ops

if TYPE_CHECKING:
    from theorems.evidence.numbers import Numbers


def trace(by: Numbers, matrix: Value) -> Value:
    return by.total(matrix.map(np.diagonal, 0, -2, -1).map(np.moveaxis, -1, 0))


def _steps(by: Numbers, matrix: Value) -> Iterator[tuple[Value, Value]]:
    """The characteristic polynomial's coefficients from the second on, each with its cofactor."""
    size = matrix.array.shape[-1]
    cofactor = identity = by.given(read(np.eye(size)[None], "I", 0))
    for k in range(1, size + 1):
        product = by.matmul(matrix, cofactor)
        coefficient = by.multiply(trace(by, product), by.constant(Fraction(-1, k)))
        yield coefficient, cofactor
        cofactor = by.add(product, by.multiply(coefficient.map(widened, 2), identity))


def _is_from_code(matrix: Value) -> bool:
    return (
        matrix.bound.rounded
        and matrix.array.dtype == float
        and bool(np.isfinite(matrix.array).all())
    )


def inverse(by: Numbers, matrix: Value) -> Value:
    if _is_from_code(matrix) and np.all(rank(by, matrix).array == matrix.array.shape[-1]):
        array = np.linalg.inv(matrix.array)
        size = float(np.abs(array).max())
        return Value(
            array, Bound(size, (size * array.shape[-1]) ** 2 * matrix.bound.error, 0, True)
        )
    *_, (last, cofactor) = _steps(by, matrix)
    return by.divide(cofactor, by.negative(last).map(widened, 2))


def rank(by: Numbers, matrix: Value) -> Value:
    """AᵀA has as many coefficients that are not zero as it has positive eigenvalues."""
    if _is_from_code(matrix):
        ranks = np.linalg.matrix_rank(matrix.array, tol=matrix.bound.error * matrix.array.shape[-1])
        return by.given(read(ranks, "a rank", 0))
    gram, zero = by.matmul(matrix.map(np.swapaxes, -1, -2), matrix), by.constant(Fraction(0))
    nonzero = (by.indicator(by.compare(ops.NE, c, zero, False)) for c, _ in _steps(by, gram))
    return reduce(by.add, nonzero)
