import numpy as np
import pytest
from scipy import stats

import impl


def test_lead_law_agrees_with_enumeration():
    firsts, second = np.array([0, 0.2, 0.7]), 0.3
    for first, law in zip(firsts, impl.lead_law(4, firsts, second), strict=True):
        points = impl.Finite([1, -1, 0], [first, second, 1 - (first + second)]).iid(4)
        leads = points.values.sum(axis=1).astype(int)
        np.testing.assert_allclose(law, np.bincount(leads + 4, points.probabilities, 9))


def test_reversal_chance_agrees_with_scipy():
    disagreements = np.arange(1001)
    minority = stats.binom.cdf((disagreements - 1) // 2, disagreements, 0.525)
    expected = stats.binom.pmf(disagreements, 1000, 0.1) @ minority
    assert impl.reversal_chance(1000, 0.0525, 0.0475) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 0.1, 0.1), "n must"),
        ((2, -0.1, 0.1), "non-negative"),
        ((2, 0.6, 0.6), "at most 1"),
        ((2, 0.1, np.nan), "only_second"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        impl.reversal_chance(*arguments)
