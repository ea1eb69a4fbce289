"""Each derivative with the conditions under which it is one, and the laws that rest on them."""

from fractions import Fraction

import numpy as np
import pytest

import theorems as th
from theorems import And, Array, E, Exp, ForAll, Implies, Log, Ne, Norm2, Or, Sqrt, Sum, Trace
from theorems.evidence.evaluate import Evaluator
from theorems.kernel.calculus import Derivative, mean_value, taylor
from theorems.language.terms import Number
from theorems.support.errors import StatementError

n = th.Size("n")
i, x, c, X = th.Index("i", n), th.Variable("x"), th.Real("c", fixed=True), th.Real("X")
a, b = th.Real("a", fixed=True), th.Real("b", fixed=True)
v, A, g = th.Vector("v", n, fixed=True), th.Matrix("A", n, n, fixed=True), th.Function("g")
inner = 3 * x - 1


def value(term, at):
    given = {
        "n": 3,
        "c": 1.25,
        "X": [2, -5],
        "v": [1, 2, 4],
        "A": [[1, 2, 0], [3, 5, 1], [0, 7, 2]],
    }
    return np.asarray(Evaluator(th.World([0.25, 0.75], x=at, **given), ()).term(term), float)


@pytest.mark.parametrize(
    ("term", "conditions"),
    [
        (c, []),
        (v, []),
        (c - x, []),
        (x - c + -inner * x, []),
        (x * x * c - c * inner, []),
        (inner / c, []),
        (c / inner, [Ne(inner, 0)]),
        (x * x / inner, [Ne(inner, 0)]),
        *((inner**power, []) for power in (0, 1, 2, 3, 5, n, n + 1)),
        *((inner**power, [inner > 0]) for power in (-1, Fraction(5, 2), c, n - 1, 2 * x)),
        (c**inner, [c > 0]),
        (Exp(inner), []),
        (Log(inner), [inner > 0]),
        (Sqrt(inner), [inner > 0]),
        (abs(x), [Ne(x, 0)]),
        (abs(-x), [Ne(-x, 0)]),
        (th.NormalCDF(inner), []),
        (Log(Sqrt(x)), [Sqrt(x) > 0, x > 0]),
        (x**3 / (1 + x**2), [Ne(1 + x**2, 0)]),
        (Exp(-x) * Log(x), [x > 0]),
        (Sqrt(x) - abs(x - 2), [Ne(x - 2, 0), x > 0]),
        (x**x, [x > 0]),
        (2**x - x**-2, [x > 0, Number(2) > 0]),
        (th.NormalCDF(2 * x), []),
        (Norm2(inner), []),
        (Norm2(inner * v), []),
        (Norm2(inner * A + A.T), []),
        ((x * A) @ (inner * v), []),
        (Trace((inner * A).T @ A) + (x * A)[0, 0], []),
        (Sum(Log(x + v[i]), i), [ForAll(i, x + v[i] > 0)]),
        (Array(1 / (x + v[i]), i), [ForAll(i, Ne(x + v[i], 0))]),
        (E(Exp(X) * (X - x) ** 3 / c), []),
        (E(Sum((x * X * v)[i] ** 2, i) + Norm2(-x * v) * E(x * X)), []),
    ],
)
def test_a_derivative_is_the_slope_where_its_conditions_hold(term, conditions):
    derivative = Derivative(x)
    slope = derivative(term)
    assert derivative.conditions == conditions and slope.shape == term.shape
    rise = value(term, 0.875001) - value(term, 0.874999)
    assert np.allclose(value(slope, 0.875), rise / 2e-6, rtol=1e-5)


@pytest.mark.parametrize(
    "term",
    [
        *(g(x), th.Max(x, 0), th.Indicator(x > 0), th.Product(x + v[i], i), th.Sup(x * v[i], i)),
        *(v[th.Cases((0, x > 0), otherwise=0)], th.Inverse(x * A), th.Var(x * X)),
        *map(E, (Exp(x * X), abs(x - X), X / x, X**x, Exp(x * X) / c, X * Exp(x), Exp(x * X) ** 2)),
        *map(E, ((x * X) ** -1, (x * X) ** Fraction(1, 2), (x * X) ** c, (x * X) ** n)),
        E(X * v[th.Cases((0, x > 0), otherwise=0)]),
    ],
)
def test_no_derivative_is_given(term):
    with pytest.raises(StatementError, match="no derivative"):
        Derivative(x)(term)


def test_a_mean_does_not_follow_a_random_symbol_nor_a_sum_its_own_index():
    for derivative, term in [(Derivative(X), E(X)), (Derivative(x, v[i]), Sum(x * v[i], i))]:
        with pytest.raises(StatementError, match="no derivative"):
            derivative(term)
    assert Derivative(x, c)(Sum(x * v[i], i)) == Sum(c * v[i], i)


def test_the_mean_value_bound():
    between = And(a <= x, x <= b)
    smooth = [ForAll(x, Implies(between, condition)) for condition in (x > 0, 1 / x <= c)]
    assert mean_value(Log, a, b, c) == Implies(And(a <= b, *smooth), Log(b) <= Log(a) + c * (b - a))


def test_taylors_bound():
    between, curve = Or(And(a <= x, x <= b), And(b <= x, x <= a)), -(Number(1) / x**2)
    smooth = [ForAll(x, Implies(between, part)) for part in (x > 0, Ne(x, 0), curve <= c)]
    rise = 1 / a * (b - a) + c * (b - a) ** 2 / 2
    assert taylor(Log, a, b, c) == Implies(And(*smooth), Log(b) <= Log(a) + rise)


@pytest.mark.parametrize(
    "arguments",
    [
        (lambda z: z * x, a, b, c),
        (Exp, x, b, c),
        (Exp, a, x, c),
        (Exp, a, b, x),
        (lambda z: z * x, x, b, c),
    ],
)
def test_the_point_between_captures_nothing(arguments):
    assert taylor(*arguments).args[0].args[0] == th.Variable("x_")


def test_the_norm_of_an_array_of_three_axes_has_no_derivative_here():
    with pytest.raises(StatementError):
        Derivative(x)(Norm2(x * th.Variable("cube", n, n, n)))
