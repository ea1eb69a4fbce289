"""A penalty with a user's own term, of which only values and proximal maps are known."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from impl._checks import Array
from impl.linear import least_squares
from impl.penalties import WeightedSum
from impl.solvers._problem import ROUNDING, column_sizes, mean_square

_ROUND, _MAX_ROUNDS = 25, 400


def solve_proximal(
    X: Array, y: Array, penalty: WeightedSum, lams: Array, tolerance: float
) -> Iterator[tuple[Array, float, float, bool]]:
    coef, target = np.zeros(X.shape[1]), tolerance * float(mean_square(y))
    for lam in lams.tolist():
        descent = _Descent(X, y, penalty, lam)
        starts = [coef] if penalty.is_convex else [coef, least_squares(X, y)]
        answer = min((descent.run(start, target) for start in starts), key=lambda found: found[1])
        coef = answer[0]
        yield answer


class _Descent:
    """Accelerated proximal gradient steps, each coefficient with a step to suit its column."""

    def __init__(self, X: Array, y: Array, penalty: WeightedSum, lam: float) -> None:
        self.X, self.y, self.penalty, self.lam = X, y, penalty, lam
        self.sizes = np.where((sizes := column_sizes(X)) > 0, sizes, 1)
        singular, self.directions = np.linalg.svd(X / self.sizes, full_matrices=False)[1:]
        self.curvatures = 2 * singular**2 / len(y)
        self.steps = 1 / (max(self.curvatures[0], 2) * self.sizes**2)

    def costs(self, coef: Array) -> Array:
        return self.lam * self.penalty._value(coef[:, None])

    def objective(self, coef: Array) -> float:
        return float(mean_square(self.y - self.X @ coef) + self.costs(coef).sum())

    def gradient(self, coef: Array) -> Array:
        return 2 * (self.X @ coef - self.y) @ self.X / len(self.y)

    def stepped(self, coef: Array, steps: Array) -> Array:
        moved = coef - steps * self.gradient(coef)
        return self.penalty._prox(moved[:, None], self.lam * steps[:, None])[:, 0]

    def run(self, coef: Array, target: float) -> tuple[Array, float, float, bool]:
        ahead, age, value, gap = coef, 0, self.objective(coef), np.inf
        for _ in range(_MAX_ROUNDS):
            before = value
            for _ in range(_ROUND):
                new = self.stepped(ahead, self.steps)
                is_uphill = (ahead - new) / self.steps @ (new - coef) > 0
                age = 0 if is_uphill else age + 1
                start, coef, ahead = ahead, new, new + age / (age + 3) * (new - coef)
            value = self.objective(coef)
            is_still = abs(before - value) <= max(1e-4 * target, ROUNDING * value)
            if self.penalty.is_convex:
                if (gap := self.gap(start, coef, value)) <= target or (is_still and not age):
                    break
            elif is_still:
                if self.objective(jump := self.best_jump(coef)) >= value - target:
                    return coef, value, gap, True
                coef = ahead = jump
        return coef, value, gap, False

    def best_jump(self, coef: Array) -> Array:
        """With the one coefficient changed whose own exact minimisation gains the most."""
        alone, slopes = self.stepped(coef, 1 / (2 * self.sizes**2)), self.gradient(coef)
        moves = alone - coef
        changes = slopes * moves + (self.sizes * moves) ** 2 + self.costs(alone) - self.costs(coef)
        return np.where(np.arange(len(coef)) == changes.argmin(), alone, coef)

    def gap(self, start: Array, coef: Array, value: float) -> float:
        """The step from `start` to `coef` shows a subgradient of the objective at `coef`."""
        slope = self.gradient(coef) - self.gradient(start) + (start - coef) / self.steps
        is_curved = self.curvatures > 1e-12 * self.curvatures[0]
        along = self.directions[is_curved] @ (slope / self.sizes)
        gap = float(np.sum(along**2 / self.curvatures[is_curved]) / 2)
        if is_curved.sum() == len(coef):
            return gap
        # Where the error is flat, the minimiser is still no further out than its penalty allows.
        flat = slope - self.sizes * (along @ self.directions[is_curved])
        radii = np.abs(coef).max(initial=1e-30) * 2.0 ** np.arange(100)
        beyond = radii[np.minimum(self.costs(radii), self.costs(-radii)) > value]
        return gap + 2 * beyond[0] * np.abs(flat).sum() if len(beyond) else np.inf
