import itertools

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import Lasso, LogisticRegression

import impl
from impl.penalties import (
    L0,
    L1,
    SCAD,
    Bridge,
    ElasticNet,
    Fused,
    Group,
    InfConvolution,
    Ridge,
    Separable,
    TraceNorm,
)
from theorems import UsageError, check_solver


def ours(penalty, weight=lambda lam, n: lam):
    return lambda X, y, lam: impl.fit_penalized(X, y, penalty, weight(lam, len(y))).coef


def lasso(X, y, lam):
    return Lasso(lam / 2, fit_intercept=False, tol=1e-12, max_iter=10**6).fit(X, y).coef_


def logistic_ridge(X, y, lam, **options):
    model = LogisticRegression(
        C=1 / (2 * lam * len(y)),
        fit_intercept=False,
        **{"solver": "newton-cholesky", "tol": 1e-12} | options,
    )
    return model.fit(X, y).coef_


def logistic_l0(X, y, lam):
    def on(kept):
        found = minimize(
            lambda b: np.logaddexp(0, (1 - 2 * y) * (X @ (b * kept))).mean(), 0 * kept, tol=1e-9
        )
        return found.fun + lam * kept.sum(), list(found.x * kept)

    return min(on(np.array(kept)) for kept in itertools.product([0.0, 1.0], repeat=X.shape[1]))[1]


def descent(penalty, steps):
    def fit(X, y, lam):
        coef, step = np.zeros(X.shape[1]), len(y) / (2 * np.linalg.norm(X, 2) ** 2)
        for _ in range(steps):
            coef = penalty.prox(coef - 2 * step * (X @ coef - y) @ X / len(y), step * lam)
        return coef

    return fit


def forward_selection(X, y, lam):
    def fitted(kept):
        coef = impl.least_squares(X * kept, y) * kept
        return np.mean((y - X @ coef) ** 2) + lam * kept.sum(), list(coef)

    best = fitted(np.zeros(X.shape[1]))
    while (
        larger := min(fitted(np.maximum(np.not_equal(best[1], 0), e)) for e in np.eye(X.shape[1]))
    )[0] < best[0] - 1e-12:
        best = larger
    return best[1]


def standardised(X, y, lam):
    return ours(L1())(X / X.std(axis=0), y, lam) / X.std(axis=0)


@pytest.mark.parametrize(
    "penalty",
    [
        Ridge(),
        L1(),
        L0(),
        Bridge(1.5),
        ElasticNet(0.3),
        SCAD(0.5),
        Group([[0, 1], [1, 2, 3]]),
        Fused([(0, 1), (1, 2)]),
        TraceNorm((2, 3)),
        L1() + 2.0 * Ridge(),
        InfConvolution(L1(), Ridge()),
    ],
    ids=repr,
)
def test_a_correct_solver_passes(penalty):
    result = check_solver(ours(penalty), penalty)
    assert result, str(result)
    assert (result.cause, result.reproduction) == (None, None)


@pytest.mark.parametrize(
    ("fit", "penalty", "loss"), [(lasso, L1(), "squared"), (logistic_ridge, Ridge(), "logistic")]
)
def test_an_independent_correct_solver_passes(fit, penalty, loss):
    assert check_solver(fit, penalty, loss=loss)


@pytest.mark.parametrize("penalty", [L1(), ElasticNet(0.5), Group([[0, 1], [2, 3]])], ids=repr)
def test_logistic_loss_with_other_penalties(penalty):
    def accelerated(X, y, lam, steps=1500):
        step, coef = 4 * len(y) / np.linalg.norm(X, 2) ** 2, np.zeros(X.shape[1])
        ahead = coef
        for k in range(steps):
            gradient = (1 / (1 + np.exp(-X @ ahead)) - y) @ X / len(y)
            new = penalty.prox(ahead - step * gradient, step * lam)
            ahead, coef = new + k / (k + 3) * (new - coef), new
        return coef

    X = np.random.default_rng(0).normal(size=(40, 4))
    options = {
        "loss": "logistic",
        "data": (X, 1.0 * (X[:, 0] > np.sin(9 * X[:, 1]))),
        "lams": [0.003, 0.03, 0.1],
    }
    assert check_solver(accelerated, penalty, **options)
    assert (
        check_solver(lambda *problem: accelerated(*problem, 3), penalty, **options).cause
        == "stopped-early"
    )


