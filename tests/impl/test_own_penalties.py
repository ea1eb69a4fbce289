import math

import cvxpy as cp
import numpy as np
import pytest

import impl
from impl.penalties import L1, SCAD, Fused, Group, InfConvolution, Separable


def problem(n, p):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, p)) * np.geomspace(0.3, 3, p)
    return X, X @ rng.normal(size=p) + rng.normal(size=n)


def least(X, y, lam, expression):
    b = cp.Variable(X.shape[1])
    return cp.Problem(cp.Minimize(cp.sum_squares(y - X @ b) / len(y) + lam * expression(b))).solve(
        "CLARABEL"
    )


@pytest.mark.parametrize("shape", [(30, 6), (4, 6)])
@pytest.mark.parametrize(
    ("penalty", "expression"),
    [
        (Separable(lambda b: max(3 * b, -b), convex=True), lambda b: cp.sum(cp.maximum(3 * b, -b))),
        (
            Separable(lambda b: b * b if abs(b) < 1 else 2 * abs(b) - 1, convex=True) + L1(),
            lambda b: cp.sum(cp.huber(b)) + cp.norm1(b),
        ),
        (
            Group([[0, 1, 2], [3, 4, 5]], [2, 0.5]),
            lambda b: 2 * cp.norm(b[:3]) + cp.norm(b[3:]) / 2,
        ),
        (Group([[0, 1, 2], [2, 3, 4, 5]], [3, 1]), lambda b: 3 * cp.norm(b[:3]) + cp.norm(b[2:])),
    ],
)
def test_a_fit_is_the_minimum_that_cvxpy_finds(shape, penalty, expression):
    X, y = problem(*shape)
    fit = impl.fit_penalized(X, y, penalty, 0.4)
    assert fit.is_global
    assert fit.objective == pytest.approx(least(X, y, 0.4, expression), rel=1e-6)


def test_the_searched_prox_is_that_of_a_known_penalty():
    scad, v = SCAD(1.0), np.linspace(-6, 6, 49) + 0.01
    own = Separable(lambda b: scad(np.asarray(b)[..., None]))
    assert own.prox(v, 1.5) == pytest.approx(scad.prox(v, 1.5), abs=1e-7)


def test_a_fit_that_is_not_convex_is_stationary_and_claims_no_more():
    X, y = problem(30, 6)
    penalty = Separable(lambda b: math.log1p(abs(b)))
    fit = impl.fit_penalized(X, y, penalty, 0.5)
    assert (fit.converged, fit.is_global, fit.gap) == (True, False, None)
    moved = fit.coef + np.linspace(-3, 3, 61)[:, None, None] * np.eye(6)
    assert (
        np.min(np.mean((y - moved @ X.T) ** 2, axis=-1) + 0.5 * penalty(moved))
        >= fit.objective - 1e-7
    )


@pytest.mark.parametrize("lam", [0.1, 0.4, 1.6])
def test_no_single_coefficient_improves_a_fit_on_correlated_columns(lam):
    X, y = problem(16, 14)
    X += 3 * X[:, 7, None]
    count = Separable(lambda b: 1.0 * (b != 0), prox=lambda v, step: v * (v**2 > 2 * step))
    fit = impl.fit_penalized(X, y, count, lam)
    best = (y - X @ fit.coef) @ X / np.sum(X**2, axis=0)
    moved = fit.coef + np.vstack([np.diag(best), -np.diag(fit.coef)])
    objectives = np.mean((y - moved @ X.T) ** 2, axis=-1) + lam * count(moved)
    assert fit.converged and objectives.min() >= fit.objective - 1e-6


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Separable(3), "takes a function"),
        (lambda: Separable(lambda b: b), "at least 0"),
        (lambda: Separable(math.log), "failed on a number"),
        (lambda: Separable(lambda b: abs(b) ** 0.5, convex=True), "not convex"),
        (lambda: Separable(abs, prox=lambda v, step: v / (1 + step)), "does not minimise"),
        (
            lambda: Separable(np.square, prox=lambda v, step: v / (1 + 2.1 * step)),
            "does not minimise",
        ),
        (lambda: Group([[0], [1]], [1, 0]), "2 positive numbers"),
        (
            lambda: impl.fit_penalized(*problem(9, 3), Separable(abs) + Group([[0]]), 1),
            "only L1 and ridge",
        ),
    ],
)
def test_what_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


@pytest.mark.parametrize("tie", [1e-5, 1e-7, 1e-9])
def test_three_parts_near_a_tie(tie):
    groups, beta = Group([[0, 1], [2, 3]]), [1, 1, -2, 2]
    assert InfConvolution(L1(), (1 + tie) * L1(), 2 * groups)(beta) == pytest.approx(6, rel=1e-6)
    chain = Fused([(0, 1), (1, 2), (2, 3)])
    near = InfConvolution(L1(), (2**0.5 - tie) * groups, 3 * chain)
    assert near(beta) == pytest.approx(InfConvolution(L1(), 3 * chain)(beta), rel=1e-4)


def test_the_searched_proximal_map_finds_the_deeper_of_two_narrow_valleys():
    wells, v = Separable(lambda b: 20 * min(abs(b), abs(b - 1))), np.linspace(0.51, 3, 40)
    np.testing.assert_allclose(wells.prox(v, 0.8), 1, atol=1e-9)
