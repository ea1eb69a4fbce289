"""More patterns for random steps: those that cite a law or a lemma, or are a short proof.

The third part of a pattern writes the proof of the goal, given a proof and the facts.
"""

from fractions import Fraction

from soundness_steps import A, B, F, S, T, X, Y, Z, a, b, c, f, g, i, j, n, term, v

import theorems as th
from theorems import (
    And,
    Array,
    Cases,
    E,
    Eq,
    Exchangeable,
    Exists,
    Exp,
    ForAll,
    Gaussian,
    Implies,
    Independent,
    Indicator,
    Inf,
    Log,
    Ne,
    Or,
    Product,
    SameLaw,
    Sum,
    Sup,
    Var,
    law,
    oo,
)  # fmt: skip

u, z, k = th.Variable("u"), th.Variable("z"), th.Index("t", n + 1)
order, x = th.Vector("order", n, below=n, fixed=True), th.Vector("x", n + 1)
top, other = (th.Real(name, fixed=True, extended=True) for name in ("top", "other"))
IID = [Independent(S), ForAll(i, SameLaw(S[i], Z))]
#: The law of the family `gaussian`, which its judge integrates over.
NORMAL = Gaussian(X, 1, 4)


def citing(*laws, **options):
    return lambda proof, facts, goal: proof.step(goal, "So.", by=[*facts, *laws], **options)


def through(rule):
    return lambda proof, facts, goal: proof.step(
        goal, "So.", by=[*map(rule, facts[:1]), *facts[1:]]
    )


def conditioning(rng):
    known, y, any_ = (
        term(rng, X, X, a, depth=1),
        term(rng, Y, Y, b, depth=1),
        term(rng, X, Y, Z, depth=1),
    )
    m = E(any_, given=X)
    return [
        ([], Eq(E(known * any_ + y, given=X), known * m + E(y, given=X))),
        ([], Eq(E(known * m), E(known * any_))),
        ([], Eq(E(m * y), E(m * E(y, given=X)))),
        ([], Eq(E(E(any_, given=(X, Z)) * known, given=X), known * m)),
        ([], Eq(Var(y), E(Var(y, given=X)) + Var(E(y, given=X)))),
        ([Independent(X, Y)], Eq(E(y * known, given=X), known * E(y))),
        ([Independent((X, Y), Z)], Eq(E(y * X, given=(X, Z)), X * E(y, given=X))),
        ([Eq(E(Y, given=X), known)], Eq(E(g(X) * Y), E(g(X) * known))),
        ([Eq(X, Z)], Eq(m, E(any_, given=Z))),
        ([], Implies(Eq(X, a), Eq(E(known * Y, given=X), known * E(Y, given=X)))),
        ([SameLaw(X, Z)], Eq(E(abs(known) + E(Y, given=X)), E(abs(known)) + E(Y))),
        (
            [Implies(known > 0, any_ <= y)],
            Implies(known > 0, m <= E(y, given=X)),
            through(lambda fact: fact.expected(given=X)),
        ),
        (
            [ForAll(u, E(g(u, Y), given=X) <= b)],
            E(g(known, Y), given=X) <= b,
            through(lambda fact: fact.at(known)),
        ),
    ]


def joint_laws(rng):
    def either(first, second):
        return Array(Cases((first[i], v[i] > 0), otherwise=second[i]), i)

    injective, shape = (
        ForAll((i, j), Implies(Ne(i, j), Ne(order[i], order[j]))),
        term(rng, S[i], S[i], a, depth=1),
    )
    return [
        ([Independent(S), Independent(T), ForAll(i, SameLaw(S[i], T[i]))], SameLaw(S, T)),
        ([Independent(X, Y), Independent(Z, Y), SameLaw(X, Z)], SameLaw((X, Y), (Z, Y))),
        ([SameLaw(X, Y), SameLaw(Y, Z)], SameLaw(g(X, a), g(Z, a))),
        ([*IID, injective], SameLaw(Array(S[order[i]], i), S)),
        ([Exchangeable(S), injective], SameLaw(Array(S[order[i]], i), S)),
        ([*IID, Independent(S, Z)], SameLaw(Array(Cases((Z, Eq(i, j)), otherwise=S[i]), i), S)),
        ([*IID, Independent(S, T), SameLaw(T, S)], SameLaw(either(S, T), S)),
        (IID, Exchangeable(Array(shape, i))),
        ([Independent(S)], Independent(Array(shape + v[i], i))),
        ([Independent(S), ForAll(i, Ne(order[i], j))], Independent(S[j], Sum(S[order[i]], i))),
        (
            [Independent(S)],
            Eq(E(Product(S[i], i)), Product(E(S[i]), i)),
            citing(law("independent-product", x=S)),
        ),
    ]


def all_numbers(rng):
    s, y = term(rng, g(u), u, a, depth=1), term(rng, X, a, b, depth=1)
    return [
        ([ForAll(u, g(u) <= y)], g(a) <= y),
        ([ForAll(u, s <= y)], Sup(s, u) <= y),
        ([], Inf(g(u), u) <= g(b)),
        ([ForAll(u, E(g(u, X)) <= b)], E(g(a, X)) <= b, through(lambda fact: fact.at(a))),
        ([Exists(u, ForAll(z, g(z) <= g(u)))], ForAll(z, Exists(u, g(z) <= g(u)))),
        ([], ForAll(u, Exists(z, z > s)), citing(witness=s + 1)),
        ([g(a) > y], Eq(Indicator(Exists(u, g(u) > y)), 1)),
        ([th.In(a, F)], Indicator(ForAll(f, g(f) > y)) <= Indicator(g(a) > y)),
        ([top <= other], top + a <= other + a),
        ([top < oo, top > -oo], top + 1 > top),
        ([a > 0, top <= other], a * top <= a * other),
        ([], th.Max(top, a) >= th.Min(top, other)),
        ([Or(Eq(top, oo), top <= a), top < other], -top >= -a),
    ]


