"""Series for figures that show the results of a simulation."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import theorems as th


def mean_dots(label: str, x: ArrayLike, draws: ArrayLike, *, ddof: int = 0) -> Any:
    """The mean of each row of `draws`, one row for each x, with bars of two standard errors."""
    draws = np.asarray(draws)
    error = 2 * draws.std(axis=1, ddof=ddof) / draws.shape[1] ** 0.5
    return th.Dots(label, x, draws.mean(axis=1), error)


def histogram_bars(label: str, draws: ArrayLike) -> Any:
    """The share of the draws at each value that occurs."""
    values, counts = np.unique(draws, return_counts=True)
    return th.Bars(label, values, counts / counts.sum())
