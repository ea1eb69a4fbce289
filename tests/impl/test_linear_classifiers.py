import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import log_loss

import impl

RNG = np.random.default_rng(0)
X = RNG.normal(size=(3, 40, 4))
Y = np.sign(X[..., 0] + RNG.normal(size=(3, 40)))


def test_the_perceptron_against_scikit_learn():
    oracle = Perceptron(fit_intercept=False, shuffle=False, max_iter=5, tol=None)
    for inputs, y, path, mistakes in zip(X, Y, *impl.perceptron(X, Y, passes=5), strict=True):
        assert_allclose(path[-1], oracle.fit(inputs, y).coef_[0])
        assert mistakes == np.diff(path, axis=0).any(axis=1).sum()


@pytest.mark.parametrize("lam", [0, 0.01, 3])
def test_logistic_regression_against_scikit_learn(lam):
    C = 1 / (2 * 40 * lam) if lam else 1e14
    oracle = LogisticRegression(C=C, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    fits = impl.logistic_regression(X, Y, lam)
    for inputs, y, coef, risk in zip(X, Y, fits, impl.logistic_risk(X, Y, fits), strict=True):
        assert_allclose(coef, oracle.fit(inputs, y).coef_[0], atol=1e-8)
        assert risk == pytest.approx(log_loss(y, oracle.predict_proba(inputs)))


def test_the_fit_does_not_depend_on_the_columns_units():
    units = np.array([1e-9, 1, 1e9, 1])
    assert_allclose(impl.logistic_regression(X * units, Y) * units, impl.logistic_regression(X, Y))


def test_a_repeated_column_shares_its_coefficient():
    coef = impl.logistic_regression([[1, 1, 0]] * 4, [1, 1, 1, -1])
    assert_allclose(coef, [np.log(3) / 2, np.log(3) / 2, 0])


def test_a_huge_margin_does_not_overflow():
    assert impl.logistic_risk([[1], [1]], [1, -1], [2000]) == 1000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: impl.logistic_regression([[1], [-1]], [1, -1]), "separated"),
        (lambda: impl.logistic_regression([[1, 0], [0, 1], [0, 1]], [1, 1, -1]), "separated"),
        (lambda: impl.logistic_regression(X, Y, -1), "lam"),
        (lambda: impl.logistic_risk(X, Y, [1]), "coef"),
        (lambda: impl.perceptron([[1], [2]], [0, 1]), "-1"),
        (lambda: impl.perceptron([[1], [2]], [1]), "each row"),
        (lambda: impl.perceptron(X, Y, passes=0), "passes"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
