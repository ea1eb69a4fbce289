"""Which expectations exist because others do. Each is put just within its limit and just beyond."""

from fractions import Fraction

import pytest

import theorems as th
from theorems import And, Cases, E, Eq, Exp, ForAll, Gaussian, Implies, Norm2, Or, P, SameLaw, Sum
from theorems.kernel import moments
from theorems.language.statements import Assumption, Statement, definition

n, F, G = th.Size("n"), th.Set("F"), th.Set("G")
i, j, u, f = th.Index("i", n), th.Index("j", n), th.Variable("u"), th.Variable("f", over=F)
a, X, Y, Z, W = th.Real("a", fixed=True), *map(th.Real, "XYZW")
J, S, T, M = th.Real("J", below=n), th.Vector("S", n), th.Vector("T", n + 1), th.Matrix("M", n, n)
v, g, h = th.Vector("v", n, fixed=True), th.Function("g", fixed=True), th.Function("h")
hit, normal = th.Indicator(Y > 0), Gaussian(X, a, 2)
BOUNDED, ALL, NONE = "bounded", "all", None


def exists(term, *variables):
    return ForAll(variables, Eq(term, term))


def mean(term, *variables):
    return ForAll(variables, E(term) <= a)


def statement(*facts, conclusion=a > 0, definitions=()):
    return Statement(definitions, tuple(Assumption("fact", x, "") for x in facts), conclusion)


KNOWN = [mean(X**12), mean(Y**6), mean(S[i] ** 12, i), mean(M[i, j] ** 6, i, j)]

