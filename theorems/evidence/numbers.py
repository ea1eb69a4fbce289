"""Arrays of floats or of fractions, and how they are compared and shown."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from theorems.records.quantities import Listing, Quantity, Ratio, written

Array: TypeAlias = np.ndarray[Any, Any]

#: Truth has a third value for comparisons with NaN, which only a guard may hide.
FALSE, UNKNOWN, TRUE = 0.0, 0.5, 1.0
_MAX_DENOMINATOR = 20_000
_MAX_SHOWN = 8


def _nearby_fraction(value: Any) -> Any:
    if not isinstance(value, float) or not math.isfinite(value):
        return value
    fraction = Fraction(value).limit_denominator(_MAX_DENOMINATOR)
    return fraction if abs(fraction - value) <= 1e-13 * max(1.0, abs(value)) else value


def to_fractions(array: Array) -> Array:
    """Each float that is a small fraction up to rounding becomes that fraction."""
    distinct, places = np.unique(array, return_inverse=True)
    return np.array([_nearby_fraction(v) for v in distinct.tolist()], dtype=object)[
        places.ravel()
    ].reshape(array.shape)


def to_machine(array: Array) -> Array:
    if array.dtype != object:
        return array
    return array.astype(int if all(isinstance(value, int) for value in array.flat) else float)


def compared(op: str, left: Array, right: Array, tolerance: float) -> Array:
    """The truth of a relation, entry by entry. Fractions are compared without any tolerance."""
    a, b = np.asarray(left, dtype=float), np.asarray(right, dtype=float)
    exact = np.asarray(left - right)
    gap = np.where(a == b, 0.0, a - b)
    size = np.maximum(1.0, np.maximum(np.abs(a), np.abs(b)))
    slack = np.where(np.isfinite(size), tolerance * size, 0.0)
    if exact.dtype == object:
        is_exact = np.vectorize(lambda value: not isinstance(value, float), otypes=[bool])(exact)
        gap, slack = np.where(is_exact, exact.astype(float), gap), np.where(is_exact, 0.0, slack)
    below, above = gap < -slack, gap > slack
    holds = {
        "eq": ~(below | above),
        "ne": below | above,
        "lt": below,
        "ge": ~below,
        "gt": above,
        "le": ~above,
    }
    return np.where(np.isnan(gap), UNKNOWN, holds[op])


def row_codes(columns: list[Array], outcomes: int) -> Array:
    """The same small integer for outcomes on which all the arrays agree, up to rounding."""
    table = np.concatenate(
        [
            np.broadcast_to(c, (outcomes, *c.shape[1:])).reshape(outcomes, -1).astype(float)
            for c in columns
        ],
        axis=1,
    )
    ranks = np.empty(table.shape, dtype=np.int64)
    for column, values in enumerate(np.nan_to_num(table, nan=np.inf, posinf=1e300).T):
        distinct, places = np.unique(values, return_inverse=True)
        is_new = np.diff(distinct) > 1e-11 * np.abs(distinct[np.abs(distinct) < 1e300]).max(
            initial=0
        )
        ranks[:, column] = np.concatenate([[0], np.cumsum(is_new)])[places]
    return np.unique(ranks, axis=0, return_inverse=True)[1].ravel()


def quantity(value: Any) -> Quantity:
    """A number or an array, as a run records it."""
    if isinstance(value, np.ndarray) and value.ndim:
        return Listing(tuple(map(quantity, value[:_MAX_SHOWN])), cut=len(value) > _MAX_SHOWN)
    number = value.item() if isinstance(value, np.ndarray | np.generic) else value
    if not isinstance(number, float) and number.denominator <= 10**6:
        top, bottom = number.numerator, number.denominator
        return top if bottom == 1 else Ratio(top, bottom)
    if math.isfinite(number):
        return float(number) + 0.0
    return "nan" if math.isnan(number) else "∞" if number > 0 else "−∞"


def shown(value: Any) -> str:
    return written(quantity(value))


def as_float(value: Any) -> float | None:
    """The value as one finite float, if it is one."""
    return float(value) if np.ndim(value) == 0 and math.isfinite(float(value)) else None
