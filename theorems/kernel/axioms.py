"""The laws that are one formula each. A citation gives its free symbols their values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from theorems.kernel.lemmas import restate
from theorems.language import operators as ops
from theorems.language.statements import Statement
from theorems.language.symbols import by_name, free_symbols
from theorems.language.terms import Formula, Term, make, tidy
from theorems.language.words import (
    And,
    Array,
    Cov,
    E,
    Eq,
    Exists,
    Exp,
    ForAll,
    Function,
    Gaussian,
    Identity,
    Iff,
    Implies,
    Independent,
    Index,
    Indicator,
    Inverse,
    Log,
    Matrix,
    Ne,
    Norm2,
    NormalCDF,
    P,
    Product,
    Rank,
    Real,
    SameLaw,
    Size,
    Sqrt,
    Sum,
    Var,
    Variable,
    Vector,
)


@dataclass(frozen=True)
class Axiom:
    name: str
    formula: Formula
    #: The symbols that may be given any quantity or tuple.
    groups: str = ""

    @property
    def says(self) -> str:
        return str(self.formula)

    def instance(self, values: Mapping[str, Any]) -> Formula:
        """The sizes are read off the values' shapes."""
        values, symbols = dict(values), by_name(free_symbols(self.formula))
        for symbol in (s for s in symbols if isinstance(values.get(s.name), Term)):
            for pattern, size in zip(symbol.shape, values[symbol.name].shape, strict=False):
                name = by_name(free_symbols(pattern))[0].name
                values.setdefault(name, tidy(size - 1) if pattern.args else size)
        for name in self.groups:
            if isinstance(group := values.get(name), Term) and group.shape:
                values[name] = make(ops.TOGETHER, group)
        fixing, formula, _ = restate(Statement((), (), self.formula), values, {})
        if not fixing:
            return formula
        conditions, rest = (
            (formula.args[:1], formula.args[1]) if formula.op is ops.IMPLIES else ((), formula)
        )
        return Implies(And(*(fixed for _, fixed in fixing), *conditions), rest)


n, p, u, v, w = Size("n"), Size("p"), Variable("u"), Variable("v"), Variable("w")
i, j, k, b = Index("i", n), Index("j", n), Index("k", n + 1), Variable("b", p)
x, y, z = Vector("x", n), Vector("y", n), Vector("z", n + 1)
order = Vector("order", n, below=n)
A, B, D = Matrix("A", n, n), Matrix("B", n, n), Matrix("D", n, p)
square_test = Variable("b", n)

ANALYSIS = (
    Axiom("exp-increasing", ForAll((u, v), Iff(u <= v, Exp(u) <= Exp(v)))),
    Axiom("exp-of-sum", ForAll((u, v), Eq(Exp(u + v), Exp(u) * Exp(v)))),
    Axiom("exp-of-log", ForAll(u, Implies(u > 0, Eq(Exp(Log(u)), u)))),
    Axiom("exp-above-tangent", ForAll(u, Exp(u) >= 1 + u)),
    Axiom(
        "log-increasing", ForAll((u, v), Implies(And(u > 0, v > 0), Iff(u <= v, Log(u) <= Log(v))))
    ),
    Axiom("log-below-tangent", ForAll(u, Implies(u > 0, Log(u) <= u - 1))),
    Axiom("power-by-exp", ForAll((u, v), Implies(u > 0, Eq(u**v, Exp(v * Log(u)))))),
    Axiom(
        "power-increasing",
        ForAll((u, v, w), Implies(And(u >= 0, u <= v, w > 0), And(u**w >= 0, u**w <= v**w))),
    ),
    Axiom("normal-cdf-symmetric", ForAll(u, Eq(NormalCDF(-u), 1 - NormalCDF(u)))),
    Axiom("normal-cdf-increasing", ForAll((u, v), Iff(u <= v, NormalCDF(u) <= NormalCDF(v)))),
)

SUMS_AND_PRODUCTS = (
    Axiom("last-term", Eq(Sum(z[k], k), Sum(z[i], i) + z[n])),
    Axiom("last-factor", Eq(Product(z[k], k), Product(z[i], i) * z[n])),
    Axiom("telescoping", Eq(Sum(z[i + 1] - z[i], i), z[n] - z[0])),
    Axiom(
        "reindexing",
        Implies(
            ForAll((i, j), Implies(Ne(i, j), Ne(order[i], order[j]))),
            Eq(Sum(x[order[i]], i), Sum(x[i], i)),
        ),
    ),
    Axiom("counting", ForAll(k, Eq(Sum(Indicator(i < k), i), k))),
    Axiom("exp-of-total", Eq(Exp(Sum(x[i], i)), Product(Exp(x[i]), i))),
    Axiom("product-of-products", Eq(Product(x[i] * y[i], i), Product(x[i], i) * Product(y[i], i))),
    Axiom(
        "product-increasing",
        Implies(
            ForAll(i, And(x[i] >= 0, x[i] <= y[i])),
            And(Product(x[i], i) >= 0, Product(x[i], i) <= Product(y[i], i)),
        ),
    ),
    Axiom("product-of-ones", Implies(ForAll(i, Eq(x[i], 1)), Eq(Product(x[i], i), 1))),
    Axiom("zero-factor", Implies(Exists(i, Eq(x[i], 0)), Eq(Product(x[i], i), 0))),
)

