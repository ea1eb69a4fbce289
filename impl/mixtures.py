"""The EM algorithm, for mixtures of Gaussians with diagonal covariances."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from impl._checks import Array, design, finite_array, number_in

__all__ = ["Mixture", "em_step", "log_joint", "responsibilities"]


class Mixture(NamedTuple):
    """The classes' weights[..., K], and their means[..., K, p] and variances[..., K, p]."""

    weights: ArrayLike
    means: ArrayLike
    variances: ArrayLike


def log_joint(X: ArrayLike, mixture: Mixture) -> Array:
    """[..., n, K]: the log density of each row of X[..., n, p] together with each class.

    >>> np.exp(log_joint([[0]], Mixture([1], [[0]], [[1]]))).round(3)
    array([[0.399]])
    """
    points, weights = design(X), finite_array(mixture.weights, "weights", 1)
    means, variances = design(mixture.means, "means"), design(mixture.variances, "variances")
    shape = (weights.shape[-1], points.shape[-1])
    if means.shape[-2:] != shape or variances.shape[-2:] != shape:
        raise ValueError(f"means and variances must end in the shape {shape}: classes by columns.")
    if np.any(weights <= 0) or np.any(np.abs(weights.sum(axis=-1) - 1) > 1e-9):
        raise ValueError("weights must be positive and add up to 1.")
    if np.any(variances <= 0):
        raise ValueError("variances must be positive.")
    squares, spread = _squares(points, means), variances[..., None, :, :]
    log_density = -np.sum(squares / spread + np.log(2 * np.pi * spread), axis=-1) / 2
    return np.log(weights)[..., None, :] + log_density


def responsibilities(log_densities: ArrayLike) -> Array:
    """The E-step of any mixture: each class's posterior, from joint log_densities[..., K].

    >>> responsibilities(np.log([0.1, 0.3]))
    array([0.25, 0.75])
    """
    return scipy.special.softmax(finite_array(log_densities, "log_densities", 1), axis=-1)


def em_step(X: ArrayLike, mixture: Mixture, *, min_variance: float = 1e-6) -> Mixture:
    """One step of EM. Without the floor `min_variance`, a class could collapse on one point.

    The likelihood does not fall, if the mixture's own variances are at least that floor.

    >>> fit = em_step([[0], [4]], Mixture([1], [[0]], [[1]]))
    >>> fit.means, fit.variances
    (array([[2.]]), array([[4.]]))
    """
    points, floor = design(X), number_in(min_variance, "min_variance", 0, strict=True)
    # A class far from every point would otherwise underflow to the weight 0.
    shares = np.maximum(responsibilities(log_joint(points, mixture)), 1e-300)
    within = shares / shares.sum(axis=-2, keepdims=True)
    means = np.swapaxes(within, -1, -2) @ points
    variances = np.sum(within[..., None] * _squares(points, means), axis=-3)
    return Mixture(shares.mean(axis=-2), means, np.maximum(variances, floor))


def _squares(points: Array, means: Array) -> Array:
    return (points[..., :, None, :] - means[..., None, :, :]) ** 2
