"""Keeping the features that are most correlated with the response."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design_and_response, integer_in
from impl.learners import Learner
from impl.neighbors import new_inputs

__all__ = ["ScreenedLearner", "screen_features"]


class Screening(NamedTuple):
    #: The kept columns, best first.
    columns: Array
    #: Every column's correlation with the response.
    correlations: Array

    def select(self, X: ArrayLike) -> Array:
        """The kept columns of X[..., n, p]."""
        matrix, p = np.asarray(X), self.correlations.shape[-1]
        if matrix.ndim < 2 or matrix.shape[-1] != p:
            raise ValueError(f"X must have rows of {p} columns, but its shape is {matrix.shape}.")
        batch = np.broadcast_shapes(matrix.shape[:-2], self.columns.shape[:-1])
        columns = np.broadcast_to(self.columns, (*batch, self.columns.shape[-1]))
        matrix = np.broadcast_to(matrix, (*batch, *matrix.shape[-2:]))
        return np.take_along_axis(matrix, columns[..., None, :], axis=-1)


def screen_features(X: ArrayLike, y: ArrayLike, keep: int, *, signed: bool = False) -> Screening:
    """The `keep` columns with the largest absolute correlation with y, or the largest `signed` one.

    A constant has correlation 0, and a tie goes to the earlier column. Screening looks at y, so
    doing it before a split leaks: cross-validate a `ScreenedLearner` instead.

    >>> X, y = [[0, 3], [2, 2], [1, 1]], [1, 2, 3]
    >>> screen_features(X, y, 1).correlations.round(12)
    array([ 0.5, -1. ])
    >>> screen_features(X, y, 1).columns, screen_features(X, y, 1, signed=True).columns
    (array([1]), array([0]))
    """
    X, y = design_and_response(X, y)
    keep = integer_in(keep, "keep", 1, X.shape[-1])
    (features, lengths), (response, length) = _centred(X), _centred(y[..., None])
    correlations = (response.mT @ features)[..., 0, :] / lengths / length
    scores = correlations if signed else np.abs(correlations)
    return Screening(_best(scores, keep), correlations)


def _best(scores: Array, keep: int) -> Array:
    """Where the `keep` largest are, in order. Only they are sorted."""
    last = np.partition(scores, -keep, axis=-1)[..., -keep, None]
    above, tied = scores > last, scores == last
    kept = above | tied & (tied.cumsum(axis=-1) <= keep - above.sum(axis=-1, keepdims=True))
    columns = np.nonzero(kept)[-1].reshape(*scores.shape[:-1], keep)
    order = np.argsort(-np.take_along_axis(scores, columns, axis=-1), axis=-1, kind="stable")
    return np.take_along_axis(columns, order, axis=-1)


def _centred(X: Array) -> tuple[Array, Array]:
    """The centred columns and their lengths, with 1 as the length of a constant column."""
    # Taking off the first row makes a constant exactly 0, which its rounded mean would not.
    centred = X - X[..., :1, :]
    centred -= centred.mean(axis=-2, keepdims=True)
    lengths = np.sqrt(np.einsum("...ij,...ij->...j", centred, centred))
    if np.isinf(lengths).any():
        raise ValueError("A sum of squares overflows; rescale X and y.")
    return centred, np.where(lengths > 0, lengths, 1)


@dataclass(frozen=True)
class ScreenedLearner:
    """`screen_features` on the training rows alone, and then `learner` on the kept columns.

    >>> from impl import LinearLearner
    >>> ScreenedLearner(LinearLearner(), 1)([[1, 1], [0, 2], [1, 3]], [2, 4, 6], [[9, 5]])
    array([10.])
    """

    learner: Learner
    keep: int
    signed: bool = False

    def __post_init__(self) -> None:
        integer_in(self.keep, "keep")

    def __call__(self, X: ArrayLike, y: ArrayLike, X_new: ArrayLike) -> Array:
        X, y = design_and_response(X, y)
        X_new, _ = new_inputs(X, y, X_new)
        kept = screen_features(X, y, self.keep, signed=self.signed)
        return self.learner(kept.select(X), y, kept.select(X_new))
