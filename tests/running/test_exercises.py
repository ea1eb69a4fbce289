"""The answers are worked again here, in fractions, from the tables that a student is given."""

import re
from fractions import Fraction
from functools import cache

import pytest

import theorems as th
from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.records.quantities import Listing, Ratio
from theorems.running.exercises import exercises_for


@cache
def sheet(claim, seed):
    return {e.sort: e for e in exercises_for(frozen(catalogue.get(claim)), seed)}


def exact(quantity):
    if isinstance(quantity, Listing):
        return [exact(item) for item in quantity.items]
    return (
        Fraction(quantity.top, quantity.bottom)
        if isinstance(quantity, Ratio)
        else Fraction(quantity)
    )


def given(exercise, name):
    """Its value on each outcome."""
    (value,) = (v for v in exercise.instance.values if v.name == name and not v.defined)
    return value.quantities * (exercise.instance.outcomes // len(value.quantities))


def function(exercise, name):
    """From its formula, as that is printed."""
    letters, formula = given(exercise, name)[0].items[0].items
    formula = re.sub(
        r"1\[(.*?)\]", lambda m: f"({m[1].replace('=', '==').replace(',', ' and')})", formula
    )
    formula = re.sub(r"\|(.*?)\|", r"abs(\1)", formula).translate(
        str.maketrans({"·": "*", "−": "-", "²": "**2"})
    )
    return eval(f"lambda {letters.strip('()')}: " + re.sub(r"\d+", r"Fraction(\g<0>)", formula))


def mean(exercise, values):
    return sum(exact(p) * value for p, value in zip(exercise.instance.weights, values, strict=True))


def sides(exercise, k):
    return [exact(side) for side in exercise.instance.conclusion[k].quantities]


@pytest.mark.parametrize("seed", range(6))
def test_the_expected_error(seed):
    problem = sheet("bias-variance", seed)["compute"]
    Y, guess = (list(map(exact, given(problem, name))) for name in ("Y", "f_hat"))
    error = mean(problem, map(function(problem, "loss"), Y, guess))
    assert (
        sides(problem, 0)
        == [error, error]
        == [mean(problem, [(y - g) ** 2 for y, g in zip(Y, guess, strict=True)])] * 2
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_estimation_error_and_its_bound(seed):
    problem = sheet("erm-bound", seed)["compute"]
    R, R_hat, F = function(problem, "R"), function(problem, "R_hat"), exact(given(problem, "F")[0])
    estimation = R(exact(given(problem, "f_hat")[0])) - min(map(R, F))
    assert sides(problem, 1) == [estimation, 2 * max(abs(R(f) - R_hat(f)) for f in F)]


@pytest.mark.parametrize("seed", range(6))
def test_the_winning_score(seed):
    problem = sheet("selection-bias", seed)["compute"]
    loss, candidates = function(problem, "loss"), exact(given(problem, "f")[0])
    winners = [
        min(sum(loss(f, t) for t in T) / len(T) for f in candidates)
        for T in map(exact, given(problem, "T"))
    ]
    risks = [mean(problem, [loss(f, exact(z)) for z in given(problem, "Z")]) for f in candidates]
    assert sides(problem, 0) == [mean(problem, winners), min(risks)]


@pytest.mark.parametrize("claim", catalogue.HEADLINES)
def test_a_sheet_is_repeatable_and_each_key_is_borne_out(claim):
    problems = sheet(claim, 1)
    assert exercises_for(frozen(catalogue.get(claim)), 1) == list(problems.values())
    assert len({sheet(claim, seed)["compute"].setting for seed in range(4)}) == 4
    assert all(c.holds for c in problems["compute"].instance.conclusion)
    broken = problems["diagnose"].instance
    assert broken.broken and not all(c.holds for c in broken.conclusion)
    if spot := problems.get("spot"):
        false = spot.steps[int(re.match(r"Line (\d)", spot.answer)[1]) - 1]
        assert false != spot.working[0] and not any(c.holds for c in spot.instance.conclusion)
        assert all(c.formula.text in false.text for c in spot.instance.conclusion)


def test_a_users_claim_gets_all_three_sorts():
    claim, X, c = th.Claim("guess"), th.Real("X"), th.Real("c")
    blind = claim.assume("blind", th.Fixed(c))
    claim.conclude(th.E((X - c) ** 2) >= th.Var(X))
    proof = claim.proof()
    split = proof.step(
        th.Eq(th.E((X - c) ** 2), th.Var(X) + (th.E(X) - c) ** 2), "Expand.", by=[blind]
    )
    proof.qed("So.", by=[split, proof.step((th.E(X) - c) ** 2 >= 0, "A square.")])
    compute, diagnose, spot = exercises_for(frozen(claim), 0)
    assert (compute.sort, diagnose.answer, len(spot.steps)) == (
        "compute",
        "The assumption blind fails.",
        2,
    )


def test_the_command_states_the_theorem_and_keeps_the_solution_back(cli):
    _, question, _ = cli("exercise", "bias-variance", "--seed", 4)
    status, solution, _ = cli("exercise", "bias-variance", "--seed", 4, "--solution")
    answer = sheet("bias-variance", 4)["diagnose"].answer
    assert status == 0 and "error = v(x) + bias² + variance" in question
    assert answer in solution and answer not in question and "expectation  " not in question
    assert "it is a fallacy" in cli("exercise", "cv-fold-error-bars")[2]
