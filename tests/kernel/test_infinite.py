"""The kernel's arithmetic of ±∞, against that of floats, on every combination of a few values."""

import itertools
import math
import operator

import pytest

import theorems as th
from theorems import Cases, Eq, oo
from theorems.kernel import infinite
from theorems.kernel.logic import FALSE, TRUE
from theorems.kernel.translate import Translator
from theorems.language.terms import Number

INF = math.inf
VALUES = (-INF, -2, 0, 3, INF)
bit = th.Index("bit", 2)


def extended(value):
    """A term that has this value, and for all that its form shows may be infinite."""
    if math.isinf(value):
        return oo if value > 0 else -oo
    return Cases((oo, th.Or()), otherwise=value)


def holds(formula):
    return {TRUE: True, FALSE: False}[Translator().proposition(formula, {})]


def value_of(term):
    parts = infinite.extended(term)
    plus, minus = holds(parts.plus), holds(parts.minus)
    assert not (plus and minus)
    return INF if plus else -INF if minus else Translator().whole(parts.value, {}).constant


def has_a_value(term):
    return (condition := infinite.domain(term)) is None or holds(condition)


def summed(left, right):
    return th.Sum(Cases((left, Eq(bit, 0)), otherwise=right), bit)


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        (operator.add, operator.add),
        (operator.sub, operator.sub),
        (summed, operator.add),
        (th.Max, max),
        (th.Min, min),
    ],
)
def test_operations(word, meaning):
    for left, right in itertools.product((-INF, -2, 3, INF), (-INF, 1, INF)):
        term, value = word(extended(left), extended(right)), meaning(left, right)
        assert has_a_value(term) != math.isnan(value), (left, right)
        assert value_of(term) == (INF if math.isnan(value) else value), (left, right)


@pytest.mark.parametrize("factor", [-2, -1, 0, 1, 3])
def test_multiples(factor):
    for value in VALUES:
        for term in (factor * extended(value), extended(value) * factor):
            assert has_a_value(term) != math.isnan(factor * value)
            assert value_of(term) == (factor and factor * value)


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        (Eq, operator.eq),
        (th.Ne, operator.ne),
        *((order, order) for order in (operator.le, operator.lt, operator.ge, operator.gt)),
    ],
)
def test_comparisons(word, meaning):
    for left, right in itertools.product((-INF, -2, 3, INF), repeat=2):
        formula = word(extended(left), extended(right))
        assert holds(formula) == meaning(left, right), formula
        assert Translator().entry(formula, (), {}).constant == meaning(left, right), formula


def test_a_chain_holds_link_by_link():
    for values in itertools.product((3, INF), repeat=3):
        assert holds(Eq(*map(extended, values))) == (len(set(values)) == 1)


def test_only_a_finite_value_may_enter_another_operator():
    assert [has_a_value(abs(extended(v)).args[0]) for v in VALUES] == list(
        map(math.isfinite, VALUES)
    )
    shifted = (Translator().whole(abs(extended(value) + 5), {}).constant for value in VALUES)
    assert list(shifted) == [0, 3, 5, 8, 0]
    real = Number(1)
    for term in (oo + real, real - oo, real * real, th.Sum(real, bit), th.Max(oo, -oo)):
        assert infinite.domain(term) is None


big, other = th.Real("big", extended=True), th.Real("other", extended=True)
u, g = th.Variable("u"), th.Function("g", fixed=True)


@pytest.mark.parametrize(
    ("facts", "true", "false"),
    [
        ([Eq(big, oo)], big > -oo, Eq(big, -oo)),
        ([Eq(big, -oo)], big < 0, big > 0),
        ([Eq(big, oo, other)], Eq(other, oo), Eq(other, -oo)),
        ([big >= oo], Eq(big, oo), big < oo),
        ([big > 0, big < 2], big + 1 > big, big > 1),
        ([], Eq(th.Inf(g(u), u), -th.Sup(-g(u), u)), Eq(th.Inf(g(u), u), th.Sup(g(u), u))),
        ([], th.Sup(g(u), u) > -oo, th.Inf(g(u), u) > -oo),
    ],
)
def test_symbols_and_suprema(facts, true, false, problem, left_open):
    assert problem(true, *facts) is None
    assert left_open(false, *facts)


@pytest.mark.parametrize("end", [oo, -oo])
def test_zero_is_not_infinite_nor_is_a_number_a_test_for_infinity(end, left_open):
    assert not holds(Eq(extended(0), end)) and not holds(Eq(end, extended(0)))
    assert left_open(Eq(big, end), Eq(2 * big, 6), Eq(big, 3))
    assert not infinite.is_test(Eq(big, 3)) and infinite.is_test(Eq(big, end))


def test_that_no_real_number_is_infinite_says_nothing_of_an_extended_one(left_open):
    assert left_open(th.Not(Eq(big, oo)), th.ForAll(u, th.Not(Eq(u, oo))))
