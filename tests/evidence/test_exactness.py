"""A share of benchmarks/exactness.py, and the inputs on which floats go wrong."""

import importlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import theorems as th
from theorems import E, Eq, Exp, Indicator, Log, Product, Sum
from theorems.evidence.given import short_fraction

x, X, Y, n = th.Real("x", fixed=True), th.Real("X"), th.Real("Y"), th.Size("n")
i, v, g = th.Index("i", n), th.Vector("v", n, fixed=True), th.Function("g", fixed=True)


def briefly(value):
    """Without an address, so that each process of a run names the test alike."""
    return str(value).partition(" at 0x")[0][:60]


@pytest.fixture
def exactness(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("exactness")


@settings(max_examples=600, suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True))
def test_no_verdict_differs_from_the_oracles(exactness, rng):
    formula, world, is_true, outcome = exactness.case(rng)
    assert not exactness.is_wrong(is_true, outcome), (formula, world)


def checked(conclusion, probability=None, assuming=None, **values):
    claim = th.Claim("trial")
    if assuming is not None:
        claim.assume("premise", assuming)
    claim.conclude(conclusion)
    claim.example("Here.", lambda: th.World(probability, **values))
    return th.verify(claim, effort="quick")["trial"]["example"]


THIRDS = {"probability": [1 / 3] * 3}


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        (Exp(x) > 0, {"x": -24}),
        (Exp(x) > 0, {"x": -1e300}),
        (1 / 2**n > 0, {"n": 34}),
        (1 / 2**n > 0, {"n": 5000}),
        (x + 1 > x, {"x": 1e10}),
        (Eq(Indicator(x > 0), Indicator(x**3 > 0)), {"x": 1 / 10000}),
        (Eq(th.Var(X), E(X**2) - E(X) ** 2), THIRDS | {"X": [2021, 2022, 2024]}),
        (
            Eq(th.Var(X), E(X**2) - E(X) ** 2),
            THIRDS | {"X": np.pi * np.array([2021, 2022, 2024]) ** 2},
        ),
        (Product(v[i], i) > 0, {"n": 21, "v": np.arange(1, 22)}),
        (Eq(Log(Exp(x)), x), {"x": 710}),
        (Eq(Log(Product(v[i], i)), Sum(Log(v[i]), i)), {"n": 400, "v": [0.1] * 400}),
        (g(n) > 0, {"n": 64, "g": lambda k: 2**k}),
        (x > 10**30, {"x": 10**30 + 1}),
        ((1 - x) ** 10**8 > 0, {"x": 1 / 1000}),
        (th.Not(th.Fixed(X)), {"probability": [0.5] * 2, "X": [10**15, 10**15 + 1]}),
    ],
    ids=briefly,
)
def test_what_is_true_holds(formula, values):
    check = checked(formula, **values)
    assert check.outcome == "holds", str(check)


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        (x**3 <= 0, {"x": 1 / 10000}),
        (x**3 <= 0, {"x": np.pi / 10000}),
        (Eq(x + 1, x), {"x": 1e10}),
        (Eq(x + 1, x), {"x": 1e300}),
        ((x + 1) - x <= Fraction(1, 2), {"x": 1e20}),
        (1 / 2**n <= 1 / 4**n, {"n": 100}),
        (Product(v[i], i) <= 100, {"n": 64, "v": [2] * 64}),
        (Eq(Exp(x), Exp(2 * x)), {"x": 800}),
        (Eq(1 / (1 + Exp(-x)), 1), {"x": 2000}),
        (th.SameLaw(X, Y), {"probability": [0.5] * 2, "X": [10**15, 0], "Y": [1, 10**15]}),
        (
            th.Independent(X, Y),
            {
                "probability": [Fraction(1, 4) + Fraction(k, 10**12) for k in (1, -1, -1, 1)],
                "X": [0, 0, 1, 1],
                "Y": [0, 1, 0, 1],
            },
        ),
    ],
    ids=briefly,
)
def test_what_is_false_is_refuted(formula, values):
    check = checked(formula, **values)
    assert (check.outcome, check.genuine) == ("refuted", True), str(check)


def test_sides_that_look_alike_are_shown_with_their_difference():
    assert "left − right = 1" in str(checked(Eq(x + 1, x), x=1e300))


def test_agreement_counts_as_equality_and_never_refutes():
    assert checked(Eq(Log(Exp(x)), x), x=3).precision >= 512
    for strict in (Log(Exp(x)) > x, th.Ne(Log(Exp(x)), x), Eq(Indicator(Log(Exp(x)) > x), 1)):
        assert checked(strict, x=3).outcome == "inconclusive"


def test_an_assumption_is_not_met_within_a_tolerance():
    assert checked(x <= 0, assuming=x**3 <= 0, x=1 / 10000).outcome == "error"


@pytest.mark.parametrize("value", [1j, np.array(1j), np.array(1j, dtype=object)])
def test_a_complex_value_is_an_error(value):
    check = checked(x**2 >= 0, x=value)
    assert (check.outcome, "is complex" in check.message) == ("error", True)


@pytest.mark.parametrize(
    ("value", "fraction"),
    [(1 / 3, "1/3"), (-2 / 7, "-2/7"), (1e-300, "1e-300"), (1e23, "1e23"), (2.0**70, 2**70)],
)
def test_a_short_float_is_exact(value, fraction):
    assert short_fraction(value) == Fraction(fraction)


def test_the_results_of_floating_point_code_are_not_taken_for_exact():
    results = [0.1 + 0.2, 2.0**-52, *np.random.default_rng(0).lognormal(0, 4, 5000).tolist()]
    assert [value for value in results if short_fraction(value) is not None] == []


def test_thirty_nested_definitions_are_decided():
    claim, t = th.Claim("logistic"), x
    for k in range(30):
        t = claim.define(f"t{k}", 4 * t * (1 - t))
    claim.conclude(t <= 1)
    claim.example("A tenth.", lambda: th.World(x=0.1))
    assert th.verify(claim, effort="quick")["logistic"]["example"].outcome == "holds"


def nested(body):
    claim, u, f = th.Claim("logistic"), th.Variable("u"), abs
    for k in range(30):
        f = claim.define(f"f{k}", body(f, u), of=u)
    claim.conclude(f(x) <= 1)
    claim.example("A tenth.", lambda: th.World(x=0.1))
    return th.verify(claim, effort="quick")["logistic"]["example"]


def test_a_repeated_call_is_worked_out_once():
    assert nested(lambda f, u: 4 * f(u) * (1 - f(u))).outcome == "holds"


def test_thirty_functions_that_each_call_the_last_twice_are_refused():
    assert "300,000 operations" in nested(lambda f, u: f(u) * f(1 - u)).message


def test_a_formula_past_the_limits_is_refused_as_it_is_written():
    with pytest.raises(th.UsageError, match="20,000 parts, nested 400 deep"):
        sum([x] * 3000)
    with pytest.raises(th.UsageError, match="20,000 parts"):
        t = x
        for _ in range(22):
            t = (t + 2 / t) / 2
    assert checked(Eq(sum([x] * 390), 390 * x), x=0.1).outcome == "holds"
