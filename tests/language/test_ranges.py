"""What the declarations alone say about sizes and positions."""

from fractions import Fraction

import pytest

import theorems as th
from theorems import Array, Cases, Indicator, Sum
from theorems.language import ranges
from theorems.language.terms import as_term, tidy

n, p, a = th.Size("n"), th.Size("p"), th.Real("a")
i, k, hit = th.Index("i", n), th.Index("k", p), Indicator(a > 0)
order, pick = th.Vector("order", p, below=n), th.Function("pick", below=n)


@pytest.mark.parametrize(
    ("term", "least", "greatest"),
    [
        (0, {}, {}),
        (-3, {None: -3}, {None: -3}),
        (n, {n: 1}, {n: 1}),
        (i, {}, {n: 1, None: -1}),
        (th.Index("m", 2 * n + 5), {}, {n: 2, None: 4}),
        (hit, {}, {None: 1}),
        (order[k], {}, {n: 1, None: -1}),
        (pick(a), {}, {n: 1, None: -1}),
        (Sum(hit, k), {}, {p: 1}),
        (i + 3, {None: 3}, {n: 1, None: 2}),
        (i + k, {}, {n: 1, p: 1, None: -2}),
        (i - k, {p: -1, None: 1}, {n: 1, None: -1}),
        (n - i, {None: 1}, {n: 1}),
        (7 - (hit + 2), {None: 4}, {None: 5}),
        (3 * (i + 2), {None: 6}, {n: 3, None: 3}),
        (1 * i, {}, {n: 1, None: -1}),
        (0 * i, {}, {}),
    ],
)
def test_the_ends_of_a_whole_number(term, least, greatest):
    assert ranges.span(as_term(term)) == (least, greatest)


@pytest.mark.parametrize(
    "term",
    [
        *(a, Fraction(1, 2), Fraction(3, 2) * i, -1 * i, -2 * i, -i, i * k, n * n, n / 1),
        *(i + a, a + i, Sum(i, k), Sum(2 * hit, k), Sum(hit - 1, k), Sum(hit + 1, k), Sum(a, k)),
    ],
)
def test_no_ends_are_known(term):
    assert ranges.span(as_term(term)) is None


@pytest.mark.parametrize(
    ("term", "size", "count"),
    [
        *((term, True, True) for term in (1, 2, n, 2 * n - 1, n + p - 1, n + 1 - n)),
        *((term, False, True) for term in (0, n - 1, n + p - 2, i, i + 1, n - i, n - 1 - i, hit)),
        *((term, False, False) for term in (-1, n - 2, 9 - n, 3 * n - p, i - 1, n - 2 - i, a)),
    ],
)
def test_sizes_and_counts(term, size, count):
    assert (as_term(term).is_size, ranges.is_count(as_term(term))) == (size, count)


@pytest.mark.parametrize(
    ("term", "enough"),
    [
        (i + 1, n + 1),
        (n, n + 1),
        (n - 1 - i, n),
        (2 * i + 1, 2 * n),
        (i + k, n + p - 1),
        (Sum(hit, i), n + 1),
        (order[k], n),
        (pick(k), n),
        (Array(i + 1, k)[k], n + 1),
        (Cases((0, a > 0), (i, a > 1), (0, a > 2), otherwise=0), n),
        (Cases((0, a > 0), otherwise=i), n),
        (Cases((i, a > 0), otherwise=0), n),
    ],
)
def test_a_position_is_below_this_size_and_no_smaller_one(term, enough):
    assert term.is_index(enough) and term.is_index(enough + 1)
    assert not term.is_index(enough - 1)


@pytest.mark.parametrize(
    ("size", "spelling"),
    [
        (1 + n, n + 1),
        (p + n, n + p),
        (n + 1 - 1, n),
        (n + n + 2 + p, 2 * n + p + 2),
        (n + 3 - n, 3),
        (n - n, 0),
        (p - n, -1 * n + p),
        (i + 1, i + 1),
    ],
)
def test_a_size_has_one_spelling(size, spelling):
    assert tidy(size) == as_term(spelling)


@pytest.mark.parametrize("part", [i, hit, order[k], pick(a), Sum(hit, k)])
def test_what_varies_is_no_size_and_a_count_only_if_its_least_value_is(part):
    assert ranges.affine(part) is None and not (part + 1).is_size
    assert ranges.is_count(part) and not ranges.is_count(part - 1)
    assert not (part - 1).is_index(n + p)
