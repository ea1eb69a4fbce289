import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import impl


def test_a_batch_against_scikit_learn():
    X = np.random.default_rng(0).normal(5, [1, 2, 3], size=(4, 20, 3))
    for points, mean, directions, variances in zip(X, *impl.pca(X), strict=True):
        oracle = PCA().fit(points)
        assert_allclose(mean, oracle.mean_)
        assert_allclose(abs(directions @ oracle.components_.T), np.eye(3), atol=1e-10)
        assert_allclose(variances, oracle.explained_variance_ * 19 / 20)
        assert_allclose(directions.max(axis=1), abs(directions).max(axis=1))


@pytest.mark.parametrize("n", [1, 2, 5])
def test_few_points_still_give_a_whole_eigendecomposition(n):
    X = np.random.default_rng(0).normal(size=(n, 5))
    _, V, variances = impl.pca(X)
    centred = X - X.mean(axis=0)
    assert_allclose(V @ V.T, np.eye(5), atol=1e-12)
    assert_allclose(V.T * variances @ V, centred.T @ centred / n, atol=1e-12)


@pytest.mark.parametrize("X", [[1, 2], [[np.nan]], np.zeros((0, 2)), np.zeros((2, 0))])
def test_bad_points(X):
    with pytest.raises(ValueError, match="X"):
        impl.pca(X)
