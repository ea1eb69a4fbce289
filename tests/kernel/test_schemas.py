"""The instances of laws that the main rule is given for a step: each with all its conditions."""

from fractions import Fraction

import pytest

import theorems as th
from theorems import And, E, Eq, Exists, ForAll, Indicator, Inf, Log, Product, Sqrt, Sum, Sup
from theorems.kernel import extrema, schemas
from theorems.kernel.laws import laws_for
from theorems.language.terms import as_term

n, F = th.Size("n"), th.Set("F")
i, u, t, f = th.Index("i", n), th.Variable("u"), th.Variable("t"), th.Variable("f", over=F)
a, b, X, Y = th.Real("a", fixed=True), th.Real("b", fixed=True), th.Real("X"), th.Real("Y")
v, g = th.Vector("v", n), th.Function("g", fixed=True)
SUPPOSED = [Eq(term, term) for term in (Sup(g(f), f), Inf(g(f), f))]


def text(node):
    return " ".join(str(node).split())


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        # Roots and squares
        (Sqrt(a) > 1, ["√(a) ≥ 0", "a ≥ 0 ⟹ √(a)² = a"]),
        (Sqrt(abs(a)) > 1, ["√(|a|) ≥ 0", "√(|a|)² = |a|"]),
        (Sum(Sqrt(v[i]) + Sqrt(n), i) > 1, ["√(n) ≥ 0", "√(n)² = n"]),
        (g(a**2, b**3) > E(X**2 * Y) + Sum(v[i] ** 2, i), ["a² ≥ 0", "Σ_i v[i]² ≥ 0"]),
        (
            th.Norm2(v) > th.Var(X) * th.P(X > 0) + th.Cov(X, Y),
            ["‖v‖² ≥ 0", "Var(X) ≥ 0", "P(X > 0) ≥ 0"],
        ),
        (
            E(abs(X), given=Y) + E(X, given=abs(Y)) > Product(abs(v[i]), i) * E(abs(X)),
            ["E[|X| | Y] ≥ 0", "Π_i |v[i]| ≥ 0", "E[|X|] ≥ 0"],
        ),
        (ForAll(u, u**2 > 1), []),
        # Logarithms
        (Log(a * b) > 1, ["a > 0 and b > 0 ⟹ log (a b) = log a + log b"]),
        (Log(a / b) > 1, ["a > 0 and b > 0 ⟹ log (a/b) = log a − log b"]),
        (Log(a**b) > 1, ["a > 0 ⟹ log (a^b) = b log a"]),
        (
            Log(Sqrt(2 * a)) > 1,
            [
                "2 a > 0 ⟹ log √(2 a) = log (2 a)/2",
                "a > 0 ⟹ log (2 a) = log 2 + log a",
                "√(2 a) ≥ 0",
                "2 a ≥ 0 ⟹ √(2 a)² = 2 a",
            ],
        ),
        (
            Log(abs(a) / (n * b)) > 1,
            [
                "|a| > 0 and n b > 0 ⟹ log (|a|/(n b)) = log |a| − log (n b)",
                "b > 0 ⟹ log (n b) = log n + log b",
            ],
        ),
        (
            Log((0 * n) ** b) > 1,
            ["0 n > 0 ⟹ log ((0 n)^b) = b log (0 n)", "0 > 0 ⟹ log (0 n) = log 0 + log n"],
        ),
        (
            Log(Product(v[i] / n, i)) > 1,
            [
                "(v[i]/n > 0 for all i) ⟹ Π_i v[i]/n > 0 and log (Π_i v[i]/n) = Σ_i log (v[i]/n)",
                "v[i] > 0 ⟹ log (v[i]/n) = log v[i] − log n for all i",
            ],
        ),
        (
            Log(Product(th.Exp(v[i]), i)) > Log(a + b),
            ["Π_i exp(v[i]) > 0 and log (Π_i exp(v[i])) = Σ_i log exp(v[i])", "Π_i exp(v[i]) ≥ 0"],
        ),
        (ForAll((u, t), Log(u * a) > t), ["u > 0 and a > 0 ⟹ log (u a) = log u + log a for all u"]),
        # Suprema and infima
        (Sup(v[i], i) < a, ["v[i] ≤ max_i v[i] for all i", "max_i v[i] ≤ v[i] for some i"]),
        (Inf(v[i], i) < a, ["min_i v[i] ≤ v[i] for all i", "v[i] ≤ min_i v[i] for some i"]),
        (
            Sup(g(f), f) <= a,
            ["g(f) ≤ sup_f∈F g(f) for all f ∈ F", "(g(f) ≤ a for all f ∈ F) ⟹ sup_f∈F g(f) ≤ a"],
        ),
        (
            a >= Sup(g(f), f),
            ["g(f) ≤ sup_f∈F g(f) for all f ∈ F", "(g(f) ≤ a for all f ∈ F) ⟹ a ≥ sup_f∈F g(f)"],
        ),
        (
            a <= Inf(g(f), f),
            ["inf_f∈F g(f) ≤ g(f) for all f ∈ F", "(a ≤ g(f) for all f ∈ F) ⟹ a ≤ inf_f∈F g(f)"],
        ),
        (
            Inf(g(f), f) >= a,
            ["inf_f∈F g(f) ≤ g(f) for all f ∈ F", "(a ≤ g(f) for all f ∈ F) ⟹ inf_f∈F g(f) ≥ a"],
        ),
        (
            Inf(g(f), f) <= Sup(g(f), f),
            ["inf_f∈F g(f) ≤ g(f) for all f ∈ F", "g(f) ≤ sup_f∈F g(f) for all f ∈ F"],
        ),
        (Sup(g(f, a), f) <= a, []),
        (
            Sup(g(u), u) <= u,
            ["g(u) ≤ sup_u g(u) for all u", "(g(u′) ≤ u for all u′) ⟹ sup_u g(u) ≤ u"],
        ),
        (ForAll(t, Sup(g(u, t), u) <= t), ["g(u, t) ≤ sup_u g(u, t) for all t, u"]),
        # Events
        (
            Indicator(And(X > 0, th.Not(Exists(u, g(u) > X)))) > a,
            [
                "((g(u) > X for some u) and 1[g(u) > X for some u] = 1) or ((not (g(u) > X for some u)) "
                "and 1[g(u) > X for some u] = 0)"
            ],
        ),
        (
            th.Cases((a, v > 0), (b, X > 0), otherwise=0) > a,
            ["(v > 0 and 1[v > 0] = 1) or ((not (v > 0)) and 1[v > 0] = 0)"],
        ),
        (Indicator(th.Independent(v)) + Indicator(th.In(v, F)) > a, []),
    ],
)
def test_the_instances(goal, expected):
    assert list(map(text, laws_for(goal, [], SUPPOSED))) == expected


