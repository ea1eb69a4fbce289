"""Declarations, substitution, and what the kernel reads off a term without any proof."""

import pickle
from fractions import Fraction

import pytest

import theorems as th
from theorems import Array, Eq, Fixed, ForAll
from theorems.kernel.schemas import is_nonnegative, is_positive
from theorems.language import operators as ops
from theorems.language import terms
from theorems.language.statements import as_definition
from theorems.language.substitution import Lambda, substitute
from theorems.language.symbols import free_symbols
from theorems.language.terms import Symbol, as_term
from theorems.support.errors import StatementError

n, p = th.Size("n"), th.Size("p")
i, j, k, u = th.Index("i", n), th.Index("j", n), th.Index("k", p), th.Variable("u")
a, X, v, A = th.Real("a", fixed=True), th.Real("X"), th.Vector("v", n), th.Matrix("A", n, p)
g = th.Function("g")


def test_declarations_take_keywords():
    assert (th.Size(name="n"), th.Index(name="i", size=n)) == (n, i)
    assert (th.Set(name="F"), th.Matrix(name="A", rows=n, columns=p)) == (th.Set("F"), A)


@pytest.mark.parametrize(
    ("value", "message"), [(0.5, "no floats"), ("a", "Expected a quantity"), (True, "Expected a")]
)
def test_what_is_no_term(value, message):
    with pytest.raises(StatementError, match=message):
        as_term(value)


@pytest.mark.parametrize(
    ("term", "sign"),
    [
        (Fraction(1, 2), "positive"),
        (n / 2 + th.Exp(a), "positive"),
        (th.Sum(th.Sqrt(n), i), "positive"),
        (0, "non-negative"),
        (a**2, "non-negative"),
        (abs(a) / 2 + th.Var(X), "non-negative"),
        (th.Max(a, 0), "non-negative"),
        (th.Min(a, 0), "unknown"),
        (Fraction(-1, 2), "unknown"),
        (n - 1, "unknown"),
        (a**3, "unknown"),
        (a**26, "unknown"),
        (a**-2, "unknown"),
    ],
)
def test_evident_signs(term, sign):
    assert is_positive(as_term(term)) == (sign == "positive")
    assert is_nonnegative(as_term(term)) == (sign != "unknown")


@pytest.mark.parametrize(
    ("term", "size", "expected"),
    [
        (Array(k, i), p, True),
        (Array(k, i), n, False),
        (0, n, True),
        (1, n, False),
        (2, 3, True),
        (3, 3, False),
        (-1, 3, False),
        (Fraction(1, 2), 3, False),
        (th.Cases((i, a > 0), otherwise=j), n, True),
        (th.Cases((i, a > 0), otherwise=k), n, False),
        (th.Cases((k, a > 0), otherwise=i), n, False),
        (th.Cases((i, a > 0), (a, a < 0), otherwise=j), n, False),
        (th.Indicator(a > 0), 2, True),
        (th.Indicator(a > 0), 1, False),
        (th.Indicator(a > 0), n, False),
    ],
)
def test_indices(term, size, expected):
    assert as_term(term).is_index(as_term(size)) == expected


def test_what_counts_as_a_definition():
    assert as_definition(ForAll(u, Eq(g(u), u + a))) == (g, Lambda((u,), u + a))
    assert as_definition(ForAll(i, Eq(v[i], a))) == (v, Array(a, i))
    for other in [Eq(n, a), Eq(a, a * a), ForAll(u, Eq(g(u, u), a)), ForAll(u, Eq(a, u))]:
        assert as_definition(other) is None


def test_an_entry_of_a_written_out_matrix_is_written_out():
    assert substitute(A[j, 0], {A: Array(g(i, k), i, k)}) == g(j, 0)


def test_no_formula_replaces_a_whole_function():
    with pytest.raises(StatementError, match="used as a whole"):
        substitute(Fixed(g, X), {g: Lambda((u,), u + a)})


def test_a_symbol_keeps_its_own_description():
    for words in ("nodes", "coefficients"):
        term = th.Norm2(th.Vector("w", th.Size("m", about=words)))
        assert {symbol.about for symbol in free_symbols(term)} == {"", words}


DECLARED = [
    (lambda: th.Real("x"), {}),
    (lambda: th.Real("y"), {"name": "y"}),
    (lambda: th.Real("x", extended=True), {"extended": True}),
    (lambda: th.Real("x", computed="a run"), {"computed": "a run"}),
    (lambda: th.Real("x", below=1 + n), {"below": n + 1}),
    (lambda: th.Vector("x", 1 + n), {"shape": (n + 1,)}),
    (lambda: th.Function("x", n, p), {"role": "function", "shape": (n, p)}),
    (lambda: th.Size("x"), {"role": "size", "fixed": True}),
    (lambda: th.Set("x"), {"role": "set", "fixed": True}),
    (lambda: th.Index("x", n), {"fixed": True, "below": n}),
    (lambda: th.Variable("x"), {"fixed": True}),
    (
        lambda: th.Variable("x", n, over=th.Set("F")),
        {"fixed": True, "shape": (n,), "over": th.Set("F")},
    ),
]


