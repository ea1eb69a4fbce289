import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LassoLarsIC, LinearRegression

import impl


@pytest.mark.parametrize("weights", [None, [0.1, 0.2, 0.3, 0.15, 0.25]])
def test_covariance_penalty_agrees_with_numpy(weights):
    fits, y = np.random.default_rng(0).normal(3, 1, (2, 5, 4, 3))
    expected = [
        2 / 3 * np.trace(np.cov(fits[:, b].T, y[:, b].T, ddof=0, aweights=weights), offset=3)
        for b in range(4)
    ]
    np.testing.assert_allclose(impl.covariance_penalty(fits, y, weights), expected)


def test_covariance_penalty_survives_a_large_mean():
    y = 1e9 + np.array([[-1.0], [1.0]])
    assert impl.covariance_penalty(y, y) == 2


@pytest.mark.parametrize(
    ("fits", "y", "weights", "message"),
    [
        ([1, 2], [[1, 2]], None, "fits must have at least 2 axes"),
        ([[1, 2]], [1, 2], None, "y must have at least 2 axes"),
        ([[1, 2]], [[1], [2]], None, "one shape"),
        ([[]], [[]], None, "not be empty"),
        ([[np.nan]], [[1]], None, "fits contains NaN"),
        ([[1], [2]], [[1], [2]], [1], "each of the 2 rows"),
        ([[1], [2]], [[1], [2]], [1, 1], "add up to 1"),
    ],
)
def test_covariance_penalty_refuses(fits, y, weights, message):
    with pytest.raises(ValueError, match=message):
        impl.covariance_penalty(fits, y, weights)


@pytest.mark.parametrize("p", [0, 1, 3])
def test_aic_is_the_gaussian_deviance_plus_2p(p):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(2, 1, 7, p)), rng.normal(size=(3, 7))
    fits = (X @ np.linalg.pinv(X) @ y[..., None])[..., 0]
    deviance = -2 * stats.norm(fits, 0.5).logpdf(y).sum(axis=-1)
    np.testing.assert_allclose(impl.aic(X, y, 0.25), deviance + 2 * p)


def test_aic_counts_the_rank_in_any_units():
    X, y = np.array([[1, 0], [1, 1], [1, 2], [1, 4]]), [0, 3, 1, 2]
    padded = np.c_[X * [1e-9, 1e9], X[:, 1], np.zeros(4)]
    assert impl.aic(padded, y, 2) == pytest.approx(impl.aic(X, y, 2))


@pytest.mark.parametrize(
    ("y", "variance", "message"),
    [([1, 2], 0, "above 0"), ([1], 1, "one value for each row"), ([1, np.nan], 1, "NaN")],
)
def test_aic_refuses(y, variance, message):
    with pytest.raises(ValueError, match=message):
        impl.aic([[1], [1]], y, variance)


def test_aic_and_bic_agree_with_scikit_learn():
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(20, 3)), rng.normal(size=20)
    for name, criterion in {"aic": impl.aic, "bic": impl.bic}.items():
        path = LassoLarsIC(name, fit_intercept=False, noise_variance=0.5).fit(X, y)
        # The lasso's path runs from no column to least squares on all of them.
        ends = [criterion(X[:, :0], y, 0.5), criterion(X, y, 0.5)]
        np.testing.assert_allclose(ends, path.criterion_[[0, -1]])


def test_mallows_cp_charges_the_rank_in_each_problem():
    rng = np.random.default_rng(3)
    X, y = rng.normal(size=(2, 8, 3)), rng.normal(size=(2, 8))
    X[1, :, 2], rank = X[1, :, 0], np.array([3, 2])
    fits = [LinearRegression(fit_intercept=False).fit(X[k], y[k]).predict(X[k]) for k in (0, 1)]
    rss = np.sum((y - fits) ** 2, axis=1)
    np.testing.assert_allclose(impl.mallows_cp(X, y, 0.5), (rss + rank) / 8)
    np.testing.assert_allclose(impl.mallows_cp(X, y), rss / 8 * (8 + rank) / (8 - rank))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: impl.bic([[1]], [1], 0), "noise_variance"),
        (lambda: impl.mallows_cp([[1]], [1], -1), "noise_variance"),
        (lambda: impl.mallows_cp(np.eye(2), [1, 2]), "fits any response"),
    ],
)
def test_bic_and_mallows_cp_refuse(call, message):
    with pytest.raises(ValueError, match=message):
        call()