def analysis(rng):
    s, t = (term(rng, a, b, depth=1, calls=False) for _ in range(2))
    return [
        ([s <= t], Exp(s) <= Exp(t), citing(law("exp-increasing"))),
        ([], Eq(Exp(s + t), Exp(s) * Exp(t)), citing(law("exp-of-sum").at(s, t))),
        ([s > 0, t > 0], Eq(Log(s * t), Log(s) + Log(t))),
        ([s > 0], Log(s) + 1 <= s, citing(law("log-below-tangent"))),
        ([s >= 0], Eq(th.Sqrt(s) ** 2 + Log(Exp(t)), s + t)),
        (
            [a >= 0],
            Log(1 + a) <= a,
            citing(law("mean-value", f=lambda y: Log(1 + y), a=0, b=a, bound=1)),
        ),
        (
            [],
            a**2 <= b**2 + 2 * b * (a - b) + (a - b) ** 2,
            citing(law("taylor", f=lambda y: y**2, a=b, b=a, bound=rng.choice([1, 2, 2]))),
        ),
        ([], Eq(th.NormalCDF(s) + th.NormalCDF(-s), 1), citing(law("normal-cdf-symmetric").at(s))),
        ([], Eq(s ** (n + 1) + Product(t, i), s * s**n + t**n)),
        ([], Eq(Sum(x[i + 1] - x[i], i), x[n] - x[0]), citing(law("telescoping", z=x))),
        ([], Implies(i + rng.choice([0, 1]) < j, i + 1 <= j)),
        ([Eq(th.Rank(A), n)], Eq(th.Inverse(A) @ (A @ B), B), citing(law("inverse", A=A))),
    ]


def _lemma():
    lemma = th.Claim("lemma")
    guess, value = th.Real("guess", fixed=True), th.Real("value")
    error = lemma.define("error", E((value - guess) ** 2))
    lemma.assume("far", E(value) - guess >= 1)
    lemma.conclude(error >= Var(value) + 1)
    return lemma


LEMMA = _lemma()


def structure(rng):
    guess, value, condition = (
        rng.choice([a, a, b, Y]),
        term(rng, X, X, a, depth=1),
        rng.choice([a, a, Z]) > 0,
    )

    def by_lemma(proof, facts, goal):
        used = proof.lemma(LEMMA, "The lemma.", by=facts, guess=guess, value=value)
        proof.step(goal, "So.", by=[used])

    def with_let(proof, facts, goal):
        mean = proof.let("mean", E(g(u, X)), "a mean", of=u)
        named = proof.step(ForAll(u, mean(u) <= b), "Name it.", by=[*facts, mean])
        proof.step(goal, "So.", by=[named.at(guess), mean])

    def supposing(proof, facts, goal):
        with proof.suppose(And(condition, u <= c), "Suppose so.", any=u) as supposed:
            bound = proof.step(value >= u, "Then.", by=[*facts, supposed])
            mean = proof.step(E(value) >= u, "Average.", by=[bound.expected(), supposed])
        proof.step(goal, "So.", by=[mean.at(c)])

    def obtaining(proof, facts, goal):
        witness, fact = proof.obtain(
            "found", Exists(u, And(u >= guess, g(u) <= b)), "There is one.", by=facts
        )
        proof.step(goal, "Take it.", by=[fact], witness=witness)

    return [
        ([E(value) - guess >= 1], E((value - guess) ** 2) >= Var(value) + 1, by_lemma),
        ([ForAll(u, E(g(u, X)) <= b)], E(g(guess, X)) <= b, with_let),
        ([Implies(condition, value >= c)], Implies(condition, E(value) >= c), supposing),
        ([g(guess) <= b], Exists(z, g(z) <= b + 1), obtaining),
        ([ForAll(i, x[i + 1] <= x[i] + a)], ForAll(k, x[k] <= x[0] + k * a), citing(induction=k)),
    ]


def gaussian(rng):
    given, s = {"X": X, "m": 1, "v": 4}, Fraction(rng.randint(-2, 2), 2)
    return [
        ([NORMAL], Eq(E((X + s) ** 2), (1 + s) ** 2 + 4), citing(law("gaussian-moments", **given))),
        (
            [NORMAL],
            Eq(E(Exp(s * X)), Exp(s + 2 * s**2)),
            citing(law("gaussian-exp", **given).at(s)),
        ),
        (
            [NORMAL],
            Eq(E((X + s) ** 3), E(X**3 * Exp((s * (X - 1) - s**2 / 2) / 4))),
            citing(law("gaussian-shift", **given, c=s, g=lambda y: y**3)),
        ),
    ]


FAMILIES = {
    family.__name__: family
    for family in (conditioning, joint_laws, all_numbers, analysis, structure, gaussian)
}
