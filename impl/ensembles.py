"""Averages of predictors."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, integer_in

__all__ = ["ensemble_variance"]


def ensemble_variance(size: int, variance: ArrayLike, correlation: ArrayLike) -> Array:
    """The variance of the mean of `size` predictors with one variance and one pairwise correlation.

    >>> float(ensemble_variance(2, variance=2, correlation=0.5))
    1.5
    """
    size = integer_in(size, "size")
    variance, rho = finite_array(variance, "variance"), finite_array(correlation, "correlation")
    if np.any(variance < 0):
        raise ValueError("variance must not be negative.")
    lowest = -1 / max(size - 1, 1)
    if np.any((rho < lowest) | (rho > 1)):
        raise ValueError(f"The correlation of {size} predictors must be from {lowest:g} to 1.")
    return variance * (rho + (1 - rho) / size)
