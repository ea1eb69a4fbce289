"""What is random, what stands under an expectation, and what may take a variable's place."""

import pytest

import theorems as th
from theorems import And, Array, E, Fixed, ForAll, Implies, Or, Sum
from theorems.language import substitution
from theorems.language.substitution import Lambda, RandomUnderExpectation, instantiate, substitute
from theorems.language.symbols import free_symbols
from theorems.support.errors import StatementError

n, p, F, G = th.Size("n"), th.Size("p"), th.Set("F"), th.Set("G")
i, j, k = th.Index("i", n), th.Index("j", n), th.Index("k", p)
u, t, f = th.Variable("u"), th.Variable("t"), th.Variable("f", over=F)
a, X, Y, Z, J = th.Real("a", fixed=True), *map(th.Real, "XYZ"), th.Real("J", below=n)
S, g, h = th.Vector("S", n), th.Function("g", fixed=True), th.Function("h")
i_, u_ = th.Index("i_", n), th.Variable("u_")


def names(symbols):
    return "".join(sorted(symbol.name for symbol in symbols))


@pytest.mark.parametrize(
    ("node", "free", "random", "sealed"),
    [
        (a * X + h(u), "Xahu", "Xh", ""),
        (X + E(a * Y), "XYa", "X", "Ya"),
        (E(X, given=(Y, u)), "XYu", "Y", "XYu"),
        (th.Cov(X, Y, given=Z), "XYZ", "Z", "XYZ"),
        (S[i], "Sin", "S", ""),
        (Sum(X, i), "Xn", "X", ""),
        (ForAll(f, E(f * X) > u), "FXu", "", "FX"),
        (th.Independent(X, Y), "XY", "", "XY"),
    ],
)
def test_the_symbols_of_a_node(node, free, random, sealed):
    assert names(free_symbols(node)) == free
    assert names(substitution.random_symbols(node)) == random
    assert names(substitution.sealed_symbols(node)) == sealed


@pytest.mark.parametrize(
    ("node", "apart_from", "random"),
    [
        (g(X + Y) * Z, [X + Y], "Z"),
        (g(X + Y) * X, [X + Y], "X"),
        (Sum(S[i] * X, i), [S[i], X], "S"),
        (Sum(S[j], i), [S[j]], ""),
        (E(X, given=(Y, Z)), [Y], "Z"),
    ],
)
def test_what_is_random_besides(node, apart_from, random):
    assert names(substitution.random_symbols(node, apart_from)) == random


@pytest.mark.parametrize(
    ("formula", "expected"),
    [(X > 0, True), (Fixed(a, X), True), (Fixed(a), False), (E(X) > a, False)],
)
def test_what_a_null_set_can_change(formula, expected):
    assert substitution.is_about_outcomes(formula) == expected


def test_the_parts_of_a_formula():
    A, B, C = a > 0, X > u, Y > 0
    assert substitution.conjuncts(And(A, And(B, Or(A, C)))) == [A, B, Or(A, C)]
    assert substitution.comparisons_in(And(A, ForAll(u, Implies(And(A, C), And(B, C))))) == [
        A,
        ForAll(u, Implies(And(A, C), B)),
        ForAll(u, Implies(And(A, C), C)),
    ]
    assert substitution.strip_forall(ForAll((u, t), th.Exists(f, B))) == ([u, t], th.Exists(f, B))
    inner = Sum(X, j)
    assert list(substitution.walk(whole := Sum(a + inner, i))) == [
        (whole, ()),
        (a + inner, (i,)),
        (a, (i,)),
        (inner, (i,)),
        (X, (i, j)),
    ]


