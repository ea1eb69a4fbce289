"""The normal form of each operator, written back as a term, which must have the same value."""

import itertools
import operator
from fractions import Fraction

import numpy as np
import pytest

import theorems as th
from theorems import And, Array, Cases, E, Eq, Exists, ForAll, Indicator, Or, P, Product, Sum, Sup
from theorems.evidence.evaluate import Evaluator
from theorems.kernel.normal import ONE, ZERO, call
from theorems.kernel.translate import Translator
from theorems.kernel.written import Writer
from theorems.language.symbols import free_symbols
from theorems.language.words import together
from theorems.support.errors import StatementError

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, j, k, m = th.Index("i", n), th.Index("j", n), th.Index("k", p), th.Index("m", 3)
u, f = th.Variable("u"), th.Variable("f", over=F)
a, b, X, Y, Z = th.Real("a", fixed=True), th.Real("b", fixed=True), *map(th.Real, "XYZ")
J, S, v = th.Real("J", below=n), th.Vector("S", n), th.Vector("v", n, fixed=True)
A, B = th.Matrix("A", n, n, fixed=True), th.Matrix("B", n, p, fixed=True)
g, h, big = th.Function("g", fixed=True), th.Function("h", n), th.Real("big", extended=True)
zero, mean = a - a, E(Y, given=X)
WORLD = th.World(
    [Fraction(weight, 10) for weight in (1, 2, 3, 4)],
    **{"n": 3, "p": 2, "a": 3, "b": -2, "v": [2, -1, 5], "B": [[1, 2], [0, -3], [4, 1]]},
    **{"X": [1, 1, 1, -2], "Y": [2, -1, 0, 3], "Z": [1, 4, 4, 1], "J": [0, 2, 1, 2]},
    A=[[1, 2, 0], [-1, 3, 1], [2, 0, 5]],
    S=[[1, 0, 2], [-1, 3, 1], [2, 2, 0], [0, -4, 1]],
    F=[-1, 2],
    g=lambda *values: sum((place + 2) * value**2 + value for place, value in enumerate(values)),
)

