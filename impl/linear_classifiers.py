"""The perceptron and logistic regression, for labels -1 and 1. An intercept is a column of ones."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from impl._checks import Array, design_and_response, finite_array, integer_in, number_in
from impl.surrogates import signs

__all__ = ["logistic_regression", "logistic_risk", "perceptron"]


class Run(NamedTuple):
    path: Array
    mistakes: Array


def perceptron(X: ArrayLike, y: ArrayLike, passes: int = 1) -> Run:
    """From 0, go through the rows of X[..., n, p], and add y·x at each mistake. A score of 0 is one.

    `path[..., n * passes + 1, p]` has the weights before each round, and after the last.

    >>> run = perceptron([[1, 0], [0, 1]], [1, -1], passes=2)
    >>> run.path[-1], int(run.mistakes)
    (array([ 1., -1.]), 2)
    """
    rows = _signed_rows(X, y)
    path, mistakes = [np.zeros_like(rows[..., 0, :])], np.zeros(rows.shape[:-2], dtype=int)
    for row in list(np.moveaxis(rows, -2, 0)) * integer_in(passes, "passes"):
        wrong = np.sum(row * path[-1], axis=-1) <= 0
        path.append(path[-1] + wrong[..., None] * row)
        mistakes += wrong
    return Run(np.stack(path, axis=-2), mistakes)


def logistic_risk(X: ArrayLike, y: ArrayLike, coef: ArrayLike) -> Array:
    """The mean of log(1 + exp(-y · x·coef)) over the rows, with the natural logarithm.

    >>> round(float(logistic_risk([[1], [2]], [1, -1], [0])), 3)
    0.693
    """
    rows, weights = _signed_rows(X, y), finite_array(coef, "coef", 1)
    if weights.shape[-1] != rows.shape[-1]:
        raise ValueError(f"coef must have one value for each of the {rows.shape[-1]} columns of X.")
    return _risk(rows, weights)


def logistic_regression(X: ArrayLike, y: ArrayLike, lam: float = 0) -> Array:
    """A minimiser coef[..., p] of `logistic_risk` + lam ‖coef‖², by Newton's method.

    Without a penalty there is none if a hyperplane separates the labels, even with some points on
    it. That raises a ValueError.

    >>> np.exp(logistic_regression([[1]] * 4, [1, 1, 1, -1])).round(9)
    array([3.])
    """
    rows, lam = _signed_rows(X, y), number_in(lam, "lam", 0)
    coef = np.empty_like(rows[..., 0, :])
    for problem in np.ndindex(rows.shape[:-2]):
        # In these units neither the test nor the steps depend on the columns' scales.
        units = np.maximum(np.abs(rows[problem]).max(axis=0), np.sqrt(lam))
        units[units == 0] = 1
        scaled = rows[problem] / units
        if not lam and _can_be_separated(scaled):
            raise ValueError("The labels can be separated, so no minimiser exists. Pass lam > 0.")
        coef[problem] = _newton(scaled, lam / units**2) / units
    return coef


def _signed_rows(X: ArrayLike, y: ArrayLike) -> Array:
    matrix, labels = design_and_response(X, y)
    return matrix * signs(labels)[..., None]


def _risk(rows: Array, coef: Array) -> Array:
    return np.logaddexp(0, -(rows @ coef[..., None])[..., 0]).mean(axis=-1)


def _can_be_separated(rows: Array) -> bool:
    """Whether some direction gives no negative margin, and margins that add up to 1."""
    n, p = rows.shape
    found = scipy.optimize.linprog(
        np.zeros(p), -rows, np.zeros(n), [rows.sum(axis=0)], [1], bounds=(None, None)
    )
    return bool(found.success)


def _newton(rows: Array, lams: Array) -> Array:
    def objective(w: Array) -> Array:
        return _risk(rows, w) + lams @ w**2

    w = np.zeros(rows.shape[1])
    for _ in range(1000):
        wrong = scipy.special.expit(-rows @ w)
        gradient = 2 * lams * w - wrong @ rows / len(rows)
        hessian = np.diag(2 * lams) + rows.T * (wrong * (1 - wrong)) @ rows / len(rows)
        step, now = np.linalg.lstsq(hessian, gradient, rcond=None)[0], objective(w)
        if gradient @ step <= 1e-13 * now:
            return w - step
        while objective(w - step) > now - gradient @ step / 4:
            step /= 2
        w = w - step
    raise ValueError("Newton's method did not converge. Pass a larger lam.")
