"""Worlds in which one of the solvers' methods stands trial, since a fallback would hide its faults."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import impl
import theorems as th
from impl import penalties as pen
from impl.solvers._active_set import active_set
from impl.solvers._admm import Admm
from impl.solvers._barrier import barrier
from impl.solvers._conic import Conic
from impl.solvers._homotopy import follow_path
from impl.solvers._lasso import solve_together
from impl.solvers._lasso_gap import lasso_gap
from theorems.catalogue.regularization import _fitted_paths as solved
from theorems.catalogue.regularization._fitted_paths import Problems, designs
from theorems.catalogue.regularization._gaps_on_trial import with_its_gap, world_of

STRUCTURED = [
    *(solved.PAIRS, solved.CHAIN + pen.ElasticNet(0.8)),
    *(pen.TraceNorm((3, 2)), pen.TraceNorm((2, 3)), pen.Bridge(1.25), pen.Bridge(3)),
]
WEIGHTS = np.array([1.6, 0.4, 0.02])


def _centred(problems: Problems) -> Problems:
    return [(X - X.mean(axis=0), y - y.mean()) for X, y in problems]


def _on_trial(X: Any, y: Any, penalty: pen.Penalty, lam: float, coef: Any, gap: float = 0) -> Any:
    objective = impl.empirical_risk(y, X @ coef, impl.squared_loss) + lam * penalty(coef)
    return with_its_gap(X, y, penalty, [impl.Fit(coef, 0.0, objective, gap, True, True, lam)])


def structured(method: str) -> th.World:
    def tables() -> Iterator[Any]:
        for penalty in STRUCTURED:
            for k, (X, y) in enumerate(_centred(designs()[:2])):
                target, problem = 1e-8 * y.var(), Conic(X, y, 1 * penalty, method == "ADMM")
                if method == "ADMM":
                    found = Admm(problem).run(0.4, target, is_trial=True)
                else:
                    found = barrier(problem, 0.4, target, orthogonal=bool(k))
                assert found.gap <= target, f"{method} alone does not fit {penalty}."
                yield _on_trial(X, y, penalty, 0.4, found.coef, found.gap)

    return world_of(tables())


def lasso_path(n: int, p: int) -> th.World:
    ((X, y),) = _centred(solved.wide(n, p))
    fits = zip(WEIGHTS, follow_path(X, y, WEIGHTS / 2), strict=True)
    return world_of(_on_trial(X, y, pen.L1(), lam, coef) for lam, coef in fits)


def small_lassos(theta: float) -> th.World:
    """By an active set from 0, and as one batch."""
    problems = _centred(list(zip(*solved.sample(np.random.default_rng(0), 3, 7), strict=True)))
    l1, l2, batch = theta * WEIGHTS, (1 - theta) * WEIGHTS, np.empty((len(WEIGHTS), 3, 6))
    solve_together(*map(np.array, zip(*problems, strict=True)), l1, l2, batch)
    return world_of(
        _on_trial(X, y, pen.ElasticNet(theta), lam, coef)
        for k, lam in enumerate(WEIGHTS)
        for (X, y), together in zip(problems, batch[k], strict=True)
        for coef in (together, active_set(X, y, X.std(axis=0), np.zeros(6), l1[k], l2[k]))
    )


def far_from_the_minimum(theta: float) -> th.World:
    """The lasso's certificate alone, on spoilt fits. A solver asks it only about good ones."""
    penalty, lam, tables = pen.ElasticNet(theta), 0.1, []
    for X, y in _centred([(X, 30 * y) for X, y in designs()[:2]]):
        best = impl.fit_penalized(X, y, penalty, lam, intercept=True)
        weights = np.array([theta * lam]), np.array([(1 - theta) * lam])
        sharp = (y - X @ best.coef)[None]
        for coef in best.coef * np.array([0.9, 0.999, 1.001])[:, None, None]:
            for dual in (None, sharp, 2 * sharp):
                (value,), (gap,) = lasso_gap(X, y, X.std(axis=0), coef, *weights, dual)
                fit = best._replace(coef=coef[0], objective=value, gap=gap)
                tables.append(with_its_gap(X, y, penalty, [fit], best))
                if dual is sharp:
                    assert np.isclose(value - gap, best.objective, 1e-7), "The gap is not sharp."
    return world_of(tables)