@pytest.mark.parametrize(
    ("node", "replacements", "expected"),
    [
        (X - Y, {X: Y, Y: X}, Y - X),
        (u + th.Sup(u * a, u), {u: X}, X + th.Sup(u * a, u)),
        (Sum(i * a, i), {a: X}, Sum(i * X, i)),
        (Sum(i * a, i), {a: i}, Sum(i_ * i, i_)),
        (Sum(i * a * i_, i), {a: i}, Sum((new := th.Index("i__", n)) * i * i_, new)),
        (ForAll(u, g(u) > 0), {g: Lambda((t,), t * u)}, ForAll(u_, u_ * u > 0)),
        (ForAll(u, g(u) > 0), {g: Lambda((u,), -u)}, ForAll(u, -u > 0)),
        (g(g(X, a), Y), {g: Lambda((u, t), u - t), Y: Z}, X - a - Z),
        (g(X), {g: h}, h(X)),
        (Sum(i, i), {n: p}, Sum(other := th.Index("i", p), other)),
        (ForAll(f, f > 0), {F: G}, ForAll(other := th.Variable("f", over=G), other > 0)),
        (S[J], {S: Array(i * X, i)}, J * X),
        (S[j], {S: Array(E(i * X), i)}, E(j * X)),
        (S[J], {S: Array(E(i * X), i)}, Array(E(i * X), i)[J]),
    ],
)
def test_substitution(node, replacements, expected):
    assert substitute(node, replacements) == expected


@pytest.mark.parametrize(
    ("node", "replacements", "message"),
    [
        (S, {n: p}, "declared with a symbol"),
        (g(X), {g: Lambda((u, t), u)}, r"of 2 argument\(s\) is given 1"),
        (g(X, Y), {g: Lambda((u,), u)}, r"of 1 argument\(s\) is given 2"),
        (g(S), {g: Lambda((u,), u)}, "does not have the shape"),
        (g(X), {g: Lambda((u,), E(u * Y))}, "under an expectation"),
    ],
)
def test_substitution_refuses(node, replacements, message):
    with pytest.raises(StatementError, match=message):
        substitute(node, replacements)


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        (u, g, "shape"),
        (u, F, "shape"),
        (th.Variable("x", n), a, "shape"),
        (i, k, "not an index"),
        (u, th.oo, "may be infinite"),
    ],
)
def test_a_variable_takes_only_its_own_kind_of_value(variable, value, message):
    with pytest.raises(StatementError, match=message):
        instantiate(variable, {variable: value})


@pytest.mark.parametrize(
    ("node", "values", "allowed"),
    [
        (u * E(Y), {u: X}, True),
        (E(u * Y), {u: E(X)}, True),
        (Z + E(u * Y), {u: X}, False),
        (E(u * Y) + t, {t: X, u: a}, True),
        (E(u * Y) + t, {t: a, u: X}, False),
        (E(u * Y, given=(X, Z)), {u: g(X, a)}, True),
        (E(u * Y, given=Z), {u: X}, False),
        (E(Y, given=(X, u)), {u: X}, False),
        (E(E(u * Y) * Z, given=X), {u: X}, False),
        (E(E(u * Y, given=Z), given=X), {u: X}, False),
        (E(u * Y, given=g(X, t)), {u: g(X, t)}, True),
        (E(u * Y, given=g(X, t)), {u: g(X, t), t: a}, False),
        (Sum(E(u * Y, given=S[j]), i), {u: S[j]}, True),
        (Sum(E(u * Y, given=S[i]), i), {u: S[i]}, False),
        (Sum(Sum(E(u * Y, given=S[i]), i), i), {u: S[i]}, False),
        (S[i] + Sum(E(u * Y, given=S[i]), i), {u: S[i], i: j}, False),
        (Sum(E(u * Y, given=g(X, t)), i), {u: g(X, t), t: a}, False),
    ],
)
def test_a_random_value_enters_a_mean_only_as_a_function_of_its_condition(node, values, allowed):
    if allowed:
        assert instantiate(node, values) == substitute(node, values)
    else:
        with pytest.raises(RandomUnderExpectation):
            instantiate(node, values)


@pytest.mark.parametrize("sides", [(u * Y, X), (X, u * Y)])
def test_the_condition_of_a_covariance_is_neither_of_its_sides(sides):
    with pytest.raises(RandomUnderExpectation):
        instantiate(th.Cov(*sides, given=Z), {u: X})
    assert instantiate(th.Cov(*sides, given=Z), {u: Z}) == substitute(
        th.Cov(*sides, given=Z), {u: Z}
    )
