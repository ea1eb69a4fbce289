"""Principal component analysis."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design

__all__ = ["pca"]


class Components(NamedTuple):
    mean: Array
    directions: Array
    variances: Array


def pca(X: ArrayLike) -> Components:
    """The mean of the rows of X[..., n, p], and the eigendecomposition of their covariance.

    The rows of `directions[..., p, p]` are orthonormal, in decreasing order of `variances[..., p]`,
    which divide by n. Each direction's entry of the largest size is positive.

    >>> fit = pca([[1, 0], [-1, 0], [0, 2], [0, -2]])
    >>> fit.directions[0] + 0, fit.variances
    (array([0., 1.]), array([2. , 0.5]))
    """
    points = design(X)
    (n, p), mean = points.shape[-2:], points.mean(axis=-2)
    if not p:
        raise ValueError("X has no columns.")
    # Forming the covariance would lose the small variances.
    _, sizes, directions = np.linalg.svd(points - mean[..., None, :], full_matrices=n < p)
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=-1)[..., None], axis=-1)
    variances = np.zeros_like(mean)
    variances[..., : min(n, p)] = sizes**2 / n
    return Components(mean, directions * np.sign(largest), variances)