@pytest.mark.parametrize(("declare", "declaration"), DECLARED)
def test_a_symbol_is_its_declaration(declare, declaration):
    symbol = declare()
    assert symbol == Symbol(**{"name": "x"} | declaration)
    assert [other for other, _ in DECLARED if other() == symbol] == [declare]
    described = symbol.changed(latex="ξ", about="Words.")
    copy = pickle.loads(pickle.dumps(described))
    assert (copy, copy.latex, copy.about) == (symbol, "ξ", "Words.")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: th.Vector("x", n, extended=True), "can be extended"),
        (lambda: th.Real("x", below=n, extended=True), "can be extended"),
        (lambda: th.Real("x", computed=True), "takes a text"),
        (lambda: th.Real("x.0"), "identifier"),
        (lambda: th.Real(1), "identifier"),
        (lambda: th.Index("i", n - 1), "not a Size"),
        (lambda: th.Matrix("M", n, a), "not a Size"),
        (lambda: th.Variable("f", over=n), "takes a Set"),
        (lambda: th.Variable("f", over=a), "takes a Set"),
        (lambda: th.Variable("f", over=g), "takes a Set"),
        (lambda: th.And(a), r"got a\.$"),
        (lambda: a**1e9, "no floats"),
        (lambda: a**-1e10, "no floats"),
        (lambda: a ** (1 / 10_001), "no floats"),
        (lambda: a.func, "cannot take 'a' apart"),
    ],
)
def test_a_bad_declaration_or_argument(build, message):
    with pytest.raises(StatementError, match=message):
        build()


def test_nodes_are_equal_only_if_they_are_written_alike():
    # In CPython, −1 and −2 have one hash.
    nodes = [a, X, a + X, X + a, a - X, a > X, a >= X, a + -1, a + -2, *map(as_term, (-1, -2))]
    copies = pickle.loads(pickle.dumps(nodes))
    for place, node in enumerate(nodes):
        assert [k for k, copy in enumerate(copies) if copy == node] == [place]
    assert as_term(1) != 1 and a != "a"


@pytest.mark.parametrize(
    ("build", "op", "args"),
    [
        (lambda: 2 / a, ops.DIV, (2, a)),
        (lambda: 2 - a, ops.SUB, (2, a)),
        (lambda: a**0.25, ops.POW, (a, Fraction(1, 4))),
        (lambda: a**1.5, ops.POW, (a, Fraction(3, 2))),
        (lambda: a**1e-4, ops.POW, (a, Fraction(1, 10_000))),
        (lambda: a**999_999_999.0, ops.POW, (a, 999_999_999)),
        (lambda: th.Mean(v[i], i), ops.MUL, (1 / n, th.Sum(v[i], i))),
        (lambda: th.Sum(A[i, k], i, k), ops.SUM, (i, th.Sum(A[i, k], k))),
        (lambda: th.Min(a, X, 1), ops.MIN, (th.Min(a, X), 1)),
        (lambda: (a > 0) | (X > 0), ops.OR, (a > 0, X > 0)),
        (lambda: th.And(), ops.AND, ()),
        (lambda: th.And(a > 0), ops.GT, (a, 0)),
        (lambda: th.SameLaw((a, X), [X, a]).args[1], ops.TOGETHER, (X, a)),
        (
            lambda: th.E(a, given=[th.E(a, given=(X, v)).args[1], a]).args[1],
            ops.TOGETHER,
            (X, v, a),
        ),
    ],
)
def test_what_a_word_builds(build, op, args):
    assert build().unpacked == (op, *(x if isinstance(x, terms.Node) else as_term(x) for x in args))


def test_the_limits_on_a_formula():
    deep = a
    for _ in range(399):
        deep = -deep
    assert str(deep).count("−") == 399
    wide = g(*[g(*[a] * 98)] * 199, *[a] * 98)
    for too_large in (lambda: -deep, lambda: -wide):
        with pytest.raises(StatementError, match="20,000 parts, nested 400 deep"):
            too_large()


def test_the_kernel_takes_the_deepest_formula(problem):
    deep = a
    for _ in range(390):
        deep = -deep
    assert problem(deep < a + 1) is None


@pytest.mark.parametrize("power", [1 / 3 - 1e-9, 1 / 3 + 1e-9])
def test_a_power_near_a_short_fraction_is_not_rounded_to_it(power):
    with pytest.raises(StatementError, match="no floats"):
        a**power


@pytest.mark.parametrize(
    ("word", "arguments"),
    [(th.E, (X, X)), (th.Var, (X, X)), (th.Cov, (X, X, X)), (th.P, (X > 0, X))],
)
def test_a_condition_must_be_named(word, arguments):
    with pytest.raises(TypeError):
        word(*arguments)
