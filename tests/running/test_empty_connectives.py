"""`And(*parts)` and `Or(*parts)` of no parts are true and false, in every kind of check."""

import pytest

import theorems as th
from theorems import And, Or

X = th.Real("X")


@pytest.mark.parametrize(
    ("conclusion", "text", "verdict"),
    [
        (Or(And(), X > 2), "(0 = 0) or X > 2", "proved"),
        (Or(Or(), X > 2), "0 = 1 or X > 2", "refuted"),
        (th.Indicator(And()) > th.Indicator(Or()), "1[0 = 0] > 1[0 = 1]", "proved"),
    ],
)
def test_a_claim_with_an_empty_list_of_conditions(conclusion, text, verdict, stated):
    claim, (fact,) = stated(conclusion, Or(X > 0, And()))
    claim.proof().qed("So.", fact)
    claim.example("One outcome.", lambda: th.World(X=1))
    assert " ".join(str(conclusion).split()) == text
    assert th.verify(claim, effort="quick")["trial"].verdict == verdict
