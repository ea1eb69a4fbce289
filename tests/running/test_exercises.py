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
from theorems.running.spoiling import is_blatant, is_slight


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
    sheets = (sheet(claim, seed).values() for seed in range(4))
    worlds = {tuple(e.setting for e in problems if e.sort != "diagnose") for problems in sheets}
    assert len(worlds) == 4
    assert all(c.holds for c in problems["compute"].instance.conclusion)
    broken = problems["diagnose"].instance
    assert broken.broken and not all(c.holds for c in broken.conclusion)
    if spot := problems.get("spot"):
        false = spot.steps[int(re.match(r"Line (\d)", spot.answer)[1]) - 1]
        assert false != spot.working[0] and not any(c.holds for c in spot.instance.conclusion)
        assert all(c.formula.text in false.text for c in spot.instance.conclusion)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "claim", ["gauss-markov", "stability", "conformal-coverage", "hoeffding", "pca"]
)
def test_no_side_is_0_and_something_is_random(claim, seed):
    problem = sheet(claim, seed)["compute"]
    assert problem.instance.outcomes > 1 and 0 not in sides(problem, 0)


@pytest.mark.parametrize("seed", range(2))
def test_every_part_of_the_theorem_plays_a_part(seed):
    assert sides(sheet("conformal-coverage", seed)["compute"], 0)[0] < 1
    pca = sheet("pca", seed)["compute"]
    assert given(pca, "k")[0] < given(pca, "p")[0]
    for name in ("loss", "A"):
        _, formula = given(sheet("stability", seed)["compute"], name)[0].items[0].items
        assert re.search("[uv]", formula)


@pytest.mark.parametrize("seed", range(3))
def test_a_bound_for_all_values_is_not_asked_where_it_compares_a_thing_with_itself(seed):
    claim, c, u = th.Claim("least"), th.Real("c"), th.Variable("u")
    claim.conclude(th.ForAll(u, (u - c) ** 2 + 1 >= 1))
    (problem,) = exercises_for(frozen(claim), seed)
    (at,) = problem.instance.conclusion[0].at
    gap = exact(at.value) - exact(given(problem, "c")[0])
    assert gap != 0 and 12 % gap.denominator == 0 and sides(problem, 0) == [gap**2 + 1, 1]


def test_which_lines_and_slips_take_no_work():
    n, k = th.Size("n"), th.Size("k")
    a, b, c = map(th.Real, "abc")
    slight = [a >= 0, th.Indicator(a + b > c) <= 1, th.Eq(th.Min(n, k) - th.Min(0, k), k)]
    substantial = [th.Eq(a**2, 2 * b), (a - b) * c >= 0, th.E(a) <= b]
    assert all(map(is_slight, slight)) and not any(map(is_slight, substantial))
    assert is_blatant(a >= 2 * b, a <= 2 * b) and not is_blatant(a <= b, a <= 2 * b)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("claim", ["massart", "hinge-calibration", "pca"])
def test_the_slip_is_in_a_substantial_line(claim, seed):
    (line,) = sheet(claim, seed)["spot"].working
    assert not re.search(r"^[^=≤≥]{,12} [≤≥] [01]\b|^min\(p, k\)", line.text)


@pytest.mark.parametrize("seed", range(4))
def test_the_one_substantial_line_is_spoiled_among_plain_ones(seed):
    claim, a, b = th.Claim("means"), th.Real("a"), th.Real("b")
    claim.conclude(2 * a * b <= a**2 + b**2)
    proof, expanded = claim.proof(), th.Eq((a - b) ** 2, a**2 - 2 * a * b + b**2)
    steps = [proof.step(f, "Plain.") for f in (a**2 >= 0, b**2 >= 0, expanded, (a - b) ** 2 >= 0)]
    proof.qed("So.", by=steps)
    _, spot = exercises_for(frozen(claim), seed)
    assert spot.working[0].text == str(expanded) and len(spot.steps) == 4


@pytest.mark.parametrize("claim", ["lasso-slow-rate", "representer"])
def test_a_key_shows_a_defined_function_only_where_it_is_used(claim):
    for problem in sheet(claim, 0).values():
        (objective,) = (v for v in problem.instance.values if v.name == "J")
        assert len(objective.quantities[0].items) == 1


@pytest.mark.parametrize("claim", ["no-free-lunch", "conformal-coverage", "james-stein"])
def test_the_failing_assumption_has_a_witness(claim):
    broken = sheet(claim, 0)["diagnose"].instance.broken
    assert broken and all(c.quantities or c.inner for c in broken)


def test_a_heading_rounds_to_five_digits():
    problem = sheet("massart", 0)["compute"]
    assert problem.answer.endswith(f" ≤ {problem.instance.conclusion[0].numbers[1]:.5g}.")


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
