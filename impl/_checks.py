"""Turns arguments into arrays, with an error that names what is wrong."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Array: TypeAlias = np.ndarray[Any, Any]
Reader: TypeAlias = Callable[[ArrayLike, str, int], Array]


def real_array(value: ArrayLike, name: str, min_ndim: int = 0) -> Array:
    """`value` as floats, which may still be NaN or infinite."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "c":
            raise TypeError
        array = array.astype(float, copy=False)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a rectangular array of real numbers.") from None
    if array.ndim < min_ndim:
        raise ValueError(
            f"{name} must have at least {min_ndim} axes, but its shape is {array.shape}."
        )
    return array


def finite_array(value: ArrayLike, name: str, min_ndim: int = 0) -> Array:
    array = real_array(value, name, min_ndim)
    # A finite sum of squares shows it in one pass, and with no array of truths.
    is_finite = array.flags.c_contiguous and math.isfinite(np.vdot(array, array))
    if not (is_finite or np.isfinite(array).all()):
        raise ValueError(f"{name} contains NaN or an infinite value.")
    return array


def design(X: ArrayLike, name: str = "X", read: Reader = finite_array) -> Array:
    matrix = read(X, name, 2)
    if not matrix.shape[-2]:
        raise ValueError(f"{name} has no rows.")
    return matrix


def design_and_response(
    X: ArrayLike, y: ArrayLike, names: tuple[str, str] = ("X", "y"), read: Reader = finite_array
) -> tuple[Array, Array]:
    """X[..., n, p] and y[..., n], whose leading axes broadcast. X is taken in by `read`."""
    matrix, response = design(X, names[0], read), finite_array(y, names[1], 1)
    if matrix.shape[:-1] == response.shape:
        return matrix, response
    shapes = f"{names[0]} has the shape {matrix.shape} and {names[1]} has {response.shape}"
    if matrix.shape[-2] != response.shape[-1]:
        raise ValueError(f"{shapes}: the last axis of {names[1]} must have one value for each row.")
    try:
        np.broadcast_shapes(matrix.shape[:-2], response.shape[:-1])
    except ValueError:
        raise ValueError(
            f"{shapes}: their leading axes, which are batches, do not match."
        ) from None
    return matrix, response


def number_in(
    value: Any, name: str, low: float = -math.inf, high: float = math.inf, *, strict: bool = False
) -> float:
    """A finite number from low to high; `strict` leaves out both ends."""
    value = value.item() if isinstance(value, np.ndarray) and not value.ndim else value
    is_number = isinstance(value, (float, int, numbers.Real)) and math.isfinite(value)
    if not is_number or not (low < value < high if strict else low <= value <= high):
        words = ("above", "below") if strict else ("at least", "at most")
        limits = [
            f" {word} {end:g}"
            for word, end in zip(words, (low, high), strict=True)
            if math.isfinite(end)
        ]
        raise ValueError(f"{name} must be a finite number{' and'.join(limits)}, not {value!r}.")
    return float(value)


def integer_in(value: Any, name: str, low: int = 1, high: float = math.inf) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Integral)
        or not low <= int(value) <= high
    ):
        limits = f"from {low} to {high:,}" if math.isfinite(high) else f"of at least {low}"
        raise ValueError(f"{name} must be an integer {limits}, not {value!r}.")
    return int(value)


def probability_array(value: ArrayLike, name: str) -> Array:
    array = finite_array(value, name, 1)
    if np.count_nonzero(array < 0) or abs(np.add.reduce(array, None) - 1) > 1e-9:
        raise ValueError(f"{name} must be non-negative and add up to 1.")
    return array
