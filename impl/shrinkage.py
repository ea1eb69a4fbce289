"""Estimating a mean by shrinking its observation."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array

__all__ = ["james_stein"]


def james_stein(x: ArrayLike) -> Array:
    """(1 - (p - 2)/‖x‖²) x for x[..., p] with noise of variance 1, and p ≥ 3. It leaves 0 alone.

    >>> james_stein([2, 0, 0])
    array([1.5, 0. , 0. ])
    """
    x = finite_array(x, "x", 1)
    if (p := x.shape[-1]) < 3:
        raise ValueError(f"x must have at least 3 coordinates, but it has {p}.")
    length = np.hypot.reduce(x, axis=-1, keepdims=True)
    length = np.where(length > 0, length, 1)
    return x - (p - 2) * (x / length) / length
