"""The problems on which a solver is tried: ordinary ones first, and then hard ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from impl.penalties import L1, ElasticNet, Penalty, Ridge
from theorems.conformance.objective import Problem, applies

#: The rows, the columns' correlation and the spread of their scales. Each n is another prime.
_ORDINARY = ((37, 0.0, 1), (53, 0.9, 1), (29, 0.5, 5), (11, 0.7, 1), (17, 0.97, 2))


def generated(penalty: Penalty, loss: str, rng: np.random.Generator) -> Iterator[Problem]:
    p = 5 if applies(penalty, 1) else next((p for p in range(2, 401) if applies(penalty, p)), 5)

    def drawn(n: int, correlation: float, spread: float, *, twins: bool = True) -> Problem:
        common, own = rng.normal(size=(n, 1)), rng.normal(size=(n, p))
        X = correlation**0.5 * common + (1 - correlation) ** 0.5 * own
        coef = rng.normal(0, 2, p) * (np.arange(p) % 3 != 2)
        scores, X = X @ coef, X * np.geomspace(1 / spread, spread, p)
        if loss == "squared":
            return Problem(X, scores + rng.normal(size=n), penalty, loss)
        y = (rng.random(n) < expit(scores / scores.std())).astype(float)
        # Both labels at each of p inputs keep the classes from being separable.
        count = min(p, n // 2) if twins else 1
        y[-count:] = 1 - y[:count]
        X[-count:] = X[:count] if twins else X[-count:]
        return Problem(X, y, penalty, loss)

    times = 1 + p // 10
    yield from (drawn(n * times, correlation, spread) for n, correlation, spread in _ORDINARY)
    # Wide data are separable, so the logistic loss has a minimiser only under a penalty that grows.
    if p > 2 and (loss == "squared" or isinstance(penalty, L1 | Ridge | ElasticNet)):
        yield replace(drawn(max(2, 2 * p // 3), 0.2, 1, twins=False), kind="wide")
    collinear = drawn(23 * times, 0.3, 1)
    collinear.X[:, -1] = 2 * collinear.X[:, 0]
    yield replace(collinear, kind="collinear")
    yield replace(drawn(31 * times, 0.3, 100), kind="badly scaled")


def off_centre(problem: Problem, rng: np.random.Generator) -> Problem:
    """Only where the means are far from 0 does it matter how a solver treats the intercept."""
    X = problem.X + rng.uniform(0.5, 1.5, problem.X.shape[1]) * np.abs(problem.X).mean(axis=0)
    return replace(problem, X=X, y=problem.y + 3 * (problem.loss == "squared"))
