import numpy as np

import impl
from theorems.catalogue.evaluation.selection_bias import contest, every_test_set
from theorems.evidence.world import World

ASKED = {"winner": "the expected winning score"}


def _labels(rng: np.random.Generator) -> tuple[str, impl.Finite, int]:
    high, odds = int(rng.integers(3, 9)), rng.integers(2, 6)
    text = f"A label is {high} with probability 1/{odds}, and 0 otherwise. The loss is absolute."
    return text, impl.Finite([0, high], [1 - 1 / odds, 1 / odds]), high


def sound(rng: np.random.Generator) -> tuple[str, World]:
    (text, law, high), m = _labels(rng), int(rng.integers(2, 4))
    first, second = np.sort(rng.choice(high + 1, 2, replace=False))
    text += f""" Two candidates always predict {first} and {second}. Both are scored on the same
        {m} independent labels, and the lower mean loss wins."""
    return text, every_test_set(law, [first, second], m)


def broken(rng: np.random.Generator) -> tuple[str, World]:
    (text, law, high), label = _labels(rng), np.array([[0], [1]])
    guess = int(rng.integers(0, 2))
    if rng.random() < 1 / 2:
        text += (
            f" The test set is one label T. The only candidate always predicts {high + guess} − T."
        )
        return text, contest(
            law.probabilities, high + guess - high * label, high * label, law.values
        )
    probability, first, second = impl.outcomes(law, law)
    text += f""" Two candidates always predict 0 and {guess + 1}. The test set is one point: the
        larger of two independent labels."""
    return text, contest(probability, [0, guess + 1], np.maximum(first, second)[:, None], first)
