"""Declarations, substitution, and what the kernel reads off a term without any proof."""

from fractions import Fraction

import pytest

import theorems as th
from theorems import Array, Eq, Fixed, ForAll
from theorems.kernel.schemas import is_nonnegative, is_positive
from theorems.language.statements import as_definition
from theorems.language.substitution import Lambda, substitute
from theorems.language.symbols import free_symbols
from theorems.language.terms import as_term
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
