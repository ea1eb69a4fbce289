import numpy as np
import pytest

from impl.conformal import conformal_interval, conformal_threshold


@pytest.mark.parametrize("k", range(1, 8))
def test_the_threshold_is_an_order_statistic(k):
    scores = np.random.default_rng(0).integers(5, size=(3, 2, 7))
    assert (conformal_threshold(scores, k) == np.sort(scores)[..., k - 1]).all()


@pytest.mark.parametrize(("alpha", "width"), [(0.7, 3), (0.25, 8), (0.1, 9), (0.09, np.inf)])
def test_the_rank_is_the_least_that_reaches_the_level(alpha, width):
    low, high = conformal_interval(-np.arange(1, 10), [0, 5], alpha)
    assert (low.tolist(), high.tolist()) == ([-width, 5 - width], [width, 5 + width])


def test_leaving_each_point_out_covers_the_promised_share():
    y = np.random.default_rng(0).normal(size=20)
    low, high = conformal_interval([np.delete(y, i) for i in range(20)], [0], alpha=0.1)
    assert np.sum((low[:, 0] <= y) & (y <= high[:, 0])) == 18


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: conformal_threshold([1, 2], 0), "k must"),
        (lambda: conformal_threshold([1, 2], 4), "k must"),
        (lambda: conformal_interval([np.nan], [0], 0.5), "residuals"),
        (lambda: conformal_interval([1], [0], 1), "alpha"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
