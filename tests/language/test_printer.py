from fractions import Fraction

import pytest

import theorems as th
from theorems.language.printer import latex, text
from theorems.records.run import Math
from theorems.report import mathml

a, b, c = map(th.Real, "abc")
n = th.Size("n")
i = th.Index("i", n)
x, A = th.Vector("x", n), th.Matrix("A", n, n)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (a - (b - c), "a − (b − c)"),
        (a - b - c, "a − b − c"),
        (a / (b * c), "a/(b c)"),
        (a / b * c, "(a/b) c"),
        (-(a + b), "−(a + b)"),
        ((-a) ** 2, "(−a)²"),
        ((a**b) ** c, "(a^b)^c"),
        (a * -2, "a · (−2)"),
        (a - -1 * b, "a − (−b)"),
        (-2 * a * b, "−2 a b"),
        (a - (-b) * c, "a − (−b c)"),
        (a + (-b + c), "a + (−b + c)"),
        ((-a + b) * c, "(−a + b) c"),
        (-th.Sum(x[i], i) * a, "(−Σ_i x[i]) a"),
        (th.And(a >= 0, a < 1, b < 1), "0 ≤ a < 1  and  b < 1"),
        (th.Or(a >= 0, a < 1), "a ≥ 0  or  a < 1"),
        (th.P(th.And(a < b, b < c)), "P(a < b, b < c)"),
        (th.Log(a * b), "log (a b)"),
        (th.Sum(x[i], i) * a, "(Σ_i x[i]) a"),
        (th.Sum(x[i] + a, i), "Σ_i (x[i] + a)"),
        (x @ A @ x, "xᵀ A x"),
        ((A @ A).T, "(A A)ᵀ"),
        (th.And(th.Or(a < b, b < c), a < c), "(a < b  or  b < c)  and  a < c"),
        (th.Implies(th.Implies(a < b, b < c), a < c), "(a < b  ⟹  b < c)  ⟹  a < c"),
    ],
)
def test_brackets_keep_the_meaning(term, expected):
    assert text(term) == expected


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (th.Real("beta_hat"), r"\hat{\beta}"),
        (th.Real("R_star") ** 2, r"{\left({R}^{*}\right)}^{2}"),
        (th.Vector("f_star", n)[i], "{f}_{i}^{*}"),
        (th.Real("b_p"), "b_{p}"),
        (x[i] ** 2, "{x}_{i}^{2}"),
        (Fraction(49, 25) * a, r"1.96\, a"),
        (th.Real("x1"), "x_{1}"),
        (th.Real("test_error"), r"\text{test error}"),
        (a + Fraction(1, 2), r"a + \frac{1}{2}"),
        (th.E(a), r"\mathbb{E}\left[a\right]"),
    ],
)
def test_latex(term, expected):
    assert latex(term) == expected


def test_positions_count_from_0_as_the_values_do():
    k = th.Index("k", 20)
    assert text(th.Vector("test", 20)[3]) == "test[3]"
    assert latex(th.Sum(x[i], i)).startswith(r"\sum_{i=0}^{n-1}")
    assert latex(th.Sum(k + 1, k)).startswith(r"\sum_{k=0}^{19}")
    claim = th.Claim("positive")
    claim.conclude(th.ForAll(i, x[i] > 0))
    claim.example("", lambda: th.World(n=3, x=[-1, 1, 1]))
    (failure,) = th.verify(claim)["positive"]["example"].instance.conclusion
    assert failure.where == "i = 0"


def test_a_long_formula_can_break_before_its_relations():
    formula = th.Eq(a, b, c)
    assert mathml.display(Math(latex(formula), text(formula))).count("<wbr>") == 2


@pytest.mark.parametrize("source", [r"\frac{", r"\left(", "x^^", r"\unknown x"])
def test_latex_that_cannot_be_typeset_falls_back_on_the_text(source):
    assert mathml.display(Math(source, "a < b")) == "a &lt; b"
