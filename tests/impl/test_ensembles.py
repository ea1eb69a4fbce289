import numpy as np
import pytest

import impl


@pytest.mark.parametrize("size", [1, 2, 5])
def test_it_is_the_mean_of_the_covariance_matrix(size):
    correlations = np.array([-0.25, 0, 0.3, 1])
    matrices = 3 * np.where(np.eye(size), 1, correlations[:, None, None])
    found = impl.ensemble_variance(size, 3, correlations)
    np.testing.assert_allclose(found, matrices.mean(axis=(1, 2)), atol=1e-15)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((0, 1, 0), "size"), ((2, -1, 0), "variance"), ((3, 1, -0.6), "-0.5"), ((3, 1, 2), "to 1")],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        impl.ensemble_variance(*arguments)
