"""The claims about the perceptron, logistic regression, gradient descent, k-means, PCA and EM."""

import pytest

from theorems import catalogue
from theorems.claims.builder import frozen

PROVED = "logistic-regression perceptron gradient-descent lloyd-descent pca em-ascent"


@pytest.mark.parametrize("id", PROVED.split())
def test_proved_with_its_remarks(verified, id):
    claim = verified(id)
    assert {part.verdict for part in (claim, *claim.remarks)} == {"proved"}


@pytest.mark.parametrize(
    ("claim", "values"),
    [
        ("perceptron", {"M": "2", "r": "5", "gamma": "3"}),
        ("lloyd-descent", {"before": "10/3", "assigned": "5/3", "moved": "2/3"}),
        ("pca", {"kept": "26/25", "best": "2", "error": "73/50"}),
    ],
)
def test_the_examples_as_done_by_hand(shown, claim, values):
    assert {name: shown(claim, "example", name) for name in values} == values


def test_the_perceptrons_radius_is_never_negative(problem):
    statement = frozen(catalogue.get("perceptron")).main.statement
    (radius,) = (a.formula for a in statement.assumptions if a.name == "radius")
    assert problem(statement.symbol_table()["r"] >= 0, radius) is None