# Each row: the facts, a term, and the highest power of it that has a mean.
ORDERS = [
    # What takes few values
    *(([], term, BOUNDED) for term in (a, E(X), hit, J, g(J, hit), v[J], th.NormalCDF(X))),
    *(
        ([], term, BOUNDED)
        for term in (P(X > 0, given=Y), th.Rank(M), E(X, given=J), Sum(g(i, J), i))
    ),
    *(([], term, BOUNDED) for term in (Cases((a, X > 0), otherwise=1), Exp(th.NormalCDF(X)))),
    ([], th.Function("pick", below=n)(X) + th.Vector("order", n, below=n)[J], BOUNDED),
    ([], th.Product(th.NormalCDF(S[i]), i), BOUNDED),
    *(([], term, NONE) for term in (X, g(X), h(a), S[J], E(Y, given=X), 1 / th.NormalCDF(X))),
    ([], th.Sup(g(f, J), f), NONE),
    ([th.Fixed(X, h)], h(X), BOUNDED),
    ([Implies(a > 0, th.Fixed(X))], X, NONE),
    # Hölder's inequality
    *((KNOWN, term, 6) for term in (X + Y, Y - X, -Y, abs(Y), th.Max(X, Y), th.Min(Y, X), X**2)),
    *((KNOWN, term, 6) for term in (Cases((X, Z > 0), otherwise=Y), th.Trace(M.T), Norm2(S))),
    *((KNOWN, term, 12) for term in (S[J], Sum(S[i], i), th.Sup(S[i], i), th.Inf(S[i], i), v @ S)),
    *((KNOWN, term, 12) for term in (X / g(J), th.Sqrt(Y), E(X, given=Z), hit * X)),
    *((KNOWN, term, 4) for term in (X * Y, X**3, (M @ S)[i], th.Cov(X, Y, given=Z))),
    (KNOWN, th.Var(Y, given=Z), 3),
    (KNOWN, Y ** Fraction(2, 3), 9),
    *((KNOWN, term, NONE) for term in (X + Z, X / Y, X**-1, X**a, Exp(X), th.Log(X), g(X))),
    *((KNOWN, term, NONE) for term in (th.Product(S[i], i), th.Sup(f * X, f), E(Z, given=X))),
    # What an expectation in the statement gives
    *(
        ([mean(term)], X, 1)
        for term in (abs(X), -X, 2 * X, X * n, X / n, X + a, X - a, a + X, a - X)
    ),
    *(([mean(term)], X, 2) for term in (X * X, Norm2(X), (X - a) ** 2)),
    *(([mean(term)], X, NONE) for term in (a * X, X * a, X / a, n / X, X + Y, Y - X, X * Y, g(X))),
    *(([mean(term)], X, NONE) for term in (X * Exp(Y), Exp(Y) * X, X**0, X**-2, X**a)),
    ([mean(X ** Fraction(1, 2))], X, Fraction(1, 2)),
    ([mean(Norm2(M.T) ** 3)], M[i, j], 6),
    ([th.Var(X) <= a], X, 2),
    *(([th.Cov(X, Y) <= a], term, 1) for term in (X, Y, X * Y)),
    ([E(X**2, given=Y) <= a], X, 2),
    ([P(X > 0) <= a], X, NONE),
    ([mean(S[i] * S[j], i, j)], S[i], 2),
    ([mean(M[i, j] * M[j, i], i, j)], M[i, j], NONE),
    ([mean(S[i] * S[0], i)], S[j], NONE),
    ([mean(Sum(S[i] ** 2, i))], S[j], 2),
    ([mean(Sum(S[i], i))], S[j], NONE),
    ([mean(S[i], i)], v @ S, 1),
    ([mean(S[i])], S[j], NONE),
    ([mean(T[i], i)], T[n], NONE),
    ([mean(M[i, i], i)], M[i, j], NONE),
    ([mean(M[i, j], j)], M[j, j], NONE),
    ([mean((g(i, X) * S)[i], i)], (g(i, X) * S)[j], NONE),
    ([mean(g(u, X), u)], g(a + 1, X), 1),
    ([mean(g(u, X), u)], g(Y, X), NONE),
    ([mean(g(i, X), i)], g(J, X), 1),
    ([mean(g(f, X), f)], g(a, X), NONE),
    # Between two others
    ([X >= 0, X <= a], X, BOUNDED),
    ([a < X, 1 > X], X, BOUNDED),
    ([X > a, X < 1], X, BOUNDED),
    *(([first, second], X, NONE) for first, second in [(X <= a, X < 1), (X >= a, X > 1)]),
    ([X <= a, Y >= 0], X, NONE),
    ([abs(X) <= a], X, BOUNDED),
    ([X**2 <= Y, mean(Y**3)], X, NONE),
    ([Eq(X, hit)], X, BOUNDED),
    ([Eq(hit, X)], X, BOUNDED),
    ([th.Ne(X, a)], X, NONE),
    ([X >= 0, X <= th.oo], X, NONE),
    ([X >= -th.oo, X <= 0], X, NONE),
    ([X >= Y, X >= 0, X <= 1], X, BOUNDED),
    ([X >= Y, X <= 1], X, NONE),
    ([X >= 0, X <= Y], X, NONE),
    ([ForAll(i, And(S[i] >= 0, S[i] <= 1))], S[J], BOUNDED),
    ([ForAll(i, S[i] <= 1), S[i] >= 0], S[j], NONE),
    ([Implies(a > 0, abs(X) <= 1)], X, NONE),
    ([ForAll(f, abs(X) <= 1)], X, NONE),
    ([Eq(P(abs(X) <= 1), 1)], X, BOUNDED),
    *(([fact], X, NONE) for fact in (Eq(P(abs(X) <= 1), 0), Eq(P(abs(X) <= 1), a))),
    ([P(abs(X) <= 1) <= 1], X, NONE),
    ([Or(Eq(X, 0), Eq(X, a))], X, BOUNDED),
    *(([Or(Eq(X, 0), other)], X, NONE) for other in (Eq(X, Y), Eq(Y, 0), X >= 1)),
    # Equal laws
    ([SameLaw(X, Y), mean(g(Y) ** 2)], g(X), 2),
    ([SameLaw((Z, Y), (W, X)), mean(Y**2)], X, 2),
    ([SameLaw((Z, Y), (W, X)), mean(Y**2)], W, NONE),
    ([SameLaw(X, Y), mean(g(Y, Z))], g(X, Z), NONE),
    ([SameLaw(X, Y), mean(g(Y, Z)), th.Fixed(Z)], g(X, Z), 1),
    ([ForAll(i, SameLaw(S[i], Z)), mean(g(Z))], g(S[j]), 1),
    ([ForAll(i, SameLaw(S[i], Z)), mean(g(Z))], g(S[J]), NONE),
    ([ForAll(i, SameLaw(g(i, X), g(i, Y))), mean(g(0, Y))], g(0, X), 1),
    ([SameLaw(S[i], Z), mean(g(Z))], Sum(g(S[i]), i), NONE),
    # Gaussian laws
    *(([normal], term, ALL) for term in (X, X**9 + X, Exp(X), Exp(a * X - 1), Exp(abs(X) / n))),
    ([normal], Exp(X * hit), ALL),
    ([Gaussian(S, 0, th.Identity(n))], Exp(v @ S + Sum(S[i], i)), ALL),
    ([ForAll(i, Gaussian(S[i], 0, 1))], Exp(Sum(v[i] * S[i], i)), ALL),
    ([Gaussian(X, hit, 1, given=Y)], X, ALL),
    *(([normal], Exp(t), NONE) for t in (X * X, X**2, X + Y, X * Y, 1 / X, X / Y, Exp(X), g(X))),
    ([normal], Exp(X / th.NormalCDF(X)), NONE),
    ([Gaussian(S[i], 0, 1)], Exp(Sum(S[i], i)), NONE),
    ([Gaussian(X, Y, 1, given=Y)], X, NONE),
    ([Gaussian(X, 0, Y, given=Y)], X, NONE),
    ([normal, Gaussian(Y, X, 1, given=X)], Exp(Y), NONE),
    # Under a named law only a plain comparison supposes a mean
    ([normal, mean(Y**2)], Y, 2),
    ([normal, th.Var(Y) <= a], Y, 2),
    ([normal, Sum(E(S[i]), i) <= a], S[j], 1),
    *(([normal, x], Y, NONE) for x in (Implies(a > 0, mean(Y)), Or(mean(Y), a > 0))),
    ([normal, E(Y, given=X) <= a], Y, NONE),
]


