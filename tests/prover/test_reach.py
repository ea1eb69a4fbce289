"""True steps that need one particular ability of the kernel, each beside a false neighbour."""

from fractions import Fraction

import pytest

import theorems as th
from theorems import E, Eq, ForAll, Indicator, Log, Or, P, Product, SameLaw, Sum, Sup

n, p = th.Size("n"), th.Size("p")
i, j, m = th.Index("i", n), th.Index("j", n), th.Index("m", 12)
u, x = th.Variable("u"), th.Variable("x", n)
a, b, c = (th.Real(name, fixed=True) for name in "abc")
W, X, Y, Z = map(th.Real, "WXYZ")
v, w, short = (
    th.Vector(name, size, fixed=True) for name, size in zip("vws", (n, n, p), strict=True)
)
A, B, C = (th.Matrix(name, n, n, fixed=True) for name in "ABC")
g, S = th.Function("g", fixed=True), th.Vector("S", n)
zero = a - a


def log_of_product(left, right):
    return Eq(Log(left * right), Log(left) + Log(right))


# Each row: the facts, a goal that follows, and one that does not.
STEPS = {
    "no range is empty": ([ForAll(i, a > v[i]), ForAll(i, v[i] > b)], a > b, a > b + 1),
    "square of a long product": ([], a * a * b * b * c * c * X * X * Y * Y >= 0, a * a * b >= 0),
    "square of a difference": ([], a * a + b * b >= 2 * a * b, a * a + b * b >= 3 * a * b),
    "values inside a disjunction": (
        [ForAll(u, g(u) > 0), Or(g(a) < 0, g(b) < 0, c > 0)],
        c > 0,
        c > 1,
    ),
    "abs of a constant": ([], Eq(abs(zero - 3), 3), Eq(abs(zero + 3), 1)),
    "indicator of a constant": ([], Eq(Indicator(zero + 1 >= 0), 1), Eq(Indicator(zero >= 1), 1)),
    "negative power": ([], Eq(a**-2, 1 / (a * a)), Eq(a**-2, a * a)),
    "an array for a variable": ([ForAll(x, g(x) > 0)], g(v) > 0, g(short) > 0),
    "no number for an array": ([ForAll(x, g(x) > 0)], g(v + w) > 0, g(a) > 0),
    "no sum for an array": ([ForAll(x, g(x) > 0)], g(A @ v) > 0, g(a + b) > 0),
    "no abs for an array": ([ForAll(x, g(x) > 0)], g(-v) > 0, g(abs(a)) > 0),
    "facts about fixed symbols": ([th.Fixed(X, Y), X > Y], X >= Y, X >= Y + 1),
    "the ends of a chain": (
        [ForAll(u, Eq(g(u), g(u + 1, u) * g(u, u + 2), g(u, u)))],
        Eq(E(g(X)), E(g(X, X))),
        Eq(E(g(X)), E(g(X, Y))),
    ),
    "a projection": (
        [Eq(A.T, A), Eq(A @ A, A)],
        Eq(th.Norm2(v - A @ v), th.Norm2(v) - v @ A @ v),
        Eq(th.Norm2(v - A @ v), th.Norm2(v) + v @ A @ v),
    ),
    "a mean among the other entries": (
        [th.Independent(S), th.Ne(i, j)],
        Eq(E(S[i] * g(S[j], E(S[0]))), E(S[i]) * E(g(S[j], E(S[0])))),
        Eq(E(S[i] * g(S[j], S[0])), E(S[i]) * E(g(S[j], S[0]))),
    ),
    "the larger of two": ([a >= b], Eq(th.Max(a, b), a), Eq(th.Max(a, b), b)),
    "the smaller of two": ([a >= b], Eq(th.Min(a, b), b), Eq(th.Min(a, b), a)),
    "three parts are no chain": (
        [ForAll(u, th.And(g(u) > 0, g(u) < 2, g(u, u) > 0))],
        g(a) < 2,
        g(a) < 1,
    ),
    "a denominator's derived sign": (
        [a > 1, b > 1, c * c <= a * b],
        c * c / (a * b) <= 1,
        c * c / (a * b) < 1,
    ),
    "a derived negative sign": ([a < -1, b > 1], 1 / (a * b) > -1, 1 / (a * b) > 0),
    "a division in a denominator": (
        [a > 0],
        Eq(1 / a / (1 + 1 / a), 1 / (a + 1)),
        Eq(1 / (1 + 1 / a), 1 / (a + 1)),
    ),
    "equal arguments": (
        [Eq(X + Y, 2 * Z)],
        Eq(E(g(2 * Z - Y)), E(g(X))),
        Eq(E(g(Z - Y)), E(g(X))),
    ),
    "a literal index": ([ForAll(m, g(m) > 0)], g(11) > 0, g(12) > 0),
    "from right to left": (
        [Eq(A @ v, B @ w), Eq(A @ v, C @ w)],
        Eq(w @ B @ w, w @ C @ w),
        Eq(w @ B @ v, w @ C @ v),
    ),
    "each member of a pair": (
        [SameLaw((Y, X), (Z, W))],
        Eq(E(X * Y**2), E(W * Z**2)),
        Eq(E(X * Y**2), E(Z**3)),
    ),
    "the order of a pair": (
        [X + Y + Z + W > 0, SameLaw((Y, X), (W, Z))],
        Eq(E(X * Y**2), E(Z * W**2)),
        Eq(E(X * Y**2), E(W**3)),
    ),
    "a sum inside a maximum": (
        [],
        Eq(Sup(Sum(A[i, j], j), i), Sup(Sum(A[j, i], i), j)),
        Eq(Sup(Sum(A[i, j], j), i), Sup(Sum(A[j, i], j), i)),
    ),
    "squared indicator": ([], Eq(E(Indicator(X >= 0) ** 2), P(X >= 0)), Eq(E(X**2), E(X))),
    "squared abs": ([], Eq(E(abs(X) * abs(X)), E(X * X)), Eq(E(abs(X) * X), E(X * X))),
    "evidently positive": ([], log_of_product(n, Fraction(1, 2)), log_of_product(a**2, b**2)),
    "a product with a zero": (
        [ForAll(i, v[i] >= 0), ForAll(i, w[i] > 0)],
        Eq(Log(Product(w[i], i)), Sum(Log(w[i]), i)),
        Eq(Log(Product(v[i], i)), Sum(Log(v[i]), i)),
    ),
    "small weights on squares": (
        [],
        Sum(Fraction(1, 2) * (v[i] - w[i]) ** 2, i) >= 0,
        Sum(Fraction(-1, 2) * (v[i] - w[i]) ** 2, i) >= 0,
    ),
}


