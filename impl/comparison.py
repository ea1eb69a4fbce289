"""Two classifiers that are scored on one test set."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, integer_in

__all__ = ["lead_law", "reversal_chance"]


def lead_law(n: int, only_first: ArrayLike, only_second: ArrayLike) -> Array:
    """The chances [..., 2n + 1] that the first model leads by -n, ..., n right answers.

    On each of n independent points, it alone is right with the chance `only_first`, and the other
    alone with the chance `only_second`.

    >>> lead_law(1, 0.5, 0.125)
    array([0.125, 0.375, 0.5  ])
    """
    n = integer_in(n, "n")
    up = finite_array(only_first, "only_first")[..., None]
    down = finite_array(only_second, "only_second")[..., None]
    if np.any((up < 0) | (down < 0) | (up + down > 1)):
        raise ValueError("only_first and only_second must be non-negative and add up to at most 1.")
    level = 1 - (up + down)
    law = np.ones(level.shape)
    for _ in range(n):
        before, law = law, np.zeros((*law.shape[:-1], law.shape[-1] + 2))
        law[..., :-2] += down * before
        law[..., 1:-1] += level * before
        law[..., 2:] += up * before
    return law


def reversal_chance(n: int, only_first: ArrayLike, only_second: ArrayLike) -> Array:
    """The chance that the second model scores strictly higher, with the arguments of `lead_law`.

    >>> float(reversal_chance(2, 0.5, 0.25))
    0.1875
    """
    return lead_law(n, only_first, only_second)[..., :n].sum(axis=-1)
