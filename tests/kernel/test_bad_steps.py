"""False steps that must be rejected, each beside a true twin that must be accepted."""

from fractions import Fraction

import pytest

import theorems as th
from theorems import (
    And,
    Cov,
    E,
    Eq,
    Exists,
    Exp,
    Fixed,
    ForAll,
    Iff,
    Implies,
    In,
    Independent,
    Indicator,
    Inf,
    Log,
    Ne,
    Not,
    Or,
    P,
    Product,
    SameLaw,
    Sqrt,
    Sum,
    Sup,
    Trace,
    Var,
)

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, j, k, bit = th.Index("i", n), th.Index("j", n), th.Index("k", p), th.Index("bit", 2)
u, t, f = th.Variable("u"), th.Variable("t"), th.Variable("f", over=F)
a, b, c = (th.Real(name, fixed=True) for name in "abc")
X, Y, Z, J = th.Real("X"), th.Real("Y"), th.Real("Z"), th.Real("J", below=n)
S, T, v, w = th.Vector("S", n), th.Vector("T", n), *(th.Vector(s, n, fixed=True) for s in "vw")
A, B, C = (th.Matrix(name, n, n, fixed=True) for name in "ABC")
g, h = th.Function("g", fixed=True), th.Function("h")
eye, top = th.Identity(n), Sup(g(f), f)
iid = [Independent(S), ForAll(i, SameLaw(S[i], Z))]
chosen = Sum(Indicator(v[j] > 0), j)
mixture = ForAll((u, t), Eq(g(u) * X + g(t, t) * Y, 1))
mean_mixture = Eq(g(a) * E(X) + g(b, b) * E(Y), 1)

