"""The basic inequalities, and the bounds that rest on them."""

import math
from fractions import Fraction

import pytest

PROVED = "markov union-bound cauchy-schwarz jensen hoeffding-lemma hoeffding realizable-pac massart"


@pytest.mark.parametrize("id", [*PROVED.split(), "finite-class-bound"])
def test_proved_with_every_remark(verified, id):
    claim = verified(id)
    assert claim.ok
    assert {claim.verdict, *(remark.verdict for remark in claim.remarks)} == {"proved"}


def test_the_exponential_bounds_on_the_test_error_are_proved(verified):
    verdicts = {remark.name: remark.verdict for remark in verified("test-error").remarks}
    assert verdicts["hoeffding"] == verdicts["test-size"] == "proved"


@pytest.mark.parametrize(
    ("id", "check", "expected"),
    [
        ("markov", "example", 2 / 4),
        ("union-bound", "example", 2 / 6 + 3 / 6),
        ("hoeffding-lemma", "example", math.exp(1 / 2)),
        ("hoeffding", "capped/example", 2 * math.exp(-3 / 2)),
        ("realizable-pac", "example", 2 * math.exp(-0.8)),
        ("massart", "example", 5 * math.sqrt(2 * math.log(2))),
    ],
)
def test_the_bounds_of_the_examples(shown, id, check, expected):
    from_text = Fraction(str(shown(id, check, "bound")))
    assert float(from_text) == pytest.approx(expected)


def test_ten_cannot_replace_eight_in_hoeffdings_lemma(verified):
    assert verified("hoeffding-lemma")["near-miss"].outcome == "refuted"
