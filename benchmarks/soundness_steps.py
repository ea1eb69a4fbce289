"""Random proof steps: a true pattern filled with random terms, and then often damaged a little.

A pattern gives its facts, its goal and, optionally, the rule through which the first fact is cited.
"""

import theorems as th
from theorems import And, E, Eq, Exists, ForAll, Implies, Independent, Ne, Or, SameLaw, Sum
from theorems.language import operators as ops
from theorems.language.substitution import substitute
from theorems.language.terms import Number, Symbol, make
from theorems.support.errors import StatementError

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, j, k, f = th.Index("i", n), th.Index("j", n), th.Index("k", p), th.Variable("f", over=F)
a, b, c = (th.Real(name, fixed=True) for name in "abc")
X, Y, Z, J = th.Real("X"), th.Real("Y"), th.Real("Z"), th.Real("J", below=n)
S, T, v, w = th.Vector("S", n), th.Vector("T", n), *(th.Vector(s, n, fixed=True) for s in "vw")
A, B, M = th.Matrix("A", n, n, fixed=True), th.Matrix("B", n, n, fixed=True), th.Matrix("M", n, n)
g, h = th.Function("g", fixed=True), th.Function("h")

_SIMILAR = [(a, b, c, X, Y, Z), (i, j, J), (S, T, v, w), (A, B, M), (g, h), (n, p)]
_SWAPS = [
    (ops.EQ, ops.NE, ops.LE, ops.LT, ops.GE, ops.GT),
    (ops.ADD, ops.SUB, ops.MUL),
    (ops.MAX, ops.MIN),
    (ops.SUP, ops.INF, ops.SUM, ops.PRODUCT),
    (ops.FORALL, ops.EXISTS),
    (ops.AND, ops.OR, ops.IMPLIES, ops.IFF),
    (ops.INDEPENDENT, ops.SAMELAW),
    (ops.E_GIVEN, ops.VAR_GIVEN),
]


def term(rng, *leaves, depth=2, calls=True):
    if depth == 0 or rng.random() < 0.45:
        return rng.choice(leaves)
    s, t = (term(rng, *leaves, depth=depth - 1, calls=calls) for _ in range(2))
    m = rng.randint(1, 3)
    forms = [s + t, s - t, s * t, m * s, s + m, s - m, -s, abs(s), th.Indicator(s <= m - 1)]
    return rng.choice([*forms, g(s), g(s, t)] if calls else forms)


def arithmetic(rng):
    s, t, u = (term(rng, a, b, c, depth=1, calls=False) for _ in range(3))
    m = rng.randint(1, 3)
    return [
        ([s <= t, t < u], s < u),
        ([s >= 0, t > 0], m * s + t > 0),
        ([s >= 0, t >= u], s * t >= s * u),
        ([s > 0, t <= u], t / s <= u / s),
        ([s < 0, t <= u], t / s >= u / s),
        ([Ne(s, 0)], Eq(s * t / s, t)),
        ([Ne(s, 0), t / s > 0], t * s > 0),
        ([Eq(s * t, 0), Ne(s, 0)], Eq(t, 0)),
        ([Eq(s, t)], Eq(s * u + m, t * u + m)),
        ([(s - t) ** 2 >= 0], s**2 + t**2 >= 2 * s * t),
        ([abs(s) <= t], And(-t <= s, s <= t)),
        ([s <= u, t <= u], th.Max(s, t) <= u),
        ([Or(s > m, t > m), s <= 1], t > 1),
        ([Implies(s > 0, t > 0), t <= 0], th.Indicator(s > 0) <= 0),
        ([s >= 0], th.Cases((s, t > 0), otherwise=m) >= th.Min(s, m)),
    ]


