"""How rich a class is on n points. A class is its table `values[..., member, point]`."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design, integer_in, number_in

__all__ = [
    "growth_function",
    "labellings",
    "linear_rademacher",
    "rademacher_complexity",
    "vc_dimension",
]


def labellings(n: int) -> Array:
    """All 2ⁿ rows of n zeros and ones, for n up to 16.

    >>> labellings(2).tolist()
    [[0, 0], [0, 1], [1, 0], [1, 1]]
    """
    n = integer_in(n, "The number of points", 1, 16)
    return np.arange(2**n)[:, None] >> np.arange(n)[::-1] & 1


def _weights(n: int) -> Array:
    return (2 * labellings(n) - 1) / n


def rademacher_complexity(values: ArrayLike) -> Array:
    """The mean, over every choice of signs s, of the largest mean of s·f in the class.

    >>> float(rademacher_complexity([[0, 0], [1, 1]]))
    0.25
    """
    table = design(values, "values")
    return (table @ _weights(table.shape[-1]).T).max(axis=-2).mean(axis=-1)


def linear_rademacher(X: ArrayLike, radius: float = 1) -> Array:
    """The Rademacher complexity of x ↦ w·x with ‖w‖ ≤ radius, on the rows of X[..., n, p].

    >>> float(linear_rademacher([[3, 0], [0, 4]]))
    2.5
    """
    X, radius = design(X), number_in(radius, "radius", 0)
    return radius * np.linalg.norm(_weights(X.shape[-2]) @ X, axis=-1).mean(axis=-1)


def _codes(labels: ArrayLike) -> tuple[Array, int]:
    """Each row as a binary number, and the number of points."""
    table = design(labels, "labels")
    if np.any((table != 0) & (table != 1)):
        raise ValueError("labels must be 0 or 1.")
    n = integer_in(table.shape[-1], "The number of points", 1, 62)
    return table.astype(np.int64) @ (1 << np.arange(n, dtype=np.int64)[::-1]), n


def _distinct(codes: Array) -> Array:
    return 1 + np.count_nonzero(np.diff(np.sort(codes)), axis=-1)


def growth_function(labels: ArrayLike) -> Array:
    """In how many ways the class labels these points. Its maximum over n points is Π(n).

    >>> int(growth_function([[0, 1], [1, 1], [0, 1]]))
    2
    """
    return _distinct(_codes(labels)[0])


def vc_dimension(labels: ArrayLike) -> Array:
    """The most of these points, up to 16, that the class labels in every way.

    >>> int(vc_dimension([[0, 0], [0, 1], [1, 1]]))
    1
    """
    codes, n = _codes(labels)
    largest = np.zeros(codes.shape[:-1], dtype=int)
    for subset, size in enumerate(labellings(n).sum(axis=1)):
        if 2**size <= codes.shape[-1]:
            largest = np.maximum(largest, size * (_distinct(codes & subset) == 2**size))
    return largest
