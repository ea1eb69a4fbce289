import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import impl
from theorems.catalogue.erm import separable_lp

PROVED = [
    "two-gaussians",
    "gaussian-posterior",
    "memorization",
    "likelihood-is-erm",
    "density-risk",
    "kmeans-risk",
    "separable-lp",
    "nested-classes",
]


@pytest.mark.parametrize("claim", PROVED)
def test_proved(verified, claim):
    assert (verified(claim).verdict, verified(claim).ok) == ("proved", True)


def test_two_gaussians(shown):
    law = impl.GaussianClasses([[0], [2]], [[1]])
    assert (law.coef.tolist(), law.intercept) == ([2], -2)
    assert law.posterior([1]) == pytest.approx(1 / 2)
    assert law.bayes_risk == pytest.approx(0.158655253931, abs=5e-13)
    assert float(shown("two-gaussians", "bayes-risk/example", "R_star")) == pytest.approx(
        0.158655253931, abs=1e-10
    )


def test_the_lookup_table_is_perfect_in_training_and_no_better_than_zero(shown):
    values = [shown("memorization", "example", name) for name in ("R_hat", "R", "R0")]
    assert values == ["0", "3/4", "3/4"]


def test_and_is_separable_and_xor_is_not(shown):
    assert shown("separable-lp", "test/example", "separable") == "1"
    assert shown("separable-lp", "test/exact", "separable") == "0"


def test_the_hardness_of_zero_one_loss_is_cited(verified):
    (citation,) = verified("separable-lp").cited
    assert "NP-hard" in citation.fact


@pytest.mark.parametrize(("axis", "reach"), [([0, 1], 1), ([-1, 0, 1], 2)])
def test_the_rival_lines_make_every_split(axis, reach):
    points = np.array(list(itertools.product(axis, repeat=2)))
    labels = np.array(list(itertools.product([-1, 1], repeat=len(points))))
    rivals = separable_lp.hyperplane(points, labels[0], [0, 0], 0, reach).values
    splits = {tuple(np.sign(points @ w + b)) for w in rivals["w"] for b in rivals["b"]}
    assert splits == set(map(tuple, labels[impl.separate(points, labels).separable]))


def test_the_larger_class_in_the_example(shown):
    values = [Fraction(shown("nested-classes", "example", name)) for name in ("A_F", "A_G")]
    assert values == [Fraction(1, 4), 0]


def test_the_finite_class_bound_in_the_example(shown):
    expected = 2 * math.sqrt(math.log(2 * 2 / (1 / 4)) / (2 * 4))
    assert float(shown("finite-class-bound", "example", "bound")) == pytest.approx(expected)


def test_each_counterexample_breaks_the_bound_on_the_estimation_error(verified):
    checks = [c for c in verified("finite-class-bound").checks if c.kind == "counterexample"]
    assert [check.instance.conclusion[-1].holds for check in checks] == [False] * 6
