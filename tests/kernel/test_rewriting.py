"""All that one equation, or one fact about laws, turns a term into in one step."""

import pytest

import theorems as th
from theorems import E, Eq, ForAll, Independent, Indicator, SameLaw, Sum, Sup
from theorems.kernel import probability
from theorems.kernel.logic import prefix_of
from theorems.kernel.normal import call
from theorems.kernel.rewriting import Equation, eliminated, rewrites
from theorems.kernel.translate import Translator
from theorems.language.words import together
from theorems.prover.matching import match_factors

n = th.Size("n")
i, j, u = th.Index("i", n), th.Index("j", n), th.Variable("u")
r, s, t = (th.Real(name, below=n, fixed=True) for name in "rst")
a, b, W, X, Y, Z = th.Real("a", fixed=True), th.Real("b", fixed=True), *map(th.Real, "WXYZ")
J, S, T, v = (
    th.Real("J", below=n),
    th.Vector("S", n),
    th.Vector("T", n),
    th.Vector("v", n, fixed=True),
)
g, h, mean = th.Function("g", fixed=True), th.Function("h"), E(Y, given=X)


def check(rules_of, fact, term, expected):
    by = Translator()
    rules = rules_of(*prefix_of(by.proposition(fact, {})))
    # The second time, each rule answers from memory.
    for _ in range(2):
        found = {new for rule in rules for new in rewrites(by.whole(term, {}), rule)}
        assert found == {by.whole(new, {}) for new in expected}


def equation(variables, literal, sure):
    return Equation(variables, literal.poly, max(literal.left.terms), sure, match_factors)


# Each row: an equation, a term, what it gives on one outcome, and what more if it holds on all.
EQUATIONS = [
    (Eq(2 * X, 6 * Y + 1), 4 * X * Z + 7, [(12 * Y + 2) * Z + 7], []),
    (Eq(X, Y), 3 * g(X, X) * g(X, X), [3 * g(Y, X) * g(X, X), 3 * g(X, Y) * g(X, X)], []),
    (Eq(X, Y), a * g(X) * g(X, a), [a * g(Y) * g(X, a), a * g(X) * g(Y, a)], []),
    (Eq(X, Y), 5 * Sum(v[i] * g(X, i), i), [5 * Sum(v[i] * g(Y, i), i)], []),
    (Eq(X, Y), Sup(X * v[i], i), [Sup(Y * v[i], i)], []),
    (Eq(X, Y), th.Product(X + v[i], i), [th.Product(Y + v[i], i)], []),
    (Eq(X, Y), X + 2 * E(X), [Y + 2 * E(X)], [X + 2 * E(Y)]),
    (Eq(X, Y), E(X, given=Z), [], [E(Y, given=Z)]),
    (Eq(X, Y), E(Z, given=X), [], [E(Z, given=Y)]),
    (Eq(X, Y), Indicator(Independent(X, Z)), [], []),
    (Eq(a, b), E(g(a, X)), [E(g(b, X))], []),
    (Eq(a, X), E(g(a, Y)), [], [E(g(X, Y))]),
    (Eq(a * X, 3), 2 * a * b * Y * E(X * Z), [], [6 * b * Y * E(Z)]),
    (Eq(X * Y, 3), Y * E(X), [], []),
    (Eq(X * Y, 3), X * Z, [], []),
    (Eq(Sum(S[i], i), 3), a * Sum(S[j], j), [3 * a], []),
    (Eq(Sum(S[i], i), 3), Sum(S[j] * v[j], j), [], []),
    (Eq(Sum(S[i] * v[i], i), 3), Sum(v[j] * E(S[j] * X), j), [], [3 * E(X)]),
    (Eq(S[i], 3), Sum(S[i], i), [], []),
    (ForAll(i, Eq(S[i], v[i])), Sum(S[j] * T[j], j), [Sum(v[j] * T[j], j)], []),
    (ForAll(i, Eq(h(i), 1)), h(J) + 2 * h(a), [1 + 2 * h(a)], []),
    (ForAll(u, Eq(g(u), E(u * h(u)))), g(a) + g(X), [E(a * h(a)) + g(X)], []),
    (ForAll((u, i), Eq(g(u), v[i])), g(a), [], []),
    (Eq(mean, a), 3 * b * Z * E(X * Y), [], [3 * b * Z * a * E(X)]),
    (Eq(mean, a), Sum(v[i] * E(g(X, i) * Y), i), [], [Sum(v[i] * a * E(g(X, i)), i)]),
    (Eq(mean, a), E(Z * Y) + g(Y), [], []),
]


@pytest.mark.parametrize(("fact", "term", "here", "everywhere"), EQUATIONS)
def test_an_equation(fact, term, here, everywhere):
    check(lambda *fact: [equation(*fact, False)], fact, term, here)
    check(lambda *fact: [equation(*fact, True)], fact, term, here + everywhere)


def test_an_equation_is_used_until_it_no_longer_applies():
    by = Translator()
    rule = equation((), by.proposition(Eq(X, Y), {}), True)
    assert eliminated(by.whole(X**3 + E(g(X)), {}), rule) == by.whole(Y**3 + E(g(Y)), {})


def same(first, second):
    return Indicator(Eq(first, second))