def check_order(known, term, order, *variables):
    def has_mean(term):
        return known.is_shown(exists(E(term), *variables))

    assert has_mean(Exp(term**2)) == (order == BOUNDED)
    if order is NONE:
        assert not has_mean(term ** Fraction(1, 100))
    elif order in (BOUNDED, ALL):
        assert has_mean(term**1000)
    else:
        assert has_mean(term**order) and not has_mean(term ** (order + Fraction(1, 100)))


@pytest.mark.parametrize(("facts", "term", "order"), ORDERS)
def test_the_highest_moment(facts, term, order):
    check_order(moments.Moments(statement(*facts), []), term, order)


@pytest.mark.parametrize(
    ("fact", "term", "order"),
    [
        (X**2 <= Y, X, 12),
        (And(X >= Y, X <= Z), X, 3),
        (And(X >= Z, X <= Y), X, 3),
        (And(X >= Z, X >= Y, X <= 0), X, 6),
        (And(Y >= 0, Y <= Z), Y, 6),
    ],
)
def test_a_step_bounds_a_term_by_others(fact, term, order):
    known = moments.Moments(statement(mean(Y**6), mean(Z**3)), [])
    known.read(fact)
    check_order(known, term, order)


@pytest.mark.parametrize(
    ("guard", "order"),
    [(th.In(f, F), BOUNDED), (th.In(f, G), NONE), (th.In(a, F), NONE), (f > 0, NONE)],
)
def test_a_bound_for_each_member_of_a_set(guard, order):
    known = moments.Moments(statement(ForAll(f, Implies(guard, abs(g(f, X)) <= 1))), [])
    check_order(known, g(f, X), order, f)


def test_what_is_known_of_one_value_is_not_known_of_a_variable_of_its_name():
    known = moments.Moments(statement(mean(g(u, X))), [])
    assert known.is_shown(exists(E(g(u, X)))) and not known.is_shown(exists(E(g(u, X)), u))


@pytest.mark.parametrize(
    ("average", "enough", "too_little"),
    [
        (th.Var(X), [X**2], [X ** Fraction(199, 100)]),
        (th.Cov(X, Y), [X**3, Y ** Fraction(3, 2)], [X**2, Y ** Fraction(3, 2)]),
        (th.Cov(X, Y), [X, Y, X * Y], [X, X * Y]),
        (th.Cov(X, Y), [X, Y, X * Y], [Y, X * Y]),
    ],
)
def test_variances_and_covariances(average, enough, too_little):
    for terms in (enough, too_little):
        known = moments.Moments(statement(*map(mean, terms)), [])
        assert known.is_shown(exists(average)) == (terms is enough)


def test_the_averages_in_a_formula():
    formula = Sum(E(S[i] * u), i) + th.Cov(X, Y, given=Z) + P(X > 0) + P(X > 0, given=Y) > 0
    found = list(moments.averages_in(formula, [u, f]))
    assert found == [exists(E(S[i] * u), u, i), exists(th.Cov(X, Y))]
    assert moments.expectation_of(g(u, a, X, i), [a]) == exists(E(g(u, a, X, i)), i, u)


def test_the_conclusion_supposes_a_mean_unless_a_law_is_named():
    named = definition("named", E(Y), "", None, (), ())
    used = [exists(E(Y))]
    for facts, conclusion, supposed in [
        ([], mean(Y), []),
        ([], named.symbol > 0, []),
        ([], a > 0, used),
        ([normal], mean(Y), used),
    ]:
        stated = statement(*facts, conclusion=conclusion, definitions=(named,))
        assert moments.supposed_beyond(stated, [named], used) == supposed


