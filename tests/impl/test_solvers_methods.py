"""A fallback hides a fault in a fast method, so each method must reach the minimum alone."""

import numpy as np
import pytest
from scipy import sparse

from impl.penalties import L1, SCAD, Bridge, ElasticNet, Fused, Group, TraceNorm, WeightedSum
from impl.solvers import _active_set, _barrier, _lasso, penalized_path
from impl.solvers._conic import Conic
from impl.solvers._problem import column_sizes

PAIRS = Group([[0, 1], [2, 3], [4, 5], [6, 7]])
CONVEX = [PAIRS, Fused([(j, j + 1) for j in range(7)]), TraceNorm((4, 2)), Bridge(1.5), Bridge(3)]


def problem(*shape, p=8, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(*shape, p)) + rng.normal(size=(*shape, 1))
    return X, X[..., :4] @ [2, 2, -1, 0.5] + rng.normal(size=shape)


def paths(penalties, X, y, lams=(3, 0.3, 0.03)):
    for penalty in penalties:
        assert all(np.all(fit.is_global) for fit in penalized_path(X, y, penalty, lams))


def admm():
    for n, unit in [(24, 1), (5, 1), (24, np.geomspace(0.2, 5, 8))]:
        X, y = problem(n)
        paths(CONVEX, X * unit, y)


def test_the_interior_point_method_alone():
    for penalty in CONVEX:
        conic = Conic(*problem(24), WeightedSum([(1, penalty)]), direct=False)
        assert _barrier.barrier(conic, 1.5, 1e-4, False).gap <= 1e-4


def test_active_sets_alone():
    for seed, l2 in enumerate([0, 0, 0.01, 0.1]):
        X, y = problem(30, p=60, seed=seed)
        X *= np.geomspace(0.1, 10, 60)
        coef = _active_set.active_set(X, y, column_sizes(X), np.zeros(60), 0.1, l2)
        pull = 2 * X.T @ (y - X @ coef) / len(y) - 2 * l2 * coef
        np.testing.assert_allclose(pull[coef != 0], 0.1 * np.sign(coef[coef != 0]), atol=1e-9)
        assert np.abs(pull).max() <= 0.1 + 1e-9


def long_path():
    paths([L1()], *problem(80, p=900), [3, 0.01])


def batch():
    paths([L1(), ElasticNet(0.5)], *problem(200, 12))


def test_branch_and_bound_at_any_scale():
    X, y = problem(20)
    paths([SCAD(0.5), Bridge(0.5)], X, y)
    paths([SCAD(5e-21)], X, 1e-20 * y)


@pytest.mark.parametrize(
    ("job", "owner", "fallback"),
    [(admm, _barrier, "barrier"), (long_path, _lasso, "active_set"), (batch, _lasso, "active_set")],
)
def test_a_fast_method_needs_no_fallback(job, owner, fallback, monkeypatch):
    monkeypatch.delattr(owner, fallback)
    job()


@pytest.mark.parametrize(
    "penalty",
    [PAIRS, ElasticNet(0.4), Bridge(1.5), Bridge(3), TraceNorm((4, 2)), TraceNorm((2, 4))],
    ids=repr,
)
@pytest.mark.parametrize("is_dense", [True, False])
def test_a_rounded_penalty_has_the_derivatives_that_it_reports(penalty, is_dense):
    z, moves = np.linspace(-0.5, 0.7, 8) ** 3, 1e-6 * np.eye(8)
    _, gradient, hessian = _barrier._rounded(penalty, z, 1.7, 0.05, True, is_dense)
    up, down = (
        [_barrier._rounded(penalty, z + sign * move, 1.7, 0.05, False, is_dense) for move in moves]
        for sign in (1, -1)
    )
    hessian = np.diag(hessian) if hessian.ndim == 1 else sparse.csr_array(hessian).toarray()
    for order, reported in enumerate([gradient, hessian]):
        slopes = [(a[order] - b[order]) / 2e-6 for a, b in zip(up, down, strict=True)]
        np.testing.assert_allclose(reported, slopes, atol=1e-6)


def test_newtons_solver_keeps_a_faint_ridge_between_equal_columns():
    columns, l2 = np.full((4, 2), 3.0), 1e-12
    solve = _active_set.newton_solver(columns, np.full(2, np.sqrt(9 + l2)), l2)
    assert solve(np.array([l2, -l2])) == pytest.approx([1, -1])
