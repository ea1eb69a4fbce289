"""What the kernel reads off a normal form, and how it puts values into one."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

import theorems as th
from theorems import Array, E, Indicator, Sum, Sup
from theorems.kernel import algebra, normal
from theorems.kernel.normal import ONE, ZERO, Head, call, number
from theorems.kernel.translate import Translator
from theorems.kernel.written import Writer
from theorems.language.substitution import substitute

n, p, F = th.Size("n"), th.Size("p"), th.Set("F")
i, j, k = th.Index("i", n), th.Index("j", n), th.Index("k", p)
u, f, x = th.Variable("u"), th.Variable("f", over=F), th.Variable("x", n)
a, b, X, Y, Z = th.Real("a", fixed=True), th.Real("b", fixed=True), *map(th.Real, "XYZ")
J, S, v = th.Real("J", below=n), th.Vector("S", n), th.Vector("v", n, fixed=True)
A, B = th.Matrix("A", n, n, fixed=True), th.Matrix("B", n, p, fixed=True)
g, h = th.Function("g", fixed=True), th.Function("h", n)
mean = E(Y, given=X)


def text(node):
    return " ".join(str(node).split())


@pytest.mark.parametrize(
    ("variable", "fit", "misfits"),
    [
        (u, [a, X, Sum(S[i], i), g(S)], [S, mean.args[1].func(X, Y)]),
        (i, [j, J, 0 * a, n - 1 - j, Array(j, k)[k]], [k, n, j + 1, j - 1, j / 2, a, S]),
        (x, [S, A @ v, 2 * v], [a, A, B[i], Sum(v[i], i), Sup(v[i], i), abs(a), a + b]),
        (th.Variable("M", n, p), [B, A @ B], [B.T, A, v]),
    ],
)
def test_what_a_variable_may_take(variable, fit, misfits):
    by = Translator()
    head = by.head(variable, {})
    assert [t for t in fit + misfits if algebra.may_take(head, by.whole(t, {}))] == fit


@pytest.mark.parametrize(
    ("term", "allowed"),
    [
        (u * E(Y), True),
        (E(g(u, Y)), False),
        (Sum(E(g(u, S[i])), i), False),
        (Sum(g(u, S[i]), i), True),
        (Indicator(th.Independent(u * Y, Z)), False),
        (Indicator(th.Independent(u * Y, X)), False),
        (E(g(u, Y), given=(X, Z)), True),
        (E(g(u, Y), given=Z), False),
        (E(g(u, Y), given=(X, u * Z)), False),
    ],
)
def test_a_random_value_enters_a_mean_only_as_a_function_of_its_condition(term, allowed):
    by = Translator()
    form, values = by.whole(term, {}), {by.head(u, {}): by.whole(X, {})}
    if allowed:
        assert algebra.put(form, values) == by.whole(substitute(term, {u: X}), {})
    else:
        with pytest.raises(algebra.NotAValue):
            algebra.put(form, values)


@pytest.mark.parametrize(
    ("group", "functions", "others"),
    [
        ([X], [a, g(X, E(Y)), mean, Sum(v[i] * X, i)], [Y, g(X, Y), E(X, given=Y), h(X)[i]]),
        ([X + Y], [X + Y, g(X + Y)], [X, g(X - Y)]),
        ([Y, S], [S[i], Sum(S[i] * Y, i), g(S)], [S[J], X]),
        ([S, J], [S[J], v[J]], [g(X)]),
        ([S[i]], [g(S[i])], [S[j], Sum(S[i], i), g(S)]),
        ([Array(S[0], i)], [], [S[j]]),
        ([Array(th.Vector("T", n + 1)[i], i)], [], [th.Vector("T", n + 1)[n]]),
        ([Array(th.Matrix("M", n, n)[i, i], i, j)], [], [th.Matrix("M", n, n)[i, j]]),
        ([Array(Sum(S[i], i), j), Sup(S[i], i)], [], [S[j]]),
    ],
)
def test_what_is_a_function_of_a_group(group, functions, others):
    by = Translator()
    known = algebra.build("together", *(by.whole(member, {}) for member in group))
    found = [t for t in functions + others if normal.depends_only_on(by.whole(t, {}), known)]
    assert found == functions


def test_the_atoms_inside_a_form():
    def inside(term, **options):
        atoms = normal.subatoms(Translator().whole(term, {}), **options)
        return sorted(text(Writer().atom(atom)) for atom in atoms)

    assert inside(Sup(g(i, a), i)) == ["a", "max_i g(i, a)"]
    assert inside(abs(E(X))) == ["E[X]", "X", "|E[X]|"]
    assert inside(abs(E(X)), unsealed=True) == ["E[X]", "|E[X]|"]


def test_a_linear_form_is_a_count_exactly_if_all_its_values_are():
    by, hit = Translator(), Indicator(S[j] >= 0)
    size, *parts = (by.whole(term, {}) for term in (n, i, Indicator(X >= 0), Sum(hit, j)))
    corners = [(N, *c, 1) for N in (1, 99) for c in itertools.product((0, N - 1), (0, 1), (0, N))]
    for weights in itertools.product((-1, 0, 1, 2), *[(-1, 0, 1)] * 3, range(-2, 3)):
        form = normal.add(map(normal.Poly.scaled, (size, *parts, ONE), weights))
        values = np.array(corners) @ weights
        assert normal.is_count(form) == all(values >= 0), weights
        assert normal.in_range(form, size) == all(
            (values >= 0) & (values < np.array(corners)[:, 0])
        )


@pytest.mark.parametrize(
    ("term", "whole", "count"),
    [
        (th.Function("pick", below=n)(X), True, True),
        (2 * n - 2 * i - 2, True, True),
        (2 * n - 2 * i - 3, True, False),
        (n - Sum(Indicator(A[i, j] >= 0), i, j), True, False),
        (n - Sum(i, i), True, False),
        (n - Sum(th.Vector("order", n, below=n)[i], i), True, False),
        (n - i * j, True, False),
        (1 - th.Rank(B), True, False),
        (Indicator(th.In(X, F)), True, True),
        *((term, False, False) for term in (a, i / 2, abs(i - j), 1 / n, Sum(v[i], i), E(J))),
        *((term, False, False) for term in (Sup(Indicator(v[i] >= 0) / 2, i), th.Sqrt(n), th.pi)),
        (Sup(g(f), f), False, False),
    ],
)
def test_whole_numbers(term, whole, count):
    form = Translator().whole(term, {})
    assert (normal.is_whole(form), normal.is_count(form)) == (whole, count)


def test_polynomials():
    s, t = call(Head("s")), call(Head("t"))
    form = s * s * t.scaled(Fraction(2, 3)) - t.scaled(5) + number(7)
    assert (form.degree, form.leading, form.constant, form.atom) == (3, -5, None, None)
    assert (ZERO.degree, ZERO.constant, ZERO.height, ONE.constant, ONE.atom) == (0, 0, 0, 1, None)
    assert [x.atom for x in (s, s.scaled(2), s.scaled(-1), s * s, s + t)] == [
        s.atoms[0],
        *[None] * 4,
    ]
    assert form - form == ZERO == form + -form and form + form == form.scaled(2)
    assert (s + t) * (s + t) == s * s + (s * t).scaled(2) + t * t
    for divisor in (-2, -1, 1, 2, Fraction(2, 3)):
        assert form.over(divisor).scaled(divisor) == form


def test_renaming_two_variables_alike_adds_their_terms():
    s, t = Head("s"), Head("t")
    form = call(s).scaled(3) + call(t).scaled(5)
    assert algebra.put(form, {s: t}) == call(t).scaled(8)


def test_only_a_variable_over_all_numbers_varies():
    by = Translator(fixed=[X], varying=[u, i])
    heads = [by.head(symbol, {}) for symbol in (u, i, a, X, Y)]
    assert [head.varies for head in heads] == [True, False, False, False, False]
    assert [head.fresh().varies for head in heads[1:3]] == [False, True]
    assert [head.fixed for head in heads] == [True, True, True, True, False]
    assert not Head("c").varies and not Head("c").is_size and Head("c").fixed


def test_the_shortcut_for_one_atom_agrees_with_the_general_way():
    atom = Translator().whole(Sup(g(X, i), i), {}).atom
    short, general = normal.of(atom), normal.Poly({(atom,): 1})
    for trait in ("terms", "key", "atoms", "free", "degree", "height", "random"):
        assert getattr(short, trait) == getattr(general, trait), trait


def test_only_an_array_has_entries():
    for term in (a, a + b, Sum(v[i], i), abs(a)):
        with pytest.raises(algebra.NotAValue):
            algebra.entry(Translator().whole(term, {}), [ZERO])


def test_a_value_from_under_a_binder_is_no_value():
    by = Translator()
    (body,) = by.whole(Sup(v[i], i), {}).atom.args
    assert not algebra.may_take(by.head(u, {}), body)


@pytest.mark.parametrize("chosen", [Indicator(th.Eq(j, J)), th.P(th.Eq(j, J))])
@pytest.mark.parametrize("names", list(itertools.permutations((i, j))))
def test_a_sum_that_collapses_over_one_index_stays_over_the_other(chosen, names):
    by = Translator()
    heads = [by.head(index, {}).fresh() for index in names]
    body = by.whole(chosen * A[i, j], dict(zip(names, heads, strict=True)))
    assert algebra.total(heads, body) == by.whole(Sum(chosen * A[i, j], i, j), {})


#: One atom of each kind that has X in it.
ATOMS = [
    *(abs(X), 1 / X, X**a, th.Exp(X), th.Log(X), th.Sqrt(X), th.NormalCDF(X), g(X)),
    *(Sum(g(X, i), i), th.Product(g(X, i), i), Sup(g(X, i), i), Sup(g(X, f), f), th.Rank(X * A)),
    *(th.Inverse(X * A)[0, 0], Array(g(X, i), i), E(X * Y, given=g(X))),
]
EVENTS = [th.Eq(X, 0), X >= 0, th.In(X, F), th.Exists(f, f >= X), th.Exists(u, g(u) >= X)]


@pytest.mark.parametrize("term", [*ATOMS, *map(Indicator, EVENTS)])
def test_only_a_tuple_gives_away_its_arguments(term):
    by = Translator()
    form = by.whole(term, {})
    assert normal.members_of(form) == (form,)
    assert not normal.depends_only_on(by.whole(X, {}), form)


@pytest.mark.parametrize("event", EVENTS)
def test_an_indicator_is_0_or_1(event):
    by = Translator()
    form = by.whole(Indicator(event), {})
    assert normal.in_range(form, number(2)) and not normal.in_range(form, ONE)
    assert not normal.is_count(-form) and not normal.is_count(form - ONE)
    assert not normal.is_whole(by.whole(Sup(Indicator(event), f), {}))


@pytest.mark.parametrize("term", ATOMS)
def test_an_atom_is_written_back_as_itself(term):
    by = Translator()
    form = by.whole(term, {})
    assert by.whole(Writer().atom(form.atom), {}) == form


@pytest.mark.parametrize("term", [*ATOMS, E(u * Y + X, given=Z), th.Product(u, i), 1 / u])
def test_putting_values_in_gives_the_form_of_the_term_with_those_values(term):
    term = substitute(term, {X: u})
    for value in (a + b, 2 * a, a - a + 1):
        by = Translator()
        form = algebra.put(by.whole(term, {}), {by.head(u, {}): by.whole(value, {})})
        assert form == by.whole(substitute(term, {u: value}), {})


@pytest.mark.parametrize("values", [(X, Z), (Z, X)])
def test_each_random_value_must_be_a_function_of_the_condition(values):
    by, t = Translator(), th.Variable("t")
    given = {by.head(key, {}): by.whole(x, {}) for key, x in zip((u, t), values, strict=True)}
    with pytest.raises(algebra.NotAValue):
        algebra.put(by.whole(E(g(u, t, Y), given=X), {}), given)


def test_a_sum_of_a_constant_counts_every_index():
    by = Translator()
    heads = [by.head(index, {}).fresh() for index in (i, k)]
    assert algebra.total(heads, by.whole(a, {})) == by.whole(n * p * a, {})


def test_a_sum_does_not_collapse_to_a_position_that_depends_on_its_index():
    by, order = Translator(), th.Vector("order", n, below=n, fixed=True)
    assert {head.source for head in by.whole(Sum(Indicator(th.Eq(i, order[i])), i), {}).free} == {
        order
    }
