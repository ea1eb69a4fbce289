import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import impl
from impl.stability import replace_one_stability, ridge_median


@pytest.mark.parametrize("lam", [0.01, 0.3, 5])
def test_ridge_median_against_scipy(lam):
    samples = np.random.default_rng(0).normal(1, 2, size=(10, 5))
    for S, w in zip(samples, ridge_median(samples, lam), strict=True):
        found = minimize_scalar(lambda w, S=S: abs(w - S).mean() + lam * w**2, tol=1e-12)
        assert w == pytest.approx(found.x, abs=1e-6)


def test_the_mean_moves_by_the_longest_jump_over_n():
    samples = [[0, 1, 4], [2, 2, 2]]
    found = replace_one_stability(lambda S: S.mean(axis=-1), impl.absolute_loss, samples, [0, 4])
    assert found == pytest.approx([4 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ridge_median([1], 0), "lam"),
        (lambda: ridge_median([], 1), "size of sample"),
        (lambda: replace_one_stability(np.mean, impl.absolute_loss, [1], []), "points"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
