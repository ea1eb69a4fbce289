import itertools

import numpy as np
import pytest
from scipy import optimize

from impl.separability import separate

CORNERS, AND, XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [-1, -1, -1, 1], [-1, 1, 1, -1]


@pytest.mark.parametrize(("p", "count"), [(1, 4), (2, 14), (3, 104)])
def test_the_number_of_threshold_functions(p, count):
    cube = list(itertools.product([0, 1], repeat=p))
    fit = separate(cube, list(itertools.product([-1, 1], repeat=2**p)))
    assert fit.separable.sum() == count
    assert np.array_equal(fit.separable, fit.hinge < 1e-9)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-12, 0), (1e12, 0), (1, 1e9)])
def test_units_and_constant_columns_do_not_matter(scale, shift):
    X = np.column_stack([CORNERS * [scale, 1] + shift, np.full(4, 7)])
    fit = separate(X, AND)
    assert fit.separable
    assert np.min(AND * (X @ fit.coef + fit.intercept)) == pytest.approx(1)
    assert not separate(X, XOR).separable


def test_a_narrow_gap_is_found():
    assert separate([[0], [0.5], [0.5 + 1e-7], [1]], [-1, -1, 1, 1]).separable


def test_least_hinge_loss_where_nothing_separates():
    assert separate(CORNERS, XOR).hinge == pytest.approx(1)
    assert separate([[1], [1], [1]], [1, 1, -1]).hinge == pytest.approx(2 / 3)


def test_a_solver_failure_is_no_answer(monkeypatch):
    failed = optimize.OptimizeResult(success=False, message="stuck")
    monkeypatch.setattr(optimize, "milp", lambda *args, **options: failed)
    with pytest.raises(RuntimeError, match="stuck"):
        separate(CORNERS, AND)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [([[0], [1]], [0, 1], "-1 and 1"), ([[0]], [1, -1], "each row"), ([[np.nan]], [1], "NaN")],
)
def test_bad_arguments(X, y, message):
    with pytest.raises(ValueError, match=message):
        separate(X, y)
