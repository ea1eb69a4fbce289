import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import impl


def test_a_batch_of_paths_on_a_parabola():
    starts, curvatures = np.array([[1, 2], [-3, 5]]), np.array([1, 3])
    paths = impl.gradient_descent(lambda w: curvatures * w, starts, 1 / 4, 5)
    assert_allclose(paths, starts[:, None] * (1 - curvatures / 4) ** np.arange(6)[:, None])


def test_weight_decay_ends_at_scikit_learns_ridge():
    rng = np.random.default_rng(0)
    X, y, step, lam = rng.normal(size=(20, 3)), rng.normal(size=20), 0.1, 0.5
    path = impl.gradient_descent(
        lambda w: X.T @ (X @ w - y) / 10, np.zeros(3), step, 300, decay=2 * step * lam
    )
    assert_allclose(path[-1], Ridge(20 * lam, fit_intercept=False).fit(X, y).coef_)


def test_the_preconditioner_scales_the_gradient_and_not_the_decay():
    path = impl.gradient_descent(np.ones_like, [8, 8], 1, decay=1 / 2, preconditioner=[1, 3])
    assert path.tolist() == [[8, 8], [3, 1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": 1}, "start"),
        ({"step": 0}, "step"),
        ({"steps": -1}, "steps"),
        ({"decay": -1}, "decay"),
        ({"preconditioner": [1, 0]}, "preconditioner"),
        ({"preconditioner": [1, 2, 3]}, "preconditioner"),
        ({"gradient": np.sum}, "shape"),
        ({"gradient": lambda w: w * np.nan}, "NaN"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        impl.gradient_descent(**{"gradient": np.sign, "start": [1, 2], "step": 1} | change)
