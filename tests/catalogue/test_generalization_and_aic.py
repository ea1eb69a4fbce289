from fractions import Fraction

import mpmath
import numpy as np
import pytest

import impl
from theorems.catalogue.generalization.polynomial_degree import sine_table


@pytest.fixture(scope="module")
def number(verified):
    def value(claim, check, name):
        (found,) = (v for v in verified(claim)[check].instance.values if v.name == name)
        return found.number

    return value


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("integrated-bias-variance", "proved"),
        ("zero-one-additive", "refuted"),
        ("polynomial-degree", "proved"),
        ("covariance-penalty", "proved"),
        ("random-design-gap", "proved"),
        ("double-descent", "supported"),
        ("aic-unbiased", "proved"),
        ("aic-after-selection", "refuted"),
    ],
)
def test_verdict(verified, claim, verdict):
    assert verified(claim).ok
    assert verified(claim).verdict == verdict


def test_variance_helps_a_wrong_majority(shown):
    found = [shown("zero-one-additive", "refutation", n) for n in ("error", "bias", "variance")]
    assert found == ["2/3", "1", "1/3"]


def exact_table():
    """From the normal equations in the powers of x, with 100 digits."""
    x, noise = [mpmath.mpf(2 * i + 1) / 40 for i in range(20)], mpmath.mpf(9) / 100
    mean = mpmath.matrix([mpmath.sinpi(2 * t) for t in x])
    for p in range(1, 21):
        powers = mpmath.matrix([[t**k for k in range(p)] for t in x])
        fit = powers * mpmath.lu_solve(powers.T * powers, powers.T * mean)
        bias2, variance = mpmath.norm(mean - fit) ** 2 / 20, noise * p / 20
        yield bias2, variance, bias2 + noise - variance, bias2 + noise + variance


def test_whole_polynomial_table():
    with mpmath.workdps(100):
        expected = np.array(list(exact_table()), dtype=float)
    np.testing.assert_allclose(np.transpose([*sine_table().values()]), expected, rtol=0, atol=1e-12)


def test_quoted_polynomial_figures():
    table = sine_table()
    quoted = [0.5, *np.repeat([0.1927559535, 3.920259617e-3, 1.329407830e-5], 2)]
    assert table["bias2"][:7] == pytest.approx(quoted, rel=5e-10)
    assert table["test"].argmin() == 3
    assert table["test"][[3, 19]] == pytest.approx([0.1119202596, 0.18], abs=5e-11)
    assert np.all(np.diff(table["train"]) < 0)
    assert table["train"][19] == pytest.approx(0, abs=1e-12)


def test_interpolation_between_the_inputs(number):
    x, t = [Fraction(2 * i + 1, 40) for i in range(20)], np.polynomial.polynomial
    total = Fraction(0)
    for own in x:
        lagrange = np.array([Fraction(1)])
        for other in set(x) - {own}:
            lagrange = t.polymul(lagrange, np.array([-other, Fraction(1)]) / (own - other))
        total += sum(c / (k + 1) for k, c in enumerate(t.polymul(lagrange, lagrange)))
    risk = number("polynomial-degree", "between-the-inputs/example", "risk")
    assert risk == pytest.approx(0.09 * (1 + float(total)), rel=1e-10)
    assert f"{risk:.1e}" == "2.0e+06"


def test_random_design_gaps(shown):
    assert shown("random-design-gap", "example-2", "gap") == "73/64"
    errors = impl.min_norm_errors(20, 4, signal=1, noise_variance=1)
    assert errors.test - errors.train == pytest.approx(7 / 15, rel=1e-14)


def test_lost_rank_breaks_the_bound(number):
    assert number("random-design-gap", "without-full-rank", "gap") == pytest.approx(11 / 16)


@pytest.mark.parametrize(("n", "p"), [(3, 1), (18, 3), (100, 7)])
def test_remainder_of_aic(n, p):
    errors = impl.min_norm_errors(n, p, signal=1, noise_variance=2)
    remainder = (errors.test - errors.train) / 2 - 2 * p / n
    assert remainder == pytest.approx(p * (p + 1) / (n * (n - p - 1)))


def test_what_selection_leaves_uncharged(verified):
    check = verified("aic-after-selection")["null-features/example"]
    found = {line.text for line in check.derivation.lines}
    assert {"chance = 1 − erf(1)", "uncharged = 4·exp(−1)/sqrt(pi)"} <= found
