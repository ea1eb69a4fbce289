"""The way to SymPy and back, derivatives, and the habits of NumPy and Python."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy

import theorems as th
from theorems import E, Eq, Exp, Log, Norm2, Sum, diff, from_sympy, to_sympy

n, p = th.Size("n"), th.Size("p")
i = th.Index("i", n)
x, c, Y = th.Real("x", fixed=True), th.Real("c", fixed=True), th.Real("Y")
y, b, X, A = th.Vector("y", n), th.Vector("b", p), th.Matrix("X", n, p), th.Matrix("A", p, p)
g = th.Function("g", fixed=True)


@pytest.mark.parametrize(
    "term",
    [
        (x + 1) ** 2 / 3 - c,
        Exp(-x) * Log(c) + th.Sqrt(x) + abs(c) * th.pi,
        th.Max(x, c, 1) - th.Min(x, c),
        th.Cases((x, x > c), otherwise=2) + th.Indicator(x <= 0),
        E((Y - c) ** 2) + th.Var(Y, given=g(Y)) + th.P(Y > 0),
        Sum((y[i] - c) ** 2, i) + th.Product(y[i], i) + th.Sup(y[i], i),
        Norm2(y - X @ b) + b @ A @ b + th.Trace(A.T @ th.Inverse(A)),
        2 * X.T @ (y - X @ b),
        th.NormalCDF(x) + g(x, c),
    ],
    ids=str,
)
def test_each_undoes_the_other(problem, term):
    back = from_sympy(to_sympy(term))
    assert to_sympy(back).expand() == to_sympy(term).expand()
    assert back == term or problem(Eq(back, term)) is None


def test_symbols_keep_their_declarations():
    assert from_sympy(to_sympy(x)) is x and to_sympy(x) != to_sympy(th.Real("x"))
    assert from_sympy(to_sympy(x <= c)) == (x <= c)


def test_sympy_finds_and_the_kernel_checks(problem):
    cubic = x**3 - 3 * x + 2
    assert str(cubic.factor()) == "(x − 1)² (x + 2)"
    assert problem(Eq(cubic, cubic.factor())) is None
    assert sympy.expand((x + c) ** 2) == c**2 + 2 * c * x + x**2
    assert sympy.simplify(cubic.subs(x, 1)) == th.from_sympy(sympy.S.Zero)
    assert sorted(sympy.solve(to_sympy(cubic), to_sympy(x))) == [-2, 1]


@pytest.mark.parametrize(
    ("term", "by", "written"),
    [
        (x**3 + c * x, x, "c + 3 x²"),
        (Log(1 + Exp(x)), x, "exp(x)/(exp(x) + 1)"),
        (Norm2(y - X @ b), b, "Xᵀ (−2 (y − X b))"),
        (c * Norm2(b), b, "c · 2 b"),
    ],
)
def test_derivatives_read_well(term, by, written):
    assert str(diff(term, by)) == str(sympy.diff(term, by)) == written


def test_derivatives_under_sums_and_means(problem):
    assert problem(Eq(diff(E((Y - c) ** 2), c), 2 * (c - E(Y)))) is None
    assert problem(Eq(diff(Sum((y[i] - c) ** 2, i), c), 2 * n * c - 2 * y.sum())) is None
    with pytest.raises(th.UsageError, match="no derivative"):
        diff(g(x), x)


@pytest.mark.parametrize(
    ("habit", "meant"),
    [
        (lambda: y.mean(), th.Mean(y[i], i)),
        (lambda: np.mean(y), th.Mean(y[i], i)),
        (lambda: np.exp(x), Exp(x)),
        (lambda: c + sympy.exp(x), c + Exp(x)),
        (lambda: np.exp(y), th.Array(Exp(y[i]), i)),
        (lambda: np.int64(2) * x, 2 * x),
        (lambda: (x > 0) & ~(c > 0), th.And(x > 0, th.Not(c > 0))),
        (lambda: th.Max(x, c, 1), th.Max(th.Max(x, c), 1)),
        (lambda: x**0.5, th.Sqrt(x)),
        (lambda: Fraction(1, 2) ** n, th.from_sympy(sympy.S.Half) ** n),
        (lambda: sum(th.Vector("v", 2)), 0 + th.Vector("v", 2)[0] + th.Vector("v", 2)[1]),
    ],
)
def test_a_habit_works(habit, meant):
    assert habit() == meant


@pytest.mark.parametrize(
    ("habit", "remedy"),
    [
        (lambda: sum(y), r"Sum\(x\[i\], i\)"),
        (lambda: np.mean(Y), r"E\(Y\)"),
        (lambda: np.var(y), "Var"),
        (lambda: np.add.outer(y, y), "add.outer takes no term"),
        (lambda: math.exp(x), "Use Exp"),
        (lambda: x > 0 & c > 0, "bind before"),
        (lambda: (x > 0) * 2, "Indicator"),
        (lambda: sympy.lambdify(x, x**2), "to_sympy"),
        (lambda: sympy.solve(x**2 - 1, x), "to_sympy"),
        (lambda: sympy.integrate(x**2, x), "to_sympy"),
        (lambda: sympy.limit(x**2, x, 0), "to_sympy"),
        (lambda: sympy.series(Exp(x), x), "to_sympy"),
        (lambda: sympy.factor(x**2 - 1), "to_sympy"),
        (lambda: sympy.N(x + 1), "to_sympy"),
    ],
)
def test_or_says_the_remedy(habit, remedy):
    with pytest.raises(th.UsageError, match=remedy):
        habit()
