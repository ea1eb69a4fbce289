"""Solves many small Gram systems at once, and says for which of them that is accurate."""

from __future__ import annotations

import numpy as np

from impl._checks import Array

MAX_COLUMNS = 32
# With a unit diagonal the smallest eigenvalue exceeds det/e, so the condition number stays
# below 1000·e·p and at least 11 digits survive.
_MIN_DETERMINANT = 1e-3
_BLOCK_ENTRIES = 1 << 16


def solve_gram(gram: Array, moments: Array, shift: float = 0.0) -> tuple[Array, Array]:
    """Solve (gram[k] + shift * I) @ coef[k] = moments[k]. Only a `safe[k]` one has a meaning."""
    count, p = moments.shape
    coef, safe = np.empty((count, p)), np.empty(count, dtype=bool)
    step = 2 * _BLOCK_ENTRIES // (p * p + 1) + 64
    with np.errstate(all="ignore"):
        for start in range(0, count, step):
            block = slice(start, start + step)
            coef[block], safe[block] = _solve_block(gram[block], moments[block], shift)
    return coef, safe


def gram_and_moments(X: Array, y: Array) -> tuple[Array, Array]:
    """XᵀX and Xᵀy for X[problem, n, p], a block at a time, so that X is read from memory once."""
    count, n, p = X.shape
    if not X.strides[0]:  # The problems share one design.
        return np.broadcast_to(X[0].T @ X[0], (count, p, p)), y @ X[0]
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
    sizes = np.bincount(folds)
    # Folds of one size go next to each other, so that one call of NumPy serves them all.
    order = np.lexsort((folds, sizes[folds]))
    rows = slice(None) if np.array_equal(order, np.arange(n)) else order
    step = min(count, 2 * _BLOCK_ENTRIES // (n * (p + 1)) + 64) or 1
    # All blocks share one space, since fresh memory would cost as much as the arithmetic.
    space = np.empty((n + len(sizes) * (p + 1)) * (p + 1) * step)
    with np.errstate(all="ignore"):
        for start in range(0, count, step):
            block = slice(start, start + step)
            predictions[block, rows], safe[block] = _held_out_block(
                X[block, rows], y[block, rows], sorted(sizes.tolist()), lam, space
            )
    return predictions, safe


def _held_out_block(
    X: Array, y: Array, sizes: list[int], lam: float, space: Array
) -> tuple[Array, Array]:
    """The folds are consecutive, and of these sizes."""
    (count, n, p), k = X.shape, len(sizes)
    space = space[: (n + k * (p + 1)) * (p + 1) * count].reshape(-1, count)
    data = space[: n * (p + 1)].reshape(n, p + 1, count)
    sums = space[n * (p + 1) :].reshape(p + 1, p + 1, k, count)
    data[:, :p], data[:, p] = X.transpose(1, 2, 0), y.T
    own, rows, parts = sums[p], sums[:p], []
    for size in set(sizes):
        alike = slice(sizes.index(size), sizes.index(size) + sizes.count(size))
        held = slice(sum(sizes[: alike.start]), sum(sizes[: alike.stop]))
        parts.append((alike, held, data[held].reshape(-1, size, p + 1, count)))
    others, shifts = 1 - np.eye(k), lam * (n - np.array(sizes))[:, None]
    for j in range(p):
        for alike, _, part in parts:
            np.einsum("fib,ficb->cfb", part[:, :, j], part[:, :, j:], out=own[j:, alike])
        # Adding the other folds, unlike subtracting this one, cancels nothing.
        np.matmul(others, own[j:], out=rows[j, j:])
        rows[j, j] += shifts
    coef, safe = _checked(rows.reshape(p, p + 1, k * count))
    coef, predictions = coef.reshape(p, k, count), np.empty((n, count))
    for alike, held, part in parts:
        out = predictions[held].reshape(len(part), -1, count)
        np.einsum("ficb,cfb->fib", part[:, :, :p], coef[:, alike], out=out)
    return predictions.T, np.logical_and.reduce(safe.reshape(k, count))


def _solve_block(gram: Array, moments: Array, shift: float) -> tuple[Array, Array]:
    p = moments.shape[1]
    rows = np.empty((p, p + 1, len(gram)))
    rows[:, :p], rows[:, p] = gram.transpose(1, 2, 0), moments.T
    rows.reshape(-1, len(gram))[:: p + 2] += shift
    coef, safe = _checked(rows)
    return coef.T, safe


def _checked(rows: Array) -> tuple[Array, Array]:
    pivots = np.einsum("jjb->jb", rows[:, : len(rows)])
    shares = pivots.copy()
    coef = eliminate(rows)
    np.divide(pivots, shares, out=shares)
    safe = (pivots.min(axis=0) > 1e-250) & (shares.prod(axis=0) > _MIN_DETERMINANT)
    return coef, safe & np.isfinite(coef).all(axis=0)


def eliminate(rows: Array) -> Array:
    """Solves symmetric systems in place, from the upper triangle and a last column for the right side.

    The batch is the last axis, so that loops are long.
    """
    p = len(rows)
    pivots, coef = rows.diagonal().T, rows[:, p]
    for k in range(1, p):
        # By symmetry, row k needs only the finished rows above it, from its diagonal onwards.
        rows[k, k:] -= np.einsum("jb,jcb->cb", rows[:k, k] / pivots[:k], rows[:k, k:])
    for k in range(p - 1, 0, -1):
        coef[k] /= pivots[k]
        coef[:k] -= rows[:k, k] * coef[k]
    coef[0] /= pivots[0]
    return coef
