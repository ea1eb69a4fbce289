import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

import impl


def test_kernel_ridge_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(3, 8, 2)), rng.normal(size=(3, 8))
    weights = impl.kernel_ridge([rbf_kernel(points) for points in X], y, 0.05)
    for k in range(3):
        oracle = KernelRidge(alpha=8 * 0.05, kernel="rbf").fit(X[k], y[k])
        np.testing.assert_allclose(weights[k], oracle.dual_coef_)


def test_the_linear_kernel_gives_ridge():
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(4, 9)), rng.normal(size=(5, 4))
    np.testing.assert_allclose(impl.kernel_ridge(X @ X.T, y, 0.3) @ X, impl.ridge(X, y, 0.3))


@pytest.mark.parametrize(
    ("K", "lam", "message"),
    [
        (np.eye(2), 0, "lam"),
        (np.eye(3), 1, "each row"),
        (np.ones((2, 3)), 1, "square"),
        ([[1, 1], [0, 1]], 1, "symmetric"),
        ([[0, 9], [9, 0]], 1, "positive definite"),
    ],
)
def test_bad_input(K, lam, message):
    with pytest.raises(ValueError, match=message):
        impl.kernel_ridge(K, [1, 2], lam)
