"""Descends on many small piecewise quadratic problems at once. The batch is the last axis."""

from __future__ import annotations

import numpy as np

from impl._checks import Array
from impl._normal_equations import eliminate


def descend(
    gram: Array, moments: Array, start: Array, slopes: Array, box: Array | None = None
) -> Array:
    """One round on b @ gram @ b / 2 - moments @ b + Σ max(slopes[0] * b, slopes[1] * b).

    A sweep over the coordinates guesses which of them sit at zero or at an end of their box.
    Newton steps on the others then give the exact answer, if the guess was right.
    """
    coef, curvatures = start.copy(), _curvatures(gram)
    for j, (row, least, most) in enumerate(zip(gram, *slopes, strict=True)):
        coef[j] = 0
        pull = moments[j] - np.einsum("k...,k...->...", row, coef)
        pull -= np.minimum(np.maximum(pull, least), most)
        pull /= curvatures[j]
        coef[j] = pull if box is None else np.minimum(np.maximum(pull, box[0, j]), box[1, j])
    low, high = np.where(coef < 0, -np.inf, 0), np.where(coef > 0, np.inf, 0)
    if box is not None:
        low, high = np.maximum(low, box[0]), np.minimum(high, box[1])
    with np.errstate(all="ignore"):
        return _newton(gram, moments - np.where(coef > 0, slopes[1], slopes[0]), coef, low, high)


def _curvatures(gram: Array) -> Array:
    """The diagonal, with 1 for a column of zeros."""
    diagonal = gram.diagonal().T
    return np.where(diagonal, diagonal, 1)


def _newton(gram: Array, moments: Array, coef: Array, low: Array, high: Array) -> Array:
    """Minimise the quadratic alone. A coordinate that reaches `low` or `high` stays there."""
    (p, count), free = coef.shape, (coef > low) & (coef < high)
    rows = np.empty((p, p + 1, count))
    np.multiply(gram, free[:, None] & free, out=rows[:, :p])
    np.multiply(moments - np.einsum("jk...,k...->j...", gram, coef), free, out=rows[:, p])
    # The extra curvature turns a dependent set of columns into a long step to a bound.
    rows.reshape(-1, count)[:: p + 2] = _curvatures(gram) * (1 + 4e-15)
    move = eliminate(rows)
    move = np.where(np.isfinite(move), move, 0)
    end = np.where(move > 0, high, low)
    reach = np.where(move, (end - coef) / move, np.inf)
    length = reach.min(axis=0, initial=1)
    coef = np.where(reach <= length, end, coef + length * move)
    if len(cut := (length < 1).nonzero()[0]):
        gram = gram.take(cut, axis=2) if gram.shape[2] > 1 else gram
        coef[:, cut] = _newton(gram, *(a.take(cut, axis=1) for a in (moments, coef, low, high)))
    return coef
