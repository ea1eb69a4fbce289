from fractions import Fraction

import numpy as np

import impl
from theorems.catalogue._shared.classifiers import learning
from theorems.evidence.recording import shown
from theorems.evidence.world import World

ASKED = {"Delta": "the uniform deviation Δ", "estimation": "the estimation error"}
_RULES = [[0, 0], [0, 1], [1, 0], [1, 1]]


def _setting(rng: np.random.Generator) -> tuple[str, impl.FiniteJoint, np.ndarray]:
    eta = rng.choice([1, 2, 3, 5, 6, 7], 2) / 8
    law, sample = impl.FiniteJoint(np.column_stack([1 - eta, eta]) / 2), rng.integers(0, 4, 5)
    first, second = map(shown, map(Fraction, eta))
    points = ", ".join(f"({x}, {y:g})" for x, y in zip(*law.decode(sample), strict=True))
    text = f"""X is 0 or 1, each with probability 1/2. P(Y = 1 | X = 0) = {first} and
        P(Y = 1 | X = 1) = {second}. The loss is 0-1. Rule 0 always predicts 0, rule 1 predicts x,
        rule 2 predicts 1 − x, and rule 3 always predicts 1. The sample (x, y) is {points}."""
    return text, law, sample


def sound(rng: np.random.Generator) -> tuple[str, World]:
    text, law, sample = _setting(rng)
    return f"{text} ERM picks among all four; a tie goes to the lower number.", learning(
        law, _RULES, sample
    )


def broken(rng: np.random.Generator) -> tuple[str, World]:
    text, law, sample = _setting(rng)
    pick, left_out = rng.integers(4), rng.integers(4)
    members = [rule for rule in range(4) if rule != left_out]
    text += " The class has the rules {}, {} and {}, and the learner picks rule {}.".format(
        *members, pick
    )
    return text, learning(law, _RULES, sample, members=members, pick=pick)
