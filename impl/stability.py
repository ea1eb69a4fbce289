"""How much a learner depends on one training point."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, integer_in, number_in

__all__ = ["replace_one_stability", "ridge_median"]


def replace_one_stability(
    fit: Callable[[Array], Array],
    loss: Callable[[Array, Array], Array],
    sample: ArrayLike,
    points: ArrayLike,
) -> Array:
    """The most that the loss at one of `points` moves when one of them replaces a sample point.

    `fit` turns samples[..., n] into one number each, which pays `loss(number, point)`.

    >>> from impl import absolute_loss
    >>> float(replace_one_stability(lambda S: S.mean(axis=-1), absolute_loss, [0, 1], [0, 1]))
    0.5
    """
    sample, points = finite_array(sample, "sample", 1), finite_array(points, "points", 1).ravel()
    n = integer_in(sample.shape[-1], "The size of sample")
    integer_in(len(points), "The number of points")
    changed = np.where(np.eye(n, dtype=bool), points[:, None, None], sample[..., None, None, :])
    before = loss(np.asarray(fit(sample))[..., None, None, None], points)
    return np.abs(loss(fit(changed)[..., None], points) - before).max(axis=(-3, -2, -1))


def ridge_median(sample: ArrayLike, lam: float) -> Array:
    """The number w that minimises mean |w − sample[..., n]| + lam·w².

    >>> float(ridge_median([1, 1], lam=1))
    0.5
    """
    sample, lam = finite_array(sample, "sample", 1), number_in(lam, "lam", 0, strict=True)
    n = integer_in(sample.shape[-1], "The size of sample")
    # With k points below w the slope vanishes at the k-th of these; the median picks the right k.
    flat = np.broadcast_to(np.arange(n, -n - 1, -2) / (2 * lam * n), (*sample.shape[:-1], n + 1))
    return np.median(np.concatenate([sample, flat], axis=-1), axis=-1)