VALUES = [
    # Arithmetic
    ((2 * a - 3 * b) * (a + b) - 5, "2 a² − a b − 3 b² − 5"),
    (-a / 2 - Fraction(3, 4) * b + 1, "1 − a/2 − 3 b/4"),
    (3 / (2 * a * b**2), "3/(2 a b²)"),
    (a / (2 * a + 6 * b), "a/(6 (a/3 + b))"),
    (1 / (-a - b), "−1/(a + b)"),
    (1 / (3 / a), "a/3"),
    (a / a, "a/a"),
    (a * n**2 / n**3, "a/n"),
    (p / n, "p/n"),
    (a**0 + a**1 + b**-3, "a + 1/b³ + 1"),
    (a ** Fraction(3, 2) + a**-25 + (zero + 1) ** b, "a^(−25) + a^(3/2) + 1"),
    (b ** (n + 2), "b² b^n"),
    (b ** (2 * n + 1), "b b^(2 n)"),
    (b ** (n - 1) + b ** (n + 24), "b^(n − 1) + b^(n + 24)"),
    (
        a ** (n + Fraction(3, 2)) + a ** (2 - n) + a ** (b + 2),
        "a^(2 − n) + a^(b + 2) + a^(n + 3/2)",
    ),
    (abs(-3 * a + 6 * b) + abs(zero - 2) + abs(zero + 5), "6 |b − a/2| + 7"),
    (X * abs(b) ** 3 * abs(a), "|a| |b| X b²"),
    (th.Max(a, 3 * b), "3 |b − a/3|/2 + a/2 + 3 b/2"),
    (th.Min(a, 3 * b), "a/2 + 3 b/2 − 3 |b − a/3|/2"),
    (th.Exp(zero) + 2 * th.Sqrt(zero + 1) + th.Log(zero + 1) + th.Sqrt(zero), "3"),
    (
        th.Exp(1) + th.Sqrt(2) + th.Log(2) + th.NormalCDF(1) + th.NormalCDF(zero) + th.pi,
        "exp(1) + log 2 + Φ(1) + π + √(2) + 1/2",
    ),
    (
        th.Log(th.Exp(b)) + th.Log(2 * th.Exp(b)) + th.Log(abs(b)) + th.Log(th.Sqrt(a)),
        "b + log |b| + log √(a) + log (2 exp(b))",
    ),
    # Events
    (Indicator(2 * X >= 4 * Y), "1[X/2 ≥ Y]"),
    (Indicator(-3 * X >= 1), "1[0 ≥ X + 1/3]"),
    (Indicator(X > Y) + 5 * Indicator(X < Z), "6 − 1[Y ≥ X] − 5 · 1[X ≥ Z]"),
    (Indicator(Eq(-2 * X, 4)) + 5 * Indicator(th.Ne(Y, 0)), "1[X + 2 = 0] + 5 − 5 · 1[Y = 0]"),
    (Indicator(Eq(X, Z, 1)), "1[Z = 1] · 1[Z = X]"),
    (sum(2**c * Indicator(zero + c - 1 >= 0) for c in range(3)), "6"),
    (sum(2**c * Indicator(Eq(zero + c, 1)) for c in range(3)), "2"),
    (a * Indicator(X >= 0) ** 3 * Indicator(Y >= 0), "a · 1[X ≥ 0] · 1[Y ≥ 0]"),
    (Indicator(Or(X >= 0, Y >= 1)), "1[Y ≥ 1] + 1[X ≥ 0] − 1[Y ≥ 1] · 1[X ≥ 0]"),
    (Indicator(th.Implies(X >= 0, Y >= 1)), "1[Y ≥ 1] · 1[X ≥ 0] + 1 − 1[X ≥ 0]"),
    (Indicator(th.Iff(X >= 0, Y >= 1)), "2 · 1[Y ≥ 1] · 1[X ≥ 0] + 1 − 1[Y ≥ 1] − 1[X ≥ 0]"),
    (Indicator(And(X >= 0, th.Not(Y >= 1))), "1[X ≥ 0] − 1[Y ≥ 1] · 1[X ≥ 0]"),
    (
        Cases((a, X >= 0), (b, Y >= 1), otherwise=7),
        "a · 1[X ≥ 0] + b · 1[Y ≥ 1] + 7 · 1[Y ≥ 1] · 1[X ≥ 0] + 7 − b · 1[Y ≥ 1] · 1[X ≥ 0] − 7 "
        "· 1[Y ≥ 1] − 7 · 1[X ≥ 0]",
    ),
    (Indicator(S >= 0), "−max_i (−1[S[i] ≥ 0])"),
    (Indicator(B < 0), "−max_i max_j (1[B[i,j] ≥ 0] − 1)"),
    (Indicator(ForAll(i, S[i] >= 0)), "−max_i (−1[S[i] ≥ 0])"),
    (Indicator(Exists(i, S[i] >= 3)), "max_i 1[S[i] ≥ 3]"),
    (Indicator(ForAll(f, f >= X)), "1 − 1[1 − 1[f ≥ X] > 0 for some f ∈ F]"),
    (
        Indicator(Exists(f, f >= Y)) + Indicator(th.In(Y, F)),
        "1[Y ∈ F] + 1[1[f ≥ Y] > 0 for some f ∈ F]",
    ),
    # Sums, products and arrays
    (Sum(3 * a * v[i] + 2, i, k), "3 a p Σ_i v[i] + 2 n p"),
    (Sum(v[i] * B[j, k], i, j, k), "(Σ_j Σ_k B[j,k]) Σ_i v[i]"),
    (Sum(v[i] * Sum(A[i, j], j) * Sum(v[j], j), i), "(Σ_i Σ_j A[i,j] v[i]) Σ_j v[j]"),
    (Sum(A[i, j] * v[j] - A[j, i] * v[i], i, j), "0"),
    (Sum(abs(3 * v[i] - 2 * v[j]) * S[j], i, j), "2 Σ_i Σ_j |v[j] − 3 v[i]/2| S[j]"),
    (Sum(Indicator(Eq(i, J)) * v[i], i), "v[J]"),
    (Sum(Indicator(Eq(2 * i, 2 * j)) * A[i, j], i, j), "Σ_i A[i,i]"),
    (Sum(Indicator(Eq(i + j, n - 1)) * A[i, j], i, j), "Σ_i A[i,n − i − 1]"),
    (Sum(Indicator(Eq(i, J + 1)) * v[i], i), "Σ_i v[i] · 1[J + 1 = i]"),
    (
        Sum(Indicator(Eq(i, v[i])) + Indicator(Eq(v[i], 2)) + Indicator(i >= J), i),
        "Σ_i 1[i ≥ J] + Σ_i 1[v[i] = i] + Σ_i 1[v[i] = 2]",
    ),
    (Sum(Indicator(Eq(i, J)) * E(S[i]), i), "Σ_i E[S[i]] · 1[J = i]"),
    (Sum(a * v[i] * E(Indicator(Eq(i, J)) * S[i]) * X, i), "E[S[J] v[J]] X a"),
    (Sum(P(Eq(i, J)) * B[i, k], i, k), "Σ_k E[B[J,k]]"),
    (Sum(P(Eq(i, J)) * S[i], i), "Σ_i E[1[J = i]] S[i]"),
    (Sum(P(Eq(i, J)) * E(S[i]), i), "Σ_i E[S[i]] E[1[J = i]]"),
    (Sum(a**m, m) + Product(b + m, m), "a + a² + 2 b + 3 b² + b³ + 1"),
    (Product(v[i] + 1, i) + Product(b, k), "b^p + Π_i (v[i] + 1)"),
    (th.Inf(2 * S[i], i) + Sup(g(f), f), "sup_f∈F g(f) − max_i (−2 S[i])"),
    (Sup(Sum(Sup(A[i, j] * B[j, k], k), j), i), "max_i Σ_j max_k A[i,j] B[j,k]"),
    (
        th.Trace(A @ A.T) + th.Trace(A) + th.Trace(th.Identity(p)),
        "p + Σ_i Σ_j A[i,j]² + Σ_i A[i,i]",
    ),
    (th.Norm2(B) + th.Norm2(a) + th.Norm2(v), "a² + Σ_i Σ_j B[i,j]² + Σ_i v[i]²"),
    (
        (v @ B)[0] + (A @ v)[J] + (A @ B)[J, 0] + B.T[0, J] + B[J][0],
        "2 B[J,0] + Σ_i A[J,i] B[i,0] + Σ_i A[J,i] v[i] + Σ_i B[i,0] v[i]",
    ),
    (Array(i * v[j], i, j)[J, 0], "J v[0]"),
    (th.Inverse(A)[J, 0] + th.Rank(B), "(A⁻¹)[J,0] + rank B"),
    (g(a, X) * g(2 * X), "g(a, X) g(2 X)"),
    # Means
    (E(3 * a * X * Y + b), "3 E[X Y] a + b"),
    (E(X * Sum(v[i] * S[i], i) * Sum(v[i], i) * 2), "(2 Σ_i E[S[i] X] v[i]) Σ_i v[i]"),
    (th.Var(2 * X) + th.Cov(X, Y), "4 E[X²] + E[X Y] − 4 E[X]² − E[X] E[Y]"),
    (E(3 * a * X * Y + 2 * X, given=X), "2 X + 3 X a E[Y | X]"),
    (E(Y, given=(X, a, Z, X)) - E(Y, given=(Z, X)) + E(Y, given=a), "E[Y]"),
    (E(2 * Sum(S[i], i) * Y, given=X), "2 Σ_i E[S[i] Y | X]"),
    (E(Sum(S[i], i) * S[J] * Y, given=S), "E[S[J] Y | S] Σ_i S[i]"),
    (E(g(X + Z) * X, given=X + Z), "g(X + Z) E[X | X + Z]"),
    (
        th.Var(Y, given=X) + th.Cov(Y, Z, given=X) + P(Y >= 0, given=X),
        "E[Y² | X] + E[Y Z | X] + E[1[Y ≥ 0] | X] − E[Y | X]² − E[Y | X] E[Z | X]",
    ),
    (E(3 * a * X * mean), "3 E[X Y] a"),
    (E(Z * mean), "E[E[Y | X] E[Z | X]]"),
    (E(mean * E(Z, given=X)), "E[E[Y | X] E[Z | X]]"),
    (E(mean * E(J, given=(X, Z))), "E[E[J | X] E[Y | X]]"),
    (E(g(mean)), "E[g(E[Y | X])]"),
    (E(2 * X * Z * E(Y, given=(X, Z)), given=X), "2 X E[Y Z | X]"),
    (E(mean, given=(X, Z)) + E(mean, given=Z), "E[Y | X] + E[E[Y | X] | Z]"),
    (Sum(Indicator(Eq(i, J)) * E(S[i], given=J), i), "E[S[J] | J]"),
    (Sum(Indicator(Eq(i, J)) * E(S[i], given=X), i), "Σ_i E[S[i] | X] · 1[J = i]"),
    (Sum(Indicator(Eq(i, J)) * E(Y, given=(J, S[i])), i), "Σ_i E[Y | J, S[i]] · 1[J = i]"),
]