@pytest.mark.parametrize(
    ("used", "supposed"),
    [
        ([E(X), E(X**2), E(X**4), E(X**3)], [E(X**4)]),
        ([E(X * Y), E(Y**2), E(X), th.Var(X)], [E(Y**2), th.Var(X)]),
        ([E(S), E(Norm2(S))], [E(Norm2(S))]),
        ([th.Var(X), E(X**3)], [E(X**3)]),
        ([E(X), E(X ** Fraction(3, 2))], [E(X ** Fraction(3, 2))]),
        ([E(X ** Fraction(1, 2)), E(X), E(X**a)], [E(X), E(X**a)]),
    ],
)
def test_no_more_is_supposed_than_is_needed(used, supposed):
    found = moments.supposed_beyond(statement(), [], map(exists, used))
    assert set(found) == set(map(exists, supposed))


def test_a_step_that_rests_on_a_mean_does_not_show_it():
    used, bound = [exists(E(X))], abs(X) <= 1
    assert moments.supposed_beyond(statement(), [], used, [(bound, [exists(E(J))])]) == []
    assert moments.supposed_beyond(statement(), [], used, [(bound, used)]) == used


def test_what_is_supposed_is_written_without_the_proofs_notation():
    own = definition("own", g(X), "", None, (), ())
    let = definition("let", own.symbol**2, "", None, (), ())
    used = [exists(E(let.symbol)), exists(E(g(X)))]
    stated = statement(definitions=(own,))
    assert moments.supposed_beyond(stated, [own, let], used) == [exists(E(own.symbol**2))]


@pytest.mark.parametrize(
    ("facts", "term", "order"),
    [
        *((KNOWN, X ** -Fraction(1, k), NONE) for k in (2, 1000)),
        (KNOWN, a + (Z**0 + W), NONE),
        *(([], th.Cov(*sides, given=Y), NONE) for sides in [(X, J), (J, X)]),
        ([], th.Cov(X, Y, given=J), BOUNDED),
        ([Eq(X, hit, Y)], X, BOUNDED),
        ([Eq(hit, X, Y)], X, BOUNDED),
    ],
)
def test_small_powers_and_operators_of_three_arguments(facts, term, order):
    check_order(moments.Moments(statement(*facts), []), term, order)


@pytest.mark.parametrize(
    ("facts", "term"),
    [
        ([], i * X),
        ([], 1 / (1 + i * X)),
        ([], E(Y, given=i * X)),
        ([mean(Y**12)], Y / (i * X)),
        ([ForAll(i, Or(Eq(S[i], 0), Eq(S[i], i * X)))], S[i]),
        ([ForAll(i, And(S[i] >= 0, S[i] <= i * X))], S[i]),
        ([mean(S[i] + i * X, i)], S[i]),
        ([SameLaw(Y, Z), mean(g(Z, i * X), i)], g(Y, i * X)),
    ],
)
def test_what_is_fixed_at_one_index_is_not_so_at_its_bound_namesake(facts, term):
    known = moments.Moments(statement(th.Fixed(i * X), *facts), [])
    check_order(known, term, NONE, i)
    for word in (Sum, th.Sup):
        check_order(known, word(term, i), NONE)


def test_what_is_fixed_at_one_index_is_bounded_there():
    check_order(moments.Moments(statement(th.Fixed(i * X)), []), Sum(i * X * j, j), BOUNDED)


@pytest.mark.parametrize(
    "fact",
    [
        *(Or(), And(), Or(And(), X > 0), Or(X > 0, Or()), Or(Eq(X, 0), Eq(Y, 0))),
        *(th.Not(Eq(X, 0)), Implies(Eq(X, 0), Eq(X, 1)), th.Iff(Eq(X, 0), Eq(X, 1))),
    ],
)
def test_only_a_list_of_the_values_of_one_term_bounds_it(fact):
    for term in (X, Y):
        check_order(moments.Moments(statement(fact), []), term, NONE)


def test_only_a_multiple_of_a_gaussian_has_an_exponential_with_every_moment():
    known = moments.Moments(statement(normal, Gaussian(Z, 0, 1), mean(Y**12)), [])
    for value, order in [(X, ALL), (Z, ALL), (Y, NONE), (X**2, NONE)]:
        check_order(known, Exp(a * value), order)


@pytest.mark.parametrize(("values", "order"), [((a, 2), 1), ((a, Y), NONE), ((Y, a), NONE)])
def test_no_variable_over_all_numbers_takes_a_random_value(values, order):
    t = th.Variable("t")
    known = moments.Moments(statement(mean(g(u, t, X), u, t)), [])
    check_order(known, g(*values, X), order)
