"""Solves many small Gram systems at once, and says for which of them that is accurate."""

from __future__ import annotations

import numpy as np

from impl._checks import Array

MAX_COLUMNS = 32
# With a unit diagonal the smallest eigenvalue exceeds det/e, so the condition number stays
# below 1000·e·p and at least 11 digits survive.
_MIN_DETERMINANT = 1e-3
_BLOCK_ENTRIES = 1 << 16


def solve_gram(gram: Array, moments: Array) -> tuple[Array, Array]:
    """Solve gram[k] @ coef[k] = moments[k]. Where `safe[k]` is false, coef[k] is meaningless."""
    count, p = moments.shape
    coef, safe = np.empty((count, p)), np.empty(count, dtype=bool)
    step = _BLOCK_ENTRIES // (p * p + 1) + 64
    with np.errstate(all="ignore"):
        for start in range(0, count, step):
            block = slice(start, start + step)
            coef[block], safe[block] = _solve_block(gram[block], moments[block])
    return coef, safe


def gram_and_moments(X: Array, y: Array) -> tuple[Array, Array]:
    """XᵀX and Xᵀy for X[problem, n, p], a block at a time, so that X is read from memory once."""
    count, n, p = X.shape
    gram, moments = np.empty((count, p, p)), np.empty((count, 1, p))
    step = _BLOCK_ENTRIES // (n * p)
    if not step:
        return X.mT @ X, (y[:, None] @ X)[:, 0]
    for start in range(0, count, step):
        block = slice(start, start + step)
        # Given one array twice, NumPy calls a routine that is slower on small matrices.
        np.matmul(X[block].mT, X[block].copy(), out=gram[block])
        np.matmul(y[block, None], X[block], out=moments[block])
    return gram, moments[:, 0]


def held_out_predictions(X: Array, y: Array, folds: Array, lam: float) -> tuple[Array, Array]:
    """Cross-validate ridge on X[problem, n, p] from one Gram matrix for each fold.

    `folds` numbers the folds from 0. Where `safe[problem]` is false, the predictions are meaningless.
    """
    count, n, p = X.shape
    predictions, safe = np.empty((count, n)), np.empty(count, dtype=bool)
    members = [_rows_of(folds == fold) for fold in range(folds.max() + 1)]
    shifts = lam * (n - np.bincount(folds))[:, None]
    step = min(count, 2 * _BLOCK_ENTRIES // (n * (p + 1)) + 64) or 1
    # All blocks share one space, since fresh memory would cost as much as the arithmetic.
    space = np.empty((n + len(members) * (p + 1)) * (p + 1) * step)
    with np.errstate(all="ignore"):
        for start in range(0, count, step):
            block = slice(start, start + step)
            predictions[block], safe[block] = _held_out_block(
                X[block], y[block], members, shifts, space
            )
    return predictions, safe


def _rows_of(mask: Array) -> Array | slice:
    """A slice where that is possible, since it copies nothing."""
    rows = np.flatnonzero(mask)
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows


def _held_out_block(
    X: Array, y: Array, members: list[Array | slice], shifts: Array, space: Array
) -> tuple[Array, Array]:
    (count, n, p), k = X.shape, len(members)
    space = space[: (n + k * (p + 1)) * (p + 1) * count].reshape(-1, count)
    data = space[: n * (p + 1)].reshape(n, p + 1, count)
    sums = space[n * (p + 1) :].reshape(p + 1, p + 1, k, count)
    data[:, :p], data[:, p] = X.transpose(1, 2, 0), y.T
    own, rows = sums[p], sums[:p]
    parts = [data[held] for held in members]
    for column in range(p):
        for fold, part in enumerate(parts):
            np.einsum("ib,icb->cb", part[:, column], part[:, column:], out=own[column:, fold])
        # Adding the other folds, unlike subtracting this one, cancels nothing.
        np.matmul(1 - np.eye(k), own[column:], out=rows[column, column:])
        rows[column, column] += shifts
    coef, safe = _eliminate(rows.reshape(p, p + 1, k * count))
    predictions = np.empty((n, count))
    for held, part, fitted in zip(
        members, parts, coef.reshape(p, k, count).swapaxes(0, 1), strict=True
    ):
        predictions[held] = np.einsum("icb,cb->ib", part[:, :p], fitted)
    return predictions.T, np.logical_and.reduce(safe.reshape(k, count))


def _solve_block(gram: Array, moments: Array) -> tuple[Array, Array]:
    p = moments.shape[1]
    rows = np.empty((p, p + 1, len(gram)))
    rows[:, :p], rows[:, p] = gram.transpose(1, 2, 0), moments.T
    coef, safe = _eliminate(rows)
    return coef.T, safe


def _eliminate(rows: Array) -> tuple[Array, Array]:
    """Gaussian elimination on the upper triangle. The batch is the last axis, so that loops are long."""
    p = len(rows)
    diagonal = rows[range(p), range(p)]
    for k in range(1, p):
        # By symmetry, row k needs only the finished rows above it, from its diagonal onwards.
        multipliers = rows[:k, k] / rows[range(k), range(k)]
        rows[k, k:] -= np.einsum("jb,jcb->cb", multipliers, rows[:k, k:])
    pivots, coef = rows[range(p), range(p)], rows[:, p]
    for k in reversed(range(p)):
        coef[k] /= pivots[k]
        coef[:k] -= rows[:k, k] * coef[k]
    safe = (pivots > 1e-250).all(axis=0) & (np.prod(pivots / diagonal, axis=0) > _MIN_DETERMINANT)
    return coef, safe & np.isfinite(coef).all(axis=0)
