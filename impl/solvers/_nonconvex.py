"""Non-convex penalties: the global minimum of a small problem, or else a stationary point."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from impl._checks import Array
from impl.penalties import L0, L1, SCAD, Bridge, InfConvolution, Penalty, WeightedSum
from impl.penalties._separable import Coordinatewise
from impl.solvers._active_set import first_zero, newton_solver
from impl.solvers._branch_and_bound import MAX_FEATURES, branch_and_bound
from impl.solvers._problem import ROUNDING, Solution, column_sizes, mean_square
from impl.solvers.subsets import best_of_each_size, refit

_MAX_SWEEPS = 2000
_WEIGHTS_AT_ONCE = 4


def solve_l0(X: Array, y: Array, l0: Array, l2: Array) -> Solution:
    """l0 * ‖b‖₀ + l2 * ‖b‖² on a batch, by trying every subset. Without l2, once for all l0."""
    count, _, p = X.shape
    solution, sizes = Solution.blank(len(l0), count, p), column_sizes(X)
    for k in range(len(l0)):
        if l2[k] or not k:
            design, response = _with_ridge(X, y, l2[k])
            errors, supports = best_of_each_size(design, response)
        size = np.argmin(errors + l0[k] * np.arange(p + 1), axis=1)
        coef = refit(design, response, supports[np.arange(count), size])
        error = mean_square(response - np.vecdot(design, coef[:, None]))
        noise = ROUNDING * (np.sqrt(mean_square(y)) + np.vecdot(np.abs(coef), sizes))
        objective = error + l0[k] * np.count_nonzero(coef, axis=1)
        solution.put(k, coef, objective, noise * (np.sqrt(error) + noise))
    return solution


def solve_nonconvex(
    X: Array, y: Array, penalty: WeightedSum, lams: Array, tolerance: float
) -> Iterator[tuple[Array, float, float, bool]]:
    if not _is_separable(penalty):
        raise ValueError(
            f"Cannot fit {penalty!r}: a non-convex penalty must treat each coefficient separately."
        )
    l1, l2, others = penalty._peeled()
    concave = WeightedSum([(l1, L1()), *others])
    is_concave = all(isinstance(g, L0 | SCAD | Bridge) and not g.is_convex for _, g in others)
    coef, target = np.zeros(X.shape[1]), tolerance * float(mean_square(y))
    # A ridge term gives each weight data of its own.
    together = 1 if l2 else _WEIGHTS_AT_ONCE
    searched: list[tuple[Array, float]] = []

    def cost(b: Array) -> Array:
        return concave._value(b.reshape(-1, 1)).reshape(b.shape)

    for k, lam in enumerate(lams.tolist()):
        local, lower = _Local(X, y, penalty, lam, tolerance, is_concave), -np.inf
        if is_concave and len(coef) <= MAX_FEATURES:
            if not searched:
                data, weights = _with_ridge(X, y, lam * l2), lams[k : k + together]
                searched = branch_and_bound(*data, cost, weights, coef, target)
            coef, lower = searched.pop(0)
            coef = local.polish(coef)
        stationary = local.objective(coef) - lower <= target
        if not stationary:
            coef, stationary = local.descend(coef)
        objective = local.objective(coef)
        yield coef, objective, max(objective - lower, 0), stationary


def _is_separable(penalty: Penalty) -> bool:
    if isinstance(penalty, WeightedSum):
        return all(_is_separable(term) for _, term in penalty.terms)
    if isinstance(penalty, InfConvolution):
        return all(map(_is_separable, penalty.parts))
    return isinstance(penalty, Coordinatewise)


def _with_ridge(X: Array, y: Array, l2: float) -> tuple[Array, Array]:
    """Data whose mean squared error includes l2 * ‖b‖²."""
    if not l2:
        return X, y
    *batch, n, p = X.shape
    rows, stretch = np.broadcast_to(np.sqrt(n * l2) * np.eye(p), (*batch, p, p)), np.sqrt(1 + p / n)
    X, y = np.concatenate([X, rows], axis=-2), np.concatenate([y, np.zeros((*batch, p))], axis=-1)
    return stretch * X, stretch * y


class _Local:
    """Methods that only ever go downhill from where they start."""

    def __init__(
        self, X: Array, y: Array, penalty: WeightedSum, lam: float, tolerance: float, concave: bool
    ) -> None:
        self.X, self.y, self.penalty, self.lam, self.concave = X, y, penalty, lam, concave
        self.sizes, self.least_move = column_sizes(X), tolerance * np.sqrt(mean_square(y))

    def objective(self, coef: Array) -> float:
        error = mean_square(self.y - self.X @ coef)
        return float(error + self.lam * self.penalty._value(coef[None])[0])

    def descend(self, coef: Array) -> tuple[Array, bool]:
        """Exact minimisation in one coefficient at a time, and whether it came to rest."""
        X, n, coef = self.X, len(self.y), coef.copy()
        squares = np.where(self.sizes, self.sizes, 1) ** 2
        steps = (self.lam / (2 * squares))[:, None]
        for _ in range(_MAX_SWEEPS):
            residual = self.y - X @ coef
            wanted = self.penalty._prox((coef + residual @ X / (n * squares))[:, None], steps)
            moves = np.abs(wanted[:, 0] - coef) * self.sizes
            moving = np.flatnonzero(moves > self.least_move)
            if not len(moving):
                return coef, True
            if self.concave:
                # Newton's step sees to the rest, so only the largest moves are worth a visit.
                moving = moving[np.argsort(-moves[moving])[:16]]
            for j in moving:
                alone = coef[j] + residual @ X[:, j] / (n * squares[j])
                new = self.penalty._prox(np.array([[alone]]), steps[j, None])[0, 0]
                residual -= (new - coef[j]) * X[:, j]
                coef[j] = new
            coef = self.polish(coef, 5) if self.concave else coef
        return coef, False

    def polish(self, coef: Array, steps: int = 200) -> Array:
        """Newton steps on the support, with the penalty replaced by its tangent, which is above."""
        l1, l2, others = self.penalty._peeled()
        coef, n, active = coef.copy(), len(self.y), None
        for _ in range(steps):
            if active is None or not coef[active].all():
                active = np.flatnonzero(coef)
                columns, scale = self.X[:, active], np.hypot(self.sizes, np.sqrt(self.lam * l2))
                solve = newton_solver(columns, scale[active], self.lam * l2)
            now = coef[active]
            slope = l1 + sum(weight * _slope(g, np.abs(now)) for weight, g in others)
            pull = (self.y - columns @ now) @ columns / n
            move = solve(pull - self.lam * (slope * np.sign(now) / 2 + l2 * now))
            trial = coef.copy()
            trial[active] = first_zero(now, move)
            if not self.objective(trial) <= self.objective(coef) * (1 + ROUNDING):
                break
            coef = trial
            if np.all(np.abs(move) * scale[active] <= self.least_move / 100):
                break
        return coef


def _slope(g: Penalty, size: Array) -> Array:
    if isinstance(g, SCAD):
        return np.clip((g.a * g.threshold - size) / (g.a - 1), 0, g.threshold)
    if isinstance(g, Bridge):
        return g.gamma * size ** (g.gamma - 1)
    return np.zeros_like(size)
