from typing import Any

import numpy as np

import impl
from theorems.catalogue.evaluation.cv_unbiasedness import every_sample, stratified
from theorems.evidence.world import World

ASKED = {"CV": "the expected cross-validation error"}


def _labels(rng: np.random.Generator, n: int) -> tuple[str, impl.FiniteJoint]:
    low, gap, odds = rng.integers(0, 4), rng.integers(1, 7), rng.integers(2, 5)
    text = f"""Each of {n} independent labels is {low + gap} with probability 1/{odds}, and {low}
        otherwise. The algorithm predicts the mean of its training labels, and the loss is squared."""
    return text, impl.FiniteJoint([[1 - 1 / odds, 1 / odds]], [low, low + gap])


def sound(rng: np.random.Generator) -> tuple[str, World]:
    n, folds = [(2, 2), (3, 3), (4, 2), (4, 4)][rng.integers(4)]
    text, law = _labels(rng, n)
    return f"{text} There are {folds} equal folds. {_CODES}", every_sample(n, folds, law)


def broken(rng: np.random.Generator) -> tuple[str, World]:
    text, law = _labels(rng, 4)
    twists: list[tuple[str, dict[str, Any]]] = [
        (
            "The points are sorted by label, and dealt in turn into two folds.",
            {"folds": stratified},
        ),
        (
            "One fold is the first point, and the other is the rest.",
            {"folds": lambda _: [0, 1, 1, 1]},
        ),
        ("The mean of all four labels is scored on each of two equal folds.", {"leak": True}),
    ]
    sentence, change = twists[rng.integers(len(twists))]
    return f"{text} {sentence} {_CODES}", every_sample(4, 2, law, **change)


_CODES = "(The solution codes the lower label as 0 and the higher as 1.)"
