import numpy as np
import pytest

import impl


def test_james_stein_shrinks_each_row_by_its_own_factor():
    x = np.random.default_rng(0).normal(size=(2, 3, 5))
    factor = 1 - 3 / np.sum(x**2, axis=-1, keepdims=True)
    np.testing.assert_allclose(impl.james_stein(x), factor * x)


def test_extreme_lengths_do_not_overflow():
    found = impl.james_stein([[0, 0, 0], [1e200, 0, 0], [1e-200, 0, 0]])
    np.testing.assert_allclose(found[:, 0], [0, 1e200, -1e200])


@pytest.mark.parametrize(("x", "message"), [([1, 2], "at least 3"), ([1, 2, np.nan], "NaN")])
def test_bad_input(x, message):
    with pytest.raises(ValueError, match=message):
        impl.james_stein(x)
