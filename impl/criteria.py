"""What to add to a training error so that it estimates the error on fresh responses."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design_and_response, finite_array, number_in, probability_array
from impl.linear import hat_factor, predict

__all__ = ["aic", "bic", "covariance_penalty", "mallows_cp"]


def covariance_penalty(
    fits: ArrayLike, y: ArrayLike, probabilities: ArrayLike | None = None
) -> Array:
    """(2/n) Σ Cov(fitᵢ, yᵢ): the optimism of any rule, from its fits[training set, ..., n] to y.

    The training sets share their inputs. They are taken as the whole law of y, and count equally
    or by their `probabilities`. If they are B random draws, multiply by B/(B - 1) for no bias.

    >>> float(covariance_penalty(fits=[[0.5], [1.5]], y=[[0], [2]]))
    1.0
    """
    fits, y = finite_array(fits, "fits", 2), finite_array(y, "y", 2)
    if fits.shape != y.shape or not y.size:
        raise ValueError(
            f"fits and y must have one shape, and not be empty; they have {fits.shape} and "
            f"{y.shape}."
        )
    weights = None if probabilities is None else probability_array(probabilities, "probabilities")
    if weights is not None and weights.shape != y.shape[:1]:
        raise ValueError(f"probabilities must have one value for each of the {len(y)} rows of y.")
    fits, y = (values - np.average(values, axis=0, weights=weights) for values in (fits, y))
    return 2 * np.average(fits * y, axis=0, weights=weights).mean(axis=-1)


def aic(X: ArrayLike, y: ArrayLike, noise_variance: float) -> Array:
    """Akaike's criterion for least squares with a known noise variance σ²: deviance + 2p.

    The deviance is -2 times the Gaussian log-likelihood, RSS/σ² + n log(2πσ²). A design that
    lacks full column rank counts with its rank, and one without columns predicts 0.

    >>> round(float(aic([[1], [1]], [0, 2], noise_variance=1)), 4)
    7.6758
    """
    X, y = design_and_response(X, y)
    return _charged_deviance(X, y, noise_variance, 2)


def bic(X: ArrayLike, y: ArrayLike, noise_variance: float) -> Array:
    """Schwarz's criterion: as `aic`, but a coefficient costs log n in place of 2.

    >>> round(float(bic([[1], [1]], [0, 2], noise_variance=1)), 4)
    6.3689
    """
    X, y = design_and_response(X, y)
    return _charged_deviance(X, y, noise_variance, math.log(X.shape[-2]))


def mallows_cp(X: ArrayLike, y: ArrayLike, noise_variance: float | None = None) -> Array:
    """The training error of least squares plus 2σ²p/n, where p is the rank of X.

    Without `noise_variance`, σ² is estimated by RSS/(n - p).

    >>> round(float(mallows_cp([[1], [1]], [0, 2], noise_variance=1)), 4)
    2.0
    """
    X, y = design_and_response(X, y)
    n, (rss, rank) = X.shape[-2], _rss_and_rank(X, y)
    if noise_variance is not None:
        return (rss + 2 * number_in(noise_variance, "noise_variance", 0) * rank) / n
    if np.any(rank == n):
        raise ValueError("X fits any response exactly, so noise_variance must be given.")
    return (rss + 2 * rss / (n - rank) * rank) / n


def _rss_and_rank(X: Array, y: Array) -> tuple[Array, Array]:
    basis = hat_factor(X)
    residual = y - predict(basis, predict(basis.mT, y))
    return np.sum(residual**2, axis=-1), np.count_nonzero(np.any(basis, axis=-2), axis=-1)


def _charged_deviance(X: Array, y: Array, noise_variance: float, cost: float) -> Array:
    noise_variance = number_in(noise_variance, "noise_variance", 0, strict=True)
    rss, rank = _rss_and_rank(X, y)
    constant = X.shape[-2] * math.log(2 * math.pi * noise_variance)
    return rss / noise_variance + constant + cost * rank
