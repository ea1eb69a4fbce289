"""Series that several figures draw."""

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


def broken_line(label: str, x: np.ndarray, y: np.ndarray, *, jump: float) -> Any:
    """A line with a gap wherever it rises by more than `jump` from one point to the next."""
    gaps = 1 + np.flatnonzero(np.diff(y) > jump)
    return th.Line(label, np.insert(x, gaps, x[gaps]), np.insert(y, gaps, np.nan))
