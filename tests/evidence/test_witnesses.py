"""What a failed formula shows under it, and how degenerate a world is."""

from fractions import Fraction

import numpy as np
import pytest

import theorems as th
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.readings import comparisons
from theorems.evidence.refuter.lively import DEGENERATE, flatness
from theorems.language.statements import Statement

n = th.Size("n")
X, Y, V, i = th.Real("X"), th.Real("Y"), th.Vector("V", n), th.Index("i", n)
f = th.Function("f", fixed=True)
WORLD = th.World(
    [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)],
    n=2,
    X=[0, 1, 1],
    Y=[0, 0, 2],
    V=[[0, 0], [0, 1], [1, 1]],
)


@pytest.mark.parametrize(
    ("law", "equation", "sides", "where"),
    [
        (th.Fixed(X), "P(X = a) = 1", ["1/2", "1"], "a = 0"),
        (th.SameLaw(X, Y), "P(X = a) = P(Y = a)", ["1/2", "5/6"], "a = 0"),
        (
            th.Independent(X, Y),
            "P(X = a, Y = b) = P(X = a) P(Y = b)",
            ["1/2", "5/12"],
            "a = 0, b = 0",
        ),
        (th.Independent(V), "P(V = a) = Π_i P(V[i] = a[i])", ["1/2", "5/12"], "a = (0, 0)"),
        (th.Exchangeable(V), "P(V = a) = P(V = b)", ["1/3", "0"], "a = (0, 1), b = (1, 0)"),
        (th.Gaussian(X, 0, 1), "P(X = a) = 0", ["1/2", "0"], "a = 0"),
        (th.Gaussian(X, 0, Y), "P(X = a, Y ≠ 0) = 0", ["1/6", "0"], "a = 1"),
        (th.Gaussian(Y, 0, 0), "Y = 0", ["2", "0"], "outcome 3"),
        (
            th.ForAll(i, th.SameLaw(V[i], X)),
            "P(V[i] = a) = P(X = a)",
            ["5/6", "1/2"],
            "i = 0, a = 0",
        ),
    ],
)
def test_a_law_that_fails_has_a_witness(law, equation, sides, where):
    (failure,) = comparisons(law, Evaluator(WORLD, (), rounded="nearby"))
    (witness,) = failure.inner
    assert not failure.holds and not witness.holds
    assert (witness.formula.text, witness.sides, witness.where) == (equation, sides, where)


def test_a_witness_takes_no_name_that_the_world_uses():
    (failure,) = comparisons(th.Fixed(X), Evaluator(WORLD.replace(a=1), ()))
    assert failure.inner[0].formula.text == "P(X = b) = 1"


def test_the_parts_of_a_failure_are_shown_on_its_outcome():
    world = th.World([1 / 4, 1 / 4, 1 / 2], Y=[1, 0, 2])
    (failure,) = comparisons(th.Or(th.Eq(Y, 1), th.Eq(Y, -1)), Evaluator(world, ()))
    assert failure.where == "outcome 2"
    assert [(c.sides[0], c.where) for c in failure.inner] == [("0", "outcome 2")] * 2


@pytest.mark.parametrize(
    ("conclusion", "change"),
    [
        (th.E(X) <= th.E(X) + 1, {"X": [-1, 1, 1]}),
        (th.P(X >= Y) <= 2, {"Y": -1}),
        (th.E(X) <= th.E(X**2) + 1, {"X": 1}),
        (th.E(f(X) + Y) <= 9, {"f": np.ones_like}),
    ],
    ids=["a side is 0", "a sure event", "nothing varies", "a constant function"],
)
def test_a_degenerate_world_is_told_from_a_lively_one(conclusion, change):
    statement, world = Statement((), (), conclusion), WORLD.replace(f=np.square)
    assert flatness(statement, Evaluator(world, ())) == 0
    assert flatness(statement, Evaluator(world.replace(**change), ())) >= DEGENERATE
