"""Least squares and ridge regression. Leading axes are batches of separate problems."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design, design_and_response, finite_array, number_in, real_array
from impl._normal_equations import MAX_COLUMNS, gram_and_moments, solve_gram


def least_squares(X: ArrayLike, y: ArrayLike) -> Array:
    """The coefficients that minimise ‖y - X @ b‖²; the shortest ones if X lacks full column rank.

    The rank is judged with each column scaled to one size, so the columns' units do not matter.

    >>> least_squares([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(12)
    array([1., 2.])
    >>> least_squares([[1, 2]], [5]).round(12)
    array([1., 2.])
    """
    X, y = design_and_response(X, y, read=real_array)
    return _solve(X, y, 0.0)


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """The coefficients that minimise mean((y - X @ b)²) + lam * ‖b‖².

    >>> ridge([[1], [1]], [2, 4], lam=1)
    array([1.5])
    """
    X, y = design_and_response(X, y, read=real_array)
    return _solve(X, y, X.shape[-2] * number_in(lam, "lam", 0))


def predict(X: ArrayLike, coef: ArrayLike) -> Array:
    """X[..., n, p] times coef[..., p], for each problem of the batch.

    >>> predict([[1, 0], [1, 1]], [[1, 2], [0, 1]])
    array([[1., 3.],
           [0., 1.]])
    """
    X, coef = finite_array(X, "X", 2), finite_array(coef, "coef", 1)
    if X.shape[-1] != coef.shape[-1]:
        raise ValueError(
            f"X has {X.shape[-1]} columns, but there are {coef.shape[-1]} coefficients."
        )
    return coef @ X.T if X.ndim == 2 else (X @ coef[..., None])[..., 0]


def _solve(X: Array, y: Array, shift: float) -> Array:
    """Minimise ‖y - X @ b‖² + shift * ‖b‖².

    An entry of X that is not finite spoils its Gram matrix, so only unsafe problems are read for one.
    """
    *_, n, p = X.shape
    if (batch := X.shape[:-2]) != y.shape[:-1]:
        batch = np.broadcast_shapes(batch, y.shape[:-1])
        X, y = (
            np.broadcast_to(finite_array(X, "X"), (*batch, n, p)),
            np.broadcast_to(y, (*batch, n)),
        )
    if not p or 0 in batch:
        return np.zeros((*batch, p))
    X, y = X.reshape(-1, n, p), y.reshape(-1, n)
    coef, safe = np.empty((len(X), p)), np.zeros(len(X), dtype=bool)
    with np.errstate(all="ignore"):
        if p <= MAX_COLUMNS and (shift or p <= n):
            coef, safe = solve_gram(*gram_and_moments(X, y), shift)
        elif n <= MAX_COLUMNS and not shift:
            # The shortest solution is a combination of the rows. One far smaller than another
            # may not count towards the rank.
            kernel = X @ X.mT
            (weights, safe), lengths = solve_gram(kernel, y), np.einsum("bii->ib", kernel)
            safe &= lengths.max(axis=0) < 1e6 * lengths.min(axis=0)
            coef = (weights[:, None] @ X)[:, 0]
    if not safe.all():
        coef[~safe] = _solve_orthogonally(finite_array(X[~safe], "X"), y[~safe], shift)
    return coef.reshape(*batch, p)


def _solve_orthogonally(X: Array, y: Array, shift: float) -> Array:
    count, n, p = X.shape
    if shift and p > n:
        # The solution lies in the row space, which is the smaller one.
        basis, triangle = np.linalg.qr(X.mT)
        return (basis @ _solve_orthogonally(triangle.mT, y, shift)[..., None])[..., 0]
    if shift:
        X = np.concatenate([X, np.broadcast_to(np.sqrt(shift) * np.eye(p), (count, p, p))], axis=1)
        y = np.concatenate([y, np.zeros((count, p))], axis=1)
    scale = _column_scale(X)
    reduced = np.asarray(
        np.linalg.qr(np.concatenate([X / scale[:, None], y[..., None]], axis=2), mode="r")
    )
    triangle, rotated = reduced[:, :p, :p], reduced[:, :p, p:]
    ranks = _rank(np.linalg.svd(triangle, compute_uv=False), X.shape)
    coef = np.zeros((count, p))
    for rank in set(ranks.tolist()) - {0}:
        some = ranks == rank
        if rank == p:
            coef[some] = np.linalg.solve(triangle[some], rotated[some])[..., 0] / scale[some]
        else:
            coef[some] = _shortest_solution(triangle[some], rotated[some], scale[some], rank)
    return coef


def _column_scale(X: Array) -> Array:
    """Powers of two, so that scaling adds no rounding."""
    return np.ldexp(1.0, np.frexp(np.abs(X).max(axis=-2))[1] - 1)


def _rank(singular_values: Array, shape: tuple[int, ...]) -> Array:
    cutoff = max(shape[-2:]) * np.finfo(float).eps * singular_values[..., :1]
    return np.sum(singular_values > cutoff, axis=-1)


def _shortest_solution(triangle: Array, rotated: Array, scale: Array, rank: int) -> Array:
    """The shortest coefficients in the columns' own units, not in the scaled ones."""
    left, singular, right = np.linalg.svd(triangle, full_matrices=False)
    target = left[..., :rank].mT @ rotated / singular[:, :rank, None]
    # Householder QR stays accurate on rows of very different sizes if the largest come first.
    order = np.argsort(-scale, axis=1, kind="stable")
    rows = np.take_along_axis(right[:, :rank].mT * scale[..., None], order[..., None], axis=1)
    basis, upper = np.linalg.qr(rows)
    coef = (basis @ np.linalg.solve(upper.mT, target))[..., 0]
    return np.take_along_axis(coef, np.argsort(order, axis=1), axis=1)


def hat_factor(X: Array, shift: float = 0.0) -> Array:
    """B[..., n, k] such that B @ B.T is the hat matrix for the penalty shift * ‖b‖²."""
    if not X.shape[-1]:
        return X
    if shift:
        left, singular, _ = np.linalg.svd(X, full_matrices=False)
        return left * (singular / np.hypot(singular, np.sqrt(shift)))[..., None, :]
    left, singular, _ = np.linalg.svd(X / _column_scale(X)[..., None, :], full_matrices=False)
    return left * (np.arange(singular.shape[-1]) < _rank(singular, X.shape)[..., None, None])


def hat_matrix(X: ArrayLike, lam: float = 0.0) -> Array:
    """The matrix that takes y to the fitted values of least squares, or of `ridge`.

    >>> hat_matrix([[1], [1]])
    array([[0.5, 0.5],
           [0.5, 0.5]])
    """
    X = design(X)
    factor = hat_factor(X, X.shape[-2] * number_in(lam, "lam", 0))
    return factor @ factor.mT


class FixedDesignErrors(NamedTuple):
    """Expected squared errors, each averaged over the inputs."""

    bias2: Array
    variance: Array
    train: Array
    test: Array
    optimism: Array


def fixed_design_errors(
    design: ArrayLike, mean: ArrayLike, noise_variance: float
) -> FixedDesignErrors:
    """The errors of least squares on y = mean + noise, and on fresh noise at the same inputs.

    A design that lacks full column rank counts with its rank.

    >>> errors = fixed_design_errors([[1], [1]], mean=[0, 0], noise_variance=1)
    >>> float(errors.train), float(errors.test)
    (0.5, 1.5)
    """
    design, mean = design_and_response(design, mean, ("design", "mean"))
    noise_variance = number_in(noise_variance, "noise_variance", 0)
    basis = hat_factor(design)
    n, p = design.shape[-2], np.count_nonzero(np.any(basis, axis=-2), axis=-1)
    projected = (basis @ (mean[..., None, :] @ basis).mT)[..., 0]
    bias2 = np.mean((mean - projected) ** 2, axis=-1)
    variance = noise_variance * p / n + 0 * bias2
    train = bias2 + noise_variance * (n - p) / n
    return FixedDesignErrors(
        bias2, variance, train, bias2 + noise_variance + variance, 2 * variance
    )