def written(term):
    return Writer(free_symbols(term)).term(Translator().whole(term, {}))


def text(node):
    return " ".join(str(node).split())


@pytest.mark.parametrize(("term", "expected"), VALUES)
def test_the_normal_form_has_the_same_value(term, expected):
    form = written(term)
    assert text(form) == expected
    before, after = (np.asarray(Evaluator(WORLD, ()).term(t), float) for t in (term, form))
    assert np.allclose(before, after)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (a / zero + zero**0, "1"),
        (B, "B"),
        (A.T, "((A[j,i] over j) over i)"),
        (g(S.where(i, v[i] >= 0), S.first(p)), "g((S[i] : v[i] ≥ 0), S[:p])"),
        (h(a, X)[J] + g(h(a)), "g((h(a)[i] over i)) + h(a, X)[J]"),
        (Indicator(ForAll(u, g(u) >= X)), "1 − 1[1 − 1[g(u) ≥ X] > 0 for some u]"),
        (th.Exp(big), "exp(big)"),
        (
            th.Exp(big + a),
            "exp(a + a · 1[0 ≥ 1[big = ∞] − 1[big = −∞] + 1] · 1[1[big = ∞] − 1[big = −∞] ≥ 1] + big "
            "+ big · 1[0 ≥ 1[big = ∞] − 1[big = −∞] + 1] · 1[1[big = ∞] − 1[big = −∞] ≥ 1] − a · 1[0 "
            "≥ 1[big = ∞] − 1[big = −∞] + 1] − a · 1[1[big = ∞] − 1[big = −∞] ≥ 1] − big · 1[0 ≥ "
            "1[big = ∞] − 1[big = −∞] + 1] − big · 1[1[big = ∞] − 1[big = −∞] ≥ 1])",
        ),
        (th.Exp(Sup(g(u), u)), "exp(sup_u g(u))"),
        (
            th.Exp(Sup(u + big, u)),
            "exp(sup_u {∞ if 1[1[big = ∞] − 1[big = −∞] ≥ 1] > 0; −∞ if 1[0 ≥ 1[big = ∞] − 1[big = "
            "−∞] + 1] − 1[0 ≥ 1[big = ∞] − 1[big = −∞] + 1] · 1[1[big = ∞] − 1[big = −∞] ≥ 1] > 0; u "
            "+ big otherwise})",
        ),
        (
            Indicator(big <= a),
            "1[0 ≥ 1[big = ∞] − 1[big = −∞] + 1] + 1[0 ≥ 1[big = ∞] − 1[big = −∞] + 1] · 1[1[big = ∞]"
            " − 1[big = −∞] ≥ 1] · 1[a ≥ big] + 1[a ≥ big] − 1[0 ≥ 1[big = ∞] − 1[big = −∞] + 1] · "
            "1[a ≥ big] − 1[1[big = ∞] − 1[big = −∞] ≥ 1] · 1[a ≥ big]",
        ),
        (Indicator(th.Fixed(a, X, g)) + Indicator(th.SameLaw(X, X)), "1[X fixed] + 1"),
        (Indicator(th.Gaussian(S, 0, A, given=X)), "1[S | X ~ N((0 over i), A)]"),
        (Indicator(th.Gaussian(X, Y, 2, given=(Y, Z))), "1[X | Y, Z ~ N(Y, 2)]"),
        (E(E(Y, given=(X, Z, g(J, u))), given=X), "E[Y | X]"),
        (
            Indicator(ForAll(u, E(E(Y, given=(X, g(Z, u))), given=X) >= 0)),
            "1 − 1[1 − 1[E[E[Y | X, g(Z, u)] | X] ≥ 0] > 0 for some u]",
        ),
        (Indicator(ForAll(i, E(E(Y, given=(X, S[i])), given=X) >= 0)), "−max_i (−1[E[Y | X] ≥ 0])"),
    ],
)
def test_forms_that_no_small_world_evaluates(term, expected):
    assert text(written(term)) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (a + 2 < 3 * b, "3 b > a + 2"),
        (th.Not(a >= b), "b > a"),
        (th.Not(a > b), "b ≥ a"),
        (th.Not(Eq(a, b, 1)), "a ≠ b or b ≠ 1"),
        (th.Not(th.Ne(a, b)), "a = b"),
        (And(zero >= 0, Eq(zero, 0), zero + 1 > 0, zero + 1 >= 0, th.Ne(zero, 1), a > 0), "a > 0"),
        (Or(zero > 0, zero >= 1, Eq(zero, 1), Eq(zero, -1), th.Ne(zero, 0), a > 0), "a > 0"),
        (Or(And(zero > 1, a > 0), And(th.Ne(zero, -1), b > 0)), "b > 0"),
        (
            And(a > 0, And(b > 0, a > 0), Or(X > 0, Or(Y > 0, Z > 0))),
            "a > 0 and b > 0 and (X > 0 or Y > 0 or Z > 0)",
        ),
        (th.Iff(a > 0, b >= 0), "(0 ≥ a or b ≥ 0) and (0 > b or a > 0)"),
        (B <= 0, "0 ≥ B[i,j] for all i, j"),
        (ForAll(u, And(g(u) > 0, a > 0)), "(g(u) > 0 for all u) and a > 0"),
        (ForAll(u, Or(g(u) > 0, a > 0)), "g(u) > 0 or a > 0 for all u"),
        (Exists(u, And(g(u) > 0, u > 0)), "g(u) > 0 and u > 0 for some u"),
        (th.Not(ForAll(u, Exists(i, v[i] > u))), "(u ≥ v[i] for all i) for some u"),
        (ForAll(f, a > 0), "(not (f ∈ F)) or a > 0 for all f"),
        (Exists(f, a > 0), "f ∈ F and a > 0 for some f"),
        (Exists(m, g(m) > 0), "g(0) > 0 or g(1) > 0 or g(2) > 0"),
        (And(th.Ne(Indicator(X >= 0), 0), th.Ne(Indicator(Y >= 0), 1)), "X ≥ 0 and (not (Y ≥ 0))"),
        (
            And(th.Ne(Indicator(X >= 0), 2), th.Ne(a, 1), Indicator(Y >= 0) > 0),
            "1[X ≥ 0] ≠ 2 and a ≠ 1 and 1[Y ≥ 0] > 0",
        ),
        (
            And(Eq(Indicator(X >= 0), 2), Eq(Indicator(Y >= 0), -1), Eq(Indicator(Z >= 0), a)),
            "1[X ≥ 0] = 2 and 1[Y ≥ 0] + 1 = 0 and 1[Z ≥ 0] = a",
        ),
        (
            And(th.Fixed(a, X, Y), th.Not(th.Independent(X, (Y, Z))), th.Exchangeable(S)),
            "X fixed and Y fixed and (not (X is independent of (Y, Z))) and the entries of S are "
            "exchangeable",
        ),
    ],
)
def test_propositions(formula, expected):
    assert text(Writer().formula(Translator().proposition(formula, {}))) == expected