def test_a_fact_calls_for_the_laws_of_its_operators_but_not_for_those_of_goals():
    top = Sup(g(u), u)
    assert laws_for(a > 0, [And(top <= a, b**2 > 1)], []) == [ForAll(u, g(u) <= top), b**2 >= 0]


@pytest.mark.parametrize(
    ("term", "positive", "nonnegative"),
    [
        *((term, True, True) for term in (1, n, th.pi, n * th.Exp(a), Product(th.Exp(v[i]), i))),
        *((term, False, True) for term in (a**0, a**24, a**4 + n, 0 * n, n / abs(a), Sum(0, i))),
        *((term, False, True) for term in (Indicator(X > 0), th.Min(n, 0), th.Max(0, a), E(X**2))),
        *((term, False, True) for term in (th.Var(X, given=Y), th.P(X > 0, given=Y))),
        *((term, False, False) for term in (-1, a, i, n + a, a * n, n / a, Sqrt(a), Sum(v[i], i))),
        *((term, False, False) for term in (a**1, a**23, a**n, a ** Fraction(5, 2), a**-4, -n)),
        *((term, False, False) for term in (th.Max(a, b), th.Min(n, a), E(X), E(X, given=Y**2))),
        *((term, False, False) for term in (Product(v[i], i), g(n), Log(n), Sup(v[i], i))),
    ],
)
def test_evident_signs(term, positive, nonnegative):
    term = as_term(term)
    assert (schemas.is_positive(term), schemas.is_nonnegative(term)) == (positive, nonnegative)