# Each row: the facts and the goal of a false step, then those of its twin. ... repeats the goal.
TWINS = {
    "x/x": ([], Eq(a / a, 1), [Ne(a, 0)], ...),
    "unknown sign of a divisor": ([Ne(c, 0), a <= b], a / c <= b / c, [c > 0, a <= b], ...),
    "negative divisor": ([c < 0, a < b], a / c < b / c, [c < 0, a > b], ...),
    "divisor may be zero": ([c >= 0, a > 0], a / c > 0, [c > 0, a > 0], ...),
    "odd power of a divisor": ([Ne(c, 0)], 1 / c**3 > 0, [Ne(c, 0)], 1 / c**2 > 0),
    "size minus one": ([], Eq((n - 1) / (n - 1), 1), [], Eq(n / n, 1)),
    "sign of a symbol": ([], a > 0, [], n > 0),
    "a size may be one": ([], n > 1, [], n >= 1),
    "reversed sign": ([a > 0], a < 0, [a > 0], -a < 0),
    "strictness": ([a <= b, b <= c], a < c, [a <= b, b < c], ...),
    "strict product": ([a > 0, b >= 0], a * b > 0, [a > 0, b > 0], ...),
    "tiny gap": ([a <= 1 + Fraction(1, 10**14)], a <= 1, [a <= 1 - Fraction(1, 1000)], ...),
    "zero square": ([], a**2 > 0, [Ne(a, 0)], ...),
    "odd power": ([], (a + b) ** 3 >= 0, [], (a + b) ** 4 >= 0),
    "cancelling": ([Eq(a * c, b * c)], Eq(a, b), [Eq(a * c, b * c), Ne(c, 0)], ...),
    "abs": ([], Eq(abs(a), a), [a >= 0], ...),
    "abs of a multiple": ([], Eq(abs(-2 * a), -2 * abs(a)), [], Eq(abs(-2 * a), 2 * abs(a))),
    "max": ([], th.Max(a, b) <= a, [], th.Min(a, b) <= a),
    "boundary": ([Eq(a, 0)], Eq(Indicator(a > 0), 1), [Eq(a, 0)], Eq(Indicator(a >= 0), 1)),
    "negated indicator": ([], Eq(Indicator(-a >= 0), Indicator(a >= 0)), [Eq(a, 0)], ...),
    "first case wins": (
        [a > 1],
        Eq(th.Cases((1, a > 0), (2, a > 1), otherwise=0), 2),
        [a > 1],
        Eq(th.Cases((1, a > 0), (2, a > 1), otherwise=0), 1),
    ),
    "converse": ([Implies(a > 0, b > 0), b > 0], a > 0, [Iff(a > 0, b > 0), b > 0], ...),
    "or": ([Or(a > 0, b > 0)], a > 0, [Or(a > 0, b > 0), Not(b > 0)], ...),
    "every part": ([a > 0], And(a > 0, b > 0), [a > 0, b > 0], ...),
    "every link": ([Eq(a, c)], Eq(a, b, c), [Eq(a, c), Eq(b, c)], ...),
    "event or": (
        [],
        Eq(P(Or(X > 0, Y > 0)), P(X > 0) + P(Y > 0)),
        [],
        Eq(P(Or(X > 0, Y > 0)), P(X > 0) + P(Y > 0) - P(And(X > 0, Y > 0))),
    ),
    "event implies": (
        [],
        Eq(P(Implies(X > 0, Y > 0)), P(Or(X > 0, Y <= 0))),
        [],
        Eq(P(Implies(X > 0, Y > 0)), P(Or(X <= 0, Y > 0))),
    ),
    "event iff": ([a > 0, b < 0], Eq(Indicator(Iff(a > 0, b > 0)), 1), [a < 0, b < 0], ...),
    "value of an indicator": ([Eq(Indicator(a >= 0), 0)], a >= 0, [Eq(Indicator(a >= 0), 1)], ...),
    "word for word": (
        [Iff(ForAll(u, g(u) > 0), a > 0)],
        Iff(ForAll(u, g(u) > 0), b > 0),
        [Iff(ForAll(u, g(u) > 0), b > 0)],
        ...,
    ),
    "event for all": (
        [v[j] > 0],
        Eq(Indicator(ForAll(i, v[i] > 0)), 1),
        [],
        Eq(Indicator(ForAll(i, v[i] > 0)), Inf(Indicator(v[j] > 0), j)),
    ),
    "root of a square": ([], Eq(Sqrt(a**2), a), [a >= 0], Eq(Sqrt(a) ** 2, a)),
    "square of a root": ([], Eq(Sqrt(a) ** 2, a), [], Sqrt(a) >= 0),
    "log of a product": ([a * b > 0], Eq(Log(a * b), Log(a) + Log(b)), [a > 0, b > 0], ...),
    "log of a quotient": ([a > 0], Eq(Log(a / b), Log(a) - Log(b)), [a > 0, b > 0], ...),
    "log of a power": ([Ne(a, 0)], Eq(Log(a**2), 2 * Log(a)), [a > 0], ...),
    "log of a root": ([a > 0], Eq(Log(Sqrt(a)), 2 * Log(a)), [a > 0], Eq(Log(Sqrt(a)), Log(a) / 2)),
    "log of many": ([], Eq(Log(Product(v[i], i)), Sum(Log(v[i]), i)), [ForAll(i, v[i] > 0)], ...),
    "exp and log": ([], Eq(Exp(Log(a)), a), [], Eq(Log(Exp(a)), a)),
    "exp is positive": ([], Exp(a) > 1, [], And(Exp(a) > 0, Eq(Exp(0), 1), Eq(Log(1), 0))),
    "pi": ([], th.pi > Fraction(7, 2), [], And(th.pi > 3, th.pi < 4)),
    "symmetric product": (
        [Eq(A.T, A), Eq(B.T, B)],
        Eq((A @ B).T, A @ B),
        [Eq(A.T, A), Eq(B.T, B)],
        Eq((A @ B).T, B @ A),
    ),
    "commuting": ([], Eq(A @ B, B @ A), [], Eq(Trace(A @ B), Trace(B @ A))),
    "trace is only cyclic": (
        [],
        Eq(Trace(A @ B @ C), Trace(B @ A @ C)),
        [],
        Eq(Trace(A @ B @ C), Trace(C @ A @ B)),
    ),
    "singular matrix": (
        [Eq(A @ v, 0)],
        Eq(v, 0),
        [Eq(A @ v, 0), Eq(B @ A, eye)],
        Eq(B @ A @ v, v, v + B @ A @ v),
    ),
    "oblique projection": ([Eq(A @ A, A)], Eq(A.T @ A, A), [Eq(A @ A, A), Eq(A.T, A)], ...),
    "trace of the identity": ([], Eq(Trace(eye), p), [], Eq(Trace(eye), n)),
    "entries are random": ([], Eq(E(S[i]), S[i]), [], Eq(E(v[i]), v[i])),
    "random factor": ([], Eq(E(X * Y), X * E(Y)), [Fixed(X)], ...),
    "random function": ([], Eq(E(h(a)), h(a)), [Fixed(h)], ...),
    "random index": ([], Eq(E(v[J]), v[J]), [Fixed(J)], ...),
    "fixed in one case": ([Or(Fixed(X), a > 0)], Eq(E(X), X), [And(Fixed(X), a > 0)], ...),
    "fixed sum": ([Fixed(X + Y)], Fixed(X), [Fixed(X, Y)], Fixed(X + Y)),
    "local fact under E": ([], Implies(Eq(X, 0), Eq(E(X), 0)), [Eq(X, 0)], Eq(E(X), 0)),
    "local product under E": (
        [],
        Implies(Eq(X * Y, 1), Eq(E(X * Y), 1)),
        [Eq(X * Y, 1)],
        Eq(E(X * Y), 1),
    ),
    "local fact across E": (
        [],
        Implies(Eq(a * X, 1), Eq(a * E(X), 1)),
        [Eq(a * X, 1)],
        Eq(a * E(X), 1),
    ),
    "local value of a constant": (
        [],
        Implies(Eq(a, X), Eq(E(g(a, Y)), E(g(X, Y)))),
        [],
        Implies(Eq(a, b), Eq(E(g(a, Y)), E(g(b, Y)))),
    ),
    "case under E": (
        [Or(Eq(X, 0), Eq(X, 1))],
        Or(Eq(E(X), 0), Eq(E(X), 1)),
        [Or(Eq(a, 0), Eq(a, 1))],
        Or(Eq(E(g(a, X)), E(g(0, X))), Eq(E(g(a, X)), E(g(1, X)))),
    ),
    "sure fact made local": (
        [Eq(Y * Y, X)],
        Implies(Eq(X, 0), Eq(E(Y * Y), 0)),
        [Eq(Y * Y, X), Eq(X, 0)],
        Eq(E(Y * Y), 0),
    ),
    "sure fact rewritten locally": (
        [Eq(Y * Y, X * Z)],
        Implies(Eq(X, 1), Eq(E(Y * Y), E(Z))),
        [Eq(Y * Y, X * Z), Eq(X, 1)],
        Eq(E(Y * Y), E(Z)),
    ),
    "instance of a local fact": ([], Implies(mixture, mean_mixture), [mixture], mean_mixture),
    "local fact in a law": ([], Implies(Eq(X, a), Fixed(X)), [Eq(X, a)], Fixed(X)),
    "rebound entry": (
        [Independent(S[i], Y)],
        Independent(Sum(S[i], i), Y),
        [Independent(S[i], Y)],
        Independent(2 * S[i], Y),
    ),
    "witness under E": (
        [Exists(i, Eq(S[i], 0))],
        Exists(i, Eq(E(S[i]), 0)),
        [Exists(i, Eq(v[i], 0))],
        Exists(i, Eq(E(v[i] * X), 0)),
    ),
    "random value under E": (
        [ForAll(u, E(g(u, Y)) <= 0)],
        E(g(X, Y)) <= 0,
        [ForAll(u, E(g(u, Y)) <= 0), Fixed(X)],
        ...,
    ),
    "random match under E": (
        [ForAll(u, Eq(E(g(u, Y)), 0))],
        Eq(E(g(X, Y)), 0),
        [ForAll(u, Eq(g(u, Y), 0))],
        ...,
    ),
    "definition at random": (
        [ForAll(u, Eq(g(u), E(u * Y)))],
        Eq(g(X), E(X * Y)),
        [ForAll(u, Eq(g(u), E(u * Y)))],
        Eq(g(X), X * E(Y)),
    ),
    "E of a square": ([], Eq(E(X**2), E(X) ** 2), [], Eq(E(X**2), E(X) ** 2 + Var(X))),
    "E of abs": ([], Eq(E(abs(X)), abs(E(X))), [], E(abs(X)) >= 0),
    "E of a maximum": (
        [],
        Eq(E(Sup(S[i], i)), Sup(E(S[i]), i)),
        [],
        Eq(E(Sum(S[i], i)), Sum(E(S[i]), i)),
    ),
    "covariance has no sign": ([], Cov(X, Y) >= 0, [], Var(X) >= 0),
    "total probability": (
        [],
        Eq(Sum(P(Eq(J, i)) * S[i], i), E(S[J])),
        [],
        Eq(Sum(P(Eq(J, i)) * v[i], i), E(v[J])),
    ),
    "two probabilities": ([], Eq(Sum(P(Eq(J, i)) ** 2, i), 1), [], Eq(Sum(P(Eq(J, i)), i), 1)),
    "dependence": ([Independent(X, Z)], Eq(Cov(X, Y), 0), [Independent(X, Y)], ...),
    "pairwise independence": (
        [Independent(X, Y), Independent(X, Z)],
        Eq(E(X * Y * Z), E(X) * E(Y * Z)),
        [Independent(X, (Y, Z))],
        ...,
    ),
    "shared factor": (
        [Independent(X, Y)],
        Eq(Cov(g(X, Y), Y), 0),
        [Independent(X, Y)],
        Eq(Cov(g(X), Y), 0),
    ),
    "random map of a part": (
        [Independent(X, Y)],
        Eq(Cov(h(X), Y), 0),
        [Independent(X, Y), Fixed(h)],
        ...,
    ),
    "independent functions": (
        [Independent(X, Y)],
        Independent(X + Z, Y),
        [Independent(X, Y), Fixed(Z)],
        ...,
    ),
    "denied independence": ([Not(Independent(X, Y))], Eq(Cov(X, Y), 0), [Independent(Y, X)], ...),
    "same entry twice": ([Independent(S)], Eq(Cov(S[i], S[j]), 0), [Independent(S), Ne(i, j)], ...),
    "entry at random": (
        [Independent(S), Ne(J, i)],
        Eq(Cov(S[i], S[J]), 0),
        [Independent(S), Ne(J, i), Fixed(J)],
        ...,
    ),
    "overlapping entries": (
        [Independent(S)],
        Independent(S[i], S[j]),
        [Independent(S), Ne(i, j)],
        ...,
    ),
    "overlapping part": (
        [Independent(S)],
        Independent(g(S.where(j, v[j] > 0)), S[i]),
        [Independent(S), v[i] <= 0],
        ...,
    ),
    "overlapping parts": (
        [Independent(S)],
        Independent(g(S.where(j, v[j] >= 0)), g(S.where(j, v[j] <= 0))),
        [Independent(S)],
        Independent(g(S.where(j, v[j] >= 0)), g(S.where(j, v[j] < 0))),
    ),
    "random part": (
        [Independent(S), T[i] <= 0],
        Independent(g(S.where(j, T[j] > 0)), S[i]),
        [Independent(S), T[i] <= 0, Fixed(T)],
        ...,
    ),
    "equal laws, not values": ([SameLaw(X, Y)], Eq(X, Y), [SameLaw(X, Y)], Eq(E(g(X)), E(g(Y)))),
    "marginal laws": ([SameLaw(X, Y)], Eq(E(X * Z), E(Y * Z)), [SameLaw((X, Z), (Y, Z))], ...),
    "law under a random map": (
        [SameLaw(X, Y)],
        Eq(E(h(X)), E(h(Y))),
        [SameLaw(X, Y), Fixed(h)],
        ...,
    ),
    "law at a random index": (
        [ForAll(i, SameLaw(S[i], Z))],
        Eq(E(S[J]), E(Z)),
        [ForAll(i, SameLaw(S[i], Z))],
        Eq(E(S[j]), E(Z)),
    ),
    "size of a part": (iid, SameLaw(S.where(j, v[j] > 0), S.first(p)), [*iid, Eq(chosen, p)], ...),
    "part of a dependent sample": (
        [iid[1], Eq(chosen, p)],
        SameLaw(S.where(j, v[j] > 0), S.first(p)),
        [*iid, Eq(chosen, p)],
        ...,
    ),
    "law of a random part": (
        [*iid, Eq(Sum(Indicator(T[j] > 0), j), p)],
        SameLaw(S.where(j, T[j] > 0), S.first(p)),
        [*iid, Eq(Sum(Indicator(T[j] > 0), j), p), Fixed(T)],
        ...,
    ),
    "free index": ([v[i] > 0], ForAll(i, v[i] > 0), [ForAll(i, v[i] > 0)], v[i] > 0),
    "free index in a sum": ([Eq(v[i], 0)], Eq(Sum(v[i], i), 0), [ForAll(i, Eq(v[i], 0))], ...),
    "captured by a definition": (
        [Eq(a, v[i])],
        Eq(Sum(a, i), Sum(v[i], i)),
        [Eq(a, v[i])],
        Eq(Sum(a, i), n * v[j] + n * (v[i] - v[j])),
    ),
    "index cut out of a binder": (
        [
            ForAll(u, Implies(u > 0, Sup(u, i) > 0)),
            ForAll(u, Implies(u <= 0, Sup(u, i) <= 0)),
            ForAll(u, Implies(u > 0, Product(u, i) > 0)),
            Sup(v[i], i) > 0,
        ],
        Product(v[i], i) > 0,
        [ForAll(i, v[i] > 0)],
        Sup(v[i], i) > 0,
    ),
    "circular definition": ([Eq(a, a * b)], Eq(b, 1), [Eq(a, a * b), a > 0], ...),
    "diagonal definition": (
        [ForAll(i, Eq(A[i, i], 0))],
        Eq(A, 0),
        [ForAll((i, j), Eq(A[i, j], 0))],
        ...,
    ),
    "definition on a set": (
        [ForAll(f, Eq(g(f), 0))],
        Eq(g(a), 0),
        [ForAll(f, Eq(g(f), 0)), In(a, F)],
        ...,
    ),
    "definition on indices": (
        [ForAll(i, Eq(g(i), 0))],
        Eq(g(k), 0),
        [ForAll(i, Eq(g(i), 0))],
        Eq(g(J), 0),
    ),
    "index one": ([ForAll(i, g(i) > 0)], g(1) > 0, [ForAll(i, g(i) > 0)], g(0) > 0),
    "range of an index": ([], i + 2 <= n, [], And(i >= 0, i + 1 <= n)),
    "indicator out of range": (
        [],
        Eq(Sum(Indicator(Eq(i, k)), i), 1),
        [],
        Eq(Sum(Indicator(Eq(i, j)), i), 1),
    ),
    "sums of other lengths": (
        [],
        Eq(Sum(g(i), i), Sum(g(k), k)),
        [],
        Eq(Sum(g(i), i), Sum(g(j), j)),
    ),
    "few values": ([], ForAll(bit, Eq(bit, 0)), [], ForAll(bit, Eq(bit * bit, bit))),
    "product of sums": (
        [],
        Eq(Sum(v[i], i) * Sum(w[i], i), v @ w),
        [],
        Eq(Sum(v[i], i) * Sum(w[i], i), Sum(v[i] * w[j], i, j)),
    ),
    "nested names": (
        [],
        Eq(Sum(abs(Sum(A[i, j], j)), i), Sum(abs(Sum(A[i, j], i)), j)),
        [],
        Eq(Sum(abs(Sum(A[i, j], j)), i), Sum(abs(Sum(A[j, i], i)), j)),
    ),
    "quantifier order": (
        [ForAll(i, Exists(j, A[i, j] > 0))],
        Exists(j, ForAll(i, A[i, j] > 0)),
        [Exists(j, ForAll(i, A[i, j] > 0))],
        ForAll(i, Exists(j, A[i, j] > 0)),
    ),
    "two witnesses": (
        [Exists(u, g(u) > 0), Exists(u, g(u) < 0)],
        a > a + 1,
        [Exists(u, g(u) > 0), ForAll(u, g(u) < 0)],
        ...,
    ),
    "empty set": ([ForAll(f, g(f) > 0)], Exists(f, g(f) > 0), [ForAll(f, g(f) > 0), In(a, F)], ...),
    "supremum is not attained": ([], Exists(f, g(f) >= top), [], Exists(i, v[i] >= Sup(v[i], i))),
    "strict supremum": ([ForAll(f, g(f) < a)], top < a, [ForAll(f, g(f) < a)], top <= a),
    "outside the set": ([], g(a) <= top, [In(a, F)], ...),
    "infimum": ([ForAll(f, g(f) <= a)], a <= Inf(g(f), f), [ForAll(f, a <= g(f))], ...),
    "supremum at another value": (
        [Sup(g(f, u), f) <= 1],
        ForAll((u, f), g(f, u) <= Sup(g(f, u), f)),
        [Sup(g(f, u), f) <= 1],
        ForAll(f, g(f, u) <= 1),
    ),
    "supremum rebound in a fact": (
        [Sup(g(f, u), f) <= 1, ForAll(u, Eq(2 * Sup(g(f, u), f), h(u))), In(a, F)],
        2 * g(a, b) <= h(b),
        [Sup(g(f, u), f) <= 1, In(a, F)],
        g(a, u) <= 1,
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_the_false_step_is_rejected(name, left_open):
    facts, goal, _, _ = TWINS[name]
    assert left_open(goal, *facts)


@pytest.mark.parametrize("name", TWINS)
def test_its_twin_is_accepted(name, problem):
    _, goal, facts, twin = TWINS[name]
    assert problem(goal if twin is ... else twin, *facts) is None


def test_one_step_leaves_nothing_to_the_next(problem):
    # Both are spelt n.0 in the normal form, but only one is positive.
    assert problem(th.Size("n") > 0) is None
    assert problem(th.Real("n", fixed=True) > 0) == "it remains to show that n > 0"
