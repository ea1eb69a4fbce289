"""Splitting the expected squared error into noise, squared bias and variance."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, probability_array

#: So many stay in the processor's cache.
_BLOCK_ENTRIES = 1 << 15


class BiasVariance(NamedTuple):
    noise: Array
    bias2: Array
    variance: Array
    error: Array


def bias_variance(
    predictions: ArrayLike,
    mean: ArrayLike,
    noise_variance: ArrayLike,
    probabilities: ArrayLike | None = None,
) -> BiasVariance:
    """The decomposition at each input, from `predictions[training set, ...]`.

    `mean` and `noise_variance` are those of y at the inputs. The training sets count equally, or
    by their `probabilities`. Noise is its own part, and is not counted as bias.

    >>> parts = bias_variance([1, 3], mean=0, noise_variance=1)
    >>> float(parts.bias2), float(parts.variance), float(parts.error)
    (4.0, 1.0, 6.0)
    """
    predictions, noise = (
        finite_array(predictions, "predictions", 1),
        finite_array(noise_variance, "noise_variance"),
    )
    weights = None if probabilities is None else probability_array(probabilities, "probabilities")
    if not len(predictions) or (weights is not None and weights.shape != predictions.shape[:1]):
        raise ValueError(
            "predictions needs at least one training set, and one probability for each."
        )
    if np.any(noise < 0):
        raise ValueError("noise_variance must not be negative.")
    weights = np.full(len(predictions), 1 / len(predictions)) if weights is None else weights
    flat = predictions.reshape(len(weights), -1)
    centre, spread, step = weights @ flat, 0.0, _BLOCK_ENTRIES // (flat.shape[1] + 1) + 1
    for start in range(0, len(flat), step):
        deviations = flat[start : start + step] - centre
        spread += weights[start : start + step] @ np.square(deviations, out=deviations)
    centre, variance = (np.reshape(part, predictions.shape[1:])[()] for part in (centre, spread))
    bias2 = (centre - finite_array(mean, "mean")) ** 2
    return BiasVariance(noise + 0 * bias2, bias2, variance, noise + bias2 + variance)
