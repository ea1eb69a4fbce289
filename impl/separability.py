"""Linear separability, decided by a linear programme."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from impl._checks import Array, design_and_response
from impl.surrogates import signs

__all__ = ["separate"]


class Separation(NamedTuple):
    separable: Array
    coef: Array
    intercept: Array
    hinge: Array


def separate(X: ArrayLike, y: ArrayLike) -> Separation:
    """The hyperplane of least mean hinge loss, for labels -1 and 1, and whether it separates them.

    That loss, `hinge`, is 0 exactly when some hyperplane separates the classes. `separable` is
    read off the returned hyperplane, so True is certain up to rounding. False rests on the
    solver, which can miss a gap below about 1e-7 of a column's range.

    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> separate(corners, [[-1, -1, -1, 1], [-1, 1, 1, -1]]).separable  # AND, XOR
    array([ True, False])
    """
    points, labels = design_and_response(X, signs(y))
    batch, (n, p) = np.broadcast_shapes(points.shape[:-2], labels.shape[:-1]), points.shape[-2:]
    points, labels = np.broadcast_to(points, (*batch, n, p)), np.broadcast_to(labels, (*batch, n))
    coef, intercept, hinge = np.empty((*batch, p)), np.empty(batch), np.empty(batch)
    for at in np.ndindex(batch):
        coef[at], intercept[at], hinge[at] = _least_hinge(points[at], labels[at])
    margins = labels * ((points @ coef[..., None])[..., 0] + intercept[..., None])
    return Separation(np.all(margins > 0, axis=-1), coef, intercept[()], hinge[()])


def _least_hinge(X: Array, y: Array) -> tuple[Array, float, float]:
    """Minimise the total slack, subject to margin + slack ≥ 1 and slack ≥ 0 at each point."""
    from scipy import optimize, sparse

    # The solver's tolerances are absolute, so each column is brought into [0, 1].
    n, p = X.shape
    low, span = X.min(axis=0), np.ptp(X, axis=0)
    span[span == 0] = 1
    signed = y[:, None] * np.column_stack([(X - low) / span, np.ones(n)])
    row, column = np.nonzero(signed)
    places = np.r_[row, :n], np.r_[column, p + 1 : p + 1 + n]
    rows = sparse.csc_array((np.r_[signed[row, column], np.ones(n)], places))
    # With no integers this is `linprog`, which takes longer to start than to solve a small problem.
    result = optimize.milp(
        np.r_[np.zeros(p + 1), np.ones(n)],
        constraints=optimize.LinearConstraint(rows, 1),
        bounds=optimize.Bounds(np.r_[np.full(p + 1, -np.inf), np.zeros(n)]),
    )
    if not result.success:
        raise RuntimeError(f"The linear programme was not solved: {result.message}")
    coef = result.x[:p] / span
    return coef, result.x[p] - low @ coef, result.fun / n