def test_sums_that_differ_in_their_names_have_one_form():
    by, t = Translator(), th.Index("t", n)
    bodies = [
        lambda i, j, t: A[i, j] * A[j, t] * A[t, i],
        lambda i, j, t: A[i, j] * A[j, t] * v[t],
        lambda i, j, t: A[i, j] * A[t, j] * v[t],
        lambda i, j, t: A[i, j] * A[i, t] * abs(v[j] - v[t]),
    ]
    orders = list(itertools.permutations((i, j, t)))
    forms = [{by.whole(Sum(body(*at), i, j, t), {}) for at in orders} for body in bodies]
    assert [len(alike) for alike in forms] == [1] * 4 and len(set().union(*forms)) == 4


@pytest.mark.parametrize(
    ("term", "message"),
    [(E(S)[J], "indexes an expectation at random"), (th.oo, "no real number")],
)
def test_what_has_no_normal_form(term, message):
    with pytest.raises(StatementError, match=message):
        written(term)


@pytest.mark.parametrize("first", [-4, -2, -1, 1, 2, 4])
@pytest.mark.parametrize("second", [-4, -1, 0, 1, 4])
def test_a_form_is_written_back_with_the_sign_of_each_term(first, second):
    by = Translator()
    form = by.whole(th.Exp((first * X + second * Y) / 2), {})
    assert by.whole(Writer().term(form), {}) == form