@pytest.mark.parametrize("name", STEPS)
def test_the_true_step_is_accepted(name, problem):
    facts, true, _ = STEPS[name]
    assert problem(true, *facts) is None


@pytest.mark.parametrize("name", STEPS)
def test_its_false_neighbour_is_rejected(name, left_open):
    facts, _, false = STEPS[name]
    assert left_open(false, *facts)


def test_signs_are_split_before_irrelevant_cases(problem):
    irrelevant = [Or(g(k) > 0, g(k, k) > 0) for k in range(12)]
    assert problem(abs(a + b) <= abs(a) + abs(b), *irrelevant) is None


@pytest.mark.parametrize("size", [8, 9])
def test_sums_of_up_to_eight_terms_are_written_out(size, problem):
    k = th.Index("k", size)
    assert (problem(Eq(Sum(g(k), k), sum(map(g, range(size))))) is None) == (size == 8)


@pytest.mark.parametrize("power", [24, 25])
def test_powers_up_to_24_are_multiplied_out(power, problem):
    assert (problem(Eq(a**power, a * a ** (power - 1))) is None) == (power == 24)


def test_the_limit_on_bits_counts_both_parts_of_a_fraction(problem):
    fraction = ((zero + Fraction(2, 3)) ** 24) ** 24
    assert problem(fraction**2 > 0) is None
    assert "4,096 bits" in problem(fraction**3 > 0)


def test_a_huge_product_is_refused_before_it_is_expanded(problem):
    wide = sum(map(g, range(15))) * sum(g(0, k) for k in range(15))
    assert "50,000 terms" in problem(wide * (wide + 1) > 0)


def test_a_power_of_zero_is_defined_for_any_base(problem):
    assert problem(Eq(a**0, 1), closing=True) is None


def test_a_sign_inside_a_universal_conjunction_makes_a_quotient_defined(problem):
    facts = ForAll(i, th.And(v[i] > 0, w[i] > 0))
    assert problem(ForAll(i, v[i] / w[i] > 0), facts, closing=True) is None
