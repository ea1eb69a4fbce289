import itertools
import math

import numpy as np
import pytest

from impl.capacity import (
    growth_function,
    labellings,
    linear_rademacher,
    rademacher_complexity,
    vc_dimension,
)


def test_rademacher_complexity_against_a_loop():
    values = np.random.default_rng(0).normal(size=(3, 5, 4))
    signs = list(itertools.product([-1, 1], repeat=4))
    expected = [np.mean([max(row @ s for row in table) / 4 for s in signs]) for table in values]
    assert rademacher_complexity(values) == pytest.approx(expected)


def test_the_ball_against_a_fine_circle_of_weights():
    X, angles = np.random.default_rng(0).normal(size=(2, 5, 2)), np.linspace(0, 2 * np.pi, 2000)
    W = 3 * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    expected = rademacher_complexity(W @ X.swapaxes(1, 2))
    assert linear_rademacher(X, 3) == pytest.approx(expected, rel=1e-5)


def test_counts_against_sets_of_rows():
    H = np.random.default_rng(0).integers(2, size=(40, 9, 4))
    subsets = [list(c) for size in range(5) for c in itertools.combinations(range(4), size)]
    for table, growth, VC in zip(H, growth_function(H), vc_dimension(H), strict=True):
        assert growth == len(set(map(tuple, table)))
        assert VC == max(
            len(c) for c in subsets if len(set(map(tuple, table[:, c]))) == 2 ** len(c)
        )


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_every_class_obeys_sauer_shelah_and_some_meet_it(n):
    has = labellings(2**n)[1:]
    H = labellings(n)[np.where(has, np.arange(2**n), has.argmax(axis=1)[:, None])]
    growth, VC = growth_function(H), vc_dimension(H)
    assert (growth == has.sum(axis=1)).all()
    for d in range(n + 1):
        assert growth[d == VC].max() == sum(math.comb(n, k) for k in range(d + 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rademacher_complexity([[np.nan]]), "NaN"),
        (lambda: rademacher_complexity(np.ones((1, 17))), "number of points"),
        (lambda: linear_rademacher([[1]], -1), "radius"),
        (lambda: growth_function([[2]]), "0 or 1"),
        (lambda: vc_dimension(np.ones((0, 2))), "no rows"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
