"""Cross-validation."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design_and_response, finite_array, integer_in, real_array
from impl._normal_equations import MAX_COLUMNS, held_out_predictions
from impl.learners import Learner, LinearLearner
from impl.losses import Loss, squared_loss

# Beyond these, one product of large matrices for each fold is the faster way.
_MAX_FAST_FOLDS, _MAX_FAST_ROWS = 32, 500


class CrossValidation(NamedTuple):
    #: The held-out loss, pooled over all points.
    error: Array
    #: At each point, the prediction of the model that did not see it, and its loss.
    predictions: Array
    losses: Array


def kfold(n: int, k: int, rng: np.random.Generator | None = None) -> Array:
    """The fold of each of n points: k consecutive blocks, shuffled if `rng` is given.

    >>> kfold(5, 2)
    array([0, 0, 0, 1, 1])
    """
    n = integer_in(n, "n", 2)
    folds = np.arange(n) * integer_in(k, "The number of folds", 2, n) // n
    return folds if rng is None else rng.permutation(folds)


def cross_validate(
    learner: Learner, X: ArrayLike, y: ArrayLike, folds: int | ArrayLike, loss: Loss = squared_loss
) -> CrossValidation:
    """Cross-validate on `folds`: their number, or each point's fold. n folds is leave-one-out.

    >>> from impl import LinearLearner
    >>> round(9 * float(cross_validate(LinearLearner(), [[1]] * 4, [1, 2, 3, 4], folds=4).error))
    20
    """
    # An entry that is not finite makes its problem unsafe, and is found before the refits.
    X, y = design_and_response(X, y, read=real_array)
    n = y.shape[-1]
    labels = kfold(n, folds) if np.ndim(folds) == 0 else finite_array(folds, "folds")  # type: ignore[arg-type]
    if labels.shape != (n,) or len(np.unique(labels)) < 2:
        raise ValueError(f"folds must give each of the {n} points one of at least two folds.")
    labels = np.unique(labels, return_inverse=True)[1]
    if (
        type(learner) is LinearLearner
        and 0 < X.shape[-1] <= MAX_COLUMNS
        and labels.max() < _MAX_FAST_FOLDS
        and n <= _MAX_FAST_ROWS
    ):
        predictions = _linear_predictions(learner, X, y, labels)
    else:
        predictions = _refitted_predictions(learner, X, y, labels)
    losses = loss(y, predictions)
    return CrossValidation(losses.mean(axis=-1), predictions, losses)


def _refitted_predictions(learner: Learner, X: Array, y: Array, labels: Array) -> Array:
    X, predictions = finite_array(X, "X"), np.empty(np.broadcast_shapes(X.shape[:-1], y.shape))
    for label in range(labels.max() + 1):
        held = labels == label
        predictions[..., held] = learner(X[..., ~held, :], y[..., ~held], X[..., held, :])
    return predictions


def _linear_predictions(learner: LinearLearner, X: Array, y: Array, labels: Array) -> Array:
    """By the normal equations where they are accurate, and by refitting elsewhere."""
    shape, (n, p) = np.broadcast_shapes(X.shape[:-1], y.shape), X.shape[-2:]
    X, y = (
        np.broadcast_to(X, (*shape, p)).reshape(-1, n, p),
        np.broadcast_to(y, shape).reshape(-1, n),
    )
    predictions, safe = held_out_predictions(X, y, labels, learner.lam)
    if not safe.all():
        predictions[~safe] = _refitted_predictions(learner, X[~safe], y[~safe], labels)
    return predictions.reshape(shape)