def test_only_evident_conditions_are_left_out():
    law, evident = a > b, [n > 0, abs(a) >= 0, ForAll(i, th.Exp(v[i]) > 0)]
    others = [abs(a) > 0, a >= 0, n > 1, n >= 2, n > a, n <= 0, n < 0, Eq(n, 0), th.Fixed(X)]
    assert schemas.provided(evident, law) == law
    assert schemas.provided(evident + others, law) == th.Implies(And(*others), law)


@pytest.mark.parametrize(
    ("of", "bound", "expected"),
    [
        (
            Sup(g(f), f),
            a,
            "(f ∈ F for some f ∈ F) and (g(f) ≤ a for all f ∈ F) ⟹ (g(f) ≤ sup_f∈F g(f) for all f ∈ "
            "F) and sup_f∈F g(f) ≤ a",
        ),
        (
            Inf(g(f), f),
            a,
            "(f ∈ F for some f ∈ F) and (g(f) ≥ a for all f ∈ F) ⟹ (g(f) ≥ inf_f∈F g(f) for all f ∈ "
            "F) and inf_f∈F g(f) ≥ a",
        ),
        (
            Sup(g(u), u),
            u,
            "(g(u′) ≤ u for all u′) ⟹ (g(u′) ≤ sup_u g(u) for all u′) and sup_u g(u) ≤ u",
        ),
    ],
)
def test_the_law_of_a_bounded_extremum(of, bound, expected):
    assert text(extrema.bounded(of, bound)) == expected


def test_which_extrema_a_formula_supposes():
    inner = Sup(g(f, u), f)
    assert not list(extrema.suppositions(ForAll(u, inner > Sup(v[i], i) + Sup(g(t), t))))
    assert list(extrema.suppositions(inner + Inf(g(f), f), [t, u])) == [
        ForAll(u, Eq(inner, inner)),
        SUPPOSED[1],
    ]


j, other, hidden = (
    th.Index("j", n),
    th.Variable("other", over=F),
    th.Variable("f", over=th.Set("G")),
)


@pytest.mark.parametrize(
    ("pattern", "term", "values"),
    [
        (u, X + 1, {u: X + 1}),
        (g(u, t), g(a, b), {u: a, t: b}),
        (g(u, a), g(a, a, a), None),
        (g(u + 1), g(a - 1), None),
        (g(u, 1), g(a, b), None),
        (g(u, th.pi), g(a, th.pi), {u: a}),
        (g(u, -a), g(a, a), None),
        (g(u), g(v), None),
        (Sum(g(i, j), i, j), Sum(g(j, i), j, i), {}),
        (Sum(g(i, j), i, j), Sum(g(j, i), i, j), None),
        (Sum(g(j, i), i, j), Sum(g(i, j), i, j), None),
        (Sum(g(i), i), Sum(g(i), j), None),
        (Sum(g(j), i), Sum(g(j), j), None),
        (Sum(g(i), i), Sum(g(k := th.Index("i", n + 1)), k), None),
        (g(f), g(other), {f: other}),
        (g(f), g(hidden), None),
        (g(f), g(a), None),
    ],
)
def test_the_values_that_make_a_pattern_a_term(pattern, term, values):
    assert extrema.values_for(pattern, [u, t, f], term) == values