def probability(rng):
    x, y, any_ = term(rng, X, X, a), term(rng, Y, Y, b), term(rng, X, Y, a)
    shape = rng.choice([lambda t: t, lambda t: t * t, abs, g, lambda t: g(t, a) * t])
    others = g(S.where(j, Ne(v[j], v[i])))
    return [
        ([], Eq(E(a * any_ + y), a * E(any_) + E(y))),
        ([th.Fixed(X)], Eq(E(x * y), x * E(y))),
        ([Independent(X, Y)], Eq(E(x * y), E(x) * E(y))),
        ([Independent((X, Z), Y)], Eq(th.Cov(x * Z, y), 0)),
        ([Independent(X, Y)], Independent(x, y)),
        ([SameLaw(X, Y)], Eq(E(shape(X)), E(shape(Y)))),
        ([SameLaw((X, Y), (Y, X))], Eq(E(shape(X) * Y), E(shape(Y) * X))),
        ([SameLaw(S, T)], Eq(E(shape(S[i]) * S[j]), E(shape(T[i]) * T[j]))),
        ([Eq(X, y)], Eq(E(shape(X)), E(shape(y)))),
        ([Implies(a > 0, Eq(X, y))], Implies(a > 0, Eq(E(shape(X)), E(shape(y))))),
        ([], Implies(Eq(a, b), Eq(E(g(a, X)), E(g(b, X))))),
        ([], Implies(Eq(X, b), Eq(shape(X), shape(b)))),
        ([], Implies(Eq(a, b), Eq(E(shape(a)), shape(b)))),
        ([x <= y], E(x) <= E(y), lambda fact: fact.expected()),
        ([Implies(a > 0, x < y)], Implies(a > 0, E(x) < E(y)), lambda fact: fact.expected()),
        ([Independent(S), Ne(i, j)], Eq(E(shape(S[i]) * S[j]), E(shape(S[i])) * E(S[j]))),
        ([Independent(S)], ForAll(i, Independent(others, S[i]))),
        ([], Eq(Sum(th.P(Eq(J, i)) * v[i], i), E(v[J]))),
        (
            [ForAll(i, E(g(i, Y)) <= v[i]), Independent(J, Y)],
            E(g(J, Y)) <= E(v[J]),
            lambda fact: fact.given(i, J, independent_of=Y),
        ),
    ]


def quantifiers(rng):
    x, s, y = term(rng, S[i], v[i], a), term(rng, g(f), h(f), f), term(rng, X, a, depth=1)
    return [
        ([ForAll(i, x <= y)], th.Sup(x, i) <= y),
        ([], ForAll(i, th.Inf(x, i) <= x)),
        ([], Exists(i, x >= th.Sup(x, i))),
        ([ForAll(f, s <= y)], th.Sup(s, f) <= y),
        ([th.In(X, F)], th.Inf(h(f), f) <= h(X)),
        ([ForAll(f, g(f) <= y), th.In(X, F)], g(X) <= y),
        ([ForAll(i, x > 0)], Exists(i, x > 0)),
        ([Exists(i, ForAll(j, M[i, j] <= y))], ForAll(j, Exists(i, M[i, j] <= y))),
        ([ForAll(i, E(S[i]) <= v[i])], E(S[j]) <= v[j], lambda fact: fact.at(j)),
        ([ForAll(i, E(S[i]) <= v[i])], E(S[j]) <= v[j]),
        ([ForAll(i, ForAll(j, M[i, j] <= y))], M[J, i] <= y, lambda fact: fact.at(J, i)),
        ([Exists(i, Eq(v[i], a))], Exists(i, Eq(E(v[i] * X), E(a * X)))),
        ([ForAll(i, Or(x > 0, y > 0))], Or(ForAll(i, x > 0), y > 0)),
    ]