def test_logistic_l0_is_checked_against_every_support():
    X = np.random.default_rng(0).normal(size=(40, 3))
    data = (X, 1.0 * (X[:, 0] + np.sin(9 * X[:, 1]) * 2 > 0))
    assert check_solver(logistic_l0, L0(), loss="logistic", data=data, lams=[0.001, 0.02, 0.5])


def test_a_minimum_that_cannot_be_certified_is_inconclusive():
    result = check_solver(
        lambda X, y, lam: np.zeros(X.shape[1]), SCAD(1), loss="logistic", lams=[100]
    )
    assert (result.outcome, result.cause) == ("inconclusive", "not-certified")


noise = np.random.default_rng(0)
BROKEN = {
    "summed loss": (ours(Ridge(), lambda lam, n: lam / n), Ridge(), "lambda-scale", "λ times 1/n"),
    "halved loss": (ours(L1(), lambda lam, n: 2 * lam), L1(), "lambda-scale", "λ times 2"),
    "odd factor": (
        ours(Group([[0, 1], [2, 3]]), lambda lam, n: 1.7 * lam),
        Group([[0, 1], [2, 3]]),
        "lambda-scale",
        "λ times 1.7",
    ),
    "subsets": (ours(L0(), lambda lam, n: lam / n), L0(), "lambda-scale", "λ times 1/n"),
    "squared weight": (ours(Ridge(), lambda lam, n: lam**2), Ridge(), "lambda-scale", "non-linear"),
    "five steps": (descent(L1(), 5), L1(), "stopped-early", "too high"),
    "forty steps": (descent(Ridge(), 40), Ridge(), "stopped-early", "too high"),
    "greedy": (forward_selection, L0(), "local-minimum", "global"),
    "noisy": (
        lambda X, y, lam: impl.ridge(X, y, lam) + noise.normal(0, 0.05, X.shape[1]),
        Ridge(),
        "not-repeatable",
        "two calls",
    ),
    "ridge for lasso": (impl.ridge, L1(), "other-penalty", "Ridge()"),
    "other mixture": (ours(ElasticNet(0.8)), ElasticNet(0.5), "other-penalty", "theta=0.8"),
    "standardised": (standardised, L1(), "other-penalty", "standardised columns"),
    "intercept": (
        lambda X, y, lam: impl.fit_penalized(X, y, L1(), lam, intercept=True).coef,
        L1(),
        "other-penalty",
        "intercept",
    ),
    "no penalty": (lambda X, y, lam: impl.least_squares(X, y), L1(), "other-penalty", "ignored"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_solver_is_diagnosed_and_reproduced(name):
    fit, penalty, cause, words = BROKEN[name]
    result = check_solver(fit, penalty)
    assert (result.outcome, result.cause) == ("refuted", cause), str(result)
    assert words in result.message
    scope = {}
    with pytest.raises(AssertionError):
        exec(result.reproduction, scope)
    assert scope["X"].size <= 24
    exec(result.reproduction, {"fit": ours(penalty)})


def test_a_logistic_solver_on_another_scale():
    result = check_solver(
        lambda X, y, lam: logistic_ridge(X, y, lam / (2 * len(y))), Ridge(), loss="logistic"
    )
    assert "λ times 1/(2n)" in result.message


def test_early_stops_on_real_data_and_the_users_tolerance():
    X, y = load_diabetes(return_X_y=True)
    assert check_solver(lasso, L1(), data=(X, y - y.mean()))
    assert check_solver(descent(L1(), 60), L1(), data=(X, y - y.mean())).cause == "stopped-early"
    assert check_solver(descent(L1(), 60), L1(), data=(X, y - y.mean()), tolerance=0.05)


@pytest.mark.filterwarnings("ignore")
def test_an_early_stop_on_unscaled_logistic_data():
    options = {
        "loss": "logistic",
        "data": load_breast_cancer(return_X_y=True),
        "lams": [1e-4, 1e-2, 1],
    }
    assert check_solver(logistic_ridge, Ridge(), **options)
    assert (
        check_solver(
            lambda *problem: logistic_ridge(*problem, solver="lbfgs", max_iter=10),
            Ridge(),
            **options,
        ).cause
        == "stopped-early"
    )


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda X, y, lam: 1 / 0, "raised"),
        (lambda X, y, lam: [0], "bad-output"),
        (lambda X, y, lam: np.nan * X[0], "bad-output"),
    ],
)
def test_a_solver_that_fails_is_an_error(fit, cause):
    result = check_solver(fit, L1())
    assert (result.outcome, result.cause) == ("error", cause)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"loss": "hinge"}, "squared"),
        ({"tolerance": 0}, "tolerance"),
        ({"lams": [0, 1]}, "positive"),
        ({"data": ([[1], [np.nan]], [1, 2])}, "NaN"),
        ({"data": ([[1], [2]], [0, 0])}, "cannot test"),
        ({"data": ([[1], [2]], [-1, 1]), "loss": "logistic"}, "0 and 1"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(UsageError, match=cause):
        check_solver(lasso, L1(), **options)


def weighted_ridge(centre):
    def fit(X, y, lam, weights):
        x_mean, y_mean = centre(X, weights), centre(y, weights)
        root = np.sqrt(weights / weights.mean())
        coef = impl.ridge(root[:, None] * (X - x_mean), root * (y - y_mean), lam)
        return coef, y_mean - x_mean @ coef

    return fit


def test_weights_and_an_intercept():
    options = {"intercept": True, "weighted": True}
    right = weighted_ridge(lambda a, w: np.average(a, axis=0, weights=w))
    assert check_solver(right, Ridge(), **options)
    wrong = check_solver(weighted_ridge(lambda a, w: a.mean(axis=0)), Ridge(), **options)
    assert (wrong.outcome, wrong.cause) == ("refuted", "intercept")
    with pytest.raises(AssertionError, match="not the minimiser"):
        exec(wrong.reproduction, {})
    exec(wrong.reproduction, {"fit": right})
    ignoring = check_solver(lambda X, y, lam, w: right(X, y, lam, 1 + 0 * w), Ridge(), **options)
    assert ignoring.cause == "other-loss"
    assert check_solver(impl.ridge, Ridge(), intercept=True).cause == "bad-output"


def test_logistic_loss_with_weights_and_an_intercept():
    def fit(X, y, lam, weights):
        model = LogisticRegression(
            C=0.5 / (lam * weights.sum()), solver="newton-cholesky", tol=1e-10
        )
        return model.fit(X, y, weights).coef_, model.intercept_

    assert check_solver(fit, Ridge(), loss="logistic", intercept=True, weighted=True)


@pytest.mark.parametrize(
    ("kind", "is_hard"),
    [
        ("wide", lambda X: X.shape[1] > len(X)),
        ("collinear", lambda X: np.linalg.matrix_rank(X) < min(X.shape)),
        ("badly scaled", lambda X: X.std(axis=0).max() > 1000 * X.std(axis=0).min()),
    ],
)
def test_a_solver_that_is_wrong_only_on_hard_problems(kind, is_hard):
    result = check_solver(lambda X, y, lam: impl.ridge(X, y, lam * (1 + 2 * is_hard(X))), Ridge())
    assert result.outcome == "refuted" and f"fails on a {kind} one" in result.message


def test_an_unknown_penalty_is_not_called_an_early_stop():
    groups = [[0, 1, 2], [3, 4], [5]]
    usual, odd = Group(groups, np.sqrt([3, 2, 1])), Group(groups, [0.4, 1, 2.5])
    assert check_solver(ours(usual), usual)
    named, unnamed = (check_solver(ours(penalty), Group(groups)) for penalty in (usual, odd))
    assert named.cause == unnamed.cause == "other-penalty"
    assert "weights=(1.73" in named.message and "neither the declared" in unnamed.message


def test_the_users_own_penalty():
    own = Separable(lambda b: abs(b) / 2 + b * b / 2, convex=True)
    assert check_solver(ours(ElasticNet(0.5)), own)
    result = check_solver(ours(L1()), own)
    assert (result.outcome, result.cause) == ("refuted", "other-penalty")
    with pytest.raises(AssertionError, match="not the minimiser"):
        exec(result.reproduction, {})
