import pytest

from theorems.records.quantities import Listing, Ratio
from theorems.report import numerals


def array(*rows, cut=False):
    return Listing(tuple(array(*row) if isinstance(row, list) else row for row in rows), cut=cut)


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [
        (array(0.7071067812, Ratio(-1, 3)), "(0.70711, −1/3)"),
        (2008963.123, "2008963"),
        (-2.465190329e-32, "≈0"),
        (1e-12, "1e-12"),
    ],
)
def test_decimals_are_cut_short(recorded, expected):
    assert numerals.in_text(recorded) == expected


@pytest.mark.parametrize(
    ("sides", "expected"),
    [([1.000001, 1.000002], ["1.000001", "1.000002"]), ([1.000001, 2.000002], ["1", "2"])],
)
def test_rounding_never_hides_a_difference(sides, expected):
    assert list(map(numerals.telling_apart(sides), sides)) == expected


def test_a_matrix_has_rows_and_columns_and_a_vector_is_left_alone():
    matrix = array([1, Ratio(1, 2)], [0, -1])
    assert (numerals.in_text(matrix), numerals.in_text(array(1, 2))) == (
        "[1, 1/2; 0, −1]",
        "(1, 2)",
    )
    assert [numerals.in_html(matrix).count(tag) for tag in ("<mtr>", "<mtd>")] == [2, 4]
    assert numerals.in_text(array([1], [2], [3], [4], cut=True)) == "[1; 2; 3; ⋮]"


@pytest.mark.parametrize("edited", ["<b>", array("<b>"), array(["<b>", 1])])
def test_an_edited_value_stays_text(edited):
    assert "<b>" not in numerals.in_html(edited)
