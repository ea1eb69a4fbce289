import pytest

PROVED = """
    cv-random-folds symmetrization linear-rademacher no-free-lunch stability
    regularization-stability conformal-coverage
"""


@pytest.mark.parametrize("id", PROVED.split())
def test_proved(verified, id):
    assert verified(id).verdict == "proved"


def test_intervals_meet_the_bound(shown):
    values = [shown("sauer-shelah", "example", name) for name in ("VC", "growth", "bound")]
    assert values == ["2", "7", "7"]


def test_half_the_stability_bound_is_true(verified):
    assert [r.verdict for r in verified("regularization-stability").remarks] == ["proved"]


def test_the_hard_input_is_covered_a_quarter_of_the_time(shown):
    values = [shown("conformal-covers-each-input", "refutation", x) for x in ("coverage", "n", "k")]
    assert values == ["1/4", "2", "1"]
