"""Split conformal prediction: intervals from the errors on a calibration set."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, integer_in, number_in

__all__ = ["conformal_interval", "conformal_threshold"]


def conformal_threshold(scores: ArrayLike, k: int) -> Array:
    """The k-th smallest of scores[..., n], counting from 1. For k = n + 1 it is ∞.

    >>> float(conformal_threshold([5, 1, 3], 2))
    3.0
    """
    scores = finite_array(scores, "scores", 1)
    k = integer_in(k, "k", 1, scores.shape[-1] + 1)
    padded = np.concatenate([scores, np.full((*scores.shape[:-1], 1), np.inf)], axis=-1)
    return np.partition(padded, k - 1)[..., k - 1]


def conformal_interval(
    residuals: ArrayLike, predictions: ArrayLike, alpha: float
) -> tuple[Array, Array]:
    """The ends of intervals around predictions[..., m] that each miss with chance at most alpha.

    The residuals[..., n] come from points that the model was not fitted on. With too few of them
    the interval is the whole line.

    >>> conformal_interval([1, -3, 2], [10], alpha=0.5)
    (array([8.]), array([12.]))
    """
    scores = np.abs(finite_array(residuals, "residuals", 1))
    centres = finite_array(predictions, "predictions", 1)
    # Read as a decimal, since in floats 10 · (1 − 0.7) is above 3.
    level = 1 - Fraction(str(number_in(alpha, "alpha", 0, 1, strict=True)))
    width = conformal_threshold(scores, math.ceil((scores.shape[-1] + 1) * level))[..., None]
    return centres - width, centres + width
