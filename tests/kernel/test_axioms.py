"""Each law that is a formula survives the refuter, or quadrature where no finite world meets it."""

import numpy as np
import pytest
import sympy
from scipy import integrate, stats
from sympy.stats import Normal

import theorems as th
from theorems.evidence.deriving import derive
from theorems.evidence.evaluate import Evaluator
from theorems.evidence.mean import generator
from theorems.evidence.refuter.search import bare_subject, search
from theorems.kernel.axioms import AXIOMS
from theorems.kernel.calculus import Derivative
from theorems.language import operators as ops
from theorems.language.statements import Assumption, Statement
from theorems.language.substitution import conjuncts
from theorems.language.symbols import free_symbols

LAWS = {law.name: law for law in AXIOMS}
half, third = sympy.S.Half, sympy.Rational(1, 3)
U, V = Normal("U", 0, 1), Normal("V", 0, 1)
ONE = {"X": 1 + 2 * U, "m": 1, "v": 4}
PAIR = {"n": 2, "x": [1 + U, U + 2 * V], "m": [1, 0], "S": [[1, 1], [1, 5]]}
GIVEN = {"C": [0, 1], "M": [1, 3]}
GAUSSIAN = {
    "gaussian-moments": ONE,
    "gaussian-affine": ONE | {"a": -3, "c": half},
    "gaussian-law": ONE | {"Y": 1 + 2 * V},
    "gaussian-copy": ONE | {"Y": 1 + 2 * V},
    "gaussian-sum": ONE | {"Y": 2 + 3 * V, "m2": 2, "v2": 9},
    "gaussian-cdf": ONE | {"u": [-2, 1, 4]},
    "gaussian-exp": {"X": U, "m": 0, "v": 1, "u": [-1, half]},
    "gaussian-residual": GIVEN | {"X": [1 + 2 * U, 3 + 2 * U], "v": 4},
    "gaussian-standardised": GIVEN | {"X": [1 + 2 * U, 3 + 3 * U], "V": [4, 9]},
    "gaussian-noise": GIVEN | {"X": 2 * U, "v": 4},
    "gaussian-vector-moments": PAIR,
    "gaussian-combination": PAIR | {"a": [2, -1]},
    "gaussian-linear": PAIR | {"p": 1, "L": [[2, 3]], "c": [1]},
    "gaussian-entries": {"n": 2, "x": [1 + U, 2 * V], "m": [1, 0], "v": [1, 4]},
    "gaussian-vector-residual": {
        "n": 1,
        "C": [0, 1],
        "M": [[1], [3]],
        "x": [[1 + U], [3 + U]],
        "S": [[1]],
    },
}


def as_statement(formula):
    if formula.op not in (ops.IMPLIES, ops.IFF):
        return Statement((), (), formula)
    given = (
        Assumption(f"condition-{k}", part, "") for k, part in enumerate(conjuncts(formula.args[0]))
    )
    return Statement((), tuple(given), formula.args[1])


@pytest.mark.parametrize("name", [name for name in LAWS if not name.startswith("gaussian")])
def test_the_refuter_finds_instances_and_no_counterexample(name):
    found = search(Statement((), (), LAWS[name].formula), generator(0), 5000)
    # The solver cannot confirm these for all vectors, so they are only tried at some.
    assert found.outcome == "holds" or name in (
        "normal-equations",
        "full-rank",
        "positive-definite",
    )
    assert found.outcome != "refuted" and found.cases


@pytest.mark.parametrize("name", GAUSSIAN)
def test_sympy_integrates_each_gaussian_law(name):
    values = GAUSSIAN[name]
    world = th.World([third, 1 - third] if "C" in values else None, **values)
    assert derive(bare_subject(as_statement(LAWS[name].formula)), world, None).outcome == "holds"


@pytest.mark.parametrize("shift", [-1.5, 0.5])
def test_the_change_of_measure_by_quadrature(shift):
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    world = th.World(weights / weights.sum(), X=1 + 2 * nodes, m=1, v=4, c=shift, g=np.cos)
    left, right = (
        Evaluator(world, ()).term(side)[0] for side in LAWS["gaussian-shift"].formula.args[1].args
    )
    expected = integrate.quad(lambda x: np.cos(x + shift) * stats.norm.pdf(x, 1, 2), -30, 30)[0]
    assert left == pytest.approx(expected) and right == pytest.approx(expected)


def test_no_gaussian_law_goes_untested():
    assert {name for name in LAWS if name.startswith("gaussian")} == {*GAUSSIAN, "gaussian-shift"}


x = th.Real("x", fixed=True)


@pytest.mark.parametrize(
    "term",
    [
        x**3 / (1 + x**2),
        th.Exp(-x) * th.Log(x),
        th.Sqrt(x) - abs(x - 2),
        x**x,
        2**x - x**-2,
        th.NormalCDF(2 * x),
    ],
    ids=str,
)
def test_the_rules_of_differentiation(term):
    def at(formula, value):
        return float(Evaluator(th.World(x=value), ()).term(formula)[0])

    derivative = Derivative(x)
    slope = derivative(term)
    assert at(slope, 0.75) == pytest.approx(
        (at(term, 0.750001) - at(term, 0.749999)) / 2e-6, rel=1e-6
    )
    assert derivative.conditions or term.op is ops.NORMAL_CDF
    assert free_symbols(slope) == {x}
