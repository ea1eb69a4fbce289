"""Minimises mean((y - X @ b)²) + lam * penalty(b): checks the arguments and chooses a method."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, finite_array, number_in
from impl.linear import least_squares, predict
from impl.penalties import L0, Penalty, Separable, WeightedSum
from impl.solvers._convex import solve_convex
from impl.solvers._lasso import solve_lasso
from impl.solvers._nonconvex import solve_l0, solve_nonconvex
from impl.solvers._problem import ROUNDING, Solution, column_sizes, mean_square, prepare
from impl.solvers._proximal import solve_proximal
from impl.solvers.subsets import MAX_FEATURES


class ConvergenceWarning(RuntimeWarning):
    """A fit did not reach its tolerance, and has `converged` false.

    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", ConvergenceWarning)  # Raise it instead.
    """


class Fit(NamedTuple):
    """A penalised fit. For a batch, each field but `lam` has the batch's leading axes.

    `gap` bounds objective - minimum, and is None where no bound is known (inf within a batch).
    `is_global` says that the gap is within the tolerance. A fit that is `converged` but not
    global is only stationary: no change of one coefficient improves it.

    >>> from impl.penalties import L0
    >>> fit = fit_penalized([[1, 0], [0, 1]], [3, 1], L0(), 1)
    >>> fit.coef, fit.objective, fit.is_global
    (array([3., 0.]), 1.5, True)
    """

    coef: Array
    intercept: Any
    objective: Any
    gap: Any
    converged: Any
    is_global: Any
    lam: float


def fit_penalized(
    X: ArrayLike,
    y: ArrayLike,
    penalty: Penalty,
    lam: float,
    *,
    intercept: bool = False,
    tolerance: float = 1e-8,
) -> Fit:
    """Minimise mean((y - X @ b)²) + lam * penalty(b). An intercept is not penalised.

    `tolerance` is the largest gap to accept, as a fraction of the objective at b = 0.

    >>> from impl.penalties import L1
    >>> fit = fit_penalized([[1, 0], [0, 1]], [3, 0.5], L1(), 1)
    >>> fit.coef, fit.converged, fit.gap < 1e-12
    (array([2., 0.]), True, True)
    """
    return _fits(X, y, penalty, np.array([number_in(lam, "lam", 0)]), intercept, tolerance)[0]


def penalized_path(
    X: ArrayLike,
    y: ArrayLike,
    penalty: Penalty,
    lams: ArrayLike,
    *,
    intercept: bool = False,
    tolerance: float = 1e-8,
) -> list[Fit]:
    """What `fit_penalized` gives at each weight, in the order of `lams`, but sharing the work.

    >>> from impl.penalties import L1
    >>> [fit.coef for fit in penalized_path([[1, 0], [0, 1]], [3, 1], L1(), [0.5, 2])]
    [array([2.5, 0.5]), array([1., 0.])]
    """
    lams = finite_array(lams, "lams")
    if lams.ndim != 1:
        raise ValueError(f"lams must be a list of weights, but its shape is {lams.shape}.")
    if np.any(lams < 0):
        raise ValueError(f"Each weight in lams must be at least 0, not {lams.min():g}.")
    return _fits(X, y, penalty, lams, intercept, tolerance)


def _fits(
    X: ArrayLike, y: ArrayLike, penalty: Penalty, lams: Array, intercept: bool, tolerance: float
) -> list[Fit]:
    X, y, x_mean, y_mean, batch = prepare(X, y, intercept)
    tolerance = number_in(tolerance, "tolerance", 0, 1, strict=True)
    if not isinstance(penalty, Penalty):
        raise ValueError(f"penalty must be one of impl.penalties, such as L1(), not {penalty!r}.")
    penalty._check_size(X.shape[2])
    negated, order = np.unique(-lams, return_inverse=True)
    coef, objective, gap, stationary = _solve(X, y, penalty, -negated, tolerance)
    gap = np.fmin(gap, objective)  # No objective is negative.
    is_global = gap <= tolerance * mean_square(y)
    converged = is_global | stationary
    if not converged.all():
        warnings.warn(
            f"{np.sum(~converged)} of {converged.size} fits with {penalty!r} did not reach the "
            f"tolerance {tolerance:g}. See `converged` and `gap` in the result.",
            ConvergenceWarning,
            stacklevel=3,
        )
    if not penalty.is_convex:
        gap[~is_global] = np.inf

    def each(values: Array) -> Iterable[Any]:
        values = values[order].reshape(len(order), *batch, *values.shape[2:])
        return values if values.ndim > 1 else values.tolist()

    offset = y_mean - np.vecdot(coef, x_mean)
    unknown = np.isinf(gap[order].min(axis=1, initial=np.inf)).tolist()
    gaps = (None if none else value for none, value in zip(unknown, each(gap), strict=True))
    fields = each(offset), each(objective), gaps, each(converged), each(is_global)
    return list(map(Fit, each(coef), *fields, lams.tolist()))


def _solve(X: Array, y: Array, penalty: Penalty, lams: Array, tolerance: float) -> Solution:
    """At distinct decreasing weights."""
    count, _, p = X.shape
    total = WeightedSum([(1, penalty)])
    positive = lams[lams > 0] if total.terms and p and count else lams[:0]
    if len(positive) == len(lams) > 0:
        return _solve_penalized(X, y, total, lams, tolerance)
    solution = Solution.blank(len(lams), count, p)
    solution.put(slice(len(positive), None), *_unpenalized(X, y))
    if len(positive):
        solution.put(slice(len(positive)), *_solve_penalized(X, y, total, positive, tolerance))
    return solution


def _solve_penalized(
    X: Array, y: Array, penalty: WeightedSum, lams: Array, tolerance: float
) -> Solution:
    count, _, p = X.shape
    l1, l2, others = penalty._peeled()
    if not others:
        solution = solve_lasso(X, y, l1 * lams, l2 * lams, tolerance)
    elif not l1 and [term for _, term in others] == [L0()] and p <= MAX_FEATURES:
        solution = solve_l0(X, y, others[0][0] * lams, l2 * lams)
    else:
        solution = Solution.blank(len(lams), count, p)
        solve: Any = solve_convex if penalty.is_convex else solve_nonconvex
        if any(isinstance(term, Separable) for _, term in others):
            if len(others) > 1:
                raise ValueError(
                    f"Cannot fit {penalty!r}: only L1 and ridge can be added to your own penalty."
                )
            solve = solve_proximal
        for b in range(count):
            for k, answer in enumerate(solve(X[b], y[b], penalty, lams, tolerance)):
                solution.put((k, b), *answer)
    if penalty.is_convex and not np.all(solution.gap <= tolerance * mean_square(y)):
        # At a weight too small to matter, least squares gives the better bound.
        _, error, slack = _unpenalized(X, y)
        np.fmin(solution.gap, np.maximum(solution.objective - error, 0) + slack, out=solution.gap)
    return solution


def _unpenalized(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """Least squares, its error and its gap: the part of the residual that X can still explain."""
    coef = least_squares(X, y)
    residual = y - predict(X, coef)
    error, missed = mean_square(residual), mean_square(predict(X, least_squares(X, residual)))
    noise = ROUNDING * (np.sqrt(mean_square(y)) + np.vecdot(np.abs(coef), column_sizes(X)))
    return coef, error, missed + noise * (np.sqrt(error) + noise)