MATRICES = (
    Axiom(
        "inverse",
        Implies(
            Eq(Rank(A), n), And(Eq(Inverse(A) @ A, Identity(n)), Eq(A @ Inverse(A), Identity(n)))
        ),
    ),
    Axiom("left-inverse", Implies(Eq(B @ A, Identity(n)), And(Eq(Rank(A), n), Eq(Inverse(A), B)))),
    Axiom("full-rank", Iff(Eq(Rank(D), p), ForAll(b, Implies(Eq(D @ b, 0), Eq(b, 0))))),
    Axiom("ranks", And(Eq(Rank(D.T @ D), Rank(D.T), Rank(D)), Rank(D) <= n, Rank(D) <= p)),
    Axiom("normal-equations", Exists(b, Eq(D.T @ D @ b, D.T @ y))),
    Axiom(
        "positive-definite",
        Implies(
            ForAll(square_test, Implies(Norm2(square_test) > 0, square_test @ A @ square_test > 0)),
            Eq(Rank(A), n),
        ),
    ),
)

X, Y, C, M, V = (Real(name) for name in "XYCMV")
m, s, a, c, m2, s2 = (
    Real(name, fixed=True, latex=latex)
    for name, latex in {"m": None, "v": None, "a": None, "c": None, "m2": "m'", "v2": "v'"}.items()
)
mu, weights = Vector("m", n, fixed=True), Vector("a", n, fixed=True)
Sigma, L, shift = (
    Matrix("S", n, n, fixed=True),
    Matrix("L", p, n, fixed=True),
    Vector("c", p, fixed=True),
)
g, variances, means = Function("g", fixed=True), Vector("v", n, fixed=True), Vector("M", n)
normal, jointly = Gaussian(X, m, s), Gaussian(x, mu, Sigma)
diagonal = Array(variances[i] * Identity(n)[i, j], i, j)

PROBABILITY = (
    Axiom(
        "independent-product", Implies(Independent(x), Eq(E(Product(x[i], i)), Product(E(x[i]), i)))
    ),
    Axiom(
        "regrouping",
        Implies(And(Independent((X, Y), C), Independent(X, Y)), Independent(X, (Y, C))),
        "XYC",
    ),
    Axiom("gaussian-moments", Implies(normal, And(Eq(E(X), m), Eq(Var(X), s), s >= 0))),
    Axiom("gaussian-affine", Implies(normal, Gaussian(a * X + c, a * m + c, a**2 * s))),
    Axiom("gaussian-law", Implies(And(normal, Gaussian(Y, m, s)), SameLaw(X, Y))),
    Axiom("gaussian-copy", Implies(And(normal, SameLaw(Y, X)), Gaussian(Y, m, s))),
    Axiom(
        "gaussian-sum",
        Implies(
            And(normal, Gaussian(Y, m2, s2), Independent(X, Y)), Gaussian(X + Y, m + m2, s + s2)
        ),
    ),
    Axiom(
        "gaussian-cdf",
        Implies(
            And(normal, s > 0), ForAll(u, Eq(P(X <= u), P(X < u), NormalCDF((u - m) / Sqrt(s))))
        ),
    ),
    Axiom("gaussian-exp", Implies(normal, ForAll(u, Eq(E(Exp(u * X)), Exp(u * m + u**2 * s / 2))))),
    Axiom(
        "gaussian-shift",
        Implies(And(normal, s > 0), Eq(E(g(X + c)), E(g(X) * Exp((c * (X - m) - c**2 / 2) / s)))),
    ),
    Axiom(
        "gaussian-residual",
        Implies(Gaussian(X, M, s, given=C), And(Gaussian(X - M, 0, s), Independent(X - M, C))),
        "C",
    ),
    Axiom(
        "gaussian-standardised",
        Implies(
            And(Gaussian(X, M, V, given=C), Eq(P(V > 0), 1)),
            And(Gaussian((X - M) / Sqrt(V), 0, 1), Independent((X - M) / Sqrt(V), C)),
        ),
        "C",
    ),
    Axiom(
        "gaussian-noise",
        Implies(
            And(Gaussian(X, 0, s), Independent(X, C)),
            Gaussian(E(M, given=C) + X, E(M, given=C), s, given=C),
        ),
        "C",
    ),
    Axiom(
        "gaussian-vector-moments",
        Implies(jointly, And(Eq(E(x), mu), ForAll((i, j), Eq(Cov(x[i], x[j]), Sigma[i, j])))),
    ),
    Axiom(
        "gaussian-combination",
        Implies(jointly, Gaussian(weights @ x, weights @ mu, weights @ Sigma @ weights)),
    ),
    Axiom(
        "gaussian-linear",
        Implies(jointly, Gaussian(L @ x + shift, L @ mu + shift, L @ Sigma @ L.T)),
    ),
    Axiom(
        "gaussian-entries",
        Iff(
            Gaussian(x, mu, diagonal),
            And(Independent(x), ForAll(i, Gaussian(x[i], mu[i], variances[i]))),
        ),
    ),
    Axiom(
        "gaussian-vector-residual",
        Implies(
            Gaussian(x, means, Sigma, given=C),
            And(Gaussian(x - means, 0, Sigma), Independent(x - means, C)),
        ),
        "C",
    ),
)

AXIOMS = (*ANALYSIS, *SUMS_AND_PRODUCTS, *MATRICES, *PROBABILITY)
