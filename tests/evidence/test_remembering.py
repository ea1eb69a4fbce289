"""A value that the evaluator remembers is used again only where it is the same value."""

import numpy as np
import pytest

import theorems as th
from theorems import And, Eq, ForAll, Sum
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.laws import row_codes
from theorems.evidence.readings import holds
from theorems.language.statements import definition

n, x = th.Size("n"), th.Real("x", fixed=True)
i, j, u = th.Index("i", n), th.Index("j", n), th.Variable("u")
v, g = th.Vector("v", n, fixed=True), th.Function("g", fixed=True)


def evaluator(*definitions, **values):
    return Evaluator(th.World(**{"n": 3, "v": [1, 2, 4]} | values), definitions)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (Sum(v[i] * Sum(v[i], i), i), 49),
        (Sum(v[i] * Sum(v[i] * v[j], j), i), 147),
        (Sum(v[i] ** 2 * v[j], i, j) - Sum(v[i] ** 2 * v[j], j, i), 0),
        (Sum(v[i], i) + Sum(Sum(v[i], j), i) + Sum(Sum(v[i], i), j), 49),
        (Sum(Sum(v[j] * Sum(v[i] * v[j], i), j) * v[i], i), 1029),
    ],
)
def test_one_term_under_other_binders(term, value):
    assert evaluator().term(term) == [value]


def test_a_parameter_hides_a_variable_of_its_name():
    twice = definition("twice", 2 * u, "", None, u, ())
    f = twice.symbol
    formula = ForAll(u, And(2 * u >= 2, Eq(f(u + 1), 2 * u + 2), Eq(f(f(u)), 2 * (2 * u))))
    assert holds(formula, evaluator(twice, u=[1, 5]))


def test_a_function_may_change_its_argument():
    def doubled(a):
        a *= 2
        return a

    assert holds(ForAll(i, Eq(g(v[i] + 1), 2 * (v[i] + 1))), evaluator(g=doubled))


def test_doubt_reaches_what_is_defined_by_the_symbol():
    scaled = definition("scaled", x * v[i], "", None, (), i)
    formula = ForAll(j, Eq(scaled.symbol[j], v[j] * (1 + th.Sqrt(n) / 10**13) / 2))
    world = evaluator(scaled, x=0.5)
    assert not holds(formula, world)
    world.doubt(x)
    assert holds(formula, world)


@pytest.mark.parametrize("rounded", [False, True])
def test_outcomes_have_one_code_just_where_they_agree(rounded):
    rng = np.random.default_rng(0)
    for width in (1, 2, 70):
        rows = rng.choice([0, 1 / 3, np.nan, np.inf], (5, width))[rng.integers(5, size=40)]
        noisy = rows * (1 + rounded * 1e-14 * rng.random(rows.shape))
        codes = row_codes([noisy], 40, rounded=rounded)
        agree = np.isclose(rows[:, None], rows, equal_nan=True).all(axis=-1)
        assert np.array_equal(codes[:, None] == codes, agree)
        assert set(codes) == set(range(codes.max() + 1))
