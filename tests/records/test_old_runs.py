import pytest

from theorems.records.old_runs import parsed
from theorems.records.quantities import Listing, Ratio, written


@pytest.mark.parametrize(
    ("text", "quantity"),
    [
        ("−3", -3),
        ("−1/3", Ratio(-1, 3)),
        ("2.5e-32", 2.5e-32),
        ("−∞", "−∞"),
        ("1/0", "1/0"),
        ("((1, 2), …)", Listing((Listing((1, 2)),), cut=True)),
        ("{0, 1}", Listing((0, 1), "set")),
        ("(0, 1) ↦ 2", Listing((Listing((Listing((0, 1)), 2), "pair"),), "function")),
    ],
)
def test_text_is_read_back_as_numbers(text, quantity):
    assert parsed(text) == quantity
    assert written(quantity) == text


def test_deep_brackets_stay_text():
    text = "(" * 5000 + ")" * 5000
    assert written(parsed(text)) == text
