"""Linear estimators, the criteria that choose among them, and their neighbours."""

import pytest

PROVED = """
    mallows-cp aic-is-l0 lasso-selection gauss-markov lasso-slow-rate representer bagging-variance
"""


@pytest.mark.parametrize("id", PROVED.split())
def test_proved_with_every_remark(verified, id):
    claim = verified(id)
    assert {claim.verdict, *(remark.verdict for remark in claim.remarks)} == {"proved"}


@pytest.mark.parametrize(
    ("id", "check", "name", "expected"),
    [
        ("mallows-cp", "example", "Cp", "3/2"),
        ("bagging-variance", "example", "variance", "3/2"),
        ("lasso-slow-rate", "example", "error", "4"),
        ("close-scores", "example", "reversal", "3/16"),
        ("james-stein", "any-law/example", "risk", "4/3"),
        ("shuffled-cv-for-time-series", "refutation", "CV", "1"),
        ("shuffled-cv-for-time-series", "refutation", "forecast", "2"),
    ],
)
def test_the_examples_worked_by_hand(shown, id, check, name, expected):
    assert str(shown(id, check, name)) == expected
