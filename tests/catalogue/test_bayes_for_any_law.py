"""The Bayes predictors for an input of any law, against values worked out by hand."""

from fractions import Fraction

import pytest
from scipy.stats import norm

import impl


@pytest.mark.parametrize(
    ("claim", "check", "values"),
    [
        ("tower-rule", "example", {"R": "1/4"}),
        ("bayes-pointwise", "example", {"R": "1/4", "R_star": "3/16"}),
        ("bayes-conditional-mean", "example", {"R": "9/2", "R_star": "5/2"}),
        ("bayes-conditional-mean", "additive-noise/example", {"R_star": "1"}),
        ("bayes-conditional-median", "example", {"R": "10/3", "R_star": "8/3"}),
        ("bayes-most-probable", "example", {"R": "1/2", "R_star": "5/12"}),
        ("bayes-binary", "example", {"R": "5/12", "R_star": "1/4"}),
        ("bayes-binary", "unequal-costs/example", {"t": "1/4", "C": "3/4", "C_star": "1/2"}),
        ("bias-variance-over-inputs", "example", {"error": "1"}),
        (
            "hinge-calibration",
            "example",
            {"R": "1/2", "R_star": "1/4", "H": "3/4", "H_star": "1/2"},
        ),
        ("importance-weighting", "example", {"R": "2"}),
    ],
)
def test_examples(verified, shown, claim, check, values):
    assert verified(claim).verdict == "proved"
    for name, value in values.items():
        assert Fraction(shown(claim, check, name)) == Fraction(value)


def test_the_derivation_reaches_phi_of_minus_one(verified):
    claim = verified("gaussian-bayes-risk")
    lines = claim["derivation"].derivation.lines
    values = dict(line.text.split(" = ") for line in lines)
    assert claim.verdict == "proved"
    assert values["Φ(−1)"] == values["R*"]
    assert impl.GaussianClasses([[0], [2]], [[1]]).bayes_risk == pytest.approx(norm.cdf(-1))


def test_the_risk_of_gaussian_classes_is_proved_in_any_dimension(verified):
    assert [remark.verdict for remark in verified("gaussian-posterior").remarks] == ["proved"]