LAWS = [
    # E factorises
    (Independent(X, Y), 3 * Z * g(a) * E(X**2 * g(Y)), [3 * Z * g(a) * E(X**2) * E(g(Y))]),
    (Independent(X, Y), E(X * Y) * E(Z) * E(W), [E(X) * E(Y) * E(Z) * E(W)]),
    (Independent((X, Z), S), Sum(v[i] * E(X * Z * S[i]), i), [Sum(v[i] * E(X * Z) * E(S[i]), i)]),
    *((Independent(X, Y), E(x), []) for x in (X * X, Y * Y, X * Y * Z, X * g(X, Y), h(X) * Y)),
    (ForAll(i, Independent(S[i], Y)), E(S[s] * Y), [E(S[s]) * E(Y)]),
    *((ForAll(i, Independent(S[i], Y)), E(x * Y), []) for x in (S[J], S[s] * S[t])),
    (ForAll(i, Independent(h(i), Y)), E(h(a) * Y), []),
    (ForAll((i, j), Independent(S[i], T[j])), E(S[s] * T[t]), []),
    (th.Exchangeable(S), E(S[s] * S[t]), []),
    (Independent(2 * S), E(S[s] * S[t]), []),
    # A condition is dropped
    (Independent(X, Y), 3 * Z * W * a * mean, [3 * Z * W * a * E(Y)]),
    (
        Independent(X, Y),
        mean * E(W, given=Z) * E(Z, given=W),
        [E(Y) * E(W, given=Z) * E(Z, given=W)],
    ),
    (Independent(Y, (X, Z)), E(Y * Z, given=X), [E(Y) * E(Z, given=X)]),
    (Independent((Y, W), X), E(Y, given=(W, X)), [E(Y, given=W)]),
    (Independent((Y, W), X), E(Y, given=W), []),
    (Independent((Y, W), (X, Z)), E(Y * Z, given=(W, X)), []),
    (Independent(X, Y), E(Y, given=(W, X)), []),
    (Independent(X, Y), E(Y * Z, given=X), []),
    (Independent(X, Y), E(Z, given=X), []),
    (ForAll(i, Independent(S[i], Y)), E(Y, given=S[s]), [E(Y)]),
    # Equal laws
    (
        SameLaw(X, Y),
        2 * X * E(g(X, E(X)) * X),
        [2 * X * E(g(Y, E(X)) * Y), 2 * X * E(g(X, E(Y)) * X)],
    ),
    (SameLaw(X, 2 * Y + 1), E(g(X)), [E(g(2 * Y + 1))]),
    (SameLaw(X + 1, Y), E(g(X + 1)), []),
    (SameLaw(S, 2 * T), Sum(E(S[i] * S[s]), i), [4 * Sum(E(T[i] * T[s]), i)]),
    (SameLaw(S, T), E(Sup(S[i], i) * g(S)), [E(Sup(T[i], i) * g(T))]),
    (SameLaw((J, S), (K := th.Real("K", below=n), T)), E(S[J]), [E(T[K])]),
    (SameLaw((J, S), (K, th.Array(E(T[i]), i))), E(S[J]), []),
    (SameLaw(S, T), E(S[J]), []),
    *((SameLaw(X, Y), E(x), []) for x in (X * Y, X * Z, h(X), g(E(Z, given=X)))),
    (ForAll(i, SameLaw(S[i], T[i])), E(g(S[s])), [E(g(T[s]))]),
    *((ForAll(i, SameLaw(S[i], T[i])), E(x), []) for x in (S[J], S[s] * S[t])),
    # Different entries of an independent sample
    (
        Independent(S),
        E(S[s] * g(S[t])),
        [same(s, t) * E(S[t] * g(S[t])) + (1 - same(s, t)) * E(S[s]) * E(g(S[t]))],
    ),
    (
        Independent(S),
        E(S[r] * g(S[s], S[t])),
        [
            same(r, s) * E(S[s] * g(S[s], S[t]))
            + (1 - same(r, s)) * same(r, t) * E(S[t] * g(S[s], S[t]))
            + (1 - same(r, s)) * (1 - same(r, t)) * E(S[r]) * E(g(S[s], S[t]))
        ],
    ),
    *((Independent(S), E(S[s] * x), []) for x in (S[s], S[J], T[t], S[t] * X, g(S[s], S[t]), g(S))),
    (Independent(S), E(S[s] * Sup(S[i], i)), []),
    # Every member and every factor counts
    (Independent((Y, W), X), E(Y, given=(W, Z, X)), []),
    (SameLaw(X, Y), E(X * g(E(Z, given=X))), []),
    (SameLaw((2 * S, X), (T, Y)), E(th.Exp(X)), [E(th.Exp(Y))]),
    (SameLaw(X, Y), E(g(Y)), [E(g(X))]),
    (SameLaw(together((X, Y)) + 0, Z), E(X), []),
    (SameLaw(Z, together((X, Y)) + 0), E(Z), []),
]


@pytest.mark.parametrize(("fact", "term", "expected"), LAWS)
def test_a_fact_about_laws(fact, term, expected):
    def rules_of(variables, literal):
        return probability.rules_from(variables, literal.left.atom, match_factors)

    check(rules_of, fact, term, expected)


@pytest.mark.parametrize("name", "RT")
def test_the_entries_of_another_sample_are_not_this_ones(name):
    by, other = Translator(), th.Vector(name, n)
    (rule,) = probability.rules_from(
        (), by.whole(Indicator(Independent(S)), {}).atom, match_factors
    )
    for term in (S[s] * other[t], other[s] * other[t]):
        assert not list(rewrites(by.whole(E(term) + E(S[r]), {}), rule))
        assert not list(rule.expectations(max(by.whole(term, {}).terms)))


def test_a_term_that_falls_apart_when_it_is_tidied_is_not_rewritten_in_part():
    by = Translator()
    rule, size = equation((), by.proposition(Eq(X, Y), {}), True), by.whole(abs(X + 1), {})
    assert not list(rewrites(size * size, rule))


def test_only_a_position_in_range_gives_an_entry_of_a_sample():
    by = Translator()
    sample = by.head(S, {})
    entries = tuple(call(sample, by.whole(position, {})).atom for position in (a, b))
    assert not list(probability.IndependentEntries(sample).expectations(entries))
