"""Weights that turn a mean over training inputs into a mean over test inputs."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array

__all__ = ["importance_weights"]


def importance_weights(train: ArrayLike, test: ArrayLike) -> Array:
    """test / train, for the probabilities `train[..., x]` and `test[..., x]` of each input x.

    Each input must be possible in training.

    >>> importance_weights([0.5, 0.5], [0.25, 0.75])
    array([0.5, 1.5])
    """
    p, q = _laws(train, "train"), _laws(test, "test")
    if p.shape[-1] != q.shape[-1]:
        raise ValueError(f"train has {p.shape[-1]} inputs, and test has {q.shape[-1]}.")
    if not p.all():
        raise ValueError("train must give each input a positive probability.")
    return q / p


def _laws(value: ArrayLike, name: str) -> Array:
    array = finite_array(value, name, 1)
    if np.any(array < 0) or np.any(np.abs(array.sum(axis=-1) - 1) > 1e-9):
        raise ValueError(f"{name} must be non-negative and add up to 1 along its last axis.")
    return array
