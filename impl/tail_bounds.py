"""Bounds on the chance of a rare event, and on the mean of a maximum."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design, finite_array, integer_in

__all__ = ["markov_bound", "massart_bound", "mgf_bound", "realizable_bound", "union_bound"]


def markov_bound(mean: ArrayLike, t: ArrayLike) -> Array:
    """A bound on P(X ≥ t), for X ≥ 0 with this mean. It may exceed 1.

    >>> float(markov_bound(1, 4))
    0.25
    """
    means, levels = finite_array(mean, "mean"), finite_array(t, "t")
    if np.any(means < 0) or np.any(levels <= 0):
        raise ValueError("mean must be at least 0, and t must be above 0.")
    return means / levels


def union_bound(chances: ArrayLike) -> Array:
    """A bound on the chance that any of the events with `chances[..., k]` occurs. It may exceed 1.

    >>> float(union_bound([0.25, 0.5]))
    0.75
    """
    each = finite_array(chances, "chances", 1)
    if np.any((each < 0) | (each > 1)):
        raise ValueError("chances must be from 0 to 1.")
    return np.asarray(each.sum(axis=-1))


def mgf_bound(s: ArrayLike, low: ArrayLike, high: ArrayLike) -> Array:
    """Hoeffding's bound on E exp(s(X − E X)), for X from `low` to `high`.

    >>> round(float(mgf_bound(1, -1, 1)), 4)
    1.6487
    """
    width = finite_array(high, "high") - finite_array(low, "low")
    if np.any(width < 0):
        raise ValueError("low must be at most high.")
    return np.exp((finite_array(s, "s") * width) ** 2 / 8)


def realizable_bound(classifiers: int, n: ArrayLike, epsilon: ArrayLike) -> Array:
    """A bound on the chance that some classifier of a risk above epsilon fits n i.i.d. points.

    >>> round(float(realizable_bound(1000, n=200, epsilon=0.05)), 4)
    0.0454
    """
    count, sizes = integer_in(classifiers, "classifiers"), finite_array(n, "n")
    if np.any((sizes < 1) | (sizes % 1 != 0)):
        raise ValueError("n must be an integer of at least 1.")
    # By its logarithm, since a class such as all 2**2000 tables is too large for a float.
    return np.exp(math.log(count) - sizes * finite_array(epsilon, "epsilon"))


def massart_bound(vectors: ArrayLike) -> Array:
    """A bound on the mean of the largest inner product of fair signs with `vectors[..., k, :]`.

    >>> round(float(massart_bound([[3, 4], [0, 1]])), 4)
    5.8871
    """
    rows = design(vectors, "vectors")
    return np.linalg.norm(rows, axis=-1).max(axis=-1) * math.sqrt(2 * math.log(rows.shape[-2]))
