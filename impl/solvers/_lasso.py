"""The lasso, the elastic net and ridge: a fast method first, and a careful one where it fails."""

from __future__ import annotations

import numpy as np

from impl._checks import Array
from impl._normal_equations import MAX_COLUMNS
from impl.linear import ridge
from impl.solvers._active_set import active_set, exact_residual
from impl.solvers._homotopy import follow_path
from impl.solvers._lasso_gap import lasso_gap
from impl.solvers._many_small import descend
from impl.solvers._problem import Solution, column_sizes, mean_square

_MIN_BATCH = 16
_BLOCK_ENTRIES = 1 << 17
_ROUNDS = 12


def solve_lasso(X: Array, y: Array, l1: Array, l2: Array, tolerance: float) -> Solution:
    """X[problem, n, p], at decreasing weights l1 * ‖b‖₁ + l2 * ‖b‖² in one proportion."""
    count, _, p = X.shape
    sizes, target = column_sizes(X), tolerance * mean_square(y)
    coef = np.zeros((len(l1), count, p))
    objective, gap = np.empty((2, len(l1), count))
    together = count >= _MIN_BATCH and p <= MAX_COLUMNS
    step = max(1, _BLOCK_ENTRIES // (p * p)) if together else 1
    for start in range(0, count, step):
        block = slice(start, start + step)
        if not l1[0]:
            coef[:, block] = [ridge(X[block], y[block], weight) for weight in l2]
        elif together:
            solve_together(X[block], y[block], l1, l2, coef[:, block])
        elif not l2[0]:
            coef[:, start] = follow_path(X[start], y[start], l1 / 2)
        # A few weights at a time keep the residuals no larger than X or the answer.
        rows = max(p, _BLOCK_ENTRIES // y[block].size)
        for some in (slice(k, k + rows) for k in range(0, len(l1), rows)):
            paths = coef[some, block].swapaxes(0, 1)
            found = lasso_gap(X[block], y[block], sizes[block], paths, l1[some], l2[some])
            objective[some, block], gap[some, block] = found[0].T, found[1].T
    for k, b in np.argwhere(~(gap <= target)):
        problem, previous = (X[b], y[b], sizes[b]), coef[k - 1, b] if k else np.zeros(p)
        point = active_set(*problem, previous, l1[k], l2[k])
        (value,), (bound,) = lasso_gap(*problem, point[None], l1[k], l2[k])
        if not bound <= target[b]:
            dual = exact_residual(*problem, point, l1[k], l2[k])
            bound = np.fmin(bound, lasso_gap(*problem, point[None], l1[k], l2[k], dual[None])[1][0])
        if not gap[k, b] < bound:
            coef[k, b], objective[k, b], gap[k, b] = point, value, bound
    return Solution(coef, objective, gap, np.zeros(gap.shape, dtype=bool))


def solve_together(X: Array, y: Array, l1: Array, l2: Array, out: Array) -> None:
    count, n, p = X.shape
    gram = np.ascontiguousarray((X.mT @ X).transpose(1, 2, 0)) / n
    moments = np.ascontiguousarray((y[:, None] @ X)[:, 0].T) / n
    diagonal, coef = gram[range(p), range(p)], np.zeros((p, count))
    for k, level in enumerate(l1 / 2):
        gram[range(p), range(p)] = diagonal + l2[k]
        slopes = np.full((2, p, 1), [[[-level]], [[level]]])
        left, G, c, b = np.arange(count), gram, moments, coef
        for _ in range(_ROUNDS + p):
            coef[:, left] = b = descend(G, c, b, slopes)
            pull = c - np.einsum("jkb,kb->jb", G, b)
            excess = np.abs(pull - level * np.sign(b)) - level * (b == 0)
            unfinished = np.flatnonzero((excess > 1e-11 * level + 1e-14 * np.abs(c)).any(axis=0))
            if not len(unfinished):
                break
            left, G, c, b = (part.take(unfinished, axis=-1) for part in (left, G, c, b))
        out[k] = coef.T