def test_a_remembered_entry_is_for_one_position_and_one_scope():
    by = Translator()
    first, second, free = by.head(i, {}).fresh(), by.head(i, {}).fresh(), by.head(i, {})
    scopes = [{i: first}, {j: first, i: second}, {j: first}, {i: first}]
    assert [by.entry(-i, (), scope) for scope in scopes] == [
        -call(head) for head in (first, second, free, first)
    ]
    assert by.entry(-v, [ZERO], {}) != by.entry(-v, [ONE], {})


def has_the_value_of_its_form(term):
    before, after = (Evaluator(WORLD, ()).term(t) for t in (term, written(term)))
    return np.allclose(np.asarray(before, float), np.asarray(after, float))


UNARY = [th.Exp, th.Log, th.Sqrt, th.NormalCDF, abs, E, g, lambda term: 1 / term]


@pytest.mark.parametrize("outer", UNARY)
def test_only_a_function_and_its_inverse_cancel(outer):
    for inner in UNARY:
        assert has_the_value_of_its_form(outer(inner(1 + Z / 4))), inner


@pytest.mark.parametrize("kinds", list(itertools.product([Sum, Sup, Product], repeat=3)))
def test_binders_over_one_range_keep_their_variables_apart(kinds):
    t = th.Index("t", n)
    term = A[i, j] * A[j, t] / 9 + A[t, i] / 3
    for kind, index in zip(kinds, (i, j, t), strict=True):
        term = th.Sqrt(1 + kind(term, index) ** 2)
    assert has_the_value_of_its_form(term)


