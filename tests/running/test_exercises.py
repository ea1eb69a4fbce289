"""The answers are worked again here in fractions, from the words that a student is given."""

import itertools
import math
import re
from fractions import Fraction
from functools import cache

import pytest

from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.running.exercises import available, exercises_for

SEEDS = range(20)


@cache
def sheet(claim, seed):
    return exercises_for(frozen(catalogue.get(claim)), seed)


def numbers(text):
    return [Fraction(word) for word in re.findall(r"-?\d+(?:/\d+)?", text.replace("−", "-"))]


def test_each_headline_theorem_has_exercises():
    assert len(available()) == 6


@pytest.mark.parametrize("claim", available())
def test_one_seed_gives_one_exercise_and_seeds_differ(claim):
    assert exercises_for(frozen(catalogue.get(claim)), 3) == sheet(claim, 3)
    assert len({tuple(e.setting for e in sheet(claim, seed)) for seed in SEEDS}) >= 18


@pytest.mark.parametrize("claim", available())
def test_both_sorts_are_set_for_every_seed(claim):
    for seed in SEEDS:
        compute, diagnose = sheet(claim, seed)
        assert (compute.sort, diagnose.sort) == ("compute", "diagnose")
        assert compute.instance.in_fractions and diagnose.instance.in_fractions
        assert all(c.holds for c in compute.instance.conclusion) and not compute.instance.broken
        assert not all(c.holds for c in diagnose.instance.conclusion) and diagnose.instance.broken
        assert re.match(r"The assumption (\S+) fails", diagnose.answer)[1] in diagnose.question


@pytest.mark.parametrize("seed", SEEDS)
def test_bias_and_variance_by_their_closed_forms(seed):
    exercise = sheet("bias-variance", seed)[0]
    high, chance, low, n, divisor = numbers(exercise.setting)
    mean, noise = low + chance * (high - low), chance * (1 - chance) * (high - low) ** 2
    parts = [noise, (mean * n / divisor - mean) ** 2, n * noise / divisor**2]
    assert numbers(exercise.answer) == [*parts, sum(parts)]


@pytest.mark.parametrize("seed", SEEDS)
def test_optimism_by_its_closed_form(seed):
    exercise = sheet("optimism", seed)[0]
    x1, x2, m1, m2, size = numbers(exercise.setting)
    bias = (x1 * m2 - x2 * m1) ** 2 / (x1**2 + x2**2) / 2
    assert numbers(exercise.answer) == [bias, bias + size**2 / 2, bias + 3 * size**2 / 2]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_winning_score_by_enumeration(seed):
    exercise = sheet("selection-bias", seed)[0]
    high, chance, low, *guesses, m = numbers(exercise.setting)
    law = {high: chance, low: 1 - chance}
    expected = sum(
        math.prod(map(law.get, labels)) * min(sum(abs(y - g) for y in labels) for g in guesses) / m
        for labels in itertools.product(law, repeat=int(m))
    )
    assert numbers(exercise.answer) == [expected]


def test_the_command_keeps_the_solution_back(cli):
    _, question, _ = cli("exercise", "bias-variance", "--seed", 4)
    status, solution, _ = cli("exercise", "bias-variance", "--seed", 4, "--solution")
    answer = sheet("bias-variance", 4)[0].answer
    assert status == 0
    assert answer in " ".join(solution.split()) and answer not in " ".join(question.split())
