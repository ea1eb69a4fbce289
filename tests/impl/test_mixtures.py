import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp
from sklearn.mixture import GaussianMixture

import impl

START = impl.Mixture([1 / 4, 3 / 4], [[0, 1], [2, -1]], [[1, 2], [3, 1]])
X = np.random.default_rng(0).normal(1, 2, size=(3, 30, 2))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_batch_of_steps_against_scikit_learn():
    fits = impl.em_step(X, START)
    oracle = GaussianMixture(
        2,
        covariance_type="diag",
        reg_covar=0,
        max_iter=1,
        weights_init=START.weights,
        means_init=START.means,
        precisions_init=1 / np.array(START.variances),
    )
    for points, logs, *fit in zip(X, impl.log_joint(X, fits), *fits, strict=True):
        oracle.fit(points)
        for ours, theirs in zip(
            fit, (oracle.weights_, oracle.means_, oracle.covariances_), strict=True
        ):
            assert_allclose(ours, theirs)
        assert_allclose(logsumexp(logs, axis=-1), oracle.score_samples(points))
        assert_allclose(impl.responsibilities(logs), oracle.predict_proba(points))


def test_a_class_on_one_point_stops_at_the_floor():
    start = impl.Mixture([1 / 2, 1 / 2], [[0], [100]], [[1], [1]])
    fit = impl.em_step([[-1], [1], [100]], start, min_variance=1 / 4)
    assert_allclose(fit.variances, [[1], [1 / 4]])


def test_a_class_far_from_every_point_leaves_a_valid_mixture():
    fit = impl.em_step(X, START._replace(means=[[0, 0], [1e6, 0]]))
    assert np.isfinite(impl.log_joint(X, fit)).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: impl.log_joint(X, START._replace(weights=[1, 1])), "weights"),
        (lambda: impl.log_joint(X, START._replace(weights=[0, 1])), "weights"),
        (lambda: impl.log_joint(X, START._replace(variances=np.eye(2))), "variances"),
        (lambda: impl.log_joint([[1]], START), "shape"),
        (lambda: impl.responsibilities([np.nan, 0]), "log_densities"),
        (lambda: impl.em_step(X, START, min_variance=0), "min_variance"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