def sums(rng):
    x, y, z = term(rng, S[i], v[i], a), term(rng, T[i], w[i], X), term(rng, M[i, j], v[i], w[j])
    return [
        ([], Eq(Sum(x + a * y, i), Sum(x, i) + a * Sum(y, i))),
        ([], Eq(Sum(z, i, j), Sum(z, j, i))),
        ([], Eq(E(Sum(x, i)), Sum(E(x), i))),
        ([], Eq(Sum(x, i) * Sum(w[j], j), Sum(x * w[j], i, j))),
        ([], Eq(Sum(th.Indicator(Eq(i, J)) * g(i, a), i), g(J, a))),
        ([], Eq(Sum(th.Indicator(Eq(i, j)) * v[i] * w[j], i, j), v @ w)),
        ([], Eq(th.Mean(a, i) + Sum(X, k), a + p * X)),
        ([], Eq(Sum(abs(Sum(M[i, j], j)), i), Sum(abs(Sum(M[j, i], i)), j))),
        ([], Sum(x**2, i) >= 0),
        ([ForAll(i, Eq(S[i], y))], Eq(Sum(S[i] * v[i], i), Sum(y * v[i], i))),
        ([ForAll(i, x <= y)], Sum(x, i) <= Sum(y, i), lambda fact: fact.summed(i)),
        ([ForAll(i, x >= 0)], ForAll(i, x <= Sum(x, i)), lambda fact: fact.one_term(i)),
    ]


def matrices(rng):
    P, Q, R = (rng.choice([A, B, M, A.T, M.T, A + B, A @ B]) for _ in range(3))
    return [
        ([], Eq((P @ Q).T, Q.T @ P.T)),
        ([], Eq(th.Trace(P @ Q @ R), th.Trace(R @ P @ Q))),
        ([], Eq(P @ (Q + R), P @ Q + P @ R)),
        ([], Eq(th.Norm2(P @ v), v @ P.T @ P @ v)),
        ([], Eq(E(A @ P @ v), A @ E(P) @ v)),
        ([Eq(A.T, A)], Eq(v @ A @ S, S @ A @ v)),
        ([Eq(A.T, A), Eq(B.T, B)], Eq((A @ B).T, B @ A)),
        ([Eq(A @ B, th.Identity(n))], Eq(P @ A @ B @ v, P @ v)),
        ([Eq(A @ A, A)], Eq(th.Trace(A @ P @ A), th.Trace(P @ A))),
        ([Eq(M @ v, 0)], Eq(E(S @ M @ v), 0)),
        ([Eq(A.T, A), Eq(A @ A, A)], Eq(th.Norm2(A @ S), S @ A @ S)),
    ]


FAMILIES = {
    family.__name__: family for family in (arithmetic, probability, quantifiers, sums, matrices)
}


def damaged(rng, node):
    """The node with one small change somewhere in it."""
    if isinstance(node, Number):
        return Number(abs(node.value + rng.choice([-1, 1])))
    if isinstance(node, Symbol):
        return rng.choice(next((group for group in _SIMILAR if node in group), [node]))
    args = list(node.args)
    if not args or node.op is ops.GAUSSIAN:
        return node
    if rng.random() < 0.25:
        if (group := next((group for group in _SWAPS if node.op in group), None)) and len(
            args
        ) == 2:
            return make(rng.choice(group), *args)
        if node.op in (
            ops.E,
            ops.E_GIVEN,
            ops.ABS,
            ops.NEG,
            ops.TRANSPOSE,
            ops.EXP,
            ops.LOG,
            ops.INVERSE,
        ):
            return args[0]
        if node.op is ops.MATMUL:
            return make(ops.MATMUL, *args[::-1])
    place = 1 if node.op.binds or node.op is ops.POW else rng.randrange(len(args))
    args[place] = damaged(rng, args[place])
    return make(node.op, *args)


def loosened(rng, formulas):
    """The formulas with one fixed symbol made random throughout."""
    old, new = rng.choice([(a, X), (a, Y), (a, Z), (b, X), (v, T), (w, S), (A, M), (g, h)])
    return [substitute(formula, {old: new}) for formula in formulas]


def random_step(rng, patterns):
    """The facts, the goal, and the rule for the first fact."""
    facts, goal, *rule = rng.choice(patterns(rng))
    formulas = [*facts, goal]
    if patterns.__name__ not in ("arithmetic", "gaussian") and rng.random() < 0.3:
        formulas = loosened(rng, formulas)
    for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3])):
        place = rng.randrange(len(formulas))
        try:
            if place < len(formulas) - 1 and rng.random() < 0.25:
                del formulas[place]
            else:
                formulas[place] = damaged(rng, formulas[place])
        except StatementError:
            continue
    return formulas[:-1], formulas[-1], rule[0] if rule else None
