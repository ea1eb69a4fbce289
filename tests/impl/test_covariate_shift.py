import numpy as np
import pytest

from impl.covariate_shift import importance_weights


def test_weights_turn_training_means_into_test_means():
    rng = np.random.default_rng(0)
    train, test, loss = rng.dirichlet(np.ones(5), 3), rng.dirichlet(np.ones(5)), rng.random(5)
    assert (train * importance_weights(train, test)) @ loss == pytest.approx([test @ loss] * 3)


@pytest.mark.parametrize(
    ("train", "test", "message"),
    [
        ([1, 0], [0.5, 0.5], "positive probability"),
        ([0.5, 0.5], [1], "2 inputs"),
        ([0.5, 0.6], [0.5, 0.5], "train must be non-negative"),
        ([0.5, 0.5], [1.5, -0.5], "test must be non-negative"),
        ([0.5, np.nan], [0.5, 0.5], "NaN"),
    ],
)
def test_bad_input(train, test, message):
    with pytest.raises(ValueError, match=message):
        importance_weights(train, test)
