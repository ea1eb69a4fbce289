import gc
import weakref
from fractions import Fraction

import numpy as np
import pytest

import theorems as th
from theorems import E, Eq, ForAll
from theorems.evidence.axes import TOP
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.readings import comparisons, holds
from theorems.support.errors import WorldError

n = th.Size("n")
i, j = th.Index("i", n), th.Index("j", n)
X, Y, Z = th.Real("X"), th.Real("Y"), th.Real("Z")
v, A, c = th.Vector("v", n), th.Matrix("A", n, n), th.Real("c", fixed=True)
VALUES = {
    "n": 2,
    "X": [0, 0, 1, 1],
    "Y": [0, 1, 0, 1],
    "Z": [0, 1, 1, 0],
    "A": [[1, 2], [3, 4]],
    "v": [1, -2],
    "c": 3,
}


def evaluator(in_fractions=False, **changes):
    return Evaluator(
        th.World([1 / 4] * 4, **VALUES | changes), [], rounded="itself" if in_fractions else "ball"
    )


@pytest.mark.parametrize("in_fractions", [False, True])
@pytest.mark.parametrize(
    ("term", "value"),
    [
        (th.Var(X + Y), Fraction(1, 2)),
        (th.Cov(X, X * Y), Fraction(1, 8)),
        (th.P(X + Y >= 1), Fraction(3, 4)),
        (v @ A @ v, 7),
        ((A.T @ v)[0], -5),
        (th.Trace(A @ A.T) - th.Norm2(A), 0),
        (th.Sum(A[i, j] * v[j], i, j), -8),
        ((th.Array(A[j, i], i, j) @ v)[0], -5),
        (th.Sup(th.Inf(A[i, j], j), i), 3),
        (th.Product(v[i], i), -2),
        (E(th.Cases((1 / X, X > 0), otherwise=c)), 2),
        (c**-2, Fraction(1, 9)),
    ],
)
def test_values(term, value, in_fractions):
    (found,) = evaluator(in_fractions).term(term)
    assert str(found) == str(value) if in_fractions else found == pytest.approx(float(value))


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        (th.Independent(X, Y), True),
        (th.Independent(X, Z), True),
        (th.Independent((X, Y), Z), False),
        (th.Independent(X, X * Y), False),
        (th.SameLaw(X, 1 - Y), True),
        (th.SameLaw((X, Y), (X, X)), False),
        (th.SameLaw(X, X * Y), False),
        (th.Fixed(X), False),
        (th.Fixed(X + Y - 2 * X * Y - Z), True),
        (th.Exists(i, v[i] < 0), True),
        (ForAll(i, v[i] < 0), False),
        (th.Iff(Eq(X, Y), Eq(Z, 0)), True),
        (X >= 0, True),
        (X > 0, False),
    ],
)
def test_truth(formula, truth):
    assert holds(formula, evaluator()) is truth


def test_pairwise_independence_is_not_mutual():
    sample = np.transpose([VALUES[name] for name in "XYZ"])
    assert not holds(th.Independent(v), evaluator(n=3, v=sample))
    assert holds(th.Independent(v), evaluator(v=sample[:, :2]))


def test_rounding_is_forgiven_and_nothing_more():
    assert holds(Eq(c, 3), evaluator(c=3 + 1e-12))
    assert not holds(Eq(c, 3), evaluator(c=3 + 1e-9))
    assert not holds(c > 3, evaluator(c=3 + 1e-12))


def test_a_failure_shows_where_and_both_sides():
    (failure,) = comparisons(ForAll(i, v[i] * X >= 0), evaluator())
    assert (failure.holds, failure.sides, failure.where) == (False, ["−2", "0"], "i = 1, outcome 3")


@pytest.mark.parametrize(
    ("formula", "changes", "cause"),
    [
        (1 / X >= 0, {}, "divides by zero"),
        (th.Not(X < 0), {"X": np.nan}, "NaN"),
        (th.Implies(X < 0, Y >= 0), {"X": np.nan}, "NaN"),
        (c >= 0, {"c": [1, 2, 3, 4]}, "declared fixed"),
        (X >= 0, {"X": [1, 2, 3]}, "has the shape"),
        (X >= 0, {"X": None}, "needs a value for X"),
        (v[0] >= 0, {"n": 1.5}, "positive integer"),
    ],
)
def test_a_world_that_does_not_fit_is_an_error(formula, changes, cause):
    with pytest.raises(WorldError, match=cause):
        holds(formula, evaluator(**changes))


def test_an_index_over_too_many_values_is_refused_at_once():
    k = th.Index("k", th.Size("K"))
    with pytest.raises(WorldError, match="k runs over 10,000,000,000 values, and the limit is"):
        Evaluator(th.World(K=10**10), ()).term(th.Sum(k, k))


def test_values_under_nested_binders_are_freed_with_their_evaluator():
    k, m = th.Index("k", 3), th.Index("m", 3)
    evaluator = Evaluator(th.World(), ())
    inner = th.Sum(th.Sum(k * m, m), k)
    assert evaluator.term(inner) == 9

    def product(look):
        scope = look.within(look.within(TOP, k)[1], m)[1]
        return weakref.ref(look.term(k * m, scope).array)

    kept = evaluator.settled(product)
    assert kept() is not None
    gc.disable()
    try:
        del evaluator
        assert kept() is None
    finally:
        gc.enable()