def test_the_tower_rule_takes_any_known_factor():
    assert written(E(th.Sqrt(abs(X)) * mean)) == written(E(th.Sqrt(abs(X)) * Y))


def test_a_tuple_of_one_is_its_member_and_an_empty_one_is_not_random():
    by = Translator()
    assert by.whole(together([X]), {}) == by.whole(X, {})
    assert not by.whole(together([]), {}).random


@pytest.mark.parametrize("word", [Eq, th.Ne, operator.ge, operator.gt, operator.le, operator.lt])
def test_a_comparison_of_an_indicator_keeps_its_truth(word):
    for value in (-1, 0, 1, 2):
        formula = word(Indicator(X >= 0), value)
        for each in (formula, th.Not(formula)):
            back = Writer().formula(Translator().proposition(each, {}))
            before, after = (Evaluator(WORLD, ()).term(Indicator(f)) for f in (each, back))
            assert np.allclose(np.asarray(before, float), np.asarray(after, float)), each


@pytest.mark.parametrize("place", range(3))
def test_a_binder_in_any_argument_keeps_its_variable_apart(place):
    arguments = [v[i], v[i] + 1]
    arguments.insert(place, Sum(A[i, j] * v[j], j))
    assert has_the_value_of_its_form(Sum(g(*arguments), i))


def test_the_identity_matrix_is_1_on_its_diagonal_alone():
    assert has_the_value_of_its_form(v @ th.Identity(n) @ S)
