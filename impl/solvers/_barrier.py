"""An interior-point method: Newton's method on a penalty whose kinks are rounded less and less.

Its steps cost more than those of ADMM, but their number hardly depends on how X is scaled.
A norm c * t becomes s - mu * log(mu + s) with s = hypot(mu, c * t). That is the logarithmic
barrier of its cone, with the cone's own variable minimised out.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from impl._checks import Array
from impl.penalties import Bridge, Group, Penalty, TraceNorm
from impl.solvers._conic import Answer, Conic
from impl.solvers._problem import DENSE_WIDTH, EPS, mean_square

_NEWTON_STEPS = 40
#: The rounding shrinks by such a factor from one centre to the next. The slower one is surer.
PACES = 100, 10


def applies(problem: Conic) -> bool:
    """Whether every term has a known Hessian that takes no more room than a few copies of X."""
    room = np.inf if problem.is_dense else max(DENSE_WIDTH**2, problem.X.size)
    for _, g, at in problem.terms:
        if isinstance(g, Group):
            room -= np.sum(g._sizes**2)
        elif isinstance(g, TraceNorm):
            room -= (at.stop - at.start) ** 2
        elif not isinstance(g, Bridge) and not getattr(g, "_elastic", None):
            return False
    return room >= 0


def barrier(
    problem: Conic, lam: float, target: float, orthogonal: bool, pace: float = PACES[0]
) -> Answer:
    w, mu, lower = np.zeros(problem.width), problem.scale * pace / 10, 0.0
    best, trend = problem.answer(w, lam, lower), None
    # Going beyond the target makes it plain which rows are zero.
    while best.gap > target / 100 and mu > pace * EPS * problem.scale:
        mu /= pace
        # Near their end the centres move in proportion to mu.
        starts = [w] if trend is None else [w, w + trend / pace]
        centre, bound = _centre(problem, starts, lam, mu, orthogonal)
        w, trend, lower = centre, centre - w, max(lower, bound)
        best = problem.answer(w, lam, lower)
    rows, A = problem.A @ w, problem.pattern
    smallest = np.minimum.reduceat(np.append(problem.sizes[A.indices], 0), A.indptr[:-1])
    for reach in 10.0 ** np.arange(5, -1, -1):
        z = problem.prox(rows, reach * mu / lam)
        # A coefficient may be tiny only because its column is huge.
        zero = (z == 0) & ((rows * smallest) ** 2 <= 100 * target)
        tidy = problem.answer(problem.snapped(w, z, zero), lam, lower)
        if tidy.gap <= max(target, best.gap):
            return tidy
    return best


def _centre(
    problem: Conic, starts: list[Array], lam: float, mu: float, orthogonal: bool
) -> tuple[Array, float]:
    """Nearly the minimiser of the rounded objective, and the lower bound that it gives."""
    is_small = isinstance(problem.A, np.ndarray)

    def rounded(w: Array, hessians: bool = False) -> tuple[float, Array, list[Any]]:
        z = problem.A @ w
        parts = [_rounded(g, z[at], lam * c, mu, hessians, is_small) for c, g, at in problem.terms]
        values, slopes, bends = zip(*parts, strict=True)
        error = float(mean_square(problem.residual(w)))
        return error + sum(values), np.concatenate(slopes), list(bends)

    w = min(starts, key=lambda start: rounded(start)[0])
    for left in reversed(range(_NEWTON_STEPS)):
        value, u, bends = rounded(w, hessians=True)
        bend = _block_diagonal(bends, is_dense=is_small)
        curvature = problem.At @ (bend @ problem.A)
        solve = (problem.orthogonal_solver if orthogonal else problem.solver)(curvature)
        pull = problem.pull(problem.residual(w)) - problem.At @ u
        move = solve(pull)
        gain, length = pull @ move, 1.0
        if gain <= mu / 4 or not left:
            break
        while length > 1e-10 and not rounded(w + length * move)[0] <= value - length * gain / 10:
            length /= 2
        if length <= 1e-10:
            break
        w = w + length * move
    return w, problem.lower_bound(w, u, lam, solve, lambda v: bend @ v)


def _block_diagonal(blocks: list[Any], *, is_dense: bool) -> Any:
    from scipy import linalg, sparse

    diagonal = np.diag if is_dense else sparse.diags_array
    blocks = [diagonal(block) if block.ndim == 1 else block for block in blocks]
    if len(blocks) == 1:
        return blocks[0]
    return linalg.block_diag(*blocks) if is_dense else sparse.block_diag(blocks, format="csr")


def _rounded(
    g: Penalty, z: Array, c: float, mu: float, hessian: bool, is_dense: bool
) -> tuple[float, Array, Any]:
    """The value, gradient and (if asked for) Hessian of c * g, rounded by the amount mu.

    A diagonal Hessian is given as a vector.
    """
    if isinstance(g, TraceNorm):
        return _rounded_trace_norm(z.reshape(g.shape), c, mu, hessian)
    if isinstance(g, Group):
        value, ratio, s = _rounded_norm(g._norms(z[None])[0], c, mu)
        gradient = np.repeat(ratio, g._sizes) * z
        if not hessian:
            return value, gradient, None
        entries = gradient / np.repeat(np.sqrt(s), g._sizes)
        if is_dense:
            group = np.repeat(np.arange(len(s)), g._sizes)
            bend = np.diag(ratio[group]) - np.outer(entries, entries) * (group[:, None] == group)
            return value, gradient, bend
        from scipy import sparse

        radial = sparse.csr_array((entries, np.arange(len(z)), np.append(0, np.cumsum(g._sizes))))
        return value, gradient, sparse.diags_array(np.repeat(ratio, g._sizes)) - radial.T @ radial
    if elastic := getattr(g, "_elastic", None):
        l1, l2 = c * np.array(elastic)
        value, ratio, s = _rounded_norm(z, l1, mu)
        value, gradient = value + l2 * z @ z, (ratio + 2 * l2) * z
        diagonal = ratio * mu / s + 2 * l2
    else:
        gamma = g.gamma  # type: ignore[attr-defined]
        size = np.hypot(z, (mu / c) ** (1 / gamma))
        ratio = c * gamma * size ** (gamma - 2)
        value, gradient = c * np.sum(size**gamma), ratio * z
        diagonal = ratio * (1 + (gamma - 2) * (z / size) ** 2)
    return value, gradient, diagonal


def _rounded_norm(t: Array, c: float, mu: float) -> tuple[float, Array, Array]:
    """The total value at the lengths t, each derivative divided by t, and s."""
    s = np.hypot(mu, c * t)
    return (s - mu * np.log1p(s / mu)).sum(), c * c / (mu + s), s


def _rounded_trace_norm(Z: Array, c: float, mu: float, hessian: bool) -> tuple[float, Array, Any]:
    turn = Z.shape[0] > Z.shape[1]
    left, singular, right = np.linalg.svd(Z.T if turn else Z, full_matrices=False)
    value, ratio, s = _rounded_norm(singular, c, mu)
    gradient = left * (ratio * singular) @ right
    if not hessian:
        return value, (gradient.T if turn else gradient).ravel(), None
    # The gradient is ratio(Z @ Z.T) @ Z. Differentiate it along each unit matrix.
    units = np.eye(Z.size).reshape(-1, *Z.shape)
    units = left.T @ (units.mT if turn else units)
    square = units @ right.T * singular
    divided = np.outer(ratio, ratio) / (s[:, None] + s)
    change = left @ (ratio[:, None] * units - (divided * (square + square.mT) * singular) @ right)
    gradient, change = (gradient.T, change.mT) if turn else (gradient, change)
    return value, gradient.ravel(), change.reshape(Z.size, Z.size)
